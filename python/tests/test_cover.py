"""Exact cover."""

import itertools
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from everyway import cover
from everyway.errors import InputWarning


def plain_covers(options, bounds):
    """Each option is a dict of colours, and the items without bounds are secondary."""

    def is_cover(chosen):
        held = [entry for number in chosen for entry in options[number].items()]
        times, colours = Counter(item for item, _ in held), Counter(held)
        return (
            all(least <= times[item] <= most for item, (least, most) in bounds.items())
            and all(options[number].keys() & bounds for number in chosen)
            and all(
                item in bounds or times[item] == (1 if colour is None else colours[item, colour])
                for item, colour in held
            )
        )

    subsets = (itertools.combinations(range(len(options)), size) for size in range(len(options) + 1))
    return {chosen: is_cover(chosen) for chosen in itertools.chain.from_iterable(subsets)}


@pytest.mark.parametrize("seed", range(60))
def test_random_problems_agree_with_trying_every_subset(seed):
    draw = random.Random(seed)
    primary, secondary = ["a", (1, 2), frozenset("b")], ["x", 7]
    bounds = {item: draw.choice([(1, 1)] * (seed % 3 * 4) + [(0, 2), (2, 2), (1, 1)]) for item in primary}
    options = [
        {item: draw.choice([None, "red", 0]) if item in secondary else None for item in items}
        for items in (draw.sample(primary + secondary, draw.randint(0, 3)) for _ in range(7))
    ]
    verdicts = plain_covers(options, bounds)
    covers = sorted(chosen for chosen, is_cover in verdicts.items() if is_cover)
    problem = cover.Problem(options, secondary=secondary, multiplicities=bounds)
    assert sorted(cover.solutions(problem)) == covers
    assert cover.count(problem) == cover.count(problem, method="memo") == cover.job(problem).count() == len(covers)
    assert cover.count(problem, limit=1) == min(len(covers), 1)
    assert cover.solve(problem) == next(cover.solutions(problem), None)
    assert {chosen: cover.check(problem, chosen).valid for chosen in verdicts} == verdicts


MATRIX = [[1, 1, 0], [0, 0, 1], [1, 1, 1], [0, 1, 1]]
OPTIONS = [["a", "b"], ["c"], ["a", "b", "c"], ["b", "c"]]


@pytest.mark.parametrize(
    "problem",
    [
        OPTIONS,
        [set(option) for option in OPTIONS],
        [[0, 1], [2], [0, 1, 2], [1, 2]],
        MATRIX,
        np.array(MATRIX),
        np.array(MATRIX, bool),
        np.array(MATRIX, float),
        scipy.sparse.csc_array(MATRIX),
        pd.DataFrame(MATRIX, columns=list("abc")),
        "a b c\na b\nc\na b c\nb c",
        "1,1,0\n0,0,1\n1,1,1\n0,1,1",
    ],
)
def test_one_problem_in_every_form(problem):
    for own in [problem, cover.Problem(problem)]:
        assert list(cover.solutions(own)) == [(0, 1), (2,)]
        assert cover.count(own) == 2 and cover.check(own, [1, 0]) and not cover.check(own, [3])


def test_names_and_colours(command, root):
    named = dict(zip("wxyz", OPTIONS, strict=True))
    assert list(cover.solutions(named)) == [("w", "x"), ("y",)]
    assert cover.check(named, ["w", "z"]).reason == "the item 'b' is covered 2 times"
    assert cover.check(named, ["v"]).reason == "there is no option 'v'"
    worded = [["tea", "day:mon"], ["cake", "day:tue"], ["cake", "day:mon"], ["cake", "day"]]
    assert list(cover.solutions(worded, secondary=["day"])) == [(0, 2)]
    assert cover.check(worded, [0, 1], secondary=["day"]).reason == "options 0 and 1 clash on the item 'day'"
    assert cover.count(np.array(MATRIX), secondary=[0]) == 3
    assert cover.count(OPTIONS, primary=["a", "b", "c", "d"]) == 0
    assert cover.count(np.array([[1, 0]])) == 0 and cover.count([]) == 1
    timetable = cover.Problem(root / "examples/timetable.dlx")
    listed = [" | ".join(" ".join(timetable.options[own]) for own in found) for found in cover.solutions(timetable)]
    assert "\n".join(listed) == command(f"cover list {root}/examples/timetable.dlx")
    with pytest.warns(InputWarning, match="no option holds"):
        assert cover.count("a b\na") == 0


def test_lists_that_could_be_either_need_to_be_named():
    with pytest.raises(ValueError, match="both a matrix"):
        cover.count([[0, 1], [1, 0]])
    assert [cover.count([[0, 1], [1, 0]], input=form) for form in ["matrix", "options"]] == [1, 2]


def test_a_count_past_128_bits_is_exact():
    twins = [[item] for item in range(200) for _ in range(2)]
    assert cover.count(twins, method="memo") == 2**200


def test_sets_make_one_job_in_every_process(script):
    code = """
        import zlib
        from everyway import cover
        options = [{*"abcde"}, {*"abc"}, {"d", "e", frozenset("xyz")}, {frozenset("xyz"), "s", "t"}]
        print(zlib.crc32(cover.job(options, secondary={*"stu"}).definition.encode()))
    """
    assert len({script(code, PYTHONHASHSEED=seed)[0] for seed in "123"}) == 1
