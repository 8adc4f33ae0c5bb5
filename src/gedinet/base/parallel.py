"""Run independent tasks on threads, or on any other executor."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from gedinet.base.errors import InputError
from gedinet.base.progress import Progress, silent

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Done = TypeVar("Done")

_POLL_SECONDS = 0.2
_thread = threading.local()
_allowed: ContextVar[int] = ContextVar("allowed", default=0)


@dataclass(frozen=True)
class Workers:
    """``jobs`` threads, of which 0 means one for each core; or an executor in their place."""

    jobs: int = 0
    executor: futures.Executor | None = None


THREADS = Workers()


class _OneBlasThread:
    """Keeps sums, and so results, the same on any number of cores.

    The limit holds for the whole process, so only the last of overlapping users lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._limits = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                loaded = _foreign_modules(len(sys.modules))
                # Only as a context does threadpoolctl let another thread set the limit afterwards.
                self._limits.enter_context(_thread_pools(loaded).limit(limits=1))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limits.close()


@lru_cache(1)
def _foreign_modules(_modules_loaded: int) -> int:
    return sum(not name.startswith("gedinet") for name in list(sys.modules))


@lru_cache(1)
def _thread_pools(_modules_loaded: int) -> ThreadpoolController:
    """Finding them is slow, and only an import can add one."""
    return ThreadpoolController()


one_blas_thread = _OneBlasThread()


def checkpoint(share: float | None = None) -> None:
    """Called by a task now and then, perhaps with the share of its work that is done.

    It ends the task if its run has been given up.
    """
    if share is not None and hasattr(_thread, "report"):
        _thread.report(share)
    stop = getattr(_thread, "stop", None)
    if stop is not None and stop.is_set():
        raise futures.CancelledError


def parallel_map(
    task: Callable[[Shared, Item], Done],
    shared: Shared,
    items: Iterable[Item],
    *,
    jobs: int,
    executor: futures.Executor | None,
    progress: Progress,
    doing: str,
) -> list[Done]:
    """Return ``task(shared, item)`` for each item, in order.

    Without an executor, ``jobs`` threads do the work; 0 means one for each core.
    """
    if jobs < 0:
        raise InputError(f"Jobs is {jobs}; give the number of threads, or 0 for all cores.")
    stop = threading.Event()
    pool = executor or futures.ThreadPoolExecutor(jobs or cores())
    started: list[futures.Future[Done]] = []
    shares: list[float] = []

    def advance(place: int, share: float, *_: object) -> None:
        shares[place] = max(shares[place], share)

    def watched(place: int, shared: Shared, item: Item) -> Done:
        _thread.stop, _thread.report = stop, partial(advance, place)
        _allowed.set(1)
        return task(shared, item)

    try:
        progress(0, doing)
        with one_blas_thread:
            for place, item in enumerate(items):
                shares.append(0)
                work = task if executor else partial(watched, place)
                started.append(pool.submit(work, shared, item))
                started[place].add_done_callback(partial(advance, place, 1))
            for future in started:
                progress(sum(shares) / len(shares), doing)
                while not futures.wait([future], _POLL_SECONDS).done:
                    progress(sum(shares) / len(shares), doing)
                future.result()
        return [future.result() for future in started]
    finally:
        stop.set()
        for future in started:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)


@contextmanager
def at_most(jobs: int) -> Iterator[None]:
    """Hold `each` and `beside`, which steps deep within a run use, to so many threads."""
    outer = _allowed.set(jobs)
    try:
        yield
    finally:
        _allowed.reset(outer)


def each(
    task: Callable[[Item], Done],
    items: Iterable[Item],
    progress: Progress = silent,
    doing: str = "",
) -> list[Done]:
    """As `parallel_map`, on the threads that are allowed; within a task, that is its own."""

    def watching(share: float, doing: str) -> None:
        checkpoint()
        progress(share, doing)

    def work(_: None, item: Item) -> Done:
        return task(item)

    jobs = _allowed.get()
    return parallel_map(work, None, items, jobs=jobs, executor=None, progress=watching, doing=doing)


@contextmanager
def beside(work: Callable[[Progress], Done], doing: str) -> Iterator[Callable[[Progress], Done]]:
    """Do ``work`` on another thread during the block, and yield what waits for its result.

    With one thread, it is done when asked for. It must write no file: once the block has failed,
    it runs on to its next `checkpoint`.
    """
    if (_allowed.get() or cores()) == 1:
        yield work
        return
    stop, latest = threading.Event(), [(0.0, doing)]

    def report(share: float, doing: str) -> None:
        checkpoint()
        latest[0] = share, doing

    def watched() -> Done:
        _thread.stop = stop
        _allowed.set(1)
        return work(report)

    def wait(progress: Progress) -> Done:
        while True:
            progress(*latest[0])
            if futures.wait([future], _POLL_SECONDS).done:
                return future.result()

    pool = futures.ThreadPoolExecutor(1)
    try:
        with one_blas_thread:
            future = pool.submit(copy_context().run, watched)
            yield wait
    finally:
        stop.set()
        pool.shutdown(wait=False)


def cores() -> int:
    # A scheduler such as Slurm grants fewer cores than the machine has.
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
