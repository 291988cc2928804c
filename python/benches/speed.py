"""Times the package beside the command and other packages, and prints the tables of results/python.md.

usage: python speed.py COMMAND [calls|peers|cluster]...

COMMAND is the executable that `cargo build --release` makes. The peers are timed if they are installed. Runs
that are compared take turns, every answer is checked, and a time is the median of its runs.
"""

import importlib.util
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from everyway import cluster, cover, knight, queens, sudoku

PENTOMINOES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #",
    "N": "##.. .###",
    "P": "### ##",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "### # #",
    "W": "# ## .##",
    "X": ".#. ### .#.",
    "Y": "#### .#",
    "Z": "## .# .##",
}


def in_turns(calls: list[Callable[[], object]], repeats: int) -> list[float]:
    """The seconds of each call. They must all give one answer."""
    times: list[list[float]] = [[] for _ in calls]
    answers = set()
    for _, (call, own) in itertools.product(range(repeats), zip(calls, times, strict=True)):
        began = time.perf_counter()
        answer = call()
        own.append(time.perf_counter() - began)
        answers.add(answer() if callable(answer) else answer)
    assert len(answers) == 1, answers
    return [statistics.median(own) for own in times]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---" + "|--:" * (len(names) - 1) + "|")


def printed(line: str) -> bytes:
    return subprocess.run([sys.argv[1], *line.split()], capture_output=True, check=True).stdout


def length(solutions: Iterable[object]) -> int:
    return deque(enumerate(solutions, 1), 1)[0][0]


def disguises(puzzles: list[str], count: int) -> Any:
    """The puzzles again and again, with their digits, bands and stacks permuted."""
    random = np.random.default_rng(0)
    grids = np.array([[int(cell) for cell in own.replace(".", "0")] for own in puzzles], np.uint8).reshape(-1, 9, 9)

    def disguised(grid: Any) -> Any:
        rows, columns = ((3 * random.permutation(3)[:, None] + np.arange(3)).ravel() for _ in range(2))
        return np.array([0, *random.permutation(9) + 1])[grid[rows][:, columns]]

    return np.array([disguised(grids[number % len(grids)]) for number in range(count)])


def as_text(grids: Any) -> bytes:
    return bytes(np.c_[grids.reshape(-1, 81) + ord("0"), np.full(len(grids), ord("\n"))].astype(np.uint8))


def calls(folder: Path) -> None:
    header("work", "Python, s", "command, s", "ratio")

    def compare(name: str, call: Callable[[], object], line: str, read: Callable[[bytes], object] = int) -> None:
        def command() -> Callable[[], object]:
            output = printed(line)
            return lambda: read(output)

        ours, theirs = in_turns([call, command], 7)
        row(name, ours, theirs, ours / theirs)

    def solved() -> Callable[[], bytes]:
        answers = sudoku.solve(grids)
        return lambda: as_text(answers)

    grids = disguises([sudoku.generate(seed) for seed in range(500)], 100_000)
    (folder / "sudokus").write_bytes(as_text(grids))
    compare("`queens.count(20)`", lambda: queens.count(20), "queens 20")
    compare("`knight.count(8, 8, closed=True)`", lambda: knight.count(8, 8, closed=True), "knight 8 8 --closed")
    line, texts = f"sudoku solve {folder / 'sudokus'}", as_text(grids).decode().split()
    compare("100,000 sudokus in one array", solved, line, bytes)
    compare(
        "the same as a list of strings", lambda: sudoku.solve(texts)[-1], line, lambda own: own.split()[-1].decode()
    )
    compare(
        "`queens.solutions(15)`", lambda: length(queens.solutions(15)), "queens list 15", lambda own: own.count(b"\n")
    )

    header("listing", "millions a second", "into a list")
    listings: dict[str, Callable[[], Iterable[object]]] = {
        "`queens.solutions(15)`": lambda: queens.solutions(15),
        "`knight.solutions(6, 6)`": lambda: knight.solutions(6, 6, limit=10**6),
        '`sudoku.solutions("." * 81)`': lambda: sudoku.solutions("." * 81, limit=300_000),
    }

    def rates(solutions: Callable[[], Iterable[object]]) -> list[float]:
        seconds = in_turns([lambda: length(solutions()), lambda: len(list(solutions()))], 5)
        return [length(solutions()) / own / 1e6 for own in seconds]

    for name, solutions in listings.items():
        row(name, *rates(solutions))

    header("call", "µs")
    puzzle = sudoku.generate(0)
    small = {
        "`queens.count(8)`": lambda: queens.count(8),
        "`sudoku.solve(text)`": lambda: sudoku.solve(puzzle),
        "`sudoku.solve(array)`": lambda: sudoku.solve(grids[0]),
        "`next(queens.solutions(8))`": lambda: next(queens.solutions(8)),
        '`cover.count([["a", "b"], ["c"], ["a", "b", "c"]])`': lambda: cover.count([["a", "b"], ["c"], [*"abc"]]),
    }
    for name, call in small.items():
        row(name, statistics.median(timeit.repeat(call, number=200, repeat=7)) / 200 * 1e6)


