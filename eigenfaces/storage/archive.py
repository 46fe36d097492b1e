"""The model's container: an uncompressed ``.npz`` file of a JSON header and named arrays.

The first member, ``eigenfaces_header``, is one byte string of JSON. It holds ``format``,
``version``, the names of the ``arrays`` and the caller's header as ``model``. The CRC-32 that ZIP
keeps for each member is checked whenever the member is read.
"""

import io
import json
import math
import os
import struct
import threading
import weakref
import zipfile
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.lib import format as npy

from eigenfaces.errors import ModelFileError, NewerModelError
from eigenfaces.system.files import FilePath, atomic_write, cause_of, check_output, locked
from eigenfaces.system.positional import PositionalFile

FORMAT_NAME = "eigenfaces model"
FORMAT_VERSION = 3
MAX_MODEL_BYTES = 32 * 2**30
MAX_HEADER_BYTES = 2**29

_HEADER = "eigenfaces_header"
_ZIP_SIGNATURE = b"PK\x03\x04"
_FIRST_NAME_OFFSET = 30  # where a ZIP file names its first member


class _Member(NamedTuple):
    entry: zipfile.ZipInfo
    shape: tuple[int, ...]
    fortran_order: bool
    dtype: np.dtype
    start: int  # of the values, in bytes from the start of the member


