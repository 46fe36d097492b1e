"""Read an EigenFaceRecognizer's file, which may be damaged or of another kind."""

import gzip
import math
import os
import zlib
from typing import Any

import cv2
import numpy as np

from eigenfaces.errors import ModelFileError
from eigenfaces.storage.opencv.recogniser import (
    GZIP_SIGNATURE,
    NO_THRESHOLD,
    TOP_NODE,
    Recogniser,
)
from eigenfaces.system.files import FilePath, cause_of

MAX_OPENCV_BYTES = 2**31

_OTHER_RECOGNISERS = {"opencv_lbphfaces": "an LBPH", "opencv_fisherfaces": "a Fisherfaces"}
_MATRIX_FIELDS = (["cols", "data", "dt", "rows"], ["data", "dt", "sizes"])


def read_recogniser(path: FilePath) -> Recogniser:
    storage = cv2.FileStorage()
    try:
        storage.open(_text_of(path), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        root = storage.root()
        for name, kind in _OTHER_RECOGNISERS.items():
            if not root.getNode(name).empty():
                raise ModelFileError(
                    f"{path}: is {kind} model, and only an EigenFaceRecognizer can be imported; "
                    "run `eigenfaces train` on the same photos"
                )
        top = root.getNode(TOP_NODE)
        return _parse(root if top.empty() else top)  # old files have no top node
    except ModelFileError:
        raise
    except (cv2.error, ValueError) as error:
        detail = f" ({error})" if type(error) is ValueError else ""
        raise ModelFileError(
            f"{path}: damaged, cut short or not an EigenFaceRecognizer{detail}; "
            "save it again with OpenCV's `write`"
        ) from error
    finally:
        storage.release()


def _text_of(path: FilePath) -> str:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            packed = file.peek().startswith(GZIP_SIGNATURE)
            source, data = gzip.GzipFile(fileobj=file) if packed else file, bytearray()
            while size <= MAX_OPENCV_BYTES and (block := source.read(2**20)):
                data += block
                size = max(size, len(data))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError("it cannot be unpacked") from error
    except OSError as error:
        raise ModelFileError(f"{path}: {cause_of(error)}") from error
    if size > MAX_OPENCV_BYTES:
        raise ModelFileError(
            f"{path}: past the limit of {MAX_OPENCV_BYTES >> 30} GiB; "
            "run `eigenfaces train` on the same photos"
        )
    if b"\0" in data or not data:
        raise ValueError("it is not YAML or XML" if data else "the file is empty")
    return data.decode("utf-8-sig", errors="replace")


def _parse(node: Any) -> Recogniser:
    mean, eigenvalues, eigenvectors, labels = (
        _matrix(node.getNode(name), name)
        for name in ("mean", "eigenvalues", "eigenvectors", "labels")
    )
    rows = [_matrix(row, "projections").ravel() for row in _items(node.getNode("projections"))]
    k = eigenvalues.size
    if not (
        eigenvectors.shape == (mean.size, k)
        and len(rows) == labels.size
        and all(len(row) == k for row in rows)
    ):
        raise ValueError("the sizes of its parts do not agree")
    lengths = np.linalg.norm(eigenvectors, axis=0)
    if np.any((np.abs(lengths - 1) > 1e-4) & (lengths > 1e-4)):
        raise ValueError("its eigenvectors are not of unit length")
    threshold = node.getNode("threshold")
    return Recogniser(
        NO_THRESHOLD if threshold.empty() else threshold.real(),
        mean.ravel(),
        eigenvalues.ravel(),
        eigenvectors,
        np.array(rows),
        [int(label) for label in labels.flat],
        {
            int(item.getNode("label").real()): item.getNode("value").string()
            for item in _items(node.getNode("labelsInfo"))
        },
    )


def _matrix(node: Any, name: str) -> np.ndarray:
    """Its header is checked first: on a damaged one, `FileNode.mat` can crash the process."""
    if not node.isMap():
        raise ValueError(f"it has no {name}")
    sizes, data = node.getNode("sizes"), node.getNode("data")
    sides = [node.getNode("rows"), node.getNode("cols")] if sizes.empty() else _items(sizes)
    if not (
        sorted(set(node.keys()) - {"type_id"}) in _MATRIX_FIELDS
        and len(sides) in (1, 2)
        and all(side.isInt() and side.real() >= 1 for side in sides)
        and math.prod(side.real() for side in sides) == data.size()
        and node.getNode("dt").string() in ("d", "f", "i")
    ):
        raise ValueError(f"the matrix of its {name} is empty or not whole")
    values = node.mat()
    if not np.abs(values).max() < 1e18:
        raise ValueError(f"its {name} hold a value that is not finite, or is absurdly large")
    return values.astype(np.float64, copy=False)


def _items(node: Any) -> list[Any]:
    """XML writes a sequence of one number as that number."""
    if node.isSeq():
        return [node.at(index) for index in range(node.size())]
    return [node] if node.isInt() else []
