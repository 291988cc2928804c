"""A count that can be estimated, saved, sharded and sent to a cluster."""

import json
from typing import Any, overload

from typing_extensions import Unpack

from . import _native
from ._options import Path, Paths, Run, Sampling, Saving, Shard
from ._results import Answer, Estimate, Outcome, Partial, RawAnswer, answer, typed
from .errors import BadInputError


class Job:
    """One count, cut into the pieces of its plan. ``queens.job`` and its like make one. It can be pickled.

    ``definition`` is all that the answer depends on, as checkpoints hold it.
    """

    def __init__(self, native: _native.Job, options: dict[str, Any], *saved: Path) -> None:
        self._native, self.label, text, self.plan, self.pieces, self._isa = native.build(saved, options)
        self.definition = text.decode()

    def __repr__(self) -> str:
        return f"<everyway.Job {self.label}: {self.pieces} pieces of {self.plan}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return read, self._text()

    def _text(self) -> tuple[str, str, str | None]:
        return self.definition, self.plan, self._isa

    @overload
    def count(self, **options: Unpack[Saving]) -> Answer: ...
    @overload
    def count(self, *, shard: Shard = ..., except_: Paths = ..., **options: Unpack[Saving]) -> Partial: ...
    def count(self, **options: Any) -> Answer | Partial:
        """Counts, as the puzzle's ``count`` does."""
        return _answer_or_part(*self._native.answer(options))

    def run(self, *, shard: Shard | None = None, except_: Paths | None = None, **options: Unpack[Saving]) -> Outcome:
        """Counts, and says by which method, in what time, and through how many nodes."""
        raw, part, details = self._native.run({**options, "shard": shard, "except_": except_})
        record, threads, seconds, units, work = details
        nodes, pruned = work or (None, None)
        spent = {"threads": threads, "seconds": seconds, "units": units, "nodes": nodes, "pruned": pruned}
        return typed(Outcome, json.loads(record), count=_answer_or_part(raw, part), **spent)

    def estimate(self, **options: Unpack[Sampling]) -> Estimate:
        """Samples the count for some seconds, or takes so many ``samples``."""
        return estimate(self._native, dict(options))


def read(definition: str, plan: str, isa: str | None, **options: Unpack[Run]) -> Job:
    return Job(_native.read_job(definition, plan, {"isa": isa}), dict(options))


def _answer_or_part(raw: RawAnswer, part: tuple[str, str] | None) -> Answer | Partial:
    return answer(raw) if part is None else Partial(tuple(raw[0]), *part)


def count(native: _native.Job, options: dict[str, Any]) -> Any:
    return _answer_or_part(*native.answer(options))


def estimate(native: _native.Job, options: dict[str, Any]) -> Estimate:
    return typed(Estimate, json.loads(native.estimate(options)))


def is_limited(options: dict[str, Any]) -> bool:
    """Whether a count has a ``limit``. If not, it loses that keyword."""
    if options.get("limit") is None:
        options.pop("limit", None)
    return "limit" in options


def refuse_long_run(options: dict[str, Any], reason: str) -> None:
    for name in ["checkpoint", "shard", "except_", "second_route"]:
        if options.pop(name, None) not in (None, False):
            raise BadInputError(f"{name} cannot go with {reason}; leave one out")
