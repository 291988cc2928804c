"""Queens and the knight."""

import io
import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest
from everyway import knight, queens
from everyway.errors import InputWarning, OutOfReachError


def flags(options):
    def words(name, value):
        flag = "--" + name.replace("_", "-")
        if isinstance(value, list):
            return " ".join(words(name, own) for own in value)
        return flag if value is True else f"{flag} {','.join(map(str, value)) if isinstance(value, tuple) else value}"

    return " ".join(words(*option) for option in options.items())


def test_the_solutions_of_queens_are_the_permutations_without_a_clash():
    for n in range(8):
        plain = [
            own
            for own in itertools.permutations(range(n))
            if all(abs(own[a] - own[b]) != b - a for a, b in itertools.combinations(range(n), 2))
        ]
        assert list(queens.solutions(n)) == plain
        assert queens.count(n) == len(plain)
        assert (queens.solve(n) in plain) if plain else (queens.solve(n) is None)
        assert [own for own in itertools.permutations(range(n)) if queens.check(own)] == plain


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"unique": True},
        {"place": [(3, 3)], "block": [(0, 1), "b2"]},
        {"place": "a1", "split_depth": 2},
        {"toroidal": True},
        {"piece": "superqueen", "unique": True},
        {"invariant": "half-turn", "threads": 3},
    ],
)
def test_queens_agree_with_the_command(command, options):
    listed = command(f"queens list 11 {flags(options)}").split()
    assert [",".join(map(str, own)) for own in queens.solutions(11, **options)] == listed
    assert queens.count(11, **options) == queens.job(11, **options).count() == len(listed) > 0
    options.pop("unique", None), options.pop("split_depth", None)
    solution = queens.solve(11, **options)
    assert ",".join(map(str, solution)) == command(f"queens solve 11 {flags(options)}")
    assert solution._repr_svg_() == command(f"queens solve 11 {flags(options)} --format svg")
    first = command(f"queens list 11 {flags(options)} --format svg --limit 1")
    assert next(queens.solutions(11, **options))._repr_svg_() == first


def test_the_settings_of_a_count_reach_it():
    full, none = (queens.job(10, symmetry=own, stats=True).run(threads=1) for own in ["full", "none"])
    assert (full.count, full.method, full.symmetry, full.threads) == (724, "bitboard", "full", 1)
    assert (none.count, none.symmetry, none.nodes) == (724, "none", 35539)
    assert full.nodes < none.nodes and full.parameters == {"puzzle": "queens", "n": 10}
    assert queens.job(12, method="colour", isa="portable").run().isa == "portable"
    assert queens.count(12, unique=True, symmetry="none", threads=2) == 1787
    pruned, plain = (knight.job(5, 4, method="search", no_prune=own, stats=True).run() for own in [False, True])
    assert pruned.count == plain.count == 164 and pruned.nodes < plain.nodes


def test_a_board_may_be_drawn():
    drawing = ".x..\r\n....\r\n....\r\n....\r\n"
    Path("board").write_bytes(drawing.encode("utf-16"))
    for source in [drawing, Path("board"), Path("board").read_bytes(), io.StringIO(drawing)]:
        assert list(queens.solutions(source)) == [(2, 0, 3, 1)]
    with pytest.warns(InputWarning) as caught:
        assert queens.count("□■□■\n■□■□\n□■□■\n■□■□") == 2
    assert caught[0].filename == __file__
    assert knight.count("...\n.x.\n...", closed=True) == 1
    assert knight.check("S..\n.x.\n...", knight.solve("S..\n.x.\n..."))


def test_a_listing_is_lazy():
    first = next(queens.solutions(30))
    assert first[:5] == (0, 2, 4, 1, 3) and queens.check(first)
    assert len(list(queens.solutions(20, limit=1000))) == 1000
    assert list(queens.solutions(8, limit=0)) == []


def test_a_verdict_has_its_reason():
    verdict = queens.check(np.array([1, 3, 2, 0]))
    assert not verdict and verdict.reason == "the queens on 1,3 and 2,2 share a diagonal"
    assert queens.check("b4 d3 a2 c1").valid
    assert not queens.check([1, 3, 0, 2], toroidal=True)
    assert "off the board" in queens.check([1, 3, 0, 4]).reason
    assert queens.check(queens.solve(100_000))
    assert "not a knight's move" in knight.check(3, 4, [(0, 0), (1, 2), (2, 2)]).reason
    tour = knight.solve(5, 5)
    assert knight.check(5, 5, np.array(tour)) and not knight.check(5, 5, tour, closed=True)
    assert knight.check(5, 5, " ".join(f"{row},{column}" for row, column in tour))


@pytest.mark.parametrize(
    ("size", "options"),
    [
        ((5, 4), {}),
        ((5, 5), {"start": (0, 0), "end": "e1"}),
        ((5, 6), {"closed": True, "start": (2, 2)}),
        ((3, 3), {"closed": True, "block": (1, 1)}),
    ],
)
def test_the_knight_agrees_with_the_command(command, size, options):
    board = f"{size[0]} {size[1]} {flags(options)}"
    tours = list(knight.solutions(*size, **options))
    assert "\n".join(" ".join(f"{r},{c}" for r, c in tour) for tour in tours) == command(f"knight list {board}")
    assert knight.count(*size, **options) == knight.count(*size, method="frontier", **options) == len(tours) > 0
    assert all(knight.check(*size, tour, **options) for tour in tours)
    assert knight.solve(*size, **options).svg() == command(f"knight solve {board} --format svg")


def test_counts_are_exact_at_any_size(command):
    assert knight.count(3, 60, closed=True) == int(command("knight 3 60 --closed")) > 2**64
    # Python reads no more than 4,300 digits.
    long, digits = knight.count(3, 10_000, closed=True), command("knight 3 10000 --closed")
    assert len(digits) > 4300 and long % 10**50 == int(digits[-50:]) and long // 10 ** (len(digits) - 1) > 0
    assert knight.count(5, 4, each_start=True)[:2] == [[32, 0, 0, 32], [7, 0, 0, 7]]
    assert knight.solve(4, 4) is None


def test_a_count_of_days_is_refused_but_its_job_is_made():
    with pytest.raises(OutOfReachError):
        knight.count(9, 9)
    assert knight.job(9, 9).pieces > 1000


def test_a_solution_is_pickled_as_a_plain_value():
    for solution in [queens.solve(8), next(queens.solutions(8)), next(knight.solutions(3, 4))]:
        copy = pickle.loads(pickle.dumps(solution))
        assert copy == solution and type(copy) is tuple and hash(copy) == hash(solution)
    assert queens.solve(2000)._repr_svg_() is None
