"""The workers of a cluster, whichever executor has them, and what they run."""

import concurrent.futures
import functools
import os
import threading
import uuid
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

from . import _job, _native
from .errors import BadInputError, CancelledError

#: Dask pauses a worker at 0.8 of its memory limit.
_OF_DASKS_LIMIT = 0.6

#: The runs whose lots are no longer wanted in this process.
_stopped: set[str] = set()

_read = functools.lru_cache(maxsize=1)(_job.read)


@dataclass(frozen=True)
class Task:
    """A lot, with all that a worker needs for it."""

    run: str
    job: tuple[str, str, str | None]
    lot: tuple[str, bytes, bool]
    threads: int
    memory: int | str | None


def count_lot(task: Task, is_dask: bool = False) -> bytes:
    """The lines of a lot. A Dask worker gives one all its threads, so a second waits for its turn."""

    def require_wanted(_: float) -> None:
        if task.run in _stopped:
            raise CancelledError("the run has been stopped")

    turn: AbstractContextManager[object] = nullcontext()
    most_bytes = None
    if is_dask:
        from distributed import get_worker

        worker = get_worker()
        turn = worker.__dict__.setdefault("_everyway_turn", threading.Lock())
        most_bytes = int((worker.memory_manager.memory_limit or 0) * _OF_DASKS_LIMIT) or None
    with turn:
        options = {"threads": task.threads, "memory": task.memory, "progress": require_wanted}
        return _read(*task.job)._native.run_lot(task.lot, most_bytes, options)


def _stop(run: str) -> None:
    _stopped.add(run)


class Pool:
    """A ``concurrent.futures`` executor, whose workers have no names."""

    def __init__(self, executor: Any, workers: int | None, threads: int | None) -> None:
        self.executor, self.run = executor, uuid.uuid4().hex
        cores = _native.usable_cores()
        size = workers or getattr(executor, "_max_workers", None) or cores
        is_local = isinstance(executor, concurrent.futures.ThreadPoolExecutor | concurrent.futures.ProcessPoolExecutor)
        if is_local and workers is None:
            size = min(size, max(cores // (threads or 1), 1))
        self._threads = {str(slot): threads or (max(cores // size, 1) if is_local else 1) for slot in range(size)}

    def start(self) -> None:
        # A pool forks at its first task. Later its processes would inherit the checkpoint's lock, and keep it.
        self.executor.submit(os.getpid)

    def workers(self) -> dict[str, int]:
        """The threads of each."""
        return self._threads

    def submit(self, task: Task, worker: str) -> Any:
        return self.executor.submit(count_lot, task)

    def wait(self, futures: Collection[Any], seconds: float) -> None:
        concurrent.futures.wait(futures, seconds, concurrent.futures.FIRST_COMPLETED)

    def is_lost(self, error: BaseException) -> bool:
        """Whether a lot failed only because its worker did, and may be sent again."""
        return isinstance(error, concurrent.futures.BrokenExecutor | ConnectionError)

    def stop(self, futures: Collection[Any]) -> None:
        _stop(self.run)
        for future in futures:
            future.cancel()


class Dask:
    """A Dask ``Client``, whose workers may come and go."""

    def __init__(self, client: Any, workers: int | None, threads: int | None) -> None:
        self.client, self.run = client, uuid.uuid4().hex
        self._most, self._threads = workers, threads
        self._news = threading.Event()

    def start(self) -> None:
        if self.client.asynchronous:
            raise BadInputError("an asynchronous Client cannot be waited for; give an ordinary one")

    def workers(self) -> dict[str, int]:
        """While there is none, one lot waits for the first, which makes an adaptive cluster start it."""
        present = list(self.client.nthreads().items())[: self._most]
        return {address: self._threads or threads for address, threads in present} or {"": self._threads or 1}

    def submit(self, task: Task, worker: str) -> Any:
        place = {"workers": [worker], "allow_other_workers": True} if worker else {}
        future = self.client.submit(count_lot, task, True, pure=False, **place)
        future.add_done_callback(lambda _: self._news.set())
        return future

    def wait(self, futures: Collection[Any], seconds: float) -> None:
        self._news.wait(seconds)
        self._news.clear()

    def is_lost(self, error: BaseException) -> bool:
        from distributed import KilledWorker

        return isinstance(error, KilledWorker | concurrent.futures.CancelledError)

    def stop(self, futures: Collection[Any]) -> None:
        # The cluster may be gone, and the error that ended the run is the one to raise.
        with suppress(Exception):
            self.client.cancel(list(futures))
            self.client.run(_stop, self.run, callback_timeout=0.5)


def of(executor: Any, workers: int | None, threads: int | None) -> Pool | Dask:
    for name, value in [("workers", workers), ("threads", threads)]:
        if value is not None and not (isinstance(value, int) and value > 0):
            raise BadInputError(f"{name} cannot be {value!r}: expected a whole number, 1 or more")
    if not hasattr(executor, "submit"):
        raise BadInputError(f"{executor!r} runs nothing; give a concurrent.futures executor or a Dask Client")
    return (Dask if hasattr(executor, "nthreads") else Pool)(executor, workers, threads)
