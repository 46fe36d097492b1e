"""Choose the rows, run them, and print the report."""

import argparse
import compileall
import fnmatch
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import machine
from benchmarks.bench import Bench
from benchmarks.measure import LONG_RUN, RowError
from benchmarks.results import HEADER, Line, markdown
from benchmarks.rows import albums, classic, commands, default, math, scale, video, web

import eigenfaces

GROUPS = {
    module.__name__.rpartition(".")[2]: module.ROWS
    for module in (default, albums, video, web, commands, classic, math, scale)
}
ROWS = {name: row for rows in GROUPS.values() for name, row in rows.items()}
USUAL = [group for group in GROUPS if group != "scale"]  # which alone takes minutes


def run(options: argparse.Namespace) -> int:
    """The exit status is 1 if a row could not be measured."""
    if options.list:
        for group, rows in GROUPS.items():
            print(f"{group}: {' '.join(rows)}")
        return 0
    chosen = _choose(options.rows or USUAL)
    for package in Path(eigenfaces.__file__).parent, Path(__file__).parent:
        compileall.compile_dir(package, quiet=2)
    print(*(f"- {line}" for line in [*machine.describe(), _runs(options)]), "", sep="\n")
    print(markdown(HEADER), flush=True)
    failed = []
    with tempfile.TemporaryDirectory(prefix="eigenfaces-benchmark-") as scratch:
        folders = options.shared.resolve(), Path(scratch)
        dlib = options.dlib and options.dlib.absolute()
        bench = Bench(*folders, options.repeats, options.quick, options.cap, dlib)
        for name in chosen:
            print(f"{time.strftime('%X')} {name}", file=sys.stderr, flush=True)
            try:
                lines = ROWS[name](bench)
            except RowError as error:
                lines = [Line(name, result=f"not measured: {error}")]
                failed.append(name)
            print(markdown(lines), flush=True)
    if failed:
        print(f"Not measured: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def _choose(patterns: list[str]) -> list[str]:
    wanted: set[str] = set()
    for pattern in patterns:
        if not (matches := GROUPS.get(pattern) or fnmatch.filter(ROWS, pattern)):
            sys.exit(f"No row or group is called {pattern!r}; --list prints them")
        wanted.update(matches)
    return [name for name in ROWS if name in wanted]


def _runs(options: argparse.Namespace) -> str:
    if options.quick:
        return "`--quick`: small inputs and no warming up, so these figures say nothing of speed"
    return (
        f"Runs: the median of {options.repeats}, in turns, after one that is not counted; "
        f"a run of over {LONG_RUN} s is made once"
    )
