"""Run programs in turns, and record their wall time and peak memory."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

Command = Sequence[str | Path]

SCRIPTS = Path(__file__).resolve().parents[1]
STOPWATCH = Path(__file__).resolve().with_name("stopwatch.py")
LONG_RUN = 10  # seconds; a run this long is steady enough to be made once
SAMPLING = 0.25  # seconds between sums of memory; more often would take time from the program


class RowError(Exception):
    """A row could not be measured."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak: int  # bytes, over all processes
    output: str = ""
    capped: bool = False


@dataclass(frozen=True)
class Timing:
    """All runs of one tool."""

    runs: Sequence[Run]

    @property
    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self.runs)

    @property
    def peak(self) -> int:
        return max(run.peak for run in self.runs)

    @property
    def capped(self) -> bool:
        return any(run.capped for run in self.runs)

    @property
    def output(self) -> str:
        return self.runs[-1].output


@dataclass
class Job:
    """Commands that run one after another and are timed together; the last one's output is kept."""

    commands: Sequence[Command]
    cap: float = 0
    before: Callable[[], object] = lambda: None  # not timed

    def __call__(self) -> Run:
        self.before()
        runs = [run(command, self.cap) for command in self.commands]
        return Run(
            sum(each.seconds for each in runs),
            max(each.peak for each in runs),
            runs[-1].output,
            any(each.capped for each in runs),
        )


def warm(setup: Callable, *arguments: object, quick: bool) -> Timing:
    """Time the call that `setup(*arguments)` returns, in a process of its own; see `warm.py`."""
    request = [setup.__module__, setup.__name__, arguments, quick]
    whole = run([sys.executable, "-m", "benchmarks.warm", json.dumps(request, default=str)])
    seconds, result = json.loads(whole.output)
    return Timing([replace(whole, seconds=seconds, output=result)])


def in_turns(jobs: dict[str, Callable[[], Run]], repeats: int, rehearse: bool) -> dict[str, Timing]:
    """The rehearsal is not counted: it fills the caches of files, bytecode and Numba."""
    runs: dict[str, list[Run]] = {name: [] for name in jobs}
    finished = set()
    for turn in range(-rehearse, repeats):
        for name, job in jobs.items():
            if name in finished:
                continue
            latest = job()
            if latest.capped or latest.seconds > LONG_RUN:
                finished.add(name)
            if turn >= 0 or name in finished:
                runs[name].append(latest)
    return {name: Timing(made) for name, made in runs.items()}


def run(command: Command, cap: float = 0) -> Run:
    """One whole process. Its peak is the kernel's exact one, or its tree's sum if that is more."""
    environment = dict(os.environ)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    environment.pop("PYTHONUNBUFFERED", None)  # it would charge a system call for each line
    with tempfile.TemporaryDirectory() as folder:
        report, output, errors = (Path(folder, name) for name in ("report", "output", "errors"))
        stopwatch: Command = [sys.executable, "-IS", STOPWATCH, report, str(cap)]
        summed = 0
        with (
            output.open("wb") as stdout,
            errors.open("wb") as stderr,
            subprocess.Popen(
                [*stopwatch, *command], stdout=stdout, stderr=stderr, cwd=SCRIPTS, env=environment
            ) as process,
        ):
            while process.returncode is None:
                try:
                    process.wait(SAMPLING)
                except subprocess.TimeoutExpired:
                    summed = max(summed, _memory_below(process.pid))
        if process.returncode:
            raise RowError(f"could not start {command[0]}")
        seconds, peak, status = map(float, report.read_text().split())
        capped = bool(status) and 0 < cap <= seconds
        if status and not capped:
            last_words = errors.read_text().strip().rpartition("\n")[2]
            raise RowError(f"`{' '.join(map(str, command))}` ended with {status:g}: {last_words}")
        return Run(seconds, max(int(peak), summed), output.read_text(), capped)


def _memory_below(pid: int) -> int:
    total = 0
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total
