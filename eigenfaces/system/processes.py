"""A pool of forked workers, which share no interpreter lock. Only their results are copied."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from eigenfaces.errors import EigenfacesError
from eigenfaces.system.signals import on_ending

_job: Callable[[int], Any]  # in a worker


@contextmanager
def process_pool(work: Callable, batches: Sequence, workers: int) -> Iterator[Callable]:
    """Gives a function from a batch's number to the future of its result."""
    fork = multiprocessing.get_context("fork")
    others = set(fork.active_children())  # the program's own
    pool = ProcessPoolExecutor(workers, fork, _start, (lambda number: work(batches[number]),))
    workers_of_pool: set[Any] = set()
    try:
        with _without_opencv_threads():
            pool.submit(int)  # the first job starts them all
        workers_of_pool = set(fork.active_children()) - others
        yield lambda number: pool.submit(_run, number)
    except BrokenProcessPool as error:
        for worker in workers_of_pool:
            worker.kill()  # the pool's own SIGTERM would only stop their work
        raise EigenfacesError("a worker was killed, perhaps for lack of memory") from error
    finally:
        # Not killed, since one that died halfway through sending a result would hang the pool.
        for worker in workers_of_pool.intersection(fork.active_children()):
            with suppress(ProcessLookupError):
                os.kill(worker.pid, signal.SIGINT)  # type: ignore[arg-type]
        pool.shutdown(cancel_futures=True)


@contextmanager
def _without_opencv_threads() -> Iterator[None]:
    """Its pool of threads would not survive a fork, so it is closed until afterwards."""
    with ExitStack() as stack:
        if cv2 := sys.modules.get("cv2"):
            stack.callback(cv2.setNumThreads, cv2.getNumThreads())
            cv2.setNumThreads(1)
        yield


def _start(job: Callable[[int], Any]) -> None:
    global _job
    _job = job
    gc.freeze()  # the program's garbage, such as a temporary file, is the program's to clear
    signal.set_wakeup_fd(-1)  # or its event loop would take our signals for its own
    signal.signal(signal.SIGINT, _skip_the_rest)
    on_ending(lambda *_: signal.raise_signal(signal.SIGINT))
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _run(number: int) -> Any:
    signal.signal(signal.SIGINT, _stop_now)
    try:
        return _job(number)
    finally:
        signal.signal(signal.SIGINT, _skip_the_rest)


def _skip_the_rest(*_: object) -> None:
    global _job
    _job = _stop_now


def _stop_now(*_: object) -> None:
    _skip_the_rest()
    signal.signal(signal.SIGINT, _skip_the_rest)  # so that nothing interrupts the clearing up
    raise KeyboardInterrupt


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)