def write_archive(path: FilePath, header: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Save atomically, for the owner only. The same content always gives the same bytes."""
    if _HEADER in arrays:
        raise ValueError(f"the array name {_HEADER!r} is taken")
    names = sorted(arrays)
    envelope = {"format": FORMAT_NAME, "version": FORMAT_VERSION, "arrays": names, "model": header}
    text = json.dumps(envelope, sort_keys=True).encode()
    members = {_HEADER: np.array(text)} | {name: np.asarray(arrays[name]) for name in names}
    _check_size(path, len(text), MAX_HEADER_BYTES)
    _check_size(path, sum(array.nbytes for array in members.values()), MAX_MODEL_BYTES)
    with locked(path):
        check_replaceable(path)
        with atomic_write(path, private=True) as file, zipfile.ZipFile(file, "w") as container:
            for name, array in members.items():
                entry = zipfile.ZipInfo(f"{name}.npy")  # dated 1980
                entry.create_system = 3  # the same on every system
                with container.open(entry, "w", force_zip64=True) as member:
                    # Unlike `npy.write_array`, this makes no copy of the values.
                    layout = npy.header_data_from_array_1_0(array)
                    npy.write_array_header_1_0(member, layout)
                    values = array.ravel("F" if layout["fortran_order"] else "C")
                    member.write(values.view(np.uint8).data)


def check_replaceable(path: FilePath) -> None:
    """Refuse a path that cannot be written, or that holds anything but a model, whole or not."""
    check_output(path, "a model", _names_our_header, refusal=ModelFileError)
    if os.path.exists(path) and not os.path.isfile(path):  # a model is read back, so no pipe
        raise ModelFileError(f"{path}: is not a regular file; choose another name for the model")


class Archive:
    """An open model file. It goes on reading the same version if the file is replaced."""

    def __init__(self, path: FilePath, only: Container[str] | None = None) -> None:
        """With `only` some arrays, damage to the others does not matter."""
        self.path = path
        self._lock = threading.Lock()
        if not _was_a_model(path):
            what = "not a model" if os.path.getsize(path) else "empty, not a model"
            raise ModelFileError(f"{path}: {what}; make one with `eigenfaces train`")
        _check_size(path, os.path.getsize(path), MAX_MODEL_BYTES + 2**20)
        with self._reporting_damage():
            self._file = _open_file(path)
            self._close = weakref.finalize(self, self._file.close)
            self._container = zipfile.ZipFile(self._file)
            header = self._survey([_HEADER], MAX_HEADER_BYTES)[_HEADER]
            envelope = json.loads(self._read(header).item())
            self._check_format(envelope)
            self.version: int = envelope["version"]
            self.header: dict[str, Any] = dict(envelope["model"])
            self.names: tuple[str, ...] = tuple(
                n for n in envelope["arrays"] if not only or n in only
            )
            self._members = self._survey(self.names, MAX_MODEL_BYTES)

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> np.ndarray:
        """Read one array from the file, anew on each call, and check its checksum."""
        if name not in self.names:
            raise self._damaged(f"it has no array {name!r}")
        with self._lock, self._reporting_damage():
            return self._read(self._members[name])

    def verify(self) -> None:
        """Check the checksum of every array, in little memory."""
        for name in self.names:
            with self._lock, self._reporting_damage(), self._container.open(f"{name}.npy") as data:
                while data.read(2**20):
                    pass

    def close(self) -> None:
        """Let go of the file now, rather than when this object is collected."""
        self._close()

    def _read(self, member: _Member) -> np.ndarray:
        entry = member.entry
        if entry.compress_type != zipfile.ZIP_STORED:  # someone packed the file anew
            with self._container.open(entry) as packed:
                return npy.read_array(packed, allow_pickle=False)
        # Straight into the array: reading through zipfile takes several times as long.
        _seek_member(self._file, entry.header_offset)
        data = np.empty(entry.file_size, np.uint8)
        if self._file.readinto(data.data) != len(data) or zlib.crc32(data.data) != entry.CRC:
            raise self._damaged()
        values = data[member.start :].view(member.dtype)
        return values.reshape(member.shape, order="F" if member.fortran_order else "C")

    def _check_format(self, envelope: dict[str, Any]) -> None:
        if envelope["format"] != FORMAT_NAME:
            raise ModelFileError(f"{self.path}: not a model; make one with `eigenfaces train`")
        if envelope["version"] > FORMAT_VERSION:
            raise NewerModelError(
                f"{self.path}: has the newer format {envelope['version']}, and this release reads "
                f"up to {FORMAT_VERSION}; upgrade eigenfaces"
            )

    def _survey(self, names: Iterable[str], limit: int) -> dict[str, _Member]:
        """Compare each array's shape with the limit and its member, before memory is taken."""
        members, total = {}, 0
        for name in names:
            entry = self._container.getinfo(f"{name}.npy")
            with self._container.open(entry) as data:
                npy.read_magic(data)
                member = _Member(entry, *npy.read_array_header_1_0(data), data.tell())
            size = math.prod(member.shape) * member.dtype.itemsize
            total += size
            _check_size(self.path, total, limit)
            if member.start + size != entry.file_size:
                raise self._damaged(f"{name!r} does not have the size that it claims")
            members[name] = member
        return members

    def _damaged(self, detail: str = "") -> ModelFileError:
        detail = f" ({detail})" if detail else ""
        return ModelFileError(
            f"{self.path}: the model is damaged or cut short{detail}; restore a copy or train again"
        )

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except ModelFileError:
            raise
        except MemoryError as error:
            raise ModelFileError(f"{self.path}: too large for the free memory") from error
        except Exception as error:  # on damaged data, zipfile and NumPy raise errors of every class
            raise self._damaged() from error


def salvaged_envelope(path: FilePath) -> Any:
    """The first member of a damaged file, unchecked. Raises errors of any class."""
    with open(path, "rb") as file:
        _seek_member(file, 0)
        npy.read_magic(file)
        _, _, dtype = npy.read_array_header_1_0(file)
        return json.loads(file.read(min(dtype.itemsize, MAX_HEADER_BYTES)))


def _seek_member(file: BinaryIO | io.BufferedIOBase, header_offset: int) -> None:
    file.seek(header_offset + _FIRST_NAME_OFFSET - 4)
    name_length, extra_length = struct.unpack("<HH", file.read(4))
    file.seek(name_length + extra_length, os.SEEK_CUR)


def _open_file(path: FilePath) -> io.BufferedIOBase:
    if os.name == "nt":  # Windows cannot replace a file that is open
        with open(path, "rb") as file:
            return io.BytesIO(file.read())
    return io.BufferedReader(PositionalFile(path))


def _was_a_model(path: FilePath) -> bool:
    if os.path.exists(path) and not os.path.isfile(path):
        what = "a folder" if os.path.isdir(path) else "a pipe or a device"
        raise ModelFileError(f"{path}: is {what}, not a model file")
    try:
        with open(path, "rb") as file:
            return _names_our_header(file)
    except FileNotFoundError as error:
        raise ModelFileError(f"{path}: no such file; make it with `eigenfaces train`") from error
    except OSError as error:
        raise ModelFileError(f"{path}: {cause_of(error)}") from error


def _names_our_header(file: BinaryIO) -> bool:
    """Either end of the file will do, so that damage to one end is told apart."""
    name = f"{_HEADER}.npy"
    head = file.read(_FIRST_NAME_OFFSET + len(name))
    if head.startswith(_ZIP_SIGNATURE) and name.encode().startswith(head[_FIRST_NAME_OFFSET:]):
        return True
    try:
        with zipfile.ZipFile(file) as container:
            return name in container.namelist()
    except Exception:
        return False


def _check_size(path: FilePath, size: int, limit: int) -> None:
    if size > limit:
        what = "a model" if limit > MAX_HEADER_BYTES else "a model's header"
        raise ModelFileError(
            f"{path}: {size / 2**30:,.1f} GiB is past the limit of {limit / 2**30:.3g} GiB for "
            f"{what}; train on fewer or smaller images"
        )
