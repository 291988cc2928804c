"""An exact-cover problem as people hold it in Python, with its items numbered for the library."""

import reprlib
from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from itertools import chain, pairwise
from typing import Any, Literal, TypedDict

from typing_extensions import Unpack

from . import _native
from ._solutions import encode, is_text
from .errors import BadInputError


class ProblemOptions(TypedDict, total=False):
    primary: Iterable[Hashable] | None
    secondary: Iterable[Hashable] | None
    multiplicities: Mapping[Any, int | tuple[int, int]] | None
    input: Literal["options", "matrix", "dlx"] | None


class Problem:
    """A problem that is read and checked once, for many questions.

    ``items`` are its items, the primary ones first. ``options`` are its options in order, each a tuple of items
    or, from text, of words. ``names`` are the keys of a mapping of options.
    """

    items: list[Hashable]
    names: list[Hashable] | None = None

    def __init__(self, options: Any, **how: Unpack[ProblemOptions]) -> None:
        if unknown := how.keys() - ProblemOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        form = how.get("input")
        if is_text(options):
            self._read(options, how)
            return
        if form not in (None, "options", "matrix"):
            raise BadInputError(f'input cannot be {form!r}: expected "options" or "matrix", or give text')
        named = ((name, how.get(name)) for name in ["primary", "secondary"])
        primary, secondary = (None if items is None else _listed(name, items) for name, items in named)
        if isinstance(options, Mapping):
            self.names, options, form = list(options), options.values(), form or "options"
        if hasattr(options, "shape") and form != "options":
            columns, self._options = _of_array(options)
        else:
            self._options = [_option(*numbered) for numbered in enumerate(_listed("options", options))]
            columns = None
            if form == "matrix" or (form is None and primary is None and _is_matrix(self._options)):
                columns, self._options = _of_rows(self._options)
        if columns is not None and primary is None:
            others = set(secondary or [])
            primary = [column for column in columns if column not in others]
            if strays := others.difference(columns):
                raise BadInputError(f"the secondary item {strays.pop()!r} is no column of the matrix; drop it")
        multiplicities = how.get("multiplicities")
        if not isinstance(multiplicities, Mapping | None):
            raise BadInputError("multiplicities must map items to a number, or to a least and a most")
        self._number(primary, secondary, multiplicities or {})

    def _read(self, source: Any, how: ProblemOptions) -> None:
        if any(how.get(name) is not None for name in ["primary", "secondary", "multiplicities"]):
            raise BadInputError("text names its own items; leave out primary, secondary and multiplicities")
        text, items = _native.cover_read(source, {"input": how.get("input")})
        self._given: Any = text
        self.items = list(items.decode().split(" "))

    @property
    def options(self) -> list[Any]:
        if not hasattr(self, "_options"):
            self._options = [tuple(line.split(" ")) for line in self._given.decode().split("\n")[1:-1]]
        return self._options

    def __repr__(self) -> str:
        return f"<everyway.cover.Problem of {len(self.items)} items and {len(self.options)} options>"

    def _number(self, primary: list[Any] | None, secondary: list[Any] | None, multiplicities: Any) -> None:
        declared = [*(primary or []), *(secondary or [])]
        try:
            met = dict.fromkeys(chain.from_iterable(self._options))
            is_declared = dict.fromkeys(declared)
        except TypeError as fault:
            raise BadInputError(f"an item must be hashable, as a tuple is: {fault}") from None
        if len(is_declared) < len(declared):
            raise BadInputError(f"the item {_repeated(declared)!r} is named twice; name it once")
        others = set(secondary or [])
        worded = {}
        for entry in met:
            if entry in is_declared:
                continue
            if isinstance(entry, str) and ":" in entry and entry.partition(":")[0] in others:
                worded[entry] = entry.partition(":")[::2]
            elif primary is not None:
                raise BadInputError(f"an option holds {entry!r}, which is not among the items; add it to secondary")
            elif isinstance(entry, tuple) and len(entry) == 2 and entry[0] in others:
                raise BadInputError(
                    f"{entry!r} may be an item, or a secondary one with its colour; name the primary items, "
                    "or write the option as a dict from each item to its colour or None"
                )
        if primary is None:
            primary = [entry for entry in met if entry not in is_declared and entry not in worded]
            primary += [item for item in multiplicities if item not in met and item not in others]
        self.items = [*primary, *(secondary or [])]
        places = {item: place for place, item in enumerate(self.items)}
        numbers = places | {entry: places[item] for entry, (item, _) in worded.items()}
        items = array("I", map(numbers.__getitem__, chain.from_iterable(self._options)))
        lengths = array("I", map(len, self._options))
        for number, option in enumerate(self._options):
            if len(set(map(numbers.__getitem__, option) if worded else option)) < len(option):
                item = self.items[_repeated(map(numbers.__getitem__, option))]
                raise BadInputError(f"option {number} holds the item {item!r} twice; drop one")
        colours = self._colours(worded, others)
        bounds = encode(_bounds(multiplicities, places, len(primary)), "multiplicities such as 2 or (0, 3)")
        self._given = len(primary), len(others), lengths.tobytes(), items.tobytes(), colours, bounds

    def _colours(self, worded: dict[Any, tuple[str, str]], secondary: set[Any]) -> bytes:
        """A number for the colour of each item of each option, from 1. It is empty if none has a colour."""
        if not worded and not any(isinstance(option, Mapping) for option in self._options):
            return b""
        numbers: dict[Hashable, int] = {None: 0}
        colours = array("I")
        for number, option in enumerate(self._options):
            for entry in option:
                colour = option[entry] if isinstance(option, Mapping) else None
                if not isinstance(colour, Hashable) or (colour is not None and entry not in secondary):
                    raise BadInputError(
                        f"option {number} cannot give {entry!r} the colour {colour!r}; "
                        "a secondary item may have any hashable colour, and others None"
                    )
                colours.append(numbers.setdefault(worded[entry][1] if entry in worded else colour, len(numbers)))
        return colours.tobytes()


