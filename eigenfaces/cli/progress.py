"""Progress bars: only in a terminal, and only once the work has turned out to be long."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy from tqdm import tqdm

from eigenfaces.system.parallel import Progress, no_progress

QUIET_SECONDS = 0.7  # work that ends sooner shows nothing, and never pays for importing tqdm
REDRAW_SECONDS = 0.15

_COUNTED = "{desc}: {percentage:3.0f}%|{bar}| {n:,}/{total:,} [{remaining} left]"
_UNCOUNTED = "{desc} [{elapsed}]"


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Give a `Progress` that draws on standard error. The bar is wiped when the block ends."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    painter = _Painter()
    painter.report("Working", 0, 0)
    try:
        yield painter.report
    finally:
        painter.end_stage()


class _Painter:
    """A stage that reports only its start gets a thread to keep its clock running. A counted one
    gets none, so that its workers may fork."""

    def __init__(self) -> None:
        self._shown_from = time.monotonic() + QUIET_SECONDS
        self._stage = ("", 0)
        self._bar: Any = None
        self._clock: threading.Thread | None = None
        self._ended = threading.Event()

    def report(self, stage: str, done: int, total: int) -> None:
        if (stage, total) != self._stage:
            self.end_stage()
            self._stage = stage, total
            if not total:
                self._clock = threading.Thread(target=self._tick, daemon=True)
                self._clock.start()
        if total:
            self._paint(done)

    def end_stage(self) -> None:
        if self._clock:
            self._ended.set()
            self._clock.join()
            self._ended.clear()
        if self._bar is not None:
            self._bar.close()
        self._clock = self._bar = None

    def _tick(self) -> None:
        while not self._ended.wait(REDRAW_SECONDS):
            self._paint(0)

    def _paint(self, done: int) -> None:
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif time.monotonic() >= self._shown_from:
            tqdm.monitor_interval = 0  # or it starts a thread of its own
            stage, total = self._stage
            layout = _COUNTED if total else _UNCOUNTED
            style = {"bar_format": layout, "leave": False, "mininterval": REDRAW_SECONDS}
            self._bar = tqdm(desc=stage, total=total, initial=done, miniters=0, **style)
