"""Random solutions, and counts by place."""

from collections import Counter

import numpy as np
import pytest
from everyway import cover, graph, knight, queens, rotating, sudoku

BOXES = ".2...1.7. ...7...9. 7.6...54. 5.3.9.4.. 6.83....9 .6..81... .8....25. 9..61...7 ...54..6."
NAMED = {"x": ["a"], "y": ["b"], "z": ["a", "b"], "w": ["c"], "v": ["b", "c"]}


@pytest.mark.parametrize(
    ("module", "arguments", "options"),
    [
        (queens, (7,), {"block": "a1"}),
        (queens, (8,), {"unique": True}),
        (knight, (3, 10), {"closed": True}),
        (graph, ([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")],), {}),
        (sudoku, ("1234" + "." * 12,), {}),
        (rotating, (BOXES,), {"layout": "boxes"}),
        (cover, (NAMED,), {}),
    ],
)
def test_a_sample_is_of_the_listed_solutions_and_the_same_for_a_seed(module, arguments, options):
    listed = [repr(solution) for solution in module.solutions(*arguments, **options)]
    sample = module.sample(*arguments, count=200 * len(listed), seed=1, threads=2, **options)
    times = Counter(map(repr, sample))
    assert times.keys() == set(listed) and all(140 < count < 260 for count in times.values())
    assert module.sample(*arguments, count=30, seed=1, threads=1, **options) == sample[:30]
    assert module.sample(*arguments, count=60, **options) != module.sample(*arguments, count=60, **options)
    assert len(module.sample(*arguments, **options)) == 1


def test_a_sample_is_that_of_the_command_and_draws_itself(command):
    boards = queens.sample(14, count=3, seed=5)
    assert [",".join(map(str, board)) for board in boards] == command("queens sample 14 --count 3 --seed 5").split()
    assert boards[0].svg().startswith("<svg") and knight.sample(6, 6, closed=True)[0].svg().startswith("<svg")
    assert sudoku.sample(np.zeros((4, 4), int))[0].shape == (4, 4)
    assert queens.sample(3, count=5) == [] == queens.sample(8, count=0)


def test_a_sample_keeps_to_its_limits():
    with pytest.raises(TimeoutError):
        queens.sample(24, time_limit=0.05)
    with pytest.raises(ValueError, match="count cannot be -1"):
        queens.sample(8, count=-1)


def test_forked_children_draw_other_solutions(script):
    code = """
        import os
        from everyway import queens
        queens.sample(8)
        for _ in range(2):
            if os.fork() == 0:
                print(hash(tuple(queens.sample(12, count=9))), flush=True)
                os._exit(0)
            os.wait()
    """
    assert len(set(script(code))) == 2


def test_counts_by_place_are_those_of_the_list():
    boards = list(queens.solutions(8, block="b2"))
    table = [[sum(board[row] == column for board in boards) for column in range(8)] for row in range(8)]
    assert queens.count(8, block="b2", each_square=True) == table
    assert queens.job(8, block="b2", each_square=True).run().count == table
    held = Counter(name for chosen in cover.solutions(NAMED) for name in chosen)
    assert cover.count(NAMED, each_option=True) == held
    assert cover.count(list(NAMED.values()), each_option=True, method="memo") == [held[name] for name in NAMED]
    for clashing in [{"limit": 1}, {"checkpoint": "saved"}]:
        with pytest.raises(ValueError, match="each_option"):
            cover.count(NAMED, each_option=True, **clashing)
    with pytest.raises(ValueError, match="excludes unique"):
        queens.count(8, each_square=True, unique=True)
