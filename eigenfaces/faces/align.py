"""Refine a face's position, scale, tilt and yaw against the prior.

Each step looks through a window at the present pose, and a linear map from the prior tells how
far off that is (the supervised descent method of Xiong and De la Torre, 2013).
"""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from eigenfaces.faces import head
from eigenfaces.faces.edges import LENGTH, WINDOW, edge_descriptors
from eigenfaces.faces.patch import Patch, Pose
from eigenfaces.faces.prior import Prior, prior

_DROP = 0.07  # how far a window's centre lies below the face's, in face units
_BATCH = 32  # windows, which then stay in the processor's cache


class Step(NamedTuple):
    name: str  # of its map in the prior
    spread: float  # how far off, in face units, the poses were that the map learned from
    half_width: float  # the window's half-width, in face units
    frontal: bool  # whether the window turns the face to the front, by its yaw so far


FAR, NEAR = Step("far", 0.2, 1.0, False), Step("near", 0.12, 0.9, False)
CLOSE = Step("close", 0.065, 0.75, False)
FRONTAL, LAST = Step("frontal", 0.03, 0.72, True), Step("last", 0.018, 0.72, True)
ROUGH, FINE = (FAR, NEAR, CLOSE), (CLOSE, FRONTAL, LAST, LAST)


@cache
def alignment_id() -> str:
    """A checksum of the maps that decide how a face is cut out. The face test is no part of it."""
    return (
        f"{zlib.crc32(b''.join(prior()[s.name].astype('<f4').tobytes() for s in ROUGH + FINE)):08x}"
    )


def align(
    patches: Sequence[Patch], poses: Sequence[Pose], steps: Sequence[Step], maps: Prior
) -> tuple[list[Pose], np.ndarray, np.ndarray]:
    """The refined poses, their yaws (n,) in radians, and what the last step saw (n, LENGTH)."""
    yaws = np.zeros(len(poses))
    for step in steps:
        seen = describe(patches, poses, yaws, step)
        moves = predicted(seen, maps[step.name])
        poses = moved(poses, moves)
        yaws = yaws * step.frontal + moves[:, 4]
    return list(poses), yaws, seen


def moved(poses: Sequence[Pose], moves: np.ndarray) -> list[Pose]:
    """Each pose after its row of `moves`: across, down, log of the scale, and tilt."""
    return [
        pose.moved(complex(x, y), complex(log_scale, tilt))
        for pose, (x, y, log_scale, tilt) in zip(poses, moves[:, :4].tolist(), strict=True)
    ]


def predicted(seen: np.ndarray, linear_map: np.ndarray) -> np.ndarray:
    """Apply a map, (length + 1, m) or (length + 1,), to vectors (n, length), each alone."""
    return (seen[:, None] @ linear_map[:-1])[:, 0] + linear_map[-1]


def describe(
    patches: Sequence[Patch], poses: Sequence[Pose], yaws: np.ndarray, step: Step
) -> np.ndarray:
    """The descriptors (n, LENGTH) of the step's window on each face."""
    descriptors = np.empty((len(poses), LENGTH), np.float32)
    for start in range(0, len(poses), _BATCH):
        batch = slice(start, start + _BATCH)
        faces = zip(patches[batch], poses[batch], yaws[batch].tolist(), strict=True)
        descriptors[batch] = edge_descriptors(np.stack([_window(*face, step) for face in faces]))
    return descriptors


def _window(patch: Patch, pose: Pose, yaw: float, step: Step) -> np.ndarray:
    if not step.frontal:
        return patch.view(pose, (WINDOW, WINDOW), step.half_width, _DROP)
    x, down, depth = _grid(step.half_width)
    return patch.sample(pose.centre + pose.axis * (head.turned(x, depth, yaw) + down))


@cache
def _grid(half_width: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pixel of a window: how far across the face it is, i times how far down, how deep."""
    y, x = (np.indices((WINDOW, WINDOW), np.float32) + 0.5) * (2 * half_width / WINDOW) - half_width
    return x, 1j * (y + _DROP), head.depth(x, y + _DROP)
