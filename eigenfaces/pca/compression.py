"""Compress one picture by PCA, with each row of pixels as a sample."""

import math
from dataclasses import dataclass

import numpy as np

from eigenfaces.pca.principal import principal_components

DEFAULT_VARIANCE = 0.99
# Past this many values, single precision pays, though it drops the very faintest components.
_MOST_IN_DOUBLE = 4_000_000
_BAND_ROWS = 256


@dataclass(frozen=True)
class Compressed:
    pixels: np.ndarray  # uint8, in the shape of the original
    components: int
    variance: float  # the fraction kept
    numbers_stored: int  # the mean row, the components and the scores
    psnr: float  # in decibels; infinite if no pixel changed


def compress(
    pixels: np.ndarray,
    *,
    components: int | None = None,
    variance: float | None = None,
    min_eigenvalue: float | None = None,
) -> Compressed:
    """Rebuild uint8 pixels (h, w) or (h, w, 3) from their leading components.

    The three colours stand side by side in one row, so that they share their scores.
    """
    if components is None and variance is None and min_eigenvalue is None:
        variance = DEFAULT_VARIANCE
    rows = pixels.reshape(len(pixels), -1)
    found = principal_components(
        rows,
        components=components,
        variance=variance,
        min_eigenvalue=min_eigenvalue,
        dtype=np.float64 if rows.size <= _MOST_IN_DOUBLE or variance == 1 else np.float32,
        route="gram",
    )
    rebuilt, squared_error = np.empty_like(rows), 0.0
    for top in range(0, len(rows), _BAND_ROWS):
        band = slice(top, top + _BAND_ROWS)
        levels = np.rint(found.scores[band] @ found.components + found.mean).clip(0, 255)
        rebuilt[band] = levels
        squared_error += float(np.square(levels - rows[band]).sum(dtype=np.float64))
    total = found.total_variance
    return Compressed(
        pixels=rebuilt.reshape(pixels.shape),
        components=len(found.variances),
        variance=min(float(found.variances.sum()) / total, 1.0) if total else 1.0,
        numbers_stored=found.mean.size + found.components.size + found.scores.size,
        psnr=10 * math.log10(255**2 * rows.size / squared_error) if squared_error else math.inf,
    )