def pentominoes(rows: int, columns: int) -> list[list[str]]:
    options = []
    for name, drawing in PENTOMINOES.items():
        squares = [(r, c) for r, line in enumerate(drawing.split()) for c, mark in enumerate(line) if mark == "#"]
        shapes = set()
        for step in range(8):
            last = max(r for r, _ in squares)
            squares = [(c, r) if step % 2 else (last - r, c) for r, c in squares]
            shapes.add(tuple(sorted(squares)))
        for shape, top, left in itertools.product(sorted(shapes), range(rows), range(columns)):
            if all(top + r < rows and left + c < columns for r, c in shape):
                options.append([name, *(f"{top + r},{left + c}" for r, c in shape)])
    return options


def langford(n: int) -> list[list[str]]:
    return [[f"d{d}", f"s{at}", f"s{at + d + 1}"] for d in range(1, n + 1) for at in range(2 * n - d - 1)]


def dominoes(rows: int, columns: int) -> list[list[str]]:
    squares = list(itertools.product(range(rows), range(columns)))
    pairs = [((r, c), other) for r, c in squares for other in [(r + 1, c), (r, c + 1)] if other in squares]
    return [[f"{r},{c}" for r, c in pair] for pair in pairs]


def peers(_: Path) -> None:
    if not all(map(importlib.util.find_spec, ["xcover", "exact_cover"])):
        sys.exit("the peers need the packages xcover and exact-cover")
    warnings.simplefilter("ignore")
    xcover, exact_cover = map(importlib.import_module, ["xcover", "exact_cover"])
    # Its first call compiles it.
    list(xcover.covers(langford(3)))
    header(
        "problem",
        "covers",
        "verb",
        "everyway, s",
        "one thread, s",
        "xcover, s",
        "exact-cover, s",
        "ratio",
        "one thread",
    )
    problems = {
        "pentominoes 6x10": pentominoes(6, 10),
        "pentominoes 4x15": pentominoes(4, 15),
        "Langford 12": langford(12),
        "dominoes 6x10": dominoes(6, 10),
    }

    def compare(name: str, options: list[list[str]]) -> None:
        items = list(dict.fromkeys(itertools.chain(*options)))
        matrix = np.array([[item in option for item in items] for option in options], np.int32)
        covers = cover.count(options)
        verbs: dict[str, list[Callable[[], object]]] = {
            "count": [
                lambda: cover.count(options),
                lambda: cover.count(options, threads=1),
                lambda: length(xcover.covers(options)),
                lambda: exact_cover.get_solution_count(matrix),
            ],
            "list": [
                lambda: len(list(cover.solutions(options))),
                lambda: len(list(cover.solutions(options, threads=1))),
                lambda: len(list(xcover.covers(options))),
                # Told the number, it need not count first.
                lambda: len(exact_cover.get_all_solutions(matrix, covers)),
            ],
        }
        for verb, own in verbs.items():
            ours, alone, *others = in_turns(own, 3)
            row(name, f"{covers:,}", verb, ours, alone, *others, min(others) / ours, min(others) / alone)

    for name, options in problems.items():
        compare(name, options)


def on_dask(folder: Path) -> None:
    from distributed import Client, LocalCluster

    header("workers of a `LocalCluster`", "Dask, s", "command, s", "ratio")
    cores, runs = queens.job(1).run().threads, itertools.count()
    for workers, threads in dict.fromkeys([(cores, 1), (1, cores)]):
        with (
            LocalCluster(n_workers=workers, threads_per_worker=threads, dashboard_address="127.0.0.1:0") as local,
            Client(local) as client,
        ):
            ours, theirs = in_turns(
                [
                    lambda: cluster.run(queens.job(22), client, folder / str(next(runs))).count,
                    lambda: int(printed("queens 22")),
                ],
                3,
            )
        row(f"{workers} with {threads} of the threads", ours, theirs, ours / theirs)


if __name__ == "__main__":
    tables = {"calls": calls, "peers": peers, "cluster": on_dask}
    if len(sys.argv) < 2 or not tables.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for table in sys.argv[2:] or tables:
            tables[table](Path(folder))
