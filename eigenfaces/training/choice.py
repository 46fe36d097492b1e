"""Which of a photo's several faces is the person's."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import ImageInput, upright_size
from eigenfaces.faces.framing import Crop, Framing
from eigenfaces.methods.robust.face_space import built_in, face_vectors, unit
from eigenfaces.methods.robust.matcher import pair_distances
from eigenfaces.methods.robust.score import SPREAD
from eigenfaces.training.gallery import digest
from eigenfaces.training.state import State

# Each of these alone settles it. Likeness is in standard deviations of strangers' likeness.
CLEARLY_PROMINENT = 1.5  # times as prominent as the next face
CLEARLY_ALIKE, _CHANCE = 2.3, 1.0
_MOST_FOR_PROMINENCE = 1.25  # so that a plain likeness wins, however small the face
_MOST_REFERENCES = 16  # of a person's settled photos


class Group(NamedTuple):
    """A photo with several faces."""

    name: str
    image: ImageInput
    faces: list[Crop]


def choose_faces(
    groups: Sequence[Group], names: Sequence[str], crops: np.ndarray, framing: Framing
) -> list[int | None]:
    """For each photo, its person's face counted from 1, or None if that is not clear.

    `names` and `crops` are those of the faces that are settled already.
    """
    settled: dict[str, list[np.ndarray]] = {group.name: [] for group in groups}
    for name, crop in zip(names, crops, strict=False):
        if name in settled:
            settled[name].append(crop)
    # A person with no photo to themselves is known by those in which they are clearly prominent.
    prominent = defaultdict(list)
    for group in groups:
        if not settled[group.name] and (number := _clear_winner(_prominence(group))):
            prominent[group.name].append(group.faces[number - 1].pixels)
    templates = {name: _template(own or prominent[name], framing) for name, own in settled.items()}
    return [
        _clear_winner(_prominence(group) + _likeness(group, templates[group.name], framing))
        for group in groups
    ]


def choose_face(state: State, name: str, image: ImageInput, faces: list[Crop]) -> int | None:
    """The same for one photo with any number of faces, by what a model knows."""
    if len(faces) == 1:
        return 1 if faces[0].box else None
    gallery = state.gallery
    crops = gallery.crops if len(gallery) else np.zeros(0)
    return choose_faces([Group(name, image, faces)], gallery.names, crops, state.framing)[0]


def _clear_winner(evidence: np.ndarray) -> int | None:
    second, first = np.argsort(evidence)[-2:]
    return int(first) + 1 if evidence[first] >= evidence[second] + 1 else None


def _prominence(group: Group) -> np.ndarray:
    """As evidence, of which 1 is clear. A face counts by its side, and by half in a corner."""
    x, y, width, height = np.array([crop.box for crop in group.faces]).T
    middle = complex(*upright_size(group.image)) / 2
    off_centre = np.abs(x + width / 2 + 1j * (y + height / 2) - middle) / abs(middle)
    sides = np.sqrt(width * height) * (1 - off_centre / 2)
    evidence = np.log(sides / sides.max()) / np.log(CLEARLY_PROMINENT)
    return np.maximum(evidence, -_MOST_FOR_PROMINENCE)


def _template(crops: list[np.ndarray], framing: Framing) -> np.ndarray | None:
    """(1, length) the mean of a person's vectors. By content, so that their order is nothing."""
    if not crops:
        return None
    some = sorted(crops, key=digest)[:_MOST_REFERENCES]
    mean = face_vectors(np.stack(some), framing).mean(axis=0, dtype=np.float32, keepdims=True)
    identity = slice(built_in().dimensions)
    mean[:, identity] = unit(mean[:, identity])
    return mean


def _likeness(group: Group, template: np.ndarray | None, framing: Framing) -> np.ndarray:
    """As evidence, of which 1 is clear. What strangers often reach counts for nothing."""
    if template is None:
        return np.zeros(len(group.faces))
    vectors = face_vectors(np.stack([crop.pixels for crop in group.faces]), framing)
    deviations = -np.log(pair_distances(vectors, template)[:, 0]) / SPREAD
    return np.maximum(deviations - _CHANCE, 0) / (CLEARLY_ALIKE - _CHANCE)
