"""A lock file that has one holder at a time, on a network share too, and leaves no litter."""

import errno
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

lazy from filelock import FileLock, SoftFileLock, Timeout

_NO_FLOCK = (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, errno.ENOSYS)
_LONGEST_WAIT = 600  # seconds, where a lock may outlive its holder; longer than a change takes
_SHARED = 0o666  # other accounts may need the lock too

_held: set[tuple[int, str]] = set()  # by which thread


@contextmanager
def holding(path: str) -> Iterator[None]:
    """Wait for the lock at `path`. One thread may nest this."""
    key = threading.get_ident(), path
    with ExitStack() as stack:
        if key not in _held:
            try:
                stack.enter_context(_system_lock(path))
            except OSError as error:
                if error.errno not in _NO_FLOCK:
                    raise
                _unlink(path)
                stack.enter_context(_lock_by_existence(f"{path}ed"))
            _held.add(key)
            stack.callback(_held.remove, key)
        yield


if sys.platform == "win32":

    @contextmanager
    def _system_lock(path: str) -> Iterator[None]:
        try:
            with FileLock(path):
                yield
        finally:
            _unlink(path)  # which Windows refuses while a rival has it open

else:
    import fcntl

    @contextmanager
    def _system_lock(path: str) -> Iterator[None]:
        """Only the file that is still at `path` counts, since each holder unlinks it.

        filelock tests the count of links instead, but NFS keeps an open file under another name.
        """
        while True:
            with open(_opened(path), "r+b", buffering=0) as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                try:
                    if _is_at(path, file.fileno()):
                        try:
                            yield
                        finally:
                            _unlink(path)
                        return
                finally:
                    fcntl.flock(file, fcntl.LOCK_UN)  # a forked worker may still have it open

    def _opened(path: str) -> int:
        # Creating comes second, as a sticky folder refuses it for another account's file.
        flags = os.O_RDWR | os.O_NOFOLLOW
        while True:
            with suppress(FileNotFoundError):
                return os.open(path, flags)
            with suppress(FileExistsError):
                descriptor = os.open(path, flags | os.O_CREAT | os.O_EXCL, _SHARED)
                with suppress(OSError):  # FAT has no modes
                    os.fchmod(descriptor, _SHARED)
                return descriptor


@contextmanager
def _lock_by_existence(path: str) -> Iterator[None]:
    try:
        held = SoftFileLock(path, mode=_SHARED).acquire(_LONGEST_WAIT)
    except Timeout as error:
        advice = f"Another writer holds it; if none is running, delete {path}"
        raise OSError(errno.EBUSY, advice) from error
    with held:
        yield


def _is_at(path: str, descriptor: int) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(descriptor))
    except FileNotFoundError:
        return False


def _unlink(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
