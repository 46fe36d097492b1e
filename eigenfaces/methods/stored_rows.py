"""A table too large for memory, kept in a private file that vanishes with the process."""

import tempfile
import threading
import weakref
from collections.abc import Iterable
from copy import copy
from typing import Any

import numpy as np

from eigenfaces.errors import EigenfacesError
from eigenfaces.system.files import cause_of


class StoredRows:
    """Rows (n, d) of float16. A slice is read as an array; an array of indices selects rows.

    The file is read, not mapped, so that its pages do not count as our memory.
    """

    def __init__(self, blocks: Iterable[np.ndarray], length: int) -> None:
        self._length, self._lock = length, threading.Lock()
        try:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self._lock, self._file.close)  # selections share the lock
            count = sum(self._file.write(block.data) for block in blocks) // (2 * length)
            self._file.flush()
        except OSError as error:
            raise EigenfacesError(
                f"{tempfile.gettempdir()}: {cause_of(error)}; make room, or set TMPDIR"
            ) from error
        self._rows = np.arange(count)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._rows), self._length

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: slice | np.ndarray) -> Any:
        if not isinstance(rows, slice):
            selection = copy(self)
            selection._rows = self._rows[rows]
            return selection
        wanted = self._rows[rows]
        block = np.empty((len(wanted), self._length), np.float16)
        with self._lock:
            for row, target in zip(wanted.tolist(), block, strict=True):
                self._file.seek(row * target.nbytes)
                self._file.readinto(target.data)
        return block
