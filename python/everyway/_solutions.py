"""What the solutions of all puzzles share: decoding, and pictures."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from os import PathLike, urandom
from typing import Any, ClassVar, TypeAlias, TypeVar

from typing_extensions import Self

from . import _native
from .errors import BadInputError

_T = TypeVar("_T")

#: Makes solutions of a chunk: their bytes, and where each ends.
Decode: TypeAlias = Callable[[bytes, bytes], list[_T]]


def seeded(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of a sample. A missing seed comes from the system, so that it differs after a ``fork`` too."""
    seed = options.get("seed")
    return {**options, "seed": int.from_bytes(urandom(8), "big") if seed is None else seed}


class Drawn:
    """A solution that draws itself in a notebook. It is pickled as a plain value, without its picture."""

    __slots__ = ()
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

    def _by(self, drawer: _native.Drawer) -> Self:
        vars(self)["_drawer"] = drawer
        return self


class DrawnTuple(Drawn, tuple[_T, ...]):
    """Its drawer is that of a subclass for each call, since an attribute of each of millions would be slow."""

    __slots__ = ()
    _are_pairs: ClassVar[bool]

    @classmethod
    def _decoder(cls, drawer: _native.Drawer) -> Callable[[bytes, bytes], list[Self]]:
        own = type(cls.__name__, (cls,), {"__slots__": (), "__module__": cls.__module__, "_drawer": drawer})
        return lambda data, ends: _native.tuples(data, ends, own, cls._are_pairs)

    @classmethod
    def _one(cls, found: tuple[bytes, _native.Drawer] | None) -> Self | None:
        if found is None:
            return None
        data, drawer = found
        return cls._decoder(drawer)(data, array("I", [len(data)]).tobytes())[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


class Picture:
    """SVG, which a notebook shows."""

    def __init__(self, text: str) -> None:
        self._text = text

    def svg(self) -> str:
        return self._text

    _repr_svg_ = __str__ = svg


def split(data: bytes, ends: bytes) -> Iterator[bytes]:
    return (data[start:end] for start, end in pairwise([0, *memoryview(ends).cast("I")]))


def is_text(value: object) -> bool:
    """Whether it is a ``Source``."""
    return isinstance(value, str | bytes | PathLike) or hasattr(value, "read")


def encode(values: Iterable[Any], expected: str) -> bytes:
    try:
        return array("I", iter(values)).tobytes()
    except (TypeError, OverflowError) as fault:
        raise BadInputError(f"expected {expected}, each 0 or more and below 2^32: {fault}") from None
