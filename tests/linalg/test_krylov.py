"""Block Lanczos on diagonal operators, whose answers are known."""

import numpy as np
import pytest

from eigenfaces import ConvergenceError
from eigenfaces.linalg.krylov import krylov_eigh

N = 500
SPECTRA = {
    "like faces": 1 / np.arange(1, N + 1),
    "even": np.linspace(1, 0, N),
    "indefinite": np.linspace(1, -3, N),
    "low rank": np.r_[3, 2, 1, np.zeros(N - 3)],
    "zero": np.zeros(N),
    "more copies than a block holds": np.r_[np.full(22, 2), 1 / np.arange(1, N - 21)],
    "tiny": 1e-25 / np.arange(1, N + 1),
    "huge": 1e25 / np.arange(1, N + 1),
}


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-10), (np.float32, 1e-3)])
@pytest.mark.parametrize("name", SPECTRA)
def test_pairs_are_the_largest_and_meet_the_residual(name, dtype, tolerance):
    spectrum, k = SPECTRA[name].astype(dtype), 24
    values, rows = krylov_eigh(lambda b: b * spectrum, N, k, tolerance=tolerance, dtype=dtype)
    rounding = 100 * float(np.finfo(dtype).eps)
    allowed = tolerance * np.abs(values) + rounding * np.abs(spectrum).max()
    assert rows.dtype == dtype
    assert np.all(np.abs(values - spectrum[:k]) <= allowed)
    assert np.all(np.linalg.norm(rows * (spectrum - values[:, None]), axis=1) <= allowed)
    assert np.allclose(rows @ rows.T, np.eye(k), rtol=0, atol=N * np.finfo(dtype).eps)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (5, 5), (17, 3), (40, 39)])
def test_a_basis_that_fills_the_space(n, k):
    spectrum = np.arange(n, 0, -1.0)
    values, _ = krylov_eigh(lambda b: b * spectrum, n, k, tolerance=1e-12)
    assert np.allclose(values, spectrum[:k], rtol=1e-12)


def test_the_restart_limit_raises():
    with pytest.raises(ConvergenceError, match="0 restarts"):
        krylov_eigh(lambda b: b * SPECTRA["even"], N, 5, tolerance=1e-12, max_restarts=0)
