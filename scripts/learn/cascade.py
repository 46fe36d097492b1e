"""Learn the cascade of eigenfaces/faces/cascade.py, for `prior.py`.

Each stage is a logistic regression on the codes at its places, fitted one table at a time. It
learns from the faces and the non-faces that the stages before it let through.
"""

from collections.abc import Iterator

import numpy as np

from eigenfaces.faces.align import moved
from eigenfaces.faces.cascade import BLOCKS, STRIDE, WINDOW, face_windows, pattern_planes
from eigenfaces.faces.patch import Patch, resized
from eigenfaces.faces.prior import Prior
from eigenfaces.faces.proposals import SCALE_STEP
from scripts.learn.alignment import Faces, varied

# Each stage's number of places, and the share of unseen faces' windows that it loses.
STAGES = ((14, 0.015), (28, 0.015), (60, 0.015), (200, 0.04))
_NON_FACES = 120_000  # windows for each stage
_POINTS = 40  # in the tables, for each unit of log odds
_DAMPING = 15.0  # as many examples' worth of "this code says nothing"
_SIDE = WINDOW // STRIDE
_PLACES = np.array(
    [
        (plane, row, column)
        for plane, (width, height) in enumerate([(0.5, 0.5), *BLOCKS])
        for row in range(int(_SIDE - 3 * height) + 1)
        for column in range(int(_SIDE - 3 * width) + 1)
    ]
)


def learn_cascade(
    faces: Faces, backgrounds: Iterator[np.ndarray], random: np.random.Generator
) -> Prior:
    """`backgrounds` is an endless supply of pictures with no upright face."""
    sets = [faces, *(varied(faces, random) for _ in range(2))]
    drawn = [_windows(each, copies, random) for each, copies in zip(sets, (20, 8, 8), strict=True)]
    positives = _codes(np.vstack([windows for windows, _ in drawn]))
    # Photos are in the order of their people, so the thresholds are set on other people.
    unseen = np.concatenate([photos for _, photos in drawn]) < len(faces.photos) // 8
    cascade: Prior = {
        "places": np.empty((0, 3), np.uint8),
        "tables": np.empty((0, 256), np.int16),
        "ends": np.empty(0, int),
        "thresholds": np.empty(0, int),
    }
    chosen: list[int] = []
    for count, lost in STAGES:
        negatives = _codes(_false_alarms(cascade, backgrounds, random))
        codes = np.hstack([positives[:, ~unseen], negatives])
        is_face = np.arange(codes.shape[1]) < (~unseen).sum()
        so_far = _sums(codes[chosen], cascade["tables"]) / _POINTS
        places, tables = _fitted(codes, is_face, so_far, count, random)
        chosen += places
        cascade["places"] = _PLACES[chosen].astype(np.uint8)
        tables = np.rint(_POINTS * tables).clip(-127, 127).astype(np.int16)
        cascade["tables"] = np.vstack([cascade["tables"], tables])
        sums = _sums(positives[chosen], cascade["tables"])
        threshold = int(np.quantile(sums[unseen], lost))
        cascade["ends"] = np.append(cascade["ends"], len(chosen))
        cascade["thresholds"] = np.append(cascade["thresholds"], threshold)
        positives, unseen = positives[:, sums >= threshold], unseen[sums >= threshold]
        passing = np.mean(_sums(negatives[chosen], cascade["tables"]) >= threshold)
        print(f"{count} places let {passing:.1%} of non-faces by", flush=True)
    return cascade


def _windows(
    faces: Faces, copies: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each face as a scan meets it: tilted, and up to half a step off in place and in size. Turned
    faces are rare, and get more copies. With each window comes the number of its photo."""
    windows: list[np.ndarray] = []
    photos = []
    for index, (photo, pose, yaw) in enumerate(zip(*faces, strict=True)):
        patch, count = Patch(photo, pose), round(copies * min(0.7 + 6 * yaw**2, 4))
        moves = random.uniform(-1, 1, (count, 4)) * (
            1 / _SIDE,
            1 / _SIDE,
            np.log(SCALE_STEP) / 2,
            0,
        )
        moves[:, 3] = random.normal(0, np.radians(13), count)
        for start in moved([pose] * count, moves):
            view = (patch.view(start, (4 * WINDOW,) * 2, 1) - 1).clip(0, 255)
            window = resized(view.astype(np.uint8), (WINDOW, WINDOW))
            windows.append(window[:, ::-1] if len(windows) % 2 else window)
            photos.append(index)
    return np.stack(windows), np.array(photos)


def _false_alarms(
    cascade: Prior, backgrounds: Iterator[np.ndarray], random: np.random.Generator
) -> np.ndarray:
    windows: list[np.ndarray] = []
    while len(windows) < _NON_FACES:
        picture = next(backgrounds)
        scale = 2 ** random.uniform(-2.5, -0.5) / 2
        small = resized(
            picture, (2 * round(picture.shape[1] * scale), 2 * round(len(picture) * scale))
        )
        if len(cascade["ends"]):
            corners = random.permutation(face_windows(small, cascade))
        else:
            corners = random.integers(0, min(small.shape) - WINDOW, (30, 2))
        windows += [small[y : y + WINDOW, x : x + WINDOW].copy() for y, x in corners[:60]]
    return np.stack(windows)


def _codes(windows: np.ndarray) -> np.ndarray:
    """(places, windows)"""
    parts = []
    for start in range(0, len(windows), 1000):
        planes = pattern_planes(np.vstack(list(windows[start : start + 1000])))
        plane, row, column = _PLACES.T
        parts.append(planes.reshape(len(planes), -1, _SIDE, _SIDE)[plane, :, row, column])
    return np.hstack(parts)


def _sums(codes: np.ndarray, tables: np.ndarray) -> np.ndarray:
    return sum(
        (table[row] for table, row in zip(tables, codes, strict=True)), np.zeros(codes.shape[1])
    )


def _fitted(
    codes: np.ndarray,
    is_face: np.ndarray,
    so_far: np.ndarray,
    count: int,
    random: np.random.Generator,
) -> tuple[list[int], np.ndarray]:
    """The places that help most, chosen one by one, and their tables (count, 256) of log odds."""
    odds = so_far - (np.median(so_far[is_face]) + np.median(so_far[~is_face])) / 2
    tables: dict[int, np.ndarray] = {}

    def slopes() -> tuple[np.ndarray, np.ndarray]:
        chance = 1 / (1 + np.exp(-odds.astype(np.float32)))
        return is_face - chance, chance * (1 - chance)

    def newton(place: int, slope: np.ndarray, curvature: np.ndarray, among: slice) -> tuple:
        pull = np.bincount(codes[place, among], slope[among], 256) - _DAMPING * tables.get(place, 0)
        step = pull / (np.bincount(codes[place, among], curvature[among], 256) + _DAMPING)
        return pull @ step, step

    def improve(place: int) -> None:
        step = 0.7 * newton(place, *slopes(), slice(None))[1]
        tables[place] = tables.get(place, 0) + step
        odds[:] += step[codes[place]]

    while len(tables) < count:
        unused = [place for place in random.permutation(len(codes)).tolist() if place not in tables]
        now, sample = slopes(), slice(int(random.integers(5)), None, 5)
        improve(max(unused[: 2400 // count], key=lambda place: newton(place, *now, sample)[0]))
    for place in list(tables) * 5:
        improve(place)
    return list(tables), np.stack(list(tables.values()))
