"""Run batches of per-image work on all cores, in order and in bounded memory."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ContextDecorator, contextmanager
from functools import cached_property
from typing import Any, cast
lazy import multiprocessing
lazy from concurrent.futures import ThreadPoolExecutor

lazy import numpy as np
lazy from threadpoolctl import ThreadpoolController

lazy from eigenfaces.system.processes import process_pool

# Called with the name of a stage, the items done and the items in all (0 if that is not known).
type Progress = Callable[[str, int, int], None]

MOST_WORKERS = 8  # beyond this the interpreter lock is the limit


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def in_batches[Items: Sequence | np.ndarray, Result](
    work: Callable[[Items], Result], items: Items, batch_size: int, *, pure: bool = False
) -> Iterator[Result]:
    """Yield `work` of each successive slice of `items`. Work that is `pure` changes nothing in
    memory and gives what can be pickled, so other processes may do it and not only threads.

    Finding faces is many small NumPy calls, between which two threads only wait for each other.
    Two processes take half the time.
    """
    workers = min(os.process_cpu_count() or 1, MOST_WORKERS, len(items))
    if workers <= 1:
        yield from map(work, _slices(items, batch_size, 1))
        return
    # Held from the first batch to the last. BLAS rounds by its number of threads, so a limit that
    # came and went with the workers would make the caller's results depend on their timing.
    with one_blas_thread:
        # Half a batch is done before a pool of processes has started.
        is_forking = pure and len(items) > max(batch_size // 2, 2)
        if is_forking:
            yield work(cast(Items, items[:1]))  # what this loads, the workers need not
        batches = _slices(items[is_forking:], batch_size, workers)
        pool = _thread_pool
        if is_forking and _can_fork():
            pool = process_pool
        with pool(work, batches, workers) as submit:
            pending = deque(map(submit, range(min(2 * workers, len(batches)))))
            for number in range(len(pending), len(batches)):
                pending.append(submit(number))
                yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()


def _can_fork() -> bool:
    """The process may be a user's program, which must come to no harm."""
    if sys.platform != "linux":  # elsewhere there is no fork, or the system's libraries forbid it
        return False
    return (
        len(sys._current_frames()) == 1  # or other threads' locks would be copied, never to open
        and signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL  # or we could not wait for a worker
        and multiprocessing.parent_process() is None  # or the program has workers of its own
    )


def _slices(items: Any, longest: int, workers: int) -> list:
    """Of one length, and as many for each worker."""
    count = min(workers * -(-len(items) // (longest * workers)), len(items))
    return [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]


@contextmanager
def _thread_pool(work: Callable, batches: Sequence, workers: int) -> Iterator[Callable]:
    """Gives a function from a batch's number to the future of its result."""
    pool = ThreadPoolExecutor(workers)
    try:
        yield lambda number: pool.submit(work, batches[number])
    finally:
        pool.shutdown(cancel_futures=True)


class _OneBlasThread(ContextDecorator):
    """Small products gain nothing from BLAS's threads, which then spin on the cores that we need.

    The setting is global, so it is restored when the last of our threads leaves.
    """

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0

    @cached_property
    def _libraries(self) -> Any:
        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._limit = self._libraries.limit(limits=1, user_api="blas")
                self._let_any_thread_change_it()
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.restore_original_limits()
                self._let_any_thread_change_it()

    def _let_any_thread_change_it(self) -> None:
        """threadpoolctl 3.8 ignores all threads but the one that last set a limit, until that one
        leaves a `with` block. This block changes nothing."""
        with self._libraries.limit(limits=None):
            pass


one_blas_thread = _OneBlasThread()
