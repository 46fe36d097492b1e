"""A camera's visits as a table that only grows, since they cannot be made again."""

import codecs
import csv
import io
import os
from contextlib import suppress
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import BinaryIO

from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath, atomic_write, cause_of, check_writable, locked
from eigenfaces.tables.records import cells_of
from eigenfaces.video.frames import warn
from eigenfaces.video.visits import Visit

LOG_COLUMNS = [field.name for field in fields(Visit)]
FILE_COLUMNS = LOG_COLUMNS[:-2]  # with no clock times
_HEADER = ",".join(LOG_COLUMNS).encode() + b"\r\n"


class VisitLog:
    """Each row is on the disk at once. While the table cannot be written, as when Excel has it
    open on Windows, rows wait in a file beside it, or failing that in memory."""

    def __init__(self, path: FilePath) -> None:
        self._path = Path(path)
        if self._path.exists() and not (self._path.is_file() or self._path.is_dir()):
            raise InputError(f"{path}: a camera's log must be a file; for a pipe, use --json")
        self._pending = self._path.with_name(f"{self._path.name}.pending")
        _check_log(path)
        _check_log(self._pending)
        self._rows = b""
        self.is_behind = False

    def add(self, visit: Visit) -> None:
        csv.writer(line := io.StringIO()).writerow(cells_of(list(visit.to_json().values())))
        self._rows += line.getvalue().encode()
        self.flush()

    def flush(self) -> None:
        """Write the rows that wait, those of an earlier run too. A failure is only a warning."""
        try:
            with locked(self._pending):
                self._write()
        except (OSError, InputError) as error:
            if not self.is_behind:
                cause = cause_of(error) if isinstance(error, OSError) else str(error)
                place = "memory" if self._rows else self._pending
                warn(
                    f"{self._path}: not written ({cause}); until it can be, visits wait in {place}"
                )
            self.is_behind = True
        else:
            self.is_behind = False

    def _write(self) -> None:
        earlier = self._pending.read_bytes().partition(b"\n")[2] if self._pending.exists() else b""
        try:
            _append(self._path, earlier + self._rows)
        except OSError, InputError:
            _append(self._pending, self._rows)
            self._rows = b""
            raise
        self._rows = b""
        self._pending.unlink(missing_ok=True)


def _check_log(path: FilePath) -> None:
    """Unlike other outputs it may be in use, which must not keep a door from being watched."""
    check_writable(path)
    if os.path.isfile(path) and os.path.getsize(path):
        with open(path, "rb") as file:
            if not _has_header(file):
                raise InputError(
                    f"{path}: exists and is not a table of visits, so it is left alone; "
                    "choose another name"
                )


def _has_header(file: BinaryIO) -> bool:
    """A spreadsheet may have saved it with quotation marks."""
    line = file.readline(4096).removeprefix(codecs.BOM_UTF8).decode(errors="replace")
    return line.strip().replace('"', "").split(",") in (LOG_COLUMNS, FILE_COLUMNS)


def _append(path: Path, rows: bytes) -> None:
    """The file is opened anew each time, since it may have been moved away or saved over."""
    with open(path, "a+b", buffering=0, opener=partial(os.open, mode=0o600)) as file:
        file.seek(0)
        first_line = file.readline(4096)
        # Excel takes a file without a byte-order mark for a local code page.
        is_marked = first_line.startswith(codecs.BOM_UTF8) or not rows.isascii()
        header = codecs.BOM_UTF8 * is_marked + _HEADER
        size = file.seek(0, os.SEEK_END)
        if size:
            file.seek(size - 1)
            rows = rows if file.read(1) == b"\n" else b"\r\n" + rows  # a line cut by a power cut
        if not size or first_line.rstrip() == header.rstrip():
            _write_all(file, rows if size else header + rows, size)
            return
        file.seek(0)
        earlier = file.read()[len(first_line) if _has_header(io.BytesIO(first_line)) else 0 :]
    with atomic_write(path, private=True) as new:
        new.write(header + earlier + rows)


def _write_all(file: io.FileIO, data: bytes, size: int) -> None:
    """On a full disk, leave no half row."""
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except OSError:
        with suppress(OSError):
            file.truncate(size)
        raise
