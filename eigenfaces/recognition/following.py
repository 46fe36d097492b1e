"""See and judge the faces of a frame, given where they were a moment ago."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import Picture
from eigenfaces.faces.crops import _whole_frames
from eigenfaces.faces.face_crops import box_of, crop_of
from eigenfaces.faces.framing import Crop
from eigenfaces.faces.patch import Pose
from eigenfaces.faces.portrait import portrait
from eigenfaces.faces.sighting import Sighting, refine
from eigenfaces.methods.face_space import built_in, face_vectors
from eigenfaces.recognition.identify import judge
from eigenfaces.recognition.motion import Template
from eigenfaces.records import Face
from eigenfaces.settings import Settings
from eigenfaces.training.state import State

_STILL_A_FACE = -2.0  # the face test's score
_VERDICT_LASTS = 0.19  # seconds at most, while a face's pixels stay the same


class Moment(NamedTuple):
    seconds: float
    length: float  # since the frame before
    picture: Picture
    taken: list[Pose]  # by the faces that belong to a visit


class Glimpse(NamedTuple):
    """One face in one frame."""

    pose: Pose
    crop: Crop  # as the model cuts it
    face: Face  # judged as a photo
    appearance: np.ndarray  # a unit vector, whatever the model, for telling people apart
    judged_at: float  # seconds
    template: Template | None


@dataclass(frozen=True)
class Follower:
    """To a model that takes whole images, the frame is the one face."""

    state: State
    threshold: float | None

    def follow(self, moment: Moment, glimpses: Sequence[Glimpse]) -> list[Glimpse | None]:
        """For each face of a neighbouring frame, the face that is near it in this one, if any."""
        moved = [_merely_moved(glimpse, moment) for glimpse in glimpses]
        changed = [old.pose for old, new in zip(glimpses, moved, strict=True) if not new]
        looked_at = iter(self.look(moment, changed))
        return [glimpse or next(looked_at) for glimpse in moved]

    def look(self, moment: Moment, poses: Sequence[Pose]) -> list[Glimpse | None]:
        """Align and judge the face that is near each pose, if any."""
        picture = moment.picture
        if not poses:
            return []
        if not self.state.framing.detect:
            [[crop]] = _whole_frames([picture], self.state.framing.size)
            return [
                None if crop.is_blank else self._glimpse(p, crop, crop.pixels, moment)
                for p in poses
            ]
        faces = refine(picture.pixels, poses)
        return [self._cut(moment, face) if face.score >= _STILL_A_FACE else None for face in faces]

    def _cut(self, moment: Moment, face: Sighting) -> Glimpse:
        crop = crop_of(face, moment.picture, self.state.framing)
        usual = portrait(face.patch, face.pose, face.yaw, Settings().framing())
        return self._glimpse(face.pose, crop, usual, moment)

    def _glimpse(self, pose: Pose, crop: Crop, usual: np.ndarray, moment: Moment) -> Glimpse:
        framing = Settings().framing() if self.state.framing.detect else self.state.framing
        vector = built_in().faces(face_vectors(usual[None], framing)).identity[0]
        [record] = judge(self.state, [crop], 3, self.threshold)
        template = Template(moment.picture.pixels, pose) if self.state.framing.detect else None
        return Glimpse(
            pose,
            crop,
            Face("<frame>", **record),
            vector / np.linalg.norm(vector),
            moment.seconds,
            template,
        )


def _merely_moved(glimpse: Glimpse, moment: Moment) -> Glimpse | None:
    """The same pixels would get the same verdict, so it is carried over."""
    if not glimpse.template or abs(moment.seconds - glimpse.judged_at) > _VERDICT_LASTS:
        return None
    pose = glimpse.template.find(moment.picture.pixels, glimpse.pose)
    if pose is None:
        return None
    return glimpse._replace(pose=pose, crop=Crop(glimpse.crop.pixels, box_of(pose, moment.picture)))
