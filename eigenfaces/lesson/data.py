"""The data file: a lesson's photos as matrices, and its answers, for NumPy to load."""

import os
import zipfile
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

from eigenfaces.errors import InputError
from eigenfaces.lesson.workings import Workings
from eigenfaces.system.files import FilePath, atomic_write, check_output

# The ZIP file's comment, which is its last bytes. A student's own .npz may hold the same arrays.
_SIGNATURE = b"eigenfaces explain --data"


def check_data_path(path: FilePath) -> None:
    check_output(path, "a lesson's data file", _is_signed)
    if not os.fspath(path).lower().endswith(".npz"):
        raise InputError(f"{path}: a lesson's data file is for NumPy, so end its name with .npz")


def write_data(path: FilePath, work: Workings) -> None:
    with atomic_write(path, private=True) as file, zipfile.ZipFile(file, "w") as container:
        container.comment = _SIGNATURE
        for name, array in _arrays(work).items():
            entry = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, so the bytes are always the same
            entry.compress_type = zipfile.ZIP_DEFLATED
            with container.open(entry, "w", force_zip64=True) as member:
                npy.write_array(member, array, allow_pickle=False)


def _arrays(work: Workings) -> dict[str, np.ndarray]:
    gallery, probes, query = work.photos.gallery, work.photos.probes, work.photos.query
    # Grey levels are stored as float64: as uint8, their differences and products would wrap round.
    arrays = {
        "X": gallery.crops.reshape(len(gallery), -1).astype(np.float64),
        "labels": np.array(gallery.names),
        "X_test": probes.crops.reshape(len(probes), -1).astype(np.float64),
        "labels_test": np.array(probes.names),
        "shape": np.array(gallery.crops.shape[1:]),
        "mean": work.space.mean,
        "eigenvalues": work.eigenvalues,
        "eigenfaces": work.space.components,
        "nearest": work.nearest,
    }
    if query:
        arrays["query"] = query.crop.ravel().astype(np.float64)
    return arrays


def _is_signed(file: BinaryIO) -> bool:
    file.seek(max(file.seek(0, os.SEEK_END) - len(_SIGNATURE), 0))
    return file.read() == _SIGNATURE
