"""Learn the map of eigenfaces/methods/robust/landmarks.py from CFP's 30 points a face."""

from pathlib import Path

import cv2
import numpy as np

from eigenfaces.decoding.decode import decode
from eigenfaces.faces.framing import HEAD, HEAD_SIZE
from eigenfaces.faces.portrait import portrait, sources
from eigenfaces.faces.search import detect
from eigenfaces.methods.robust.landmarks import descriptors
from scripts.learn import augmentation

INNER = slice(9, 28)  # of CFP's points: without the jaw and the lower lip, which gained nothing
STRENGTH = 0.85  # the share of each move that is made; the rest is part of the person
COPIES = 6  # of each face, bent at random and under a synthetic condition
RIDGE = 0.3  # of the descriptors' mean variance
_RANDOM_MOVE = 1.3  # pixels
_FARTHEST = 9  # pixels from the mean shape, on average; beyond that, the points are another face's


def marked_faces(photos: Path, points: Path) -> tuple[np.ndarray, np.ndarray]:
    """Crops (n, height, width), and the landmarks (n, L, 2) of their left halves as x and y."""
    crops, shapes = [], []
    for path in sorted(photos.glob("*/*.jpg")):
        marks = np.loadtxt((points / path.relative_to(photos)).with_suffix(".txt"), delimiter=",")
        marks = marks[INNER]
        for face in detect([decode(path).pixels])[0][:1]:
            places = sources(face.patch, face.pose, face.yaw, HEAD).ravel()
            nearest = np.abs(places - (marks @ (1, 1j))[:, None]).argmin(axis=1)
            crops.append(portrait(face.patch, face.pose, face.yaw, HEAD))
            shapes.append(np.column_stack(np.divmod(nearest, HEAD_SIZE[0])[::-1]))
    strays = np.linalg.norm(shapes - np.median(shapes, axis=0), axis=2).mean(axis=1) > _FARTHEST
    return np.array(crops)[~strays], np.array(shapes, np.float32)[~strays]


def learn_landmarks(
    crops: np.ndarray, shapes: np.ndarray, random: np.random.Generator
) -> dict[str, np.ndarray]:
    mean = shapes.mean(axis=0)
    copies = [(crops, shapes), *(_varied(crops, shapes, random) for _ in range(COPIES))]
    seen = np.vstack([descriptors(crops) for crops, _ in copies])
    moves = np.vstack([shapes - mean for _, shapes in copies]).reshape(len(seen), -1)
    linear_map = STRENGTH * ridge_regression(seen, moves, RIDGE)
    return {"landmarks": mean, "landmark_map": linear_map.astype(np.float16)}


def ridge_regression(inputs: np.ndarray, targets: np.ndarray, ridge: float) -> np.ndarray:
    """(d + 1, t) with the intercept last. `ridge` is a share of the inputs' mean variance."""
    centred = inputs - inputs.mean(axis=0)
    scatter = (centred.T @ centred).astype(np.float64)
    scatter += ridge * np.trace(scatter) / len(scatter) * np.eye(len(scatter))
    weights = np.linalg.solve(scatter, centred.T @ targets.astype(np.float32))
    intercepts = targets.mean(axis=0) - inputs.mean(axis=0) @ weights
    return np.vstack([weights, intercepts]).astype(np.float32)


def _varied(
    crops: np.ndarray, shapes: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    chances = augmentation.CHANCES | {augmentation.pose: 0}
    crops = augmentation.each_alike(crops, np.arange(len(crops))[:, None], random, chances)
    y, x = np.indices(HEAD_SIZE[::-1], np.float32)
    shapes = shapes.copy()
    for crop, shape in zip(crops, shapes, strict=True):
        knots = random.normal(0, _RANDOM_MOVE, (4, 4, 2)) + random.normal(0, _RANDOM_MOVE, 2)
        flow = cv2.resize(knots.astype(np.float32), HEAD_SIZE, interpolation=cv2.INTER_CUBIC)
        crop[:] = cv2.remap(crop, x + flow[..., 0], y + flow[..., 1], cv2.INTER_LINEAR, None, 1)
        shape -= flow[tuple(shape.astype(int).T[::-1])]
    return crops, shapes
