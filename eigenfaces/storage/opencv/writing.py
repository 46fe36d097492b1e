"""Write a file that OpenCV 4 and 5 read as an EigenFaceRecognizer."""

import gzip
import os
import re
import zlib
from typing import BinaryIO

import cv2
import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.storage.opencv.recogniser import (
    GZIP_SIGNATURE,
    TOP_NODE,
    Recogniser,
)
from eigenfaces.system.files import FilePath, atomic_write, check_output

_FORMATS = {
    "yml": cv2.FILE_STORAGE_FORMAT_YAML,
    "yaml": cv2.FILE_STORAGE_FORMAT_YAML,
    "xml": cv2.FILE_STORAGE_FORMAT_XML,
}
_HEAD_BYTES = 4096


def write_recogniser(recogniser: Recogniser, path: FilePath) -> None:
    """As YAML or XML, compressed or not, as the name says. Only its owner can read the file."""
    check_output(path, "an OpenCV eigenface model", _holds_eigenfaces)
    found = re.search(rf"\.({'|'.join(_FORMATS)})(\.gz)?$", os.fspath(path).lower())
    if not found:
        raise InputError(f"{path}: the name must end in .yml, .yaml or .xml, with or without .gz")
    try:
        content = _to_text(recogniser, _FORMATS[found[1]]).encode()
    except cv2.error as error:
        raise InputError(f"{path}: OpenCV cannot write this model: {error.err}") from error
    with atomic_write(path, private=True) as file:
        file.write(gzip.compress(content, 1, mtime=0) if found[2] else content)


def _holds_eigenfaces(file: BinaryIO) -> bool:
    head = file.read(_HEAD_BYTES)
    try:
        if head.startswith(GZIP_SIGNATURE):
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES)
    except zlib.error:
        return False
    return TOP_NODE.encode() in head


def _to_text(recogniser: Recogniser, file_format: int) -> str:
    storage = cv2.FileStorage("", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY | file_format)

    def write_matrix(name: str, values: np.ndarray) -> None:
        storage.write(name, np.ascontiguousarray(values, np.float64))

    storage.startWriteStruct(TOP_NODE, cv2.FILE_NODE_MAP)
    storage.write("threshold", float(recogniser.threshold))
    storage.write("num_components", len(recogniser.eigenvalues))
    write_matrix("mean", recogniser.mean[None])
    write_matrix("eigenvalues", recogniser.eigenvalues[:, None])
    write_matrix("eigenvectors", recogniser.eigenvectors)
    storage.startWriteStruct("projections", cv2.FILE_NODE_SEQ)
    for projection in recogniser.projections:
        write_matrix("", projection[None])
    storage.endWriteStruct()
    # A column: OpenCV 4 has no one-dimensional matrices.
    storage.write("labels", np.array(recogniser.labels, np.int32)[:, None])
    storage.startWriteStruct("labelsInfo", cv2.FILE_NODE_SEQ)
    for label, name in sorted(recogniser.names.items()):
        storage.startWriteStruct("", cv2.FILE_NODE_MAP)
        storage.write("label", label)
        storage.write("value", _as_string(name))
        storage.endWriteStruct()
    storage.endWriteStruct()
    storage.endWriteStruct()
    return storage.releaseAndGetString()


def _as_string(name: str) -> str:
    """FileStorage takes a name in quotes for one that is escaped already, and YAML's `true`,
    `false` and `null` for values. A space before them keeps them text."""
    quoted = name[0] == name[-1] and name[0] in "\"'"
    return f" {name}" if quoted or name in ("true", "false", "null") else name
