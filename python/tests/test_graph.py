"""Graphs as NetworkX holds them, as edges, as text and as boards."""

import pickle

import everyway
import networkx as nx
import numpy as np
import pytest
from everyway import errors, graph, knight


def test_random_graphs_agree_with_networkx():
    for seed in range(30):
        own = nx.gnm_random_graph(8, 14, seed)
        paths = sorted(map(tuple, nx.all_simple_paths(own, 0, 7, cutoff=5)))
        assert list(graph.solutions(own, simple=True, start=0, end=7, max_length=5)) == paths
        for method in ["search", "frontier"]:
            assert graph.count(own, simple=True, start=0, end=7, max_length=5, method=method) == len(paths)
            assert graph.count(own, simple=True, closed=True, method=method) == len(list(nx.simple_cycles(own)))
        assert graph.count(nx.to_graph6_bytes(own)) == graph.count(own)


def test_every_form_of_a_graph_gives_its_count(tmp_path):
    grid = nx.grid_2d_graph(4, 5)
    nx.write_edgelist(grid, tmp_path / "edges")
    numbered = nx.convert_node_labels_to_integers(grid)
    table = nx.to_pandas_edgelist(numbered)
    forms = [grid, list(grid.edges), nx.to_dict_of_lists(grid), np.array(numbered.edges), table, table.to_csv()]
    for form in [*forms, tmp_path / "edges", nx.MultiGraph([*grid.edges, *grid.edges, ((0, 0), (0, 0))])]:
        assert graph.count(form, closed=True) == 14
    for board in [(4, 5), "4x5", ".....\n" * 4]:
        assert graph.count(board=board, piece="wazir", closed=True) == 14


def test_solutions_are_the_vertices_that_were_given_and_pass_check():
    edges = [(1, "1"), ("1", (2, "b\n")), ((2, "b\n"), None)]
    assert graph.solve(edges, start=1) == (1, "1", (2, "b\n"), None)
    assert graph.check(edges, graph.solve(edges))
    assert graph.check(edges, [1, 5]).reason == "the graph has no vertex 5"
    assert graph.solve(nx.petersen_graph(), closed=True) is None
    assert graph.solve("1 2\n2 3\n", start=3) == ("3", "2", "1")
    assert graph.check("a b\nb c\n", "a c b").reason == "step 1, from `a` to `c`, is no edge"


def test_boards_take_pieces_holes_and_wrapping():
    assert graph.count(board=(6, 5), piece=(1, 2), wrap="columns", closed=True) == 533630020
    assert graph.count(board=4, piece="wazir", toroidal=True, closed=True) == 1344
    assert graph.count(board=4, piece=[(0, 1), "ferz"], closed=True) == graph.count(board=4, piece="king", closed=True)
    assert graph.count(board=5, piece="knight", block=(2, 2), unique=True) == knight.count(
        5, 5, block=(2, 2), unique=True
    )
    assert knight.count(3, 4, undirected=True, unique=True) == 3
    asked = {"board": 3, "piece": "king", "start": "a1", "end": (0, 2)}
    path = graph.solve(**asked)
    assert (path[0], path[-1]) == ((2, 0), (0, 2))
    assert graph.check(path, **asked)
    assert "off the 3x3 board" in graph.check([(2, 0), (3, 0)], **asked).reason
    assert path.svg().count("<circle") == 9


def test_a_job_survives_pickling_and_its_shards_merge(tmp_path):
    grid = nx.grid_2d_graph(8, 8)
    assert pickle.loads(pickle.dumps(graph.job(grid, closed=True))).run().count == 4638576
    for index in [1, 2]:
        graph.count(grid, closed=True, shard=(index, 2), checkpoint=tmp_path / str(index))
    assert everyway.merge(tmp_path).count == 4638576


@pytest.mark.parametrize(
    ("given", "options", "reason"),
    [
        (nx.DiGraph([(0, 1)]), {}, "to_undirected"),
        ([(0, 1, 2)], {}, "its two vertices"),
        ([], {}, "no vertex"),
        ([(0, 1)], {"start": 2}, "no vertex 2"),
        ([(0, 1)], {"piece": "king"}, "for a board"),
        ([(0, 1)], {"unique": True}, "symmetries of a board"),
        (None, {"board": 3}, "needs a piece"),
        (None, {}, "either a graph"),
    ],
)
def test_bad_graphs_are_refused(given, options, reason):
    with pytest.raises(errors.BadInputError, match=reason):
        graph.count(given, **options)
