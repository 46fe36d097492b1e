"""Which windows of a picture may hold a face. It is coarse, quick and generous, since alignment and
the face test come after it.

A local binary pattern compares eight blocks with the one that they surround, which gives a code
from 0 to 255 whatever the brightness. A table for each place in the window tells how much each code
speaks for a face there (Fröba and Ernst, 2004). The tables are summed in stages, and few windows
outlast the first (Viola and Jones, 2001).
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided

from eigenfaces.faces.prior import Prior

WINDOW, STRIDE = 20, 2  # in pixels: a window's side, and the step from one to the next
BLOCKS = ((1, 1), (2, 1), (1, 2), (2, 2))  # width and height in strides, after single pixels
_BITS = np.array([[128, 64, 32], [1, 0, 16], [2, 4, 8]], np.uint8)


def face_windows(pixels: np.ndarray, cascade: Prior) -> np.ndarray:
    """Top and left (n, 2) of the windows that pass every stage. The pixels' sides are even.

    The cascade has `places` (plane, row, column) and `tables` (256 scores for each place), and for
    each stage its `ends` (the places so far) and the `thresholds` that the sum so far must reach.
    """
    planes = pattern_planes(pixels)
    codes, (_, height, width) = planes.ravel(), planes.shape
    offsets = cascade["places"] @ np.array([height * width, width, 1])
    tables, ends, thresholds = cascade["tables"], cascade["ends"], cascade["thresholds"]
    # A window is the index of its corner, so one place of every window is one slice of the codes.
    count = (height - WINDOW // STRIDE) * width
    sums = np.zeros(count, np.int16)
    for offset, table in zip(offsets[: ends[0]].tolist(), tables, strict=False):
        sums += cv2.LUT(codes[None, offset : offset + count], table)[0]
    windows = np.flatnonzero(sums >= thresholds[0])
    sums = sums[windows]
    for start, end, threshold in zip(ends[:-1], ends[1:], thresholds[1:], strict=True):
        entries = (
            codes.take(offsets[start:end, None] + windows) + 256 * np.arange(start, end)[:, None]
        )
        sums += tables.take(entries).sum(axis=0, dtype=np.int16)
        windows, sums = windows[sums >= threshold], sums[sums >= threshold]
    corners = STRIDE * np.column_stack(np.divmod(windows, width))
    return corners[corners[:, 1] + WINDOW <= pixels.shape[1]]  # the others wrap around the edge


def pattern_planes(pixels: np.ndarray) -> np.ndarray:
    """The codes (plane, height / 2, width / 2) at every second pixel, for each size of block."""
    half = cv2.resize(pixels, (pixels.shape[1] // STRIDE, pixels.shape[0] // STRIDE))
    coarse = [_patterns(cv2.blur(half, block, anchor=(0, 0)), *block) for block in BLOCKS]
    return np.stack([_patterns(pixels, 1, 1)[::STRIDE, ::STRIDE], *coarse])


def _patterns(means: np.ndarray, width: int, height: int) -> np.ndarray:
    """The code of the 3×3 blocks that start at each pixel, from the mean of the block that does."""
    flat, down = means.ravel(), height * means.shape[1]
    codes = np.zeros(flat.size, np.uint8)
    count = flat.size - 2 * (down + width)
    # A few large operations, since threads that make many small ones wait for each other.
    blocks = as_strided(flat, (3, 3, count), (down, width, 1), writeable=False)
    bits = (blocks > blocks[1, 1]).view(np.uint8)
    bits *= _BITS[..., None]
    np.bitwise_or.reduce(bits.reshape(9, count), out=codes[:count])
    return codes.reshape(means.shape)
