"""Sudoku, from 4x4 to 25x25.

A grid is a string in any spelling that the command reads, nested lists, or a NumPy array, with 0 for an empty
cell. A solution is of the same kind. ``solve`` and ``count`` also take many puzzles at once, on every core: a list
of grids, an array such as ``(N, 9, 9)`` or ``(N, 81)``, or a file as a ``Path``.

All functions take ``boxes``, as ``(2, 3)`` or ``"2x3"``, where those are not the usual ones. Those that search take
``method``, ``isa``, ``threads``, ``time_limit``, ``memory`` and ``progress``.
"""

from collections.abc import Callable
from typing import Any, Literal, TypedDict

from typing_extensions import Unpack

from . import _grids, _job, _native
from ._job import Job
from ._options import Drawing, Isa, Listing, Paths, Run, Sampling, Saving, Shard
from ._results import Estimate, Verdict
from ._solutions import Decode, Picture, seeded, split

__all__ = ["check", "count", "draw", "estimate", "generate", "job", "sample", "solutions", "solve"]


class ReadOptions(TypedDict, total=False):
    boxes: tuple[int, int] | str | None
    input: Literal["grids", "marks"] | None


class CheckOptions(ReadOptions, total=False):
    zero: Literal["symbol", "empty"] | None


class SolveOptions(ReadOptions, Run, total=False):
    method: Literal["auto", "bitboard", "dlx"]
    isa: Isa


class ListOptions(SolveOptions, Listing, total=False): ...


class JobOptions(SolveOptions, total=False):
    split_depth: int | None


class CountOptions(JobOptions, Listing, Saving, total=False):
    shard: Shard | None
    except_: Paths | None


class SampleOptions(SolveOptions, Drawing, total=False): ...


class EstimateOptions(JobOptions, Sampling, total=False): ...


class GenerateOptions(Run, total=False):
    clues: int | None
    boxes: tuple[int, int] | str | None


def count(grid: Any, **options: Unpack[CountOptions]) -> Any:
    """The number of solutions, or ``limit`` if there are more. Many puzzles get a list, or an array.

    Without a limit one puzzle has every core, and takes ``checkpoint``, ``shard``, ``except_`` and ``second_route``.
    """
    left = dict(options)
    grids = _grids.any_number(grid, left)
    if not grids.is_many and not _job.is_limited(left):
        return _job.count(_native.sudoku_job(grids, left), left)
    _job.refuse_long_run(left, "many puzzles" if grids.is_many else "limit")
    counts = memoryview(_native.sudoku_count(grids, left)).cast("Q")
    if grids.is_many and grids.is_array:
        import numpy as np

        return np.array(counts, np.int64)
    return counts.tolist() if grids.is_many else counts[0]


def job(grid: Any, **options: Unpack[JobOptions]) -> Job:
    """The count of one puzzle as a job, for a cluster."""
    left = dict(options)
    return Job(_native.sudoku_job(_grids.one(grid, left), left), left)


def estimate(grid: Any, **options: Unpack[EstimateOptions]) -> Estimate:
    """Samples the count for some seconds, or takes so many ``samples``."""
    left = dict(options)
    return _job.estimate(_native.sudoku_job(_grids.one(grid, left), left), left)


def _decoder(grids: _grids.Grids) -> Callable[[_native.Drawer], Decode[Any]]:
    return lambda drawer: lambda data, ends: [grids.drawn(solution, drawer) for solution in split(data, ends)]


def solutions(grid: Any, **options: Unpack[ListOptions]) -> _native.Solutions[Any]:
    """Every solution of one puzzle, or the first ``limit``, lazily. Up to 9x9 they come in increasing order."""
    left = dict(options)
    grids = _grids.one(grid, left)
    return _native.sudoku_solutions(grids, _decoder(grids), left)


def sample(grid: Any, **options: Unpack[SampleOptions]) -> list[Any]:
    """``count`` random solutions, or one, each as likely as any other. The same ``seed`` gives the same."""
    left = seeded(options)
    grids = _grids.one(grid, left)
    return list(_native.sudoku_sample(grids, _decoder(grids), left))


def solve(grid: Any, **options: Unpack[SolveOptions]) -> Any:
    """The first solution, or ``None`` if there is none. ``count(grid, limit=2)`` says whether it is unique.

    Many puzzles get a list of those. In an array of numbers, one without a solution is all zeros.
    """
    left = dict(options)
    grids = _grids.any_number(grid, left)
    data, drawer = _native.sudoku_solve(grids, left)
    if grids.is_many:
        return grids.answer(data)
    return grids.drawn(data, drawer) if data and data[0] else None


def _claim(grid: Any, puzzle: Any, options: dict[str, Any]) -> tuple[Any, Any]:
    return _grids.one(grid, options), None if puzzle is None else _grids.one(puzzle, options)


def check(grid: Any, puzzle: Any = None, **options: Unpack[CheckOptions]) -> Verdict:
    """Whether a grid is solved, and keeps the clues of ``puzzle`` if that is given."""
    left = dict(options)
    return Verdict(_native.sudoku_check(*_claim(grid, puzzle, left), left))


def draw(grid: Any, puzzle: Any = None, **options: Unpack[ReadOptions]) -> Picture:
    """A picture of a solved grid, with the clues of ``puzzle`` in bold. An array cannot draw itself."""
    left = dict(options)
    return Picture(_native.sudoku_draw(*_claim(grid, puzzle, left), left).decode())


def generate(seed: int, **options: Unpack[GenerateOptions]) -> str:
    """A puzzle that has one solution, and so many ``clues``. The same seed gives the same puzzle."""
    return _native.sudoku_generate(seed, dict(options))
