"""Whether two faces are one person, with a model or without."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, Literal

import numpy as np

from eigenfaces.arguments import check_threshold
from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.faces.crops import faces_of
from eigenfaces.faces.framing import Box, FoundFace
from eigenfaces.methods.robust import score
from eigenfaces.methods.robust.face_space import checked_embeddings
from eigenfaces.recognition.finding import find_faces
from eigenfaces.records import Verification
from eigenfaces.settings import Settings
from eigenfaces.training.state import State

type Embedding = FoundFace | np.ndarray | Sequence[float]
type Comparable = ImageInput | Embedding


def distances(
    embeddings: Embedding | Iterable[Embedding], others: Embedding | Iterable[Embedding]
) -> np.ndarray:
    """(m, n) between m embeddings or found faces and n others, on `verify`'s scale."""
    return score.pair_distances(_rows(embeddings), _rows(others))


def verify(a: Comparable, b: Comparable, *, threshold: float | None = None) -> Verification:
    """Whether two images, found faces or embeddings show one person.

    Of an image, the most prominent face is compared.
    """
    check_threshold(threshold)
    limit = score.threshold(Settings.false_accept, 1) if threshold is None else threshold
    (first, label_a, box_a), (second, label_b, box_b) = _face_of(a), _face_of(b)
    distance = None if first is None or second is None else distances(first, second)[0, 0]
    return _verification((label_a, label_b), (box_a, box_b), distance, limit)


def verify_by(state: State, images: Sequence[ImageInput], threshold: float | None) -> Verification:
    """The same for two images, by a model's method and its threshold."""
    matcher = state.require_matcher()
    faces = [faces_of(image, state.framing)[0] for image in images]
    boxes = tuple(None if face.is_blank else face.box for face in faces)
    distance = None if None in boxes else matcher.between(state.vectors(faces))[0, 1]
    limit = state.verify_threshold if threshold is None else threshold
    return _verification((describe(images[0]), describe(images[1])), boxes, distance, limit)


def _verification(
    labels: tuple[str, str], boxes: tuple[Box | None, ...], distance: float | None, limit: float
) -> Verification:
    if distance is None:
        return Verification(labels, "no_face", False, None, limit, boxes)
    same = bool(distance < limit)
    verdict: Literal["same", "different"] = "same" if same else "different"
    return Verification(labels, verdict, same, float(distance), limit, boxes)


def _face_of(given: Any) -> tuple[Embedding | None, str, Box | None]:
    """What to compare, what to call it, and its box if it has one."""
    if isinstance(given, FoundFace):
        return given, "<face>", given.box
    if isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim == 1):
        return checked_embeddings([given])[0], "<embedding>", None
    faces = find_faces(given)
    return (faces[0], describe(given), faces[0].box) if faces else (None, describe(given), None)


def _rows(given: Embedding | Iterable[Embedding]) -> np.ndarray:
    """(m, length) of one embedding or of several."""
    items: list = list(given) if isinstance(given, Iterable) else [given]
    if items and isinstance(items[0], Real):
        items = [items]
    return checked_embeddings([e.embedding if isinstance(e, FoundFace) else e for e in items])
