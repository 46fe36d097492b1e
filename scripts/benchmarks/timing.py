"""Time programs and Python calls."""

import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple

import psutil

from scripts.environment import ROOT

Command = Sequence[str | Path]

STOPWATCH = Path(__file__).with_name("stopwatch.py")
LONG_RUN = 10  # seconds; a run this long is steady enough to be made once
SAMPLING = 0.25  # seconds between sums of memory; more often would take time from the program


class RowError(Exception):
    """A row could not be measured."""


class Run(NamedTuple):
    seconds: float
    peak: int = 0  # bytes, over all processes
    output: str = ""


def run(command: Command) -> Run:
    """One whole process. Its peak is the kernel's exact one, or its tree's sum if that is more."""
    # Users' programs keep their bytecode and buffer their output.
    usual = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": ""}
    timed: Command = [sys.executable, "-IS", STOPWATCH, *command]
    summed = 0
    with psutil.Popen(timed, stdout=PIPE, stderr=PIPE, text=True, cwd=ROOT, env=usual) as process:
        while process.returncode is None:
            try:
                output, errors = process.communicate(timeout=SAMPLING)
            except subprocess.TimeoutExpired:
                with suppress(psutil.NoSuchProcess):
                    tree = process.children(recursive=True)
                    summed = max(summed, sum(each.memory_info().rss for each in tree))
    last_line = errors.strip().rpartition("\n")[2]
    if process.returncode:
        raise RowError(f"`{' '.join(map(str, command))}` failed: {last_line}")
    seconds, peak = last_line.split()
    return Run(float(seconds), max(int(peak), summed), output)


def in_turns(jobs: Mapping[str, Callable[[], Run]], repeats: int, warm_up: bool) -> dict[str, Run]:
    """Each job's median time and highest peak. A turn to warm up fills caches, and is left out."""
    runs: dict[str, list[Run]] = {name: [] for name in jobs}
    for turn in range(-warm_up, repeats):
        for name, job in jobs.items():
            if any(each.seconds > LONG_RUN for each in runs[name]):
                continue
            latest = job()
            if turn >= 0 or latest.seconds > LONG_RUN:
                runs[name].append(latest)
    return {name: _summary(made) for name, made in runs.items()}


def call(work: Callable[[], object], repeats: int) -> Run:
    """Until `timeit` has chosen a count of calls, another library's BLAS threads may still spin."""
    timer = timeit.Timer(work)
    count, _ = timer.autorange()
    return Run(statistics.median(timer.repeat(repeats, count)) / count)


def _summary(runs: list[Run]) -> Run:
    seconds, peaks, outputs = zip(*runs, strict=True)
    return Run(statistics.median(seconds), max(peaks), outputs[-1])
