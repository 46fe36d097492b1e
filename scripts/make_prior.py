"""Make eigenfaces/faces/prior.npz again: what alignment and the face test know of faces.

It is learned from the first five photos of each ORL person (Olivetti Research Laboratory), without
their names, and from made-up variations of them. Takes about a minute.
"""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np
import synthetic
from environment import ROOT

from eigenfaces.decoding.decode import decode
from eigenfaces.faces import align, detect
from eigenfaces.faces.align import Patch, Pose

SPREADS = (0.12, 0.065, 0.035)  # how far off each stage of alignment expects a pose to be
LARGEST_YAW = np.radians(50)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orl", nargs="?", type=Path, help="the ORL folder (default: download it)")
    parser.add_argument("-o", "--output", type=Path, default=align.PRIOR_FILE)
    options = parser.parse_args()
    sys.path.insert(0, str(ROOT))
    from datasets import orl

    paths = sorted((options.orl or orl.fetch()).glob("s*/[1-5].pgm"))
    prior = learn_prior([decode(path).pixels for path in paths])
    np.savez(options.output, allow_pickle=False, **prior)


def learn_prior(photos: list[np.ndarray], copies: int = 20) -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    faces, yaws = upright_faces(photos, random)
    patches, poses, turns = variations(faces, yaws, copies, random)
    steps = np.stack([fit_step(patches, poses, spread, random) for spread in SPREADS])

    found = align.align(patches, [perturbed(pose, 0.08, random) for pose in poses], steps)
    seen = align.looks(patches, found)
    others = non_faces(photos, steps, len(patches) // 2, random)
    return {
        "steps": steps.astype(np.float16),
        "yaw": ridge(seen, turns[:, None], 1.0)[:, 0].astype(np.float16),
        "face_test": face_test(align.with_sizes(seen), align.with_sizes(others)).astype(np.float16),
    }


def upright_faces(
    photos: list[np.ndarray], random: np.random.Generator
) -> tuple[list[np.ndarray], np.ndarray]:
    """The photos and their mirror images in one frame, with each head's yaw.

    Nobody marked any eyes. The detector's boxes are right on average, so a map that is fitted to
    them is more consistent than they are, and each round starts from the last one's answers.
    """
    photos = [copy for photo in photos for copy in (photo, photo[:, ::-1].copy())]
    scans = [(photo, detect.scan(photo, 0.45 * photo.shape[1], levels=8)) for photo in photos]
    found = [(photo, max(squares, key=lambda s: s.votes)) for photo, squares in scans if squares]
    poses = [Pose(complex(square.x, square.y), square.side / 2) for _, square in found]
    patches = [Patch(photo, pose) for (photo, _), pose in zip(found, poses, strict=True)]
    for spread in (0.12, 0.09, 0.07, 0.05):
        step = fit_step(patches * 5, poses * 5, spread, random)
        for _ in range(2):
            poses = align.corrected(poses, align.looks(patches, poses), step)

    faces = []
    for (photo, _), pose in zip(found, poses, strict=True):
        padded = np.pad(photo, 64, mode="edge")
        pose = Pose(pose.centre + 64 + 64j, pose.axis)
        view = Patch(padded, pose).view(pose, (synthetic.SIDE,) * 2, synthetic.REACH)
        faces.append((view - 1).clip(0, 255).astype(np.uint8))
    turned_patches, turned_poses, turns = variations(faces, np.zeros(len(faces)), 4, random)
    yaw_map = ridge(align.looks(turned_patches, turned_poses), turns[:, None], 1.0)[:, 0]
    # The fit took every head for frontal, which shrinks its answers by about a third.
    return faces, 1.5 * (align.looks(patches, poses) @ yaw_map[:-1] + yaw_map[-1])


def variations(
    faces: list[np.ndarray], yaws: np.ndarray, copies: int, random: np.random.Generator
) -> tuple[list[Patch], list[Pose], np.ndarray]:
    """Varied copies of upright faces, each with its true pose and yaw."""
    patches, poses, turns = [], [], []
    for face, yaw in zip(faces * copies, np.tile(yaws, copies), strict=True):
        turn = random.uniform(-LARGEST_YAW, LARGEST_YAW) - yaw if random.random() < 0.45 else 0
        turn = float(np.clip(turn, -LARGEST_YAW, LARGEST_YAW))
        pixels, centre = synthetic.varied(face, turn, random)
        poses.append(Pose(centre, synthetic.UNIT))
        patches.append(Patch(pixels, poses[-1]))
        turns.append(yaw + turn)
    return patches, poses, np.array(turns)


def perturbed(pose: Pose, spread: float, random: np.random.Generator) -> Pose:
    x, y, log_scale, angle = random.normal(0, spread, 4) * (1.2, 1, 1, 1.2)
    return pose.moved(complex(x, y), complex(log_scale, angle))


def fit_step(
    patches: list[Patch], poses: list[Pose], spread: float, random: np.random.Generator
) -> np.ndarray:
    """The map (length + 1, 4) from the look of a wrong pose to the move that mends it."""
    starts = [perturbed(pose, spread, random) for pose in poses]
    moves = np.array(
        [
            ((pose.centre - start.centre) / start.axis, np.log(pose.axis / start.axis + 0j))
            for pose, start in zip(poses, starts, strict=True)
        ]
    )
    return ridge(align.looks(patches, starts), moves.view(np.float64), 1.0)


def ridge(inputs: np.ndarray, outputs: np.ndarray, damping: float) -> np.ndarray:
    """Damped least squares, with the intercept as the last row."""
    mean = inputs.mean(axis=0, dtype=np.float64)
    centred = inputs - mean
    scatter = centred.T @ centred
    scatter += damping * np.trace(scatter) / len(scatter) * np.eye(len(scatter))
    weights = np.linalg.solve(scatter, centred.T @ outputs)
    return np.vstack([weights, outputs.mean(axis=0) - mean @ weights])


def non_faces(
    photos: list[np.ndarray], steps: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Looks of things that are no face, after alignment has made the best of them."""
    patches: list[Patch] = []
    poses: list[Pose] = []
    while len(patches) < count:
        if random.random() < 0.15:  # skin and hair, but the wrong way up or far too close
            pixels = np.rot90(photos[random.integers(len(photos))], int(random.integers(4))).copy()
            zoom = random.uniform(1.5, 3)
            pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom)
            tries = [Pose(complex(*random.uniform(0.2, 0.8, 2) * pixels.shape[::-1]), 30)]
        else:
            pixels = synthetic.clutter(120, random)
            tries = [Pose(60 + 60j, random.uniform(35, 95))]
            tries += [
                Pose(complex(square.x, square.y), square.side / 2)
                for square in detect.scan(pixels, 30, levels=4)[:3]
            ]
        poses += tries
        patches += [Patch(pixels, pose) for pose in tries]
    return align.looks(patches, align.align(patches, poses, steps))


def face_test(faces: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method: weights, then the intercept."""
    inputs = np.vstack([faces, others]).astype(np.float64)
    inputs = np.column_stack([inputs, np.ones(len(inputs))])
    is_face = np.arange(len(inputs)) < len(faces)
    damping = np.append(np.full(inputs.shape[1] - 1, 0.3), 0)
    weights = np.zeros(inputs.shape[1])
    for _ in range(8):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + np.diag(damping)
        weights += np.linalg.solve(curvature, inputs.T @ (is_face - chance) - damping * weights)
    return weights


if __name__ == "__main__":
    main()
