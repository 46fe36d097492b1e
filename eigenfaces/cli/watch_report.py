"""What `watch` prints and logs."""

import argparse
import sys
from collections import Counter
from dataclasses import astuple
from pathlib import Path

from eigenfaces.cli.output import print_json, print_line, remark
from eigenfaces.recognition.wording import distance_text
from eigenfaces.system.printable import counted
from eigenfaces.tables.records import check_records_path, write_records
from eigenfaces.video.log import FILE_COLUMNS, VisitLog
from eigenfaces.video.visits import Event, Visit

_FILE_ROW = "{:>10}  {:>10}  {:>7}  {:>8}  {}"
_CAMERA_ROW = "{:>19}  {:>8}  {:>7}  {:>8}  {}"  # fixed, since its rows come one at a time
_RETRY_EVERY = 5.0  # seconds, for a log that could not be written


class Report:
    """A camera's visits are reported as they end. A file's table waits, to be in order of time."""

    def __init__(self, options: argparse.Namespace, is_live: bool, inputs: list[str]) -> None:
        self._options, self._is_live = options, is_live
        self._log = VisitLog(options.csv) if options.csv and is_live else None
        if options.csv and not is_live:
            check_records_path(options.csv, FILE_COLUMNS, inputs)
        self._is_table = not (options.json or options.events)
        self._has_header = False
        self._visits: list[Visit] = []
        self._names: Counter[str | None] = Counter()
        self._next_try = 0.0
        # A closed pipe or terminal. It is not raised at once, so that the log gets every visit.
        self.failure: OSError | None = None

    def tick(self, seconds: float) -> None:
        if self._log and seconds >= self._next_try:
            if self._log.is_behind or not self._next_try:
                self._log.flush()
            self._next_try = seconds + _RETRY_EVERY

    def add(self, event: Event, snapshot: Path | None) -> None:
        if event.kind == "leave":
            self._names[event.name] += 1
            if self._log:
                self._log.add(event.visit)
            if not self._is_live:
                self._visits.append(event.visit)
        try:
            self._print(event, snapshot)
        except OSError as error:
            self.failure = error

    def close(self) -> None:
        visits = sorted(self._visits, key=lambda visit: visit.start)
        if self._log:
            self._log.flush()
        elif self._options.csv:
            rows = (astuple(visit)[: len(FILE_COLUMNS)] for visit in visits)
            write_records(self._options.csv, FILE_COLUMNS, rows)
        if self._is_table and not self.failure:
            for visit in visits:
                self._print_row(visit)
            sys.stdout.flush()
            remark(_summary(self._names))

    def _print(self, event: Event, snapshot: Path | None) -> None:
        if self._options.events:
            print_json(event.to_json() | {"snapshot": snapshot and str(snapshot)})
        elif event.kind == "leave" and self._options.json:
            print_json(event.visit.to_json())
        elif event.kind == "leave" and self._is_live:
            self._print_row(event.visit)
        sys.stdout.flush()

    def _print_row(self, visit: Visit) -> None:
        row = _CAMERA_ROW if self._is_live else _FILE_ROW
        if not self._has_header:
            print_line(row.format("start", "end", "frames", "distance", "name"))
            self._has_header = True
        if visit.start_time and visit.end_time:
            times = f"{visit.start_time:%Y-%m-%d %H:%M:%S}", f"{visit.end_time:%H:%M:%S}"
        else:
            times = _elapsed(visit.start), _elapsed(visit.end)
        name = visit.name or "(unknown)"
        print_line(row.format(*times, visit.frames, distance_text(visit.distance), name))


def _elapsed(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


def _summary(names: Counter[str | None]) -> str:
    if not names:
        return "No face was seen."
    people, visits, unknown = len(names.keys() - {None}), names.total(), names[None]
    known = f"{visits - unknown:,} by {counted(people, 'known person', 'known people')}"
    return f"{counted(visits, 'visit')}: {known}, {unknown:,} unknown."
