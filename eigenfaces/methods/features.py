"""The robust method's vector: how much edge of each direction and scale lies where in a crop.

Gabor magnitudes hardly change with small shifts, and the normalised contrast that they are taken
from hardly changes with light. Each filter is separable, so all of it is matrix products.
"""

from functools import cache

import numpy as np

from eigenfaces.faces.filters import blur, gaussian_matrix, local_contrast, resampled

WAVELENGTHS = (3.8, 5.4, 7.6, 10.7)  # in pixels of a crop that is WIDTH wide
DIRECTIONS = 8
WIDTH, HEIGHT = 64, 72
GRID = (14, 12)  # rows and columns of cells
SHAPE = (len(WAVELENGTHS), DIRECTIONS, *GRID)
LENGTH = int(np.prod(SHAPE))
_BATCH = 8  # crops, whose filter responses then stay in the cache
_BROAD = 1.7  # in cells
_SHARP, _SHARP_DETAIL = 4.0, 0.16  # the energy of a sharp face, and of fine edges of one direction
_QUIET = 1.0  # cells with less energy than this are not magnified


def gabor_features(crops: np.ndarray) -> np.ndarray:
    """Vectors (n, LENGTH), float16, of crops (n, height, width) in which 0 means "not seen"."""
    vectors = np.empty((len(crops), LENGTH), np.float16)
    for start in range(0, len(crops), _BATCH):
        batch = slice(start, start + _BATCH)
        vectors[batch] = _features(resampled(crops[batch], (WIDTH, HEIGHT)))
    return vectors


def _features(images: np.ndarray) -> np.ndarray:
    contrast = local_contrast(images)
    cells = np.empty((len(images), *SHAPE), np.float32)
    for scale, wavelength in enumerate(WAVELENGTHS):
        _pooled_magnitudes(contrast, wavelength, cells[:, scale])
    # Over the part that is seen, or two tight crops would agree in all that neither shows.
    seen = np.maximum((images > 0).mean(axis=(1, 2), dtype=np.float32), 0.3)
    cells /= (cells.sum(axis=(1, 2), keepdims=True) + _QUIET) * seen.reshape(-1, 1, 1, 1, 1)
    maps = np.sqrt(cells, out=cells).reshape(len(images), -1, *GRID)
    # Broad changes across a map come from light, focus and pose. What is local is the person.
    return (maps - 0.9 * blur(maps, _BROAD)).reshape(len(images), LENGTH)


def clarity(vectors: np.ndarray) -> np.ndarray:
    """(n,) from 0 to 1: how far apart faces like these lie, as a share of how far sharp ones do.

    Blur and noise wipe out what differs between people, and the vectors shrink towards each other.
    """
    maps = np.asarray(vectors, np.float32).reshape(len(vectors), *SHAPE[:2], -1)
    energies = np.vecdot(maps, maps)
    weakest_detail = energies[:, :2].sum(axis=1).min(axis=1)  # a shake blurs one direction only
    shares = np.minimum(weakest_detail / _SHARP_DETAIL, (energies.sum(axis=(1, 2)) / _SHARP) ** 2)
    return shares.clip(1e-3, 1) ** 0.6


def mirrored(vectors: np.ndarray) -> np.ndarray:
    """The vectors (n, LENGTH) that the crops' mirror images would give."""
    directions = -np.arange(DIRECTIONS) % DIRECTIONS
    return vectors.reshape(-1, *SHAPE)[:, :, directions, :, ::-1].reshape(vectors.shape)


def widened(vectors: np.ndarray) -> np.ndarray:
    """About the vectors (n, LENGTH) that slightly wider faces would give."""
    columns = np.arange(GRID[1]) - (GRID[1] - 1) / 2
    interpolation = np.maximum(1 - np.abs(columns[:, None] - columns / 1.12), 0)
    return (vectors.reshape(-1, GRID[1]) @ interpolation.astype(np.float32)).reshape(vectors.shape)


def _pooled_magnitudes(contrast: np.ndarray, wavelength: float, out: np.ndarray) -> None:
    across, down, pool_rows, pool_columns = _filters(wavelength)
    n, rows, columns = len(contrast), pool_rows.shape[1], len(pool_columns)
    # Filter along the rows, then down the columns: (n, angle, re/im across, re/im down, y, x).
    parts = (down[:, None] @ (contrast[:, None, None] @ across)).reshape(n, -1, 2, 2, rows, columns)
    rr, ri, ir, ii = (parts[:, :, a, b] for a in (0, 1) for b in (0, 1))
    # The angles θ and 180° − θ differ by a conjugate, so they share those four products.
    half = DIRECTIONS // 2
    real = np.empty((n, DIRECTIONS, rows, columns), np.float32)
    imaginary = np.empty_like(real)
    np.subtract(rr, ii, out=real[:, : half + 1])
    np.add(ri, ir, out=imaginary[:, : half + 1])
    np.add(rr[:, 1:half], ii[:, 1:half], out=real[:, :half:-1])
    np.subtract(ri[:, 1:half], ir[:, 1:half], out=imaginary[:, :half:-1])
    real *= real
    imaginary *= imaginary
    real += imaginary
    np.matmul(pool_rows, np.sqrt(real, out=real) @ pool_columns, out=out)


@cache
def _filters(wavelength: float) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    stride = 2 if wavelength < 7 else 4
    angles = np.arange(DIRECTIONS // 2 + 1) * np.pi / DIRECTIONS

    def waves(length: int, frequencies: np.ndarray) -> np.ndarray:
        """(angle, re/im, length / stride, length)"""
        envelope = gaussian_matrix(length // stride, length, wavelength / 2)
        offsets = np.arange(length) - (np.arange(length // stride)[:, None] + 0.5) * stride + 0.5
        phases = (2 * np.pi / wavelength) * frequencies[:, None, None] * offsets
        return np.stack([envelope * np.cos(phases), envelope * np.sin(phases)], 1).astype("f4")

    across = np.ascontiguousarray(waves(WIDTH, np.cos(angles)).swapaxes(2, 3))
    down = waves(HEIGHT, np.sin(angles)).reshape(len(angles), -1, HEIGHT)
    sigma = 2.0 / stride
    pool_rows = gaussian_matrix(GRID[0], HEIGHT // stride, sigma)
    pool_columns = np.ascontiguousarray(gaussian_matrix(GRID[1], WIDTH // stride, sigma).T)
    return across, down, pool_rows, pool_columns
