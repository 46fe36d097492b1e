"""The two ways to get a frame's faces: search all of it, or look where they were a moment ago."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import Picture
from eigenfaces.faces.align import Pose
from eigenfaces.faces.crops import cut
from eigenfaces.faces.framing import Crop
from eigenfaces.faces.portrait import portrait
from eigenfaces.faces.proposals import Proposal
from eigenfaces.faces.search import Sighting, _box, _examine, find_faces
from eigenfaces.methods import METHODS
from eigenfaces.settings import Settings
from eigenfaces.training.state import State

_STILL_A_FACE = -2.0  # the face test's score


class Glimpse(NamedTuple):
    """One face in one frame."""

    pose: Pose
    crop: Crop  # as the model cuts it
    appearance: np.ndarray  # a unit vector, whatever the model, for telling people apart

    def overlaps(self, other: "Glimpse") -> bool:
        (centre, axis), (other_centre, other_axis) = self.pose, other.pose
        return abs(centre - other_centre) < 0.9 * max(abs(axis), abs(other_axis))


def search(state: State, picture: Picture, min_face: int | None) -> list[Glimpse]:
    """Every face of the frame."""
    if not state.framing.detect:
        return _whole(state, picture)
    [faces] = find_faces([picture], True, min_face)
    return [_glimpse(state, picture, face) for face in faces if face.passed]


def follow(state: State, picture: Picture, poses: Sequence[Pose]) -> list[Glimpse | None]:
    """For each pose, the face that is near it now, if any."""
    if not state.framing.detect:
        return [None] * len(poses)
    faces = _examine([(picture.pixels, Proposal(pose, _STILL_A_FACE)) for pose in poses])
    return [_glimpse(state, picture, face) if face.passed else None for face in faces]


def _glimpse(state: State, picture: Picture, face: Sighting) -> Glimpse:
    crop = Crop(portrait(face.patch, face.pose, face.yaw, state.framing), _box(face.pose, picture))
    usual = portrait(face.patch, face.pose, face.yaw, Settings().framing())
    return Glimpse(face.pose, crop, _appearance(usual))


def _whole(state: State, picture: Picture) -> list[Glimpse]:
    [[crop]] = cut([picture.pixels], state.framing)  # type: ignore
    return [] if crop.is_blank else [Glimpse(Pose(0, 1), crop, _appearance(crop.pixels))]


def _appearance(crop: np.ndarray) -> np.ndarray:
    vector = METHODS["robust"].vectors(crop[None])[0].astype(np.float32)
    return vector / (np.linalg.norm(vector) + 1e-9)