def _listed(name: str, values: Any) -> list[Any]:
    """A set is sorted, so that every process numbers its members alike and can resume a checkpoint."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise BadInputError(f"{name} cannot be {reprlib.repr(values)}: expected a list")
    return sorted(values, key=_lasting) if isinstance(values, set | frozenset) else list(values)


def _lasting(value: object) -> str:
    """A text that does not depend on the hashes of a process."""
    if isinstance(value, Set):
        return repr(sorted(map(_lasting, value)))
    return repr(list(map(_lasting, value))) if isinstance(value, tuple) else repr(value)


def _option(number: int, option: Any) -> Any:
    if isinstance(option, list | tuple):
        return tuple(option)
    if isinstance(option, Mapping):
        return dict(option)
    return tuple(_listed(f"option {number}", option))


def _repeated(values: Iterable[Any]) -> Any:
    seen = set()
    for value in values:
        if value in seen:
            return value
        seen.add(value)
    return None


def _is_bit(cell: object) -> bool:
    return not isinstance(cell, str | tuple) and isinstance(cell, Hashable) and cell in (0, 1)


def _is_matrix(rows: Sequence[Any]) -> bool:
    """Whether nested lists are rows of 0s and 1s, and cannot be options of the items 0 and 1."""
    if not rows or not all(isinstance(row, tuple) and len(row) == len(rows[0]) > 0 for row in rows):
        return False
    if not all(map(_is_bit, chain.from_iterable(rows))):
        return False
    if isinstance(rows[0][0], bool) or any(len(set(row)) < len(row) for row in rows):
        return True
    raise BadInputError(
        'these lists are both a matrix of 0s and 1s, and options of the items 0 and 1; give input="matrix" '
        'or input="options"'
    )


def _of_rows(rows: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    width = len(rows[0]) if rows else 0
    for number, row in enumerate(rows):
        if len(row) != width or not all(map(_is_bit, row)):
            raise BadInputError(f"row {number} cannot be {reprlib.repr(row)}; give {width} cells, each 0 or 1")
    return list(range(width)), [tuple(column for column, cell in enumerate(row) if cell) for row in rows]


def _of_array(given: Any) -> tuple[list[Any], list[Any]]:
    """The columns and the options of an array, a sparse one or a data frame."""
    import numpy as np

    if len(given.shape) != 2:
        raise BadInputError(f"a matrix cannot have the shape {given.shape}; give a row for each option")
    if hasattr(given, "tocsr"):
        sparse = given.tocsr(copy=True)
        sparse.sum_duplicates()
        sparse.eliminate_zeros()
        (rows, columns), values = sparse.nonzero(), sparse.data
    else:
        dense = np.asarray(given)
        rows, columns = np.nonzero(dense != 0)
        values = dense[rows, columns]
    for place in np.flatnonzero(values != 1)[:1]:
        raise BadInputError(
            f"the matrix holds {values[place]} at ({rows[place]}, {columns[place]}); write 0 or 1, "
            'or give input="options" if its rows are lists of items'
        )
    names = list(getattr(given, "columns", range(given.shape[1])))
    items = [names[column] for column in columns.tolist()]
    ends = np.searchsorted(rows, np.arange(given.shape[0] + 1)).tolist()
    return names, [tuple(items[start:end]) for start, end in pairwise(ends)]


def _bounds(multiplicities: Any, places: dict[Any, int], primary: int) -> Iterable[Any]:
    for item, times in multiplicities.items():
        bounds = tuple(times) if isinstance(times, list | tuple) else (times, times)
        if places.get(item, primary) >= primary or len(bounds) != 2:
            raise BadInputError(f"{item!r} cannot be covered {times!r} times; give a primary item 2 or (0, 3)")
        yield from (places[item], *bounds)
