"""What alignment and the face test see of a window: how much edge of each direction lies where.

This is a histogram of gradients, written as a Fourier series. A gradient of strength m and angle θ
adds m, m·exp(iθ), m·exp(2iθ) and so on to its cell. The even terms are the same whichever side of
an edge is lit, and the odd ones tell a dark eye from a bright cheek.
"""

from functools import cache

import numpy as np

from eigenfaces.faces.filters import gaussian_matrix

WINDOW = 48  # pixels to a side
_SAMPLES, _CELLS = 24, 12  # to a side: gradients, and the cells that they are pooled in
_FINE_ORDER, _BROAD_ORDER = 3, 2  # the last terms kept for the fine gradients, and for the rest
LENGTH = (1 + 2 * (_FINE_ORDER + _BROAD_ORDER)) * _CELLS**2
_BLACK = 0.5  # grey levels added before the logarithm, which would magnify the noise of shadows
_FLAT = 0.002  # a slope of log brightness below this is noise
_BROAD_WEIGHT = 0.2  # at 0.5, faces under a harsh lamp were aligned less well; at 0, news photos


def edge_descriptors(windows: np.ndarray) -> np.ndarray:
    """Unit vectors (n, LENGTH) of float32 windows (n, WINDOW, WINDOW), in which 0 or less means
    "not seen". Each is computed alone, so it does not depend on the rest of its batch."""
    smooth, slope, broaden, _, pool = _filters()
    light = np.log(np.maximum(windows, 0) + _BLACK)
    seen = _filtered(smooth, (windows <= 0).astype(np.float32), smooth) < 0.01
    gradients = np.stack([_filtered(smooth, light, slope), _filtered(slope, light, smooth)]) * seen
    # Shading is broad and features are fine, so the fine part alone outlasts a harsh lamp.
    broad = _filtered(broaden, gradients, broaden) * seen
    terms = _harmonics(gradients - broad, _FINE_ORDER) + _harmonics(broad, _BROAD_ORDER)[1:]
    cells = _filtered(pool, np.stack(terms, axis=1), pool)
    cells[:, 0] -= cells[:, 0].mean(axis=(1, 2), keepdims=True)
    cells[:, 0] *= 2
    cells[:, -2 * _BROAD_ORDER :] *= _BROAD_WEIGHT
    vectors = cells.reshape(len(cells), LENGTH)
    return vectors / (np.sqrt(np.vecdot(vectors, vectors))[:, None] + 1e-3)


def _harmonics(gradients: np.ndarray, order: int) -> list[np.ndarray]:
    across, down = gradients
    strength = np.sqrt(across * across + down * down) + 1e-6
    cosine, sine = gradients / strength
    # Against its surroundings, so that the dark side of a face counts as much as the lit one.
    surround = _filters()[3]
    strength /= strength + _filtered(surround, strength, surround) + _FLAT
    terms = [strength, strength * cosine, strength * sine]
    for _ in range(order - 1):
        real, imaginary = terms[-2:]
        terms += [real * cosine - imaginary * sine, real * sine + imaginary * cosine]
    return terms


def mirrored(descriptors: np.ndarray) -> np.ndarray:
    """The descriptors (n, LENGTH) that the windows' mirror images would give: θ is now π − θ."""
    orders = [*range(1, _FINE_ORDER + 1), *range(1, _BROAD_ORDER + 1)]
    signs = [1] + [(-1) ** order * part for order in orders for part in (1, -1)]
    cells = descriptors.reshape(-1, len(signs), _CELLS, _CELLS)[..., ::-1]
    return (cells * np.array(signs, np.float32)[:, None, None]).reshape(descriptors.shape)


def folded(descriptors: np.ndarray, yaws: np.ndarray) -> np.ndarray:
    """(n, 2 LENGTH), which a mirror leaves alone: what a window's left and right halves share,
    and how the near half of a turned face differs from the far one. Beside each is its size, which
    serves for light from any side."""
    left, right = (
        each.reshape(len(each), LENGTH // _CELLS, _CELLS)[..., : _CELLS // 2]
        for each in (descriptors, mirrored(descriptors))
    )
    shared, difference = left + right, left - right
    turn = np.tanh(2 * yaws, dtype=np.float32)[:, None, None]
    parts = np.hstack([shared, np.abs(shared), turn * difference, np.abs(difference)])
    return parts.reshape(len(descriptors), 2 * LENGTH)


def _filtered(down: np.ndarray, images: np.ndarray, across: np.ndarray) -> np.ndarray:
    return down @ images @ across.T


@cache
def _filters() -> tuple[np.ndarray, ...]:
    smooth = gaussian_matrix(_SAMPLES, WINDOW, 0.7)
    offsets = np.arange(WINDOW) - (np.arange(_SAMPLES)[:, None] + 0.5) * WINDOW / _SAMPLES + 0.5
    slope = smooth * (offsets - (smooth * offsets).sum(axis=1, keepdims=True))
    broaden, surround = (gaussian_matrix(_SAMPLES, _SAMPLES, sigma) for sigma in (0.8, 1.5))
    pool = gaussian_matrix(_CELLS, _SAMPLES, 1.0)
    return tuple(
        np.asfortranarray(each, np.float32) for each in (smooth, slope, broaden, surround, pool)
    )
