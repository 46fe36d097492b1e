import math

import numpy as np
import pytest

from eigenfaces.pca import compression
from eigenfaces.pca.compression import compress


def picture(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)


@pytest.mark.parametrize("most_in_double", [10**9, 0])
@pytest.mark.parametrize("shape", [(20, 30), (300, 8, 3)])
def test_it_is_the_best_fit_of_its_rank(shape, most_in_double, monkeypatch):
    monkeypatch.setattr(compression, "_MOST_IN_DOUBLE", most_in_double)
    pixels = picture(*shape)
    result = compress(pixels, components=5)
    rows = pixels.reshape(shape[0], -1).astype(float)
    u, s, vt = np.linalg.svd(rows - rows.mean(axis=0))
    best = (u[:, :5] * s[:5] @ vt[:5] + rows.mean(axis=0)).clip(0, 255)
    assert np.abs(result.pixels - best.reshape(shape)).max() < 0.51
    assert result.variance == pytest.approx(sum(s[:5] ** 2) / sum(s**2), rel=1e-5)
    assert result.numbers_stored == 5 * sum(rows.shape) + rows.shape[1]
    error = np.mean((result.pixels - pixels.astype(float)) ** 2)
    assert result.psnr == pytest.approx(10 * math.log10(255**2 / error))


@pytest.mark.parametrize("pixels", [picture(9, 12, 3), picture(1, 5), np.zeros((4, 4), np.uint8)])
def test_all_the_variance_gives_the_picture_back(pixels):
    result = compress(pixels, variance=1)
    assert np.array_equal(result.pixels, pixels)
    assert result.psnr == math.inf
