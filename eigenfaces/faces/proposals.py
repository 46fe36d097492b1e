"""Where faces may be: slide the cascade's window over ever smaller copies of a picture."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from eigenfaces.faces.cascade import STRIDE, WINDOW, face_windows
from eigenfaces.faces.patch import Pose, resized
from eigenfaces.faces.prior import Prior

SCALE_STEP = 2**0.5  # from one size of window to the next
_GAP = 4  # pixels between copies: a window may overhang, as a face at the picture's edge does
_LARGEST_SHEET = 2**20  # pixels that the cascade takes at once, which bounds its memory


class Proposal(NamedTuple):
    pose: Pose
    votes: int  # how many of the cascade's windows agreed


class Level(NamedTuple):
    """A copy of a picture. Its point z lies at origin + step·z in the picture."""

    pixels: np.ndarray
    origin: complex
    step: complex


def scan(
    pixels: np.ndarray, smallest: float, tilts: Sequence[float], cascade: Prior
) -> list[Proposal]:
    """Likely faces in grey pixels (height, width): those with sides of about `smallest` or more,
    that lean clockwise by about one of the `tilts`, in degrees."""
    levels = [level for tilt in tilts for level in _pyramid(pixels, smallest, tilt)]
    if not levels:
        return []
    sheet, corners = _packed([level.pixels for level in levels])
    rows = max(_LARGEST_SHEET // sheet.shape[1] // STRIDE, 1) * STRIDE
    centres = (
        np.vstack(
            [
                face_windows(sheet[top : top + rows + WINDOW], cascade) + np.array([top, 0])
                for top in range(0, len(sheet) - WINDOW, rows)
            ]
        )
        + WINDOW // 2
    )
    windows = [
        Pose(origin + step * complex(x - left, y - top), step * WINDOW / 2)
        for (copy, origin, step), (top, left) in zip(levels, corners, strict=True)
        for y, x in centres.tolist()
        if 0 < y - top < copy.shape[0] and 0 < x - left < copy.shape[1]
    ]
    return _merged(windows)


def _pyramid(pixels: np.ndarray, smallest: float, tilt: float) -> Iterator[Level]:
    """In the first copy, the smallest face is as large as the window."""
    height, width = pixels.shape
    scale = WINDOW / smallest
    level = Level(pixels, 0, 1)
    while scale * min(width, height) >= WINDOW - _GAP:
        shrink = scale * abs(level.step)
        down, across = (round(side * shrink) for side in level.pixels.shape)
        step = level.step * math.hypot(*level.pixels.shape) / math.hypot(down, across)
        middle = level.origin + level.step * complex(*level.pixels.shape[::-1]) / 2
        level = Level(
            resized(level.pixels, (across, down)), middle - step * complex(across, down) / 2, step
        )
        if tilt:
            level, tilt = _turned_back(level, tilt), 0
        yield level
        scale /= SCALE_STEP


def _turned_back(level: Level, tilt: float) -> Level:
    """All of the copy, with what leaned by `tilt` degrees now upright."""
    height, width = level.pixels.shape
    turn = cmath.rect(1, math.radians(tilt))
    cosine, sine = abs(turn.real), abs(turn.imag)
    size = round(width * cosine + height * sine), round(width * sine + height * cosine)
    corner = (complex(width, height) - turn * complex(*size)) / 2
    first = corner + (turn - 1) * (0.5 + 0.5j)  # OpenCV counts from the centre of a pixel
    matrix = np.array([[turn.real, -turn.imag, first.real], [turn.imag, turn.real, first.imag]])
    turned = cv2.warpAffine(
        level.pixels, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
    return Level(turned, level.origin + level.step * corner, level.step * turn)


def _packed(copies: Sequence[np.ndarray]) -> tuple[np.ndarray, list[tuple[int, int]]]:
    """The copies in rows on one black sheet, to be scanned at once; and their tops and lefts."""
    width = 2 * math.ceil(0.61 * max(copy.shape[1] for copy in copies) + 2 * _GAP)  # 1/√2 + 1/2
    rows: list[list[int]] = []  # the top, the height and the width so far
    corners, bottom = [], _GAP
    for down, across in (np.add(copy.shape, _GAP).tolist() for copy in copies):
        row = next((row for row in rows if down <= row[1] and row[2] + across <= width), None)
        if row is None:
            rows.append(row := [bottom, down, _GAP])
            bottom += down
        corners.append((row[0], row[2]))
        row[2] += across
    sheet = np.zeros((bottom + bottom % 2 + STRIDE, width), np.uint8)
    for copy, (top, left) in zip(copies, corners, strict=True):
        sheet[top : top + copy.shape[0], left : left + copy.shape[1]] = copy
    return sheet, corners


def _merged(windows: Sequence[Pose]) -> list[Proposal]:
    """The mean of each group of windows that overlap closely."""
    means = np.empty((len(windows), 2), complex)
    votes: list[int] = []
    for window in windows:
        groups = means[: len(votes)]
        gaps = np.abs(groups - window).max(axis=1)
        if votes and gaps[nearest := gaps.argmin()] < 0.25 * window.side:
            votes[nearest] += 1
            groups[nearest] += (window - groups[nearest]) / votes[nearest]
        else:
            means[len(votes)] = window
            votes.append(1)
    return [
        Proposal(Pose(*mean), count) for mean, count in zip(means.tolist(), votes, strict=False)
    ]
