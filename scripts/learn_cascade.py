"""Learn the cascade of eigenfaces/faces/cascade.py by boosting, for `make_prior.py`.

Each stage learns from the faces and the non-faces that the stages before it let through.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from learn_alignment import Faces, varied

from eigenfaces.faces.align import moved
from eigenfaces.faces.cascade import WINDOW
from eigenfaces.faces.detect import SCALE_STEP, Detector
from eigenfaces.faces.patch import Patch, resized
from eigenfaces.faces.prior import Prior

STUMPS = (4, 6, 8, 11, 15, 20, 26, 33, 41, 50, 60, 72, 86)  # in each stage
KEPT = 0.993  # of the faces' windows, by each stage; a face has several windows
_EXAMPLES, _CANDIDATES = 12_000, 600  # windows of each kind, and blocks, that a stage learns from
_AROUND = ((1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0))  # OpenCV's bits, from 1
_SPANS = [(start, size) for size in range(1, 7) for start in range(WINDOW - 3 * size + 1)]
_BLOCKS = np.array([(x, y, width, height) for x, width in _SPANS for y, height in _SPANS])


def learn_cascade(
    faces: Faces, backgrounds: Iterator[np.ndarray], random: np.random.Generator
) -> Prior:
    """`backgrounds` is an endless supply of pictures with no upright face."""
    positives = np.vstack([_windows(faces, 16, random), _windows(varied(faces, random), 8, random)])
    negatives = np.empty((0, WINDOW, WINDOW), np.uint8)
    cascade: dict[str, list] = defaultdict(list)
    for count in STUMPS:
        more = _false_alarms(_arrays(cascade), backgrounds, _EXAMPLES - len(negatives), random)
        negatives = np.vstack([negatives, more])
        stumps = _boosted(random.permutation(positives)[: 2 * _EXAMPLES], negatives, count, random)
        sums = _sums(positives, *stumps)
        threshold = np.quantile(sums, 1 - KEPT) - 1e-4
        positives = positives[sums >= threshold]
        negatives = negatives[_sums(negatives, *stumps) >= threshold]
        for name, part in zip(("blocks", "codes", "scores"), stumps, strict=True):
            cascade[name] += list(part)
        cascade["ends"].append(len(cascade["blocks"]))
        cascade["thresholds"].append(threshold)
        print(f"{count} stumps let {len(negatives) / _EXAMPLES:.0%} of non-faces by", flush=True)
    return _arrays(cascade)


def _arrays(cascade: dict[str, list]) -> Prior:
    arrays = {name: np.array(values) for name, values in cascade.items()}
    if arrays:
        arrays["codes"] = np.packbits(arrays["codes"], axis=1, bitorder="little")
        arrays["blocks"] = arrays["blocks"].astype(np.uint8)
    return arrays


def _windows(faces: Faces, copies: int, random: np.random.Generator) -> np.ndarray:
    """Each face as a scan meets it: tilted, and up to half a step off in place and in size."""
    windows = []
    for photo, pose in zip(faces.photos, faces.poses, strict=True):
        patch = Patch(photo, pose)
        moves = random.uniform(-1, 1, (copies, 4)) * (
            2 / WINDOW,
            2 / WINDOW,
            np.log(SCALE_STEP) / 2,
            0,
        )
        moves[:, 3] = random.normal(0, np.radians(12), copies)
        for start in moved([pose] * copies, moves):
            view = (patch.view(start, (4 * WINDOW,) * 2, 1) - 1).clip(0, 255)
            window = resized(view.astype(np.uint8), (WINDOW, WINDOW))
            windows.append(window[:, :: random.choice([1, -1])])
    return np.stack(windows)


def _false_alarms(
    cascade: Prior, backgrounds: Iterator[np.ndarray], count: int, random: np.random.Generator
) -> np.ndarray:
    detector = Detector(cascade) if cascade else None
    windows: list[np.ndarray] = []
    while len(windows) < count:
        picture = next(backgrounds)
        scale = 2 ** random.uniform(-2.2, -0.5)
        small = resized(picture, (round(picture.shape[1] * scale), round(picture.shape[0] * scale)))
        if detector:
            corners = detector.corners(small)
        else:
            corners = random.integers(0, min(small.shape) - WINDOW, (20, 2))
        for x, y in random.permutation(corners)[:20]:
            windows.append(small[y : y + WINDOW, x : x + WINDOW])
    return np.stack([window for window in windows if window.shape == (WINDOW, WINDOW)])


def _boosted(
    positives: np.ndarray, negatives: np.ndarray, count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Real AdaBoost: the stumps' blocks (count, 4), codes (count, 256) and scores (count, 2)."""
    blocks = random.permutation(_BLOCKS)[:_CANDIDATES]
    is_face = np.arange(len(positives) + len(negatives)) < len(positives)
    codes = _codes(np.vstack([positives, negatives]), blocks)
    bins = codes + 256 * is_face.astype(np.uint16)
    weights = np.where(is_face, 1 / len(positives), 1 / len(negatives))
    stumps = []
    for _ in range(count):
        weights /= weights.sum()
        tried = random.permutation(len(blocks))[: max(4000 // count, 120)]
        mass = np.stack([np.bincount(bins[i], weights, 512) for i in tried]).reshape(-1, 2, 256)
        likely = mass[:, 1] > mass[:, 0]
        split = mass @ np.stack([likely, ~likely], axis=2) + 1e-6  # (block, kind, side)
        best = np.sqrt(split.prod(axis=1)).sum(axis=1).argmin()
        scores = 0.5 * np.log(split[best, 1] / split[best, 0])
        given = np.where(likely[best], *scores)[codes[tried[best]]]
        weights *= np.exp(np.where(is_face, -given, given))
        stumps.append((blocks[tried[best]], likely[best], scores))
    chosen, likely, scores = map(np.array, zip(*stumps, strict=True))
    return chosen, likely, scores.astype(np.float32)


def _sums(
    windows: np.ndarray, blocks: np.ndarray, likely: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    tables = np.where(likely, scores[:, :1], scores[:, 1:])
    return np.take_along_axis(tables, _codes(windows, blocks), axis=1).sum(axis=0)


def _codes(windows: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """The local binary pattern (blocks, windows) of each window at each block."""
    integral = np.zeros((WINDOW + 1, WINDOW + 1, len(windows)), np.int32)
    integral[1:, 1:] = windows.cumsum(1, np.int32).cumsum(2, np.int32).transpose(1, 2, 0)
    codes = np.zeros((len(blocks), len(windows)), np.uint8)
    for code, (x, y, width, height) in zip(codes, blocks, strict=True):
        corners = integral[y::height, x::width][:4, :4]
        sums = np.diff(np.diff(corners, axis=0), axis=1)
        for bit, place in enumerate(_AROUND):
            code += (sums[place] >= sums[1, 1]) * np.uint8(1 << bit)
    return codes
