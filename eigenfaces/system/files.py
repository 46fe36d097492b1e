"""Reading text, and writing files so that a kill, a full disk or a rival writer loses nothing."""

import json
import os
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from eigenfaces.errors import InputError

FilePath = str | os.PathLike[str]

MAX_TEXT_BYTES = 2**30

_held_locks: set[tuple[int, str]] = set()  # (thread, lock file)


def read_text(path: FilePath, *, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file, with every line end turned into ``\\n``."""
    try:
        with open(path, "rb") as file:
            data = bytearray()
            size = os.fstat(file.fileno()).st_size
            while size <= max_bytes and (block := file.read(2**20)):  # a pipe has no size
                data += block
                size = max(size, len(data))
        if size > max_bytes:
            raise InputError(f"{path}: larger than the limit of {max_bytes >> 20:,} MiB; split it")
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InputError(f"{path}: {cause_of(error)}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def cause_of(error: OSError) -> str:
    """The system's words for an error, fit to follow a file name: "permission denied"."""
    words = error.strerror or str(error)
    return words[:1].lower() + words[1:]


def check_writable(path: FilePath) -> None:
    """Refuse an output path that cannot be written, before any work is spent on it."""
    target = os.path.realpath(path)
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):
        raise InputError(f"{path}: is a folder; give the name of a file to write")
    if _is_stream(path):
        return
    folder = os.path.dirname(target)
    if not os.path.isdir(folder):
        raise InputError(f"{path}: its folder does not exist; create it first")
    if not os.access(folder, os.W_OK):
        raise InputError(f"{path}: its folder is read-only; write somewhere else")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise InputError(f"{path}: is read-only; write somewhere else")


def check_output(
    path: FilePath,
    kind: str,
    is_of_kind: Callable[[BinaryIO], bool],
    inputs: Iterable[FilePath] = (),
) -> None:
    """Let an output replace only an earlier one of its `kind`, such as "a report", and no input.

    Knowing the inputs is not enough: `--plot *.png` makes the first photo the output, and it is
    then no input.
    """
    check_writable(path)
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    if any(os.path.exists(each) and os.path.samefile(path, each) for each in inputs):
        raise InputError(f"{path}: is also an input; choose another name")
    with _reporting_write_errors(path), open(path, "rb") as file:
        if not is_of_kind(file):
            raise InputError(
                f"{path}: exists and is not {kind}, so it is left alone; choose another name"
            )


@contextmanager
def locked(path: FilePath) -> Iterator[None]:
    """Keep other threads and processes that lock or write ``path`` waiting.

    One thread may nest it. The system releases the lock of a process that is killed.
    """
    lock_file = _companion(path, "lock")
    holder = (threading.get_ident(), lock_file)
    if holder in _held_locks or _is_stream(path):
        yield
        return
    check_writable(path)
    with ExitStack() as stack:
        with _reporting_write_errors(path):
            stack.enter_context(_holding(lock_file))
        stack.callback(_held_locks.discard, holder)
        _held_locks.add(holder)
        yield


@contextmanager
def atomic_write(path: FilePath, *, private: bool = False) -> Iterator[BinaryIO]:
    """Give a binary file that replaces ``path`` once it is whole and on the disk.

    A new ``private`` file is for its owner only. A file that had content keeps its mode.
    """
    with locked(path), _reporting_write_errors(path):
        if _is_stream(path):
            with open(path, "wb") as stream:
                yield stream
            return
        target = os.path.realpath(path)
        # One fixed name, safe under the lock, so each save clears what a killed one left.
        partial = _companion(path, "partial")
        with suppress(FileNotFoundError):
            os.unlink(partial)
        mode = 0o600 if private else 0o666
        try:
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                _inherit_access(target, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(partial, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(partial)
            raise
        _sync_folder(os.path.dirname(target))


@contextmanager
def _holding(lock_file: str) -> Iterator[None]:
    # Importing filelock takes longer than saving a small model, so it serves Windows alone.
    if sys.platform == "win32":
        from filelock import FileLock

        with FileLock(lock_file):
            yield
        return
    import fcntl

    while True:
        descriptor = os.open(lock_file, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        try:
            with suppress(OSError):  # other accounts may need the lock too
                if os.fstat(descriptor).st_nlink == 1:
                    os.fchmod(descriptor, 0o666)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            # Each holder removes the file, so the one that we waited for may have lost its name.
            if _is_named(descriptor, lock_file):
                try:
                    yield
                finally:
                    with suppress(OSError):
                        os.unlink(lock_file)
                    fcntl.flock(descriptor, fcntl.LOCK_UN)  # a forked child may keep it open
                return
        finally:
            os.close(descriptor)


def _is_named(descriptor: int, path: str) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), os.stat(path))
    except FileNotFoundError:
        return False


@contextmanager
def _reporting_write_errors(path: FilePath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader left, which is no fault to report
    except OSError as error:
        raise InputError(f"{path}: not written: {cause_of(error)}") from error


def _companion(path: FilePath, suffix: str) -> str:
    folder, name = os.path.split(os.path.realpath(path))
    # Cut to fit any file system's 255 bytes. Names that then agree merely share a lock.
    return os.path.join(folder, f".{name[:60]}.{suffix}")


def _is_stream(path: FilePath) -> bool:
    """Whether ``path`` is a pipe or a device, which is written to and never replaced."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _inherit_access(old: str, new: str) -> None:
    try:
        status = os.stat(old)
    except FileNotFoundError:
        return
    if status.st_size == 0:
        return  # a placeholder, whose mode nobody chose
    if hasattr(os, "chown"):
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(new, owner, group)
    with suppress(OSError):  # FAT has no modes
        os.chmod(new, stat.S_IMODE(status.st_mode))


def _sync_folder(folder: str) -> None:
    """Make a rename survive a power cut, on the systems that allow it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
