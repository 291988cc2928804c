"""Keywords, and what is wrong with them."""

import datetime
import importlib
import random
import re
from pathlib import Path

import everyway
import numpy as np
import pytest
from everyway import cover, errors, graph, knight, queens, rotating, sudoku

BAD = {
    "n cannot be -1": lambda: queens.count(-1),
    "n cannot be 8.5": lambda: queens.count(8.5),
    "n cannot be True": lambda: queens.count(True),
    r"below 2\^32": lambda: queens.count(2**64),
    "up to 32, not 33": lambda: queens.count(33),
    "too large to list": lambda: queens.solutions(65),
    'one of "auto", "colour"': lambda: queens.count(8, method="fast"),
    "cannot use 0 threads": lambda: queens.count(8, threads=0),
    "unique cannot be 'no'": lambda: queens.count(8, unique="no"),
    "time_limit cannot be nan": lambda: queens.count(8, time_limit=float("nan")),
    "memory cannot be -5": lambda: queens.count(8, memory=-5),
    "progress cannot be": lambda: queens.count(8, progress="never"),
    "off the 8 by 8 board": lambda: queens.solutions(8, place=[(8, 0)]),
    "not entry 1": lambda: queens.count(8, block=[(0, 0), (1, 2, 3)]),
    "no shard 3/2": lambda: queens.count(8, shard=(3, 2)),
    "0 or more": lambda: queens.check([0, -1]),
    "line 2": lambda: queens.count("..\n.?"),
    "cannot read absent": lambda: queens.count(Path("absent")),
    "holds 2 solutions": lambda: queens.check("1,3,0,2\n2,0,3,1"),
    "columns cannot be None": lambda: knight.count(8),
    "closed excludes end": lambda: knight.count(6, 6, closed=True, end=(0, 0)),
    "up to 128": lambda: knight.solutions(20, 20),
    "pairs of a row and a column": lambda: knight.check(3, 4, [1, 2]),
    "holds no grid": lambda: sudoku.solve(""),
    "holds 2 grids": lambda: sudoku.solve("." * 81 + "\n" + "." * 81),
    "puzzle 1: ": lambda: sudoku.solve(["." * 81, "." * 80]),
    r"holds 256 at \(0, 0\)": lambda: sudoku.solve(np.full((9, 9), 256)),
    "holds 1.5": lambda: sudoku.solve(np.full((9, 9), 1.5)),
    r"shape \(9, 8\)": lambda: sudoku.solve(np.zeros((9, 8))),
    "side of 7": lambda: sudoku.solve(np.zeros((7, 7))),
    "row 8 has 8 cells": lambda: sudoku.solve([[0] * 9] * 8 + [[0] * 8]),
    "cell 0,0 holds 10": lambda: sudoku.solve([[10] * 9] * 9),
    "one at a time": lambda: sudoku.solutions(np.zeros((2, 9, 9))),
    "cannot go with limit": lambda: sudoku.count("." * 81, limit=2, checkpoint="file"),
    "9 by 9 cells": lambda: rotating.count(np.zeros((4, 4))),
    "holds the item 'a' twice": lambda: cover.count([["a", "a"]]),
    "option 0 cannot be 'ab'": lambda: cover.count(["ab"]),
    "hashable": lambda: cover.count([[[1]]]),
    "not among the items": lambda: cover.count([["a", "b"]], primary=["a"]),
    "with its colour": lambda: cover.count([["a", ("x", "red")]], secondary=["x"]),
    "cannot give 'a' the colour": lambda: cover.count([{"a": "red"}]),
    r"holds 2 at \(0, 1\)": lambda: cover.count(np.array([[1, 2]])),
    "cannot be covered": lambda: cover.count([["a"]], multiplicities={"a": (2, 1)}),
    "names its own items": lambda: cover.count("a\na", secondary=["a"]),
    "no checkpoint was read": lambda: everyway.merge("absent"),
    "against excludes sample": lambda: everyway.verify("a", against="b", sample=1),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_input_is_a_value_error_at_once(message):
    with pytest.raises(ValueError, match=message) as caught:
        BAD[message]()
    assert caught.value.kind == "bad_input"


def test_other_failures_have_their_kinds():
    for limit in [0.01, "10ms", datetime.timedelta(milliseconds=10)]:
        with pytest.raises(errors.TimeLimitError):
            queens.count(24, time_limit=limit)
    with pytest.raises(TimeoutError):
        sum(1 for _ in queens.solutions(24, time_limit=0.05))
    with pytest.raises(MemoryError):
        queens.count(20, memory="1K")
    with pytest.raises(OSError, match="checkpoint"):
        queens.count(8, checkpoint="absent/file")
    with pytest.raises(TypeError, match="'treads'"):
        queens.count(8, treads=2)


ARGUMENTS = {
    "queens": (4,),
    "knight": (3, 4),
    "graph": ([("a", "b")],),
    "sudoku": ("1234341221434.21",),
    "rotating": (rotating.generate(1),),
    "cover": ([["a"]],),
}

#: Flags for printing, and those whose place an argument, or `job(stats=True).run()`, takes.
OTHERWISE = {"help", "format", "html", "force", "max_steps", "estimate", "from", "stats"}


@pytest.mark.parametrize("puzzle", ARGUMENTS)
@pytest.mark.parametrize("verb", ["count", "list", "sample", "solve"])
def test_every_flag_of_the_command_is_a_keyword(command, puzzle, verb):
    module = importlib.import_module(f"everyway.{puzzle}")
    flags = re.findall(r"^ +(?:-\w, )?--([\w-]+)", command(f"{puzzle} {verb} --help"), re.MULTILINE)
    names = {flag.replace("-", "_").replace("except", "except_") for flag in flags} - OTHERWISE - {"samples"}
    assert names
    getattr(module, verb.replace("list", "solutions"))(*ARGUMENTS[puzzle], **dict.fromkeys(names))


@pytest.mark.parametrize("puzzle", ARGUMENTS)
def test_every_typed_keyword_is_taken(puzzle):
    module = importlib.import_module(f"everyway.{puzzle}")
    kinds = {"count": "Count", "job": "Job", "solutions": "List", "solve": "Solve", "estimate": "Estimate"}
    kinds["sample"] = "Sample"
    for verb, kind in kinds.items():
        names = getattr(module, f"{kind}Options", everyway._options.Run).__annotations__
        more = {"samples": 2} if verb == "estimate" else {}
        getattr(module, verb)(*ARGUMENTS[puzzle], **dict.fromkeys(names) | more)


def test_no_value_in_any_place_is_more_than_bad_input():
    draw = random.Random(0)
    atoms = [None, True, 0, 1, 2, 4, -1, 2**70, 0.5, float("nan"), "", ".", "a", "1", "a:b", "\0", b"1", object()]

    def value(depth):
        if depth == 0 or draw.random() < 0.15:
            return draw.choice(atoms)
        size = draw.choice([0, 1, 2, 4, 4])
        parts = [value(depth - 1)] * size if draw.random() < 0.5 else [value(depth - 1) for _ in range(size)]
        if draw.random() < 0.15:
            return np.full([draw.choice([0, 1, 4, 16]) for _ in range(depth)], draw.choice(atoms))
        return draw.choice([list, tuple, lambda parts: dict(enumerate(parts))])(parts)

    calls = [
        queens.check,
        lambda own: queens.count(4, place=own),
        lambda own: knight.check(3, 4, own),
        graph.count,
        lambda own: graph.check([(1, 2)], own),
        lambda own: graph.count(board=own, piece="ferz"),
        lambda own: graph.count(board=2, piece=own),
        sudoku.solve,
        sudoku.check,
        lambda own: sudoku.count(own, limit=2),
        lambda own: rotating.check(own, "none"),
        cover.count,
        lambda own: cover.count([["a", 1]], secondary=own),
        lambda own: cover.count([["a", 1]], multiplicities=own),
        lambda own: cover.check([["a"]], own),
    ]
    answered = 0
    for _ in range(3000):
        call, given = draw.choice(calls), value(draw.randint(0, 3))
        try:
            call(given)
            answered += 1
        except (errors.BadInputError, errors.InputWarning):
            pass
    assert answered > 100
