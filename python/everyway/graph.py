"""Paths and cycles of any graph: directed paths through every vertex, unless the keywords say otherwise.

A graph is one of these:

- a NetworkX graph, a list of edges as pairs of hashable vertices, or a dict of each vertex's neighbours;
- an edge list, DIMACS or graph6, as text or a ``Path``;
- in its place, ``board=(rows, columns)`` or a drawing, with a ``piece``: a name such as ``"king"``, a leap such as
  ``(1, 2)``, or a list of them. A board may have ``block``, and ``toroidal=True`` or ``wrap``.

All functions take:

- ``start`` and ``end``: a vertex, or on a board a square as ``(row, column)`` or ``"b1"``;
- ``closed=True`` for cycles, each of which counts once whatever its start and direction;
- ``simple=True`` for those that need not visit every vertex, and ``max_length`` for the most edges;
- ``undirected=True`` to take a path and its reverse as one, and ``unique=True`` for a board's symmetries;
- ``threads``, ``time_limit``, ``memory`` and ``progress``.

A solution is a tuple of vertices. That of a board is a ``knight.Tour``, which draws itself.
"""

from array import array
from collections.abc import Hashable, Iterable
from typing import Any, Literal, overload

from typing_extensions import Unpack

from . import _job, _native
from ._graphs import Numbered
from ._job import Job
from ._options import Drawing, Listing, PathMethod, Paths, Run, Sampling, Saving, Shard, Source, Square
from ._problem import _listed
from ._results import Estimate, Partial, Verdict
from ._solutions import Decode, encode, is_text, seeded
from .errors import BadInputError
from .knight import Tour, _encode

__all__ = ["check", "count", "estimate", "job", "sample", "solutions", "solve"]


class PathOptions(Run, total=False):
    start: Hashable | None
    end: Hashable | None
    closed: bool
    simple: bool
    max_length: int | None
    undirected: bool
    unique: bool
    input: Literal["edges", "dimacs", "graph6"] | None
    board: int | tuple[int, int] | Source | None
    piece: str | tuple[int, int] | Iterable[str | tuple[int, int]]
    block: Square | Iterable[Square]
    toroidal: bool
    wrap: Literal["rows", "columns", "both"] | None


class ListOptions(PathOptions, Listing, total=False):
    split_depth: int | None


class JobOptions(PathOptions, PathMethod, total=False): ...


class CountOptions(JobOptions, Saving, total=False): ...


class SampleOptions(JobOptions, Drawing, total=False): ...


class EstimateOptions(JobOptions, Sampling, total=False): ...


def _decoder(graph: Numbered, drawer: _native.Drawer) -> Decode[Any]:
    nodes = graph.nodes
    if nodes is None:
        return Tour._decoder(drawer)
    if all(type(node) is int and node == number for number, node in enumerate(nodes)):
        return lambda data, ends: _native.tuples(data, ends, tuple, False)
    return lambda data, ends: [tuple(map(nodes.__getitem__, it)) for it in _native.tuples(data, ends, tuple, False)]


@overload
def count(graph: Any = None, **options: Unpack[CountOptions]) -> int: ...
@overload
def count(
    graph: Any = None, *, shard: Shard = ..., except_: Paths = ..., **options: Unpack[CountOptions]
) -> Partial: ...
def count(graph: Any = None, **options: Any) -> int | Partial:
    """The number of paths or cycles.

    ``method``, ``symmetry``, ``isa``, ``split_depth`` and ``no_prune`` say how to count, and change no answer.
    ``checkpoint``, ``shard``, ``except_`` and ``second_route`` are for long counts.
    """
    found: int | Partial = _job.count(_native.graph_job(Numbered(graph, options).given, options), options)
    return found


def job(graph: Any = None, **options: Unpack[JobOptions]) -> Job:
    """The count as a job, for a cluster or for its statistics."""
    left = dict(options)
    return Job(_native.graph_job(Numbered(graph, left).given, left), left)


def estimate(graph: Any = None, **options: Unpack[EstimateOptions]) -> Estimate:
    """Samples the count for some seconds, or takes so many ``samples``."""
    left = dict(options)
    return _job.estimate(_native.graph_job(Numbered(graph, left).given, left), left)


def solutions(graph: Any = None, **options: Unpack[ListOptions]) -> _native.Solutions[tuple[Any, ...]]:
    """Every path or cycle, or the first ``limit``, lazily and in the order of the graph's vertices."""
    left = dict(options)
    read = Numbered(graph, left)
    return _native.graph_solutions(read.given, lambda drawer: _decoder(read, drawer), left)


def sample(graph: Any = None, **options: Unpack[SampleOptions]) -> list[tuple[Any, ...]]:
    """``count`` random solutions, or one, each as likely as any other. The same ``seed`` gives the same."""
    left = seeded(options)
    read = Numbered(graph, left)
    return list(_native.graph_sample(read.given, lambda drawer: _decoder(read, drawer), left))


def solve(graph: Any = None, **options: Unpack[PathOptions]) -> tuple[Any, ...] | None:
    """One path or cycle, or ``None`` if it is proved that there is none."""
    left = dict(options)
    read = Numbered(graph, left)
    if (found := _native.graph_solve(read.given, left)) is None:
        return None
    data, drawer = found
    path: tuple[Any, ...] = _decoder(read, drawer)(data, array("I", [len(data)]).tobytes())[0]
    return path


@overload
def check(graph: Any, path: Iterable[Any] | Source, /, **options: Unpack[PathOptions]) -> Verdict: ...
@overload
def check(path: Iterable[Any] | Source, /, **options: Unpack[PathOptions]) -> Verdict: ...
def check(*arguments: Any, **options: Any) -> Verdict:
    """Whether some vertices are a solution: ``check(graph, path)``, or ``check(path, board=..., piece=...)``."""
    if len(arguments) not in (1, 2):
        raise TypeError("check() takes a graph and a path, or with a board only a path")
    read, path = Numbered(arguments[0] if len(arguments) == 2 else None, options), arguments[-1]
    if is_text(path):
        return Verdict(_native.graph_check(read.given, path, False, options))
    if read.nodes is None:
        return Verdict(_native.graph_check(read.given, _encode(path), True, options))
    nodes = _listed("the path", path)
    try:
        numbers = encode(map(read.number, nodes), "vertices")
    except BadInputError as stranger:
        return Verdict(str(stranger))
    return Verdict(_native.graph_check(read.given, numbers, True, options))
