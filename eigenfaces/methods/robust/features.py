"""What the robust method measures in a crop: the texture of the face, and its outline.

Both hardly change with small shifts or with light. Each is a stack of maps, with one number for
each kind of edge and each cell of a grid. Every filter is separable, so all is matrix products.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.filters import gaussian_matrix, local_contrast
from eigenfaces.faces.framing import HEAD_SIZE
lazy from eigenfaces.methods.robust.landmarks import Warp

PARTS = "texture", "outline"
# The scales and grids were chosen on small galleries of people whom the space had not learned.
WAVELENGTHS = (3.8, 5.4, 7.6, 10.7)  # in pixels
ORIENTATIONS = 8  # of texture, over half a turn
DIRECTIONS = 12  # of the outline, over a whole turn: dark to light is not light to dark
TEXTURE_GRID, OUTLINE_GRID = (14, 12), (18, 16)  # rows and columns of cells
_TEXTURE_SIGMAS, _OUTLINE_SIGMAS = (1.1, 1.8), (6.0, 6.0)  # of local contrast, in pixels
_POOLING_SIGMA, _SLOPE_SIGMA = 2.1, 0.85
_QUIET_TEXTURE, _QUIET_OUTLINE = 1.2, 0.6  # cells with less energy than this are not magnified
TEXTURE_SIZE = 56, 72  # from the brows to the chin, and between the cheeks
_TEXTURE = np.s_[20 : 20 + TEXTURE_SIZE[1], 16 : HEAD_SIZE[0] - 16]  # in a crop
_BANDS = 5  # of the spectrum, in each direction
_BATCH = 8  # crops, whose filter responses then stay in the cache


class Features(NamedTuple):
    """One half of each map, averaged with the mirror image of the other half."""

    values: np.ndarray  # (n, kinds of edge, cells)
    seen: np.ndarray  # (n, 1, cells) from 0 to 1, where 0 lies outside the photo

    def centred(self, mean: np.ndarray) -> np.ndarray:
        """Rows (n, d) less a mean (d,). What was not seen is taken to be ordinary, or two tight
        crops would agree in all that neither shows."""
        offsets = self.values - mean.reshape(self.values.shape[1:])
        offsets *= self.seen
        return offsets.reshape(len(offsets), -1)


class Measures(NamedTuple):
    """All that is measured in n crops."""

    parts: dict[str, Features]  # by the names in PARTS
    spectra: np.ndarray  # (n, bands) tells less of the person than of the camera's blur and noise

    @classmethod
    def joined(cls, batches: Sequence[Measures]) -> Measures:
        parts = {
            name: Features(*map(np.vstack, zip(*(b.parts[name] for b in batches), strict=True)))
            for name in PARTS
        }
        return cls(parts, np.vstack([batch.spectra for batch in batches]))


def measure(heads: np.ndarray, warp: Warp | None) -> Measures:
    """Of crops (n, *HEAD_SIZE[::-1]), in which 0 means "not seen". Whole frames get no `warp`."""
    batches = (heads[start : start + _BATCH] for start in range(0, len(heads), _BATCH))
    return Measures.joined([_measure(batch.astype(np.float32), warp) for batch in batches])


def _measure(heads: np.ndarray, warp: Warp | None) -> Measures:
    """The texture is the Gabor magnitudes of the face. The outline is the histograms of gradients
    of the whole crop, which takes in the hair, the ears and the jaw."""
    faces = warp.bent(heads, *_TEXTURE) if warp else heads[:, *_TEXTURE]
    contrast = local_contrast(faces, *_TEXTURE_SIGMAS)
    gabor = np.hstack([_gabor_magnitudes(contrast, wavelength) for wavelength in WAVELENGTHS])
    kinds = np.arange(gabor.shape[1]).reshape(-1, ORIENTATIONS)
    texture = _folded(gabor, faces, kinds[:, -np.arange(ORIENTATIONS)].ravel(), _QUIET_TEXTURE)
    mirrored = DIRECTIONS // 2 - np.arange(DIRECTIONS)
    outline = _folded(_gradient_energies(heads), heads, mirrored, _QUIET_OUTLINE)
    return Measures({"texture": texture, "outline": outline}, _spectra(contrast))


def _folded(maps: np.ndarray, crops: np.ndarray, mirrored: np.ndarray, quiet: float) -> Features:
    """Each kind's share of its cell's energy. `mirrored` says which kind a mirror turns it into."""
    inside = _pooled((crops > 0).astype(np.float32), maps.shape[2:], 1)[:, None]
    seen = np.clip(2 * inside - 1, 0, 1)  # a cell across the photo's edge tells nothing
    # A lens or a sensor favours some kinds of edge all over the picture. Even that out.
    area = seen.sum(axis=(2, 3), keepdims=True)
    maps *= area / ((maps * seen).sum(axis=(2, 3), keepdims=True) + 1e-3)
    maps /= maps.mean(axis=1, keepdims=True) + quiet
    np.sqrt(maps, out=maps)
    maps *= seen
    half = maps.shape[3] // 2
    left, right = np.s_[..., :half], np.s_[..., : half - 1 : -1]
    sides = seen[left] + seen[right]
    values = (maps[left] + maps[right][:, mirrored]) / (sides + 1e-6)
    n, kinds = maps.shape[:2]
    return Features(values.reshape(n, kinds, -1), np.minimum(sides, 1).reshape(n, 1, -1))


def _spectra(contrast: np.ndarray) -> np.ndarray:
    """(n, bands) the logarithm of each face's power spectrum."""
    height, width = contrast.shape[1:]
    window = np.sqrt(np.outer(np.hanning(height), np.hanning(width)), dtype=np.float32)
    waves = np.fft.rfft2(contrast * window)
    power, half = waves.real**2 + waves.imag**2, height // 2
    power = power[:, :half] + power[:, : half - 1 : -1]  # as the mirror image would have it
    down, across = (gaussian_matrix(_BANDS, n, half / _BANDS / 2) for n in power.shape[1:])
    return np.log(down @ power @ across.T + 1e-3).reshape(len(contrast), -1)


