"""Exact cover: choose options so that each primary item is in exactly one.

A problem is one of these:

- a list of options, each a list or a set of hashable items;
- a dict of such options by name;
- a matrix of 0s and 1s with a row for each option: an array, a sparse one, a data frame or nested lists;
- DLX text, or a file of that or of a matrix as a ``Path``;
- a ``Problem``, made of any of them.

A ``secondary`` item is in at most one chosen option, or in several that give it the same colour. An option does
that as a dict, ``{"tea": None, "day": "mon"}``, or by a word, ``["tea", "day:mon"]``. ``primary`` names the other
items, which are otherwise all that occur. ``multiplicities={"cook": (0, 3)}`` has one covered so many times.

A cover is a tuple of the numbers of its options, or of their names. Those that search take ``method``, ``isa``,
``split_depth``, ``threads``, ``time_limit``, ``memory`` and ``progress``.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal, overload

from typing_extensions import Unpack

from . import _job, _native
from ._job import Job
from ._options import Drawing, Isa, Listing, Paths, Run, Sampling, Saving, Shard
from ._problem import Problem, ProblemOptions
from ._results import Estimate, Partial, Verdict
from ._solutions import Decode, encode, is_text, seeded
from .errors import BadInputError

__all__ = ["Problem", "check", "count", "estimate", "job", "sample", "solutions", "solve"]


class JobOptions(ProblemOptions, Run, total=False):
    method: Literal["auto", "bitset", "dlx", "memo"]
    isa: Isa
    split_depth: int | None


class ListOptions(JobOptions, Listing, total=False): ...


class CountOptions(JobOptions, Listing, Saving, total=False): ...


class SampleOptions(JobOptions, Drawing, total=False): ...


class EstimateOptions(JobOptions, Sampling, total=False): ...


def _problem(problem: Any, options: dict[str, Any]) -> Problem:
    how = {name: options.pop(name) for name in ProblemOptions.__annotations__ if name in options}
    if not isinstance(problem, Problem):
        problem = Problem(problem, **how)
    elif any(value is not None for value in how.values()):
        raise BadInputError(f"a Problem is already read; give {' and '.join(how)} when it is made")
    if isinstance(problem._given, bytes):
        options["input"] = "dlx"
    assert isinstance(problem, Problem)
    return problem


def _given(problem: Any, options: dict[str, Any]) -> tuple[Any, list[Hashable] | None]:
    """What ``_native`` takes, and the names of the options. Text is read there, within the call's limits."""
    if is_text(problem) and not options.keys() & {"primary", "secondary", "multiplicities"}:
        return problem, None
    read = _problem(problem, options)
    return read._given, read.names


@overload
def count(problem: Any, **options: Unpack[CountOptions]) -> int: ...
@overload
def count(problem: Any, *, each_option: Literal[True], **options: Unpack[CountOptions]) -> Any: ...
@overload
def count(problem: Any, *, shard: Shard = ..., except_: Paths = ..., **options: Unpack[CountOptions]) -> Partial: ...
def count(problem: Any, **options: Any) -> Any:
    """The number of covers, or ``limit`` if there are more.

    ``each_option=True`` gives the number that hold each option: a list, or a dict if the options have names.
    Without either, ``checkpoint``, ``shard``, ``except_`` and ``second_route`` are for long counts.
    """
    given, names = _given(problem, options)
    if options.pop("each_option", None):
        if _job.is_limited(options):
            raise BadInputError("each_option excludes limit; leave one out")
        _job.refuse_long_run(options, "each_option")
        counts = _native.cover_each_option(given, options)
        return counts if names is None else dict(zip(names, counts, strict=True))
    if _job.is_limited(options):
        _job.refuse_long_run(options, "limit")
        return _native.cover_limited(given, options)
    found: int | Partial = _job.count(_native.cover_job(given, options), options)
    return found


def job(problem: Any, **options: Unpack[JobOptions]) -> Job:
    """The count as a job, for a cluster or for its statistics."""
    left = dict(options)
    return Job(_native.cover_job(_given(problem, left)[0], left), left)


def estimate(problem: Any, **options: Unpack[EstimateOptions]) -> Estimate:
    """Samples the count for some seconds, or takes so many ``samples``."""
    left = dict(options)
    return _job.estimate(_native.cover_job(_given(problem, left)[0], left), left)


def _listing(problem: Any, options: dict[str, Any]) -> tuple[Any, Callable[[object], Decode[tuple[Any, ...]]]]:
    """What ``_native`` takes, and the decoder of its covers."""
    given, names = _given(problem, options)

    def decode(data: bytes, ends: bytes) -> list[tuple[Any, ...]]:
        covers = _native.tuples(data, ends, tuple, False)
        return covers if names is None else [tuple(map(names.__getitem__, cover)) for cover in covers]

    return given, lambda _: decode


def solutions(problem: Any, **options: Unpack[ListOptions]) -> _native.Solutions[tuple[Any, ...]]:
    """Every cover, or the first ``limit``, lazily and in one fixed order."""
    left = dict(options)
    return _native.cover_solutions(*_listing(problem, left), left)


def sample(problem: Any, **options: Unpack[SampleOptions]) -> list[tuple[Any, ...]]:
    """``count`` random covers, or one, each as likely as any other. The same ``seed`` gives the same."""
    left = seeded(options)
    return list(_native.cover_sample(*_listing(problem, left), left))


def solve(problem: Any, **options: Unpack[JobOptions]) -> tuple[Any, ...] | None:
    """One cover, or ``None`` if there is none. It is the first of ``solutions`` if that is soon found."""
    left = dict(options)
    given, names = _given(problem, left)
    cover = _native.cover_solve(given, left)
    return None if cover is None else tuple(cover if names is None else map(names.__getitem__, cover))


def check(problem: Any, cover: Iterable[Any], **options: Unpack[ProblemOptions]) -> Verdict:
    """Whether these options, by their numbers or their names, are a cover."""
    left = dict(options)
    read = _problem(problem, left)
    if read.names is not None:
        places = {name: place for place, name in enumerate(read.names)}
        try:
            cover = [places[name] for name in cover]
        except KeyError as unknown:
            return Verdict(f"there is no option {unknown}")
        except TypeError:
            raise BadInputError("expected a cover as the names of its options") from None
    chosen = encode(cover, "a cover as the numbers of its options")
    return Verdict(_native.cover_check(read._given, chosen, read.items, left))
