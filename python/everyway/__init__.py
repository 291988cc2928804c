"""Counts, lists and solves combinatorial puzzles exactly, on every core.

    >>> from everyway import queens
    >>> queens.count(8)
    92

Each of ``queens``, ``knight``, ``graph``, ``sudoku``, ``rotating`` and ``cover`` has ``count``, ``solutions``,
``solve``, ``check``, ``estimate`` and ``job``. ``merge``, ``status`` and ``verify`` read checkpoints, and
``cluster`` runs a job on many machines.
"""

# The command starts here too, so nothing is imported until it is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import cluster, cover, errors, graph, knight, queens, rotating, sudoku
    from ._job import Job
    from ._native import VERSION as __version__
    from ._native import Solutions
    from ._results import Estimate, Host, Merged, Outcome, Partial, Status, Totals, Verdict, Verification
    from ._runs import merge, status, verify
    from ._tables import read_batch, read_bench, read_records

__all__ = [
    "Estimate",
    "Host",
    "Job",
    "Merged",
    "Outcome",
    "Partial",
    "Solutions",
    "Status",
    "Totals",
    "Verdict",
    "Verification",
    "__version__",
    "cluster",
    "cover",
    "errors",
    "graph",
    "knight",
    "merge",
    "queens",
    "read_batch",
    "read_bench",
    "read_records",
    "rotating",
    "status",
    "sudoku",
    "verify",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "__version__":
            return import_module("._native", __name__).VERSION
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name in ["cluster", "cover", "errors", "graph", "knight", "queens", "rotating", "sudoku"]:
            return import_module(f".{name}", __name__)
        homes = (import_module(f"._{home}", __name__) for home in ["results", "job", "runs", "tables", "native"])
        return next(getattr(home, name) for home in homes if hasattr(home, name))

    def __dir__() -> list[str]:
        return __all__
