"""Align, embed and judge the faces of a frame, given where they were in another."""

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
# Of the model's threshold. A stranger who lingers near it gets many tries, and some people attract
# more strangers than the threshold allows for. Chosen with scripts/measure/video.py --limits.
STRICTER = 0.95
_VERDICT_LASTS = 0.19  # seconds at most, while a face's pixels stay the same


class GreyFrame(NamedTuple):
    seconds: float
    duration: float  # taken to be the time since the frame before
    picture: Picture
    taken: list[Pose]  # by the faces that belong to a track


class Observation(NamedTuple):
    """One face in one frame."""

    pose: Pose
    crop: FoundFace  # as the model cuts it
    face: Face  # this frame's verdict
    embedding: np.ndarray  # in the built-in face space, whatever the model
    judged_at: float  # seconds
    template: Template | None

    def carried_to(self, frame: GreyFrame) -> Observation | None:
        """This face in another frame, if it has merely moved: the verdict would be the same."""
        if not self.template or abs(frame.seconds - self.judged_at) > _VERDICT_LASTS:
            return None
        pose = self.template.find(frame.picture.pixels, self.pose)
        if pose is None:
            return None
        return self._replace(pose=pose, crop=replace(self.crop, box=box_of(pose, frame.picture)))


@dataclass(frozen=True)
class Observer:
    """To a model that takes whole images, the frame is the one face."""

    state: State
    threshold: float | None

    def observe(
        self, frame: GreyFrame, poses: Sequence[Pose], known: Sequence[Pose] = ()
    ) -> list[Observation]:
        """The faces at or near these poses, each once, other than the known ones."""
        poses = [pose for pose in poses if not any(map(pose.overlaps, known))]
        if not poses:
            return []
        picture, framing = frame.picture, self.state.framing
        if not framing.detect:
            [[crop]] = whole_frames([picture], framing.size)
            crops = heads = [] if crop.is_blank else embedded([crop], framing)
            poses = poses[: len(crops)]
        else:
            faces = _distinct_faces(picture.pixels, poses, known)
            poses = [face.pose for face in faces]
            crops = heads = embedded([crop_of(face, picture, HEAD) for face in faces], HEAD)
            if framing != HEAD:
                crops = [crop_of(face, picture, framing) for face in faces]
        strict = replace(self.state, threshold=STRICTER * self.state.threshold)
        verdicts = judge(strict, crops, 3, self.threshold)
        return [
            Observation(
                pose,
                crop,
                Face("<frame>", **verdict),
                np.asarray(head.embedding),
                frame.seconds,
                Template(picture.pixels, pose) if framing.detect else None,
            )
            for pose, crop, head, verdict in zip(poses, crops, heads, verdicts, strict=True)
        ]


def _distinct_faces(
    pixels: np.ndarray, poses: Sequence[Pose], known: Sequence[Pose]
) -> list[Detection]:
    """Of overlapping poses the first is tried, and the others only if it leads to no face."""
    faces: list[Detection] = []

    def is_free(pose: Pose) -> bool:
        return not any(map(pose.overlaps, [*known, *(face.pose for face in faces)]))

    while poses:
        first: list[Pose] = []
        others: list[Pose] = []
        for pose in poses:
            (others if any(map(pose.overlaps, first)) else first).append(pose)
        for face in sorted(refine(pixels, first), key=lambda face: -face.score):
            if face.score >= _STILL_A_FACE and is_free(face.pose):
                faces.append(face)
        poses = list(filter(is_free, others))
    return faces
