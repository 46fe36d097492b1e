"""The two ways to get a frame's faces: search for them, or look where they were a moment ago."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import Picture
from eigenfaces.faces.crops import _whole_frames
from eigenfaces.faces.face_crops import crop_of
from eigenfaces.faces.framing import Box, Crop
from eigenfaces.faces.patch import Pose
from eigenfaces.faces.portrait import portrait
from eigenfaces.faces.search import find_faces
from eigenfaces.faces.sighting import Sighting, refine
from eigenfaces.methods import METHODS
from eigenfaces.recognition.identify import _judge
from eigenfaces.records import Face
from eigenfaces.settings import Settings
from eigenfaces.training.state import State

_STILL_A_FACE = -2.0  # the face test's score


class Glimpse(NamedTuple):
    """One face in one frame."""

    pose: Pose
    crop: Crop  # as the model cuts it
    face: Face  # judged as a photo
    appearance: np.ndarray  # a unit vector, whatever the model, for telling people apart


def overlap(a: Pose, b: Pose) -> bool:
    return abs(a.centre - b.centre) < 0.9 * max(abs(a.axis), abs(b.axis))


@dataclass(frozen=True)
class Follower:
    """To a model that takes whole images, the frame is the one face."""

    state: State
    threshold: float | None
    min_face: int | None

    def search(self, picture: Picture, regions: Sequence[Box]) -> list[Pose]:
        """The faces in these parts of the picture's pixels."""
        if not self.state.framing.detect:
            return [Pose(0, 1)]
        min_face = self.min_face or max(min(picture.pixels.shape) // 40, 24)
        parts = [picture.pixels[y : y + height, x : x + width] for x, y, width, height in regions]
        found = find_faces(parts, min_face)
        return [
            Pose(face.pose.centre + complex(x, y), face.pose.axis)
            for (x, y, _, _), faces in zip(regions, found, strict=True)
            for face in faces
        ]

    def follow(self, picture: Picture, poses: Sequence[Pose]) -> list[Glimpse | None]:
        """For each pose, the face that is near it now, if any."""
        if not self.state.framing.detect:
            [[crop]] = _whole_frames([picture], self.state.framing.size)
            return [None if crop.is_blank else self._glimpse(p, crop, crop.pixels) for p in poses]
        faces = refine(picture.pixels, poses)
        return [self._cut(picture, face) if face.score >= _STILL_A_FACE else None for face in faces]

    def _cut(self, picture: Picture, face: Sighting) -> Glimpse:
        crop = crop_of(face, picture, self.state.framing)
        usual = portrait(face.patch, face.pose, face.yaw, Settings().framing())
        return self._glimpse(face.pose, crop, usual)

    def _glimpse(self, pose: Pose, crop: Crop, usual: np.ndarray) -> Glimpse:
        vector = METHODS["robust"].vectors(usual[None])[0].astype(np.float32)
        [record] = _judge(self.state, [crop], 3, self.threshold)
        return Glimpse(pose, crop, Face("<frame>", **record), vector / np.linalg.norm(vector))
