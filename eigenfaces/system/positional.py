"""A file that forked processes can read side by side."""

import io
import os
from typing import Any

from eigenfaces.system.files import FilePath

_MOST_AT_ONCE = 2**30  # bytes; macOS refuses a read of 2 GiB


class PositionalFile(io.RawIOBase):
    """Keeps its position in Python, where a fork copies it. The system's own would be shared."""

    def __init__(self, path: FilePath) -> None:
        self._file = open(path, "rb", buffering=0)  # noqa: SIM115
        self._position = 0

    def readinto(self, buffer: Any) -> int:
        count = os.preadv(self._file.fileno(), [memoryview(buffer)[:_MOST_AT_ONCE]], self._position)
        self._position += count
        return count

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = 0, self._position, os.fstat(self._file.fileno()).st_size
        if origins[whence] + offset < 0:
            raise OSError("a position before the start of the file")
        self._position = origins[whence] + offset
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        if hasattr(self, "_file"):  # also called if opening failed
            self._file.close()
        super().close()
