"""Sudoku and rotating sudoku."""

import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from everyway import Totals, rotating, sudoku
from everyway.errors import InputWarning

HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
SOLVED = "812753649943682175675491283154237896369845721287169534521974368438526917796318452"
CLASH = "11" + "." * 79


def array(text):
    return np.array([int(cell) for cell in text.replace(".", "0")]).reshape(9, 9)


def rows(text):
    return [text[first : first + 9] for first in range(0, 81, 9)]


KINDS = {
    "text": str,
    "rows": rows,
    "cells": lambda text: [list(row) for row in rows(text)],
    "lists": lambda text: array(text).tolist(),
    "flat list": lambda text: array(text).ravel().tolist(),
    "array": array,
    "bytes": lambda text: array(text).astype(np.uint8),
    "columns first": lambda text: np.asfortranarray(array(text)),
    "flat array": lambda text: array(text).ravel(),
    "floats": lambda text: np.where(array(text) == 0, np.nan, array(text)),
    "letters": lambda text: np.array(list(text)).reshape(9, 9),
}


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_grid_is_answered_in_kind(command, kind):
    puzzle, expected = kind(HARD), kind(SOLVED)
    for found in [sudoku.solve(puzzle), *sudoku.solutions(puzzle), sudoku.solve(puzzle, method="dlx")]:
        assert isinstance(found, type(expected)) and np.array_equal(found, expected)
        assert getattr(found, "dtype", None) == getattr(expected, "dtype", None)
        picture = sudoku.draw(found, puzzle) if isinstance(found, np.ndarray) else found
        assert picture._repr_svg_() == command("sudoku solve --format svg", HARD)
        assert type(pickle.loads(pickle.dumps(found))) is type(expected)
    assert sudoku.count(puzzle) == sudoku.count(puzzle, limit=2) == sudoku.job(puzzle).count() == 1
    assert sudoku.check(expected, puzzle) and "is empty" in sudoku.check(puzzle).reason
    assert sudoku.solve(kind(CLASH)) is None and sudoku.count(kind(CLASH)) == 0


def test_many_puzzles_agree_with_the_command(command):
    generated = [sudoku.generate(seed) for seed in range(20)]
    puzzles = [HARD, CLASH, "." * 81, *generated] * 30
    Path("puzzles").write_text("\n".join(puzzles))
    expected = [None if line == "none" else line for line in command("sudoku solve puzzles", status=1).split()]
    assert sudoku.solve(puzzles) == sudoku.solve(Path("puzzles")) == expected
    assert sudoku.solve(["\n".join(rows(own)) for own in puzzles]) == expected
    grids, solved = (np.array([array(own or "." * 81) for own in texts]) for texts in [puzzles, expected])
    assert np.array_equal(sudoku.solve(grids), solved)
    assert np.array_equal(sudoku.solve(grids.reshape(-1, 81)), solved.reshape(-1, 81))
    assert sudoku.solve(grids[:2].tolist()) == [solved[0].tolist(), None]
    assert sudoku.count(puzzles, limit=3) == sudoku.count(grids, limit=3).tolist() == ([1, 0, 3] + [1] * 20) * 30
    for few in [0, 1, 9]:
        assert sudoku.solve(puzzles[:few]) == expected[:few]
        assert np.array_equal(sudoku.solve(grids[:few]), solved[:few])
    assert generated[7] == command("sudoku generate --seed 7")


def test_other_sizes(command):
    assert sudoku.count(np.zeros((4, 4), int)) == len(set(sudoku.solutions("." * 16))) == 288
    puzzle = sudoku.generate(1, boxes=(3, 2))
    assert sudoku.solve(puzzle, boxes="3x2") == command("sudoku solve --boxes 3x2", puzzle)
    large = sudoku.solve([[None] * 16 for _ in range(16)])
    assert sudoku.check(large) and sorted(large[5]) == list(range(1, 17)) and large.svg()
    assert list(map(len, sudoku.solve([sudoku.generate(1, boxes="2x3"), HARD, "." * 16]))) == [36, 81, 16]


def test_a_sparse_puzzle_is_counted_and_listed_as_by_the_command(command):
    sparse = "..." + HARD[3:]
    listed = command("sudoku list --limit 500", sparse).split()
    assert list(sudoku.solutions(sparse, limit=500)) == listed
    for puzzle in [sparse, "." * 18 + HARD[18:]]:
        assert sudoku.count(puzzle) == int(command("sudoku count", puzzle))
    assert sudoku.count("." * 81, limit=20_000) == 20_000


@pytest.mark.parametrize("flags", ["", "--both-ways", "--spin"])
def test_rotating_sudoku_agrees_with_the_command(command, flags):
    puzzle = rotating.generate(3)
    assert puzzle == command("rotating generate --seed 3")
    rules = {"spin": flags == "--spin"}
    expected = json.loads(command(f"rotating solve {flags} --format json", puzzle))
    answer = rotating.solve(puzzle, both_ways=flags == "--both-ways", **rules)
    assert [list(answer.turns), list(answer.arrangement), answer.grid] == [
        expected[name] for name in ["turns", "arrangement", "grid"]
    ]
    assert answer._repr_svg_() == command(f"rotating solve {flags} --format svg", puzzle)
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert rotating.check(puzzle, answer, **rules) and rotating.check(puzzle, json.dumps(expected), **rules)
    assert not rotating.check(puzzle, dataclasses.replace(answer, turns=answer.turns[1:]), **rules)
    assert not rotating.check(puzzle, None, **rules)
    spin = flags * (flags == "--spin")
    totals = rotating.count(puzzle, **rules)
    assert totals == Totals(*map(int, command(f"rotating {spin}", puzzle).split()))
    listed = [line.split()[-1] for line in command(f"rotating list {spin}", puzzle).split("\n")]
    assert [own.grid for own in rotating.solutions(puzzle, **rules)] == listed


@pytest.mark.parametrize("kind", ["cells", "lists", "array"])
def test_a_rotating_puzzle_may_be_its_rows(kind):
    puzzle = KINDS[kind](HARD)
    answer = rotating.solve(puzzle)
    assert answer.turns == () and np.array_equal(answer.grid, KINDS[kind](SOLVED))
    assert rotating.check(puzzle, answer)
    boxes = rotating.generate(1)
    assert rotating.solve(KINDS[kind](boxes.replace(" ", "")), layout="boxes").turns == rotating.solve(boxes).turns
    with pytest.warns(InputWarning, match="nine rows"):
        assert rotating.solve(HARD).grid == SOLVED
    assert len(list(rotating.solutions(KINDS[kind]("." * 81), limit=3))) == 3
