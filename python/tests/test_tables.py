"""Results as data frames."""

from pathlib import Path

import everyway
import pandas as pd
import pytest


def test_counts_are_exact(command):
    lines = [command(f"knight 3 {side} --closed --format json") for side in [10, 60]]
    Path("records").write_text("\r\n".join([*lines, "", command("queens 8 --shard 1/2 --format json")]), "utf-16")
    frame = everyway.read_records("records")
    assert list(frame["count"]) == [16, everyway.knight.count(3, 60, closed=True), None]
    assert frame["count"][1] > 2**64 and isinstance(frame["partial_sum"][2], int)
    assert list(frame["columns"]) == [10, 60, pd.NA]


def test_a_batch_has_a_row_for_each_record(command):
    jobs = ["knight 3 60 --closed", "queens 4..5 --format json", "queens solve 1", "queens 12 --shard 1/2", "queens x"]
    Path("jobs").write_text("\n".join(jobs))
    command("batch jobs results", status=1)
    text = Path("results").read_text()
    # A batch that was killed leaves a job's two records, and a torn one.
    Path("results").write_text(text.splitlines()[0].replace('"ok"', '"failed"') + "\n" + text + text[:30])
    frame = everyway.read_batch("results")
    assert list(frame["line"]) == [1, 2, 2, 3, 4, 5]
    assert list(frame["count"]) == [everyway.knight.count(3, 60, closed=True), 2, 10, None, None, None]
    assert list(frame["partial"]) == [False] * 4 + [True, False]
    assert frame["partial_sum"][4] == int(frame["output"][4])
    assert frame["record_seconds"][1] < frame["seconds"][1]


def test_stored_files_open(root):
    fixtures = root / "tests/fixtures"
    batch = everyway.read_batch(fixtures / "batch-0.1/results.jsonl")
    assert list(batch["count"][:6]) == [92, 1728, 10, 10, None, None]
    assert batch["partial"][5] and batch["partial_sum"][5] == 0
    for name in ["run.json", "cells.jsonl"]:
        cells = everyway.read_bench(fixtures / "bench-0.1" / name)
        timed = cells[cells["status"] == "ok"]
        assert len(timed) > 0 and all(type(count) is int for count in timed["count"]) and timed["seconds"].sum() > 0


def test_another_file_is_refused_with_its_line():
    Path("other").write_text("\nsomething else\n")
    for read in [everyway.read_batch, everyway.read_bench, everyway.read_records]:
        with pytest.raises(ValueError, match="other, line 2"):
            read("other")
