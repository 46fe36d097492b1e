"""Read and write the files of OpenCV's ``EigenFaceRecognizer``, through its own FileStorage.

FileStorage is given text rather than a path: it takes a "?" in a path for an option, cannot open
every Unicode path, and would neither write atomically nor keep the file private.
"""

import gzip
import math
import os
import re
import sys
import zlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from eigenfaces.errors import InputError, ModelFileError
from eigenfaces.files import FilePath, atomic_write, cause_of, check_writable
from eigenfaces.images.naming import tidy_name
from eigenfaces.pca import Subspace
from eigenfaces.recognition.gallery import Gallery
from eigenfaces.recognition.imported import imported_state
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.settings import Settings

MAX_OPENCV_BYTES = 2**31
NO_THRESHOLD = sys.float_info.max  # OpenCV's default, with which it names everyone

_TOP_NODE = "opencv_eigenfaces"
_OTHER_RECOGNISERS = {"opencv_lbphfaces": "an LBPH", "opencv_fisherfaces": "a Fisherfaces"}
_FORMATS = {
    "yml": cv2.FILE_STORAGE_FORMAT_YAML,
    "yaml": cv2.FILE_STORAGE_FORMAT_YAML,
    "xml": cv2.FILE_STORAGE_FORMAT_XML,
}
_MATRIX_FIELDS = (["cols", "data", "dt", "rows"], ["data", "dt", "sizes"])
_GZIP_SIGNATURE = b"\x1f\x8b"
_HEAD_BYTES = 4096


@dataclass(frozen=True)
class _Recogniser:
    """What OpenCV keeps of n images of d pixels."""

    threshold: float
    mean: np.ndarray  # (d,)
    eigenvalues: np.ndarray  # (k,), with the divisor n
    eigenvectors: np.ndarray  # (d, k)
    projections: np.ndarray  # (n, k)
    labels: list[int]  # (n,)
    names: dict[int, str]  # of some labels, or of none


def import_opencv(
    path: FilePath,
    size: tuple[int, int],
    *,
    threshold: float | None = None,
    false_accept: float = 0.01,
) -> Model:
    """A classic model with OpenCV's nearest labels and distances, but without crops.

    `size` is the width and height of the training images, which the file does not record. The
    threshold is the one given, or else the file's, or else is set for `false_accept`.
    """
    settings = Settings("classic", size, false_accept=false_accept)
    _check_threshold(threshold)
    saved = _read(path)
    if math.prod(size) != len(saved.mean):
        raise InputError(
            f"{path}: its images have {len(saved.mean):,} pixels, not {size[0]}x{size[1]}; give "
            f"their --size{_likely_sizes(len(saved.mean))}"
        )
    if threshold is None and 0 < saved.threshold < 1e30:  # beyond that, it means "none"
        threshold = saved.threshold

    names = _names_of(saved)
    order = sorted(range(len(names)), key=names.__getitem__)
    gallery = Gallery([names[row] for row in order], [f"sample {row}" for row in order], None)
    n, k = saved.projections.shape
    variances = np.maximum(saved.eigenvalues, 0) * n / max(n - 1, 1)
    space = Subspace(
        mean=saved.mean,
        components=np.ascontiguousarray(saved.eigenvectors.T),
        variances=variances,
        total_variance=float(variances.sum()) if k >= min(n - 1, len(saved.mean)) else 0.0,
        scores=saved.projections[order],
    )
    return Model(imported_state(settings, gallery, space, threshold))


