"""The interpreter's threads, signals, forks and memory, and the command that the package installs."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import everyway
import pytest
from everyway import _native, errors, queens

linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc, or limits memory")


def wait_for(condition):
    """Only a hang takes this long."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_saved(path):
    return Path(path).exists() and everyway.status(path).pieces_done > 0


def test_other_threads_run_during_a_count():
    is_over = threading.Event()

    def stop_when_told(_):
        if is_over.is_set():
            raise LookupError

    def watch():
        wait_for(lambda: has_saved("q"))
        is_over.set()

    threading.Thread(target=watch).start()
    with pytest.raises(LookupError):
        queens.count(21, symmetry="none", checkpoint="q", progress=stop_when_told)


@pytest.mark.parametrize(
    "call",
    [
        "queens.count(28)",
        "queens.estimate(28, samples=10**6)",
        "next(queens.solutions(64))",
        "collections.deque(queens.solutions(20), 0)",
        "knight.count(8, 8)",
        "sudoku.count('.' * 81)",
        "sudoku.count(['.' * 81] * 2)",
        "cover.count([[item] for item in range(99)] * 2, method='dlx')",
        "os.mkfifo('silent') or cover.count(pathlib.Path('silent'))",
    ],
)
def test_ctrl_c_ends_work_that_would_not_end(script, call):
    code = f"""
        import collections, os, pathlib, signal
        from everyway import cover, knight, queens, sudoku
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        try:
            {call}
        except KeyboardInterrupt:
            print(queens.count(12))
    """
    assert script(code) == ["14200"]


def test_ctrl_c_saves_the_checkpoint_and_the_same_call_resumes():
    def interrupt(fraction):
        if fraction > 0:
            os.kill(os.getpid(), signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        queens.count(19, threads=1, checkpoint="q", progress=interrupt)
    assert signal.signal(signal.SIGINT, handler) is signal.default_int_handler
    assert os.listdir() == ["q"] and Path("q").read_text().splitlines()[-1].startswith("stop ")
    assert 0 < everyway.status("q").fraction < 1
    assert queens.count(19, checkpoint="q") == 4968057848


def test_an_interrupted_iterator_loses_nothing():
    calls = []

    def interrupt(_):
        calls.append(None)
        if len(calls) % 3 == 0:
            raise LookupError

    solutions, found = queens.solutions(11, progress=interrupt), []
    while True:
        try:
            found.append(next(solutions))
        except LookupError:
            pass
        except StopIteration:
            break
    assert len(calls) > 3 and found == list(queens.solutions(11))


def test_an_iterator_that_failed_does_not_pass_for_finished():
    solutions = queens.solutions(64, time_limit=0.05)
    for error in [errors.TimeLimitError, errors.CancelledError]:
        with pytest.raises(error):
            next(solutions)


@linux
def test_a_dropped_iterator_stops_its_threads(script):
    code = """
        import os, time
        from everyway import knight, queens, sudoku
        threads = lambda: len(os.listdir("/proc/self/task"))
        makers = [lambda n=n: queens.solutions(n, threads=3) for n in [18, 64]]
        for make in [*makers, lambda: knight.solutions(8, 8), lambda: sudoku.solutions("." * 81)]:
            solutions = make()
            print(threads() > 1)
            del solutions
            while threads() > 1:
                time.sleep(0.01)
        with queens.solutions(18) as solutions:
            next(solutions)
        print(list(solutions) == [])
        alive_at_the_exit = queens.solutions(64)
    """
    assert script(code) == ["True"] * 5


def test_it_works_after_a_fork(script):
    code = """
        import os, threading
        from everyway import knight, queens
        solutions = queens.solutions(64)
        threading.Thread(target=queens.count, args=(28,), daemon=True).start()
        for _ in range(20):
            threading.Thread(target=knight.count, args=(6, 7), daemon=True).start()
            if os.fork() == 0:
                try:
                    next(solutions)
                except RuntimeError as error:
                    del solutions
                    os._exit("fork" not in str(error) or queens.count(13) + knight.count(3, 12, closed=True) != 73888)
            print(os.wait()[1])
    """
    assert script(code) == ["0"] * 20


def test_a_panic_is_an_exception():
    with pytest.raises(errors.InconsistentError, match="it was provoked"):
        _native.provoke(True, {})
    assert queens.count(12) == 14200


@linux
def test_refused_memory_is_an_exception(script):
    code = """
        import resource
        from everyway import _native, cover, knight, queens
        squares = [(row, column) for row in range(26) for column in range(26)]
        dominoes = [[(r, c), other] for r, c in squares for other in [(r + 1, c), (r, c + 1)] if max(other) < 26]
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (250 << 20), -1))
        for call in [
            lambda: _native.provoke(False, {}),
            lambda: queens.solve(100_000_000),
            lambda: knight.count(8, 8, memory="100G", threads=2),
            lambda: cover.count(dominoes, method="memo", memory="100G", threads=2),
        ]:
            try:
                call()
            except MemoryError:
                print(queens.count(12, threads=1))
    """
    assert script(code, MALLOC_ARENA_MAX="1") == ["14200"] * 4


def test_importing_it_installs_no_signal_handler(script):
    code = """
        import os, signal
        from everyway import queens
        queens.count(12, checkpoint="q")
        if os.fork() == 0:
            queens.count(12)
            os.kill(os.getpid(), signal.SIGUSR1)
            os._exit(0)
        print(os.WTERMSIG(os.wait()[1]) == signal.SIGUSR1)
    """
    assert script(code) == ["True"]


def test_the_command_starts_itself_again(command):
    Path("jobs").write_text("queens 8\n")
    command("batch jobs results")
    subprocess.run([sys.executable, "-m", "everyway", "batch", "jobs", "more"], check=True)
    assert [json.loads(Path(name).read_text())["output"] for name in ["results", "more"]] == ["92"] * 2
    command("bench queens 8 --repeats 1 --out table")
    assert json.loads(Path("table.json").read_text())["command"] == "everyway bench queens 8 --repeats 1 --out table"
    assert command("queens solve 3", status=1) == "none" and command("queens 99", status=2) == ""
    assert command("--version").split()[1] == everyway.__version__


def test_the_command_saves_and_dies_by_its_signal():
    with subprocess.Popen(["everyway", "queens", "21", "--checkpoint", "q"], stderr=subprocess.PIPE) as process:
        wait_for(lambda: has_saved("q"))
        process.send_signal(signal.SIGTERM)
        assert b"the same command resumes" in process.communicate()[1]
    assert process.returncode == -signal.SIGTERM


@linux
def test_the_command_ends_with_3_if_memory_is_refused():
    line = "ulimit -v 400000; everyway knight 8 8 --memory 100G -j 1"
    ended = subprocess.run(["bash", "-c", line], capture_output=True, text=True)
    assert ended.returncode == 3 and "memory" in ended.stderr
