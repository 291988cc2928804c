"""What checkpoints hold. The command's files and this package's are the same."""

import json
from collections.abc import Iterable
from typing import Literal

from typing_extensions import Unpack

from . import _native
from ._options import Paths, Run
from ._results import Merged, Status, Verification, answer, typed


class VerifyOptions(Run, total=False):
    against: Paths | None
    sample: int | Literal["all"] | None
    seed: int | None
    piece: int | Iterable[int] | None
    units_only: bool
    complete: bool


def _all(paths: tuple[Paths, ...]) -> Paths | tuple[Paths, ...]:
    return paths[0] if len(paths) == 1 else paths


def merge(*paths: Paths) -> Merged:
    """The total of checkpoints, or directories of them, that between them hold every piece.

    It raises ``NoTotalError`` if a piece is missing, damaged or has two different sums.
    """
    raw, record = _native.merge(_all(paths), {})
    return typed(Merged, json.loads(record), count=answer(raw))


def status(*paths: Paths) -> Status:
    """What checkpoints hold, what is missing, and the time spent and left. They may be in use."""
    return typed(Status, json.loads(_native.status(_all(paths), {})))


def verify(*paths: Paths, **options: Unpack[VerifyOptions]) -> Verification:
    """Recounts saved sums by the other route: all of them, or a minute's sample.

    ``sample``, ``seed`` and ``piece`` choose them, and ``units_only`` checks one unit of each. ``against``
    compares with another run instead. With ``complete`` it passes only if two routes computed every piece.
    """
    return typed(Verification, json.loads(_native.verify(_all(paths), dict(options))))
