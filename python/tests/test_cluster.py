"""Counts on executors and on Dask."""

import os
import signal
import subprocess
import sys
import time
import zlib
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import everyway
import psutil
import pytest
from everyway import cluster, cover, errors, knight, queens, rotating, sudoku


class Meddling:
    """Runs each lot at once, and lets `meddle` see its number and change its lines."""

    def __init__(self, meddle):
        self.meddle, self.lots = meddle, []

    def submit(self, function, *arguments):
        future = Future()
        try:
            result = function(*arguments)
            if isinstance(result, bytes):
                self.lots.append(result)
                result = self.meddle(len(self.lots), result)
            future.set_result(result)
        except Exception as error:
            future.set_exception(error)
        return future


def pieces_of(lots):
    return [line for lot in lots for line in lot.splitlines() if line[:1].isdigit()]


TWINS = [[item] for item in range(40) for _ in range(2)]
JOBS = [
    lambda: queens.job(14, unique=True),
    lambda: queens.job(12, method="bitboard", place=(0, 3)),
    lambda: queens.job(3),
    lambda: knight.job(6, 6, each_start=True),
    lambda: knight.job(4, 4),
    lambda: sudoku.job("." * 16),
    lambda: rotating.job(rotating.generate(2)),
    lambda: cover.job(TWINS, method="memo"),
    lambda: cover.job(TWINS[:20], method="dlx"),
]


@pytest.mark.parametrize("make", JOBS)
def test_every_job_is_counted_and_confirmed(make):
    job = make()
    with ThreadPoolExecutor(2) as executor:
        merged = cluster.run(job, executor, "some/run", confirm=True)
    assert merged.count == job.count()
    assert merged.pieces_by_two_routes == job.pieces
    assert sorted(os.listdir("some/run")) == ["first-route", "second-route"]
    found = everyway.verify("some/run", complete=True)
    assert found.complete and found.pieces_checked == 0


def test_processes_record_who_counted(command, monkeypatch):
    monkeypatch.setenv("EVERYWAY_HOST", "driver")
    with ProcessPoolExecutor(2, initializer=os.putenv, initargs=("EVERYWAY_HOST", "worker")) as executor:
        merged = cluster.run(queens.job(16), executor, "run", second_route=True, progress=True)
    [host] = merged.hosts
    assert (merged.count, host.host, host.routes) == (14772512, "worker", ["second"]) and host.runs > 1
    assert command("merge run") == "14772512" and "all agree" in command("verify run --sample 3")


def test_a_stopped_run_keeps_what_came_back_and_counts_only_the_rest():
    def fail(number, lines):
        if number == 3:
            raise LookupError
        return lines

    job, first, second = queens.job(16), Meddling(fail), Meddling(lambda _, lines: lines)
    with pytest.raises(LookupError):
        cluster.run(job, first, "run", workers=4)
    saved = len(pieces_of(first.lots[:2] + first.lots[3:]))
    assert everyway.status("run").pieces_done == saved > 0
    job.count(shard="1/5", except_="run", checkpoint="run/by-hand")
    saved = everyway.status("run").pieces_done
    # A line that is damaged is counted again, and one that is torn does no harm.
    lines = Path("run/first-route").read_text().splitlines(keepends=True)
    lines[5] = "9" + lines[5]
    Path("run/first-route").write_text("".join(lines) + "17 12")
    assert cluster.run(job, second, "run").count == 14772512
    assert len(pieces_of(second.lots)) == job.pieces - saved + 1
    assert cluster.run(job, Meddling(lambda *_: 1 / 0), "run").count == 14772512


def test_a_lost_lot_is_sent_again_but_not_for_ever():
    def lose(most):
        def meddle(number, lines):
            if 1 < number <= most:
                raise BrokenExecutor
            return lines

        return Meddling(meddle)

    assert cluster.run(queens.job(14), lose(3), "run", workers=1).count == 365596
    with pytest.raises(BrokenExecutor):
        cluster.run(queens.job(14), lose(99), "other", workers=1)


def test_a_duplicate_counts_once():
    executor = Meddling(lambda _, lines: lines + executor.lots[0].split(b"\n", 1)[1])
    job = queens.job(14)
    merged = cluster.run(job, executor, "run")
    assert (merged.count, merged.pieces_confirmed) == (365596, 0)
    assert len(pieces_of([Path("run/first-route").read_bytes()])) == job.pieces


