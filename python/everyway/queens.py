"""N-Queens: place n queens on an n by n board so that no two attack each other.

A board is its side ``n``, or a drawing or a CSPLib parameter file as text or a ``Path``. All but ``check`` take:

- ``place`` and ``block``: squares that must have a queen, or must not, each as ``(row, column)`` or ``"b1"``;
- ``piece="superqueen"``, ``toroidal=True``, and ``invariant="half-turn"`` or ``"quarter-turn"``, as ``check`` does;
- ``threads``, ``time_limit``, ``memory`` and ``progress``.
"""

from collections.abc import Iterable
from typing import Any, Literal, TypedDict, overload

from typing_extensions import Unpack

from . import _job, _native
from ._job import Job
from ._options import Drawing, Isa, Listing, Paths, Run, Sampling, Saving, Shard, Source, Square, Symmetry
from ._results import Estimate, Partial, Verdict
from ._solutions import DrawnTuple, encode, is_text, seeded

__all__ = ["Solution", "check", "count", "estimate", "job", "sample", "solutions", "solve"]


class Rules(TypedDict, total=False):
    piece: Literal["queen", "superqueen"]
    toroidal: bool
    invariant: Literal["half-turn", "quarter-turn"] | None


class SolveOptions(Rules, Run, total=False):
    place: Square | Iterable[Square]
    block: Square | Iterable[Square]
    first_diagonals: int | None


class ListOptions(SolveOptions, Listing, total=False):
    unique: bool
    split_depth: int | None


class MethodOptions(SolveOptions, total=False):
    unique: bool
    method: Literal["auto", "colour", "color", "bitboard", "tight", "brute"]
    symmetry: Symmetry
    isa: Isa
    split_depth: int | None


class JobOptions(MethodOptions, total=False):
    stats: bool
    plan: str | None


class CountOptions(JobOptions, Saving, total=False): ...


class SampleOptions(MethodOptions, Drawing, total=False): ...


class EstimateOptions(JobOptions, Sampling, total=False): ...


class Solution(DrawnTuple[int]):
    """The column of each row's queen, from the top."""

    __slots__ = ()
    _are_pairs = False

    def _encoded(self) -> bytes:
        return encode(self, "columns")


@overload
def count(n: int | Source, **options: Unpack[CountOptions]) -> int: ...
@overload
def count(n: int | Source, *, each_square: Literal[True], **options: Unpack[CountOptions]) -> list[list[int]]: ...
@overload
def count(
    n: int | Source, *, shard: Shard, except_: Paths = ..., each_square: bool = ..., **options: Unpack[CountOptions]
) -> Partial: ...
@overload
def count(n: int | Source, *, except_: Paths, each_square: bool = ..., **options: Unpack[CountOptions]) -> Partial: ...
def count(n: int | Source, **options: Any) -> int | list[list[int]] | Partial:
    """The number of solutions, or with ``unique=True`` that up to rotation and reflection.

    ``each_square=True`` gives the number with a queen on each square, row by row.
    ``method``, ``symmetry``, ``isa``, ``split_depth`` and ``plan`` say how to count, and change no answer.
    ``checkpoint``, ``shard``, ``except_`` and ``second_route`` are for long counts.
    """
    found: int | list[list[int]] | Partial = _job.count(_native.queens_job(n, options), options)
    return found


def job(n: int | Source, *, each_square: bool = False, **options: Unpack[JobOptions]) -> Job:
    """The count as a job, for a cluster or for its statistics."""
    left = {**options, "each_square": each_square}
    return Job(_native.queens_job(n, left), left)


def estimate(n: int | Source, *, each_square: bool = False, **options: Unpack[EstimateOptions]) -> Estimate:
    """Samples the count for some seconds, or takes so many ``samples``."""
    left = {**options, "each_square": each_square}
    return _job.estimate(_native.queens_job(n, left), left)


def solutions(n: int | Source, **options: Unpack[ListOptions]) -> _native.Solutions[Solution]:
    """Every solution, or the first ``limit``, lazily and in lexicographic order.

    With ``unique=True`` it gives the least of those that differ by a rotation or a reflection.
    """
    return _native.queens_solutions(n, Solution._decoder, dict(options))


def sample(n: int | Source, **options: Unpack[SampleOptions]) -> list[Solution]:
    """``count`` random solutions, or one, each as likely as any other. The same ``seed`` gives the same."""
    return list(_native.queens_sample(n, Solution._decoder, seeded(options)))


def solve(n: int | Source, **options: Unpack[SolveOptions]) -> Solution | None:
    """One solution, on a board of any size, or ``None`` if it is proved that there is none."""
    return Solution._one(_native.queens_solve(n, dict(options)))


def check(solution: Iterable[int] | Source, **rules: Unpack[Rules]) -> Verdict:
    """Whether these columns are a solution. Text may be in any form that the command reads."""
    is_encoded = not is_text(solution)
    given = encode(solution, "the column of each row's queen") if is_encoded else solution  # type: ignore[arg-type]
    return Verdict(_native.queens_check(given, is_encoded, dict(rules)))
