import io
import sys
import threading
import time

import pytest

from eigenfaces.cli import progress
from eigenfaces.system.parallel import no_progress


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.changed = threading.Condition()

    def isatty(self):
        return True

    def write(self, text):
        with self.changed:
            self.changed.notify_all()
            return super().write(text)

    def comes_to_show(self, text):
        with self.changed:
            return self.changed.wait_for(lambda: text in self.getvalue(), timeout=60)


def open_terminal(monkeypatch, quiet_seconds):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet_seconds)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0.001)
    return terminal


def test_long_work_shows_each_stage_and_is_wiped_even_by_an_error(monkeypatch):
    terminal = open_terminal(monkeypatch, 0)
    with pytest.raises(KeyboardInterrupt), progress.progress_bars() as report:
        for done in 1, 1500:
            time.sleep(2 * progress.REDRAW_SECONDS)
            report("Reading photos", done, 2000)
            assert terminal.comes_to_show(f" {done:,}/2,000")
        report("Solving", 0, 0)
        assert terminal.comes_to_show("Solving [")
        raise KeyboardInterrupt
    assert "\n" not in terminal.getvalue()
    assert terminal.getvalue().split("\r")[-2].isspace()


def test_short_work_shows_nothing(monkeypatch):
    terminal = open_terminal(monkeypatch, 3600)
    with progress.progress_bars() as report:
        report("Reading photos", 1, 2)
    assert terminal.getvalue() == ""


def test_a_pipe_gets_no_bars(capsys):
    with progress.progress_bars() as report:
        assert report is no_progress
