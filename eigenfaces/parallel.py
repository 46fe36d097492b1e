"""Run batches of per-image work on all cores, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, Union

if TYPE_CHECKING:
    import numpy as np

Items = TypeVar("Items", bound=Union[Sequence, "np.ndarray"])
Result = TypeVar("Result")

# Called with the name of a stage, the items done and the items in all (0 if that is not known).
Progress: TypeAlias = Callable[[str, int, int], None]

MOST_WORKERS = 8  # beyond this the interpreter lock is the limit


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def in_batches(work: Callable[[Items], Result], items: Items, batch_size: int) -> Iterator[Result]:
    """Yield `work` of each successive slice of `items`. Threads suit it: NumPy, Pillow and OpenCV
    let go of the interpreter lock, and nothing is copied between processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, MOST_WORKERS, len(items))
    batch_size = max(min(batch_size, len(items) // max(workers, 1)), 1)
    batches: Iterator[Any] = (
        items[start : start + batch_size] for start in range(0, len(items), batch_size)
    )
    if workers <= 1:
        yield from map(work, batches)
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    from threadpoolctl import threadpool_limits

    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Result]] = deque()
    try:
        with threadpool_limits(1, "blas"):
            for batch in batches:
                pending.append(pool.submit(work, batch))
                if len(pending) > 2 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
