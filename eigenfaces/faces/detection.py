"""Align a proposal at a face, and put it to the face test."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.align import FINE, ROUGH, align, predicted
from eigenfaces.faces.edges import folded
from eigenfaces.faces.patch import Patch, Pose
from eigenfaces.faces.prior import prior
from eigenfaces.faces.proposals import Proposal

USUAL_VOTES = 3  # for a proposal that does not come from the cascade
_ROUNDS = (ROUGH, "rough_test"), (FINE, "fine_test"), (FINE, "fine_test")  # at most
_HOPELESS = -4.0  # a score that saves the remaining rounds
_SETTLED = 0.07  # in face units: so does a fine round that moves a face by less


class Detection(NamedTuple):
    patch: Patch
    pose: Pose
    yaw: float  # radians
    score: float  # about the log odds that this is a face

    @property
    def passed(self) -> bool:
        return self.score >= 0


def refine(pixels: np.ndarray, poses: Sequence[Pose]) -> list[Detection]:
    """What is at or near each pose in grey pixels (height, width). Nothing else is looked at."""
    return examine([pixels] * len(poses), [Proposal(pose, USUAL_VOTES) for pose in poses])


def examine(pictures: Sequence[np.ndarray], proposals: Sequence[Proposal]) -> list[Detection]:
    """A detection for each proposal, in the grey pixels that go with it."""
    poses = {
        index: proposal.pose for index, proposal in enumerate(proposals)
    }  # those still to be aligned
    detections: dict[int, Detection] = {}
    for steps, test in _ROUNDS:
        if not poses:
            break
        # Cut afresh, so that the first proposal leaves no trace in the crop.
        patches = [Patch(pictures[index], pose) for index, pose in poses.items()]
        ends, yaws, seen = align(patches, list(poses.values()), steps, prior())
        votes = np.array([proposals[index].votes for index in poses])
        scores = predicted(evidence(seen, yaws, votes), prior()[test])
        found = map(Detection, patches, ends, yaws.tolist(), scores.tolist(), strict=True)
        detections.update(zip(poses, found, strict=True))
        poses = {
            index: face.pose
            for index, start in poses.items()
            if (face := detections[index]).score > _HOPELESS
            and (steps is ROUGH or face.pose.distance(start) > _SETTLED)
        }
    return list(detections.values())


def evidence(descriptors: np.ndarray, yaws: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """The face test's inputs (n, length), all of about one scale."""
    return np.column_stack([folded(descriptors, yaws), np.log(votes, dtype=np.float32) / 8])
