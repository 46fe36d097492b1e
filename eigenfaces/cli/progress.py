"""Progress bars: only in a terminal, and only once the work has turned out to be long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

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
    painter.start()
    try:
        yield painter.report
    finally:
        painter.finished.set()
        painter.join()


class _Painter(threading.Thread):
    """A thread of its own, so that the clock runs during a stage that reports only its start."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self.latest = ("Working", 0, 0)

    def report(self, stage: str, done: int, total: int) -> None:
        self.latest = stage, done, total

    def run(self) -> None:
        self.finished.wait(QUIET_SECONDS)
        while not self.finished.is_set():
            self._paint_stage()

    def _paint_stage(self) -> None:
        from tqdm import tqdm

        stage, done, total = self.latest
        layout = _COUNTED if total else _UNCOUNTED
        with tqdm(
            desc=stage, total=total, initial=done, bar_format=layout, leave=False, miniters=0
        ) as bar:
            while not self.finished.wait(REDRAW_SECONDS):
                now, done, now_total = self.latest
                if (now, now_total) != (stage, total):
                    return
                bar.update(done - bar.n)
