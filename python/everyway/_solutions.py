"""What the solutions of all puzzles share: decoding, and pictures."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from os import PathLike
from typing import Any, TypeAlias, TypeVar

from . import _native
from .errors import BadInputError

_T = TypeVar("_T")
_D = TypeVar("_D", bound="Drawn")

#: Makes solutions of a chunk: their bytes, and where each ends.
Decode: TypeAlias = Callable[[bytes, bytes], Iterator[_T]]


class Drawn:
    """A solution that draws itself in a notebook. It is pickled as a plain value, without its picture."""

    _drawer: _native.Drawer | None = None

    def _encoded(self) -> bytes | str:
        raise NotImplementedError

    def svg(self) -> str:
        """The picture that ``--format svg`` gives."""
        picture = self._drawer and self._drawer.draw(self._encoded(), {})
        if picture is None:
            raise BadInputError("only a solution from this package, of up to a million squares, can be drawn")
        return picture.decode()

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except BadInputError:
            return None

    def _by(self: _D, drawer: _native.Drawer) -> _D:
        self._drawer = drawer
        return self

    @classmethod
    def _all_by(cls: type[_D], drawer: _native.Drawer) -> type[_D]:
        """A class whose instances all have this drawer, which is faster than telling each."""
        return type(cls.__name__, (cls,), {"_drawer": drawer, "__module__": cls.__module__})


class Picture:
    """SVG, which a notebook shows."""

    def __init__(self, text: str) -> None:
        self._text = text

    def svg(self) -> str:
        return self._text

    _repr_svg_ = __str__ = svg


def numbers(data: bytes) -> Sequence[int]:
    return memoryview(data).cast("I")


def split(items: Sequence[_T], ends: bytes, size: int = 1) -> Iterator[Any]:
    """The slices of ``items``, each of which takes ``size`` of the bytes that ``ends`` counts."""
    stops = [end // size for end in numbers(ends)]
    return map(items.__getitem__, map(slice, chain([0], stops), stops))


def is_text(value: object) -> bool:
    """Whether it is a ``Source``."""
    return isinstance(value, str | bytes | PathLike) or hasattr(value, "read")


def encode(values: Iterable[Any], expected: str) -> bytes:
    try:
        return array("I", values).tobytes()
    except (TypeError, OverflowError) as fault:
        raise BadInputError(f"expected {expected}, each 0 or more and below 2^32: {fault}") from None
