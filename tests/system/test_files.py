import os
import random
import signal
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from eigenfaces.errors import InputError
from eigenfaces.system.files import (
    atomic_write,
    check_writable,
    locked,
    make_private_folder,
    read_text,
)

PREAMBLE = """
import os, signal, sys
import filelock
from pathlib import Path
from eigenfaces.system.files import atomic_write, locked
path = Path(sys.argv[1])
"""


def start(script, *arguments):
    command = [sys.executable, "-c", PREAMBLE + script, *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def write(path, data, **options):
    with atomic_write(path, **options) as file:
        file.write(data)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "équipe 团队.model"
    path.write_bytes(b"old")
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_text_is_the_same_in_each_unicode_encoding(path, encoding):
    path.write_bytes("a;Zoë\r\nb;李\rc\n".encode(encoding))
    assert read_text(path) == "a;Zoë\nb;李\nc\n"


def test_text_in_another_encoding_is_refused_with_its_line(path):
    path.write_bytes("a\nZoë\n".encode("cp1252"))
    with pytest.raises(InputError, match="line 2: not UTF-8"):
        read_text(path)


def test_text_is_bounded_even_where_it_has_no_size(path):
    assert read_text(path, max_bytes=3) == "old"
    with subprocess.Popen("yes", stdout=subprocess.PIPE) as endless:
        for source in path, f"/dev/fd/{endless.stdout.fileno()}":
            with pytest.raises(InputError, match="larger than the limit"):
                read_text(source, max_bytes=2)


@pytest.mark.parametrize("start", [b"", b"\0\1", b"\0\0\0\1", b"\x7fELF", bytes(5000)])
def test_a_binary_file_is_not_called_text_in_another_encoding(path, start):
    path.write_bytes(start + random.Random(0).randbytes(5000))
    with pytest.raises(InputError, match="a binary file"):
        read_text(path)


def test_a_new_folder_is_private_and_a_file_is_no_folder(path):
    make_private_folder(path.parent / "faces")
    assert mode_of(path.parent / "faces") == 0o700
    with pytest.raises(InputError, match="is a file"):
        make_private_folder(path)


def test_missing_text_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        read_text(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    ("name", "cause"), [("", "is a folder"), ("new/", "is a folder"), ("a/b", "does not exist")]
)
def test_a_path_that_cannot_be_written_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        check_writable(f"{tmp_path}/{name}")


def test_the_old_content_stays_until_the_new_is_whole(path):
    with atomic_write(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == b"new"
    assert list(path.parent.iterdir()) == [path]


def test_an_interrupt_leaves_the_old_file_alone(path):
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_a_private_file_is_private_from_its_first_byte(tmp_path):
    with atomic_write(tmp_path / "new", private=True) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
    assert mode_of(tmp_path / "new") == 0o600


@pytest.mark.parametrize(("content", "mode"), [(b"old", 0o640), (b"", 0o600)])
def test_a_mode_is_kept_unless_the_file_was_a_placeholder(path, content, mode):
    path.write_bytes(content)
    path.chmod(0o640)
    write(path, b"new", private=True)
    assert mode_of(path) == mode


def test_a_link_stays_a_link(path):
    link = path.with_name("link")
    link.symlink_to(path)
    write(link, b"new")
    assert link.is_symlink()
    assert path.read_bytes() == b"new"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_bytes)
        write(pipe, b"new")
    assert received.result() == b"new"
    assert pipe.is_fifo()


def test_the_longest_name_can_be_written(tmp_path):
    path = tmp_path / ("😀" * 63)
    write(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_full_disk_keeps_the_old_file(path):
    script = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
with atomic_write(path) as file:
    file.write(bytes(int(sys.argv[2])))
"""
    for size in 2000, 10**6:  # the first fails only when it is flushed
        assert "not written: file too large" in start(script, path, size).communicate()[1]
        assert path.read_bytes() == b"old"
        assert list(path.parent.iterdir()) == [path]


def test_a_kill_before_any_system_call_leaves_one_version_and_no_pile(path):
    script = """
calls = 0
def count(frame, event, function):
    global calls
    if event == "c_call" and function.__name__ in (
        "open", "flock", "unlink", "chmod", "write", "flush", "fsync", "replace", "close"
    ):
        calls += 1
        if calls == int(sys.argv[2]):
            os.kill(os.getpid(), signal.SIGKILL)
sys.setprofile(count)
with atomic_write(path) as file:
    file.write(b"n" * 10000)
    file.write(b"ew")
"""
    found = set()
    for call in range(1, 100):
        path.write_bytes(b"old")
        process = start(script, path, call)
        assert not process.communicate()[1]
        if process.returncode != -signal.SIGKILL:
            break
        found.add(path.read_bytes())
        assert len(list(path.parent.iterdir())) <= 3
    assert found == {b"old", b"n" * 10000 + b"ew"}
    assert list(path.parent.iterdir()) == [path]


# A share may have no flock, and NFS keeps a file that is unlinked while open under another name.
WITHOUT_FLOCK = """
import errno, fcntl
def refuse(*_):
    raise OSError(errno.{}, "no locks")
fcntl.flock = refuse
"""
AS_ON_NFS = """
import uuid
unlink, aside = os.unlink, path.parent.parent
os.unlink = lambda name: (
    os.rename(name, aside / uuid.uuid4().hex) if name.endswith(".lock") else unlink(name)
)
"""


@pytest.mark.parametrize(
    "system",
    ["", WITHOUT_FLOCK.format("ENOLCK"), WITHOUT_FLOCK.format("EOPNOTSUPP"), AS_ON_NFS],
    ids=["local", "ENOLCK", "EOPNOTSUPP", "NFS"],
)
def test_rival_processes_and_threads_lose_no_change(path, system):
    script = (
        system
        + """
from threading import Thread
def add():
    for _ in range(15):
        with locked(path):
            count = int(path.read_bytes())
            with atomic_write(path) as file:
                file.write(b"%d" % (count + 1))
Thread(target=add).start()
add()
"""
    )
    path.write_bytes(b"0")
    for process in [start(script, path) for _ in range(3)]:
        assert not process.communicate()[1]
    assert path.read_bytes() == b"90"
    assert list(path.parent.iterdir()) == [path]


def test_a_lock_holds_back_writers_of_that_file_alone(path):
    rival = threading.Thread(target=write, args=(path, b"rival"))
    with locked(path), ThreadPoolExecutor() as pool:
        rival.start()
        pool.submit(write, path.with_name("other"), b"other").result()
        rival.join(0.05)
        assert path.read_bytes() == b"old"
    rival.join()
    assert path.read_bytes() == b"rival"


def test_an_error_under_the_lock_is_not_blamed_on_the_file(path):
    with pytest.raises(FileNotFoundError), locked(path):
        path.with_name("gone").read_bytes()
    assert list(path.parent.iterdir()) == [path]
