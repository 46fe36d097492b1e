"""Learn the maps of eigenfaces/faces/align.py, for `prior.py`. Nobody marked any eyes.

The true poses are found by congealing: each face is moved until, turned to the front, it agrees
with its own mirror image, with its person's other photos and with the mean face. The maps are then
fitted to undo random moves away from those poses.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.align import CLOSE, FINE, LAST, NEAR, ROUGH, Step, align, describe, moved
from eigenfaces.faces.edges import LENGTH, mirrored
from eigenfaces.faces.patch import Patch, Pose
from eigenfaces.faces.prior import Prior
from scripts.learn import synthetic

ROUNDS = 6  # of congealing; pairs of held-out people gained nothing from ten
COPIES = 4  # varied copies of each face
_NUDGES = np.array([0.025, 0.025, 0.04, 0.04, 0.08])  # across, down, scale, tilt, yaw
_MIRROR_SIGNS = np.array([-1, 1, 1, -1, -1])  # what a mirror does to those five
_MEAN_FACE = 2  # it counts as so many photos of each person
_CHUNK = 512


class Faces(NamedTuple):
    photos: list[np.ndarray]
    poses: list[Pose]
    yaws: np.ndarray


def congealed(faces: Faces, people: np.ndarray, random: np.random.Generator) -> Faces:
    """The faces with better poses, whose median is as it was. `people` (n,) are numbers."""
    patches = list(map(Patch, faces.photos, faces.poses, strict=True))
    # The given poses are right on average, so a map fitted to them is steadier than they are.
    step, fit = CLOSE, SymmetricRidge()
    for _ in range(3):
        fit.add(*_lesson(patches, faces.poses, faces.yaws, step, random))
    poses, yaws, _ = align(patches, faces.poses, [step] * 3, {step.name: fit.solve()})
    for _ in range(ROUNDS):
        moves = _towards_agreement(patches, poses, yaws, people)
        poses, yaws = moved(poses, moves), yaws + moves[:, 4]
        drift = np.median(_moves_between(poses, faces.poses), axis=0) * (0, 1, 1, 0)
        poses = moved(poses, np.tile(drift, (len(poses), 1)))
    return Faces(faces.photos, poses, yaws)


def _towards_agreement(
    patches: list[Patch], poses: list[Pose], yaws: np.ndarray, people: np.ndarray
) -> np.ndarray:
    """One Gauss-Newton step (n, 5), which discounts the ways in which photos differ anyway."""

    def seen_after(move: np.ndarray) -> np.ndarray:
        nudged = moved(poses, np.tile(move, (len(poses), 1)))
        return describe(patches, nudged, yaws + move[4], LAST)

    seen = seen_after(np.zeros(5))
    symmetric = (seen + mirrored(seen)) / 2
    totals = np.zeros((people.max() + 1, LENGTH), np.float32)
    np.add.at(totals, people, symmetric)
    others = totals[people] - symmetric + mirrored(seen) + _MEAN_FACE * symmetric.mean(axis=0)
    residuals = others / (np.bincount(people)[people, None] + _MEAN_FACE).astype("f4") - seen
    scatter = residuals.T @ residuals
    scatter += 3 * np.trace(scatter) / LENGTH * np.eye(LENGTH, dtype=np.float32)
    slopes = np.stack([(seen_after(h) - seen_after(-h)) / 2 for h in np.diag(_NUDGES)], axis=1)
    weighted = (slopes.reshape(-1, LENGTH) @ np.linalg.inv(scatter)).reshape(slopes.shape)
    nudges = np.linalg.solve(weighted @ slopes.mT, weighted @ residuals[..., None])[..., 0]
    return (1.5 * nudges).clip(-2, 2) * _NUDGES  # noise in the slopes shortens the step


def learn_steps(faces: Faces, random: np.random.Generator) -> Prior:
    """Each step's map (LENGTH + 1, 5), from the faces as they are and from varied copies."""
    fits = {step: SymmetricRidge() for step in ROUGH + FINE}
    for start in range(0, len(faces.photos), _CHUNK):
        plain = Faces._make(part[start : start + _CHUNK] for part in faces)
        for photos, poses, yaws in [plain, *(varied(plain, random) for _ in range(COPIES))]:
            # Cut about a wrong pose, or a patch's edge would give the right one away.
            patches = list(map(Patch, photos, perturbed(poses, NEAR.spread, random), strict=True))
            for step, fit in fits.items():
                fit.add(*_lesson(patches, poses, yaws, step, random))
    return {step.name: fit.solve() for step, fit in fits.items()}


def varied(faces: Faces, random: np.random.Generator) -> Faces:
    copies = [
        synthetic.varied(synthetic.upright(photo, pose), yaw, random)
        for photo, pose, yaw in zip(*faces, strict=True)
    ]
    photos, poses, yaws = zip(*copies, strict=True)
    return Faces(list(photos), list(poses), np.array(yaws))


def perturbed(poses: Sequence[Pose], spread: float, random: np.random.Generator) -> list[Pose]:
    return moved(poses, random.normal(0, spread, (len(poses), 4)) * (1.1, 1, 1, 1.1))


def _lesson(
    patches: list[Patch],
    poses: list[Pose],
    yaws: np.ndarray,
    step: Step,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """What the step sees from wrong poses (n, LENGTH), and the moves (n, 5) that mend them."""
    starts = perturbed(poses, step.spread, random)
    start_yaws = random.normal(yaws, 4 * step.spread) * step.frontal
    moves = np.column_stack([_moves_between(starts, poses), yaws - start_yaws])
    return describe(patches, starts, start_yaws, step), moves


def _moves_between(starts: Sequence[Pose], ends: Sequence[Pose]) -> np.ndarray:
    (centres, axes), (new_centres, new_axes) = (np.array(p, complex).T for p in (starts, ends))
    return np.column_stack([(new_centres - centres) / axes, np.log(new_axes / axes)]).view(float)


class SymmetricRidge:
    """Damped least squares from descriptors to moves, as if each came with its mirror image."""

    def __init__(self) -> None:
        self._scatter, self._products = np.zeros((LENGTH + 1,) * 2), np.zeros((5, LENGTH + 1))

    def add(self, descriptors: np.ndarray, moves: np.ndarray) -> None:
        inputs = np.column_stack([descriptors, np.ones(len(descriptors), np.float32)])
        self._scatter += inputs.T @ inputs
        self._products += moves.T.astype(np.float32) @ inputs

    def solve(self) -> np.ndarray:
        """(LENGTH + 1, 5), with the intercept as the last row."""

        def mirror(rows: np.ndarray) -> np.ndarray:
            return np.column_stack([mirrored(rows[:, :-1]), rows[:, -1]])

        scatter = self._scatter + mirror(mirror(self._scatter).T)
        products = self._products + mirror(self._products) * _MIRROR_SIGNS[:, None]
        damping = np.append(np.full(LENGTH, 0.4 * np.trace(scatter[:-1, :-1]) / LENGTH), 0)
        return np.linalg.solve(scatter + np.diag(damping), products.T).astype(np.float32)
