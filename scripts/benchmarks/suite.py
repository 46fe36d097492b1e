"""Choose the rows, run them, and print the report."""

import argparse
import compileall
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

import eigenfaces
from benchmarks import machine
from benchmarks.bench import Bench
from benchmarks.measure import LONG_RUN, RowError
from benchmarks.results import Result, markdown
from benchmarks.rows import commands, math, processes, scale, sizes, warm, web

GROUPS = {
    module.__name__.rpartition(".")[2]: module
    for module in (processes, warm, sizes, math, commands, web, scale)
}


def run(options: argparse.Namespace) -> int:
    """The exit status is 1 if a row could not be measured. A missed target is only reported."""
    chosen = _choose(options.rows or ["*"])
    if options.list:
        for group, names in chosen.items():
            print(f"{group}: {' '.join(names)}")
        return 0
    for package in Path(eigenfaces.__file__).parent, Path(__file__).parent:
        compileall.compile_dir(package, quiet=2)
    print("# Benchmark\n", *(f"- {line}" for line in machine.describe()), sep="\n")
    print(f"- Method: {_method(options)}", flush=True)
    everything: dict[str, Result] = {}
    failed = []
    with tempfile.TemporaryDirectory(prefix="eigenfaces-benchmark-") as scratch:
        folders = options.shared.resolve(), Path(scratch)
        bench = Bench(*folders, options.repeats, options.quick, options.cap)
        for group, names in chosen.items():
            results = {}
            for name in names:
                print(f"Running {name}", file=sys.stderr, flush=True)
                try:
                    results[name] = GROUPS[group].ROWS[name](bench)
                except RowError as error:
                    results[name] = Result("not measured", [{"Result": str(error)}])
                    failed.append(name)
            table = markdown(results, judge=not options.quick)
            print(f"\n## {GROUPS[group].__doc__}\n{table}", flush=True)
            everything |= results
    targets = [(name, each.met) for name, result in everything.items() for each in result.targets]
    if targets and not options.quick:
        missed = [f"`{name}`" for name, met in targets if not met]
        where = f" Missed or not known in: {', '.join(dict.fromkeys(missed))}." if missed else ""
        print(f"\nTargets met: {len(targets) - len(missed)} of {len(targets)}.{where}")
    if failed:
        print(f"Not measured: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def _choose(patterns: list[str]) -> dict[str, list[str]]:
    rows = [(group, name) for group, module in GROUPS.items() for name in module.ROWS]
    wanted = set()
    for pattern in patterns:
        matches = {row for row in rows if pattern == row[0] or fnmatchcase(row[1], pattern)}
        if not matches:
            sys.exit(f"No row or group is called {pattern!r}; --list prints them")
        wanted |= matches
    chosen: dict[str, list[str]] = {}
    for group, name in sorted(wanted, key=rows.index):
        chosen.setdefault(group, []).append(name)
    return chosen


def _method(options: argparse.Namespace) -> str:
    if options.quick:
        return "`--quick`: small inputs and no warming up, so these figures say nothing of speed."
    return (
        f"the tools take turns. Times are medians of {options.repeats} runs after one that is not "
        f"counted; a run of over {LONG_RUN} s is made once. Memory is the peak resident size over "
        "all processes. Accuracy is rank-1. 1 MB is 10⁶ bytes."
    )
