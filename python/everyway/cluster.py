"""Runs a long count on many machines that share no disk.

Small lots of pieces go out to the workers. Their lines come back into ordinary checkpoints, which say what host
computed each piece, and which ``merge``, ``status`` and ``verify`` read at any time.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _native, _progress, _workers
from ._job import Job
from ._options import Path, Progress
from ._results import Merged
from ._runs import merge
from .errors import BadInputError, InconsistentError

__all__ = ["run"]

#: The longest time between two looks at the workers. It also renews the checkpoint's lease.
_GLANCE = 0.5

#: How often a lot is sent again after the loss of its worker. Dask itself tries several times for each.
_RETRIES = 3


@dataclass
class _Sent:
    task: _workers.Task
    worker: str
    retries: int = 0


def run(
    job: Job,
    executor: Any,
    directory: Path,
    *,
    second_route: bool = False,
    confirm: bool = False,
    workers: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Merged:
    """Counts the pieces of ``job`` that the checkpoints in ``directory`` lack, and returns what ``merge`` does.

    ``executor`` is a ``concurrent.futures`` executor or a Dask ``Client``. Whatever stops the call, all that has
    come back is saved, and the same call resumes.

    With ``second_route`` the pieces are counted by that route. With ``confirm`` they are counted by both, and
    there is a total only if all agree.

    At most ``workers`` lots are out at once, each on so many ``threads`` and within ``memory``. By default those
    follow from a Dask worker's own, or share this machine among the workers of a local pool.
    """
    if not isinstance(job, Job):
        raise BadInputError(f"{job!r} is no job; give one such as queens.job(24)")
    pool = _workers.of(executor, workers, threads)
    job = Job(job._native, {"threads": threads, "memory": memory}, directory)
    routes = [False, True] if confirm else [bool(second_route)]
    pool.start()
    bar = _progress.bar(progress, job.label)
    is_done = False
    try:
        for done, route in enumerate(routes):

            def show(fraction: float, done: int = done) -> None:
                if bar:
                    bar.show((done + fraction) / len(routes))

            dealer = job._native.deal(directory, route, {})
            try:
                _count(dealer, pool, job, memory, show)
            finally:
                dealer.close()
        is_done = True
    finally:
        if bar:
            bar.close(is_done)
    merged = merge(directory)
    if confirm and merged.pieces_by_two_routes < job.pieces:
        raise InconsistentError("the files no longer say which route some pieces took; use verify(complete=True)")
    return merged


def _count(
    dealer: _native.Dealer,
    pool: _workers.Pool | _workers.Dask,
    job: Job,
    memory: int | str | None,
    show: Callable[[float], None],
) -> None:
    """Keeps one lot on each worker, until all have come back."""
    out: dict[Any, _Sent] = {}
    present, looked = pool.workers(), time.monotonic()
    show(dealer.save([]))
    try:
        while True:
            if time.monotonic() - looked > _GLANCE:
                present, looked = pool.workers(), time.monotonic()
            busy, all_threads = {sent.worker for sent in out.values()}, sum(present.values())
            for worker, threads in present.items():
                if worker not in busy and (lot := dealer.deal(threads, all_threads)):
                    task = _workers.Task(pool.run, job._text(), lot, threads, memory)
                    out[pool.submit(task, worker)] = _Sent(task, worker)
            if not out:
                return
            pool.wait(out, _GLANCE)
            fraction, failures = _save(dealer, out)
            for sent, error in failures:
                if not pool.is_lost(error) or sent.retries == _RETRIES:
                    raise error
                out[pool.submit(sent.task, sent.worker)] = _Sent(sent.task, sent.worker, sent.retries + 1)
            show(fraction)
    except BaseException:
        try:
            _save(dealer, out)
        finally:
            pool.stop(out)
        raise


def _save(dealer: _native.Dealer, out: dict[Any, _Sent]) -> tuple[float, list[tuple[_Sent, Exception]]]:
    """Saves the lots that have come back and takes them off ``out``. Gives the share done, and the failures."""
    ended = [future for future in out if future.done()]
    lots, failures = [], []
    for future in ended:
        try:
            lots.append(future.result())
        except Exception as error:
            failures.append((out[future], error))
    fraction = dealer.save(lots)
    for future in ended:
        del out[future]
    return fraction, failures