def _gabor_magnitudes(contrast: np.ndarray, wavelength: float) -> np.ndarray:
    stride = 2 if wavelength < 7 else 4
    across, down = _gabor_filters(wavelength, stride)
    n, rows, columns = len(contrast), *(side // stride for side in contrast.shape[1:])
    # Filter along the rows, then down the columns: (n, angle, re/im across, re/im down, y, x).
    parts = (down[:, None] @ (contrast[:, None, None] @ across)).reshape(n, -1, 2, 2, rows, columns)
    rr, ri, ir, ii = (parts[:, :, a, b] for a in (0, 1) for b in (0, 1))
    # The angles θ and 180° − θ differ by a conjugate, so they share those four products.
    half = ORIENTATIONS // 2
    real = np.empty((n, ORIENTATIONS, rows, columns), np.float32)
    imaginary = np.empty_like(real)
    np.subtract(rr, ii, out=real[:, : half + 1])
    np.add(ri, ir, out=imaginary[:, : half + 1])
    np.add(rr[:, 1:half], ii[:, 1:half], out=real[:, :half:-1])
    np.subtract(ri[:, 1:half], ir[:, 1:half], out=imaginary[:, :half:-1])
    real *= real
    imaginary *= imaginary
    real += imaginary
    return _pooled(np.sqrt(real, out=real), TEXTURE_GRID, stride)


@cache
def _gabor_filters(wavelength: float, stride: int) -> tuple[np.ndarray, np.ndarray]:
    angles = np.arange(ORIENTATIONS // 2 + 1) * np.pi / ORIENTATIONS

    def waves(length: int, frequencies: np.ndarray) -> np.ndarray:
        """(angle, re/im, length / stride, length)"""
        envelope = gaussian_matrix(length // stride, length, wavelength / 2)
        phases = (2 * np.pi / wavelength) * frequencies[:, None, None] * _offsets(length, stride)
        return np.stack([envelope * np.cos(phases), envelope * np.sin(phases)], 1).astype("f4")

    width, height = TEXTURE_SIZE
    across = np.ascontiguousarray(waves(width, np.cos(angles)).swapaxes(2, 3))
    return across, waves(height, np.sin(angles)).reshape(len(angles), -1, height)


def _gradient_energies(heads: np.ndarray) -> np.ndarray:
    """(n, DIRECTIONS, *OUTLINE_GRID)"""
    (smooth_down, slope_down), (smooth, slope) = map(_slope_filters, heads.shape[1:])
    levels = local_contrast(heads, *_OUTLINE_SIGMAS)
    clear_of_edge = smooth_down @ (heads > 0).astype(np.float32) @ smooth.T > 0.97
    across = (smooth_down @ levels @ slope.T) * clear_of_edge
    down = (slope_down @ levels @ smooth.T) * clear_of_edge
    gradients = np.stack([across, down, np.sqrt(across * across + down * down)], axis=1)
    votes = _direction_votes() @ gradients.reshape(len(heads), 3, -1)
    np.maximum(votes, 0, out=votes)
    return _pooled(votes.reshape(len(heads), DIRECTIONS, *across.shape[1:]), OUTLINE_GRID, 2)


@cache
def _direction_votes() -> np.ndarray:
    """(DIRECTIONS, 3) takes a gradient's x, y and length to a vote: the whole length for its own
    direction, which falls to 0 at the next one."""
    step = 2 * np.pi / DIRECTIONS
    angles = np.arange(DIRECTIONS) * step
    rows = np.column_stack([np.cos(angles), np.sin(angles), np.full(DIRECTIONS, -np.cos(step))])
    return (rows / (1 - np.cos(step))).astype(np.float32)


@cache
def _slope_filters(length: int) -> tuple[np.ndarray, np.ndarray]:
    """A Gaussian and its derivative, each (length / 2, length)."""
    smooth, offsets = gaussian_matrix(length // 2, length, _SLOPE_SIGMA), _offsets(length, 2)
    slope = smooth * (offsets - (smooth * offsets).sum(axis=1, keepdims=True)) / _SLOPE_SIGMA**2
    return smooth, slope.astype(np.float32)


def _offsets(length: int, stride: int) -> np.ndarray:
    """(length / stride, length) from each sample to each pixel."""
    return np.arange(length) - (np.arange(length // stride)[:, None] + 0.5) * stride + 0.5


def _pooled(samples: np.ndarray, grid: tuple[int, ...], stride: int) -> np.ndarray:
    """Maps (..., rows, columns), sampled every `stride` pixels, averaged over each cell."""
    down, across = (
        gaussian_matrix(cells, length, _POOLING_SIGMA / stride)
        for cells, length in zip(grid, samples.shape[-2:], strict=True)
    )
    return down @ (samples @ np.ascontiguousarray(across.T))
