"""What Windows and macOS do otherwise, shown with mocks."""

import errno
import os
import sys
from unittest.mock import Mock

import pytest

from eigenfaces.errors import InputError
from eigenfaces.sources.folders import walk
from eigenfaces.system.files import atomic_write
from eigenfaces.system.positional import PositionalFile
from eigenfaces.system.printable import quoted

fcntl = pytest.importorskip("fcntl")


def test_a_file_that_another_program_has_open_is_named_and_kept(tmp_path, monkeypatch):
    (path := tmp_path / "seen.csv").write_text("old")
    monkeypatch.setattr(os, "replace", Mock(side_effect=PermissionError(errno.EACCES, "Denied")))
    with pytest.raises(InputError, match=r"seen\.csv: .*Excel"), atomic_write(path) as file:
        file.write(b"new")
    assert os.listdir(tmp_path) == ["seen.csv"] and path.read_text() == "old"


def test_a_junction_back_to_the_root_is_not_followed(tmp_path, monkeypatch):
    (junction := tmp_path / "again").mkdir()
    (junction / "1.jpg").touch()
    monkeypatch.setattr(os.path, "realpath", lambda path: str(path).removesuffix("/again"))
    [(path, _, reason)] = walk(str(tmp_path))
    assert path == str(junction) and "link back" in reason


def test_hints_are_quoted_for_cmd(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    hints = [quoted(each) for each in (r"D:\faces\é.model", "R&D", "my faces\\")]
    assert hints == [r"D:\faces\é.model", '"R&D"', r'"my faces\\"']


def test_no_read_is_too_long_for_macos(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(os, "preadv", lambda _, buffers, __: len(buffers[0]))
    with PositionalFile(tmp_path / "file") as file:
        assert 0 < file.readinto(pytest.importorskip("mmap").mmap(-1, 2**31)) < 2**31


def test_macos_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", asked := Mock())
    with atomic_write(tmp_path / "file") as file:
        file.write(b"new")
    assert [call.args[1] for call in asked.call_args_list] == [51, 51]  # the file and its folder
