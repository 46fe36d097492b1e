"""A camera's log, whatever is done to its file."""

import codecs
import csv
import errno
import os
from datetime import UTC, datetime

import pytest

from eigenfaces.errors import InputError
from eigenfaces.video import log
from eigenfaces.video.frames import VideoWarning
from eigenfaces.video.log import LOG_COLUMNS, VisitLog
from eigenfaces.video.visits import Visit

NOON = datetime(2020, 1, 1, 12, tzinfo=UTC)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "visits.csv"


def visit(name):
    return Visit(name, 1.0, 2.0, 25, 0.5, NOON, NOON)


def names(path):
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert header == LOG_COLUMNS
    return [row[0] for row in rows]


def test_it_grows_and_stays_text_and_private(path):
    for name in "ada", None, "=1+1", "Zoë, 李", "bo":
        VisitLog(path).add(visit(name))
    assert names(path) == ["ada", "", "'=1+1", "Zoë, 李", "bo"]
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    assert path.read_bytes().endswith(b",2020-01-01T12:00:00.000+00:00\r\n")
    assert (path.stat().st_mode & 0o077, os.listdir(path.parent)) == (0, [path.name])


@pytest.mark.parametrize("restart", [False, True])
def test_rows_wait_while_a_spreadsheet_locks_it(path, monkeypatch, restart):
    def locking_open(file, mode, **options):
        if file == path and mode != "rb":
            raise PermissionError(errno.EACCES, "Permission denied")
        return open(file, mode, **options)

    (visits := VisitLog(path)).add(visit("ada"))
    with monkeypatch.context() as patch, pytest.warns(VideoWarning, match="pending") as warnings:
        patch.setattr(log, "open", locking_open, raising=False)
        (visits := VisitLog(path)).add(visit("bo"))
        visits.add(visit("Zoë"))
    assert (len(warnings), names(path)) == (1, ["ada"])
    (VisitLog(path) if restart else visits).flush()
    assert (names(path), os.listdir(path.parent)) == (["ada", "bo", "Zoë"], [path.name])


def test_rows_wait_while_the_disk_is_full(path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (visits := VisitLog(path)).add(visit("ada"))
    with monkeypatch.context() as patch, pytest.warns(VideoWarning, match="no space.*memory"):
        patch.setattr(os, "fsync", fail)
        visits.add(visit("bo"))
    visits.add(visit("cy"))
    assert names(path) == ["ada", "bo", "cy"]


def test_a_table_without_clock_times_or_with_a_cut_line_is_continued(path):
    path.write_text("name,start,end,frames,distance\nada,0,1,25,0.5\nbo,1,")
    VisitLog(path).add(visit("cy"))
    assert names(path) == ["ada", "bo", "cy"]


def test_one_that_is_moved_away_begins_again(path):
    (visits := VisitLog(path)).add(visit("ada"))
    old = path.rename(path.with_name("old.csv"))
    visits.add(visit("bo"))
    assert (names(old), names(path)) == (["ada"], ["bo"])


def test_another_table_is_left_alone(path):
    path.write_text("name,phone\n")
    with pytest.raises(InputError, match="left alone"):
        VisitLog(path)
