"""The command's results as pandas data frames. Counts are exact: Python ints in columns of objects."""

import json
import pathlib
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._options import Path
from ._results import exact

if TYPE_CHECKING:
    import pandas as pd

#: The fields that records hold as text, since they may pass 2^53.
_COUNTS = re.compile(
    r"count|sum|classes|states|nodes|pruned|units|permutations|seed|could_miss|other_route|unconfirmed"
    r"|pieces(_\w+)?|(sums|units)_checked"
)
_DIGITS = re.compile(r"[0-9]+")


def _read(kind: str, path: Any) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = json.loads(
        _native.read_table(kind, pathlib.Path(path) if isinstance(path, str) else path, {})
    )
    return records


def _frame(records: list[dict[str, Any]]) -> "pd.DataFrame":
    import pandas as pd

    rows = [_without_false_total(record) for record in records]
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        if _COUNTS.fullmatch(name) or name == "partial_sum":
            numbers = [exact(own) if isinstance(own, str) and _DIGITS.fullmatch(own) else own for own in values]
            columns[name] = pd.Series(numbers, dtype=object)
        else:
            # Beside a missing value, pandas would make floats of them.
            are_ints = {type(own) for own in values} == {int, type(None)}
            columns[name] = pd.Series(values, dtype="Int64" if are_ints else None)
    return pd.DataFrame(columns)


def _without_false_total(record: dict[str, Any]) -> dict[str, Any]:
    if not record.get("partial"):
        return record
    return {"partial_sum" if name == "count" else name: value for name, value in record.items()}


def read_bench(path: Path) -> "pd.DataFrame":
    """A row for each cell of the JSON that ``everyway bench`` wrote."""
    return _frame(_read("bench", path))


def read_records(path: Path) -> "pd.DataFrame":
    """A row for each line that a command printed with ``--format json``. A shard's sum is ``partial_sum``."""
    return _frame(_read("records", path))


def read_batch(path: Path) -> "pd.DataFrame":
    """A row for each job of ``everyway batch``, or for each record that it printed.

    ``count`` is there for a job that printed records or just one count, and a shard's sum is ``partial_sum``.
    ``seconds`` is the time of the whole job, and a record's own field of such a name starts with ``record_``.
    """
    return _frame([row for job in _read("batch", pathlib.Path(path)) for row in _rows(job)])


def _rows(job: dict[str, Any]) -> Iterator[dict[str, Any]]:
    prints_counts, records = job.pop("counts"), job.pop("records", None)
    if prints_counts and _DIGITS.fullmatch(job.get("output", "")):
        records = [{"count": job["output"]}]
    for record in records or [{}]:
        own = {f"record_{name}" if name in job else name: value for name, value in record.items()}
        own.pop("record_partial", None)
        yield job | own
