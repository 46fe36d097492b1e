"""Choose the rows, run them, and print the report."""

import argparse
import fnmatch
import sys
import tempfile
from pathlib import Path

from scripts.benchmarks import report
from scripts.benchmarks.bench import Bench
from scripts.benchmarks.rows import (
    camera,
    commands,
    group_photo,
    math,
    recognition,
    scale,
    tags,
    video,
)
from scripts.benchmarks.timing import LONG_RUN, RowError

GROUPS: dict[str, dict] = {
    "default": recognition.DEFAULT_ROWS | {"camera-photo": camera.from_python},
    "albums": {
        "group-photo": group_photo.identify,
        "album": commands.on_an_album,
        "tags": tags.write_and_learn,
    },
    "video": {"watch": video.watch},
    "web": {"web-requests": camera.from_the_server},
    "commands": {"orl-commands": commands.on_orl, "math-command": commands.on_a_table},
    "classic": recognition.CLASSIC_ROWS,
    "math": math.ROWS,
    "scale": {"train-60000": scale.train},
}
ROWS = {name: row for rows in GROUPS.values() for name, row in rows.items()}
USUAL = [group for group in GROUPS if group != "scale"]  # which alone takes minutes


def run(options: argparse.Namespace) -> int:
    """The exit status is 1 if a row could not be measured."""
    if options.list:
        for group, rows in GROUPS.items():
            print(f"{group}: {' '.join(rows)}")
        return 0
    chosen = {name for pattern in options.rows or USUAL for name in _matching(pattern)}
    repeats = 1 if options.quick else options.repeats
    runs = (
        "`--quick` uses small inputs and no warming up, so these figures say nothing of speed"
        if options.quick
        else f"the median of {repeats}, in turns, after one that is not counted; "
        f"a run of over {LONG_RUN} s is made once"
    )
    print(f"{report.machine()}\n- Runs: {runs}\n\n{report.HEADER}", flush=True)
    shared, dlib = options.shared.resolve(), options.dlib and options.dlib.absolute()
    status = 0
    for name in filter(chosen.__contains__, ROWS):
        with tempfile.TemporaryDirectory(prefix="eigenfaces-benchmark-") as scratch:
            try:
                for line in ROWS[name](Bench(shared, Path(scratch), repeats, options.quick, dlib)):
                    print(line, flush=True)
            except RowError as error:
                print(f"{name} was not measured: {error}", file=sys.stderr)
                status = 1
    return status


def _matching(pattern: str) -> list[str]:
    if not (names := GROUPS.get(pattern) or fnmatch.filter(ROWS, pattern)):
        sys.exit(f"No row or group is called {pattern!r}; --list prints them")
    return list(names)
