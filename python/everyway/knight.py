"""Knight's tours: paths of knight's moves that visit every square once.

A board is its ``rows`` and ``columns``, or in their place a drawing as text or a ``Path``. All functions take:

- ``start`` and ``end``: a square as ``(row, column)`` or ``"b1"``;
- ``closed=True`` for loops, each of which counts once whatever its start and direction;
- ``block``: the holes;
- ``threads``, ``time_limit``, ``memory`` and ``progress``.
"""

from collections.abc import Iterable
from itertools import chain
from typing import Any, Literal, overload

from typing_extensions import Unpack

from . import _job, _native
from ._job import Job
from ._options import Drawing, Listing, PathMethod, Paths, Run, Sampling, Saving, Shard, Source, Square
from ._results import Estimate, Partial, Verdict
from ._solutions import DrawnTuple, encode, is_text, seeded
from .errors import BadInputError

__all__ = ["Tour", "check", "count", "estimate", "job", "sample", "solutions", "solve"]


class TourOptions(Run, total=False):
    start: Square | None
    end: Square | None
    closed: bool
    block: Square | Iterable[Square]


class ListOptions(TourOptions, Listing, total=False):
    split_depth: int | None


class JobOptions(TourOptions, PathMethod, total=False):
    undirected: bool
    unique: bool


class CountOptions(JobOptions, Saving, total=False): ...


class SampleOptions(JobOptions, Drawing, total=False): ...


class EstimateOptions(JobOptions, Sampling, total=False): ...


class Tour(DrawnTuple[tuple[int, int]]):
    """The squares of a tour, each as its row and column. A loop does not repeat its start."""

    __slots__ = ()
    _are_pairs = True

    def _encoded(self) -> bytes:
        return _encode(self)


def _encode(tour: Any) -> bytes:
    expected = "the squares of a tour, as pairs of a row and a column"
    try:
        pairs = [(row, column) for row, column in tour]
    except (TypeError, ValueError):
        raise BadInputError(f"expected {expected}, or its text") from None
    return encode(chain.from_iterable(pairs), expected)


@overload
def count(rows: int | Source, columns: int | None = None, **options: Unpack[CountOptions]) -> int: ...
@overload
def count(
    rows: int | Source,
    columns: int | None = None,
    *,
    each_start: Literal[True],
    **options: Unpack[CountOptions],
) -> list[list[int]]: ...
@overload
def count(
    rows: int | Source,
    columns: int | None = None,
    *,
    shard: Shard,
    except_: Paths = ...,
    each_start: bool = ...,
    **options: Unpack[CountOptions],
) -> Partial: ...
@overload
def count(
    rows: int | Source,
    columns: int | None = None,
    *,
    except_: Paths,
    each_start: bool = ...,
    **options: Unpack[CountOptions],
) -> Partial: ...
def count(rows: int | Source, columns: int | None = None, **options: Any) -> int | list[list[int]] | Partial:
    """The number of directed tours, or of loops. ``each_start=True`` gives that from each square, row by row.

    ``undirected=True`` counts a tour and its reverse as one, and ``unique=True`` those that a symmetry exchanges.
    ``method``, ``symmetry``, ``isa``, ``split_depth`` and ``no_prune`` say how to count, and change no answer.
    ``checkpoint``, ``shard``, ``except_`` and ``second_route`` are for long counts.
    """
    found: int | list[list[int]] | Partial = _job.count(_native.knight_job((rows, columns), options), options)
    return found


def job(
    rows: int | Source, columns: int | None = None, *, each_start: bool = False, **options: Unpack[JobOptions]
) -> Job:
    """The count as a job, for a cluster or for its statistics."""
    left = {**options, "each_start": each_start}
    return Job(_native.knight_job((rows, columns), left), left)


def estimate(
    rows: int | Source,
    columns: int | None = None,
    *,
    each_start: bool = False,
    **options: Unpack[EstimateOptions],
) -> Estimate:
    """Samples the count for some seconds, or takes so many ``samples``."""
    left = {**options, "each_start": each_start}
    return _job.estimate(_native.knight_job((rows, columns), left), left)


def solutions(
    rows: int | Source, columns: int | None = None, **options: Unpack[ListOptions]
) -> _native.Solutions[Tour]:
    """Every tour, or the first ``limit``, lazily and in lexicographic order."""
    return _native.knight_solutions((rows, columns), Tour._decoder, dict(options))


def sample(rows: int | Source, columns: int | None = None, **options: Unpack[SampleOptions]) -> list[Tour]:
    """``count`` random tours, or one, each as likely as any other. The same ``seed`` gives the same."""
    return list(_native.knight_sample((rows, columns), Tour._decoder, seeded(options)))


def solve(rows: int | Source, columns: int | None = None, **options: Unpack[TourOptions]) -> Tour | None:
    """One tour, on a board of up to 25 million squares, or ``None`` if it is proved that there is none."""
    return Tour._one(_native.knight_solve((rows, columns), dict(options)))


@overload
def check(
    rows: int, columns: int, tour: Iterable[tuple[int, int]] | Source, /, **options: Unpack[TourOptions]
) -> Verdict: ...
@overload
def check(drawing: Source, tour: Iterable[tuple[int, int]] | Source, /, **options: Unpack[TourOptions]) -> Verdict: ...
def check(*arguments: Any, **options: Any) -> Verdict:
    """Whether some squares are a tour: ``check(rows, columns, tour)``, or ``check(drawing, tour)``.

    Text may be in any form that the command reads.
    """
    if len(arguments) not in (2, 3):
        raise TypeError("check() takes rows, columns and a tour, or a drawing and a tour")
    *board, tour = arguments
    size, is_encoded = (board[0], board[1] if len(board) == 2 else None), not is_text(tour)
    return Verdict(_native.knight_check(size, _encode(tour) if is_encoded else tour, is_encoded, options))
