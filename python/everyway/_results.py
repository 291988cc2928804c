"""Typed results. Their fields are those of the command's records, with counts as ints."""

from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias, TypeVar


class Totals(NamedTuple):
    """The count of a rotating sudoku: its solvable classes, or with spin states, and their solutions."""

    classes: int
    solutions: int


#: A count, the totals of a rotating sudoku, or a count for each start of the knight, row by row.
Answer: TypeAlias = int | Totals | list[list[int]]
RawAnswer: TypeAlias = tuple[list[int], str | int | None]


@dataclass(frozen=True)
class Partial:
    """The sum of some pieces of a count. It is no int, since only ``merge`` makes the total of such sums."""

    terms: tuple[int, ...]
    shard: str
    plan: str


@dataclass(frozen=True)
class Verdict:
    """What ``check`` found. It is true if the solution is valid, and otherwise has a ``reason``."""

    reason: str | None

    @property
    def valid(self) -> bool:
        return self.reason is None

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return "valid" if self.valid else f"invalid: {self.reason}"


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """An answer, and how it was counted. ``nodes`` and ``pruned`` need a search, and ``stats=True``."""

    count: Answer | Partial
    parameters: dict[str, Any]
    method: str
    symmetry: str | None = None
    isa: str | None = None
    threads: int
    seconds: float
    units: int
    nodes: int | None
    pruned: int | None


@dataclass(frozen=True, kw_only=True)
class _Described:
    #: The puzzle and its size, such as ``{"puzzle": "queens", "n": 24}``.
    parameters: dict[str, Any]
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, kw_only=True)
class Estimate(_Described):
    """What a count would find, and take. A range from ``_low`` to ``_high`` holds 19 times in 20."""

    count_estimate: float
    count_estimate_low: float
    count_estimate_high: float
    core_seconds: float
    core_seconds_low: float
    core_seconds_high: float
    samples: int
    method: str
    memory_bytes: int | None = None
    checkpoint_bytes: int
    pieces: int
    most_cores: int
    most_shards: int
    shards_repeat_work: bool = False


@dataclass(frozen=True, kw_only=True)
class Host:
    """What one machine has computed. ``dates`` are those of its first run and its last."""

    host: str
    runs: int
    pieces: int
    core_seconds: float
    dates: list[str]
    threads: list[int]
    routes: list[str]
    versions: list[str]
    commits: list[str]
    isas: list[str]
    cpus: list[str]


@dataclass(frozen=True, kw_only=True)
class _Saved:
    plan: str
    seconds: float
    core_seconds: float
    hosts: list[Host] = field(repr=False)
    pieces_confirmed: int
    pieces_by_two_routes: int
    fraction_by_two_routes: float


@dataclass(frozen=True, kw_only=True)
class Merged(_Saved):
    """The total of some checkpoints, and the ``checks`` that it has passed."""

    count: Answer
    parameters: dict[str, Any]
    files: int
    checks: list[str]
    digest: str


@dataclass(frozen=True, kw_only=True)
class Status(_Saved, _Described):
    """How far a run has come. ``missing`` names the shards to run again, and ``faults`` all damage."""

    complete: bool
    fraction: float
    pieces: int
    pieces_done: int
    shards: int | None = None
    missing: str | None = None
    seconds_left: float | None = None
    core_seconds_left: float | None = None
    faults: list[str]


@dataclass(frozen=True, kw_only=True)
class Verification(_Described):
    """What ``verify`` checked and found. It is true if it is ``verified``."""

    verified: bool
    complete: bool
    check: str
    whole: bool
    pieces: int
    pieces_saved: int
    pieces_checked: int
    sums_checked: int
    units_checked: int
    share_of_work: float
    could_miss: int
    seed: int | None = None
    other_route: int | None = None
    unconfirmed: int | None = None
    differing: list[int]
    faults: list[str]

    def __bool__(self) -> bool:
        return self.verified


def exact(digits: str) -> int:
    """A count of any length. ``int`` alone refuses more than 4,300 digits."""
    return int(Decimal(digits))


def answer(raw: RawAnswer) -> Answer:
    numbers, arrangement = raw
    if arrangement is None:
        return numbers[0]
    if isinstance(arrangement, str):
        return Totals(*numbers)
    return [numbers[first : first + arrangement] for first in range(0, len(numbers), arrangement)]


_T = TypeVar("_T", Outcome, Estimate, Host, Merged, Status, Verification)


def typed(kind: type[_T], record: dict[str, Any], **more: object) -> _T:
    """The result that has the fields of a record, in which counts are text."""
    values = {}
    for own in fields(kind):
        if own.name in record and own.name not in more:
            value = record[own.name]
            if own.name == "hosts":
                value = [typed(Host, host) for host in value]
            elif isinstance(value, str) and own.type in (int, int | None):
                value = exact(value)
            elif value is None and own.type is float:
                # JSON has no number for it.
                value = float("inf")
            values[own.name] = value
    return kind(**values, **more)  # type: ignore[arg-type]
