"""Work through batches in forked copies of this process, which share no interpreter lock."""

import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from typing import Any, BinaryIO, NoReturn

from eigenfaces.errors import EigenfacesError


def forked(work: Callable[[Any], Any], batches: Sequence, workers: int) -> Iterator[Any]:
    """Yield `work` of each batch, in order. Only the results are copied, each through a pipe that
    holds its worker back until it is read. A worker whose reader has died ends by itself."""
    with ExitStack() as stack:
        pipes: list[BinaryIO] = []
        for worker in range(workers):
            reading, writing = os.pipe()
            pipes.append(stack.enter_context(open(reading, "rb")))
            with open(writing, "wb") as pipe:
                if (child := os.fork()) == 0:
                    _serve(work, batches[worker::workers], pipe, pipes)
            stack.callback(os.waitpid, child, 0)
            stack.callback(os.kill, child, signal.SIGKILL)
        for results in islice(cycle(pipes), len(batches)):
            try:
                result = pickle.load(results)
            except (EOFError, pickle.UnpicklingError) as error:
                raise EigenfacesError("a worker was killed, perhaps for lack of memory") from error
            if isinstance(result, Exception):
                raise result
            yield result


def _serve(
    work: Callable[[Any], Any], batches: Sequence, pipe: BinaryIO, unused: list[BinaryIO]
) -> NoReturn:
    try:
        for each in unused:
            each.close()
        for batch in batches:
            try:
                result = work(batch)
            except Exception as error:
                result = error
            pickle.dump(result, pipe)
            pipe.flush()
    finally:
        os._exit(0)  # the parent's files and output are not this copy's to close
