"""Reading text, and writing files so that a kill, a full disk or a rival writer loses nothing."""

import json
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from eigenfaces.errors import EigenfacesError, InputError
from eigenfaces.system.locks import holding

FilePath = str | os.PathLike[str]

MAX_TEXT_BYTES = 2**30

_BLOCK_BYTES = 2**20
# Text has hardly any control codes; a tenth of the bytes of compressed data are.
_CONTROL_CODE = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROL_CODES = 0.02


def read_text(path: FilePath, *, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file, with every line end turned into ``\\n``."""
    try:
        with open(path, "rb") as file:
            data = bytearray(file.read(_BLOCK_BYTES))
            if _is_binary(data[:4096]):
                raise InputError(f"{path}: a binary file, where text is expected")
            size = max(os.fstat(file.fileno()).st_size, len(data))
            while size <= max_bytes and (block := file.read(_BLOCK_BYTES)):  # a pipe has no size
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


def _is_binary(start: bytearray) -> bool:
    encoding = json.detect_encoding(start)
    text = start.decode(encoding, "replace")
    # Zeros among the first bytes pass for UTF-16 or UTF-32, which then fails to decode.
    if not encoding.startswith("utf-8") and "\ufffd" in text[:-1]:
        return True
    return len(_CONTROL_CODE.findall(text)) > 1 + _MOST_CONTROL_CODES * len(text)


def cause_of(error: OSError) -> str:
    """The system's words for an error, fit to follow a file name: "permission denied"."""
    words = error.strerror or str(error)
    return words[:1].lower() + words[1:]


def revision_of(path: FilePath) -> str:
    """Changes whenever the file does. Empty while there is none."""
    if not os.path.exists(path):
        return ""
    status = os.stat(path)
    return f"{status.st_ino:x}-{status.st_mtime_ns:x}-{status.st_size:x}"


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


def check_distinct(*paths: FilePath | None) -> None:
    """Refuse one name for two outputs. Capitals do not count, as on Windows and macOS."""
    taken = set()
    for path in filter(None, paths):
        if (place := os.path.realpath(path).casefold()) in taken:
            raise InputError(f"{path}: is named for two outputs; give each its own name")
        taken.add(place)


def check_output(
    path: FilePath,
    kind: str,
    is_of_kind: Callable[[BinaryIO], bool],
    inputs: Iterable[FilePath] = (),
    refusal: type[EigenfacesError] = InputError,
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
    # Opened as if to write, so that a file in use is found before the work.
    with _reporting_write_errors(path), _reporting_use(path), open(path, "r+b") as file:
        if not is_of_kind(file):
            raise refusal(
                f"{path}: exists and is not {kind}, so it is left alone; choose another name"
            )


@contextmanager
def locked(path: FilePath) -> Iterator[None]:
    """Keep other threads and processes that lock or write ``path`` waiting.

    One thread may nest it. The system releases the lock of a process that is killed.
    """
    if _is_stream(path):
        yield
        return
    check_writable(path)
    with ExitStack() as stack:
        with _reporting_write_errors(path):
            stack.enter_context(holding(_companion(path, "lock")))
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
                _sync(file.fileno())
            with _reporting_use(path):
                os.replace(partial, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(partial)
            raise
        _sync_folder(os.path.dirname(target))


def make_private_folder(path: FilePath) -> None:
    """Make a folder that only its owner can enter. One that exists is left as it is."""
    if os.path.lexists(path) and not os.path.isdir(path):
        raise InputError(f"{path}: is a file; give the name of a folder")
    with _reporting_write_errors(path):
        os.makedirs(path, 0o700, exist_ok=True)


@contextmanager
def _reporting_write_errors(path: FilePath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader left, which is no fault to report
    except OSError as error:
        raise InputError(f"{path}: not written: {cause_of(error)}") from error


@contextmanager
def _reporting_use(path: FilePath) -> Iterator[None]:
    """Windows lets nobody replace a file that is open."""
    try:
        yield
    except PermissionError as error:
        raise InputError(
            f"{path}: cannot be replaced ({cause_of(error)}); if a program such as Excel has it "
            "open, close it there"
        ) from error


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


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # whose fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # a share does not offer this
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folder(folder: str) -> None:
    """Make a rename survive a power cut, on the systems that allow it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)
