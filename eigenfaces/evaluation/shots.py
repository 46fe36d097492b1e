"""Tell that two photos are one shot: a picture and its edited copy, or frames of one burst.

Lay one on the other, and give it the other's tones: if no part then differs much, they are one.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from eigenfaces.system.parallel import in_batches

SIDE = 64
_BLOCK = 8  # the side of a part
_INNER = slice(_BLOCK, -_BLOCK)  # the outer ring of parts is ignored, as a crop may have cut it
# The most that a part may differ, in standard deviations of the picture. Copies that were shifted,
# cropped or brightened by 40% stay under this; the closest two LFW photos of a person are at 0.36.
SAME_SHOT = 0.3
UNMOVED = 0.015  # of the side: changing the tones alone seems to move a picture by less
_OUTLINE = 12  # the side at which twins are looked for
_WORTH_ALIGNING = 0.65  # in the same unit; a copy cropped by 8% all round is usually nearer
_TONE_DEGREE = 4  # of the curve from one picture's grey levels to the other's
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3)


class Twin(NamedTuple):
    row: int
    movement: float  # the farthest that a corner had to move, as a share of the side


def miniature(pixels: np.ndarray) -> np.ndarray:
    """(SIDE, SIDE) of a grey picture of any shape."""
    return np.asarray(Image.fromarray(pixels).resize((SIDE, SIDE), Image.Resampling.BILINEAR))


def shots_of(miniatures: np.ndarray, names: Sequence[str], rows: Iterable[int]) -> np.ndarray:
    """(n,) for each of the `rows`, the first one of its person that is the same shot."""
    shots, rows = np.arange(len(names)), list(rows)
    for row, twin in twins_of(miniatures, names, rows, rows).items():
        shots[row] = shots[twin.row]
    return shots


def twins_of(
    miniatures: np.ndarray, names: Sequence[str], rows: Sequence[int], among: Sequence[int]
) -> dict[int, Twin]:
    """Those `rows` that repeat the shot of an earlier row of their person, `among` those given.
    Both lists ascend."""
    outlines = _standardised(
        _block_means(miniatures[:, _INNER, _INNER], (SIDE - 2 * _BLOCK) // _OUTLINE)
    )
    by_person = defaultdict(list)
    for row in among:
        by_person[names[row]].append(row)
    pairs = []
    for row in rows:
        if earlier := [other for other in by_person[names[row]] if other < row]:
            misses = _tangent_distances(outlines[row], outlines[earlier])
            if misses.min() <= _WORTH_ALIGNING:
                pairs.append((earlier[misses.argmin()], row))

    def compare(batch: list[tuple[int, int]]) -> list[float | None]:
        return [_movement(miniatures[first], miniatures[second]) for first, second in batch]

    movements = chain.from_iterable(in_batches(compare, pairs, 64))
    return {
        row: Twin(first, movement)
        for (first, row), movement in zip(pairs, movements, strict=True)
        if movement is not None
    }


def _tangent_distances(outline: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(m,) how far the others (m, pixels) lie from all small changes of the outline's tone, place,
    size and angle. Those span a subspace, so this is a quick way to the likeliest twin."""
    down, across = np.gradient(outline.reshape(_OUTLINE, _OUTLINE))
    y, x = np.indices(down.shape)
    moves = np.reshape([down, across, x * across + y * down, x * down - y * across], (4, -1))
    basis = np.linalg.qr(np.hstack([np.vander(outline, _TONE_DEGREE + 1), moves.T])).Q
    return np.sqrt(np.mean((others - others @ basis @ basis.T) ** 2, axis=1))


def _movement(first: np.ndarray, second: np.ndarray) -> float | None:
    """None if they are different shots. The alignment is Evangelidis and Psarakis's ECC."""
    fixed, moving = first.astype(np.float32), second.astype(np.float32)
    unmoved = np.eye(2, 3, dtype=np.float32)
    try:
        _, warp = cv2.findTransformECC(fixed, moving, unmoved.copy(), cv2.MOTION_AFFINE, _STOP)
    except cv2.error:  # its way to say that the two have nothing in common
        return None
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    moved = cv2.warpAffine(moving, warp, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    a, b = (
        _standardised(cv2.GaussianBlur(picture, (0, 0), 0.7)[_INNER, _INNER].ravel())
        for picture in (fixed, moved)
    )
    # Both ways, since an edit that clips the tones cannot be undone.
    if min(_worst_part(a, b), _worst_part(b, a)) > SAME_SHOT:
        return None
    corners = np.array([[0, 0, SIDE, SIDE], [0, SIDE, 0, SIDE], [1, 1, 1, 1]])
    return float(np.abs((warp - unmoved) @ corners).max()) / SIDE


def _worst_part(source: np.ndarray, target: np.ndarray) -> float:
    """The largest root mean square by which the best tone curve of `source` misses a part."""
    curves = np.linalg.qr(np.vander(source, _TONE_DEGREE + 1)).Q
    misses = (target - curves @ (target @ curves)).reshape(1, SIDE - 2 * _BLOCK, -1)
    return float(np.sqrt(_block_means(misses**2, _BLOCK).max()))


def _block_means(pictures: np.ndarray, side: int) -> np.ndarray:
    """A row of them for each square picture."""
    count = pictures.shape[1] // side
    blocks = pictures.reshape(-1, count, side, count, side)
    return blocks.mean(axis=(2, 4), dtype=np.float32).reshape(-1, count**2)


def _standardised(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred / np.maximum(centred.std(axis=-1, keepdims=True), 1e-6)
