"""Checkpoints, shards, estimates and progress."""

import json
import logging
import os
import pickle
import shutil
from pathlib import Path

import everyway
import pytest
from everyway import Partial, cover, errors, knight, queens, rotating, sudoku

COUNTS = [
    (queens, (12,), {"unique": True}),
    (knight, (5, 4), {"each_start": True}),
    (knight, (6, 6), {"closed": True, "method": "frontier"}),
    (sudoku, ("." * 16,), {}),
    (rotating, (rotating.generate(2),), {}),
    (cover, ([[item] for item in range(10)] * 2,), {"split_depth": 4}),
]


@pytest.mark.parametrize(("puzzle", "arguments", "options"), COUNTS)
def test_shards_merge_to_the_count(puzzle, arguments, options):
    whole = puzzle.count(*arguments, **options)
    os.mkdir("run")
    part = puzzle.count(*arguments, **options, shard=(1, 2), checkpoint="run/1")
    assert isinstance(part, Partial) and part.shard == "1/2"
    status = everyway.status("run")
    assert (status.complete, status.missing, status.faults) == (False, "2", [])
    with pytest.raises(errors.NoTotalError, match="missing shards of 2: 2"):
        everyway.merge("run")
    job = pickle.loads(pickle.dumps(puzzle.job(*arguments, **options)))
    job.count(shard="2/9", checkpoint=Path("run/2"))
    assert isinstance(job.count(except_="run", checkpoint="run/3"), Partial)
    merged = everyway.merge(Path("run").iterdir())
    assert merged.count == everyway.merge("run/1", "run/2", "run/3").count == whole
    assert sum(host.pieces for host in merged.hosts) == job.pieces + merged.pieces_confirmed
    assert puzzle.count(*arguments, **options, checkpoint="again", second_route=True) == whole
    for found in [everyway.verify("run", complete=True), everyway.verify("run", against="again")]:
        assert found and found.complete and found.sums_checked == job.pieces
    assert not everyway.verify("run/1", complete=True) and everyway.verify("run/1", sample="all")


def test_the_command_and_the_package_share_their_files(command):
    command("queens 14 --shard 1/2 --checkpoint 1")
    queens.count(14, shard="2/2", checkpoint="2")
    assert command("merge 1 2") == "365596"
    record, merged = json.loads(command("merge 1 2 --format json")), everyway.merge("1", "2")
    assert (merged.count, merged.digest, merged.checks) == (365596, record["digest"], record["checks"])
    assert str(everyway.status("1")) == command("status 1")
    assert merged.hosts[0].commits == [command("--version").split()[3]]


def test_a_stored_checkpoint_resumes_under_its_own_plan(root, caplog):
    caplog.set_level(logging.INFO)
    job = queens.job(14)
    for name, count in [("a", lambda **own: queens.count(14, **own)), ("b", job.count)]:
        queens.count(14, plan="colour-trees-full.v1", shard="1/2", checkpoint=name)
        part = count(except_=name, checkpoint=f"{name}-rest")
        assert part.plan == "colour-trees-full.v1" != job.plan
        assert count(shard="1/2", checkpoint=name).plan == part.plan
        assert everyway.merge(name, f"{name}-rest").count == 365596
    assert "a is already finished" in caplog.text
    shutil.copy(root / "tests/fixtures/version-1/queens-colour", "old")
    assert everyway.status("old").hosts[0].host == "unknown"
    with pytest.raises(ValueError, match="another problem"):
        queens.count(13, checkpoint="a")


def test_an_estimate_holds_the_count():
    found = queens.estimate(14, samples=500)
    assert found.count_estimate_low < 365596 < found.count_estimate_high
    assert (found.samples, found.pieces) == (500, queens.job(14).pieces)
    assert str(found).startswith("estimate: about")


def test_progress_is_a_bar_or_a_function(capsys):
    assert queens.count(14, progress=True) == 365596
    assert "queens 14: 100%" in capsys.readouterr().err
    seen = []

    def watch(fraction):
        seen.append(fraction)
        if len(set(seen)) > 2:
            raise LookupError

    with pytest.raises(LookupError):
        queens.count(21, progress=watch)
    assert seen == sorted(seen) and 0 < seen[-1] < 1
    assert len(list(queens.solutions(8, progress=seen.append))) == 92 and seen[-1] == 1
