"""Whether two pictures are one photo: a copy, however edited or mirrored, or frames of one burst.

Lay one on the other, and give it the other's tones: if no part then differs much, they are one.
That is too slow for every pair, so each picture is laid only on its nearest by tangent distance.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
lazy import cv2

from eigenfaces.faces.filters import blur, resampled
from eigenfaces.faces.framing import Framing
from eigenfaces.system.parallel import in_batches

# The most that a part may differ, in standard deviations of the picture. Nineteen in twenty edited
# copies of LFW's and ORL's faces stay under it, and two LFW photos of one person seldom pass 0.6.
SAME_PHOTO = 0.3
RESAVED = 0.05  # resizing or saving again mostly changes a part by less, and a blink by more
UNMOVED = 0.015  # of the side: changing the tones alone seems to move a picture by less
_WORTH_ALIGNING = 0.45  # a tangent distance; a copy cropped by 4% all round is nearer
_SIDE, _BLOCK = 48, 6  # of a miniature and of a part, in pixels
_INNER = slice(_BLOCK, -_BLOCK)  # the outer ring of parts is ignored, as a crop may have cut it
_INNER_SIDE = _SIDE - 2 * _BLOCK
_OUTLINE = 12  # the side at which the nearest is looked for
_SMOOTHING = 0.8  # pixels of a miniature, so that a smaller copy is hardly more blurred
_TONE_DEGREE = 4  # of the curve from one picture's grey levels to the other's
_ROWS_AT_ONCE = 128


class Duplicate(NamedTuple):
    original: int  # the earlier row
    difference: float  # of the worst part
    movement: float  # the farthest that a corner had to move, as a share of the side


def digest(crop: np.ndarray) -> bytes:
    """Equal only for equal crops."""
    return hashlib.sha256(crop.data).digest()


def miniatures(pictures: np.ndarray, framing: Framing) -> np.ndarray:
    """What the test looks at in crops (n, height, width).

    Near what lies outside the photo a miniature is negative, and its size is the level nearby.
    """
    small = np.empty((len(pictures), _SIDE, _SIDE), np.float16)

    def fill(rows: range) -> None:
        some = np.maximum(pictures[rows], not framing.detect)
        levels, seen = (resampled(each, (_SIDE, _SIDE)) for each in (some, some > 0))
        levels = blur(levels, _SMOOTHING) / (blur(seen, _SMOOTHING) + 1e-6)
        small[rows] = np.where(seen > 0.99, levels, -levels)

    list(in_batches(fill, range(len(pictures)), _ROWS_AT_ONCE // 4))
    return small


def duplicate_groups(small: np.ndarray, sets: Iterable[np.ndarray]) -> np.ndarray:
    """(n,) for each of the miniatures, the row of one that stands for it and its duplicates.

    Each of the `sets` of rows, such as one person's, is searched on its own and in its own order.
    """
    groups = np.arange(len(small))
    for row, (original, *_) in duplicates_in(small, ((rows, rows) for rows in sets)).items():
        groups[row] = groups[original]
    return groups


def duplicates_in(
    small: np.ndarray, searches: Iterable[tuple[np.ndarray, np.ndarray]]
) -> dict[int, Duplicate]:
    """Each search gives rows of the miniatures, and the rows among which to look for the original
    of each. Where the two are the same, an original comes before its duplicate."""
    pairs = [pair for rows, among in searches for pair in _nearest(small, rows, among)]

    def duplicates_among(some: list[tuple[int, int, bool]]) -> dict[int, Duplicate]:
        rows, originals, mirrored = map(list, zip(*some, strict=True))
        pictures = small[rows].astype(np.float32)
        pictures[mirrored] = pictures[mirrored, :, ::-1]
        differences, movements = _compared(small[originals].astype(np.float32), pictures)
        return {
            rows[at]: Duplicate(originals[at], float(differences[at]), movements[at])
            for at in np.flatnonzero(differences < SAME_PHOTO).tolist()
        }

    batches = in_batches(duplicates_among, pairs, _ROWS_AT_ONCE)
    return {row: duplicate for found in batches for row, duplicate in found.items()}


def _nearest(
    small: np.ndarray, rows: np.ndarray, among: np.ndarray
) -> Iterator[tuple[int, int, bool]]:
    """Each row that is near enough to one `among` the others, that one, and whether mirrored."""
    is_own = np.array_equal(rows, among)
    if len(among) <= is_own:
        return
    outlines = _outlines(small, among)
    both_ways = np.stack([outlines, outlines[..., ::-1]], axis=1).reshape(2 * len(among), -1)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        some = rows[start:end]
        bases = _tangent_bases(outlines[start:end] if is_own else _outlines(small, some))
        others = both_ways[: 2 * end] if is_own else both_ways
        along = (bases.reshape(-1, _OUTLINE**2) @ others.T).reshape(*bases.shape[:2], -1)
        explained = np.einsum("mtn,mtn->mn", along, along) / _OUTLINE**2
        if is_own:
            explained[np.arange(len(others)) // 2 >= start + np.arange(len(some))[:, None]] = 0
        for at in np.flatnonzero(explained.max(axis=1) > 1 - _WORTH_ALIGNING**2):
            other, mirrored = divmod(int(explained[at].argmax()), 2)
            yield int(some[at]), int(among[other]), bool(mirrored)


def _outlines(small: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(m, _OUTLINE, _OUTLINE) with mean 0 and variance 1."""
    inner = np.abs(small[rows, _INNER, _INNER].astype(np.float32))
    return _standardised(_block_means(inner, _INNER_SIDE // _OUTLINE), np.float32(1))


def _tangent_bases(outlines: np.ndarray) -> np.ndarray:
    """(m, t, pixels) orthonormal rows that span all small changes of each outline's tone, place,
    size and angle (Simard, LeCun and Denker, 1993)."""
    down, across = np.gradient(outlines, axis=(1, 2))
    y, x = np.indices(outlines.shape[1:], np.float32) - (_OUTLINE - 1) / 2
    changes = [
        outlines,
        outlines**2 - 1,
        down,
        across,
        x * across + y * down,
        x * down - y * across,
    ]
    return np.linalg.qr(np.stack(changes, axis=-1).reshape(len(outlines), -1, len(changes))).Q.mT


def _compared(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """For m pairs of miniatures: how much the worst part differs (m,), and the movements."""
    moved, movements = zip(*map(_registered, first, second, strict=True), strict=True)
    pictures = first[:, _INNER, _INNER], np.stack(moved)
    seen = (np.minimum(*pictures) > 0).astype(np.float32)
    a, b = (_standardised(each, seen) for each in pictures)
    # Both ways, since an edit that clips the tones cannot be undone.
    worst = np.minimum(_worst_part(a, b, seen), _worst_part(b, a, seen))
    return np.where(seen.mean(axis=(1, 2)) > 1 / 4, worst, np.inf), list(movements)


def _registered(fixed: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, float]:
    """The part of `moving` that fits the middle of `fixed`, by Evangelidis and Psarakis's ECC."""
    unmoved = np.array([[1, 0, _BLOCK], [0, 1, _BLOCK]], np.float32)
    middle, levels = np.abs(fixed[_INNER, _INNER]), np.abs(moving)
    stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-3
    try:
        _, warp = cv2.findTransformECC(  # type: ignore[call-overload]
            middle, levels, unmoved.copy(), cv2.MOTION_AFFINE, stop, None, gaussFiltSize=1
        )
    except cv2.error:  # its way to say that the two have nothing in common
        return np.zeros_like(middle), np.inf
    corners = np.array([[0, 0, 1, 1], [0, 1, 0, 1], [1 / _INNER_SIDE] * 4]) * _INNER_SIDE
    movement = float(np.abs((warp - unmoved) @ corners).max()) / _SIDE
    flags, layers = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, np.dstack([levels, moving > 0])
    moved = cv2.warpAffine(layers, warp, middle.shape, flags=flags)
    return moved[..., 0] * (moved[..., 1] > 0.99), movement


def _worst_part(source: np.ndarray, target: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """(m,) the largest root mean square by which the best tone curve of `source` misses a part."""
    powers = np.cumprod([seen, *[source] * _TONE_DEGREE], axis=0, dtype=np.float64)
    powers = powers.reshape(*powers.shape[:2], -1).swapaxes(0, 1)
    normal = powers @ powers.mT + 1e-6 * np.eye(_TONE_DEGREE + 1)
    curves = np.linalg.solve(normal, powers @ target.reshape(len(target), -1, 1))
    misses = target - (curves.mT @ powers).reshape(target.shape)
    return np.sqrt(_block_means(misses**2, _BLOCK).max(axis=(1, 2)))


def _block_means(pictures: np.ndarray, side: int) -> np.ndarray:
    blocks = np.repeat(np.eye(pictures.shape[1] // side, dtype=np.float32) / side, side, axis=1)
    return blocks @ pictures.astype(np.float32) @ blocks.T


def _standardised(pictures: np.ndarray, seen: np.ndarray | np.float32) -> np.ndarray:
    """With mean 0 and variance 1 where they are seen, and 0 elsewhere."""

    def mean(values: np.ndarray) -> np.ndarray:
        return values.mean(axis=(1, 2), keepdims=True)

    share = mean(np.broadcast_to(seen, pictures.shape)) + 1e-9
    centred = (pictures - mean(pictures * seen) / share) * seen
    return centred / np.maximum(np.sqrt(mean(centred**2) / share), 1e-2)
