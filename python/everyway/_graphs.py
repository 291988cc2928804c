"""A graph as people hold it in Python, with its vertices numbered for the library."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from typing import Any

from . import _native
from ._problem import _listed
from ._solutions import encode, is_text
from .errors import BadInputError

_OF_BOARDS = ["piece", "block", "toroidal", "wrap"]


class Numbered:
    """What ``_native`` takes as a graph. ``nodes`` are its vertices in order, or ``None`` for a board.

    It takes out of ``options`` the keywords that name a vertex or the graph.
    """

    nodes: list[Hashable] | None = None
    given: tuple[Any, ...]

    def __init__(self, graph: Any, options: dict[str, Any]) -> None:
        board, form = options.pop("board", None), options.pop("input", None)
        if (graph is None) == (board is None):
            raise BadInputError("give either a graph, or a board and a piece")
        if form is not None and not is_text(graph):
            raise BadInputError("input names the format of a graph's text; leave it out")
        if graph is None:
            self.given = _size(board)
            return
        for name in _OF_BOARDS:
            if (value := options.pop(name, None)) is not None and value is not False:
                raise BadInputError(f"{name} is for a board; leave it out")
        self._is_read = is_text(graph)
        if self._is_read:
            names, ends = _native.graph_read(graph, {"input": form})
            self.nodes = list(names.decode().split("\n")[:-1])
            self._numbers = {node: number for number, node in enumerate(self.nodes)}
        else:
            nodes, edges = _parts(graph)
            try:
                self.nodes = list(dict.fromkeys(chain(nodes, chain.from_iterable(edges))))
            except TypeError as fault:
                raise BadInputError(f"a vertex must be hashable, as a tuple is: {fault}") from None
            self._numbers = {node: number for number, node in enumerate(self.nodes)}
            names = _names(self.nodes)
            ends = encode(map(self._numbers.__getitem__, chain.from_iterable(edges)), "vertices")
        given = (options.pop(name, None) for name in ["start", "end"])
        self.given = (names, ends, *(None if node is None else self.number(node) for node in given))

    def number(self, node: Any) -> int:
        """That of a vertex. The names of a text are strings, but may be given as numbers."""
        try:
            return self._numbers[str(node) if self._is_read else node]
        except (KeyError, TypeError):
            raise BadInputError(f"the graph has no vertex {reprlib.repr(node)}") from None


def _size(board: Any) -> tuple[Any, Any]:
    """Its rows and columns, or a drawing and ``None``."""
    if isinstance(board, str) and len(sides := board.lower().split("x")) == 2 and all(map(str.isdecimal, sides)):
        return int(sides[0]), int(sides[1])
    if isinstance(board, list | tuple) and len(board) == 2:
        return board[0], board[1]
    return board, None if is_text(board) else board


def _parts(graph: Any) -> tuple[Iterable[Any], list[tuple[Any, Any]]]:
    """Vertices that may have no edge, and the edges."""
    if hasattr(graph, "is_directed") and hasattr(graph, "edges"):
        if graph.is_directed():
            raise BadInputError("the graph is directed, and its edges would be taken both ways; give to_undirected()")
        return graph.nodes, list(graph.edges())
    if isinstance(graph, Mapping):
        return graph, [(node, other) for node in graph for other in _listed(f"the neighbours of {node!r}", graph[node])]
    rows = graph.values if hasattr(graph, "columns") else graph
    edges = []
    for place, edge in enumerate(_listed("the graph", rows.tolist() if hasattr(rows, "tolist") else rows)):
        ends = _listed(f"edge {place}", edge)
        if len(ends) != 2:
            raise BadInputError(f"edge {place} cannot be {reprlib.repr(edge)}; give its two vertices")
        edges.append((ends[0], ends[1]))
    return [], edges


def _names(nodes: list[Hashable]) -> bytes:
    """A line for each: what it prints as if that tells it from the others, and otherwise its number."""
    names = [str(node) for node in nodes]
    are_lasting = all(name and name.isprintable() and " at 0x" not in name for name in names)
    if not are_lasting or len(set(names)) < len(names):
        names = [str(number) for number in range(len(nodes))]
    return "".join(f"{name}\n" for name in names).encode()