def with_other_sum(line):
    """A piece's line with a wrong sum and the right checksum."""
    header = Path("run/first-route").read_bytes().splitlines()[:4]
    words = line.split()[:-1]
    content = b" ".join([words[0], b"%d" % (int(words[1]) + 8), *words[2:]])
    sealed = header[0] + b"".join(own[:-9] for own in header[1:]) + content
    return content + b" %08x\n" % zlib.crc32(sealed)


def test_a_worker_that_contradicts_another_withholds_the_total():
    executor = Meddling(lambda number, lines: lines + with_other_sum(pieces_of(executor.lots)[0]) * (number == 2))
    with pytest.raises(errors.InconsistentError, match="piece 0 different values"):
        cluster.run(queens.job(14), executor, "run")
    with pytest.raises(errors.NoTotalError, match="piece 0 differs"):
        cluster.run(queens.job(14), Meddling(lambda _, lines: lines), "run")


def test_the_second_route_finds_a_wrong_sum():
    def spoil(number, lines):
        first = pieces_of([lines])[0]
        return lines.replace(first + b"\n", with_other_sum(first)) if number == 1 else lines

    with pytest.raises(errors.NoTotalError, match="piece 0 differs"):
        cluster.run(queens.job(14), Meddling(spoil), "run", confirm=True)


def test_lines_and_files_of_another_count_are_refused():
    other = Meddling(lambda _, lines: lines)
    cluster.run(queens.job(13), other, "other")
    for wrong in [other.lots[0], b"", b"\xff"]:
        with pytest.raises(ValueError, match="damaged, or of another count"):
            cluster.run(queens.job(14), Meddling(lambda *_, wrong=wrong: wrong), "run")
    assert everyway.status("run").pieces_done == 0
    with pytest.raises(ValueError, match="another problem"):
        cluster.run(queens.job(14), other, "other")


def test_a_run_goes_on_under_the_plan_of_its_files():
    os.mkdir("run")
    queens.count(14, plan="colour-trees-full.v1", shard="1/2", checkpoint="run/1")
    with ThreadPoolExecutor() as executor:
        merged = cluster.run(queens.job(14), executor, "run")
    assert (merged.count, merged.plan) == (365596, "colour-trees-full.v1")


def test_stopping_the_driver_stops_the_lots():
    def interrupt(_, calls=[]):  # noqa: B006
        calls.append(None)
        if len(calls) > 1:
            raise KeyboardInterrupt

    # Leaving the executor waits for its lots, of which none would end.
    with pytest.raises(KeyboardInterrupt), ThreadPoolExecutor() as executor:
        cluster.run(queens.job(28, method="bitboard", split_depth=1), executor, "run", progress=interrupt)


DRIVER = """
import sys, distributed
from everyway import cluster, queens
cluster.run(queens.job(20), distributed.Client(sys.argv[1]), "run")
"""


def test_dask_loses_a_worker_and_then_the_driver():
    from distributed import Client, LocalCluster

    def wait_for_more_than(pieces):
        while not Path("run/first-route").exists() or everyway.status("run").pieces_done <= pieces:
            assert driver.poll() is None
            time.sleep(0.02)
        return everyway.status("run").pieces_done

    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **loopback) as local,
        Client(local) as client,
    ):
        processes = [psutil.Process(), *psutil.Process().children()]
        sockets = [own for process in processes for own in process.net_connections() if own.status == "LISTEN"]
        assert {own.laddr.ip for own in sockets} == {"127.0.0.1"}
        driver = subprocess.Popen([sys.executable, "-c", DRIVER, local.scheduler_address])
        try:
            saved = wait_for_more_than(0)
            nanny = next(iter(local.workers.values()))
            lost = nanny.worker_address
            os.kill(nanny.pid, signal.SIGKILL)
            while lost in client.nthreads():
                time.sleep(0.02)
            saved = wait_for_more_than(saved)
        finally:
            driver.kill()
        assert driver.wait() == -signal.SIGKILL
        status = everyway.status("run")
        assert saved <= status.pieces_done < status.pieces and not status.faults
        merged = cluster.run(queens.job(20), client, "run")
        assert (merged.count, merged.pieces_confirmed) == (39029188884, 0)
        assert cluster.run(knight.job(6, 7, closed=True), client, "tours", confirm=True).count == 1067638
