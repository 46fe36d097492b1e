"""See and judge the faces of a frame, given where they were a moment ago."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import Picture
from eigenfaces.faces.crops import whole_frames
from eigenfaces.faces.detection import Detection, refine
from eigenfaces.faces.face_crops import box_of, crop_of
from eigenfaces.faces.framing import HEAD, FoundFace
from eigenfaces.faces.patch import Pose
from eigenfaces.methods.robust.face_space import embedded
from eigenfaces.recognition.identify import judge
from eigenfaces.records import Face
from eigenfaces.training.state import State
from eigenfaces.video.motion import Template

_STILL_A_FACE = -2.0  # the face test's score; a face that is followed may turn or blur
_VERDICT_LASTS = 0.19  # seconds at most, while a face's pixels stay the same


class Moment(NamedTuple):
    seconds: float
    length: float  # since the frame before
    picture: Picture
    taken: list[Pose]  # by the faces that belong to a visit


class Observation(NamedTuple):
    """One face in one frame."""

    pose: Pose
    crop: FoundFace  # as the model cuts it
    face: Face  # judged as a photo
    embedding: np.ndarray  # in the built-in face space, whatever the model
    judged_at: float  # seconds
    template: Template | None


@dataclass(frozen=True)
class Follower:
    """To a model that takes whole images, the frame is the one face."""

    state: State
    threshold: float | None

    def follow(
        self, moment: Moment, observations: Sequence[Observation]
    ) -> list[Observation | None]:
        """For each face of a neighbouring frame, the face that is near it in this one, if any."""
        moved = [_merely_moved(observation, moment) for observation in observations]
        changed = [old.pose for old, new in zip(observations, moved, strict=True) if not new]
        looked_at = iter(self.look(moment, changed))
        return [observation or next(looked_at) for observation in moved]

    def look(self, moment: Moment, poses: Sequence[Pose]) -> list[Observation | None]:
        """Align and judge the face that is near each pose, if any."""
        if not self.state.framing.detect:
            return [self._whole(moment, pose) for pose in poses]
        faces = refine(moment.picture.pixels, poses)
        return [self._cut(moment, face) if face.score >= _STILL_A_FACE else None for face in faces]

    def _whole(self, moment: Moment, pose: Pose) -> Observation | None:
        framing = self.state.framing
        [[crop]] = whole_frames([moment.picture], framing.size)
        if crop.is_blank:
            return None
        [crop] = embedded([crop], framing)
        return self._judged(moment, pose, crop, crop, None)

    def _cut(self, moment: Moment, face: Detection) -> Observation:
        picture, framing = moment.picture, self.state.framing
        [head] = embedded([crop_of(face, picture, HEAD)], HEAD)
        crop = head if framing == HEAD else crop_of(face, picture, framing)
        return self._judged(moment, face.pose, crop, head, Template(picture.pixels, face.pose))

    def _judged(
        self,
        moment: Moment,
        pose: Pose,
        crop: FoundFace,
        head: FoundFace,
        template: Template | None,
    ) -> Observation:
        assert head.embedding is not None
        face = Face("<frame>", **judge(self.state, [crop], 3, self.threshold)[0])
        return Observation(pose, crop, face, head.embedding, moment.seconds, template)


def _merely_moved(observation: Observation, moment: Moment) -> Observation | None:
    """The same pixels would get the same verdict, so it is carried over."""
    if not observation.template or abs(moment.seconds - observation.judged_at) > _VERDICT_LASTS:
        return None
    pose = observation.template.find(moment.picture.pixels, observation.pose)
    if pose is None:
        return None
    crop = replace(observation.crop, box=box_of(pose, moment.picture))
    return observation._replace(pose=pose, crop=crop)
