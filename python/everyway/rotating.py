"""Rotating sudoku: turn the shuffled boxes of a sudoku back, and complete it.

A puzzle is text in any spelling that the command reads, a ``Path``, or nine lists or an array of its rows.
``layout="boxes"`` or ``"rows"`` says what its nine groups are, and with ``spin=True`` digits turn with their box.
Those that search take ``method``, ``symmetry``, ``isa``, ``threads``, ``time_limit``, ``memory`` and ``progress``.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Literal, TypedDict, TypeVar, overload

from typing_extensions import Unpack

from . import _grids, _job, _native
from ._job import Job
from ._options import Drawing, Isa, Listing, Paths, Run, Sampling, Saving, Shard, Source, Symmetry
from ._results import Estimate, Partial, Totals, Verdict
from ._solutions import Decode, Drawn, is_text, seeded, split
from .errors import BadInputError

__all__ = ["Answer", "Solution", "check", "count", "estimate", "generate", "job", "sample", "solutions", "solve"]


class Rules(TypedDict, total=False):
    spin: bool
    layout: Literal["rows", "boxes"] | None


class JobOptions(Rules, Run, total=False):
    method: Literal["auto", "bitboard", "dlx"]
    symmetry: Symmetry
    isa: Isa


class SolveOptions(JobOptions, total=False):
    both_ways: bool


class ListOptions(JobOptions, Listing, total=False): ...


class CountOptions(JobOptions, Saving, total=False): ...


class SampleOptions(JobOptions, Drawing, total=False): ...


class EstimateOptions(JobOptions, Sampling, total=False): ...


@dataclass
class Solution(Drawn):
    """The label of the box at each position, its quarter turns if it spins, and the rows of the solved grid."""

    arrangement: tuple[int, ...]
    orientations: tuple[int, ...] | None
    grid: Any

    _as_solved = b""

    def _encoded(self) -> bytes:
        return self._as_solved

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, own.name) for own in fields(self))


@dataclass
class Answer(Solution):
    """A solution, and the fewest turns that lead to it. ``"0'"`` is turn 0 anticlockwise."""

    turns: tuple[str, ...]


_DIGITS = bytes.maketrans(bytes(range(10)), b"0123456789")
_S = TypeVar("_S", bound=Solution)


def _digits(cells: bytes) -> str:
    return cells.translate(_DIGITS).decode()


def _text(puzzle: Any, options: dict[str, Any]) -> tuple[Source, Callable[[bytes], Any]]:
    """A puzzle as text, and what makes a grid of its kind from 81 cells."""
    if is_text(puzzle):
        return puzzle, _digits
    if isinstance(puzzle, list | tuple) and all(isinstance(group, str) for group in puzzle):
        return "\n".join(puzzle), _digits
    grids = _grids.one(puzzle, {})
    options["layout"] = options.get("layout") or "rows"
    if grids.side is None:
        return grids.data, lambda cells: grids.answer(_digits(cells).encode())
    if grids.side != 9 or max(grids.data) > 9:
        raise BadInputError("a rotating sudoku has 9 by 9 cells; write 1 to 9, and 0 if empty")
    return _digits(grids.data), grids.answer


def _made(kind: type[_S], data: bytes, spin: object, grid: Callable[[bytes], Any], *more: Any) -> _S:
    solution = kind(tuple(data[:9]), tuple(data[9:18]) if spin else None, grid(data[18:99]), *more)
    solution._as_solved = data
    return solution


@overload
def count(puzzle: Any, **options: Unpack[CountOptions]) -> Totals: ...
@overload
def count(puzzle: Any, *, shard: Shard = ..., except_: Paths = ..., **options: Unpack[CountOptions]) -> Partial: ...
def count(puzzle: Any, **options: Any) -> Totals | Partial:
    """The solvable classes, and their solutions, summed over one member of each.

    ``checkpoint``, ``shard``, ``except_`` and ``second_route`` are for long counts.
    """
    found: Totals | Partial = _job.count(_native.rotating_job(_text(puzzle, options)[0], options), options)
    return found


def job(puzzle: Any, **options: Unpack[JobOptions]) -> Job:
    """The count as a job, for a cluster."""
    left = dict(options)
    return Job(_native.rotating_job(_text(puzzle, left)[0], left), left)


def estimate(puzzle: Any, **options: Unpack[EstimateOptions]) -> Estimate:
    """Samples the count for some seconds, or takes so many ``samples``."""
    left = dict(options)
    return _job.estimate(_native.rotating_job(_text(puzzle, left)[0], left), left)


def _listing(puzzle: Any, options: dict[str, Any]) -> tuple[Source, Callable[[_native.Drawer], Decode[Solution]]]:
    """A puzzle as text, and the decoder of its solutions."""
    (text, grid), spin = _text(puzzle, options), options.get("spin")

    def decoder(drawer: _native.Drawer) -> Decode[Solution]:
        return lambda data, ends: [_made(Solution, own, spin, grid)._by(drawer) for own in split(data, ends)]

    return text, decoder


def solutions(puzzle: Any, **options: Unpack[ListOptions]) -> _native.Solutions[Solution]:
    """The solutions that ``count`` counts, or the first ``limit``, lazily and in increasing order."""
    left = dict(options)
    return _native.rotating_solutions(*_listing(puzzle, left), left)


def sample(puzzle: Any, **options: Unpack[SampleOptions]) -> list[Solution]:
    """``count`` random solutions, or one, each as likely as any other. The same ``seed`` gives the same."""
    left = seeded(options)
    return list(_native.rotating_sample(*_listing(puzzle, left), left))


def solve(puzzle: Any, **options: Unpack[SolveOptions]) -> Answer | None:
    """The fewest turns and the grid, or ``None``. With ``both_ways=True`` an anticlockwise turn is one move."""
    left = dict(options)
    text, grid = _text(puzzle, left)
    if found := _native.rotating_solve(text, left):
        turns, data, drawer = found
        return _made(Answer, data, options.get("spin"), grid, tuple(turns))._by(drawer)
    return None


def check(puzzle: Any, answer: Answer | Source | None, **rules: Unpack[Rules]) -> Verdict:
    """Replays the turns of an answer and verifies its grid, or verifies ``None``. Text is as the command prints it."""
    left = dict(rules)
    if isinstance(answer, Answer):
        grid = _text(answer.grid, {})[0]
        record = {
            "turns": answer.turns,
            "arrangement": answer.arrangement,
            "orientations": answer.orientations,
        }
        answer = json.dumps({**record, "grid": " ".join(str(grid).split())})
    return Verdict(_native.rotating_check(_text(puzzle, left)[0], "none" if answer is None else answer, left))


def generate(seed: int, *, clues: int = 30) -> str:
    """A shuffled puzzle with one solvable class and one solution, as nine boxes."""
    return _native.rotating_generate(seed, clues, {})