def export_opencv(
    model: Model, path: FilePath, *, threshold: float | None = None
) -> dict[int, str]:
    """Write a classic model as YAML or XML, for its owner only. Returns each label's person.

    OpenCV gets the `threshold` given, or else `plain_threshold(model)`.
    """
    _check_threshold(threshold)
    matcher, method = model.state.matcher, model.settings.method
    if method != "classic":
        raise InputError(
            f"OpenCV's eigenfaces cannot hold a {method} model; train with --method classic"
        )
    if matcher is None or not len(matcher.space.variances):
        raise InputError("the model has no eigenfaces to export; add two different photos or more")
    file_format, packed = _check_output(path)

    space, n = matcher.space, len(model.gallery)
    label_of = _labels_of(model.people)
    recogniser = _Recogniser(
        threshold=threshold or plain_threshold(model) or NO_THRESHOLD,
        mean=space.mean,
        eigenvalues=space.variances * (n - 1) / n,
        eigenvectors=space.components.T,
        projections=space.scores,
        labels=[label_of[name] for name in model.gallery.names],
        names={label: name for name, label in label_of.items()},
    )
    try:
        content = _to_text(recogniser, file_format).encode()
    except cv2.error as error:
        raise InputError(f"{path}: OpenCV cannot write this model: {error.err}") from error
    with atomic_write(path, private=True) as file:
        file.write(gzip.compress(content, 1, mtime=0) if packed else content)
    return recogniser.names


def plain_threshold(model: Model) -> float | None:
    """The model's threshold if it bounds the distance alone, as OpenCV's does.

    One that we calibrated also counts the distance from face space, so in OpenCV it would let in
    far more strangers than it was set for.
    """
    matcher = model.state.matcher
    is_plain = matcher is not None and matcher.residuals is None
    return model.threshold if is_plain and model.threshold < math.inf else None


def _check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 < threshold < math.inf:
        raise InputError(f"threshold must be a number above 0, not {threshold}")


def _read(path: FilePath) -> _Recogniser:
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
        top = root.getNode(_TOP_NODE)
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
            packed = file.peek().startswith(_GZIP_SIGNATURE)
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


def _parse(node: Any) -> _Recogniser:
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
    return _Recogniser(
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


def _names_of(saved: _Recogniser) -> list[str]:
    """Each image's person: its label's text, or else its number. Two labels stay two people."""
    names = {label: tidy_name(saved.names.get(label, "")) or str(label) for label in saved.labels}
    while shared := {name for name, count in Counter(names.values()).items() if count > 1}:
        names |= {label: f"{name} ({label})" for label, name in names.items() if name in shared}
    return [names[label] for label in saved.labels]


def _likely_sizes(pixels: int) -> str:
    """A hint: the upright shapes nearest to a square that have this many pixels."""
    widths = range(math.isqrt(pixels), math.isqrt(pixels // 2), -1)
    shapes = [f"{width}x{pixels // width}" for width in widths if pixels % width == 0]
    return f", such as {' or '.join(shapes[:3])}" if shapes else ""


def _labels_of(people: tuple[str, ...]) -> dict[str, int]:
    """People who are all named by numbers keep them. Others are numbered from 0."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,9}", name) for name in people):
        numbers = {name: int(name) for name in people}
        # OpenCV answers -1 for "unknown".
        if all(abs(number) < 2**31 and number != -1 for number in numbers.values()):
            return numbers
    return {name: number for number, name in enumerate(people)}


def _check_output(path: FilePath) -> tuple[int, bool]:
    """The format that the name asks for, and whether it is to be compressed."""
    check_writable(path)
    if os.path.isfile(path) and os.path.getsize(path) and not _holds_eigenfaces(path):
        raise InputError(
            f"{path}: exists and is not an OpenCV eigenface model, so it is left alone; "
            "choose another name"
        )
    found = re.search(rf"\.({'|'.join(_FORMATS)})(\.gz)?$", os.fspath(path).lower())
    if not found:
        raise InputError(f"{path}: the name must end in .yml, .yaml or .xml, with or without .gz")
    return _FORMATS[found[1]], bool(found[2])


def _holds_eigenfaces(path: FilePath) -> bool:
    with open(path, "rb") as file:
        head = file.read(_HEAD_BYTES)
    try:
        if head.startswith(_GZIP_SIGNATURE):
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES)
    except zlib.error:
        return False
    return _TOP_NODE.encode() in head


def _to_text(recogniser: _Recogniser, file_format: int) -> str:
    storage = cv2.FileStorage("", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY | file_format)

    def write_matrix(name: str, values: np.ndarray) -> None:
        storage.write(name, np.ascontiguousarray(values, np.float64))

    storage.startWriteStruct(_TOP_NODE, cv2.FILE_NODE_MAP)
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
