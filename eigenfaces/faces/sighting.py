"""Align a guess at a face, and put it to the face test."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.align import FINE, ROUGH, align, predicted
from eigenfaces.faces.detect import Guess
from eigenfaces.faces.edges import folded
from eigenfaces.faces.patch import Patch, Pose
from eigenfaces.faces.prior import prior

USUAL_VOTES = 3  # for a guess that does not come from the cascade
HOPELESS = -4.0  # a score after rough alignment that saves the rest of the work


class Sighting(NamedTuple):
    patch: Patch
    pose: Pose
    yaw: float  # radians
    score: float  # about the log odds that this is a face

    @property
    def passed(self) -> bool:
        return self.score >= 0


def refine(pixels: np.ndarray, poses: Sequence[Pose]) -> list[Sighting]:
    """What is at or near each pose in grey pixels (height, width). Nothing else is looked at."""
    return examine([pixels] * len(poses), [Guess(pose, USUAL_VOTES) for pose in poses])


def examine(pictures: Sequence[np.ndarray], guesses: Sequence[Guess]) -> list[Sighting]:
    """A sighting for each guess, in the grey pixels that go with it."""
    poses = [guess.pose for guess in guesses]
    votes = np.array([guess.votes for guess in guesses])
    sightings: dict[int, Sighting] = {}
    hopeful = list(range(len(guesses)))
    for steps, test in (ROUGH, "rough_test"), (FINE, "fine_test"):
        # Cut afresh, so that the first guess leaves no trace in the crop.
        patches = [Patch(pictures[index], pose) for index, pose in zip(hopeful, poses, strict=True)]
        poses, yaws, seen = align(patches, poses, steps, prior())
        scores = predicted(evidence(seen, votes[hopeful]), prior()[test])
        found = map(Sighting, patches, poses, yaws.tolist(), scores.tolist())
        sightings.update(zip(hopeful, found, strict=True))
        hopeful = [index for index in hopeful if sightings[index].score > HOPELESS]
        poses = [sightings[index].pose for index in hopeful]
    return list(sightings.values())


def evidence(descriptors: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """The face test's inputs (n, length)."""
    return np.column_stack([folded(descriptors), np.log(votes, dtype=np.float32) / 8])
