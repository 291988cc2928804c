"""Sudokus as people hold them in Python, and answers of the same kind."""

from collections.abc import Callable, Iterable, Sequence
from math import isqrt
from typing import Any, NamedTuple

from . import _native
from ._solutions import Drawn, is_text
from .errors import BadInputError

_SHAPES = "give a string, nested lists or an array"
_CELLS = "write 1 up to the side of the grid, and 0 if empty"


class Text(Drawn, str):
    """A solved grid, with its cells on one line."""

    def _encoded(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


class Rows(Drawn, list[Any]):
    """A solved grid as a list."""

    _as_solved = b""

    def _encoded(self) -> bytes:
        return self._as_solved

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Grids(NamedTuple):
    """One or more puzzles as ``_native`` takes them, and what makes an answer of their kind from its bytes."""

    #: If they are a byte for each cell, and not text.
    side: int | None
    is_many: bool
    data: Any
    answer: Callable[[bytes], Any]
    is_array: bool = False
    #: Whether each has a text of its own, which a NUL ends.
    are_apart: bool = False

    def drawn(self, solution: bytes, drawer: _native.Drawer) -> Any:
        """One solution, which draws itself unless it is an array."""
        answer = self.answer(solution)
        if isinstance(answer, str):
            return Text(answer)._by(drawer)
        if isinstance(answer, list):
            answer = Rows(answer)._by(drawer)
            answer._as_solved = solution
        return answer


def _lines(data: bytes) -> list[str | None]:
    return [line or None for line in data.decode().split("\n")[:-1]]


def _rows(cells: Sequence[Any]) -> list[list[Any]]:
    side = isqrt(len(cells))
    return [list(cells[first : first + side]) for first in range(0, len(cells), side)]


def _symbols(text: bytes) -> list[str]:
    return text.decode().split() if b" " in text else list(text.decode())


def one(grid: object, options: dict[str, Any]) -> Grids:
    """One puzzle. A file must hold just that."""
    grids = Grids(None, False, grid, bytes.decode) if is_text(grid) else any_number(grid, options)
    if grids.is_many:
        raise BadInputError("this takes one puzzle, and was given a collection; give one at a time")
    return grids


def any_number(grid: Any, options: dict[str, Any]) -> Grids:
    """One puzzle, or a list, an array or a file of them."""
    if isinstance(grid, str | bytes):
        return Grids(None, False, grid, bytes.decode)
    if is_text(grid):
        return Grids(None, True, grid, _lines)
    if hasattr(grid, "__array__"):
        return _of_array(grid, options)
    if not isinstance(grid, Iterable):
        raise BadInputError(f"{grid!r} is no sudoku; {_SHAPES}")
    entries = [entry.tolist() if hasattr(entry, "tolist") else entry for entry in grid]
    if all(isinstance(entry, str) for entry in entries):
        return _of_strings(entries, options)
    if not any(isinstance(entry, list | tuple) for entry in entries):
        return Grids(isqrt(len(entries)), False, _cells([entries], len(entries), is_flat=True), list)
    if all(isinstance(entry, list | tuple) for entry in entries):
        if entries[0] and isinstance(entries[0][0], list | tuple):
            return _of_several_tables(entries)
        return _of_table(entries)
    raise BadInputError(f"the list mixes rows with other entries; {_SHAPES}")


def _of_strings(strings: list[str], options: dict[str, Any]) -> Grids:
    """The rows of one grid, or a puzzle each."""
    if 4 <= len(strings) <= 64:
        text = "\n".join(row.rstrip("\r\n") for row in strings)
        if _native.sudoku_is_table(text, len(strings), dict(options)):

            def rows(solution: bytes) -> list[str]:
                return [(" " if b" " in solution else "").join(row) for row in _rows(_symbols(solution))]

            return Grids(None, False, text, rows)
    texts = "\0".join([*strings, ""])
    if texts.count("\0") != len(strings):
        raise BadInputError("a puzzle holds a NUL, and so is no text; give its cells")
    return Grids(None, True, texts, _lines, are_apart=True)


def _cells(rows: Sequence[Sequence[Any]], width: int, is_flat: bool = False) -> bytes:
    if is_flat and (isqrt(width) ** 2 != width or width == 0):
        raise BadInputError(f"{width} cells are no square; {_SHAPES}")
    cells = bytearray()
    for number, row in enumerate(rows):
        try:
            cells += bytes([0 if cell is None else cell for cell in row])
        except (TypeError, ValueError):
            raise BadInputError(f"row {number} cannot be {row!r}; {_CELLS}") from None
        if len(row) != width:
            raise BadInputError(f"row {number} has {len(row)} cells, not {width}; give a square grid")
    return bytes(cells)


def _of_table(rows: list[Sequence[Any]]) -> Grids:
    side = len(rows)
    if not any(isinstance(cell, str) for row in rows for cell in row):
        return Grids(side, False, _cells(rows, side), _rows)
    lines = []
    for number, row in enumerate(rows):
        cells = [("" if cell is None else str(cell)).strip() or "." for cell in row]
        if len(cells) != side or not all(cell.isalnum() or len(cell) == 1 for cell in cells):
            raise BadInputError(f"row {number} cannot be {row!r}; give {side} cells, with . for an empty one")
        lines.append(" ".join(cells))
    has_ints = any(isinstance(cell, int) for row in rows for cell in row)

    def table(solution: bytes) -> list[list[Any]]:
        return _rows([int(cell) if has_ints and cell.isdigit() else cell for cell in _symbols(solution)])

    return Grids(None, False, "\n".join(lines), table)


def _of_several_tables(tables: list[Any]) -> Grids:
    side = len(tables[0])
    cells = bytearray()
    for number, table in enumerate(tables):
        try:
            if len(table) != side:
                raise BadInputError(f"it has {len(table)} rows, not {side}; give grids of one size")
            cells += _cells(table, side)
        except BadInputError as fault:
            raise BadInputError(f"puzzle {number}: {fault}") from None

    def each(data: bytes) -> list[list[list[int]] | None]:
        solutions = (data[first : first + side * side] for first in range(0, len(data), side * side))
        return [_rows(solution) if solution[0] else None for solution in solutions]

    return Grids(side, True, bytes(cells), each)


def _of_array(given: Any, options: dict[str, Any]) -> Grids:
    import numpy as np

    grid = np.ma.filled(given, 0) if np.ma.isMaskedArray(given) else np.asarray(given)
    if grid.dtype.kind in "OUT" and grid.ndim > 0:
        own = any_number(grid.tolist(), options)
        return own._replace(answer=lambda data: np.array(own.answer(data)), is_array=True)
    is_square = grid.ndim > 1 and grid.shape[-1] == grid.shape[-2] <= 25
    side = grid.shape[-1] if is_square else isqrt(grid.shape[-1]) if grid.ndim else 0
    if grid.dtype.kind not in "iuf" or (not is_square and (side < 4 or side * side != grid.shape[-1])) or side == 0:
        raise BadInputError(
            f"an array of {grid.dtype} with the shape {grid.shape} holds no sudoku; give numbers in a shape "
            "such as (9, 9), (81,), (N, 9, 9) or (N, 81)"
        )
    leading = grid.ndim - 1 - is_square
    if leading > 1:
        raise BadInputError(f"an array of the shape {grid.shape} has too many axes; give (N, 9, 9) or (N, 81)")
    cells = np.where(np.isnan(grid), 0, grid) if grid.dtype.kind == "f" else grid
    is_whole = grid.dtype.kind != "f" or np.array_equal(cells, np.floor(cells))
    if cells.size and not (is_whole and cells.min() >= 0 and cells.max() <= side):
        place = tuple(np.argwhere((cells < 0) | (cells > side) | (cells != np.floor(cells)))[0].tolist())
        raise BadInputError(f"the array holds {grid[place]} at {place}; {_CELLS}")

    def answer(data: bytes) -> Any:
        return np.frombuffer(data, np.uint8).astype(grid.dtype).reshape(grid.shape)

    return Grids(side, leading == 1, cells.astype(np.uint8, copy=False).tobytes(), answer, is_array=True)
