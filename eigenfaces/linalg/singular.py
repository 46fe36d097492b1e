"""The singular value decomposition, and the pseudoinverse and low-rank fit that follow from it.

The symmetric matrix [[0, Xᵀ], [X, 0]] has the eigenvalues ±s and the eigenvectors (v, ±u)/√2.
Solving it, not XᵀX, squares nothing, so small singular values are kept.
"""

import sys
from typing import Any

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.linalg.bases import orthonormalize, standard_signs
from eigenfaces.linalg.householder import apply_reflectors, reduce_to_bidiagonal
from eigenfaces.linalg.inputs import EPSILON, binary_exponent, check_count, real_array, scaled
from eigenfaces.linalg.krylov import krylov_eigh
from eigenfaces.linalg.spectrum import TridiagonalSpectrum

Matrix = Any  # what NumPy takes for a table, or a SciPy sparse matrix
Factors = tuple[np.ndarray, np.ndarray, np.ndarray]

SPARSE_RESIDUAL = 1e-13
SPARSE_GRAM_RANGE = 1e-4  # the least s²/s₁² for which XᵀX is accurate enough


def svd(x: Matrix, k: int | None = None) -> Factors:
    """Factor x (m, n) as u diag(s) vt: u (m, k), s (k,) descending, vt (k, n), in float64.

    k defaults to min(m, n). A SciPy sparse matrix needs k, and is neither centred nor made dense.
    """
    sparse = "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(x)
    if sparse:
        if k is None or x.ndim != 2:
            raise InputError("the SVD of a sparse matrix needs two axes and k: call svd(x, k)")
        x = x.tocsr(copy=True)
        x.data = real_array(x.data, "the sparse matrix's data", 1)
        exponent = binary_exponent(x.data)
        x.data = scaled(x.data, -exponent)
    else:
        x = real_array(x, "the matrix", 2)
        exponent = binary_exponent(x)
        x = scaled(x, -exponent)
    m, n = x.shape
    k = min(m, n) if k is None else k
    check_count(k, min(m, n))
    if k == 0:
        return np.zeros((m, 0)), np.zeros(0), np.zeros((0, n))
    solve = _tall_sparse_svd if sparse else _tall_svd
    u, s, v = solve(x, k) if m >= n else solve(x.T, k)[::-1]
    signs = standard_signs(v.T)
    return u * signs, scaled(s, exponent), (v * signs).T


def pinv(x: Matrix, *, rtol: float | None = None) -> np.ndarray:
    """The Moore–Penrose pseudoinverse (n, m) of x (m, n).

    Singular values up to `rtol` times the largest count as zero. The default is max(m, n)·ε.
    """
    if rtol is not None and not 0 <= rtol < 1:
        raise InputError(f"rtol must be at least 0 and below 1, not {rtol}")
    x = real_array(x, "the matrix", 2)
    exponent = binary_exponent(x)
    u, s, vt = svd(scaled(x, -exponent))
    kept = s > (max(x.shape) * EPSILON if rtol is None else rtol) * s.max(initial=0)
    return scaled((vt[kept].T / s[kept]) @ u[:, kept].T, -exponent)


def low_rank(x: Matrix, k: int) -> np.ndarray:
    """The dense matrix (m, n) of rank at most k that is nearest to x (Eckart and Young)."""
    u, s, vt = svd(x, k)
    return (u * s) @ vt


def _tall_svd(x: np.ndarray, k: int) -> Factors:
    """u (m, k), s and v (n, k) of x (m, n), m ≥ n, which is overwritten."""
    m, n = x.shape
    if m > 1.5 * n:  # a QR factorisation sheds the extra rows more cheaply
        packed, weights = np.linalg.qr(x, mode="raw")
        u, s, v = _tall_svd(np.triu(packed[:, :n].T), k)
        reflectors = (np.triu(packed, 1) + np.eye(n, m)) * np.sqrt(weights)[:, None]
        return apply_reflectors(reflectors, np.pad(u, ((0, m - n), (0, 0)))), s, v
    column_reflectors, row_reflectors, entries = reduce_to_bidiagonal(x)
    # For a bidiagonal matrix, interleaving v and u makes the symmetric matrix tridiagonal.
    spectrum = TridiagonalSpectrum(np.zeros(2 * n), entries)
    vectors = spectrum.vectors(k)
    u, s, v = _from_halves(vectors[1::2], spectrum.values[:k], vectors[::2])
    u = apply_reflectors(column_reflectors, np.pad(u, ((0, m - n), (0, 0))))
    return u, s, apply_reflectors(row_reflectors, v)


def _tall_sparse_svd(x: Matrix, k: int) -> Factors:
    """The same for a sparse x, which is only ever multiplied by blocks of vectors."""
    m, n = x.shape
    # XᵀX has the shorter vectors and converges sooner, so it goes first.
    squares, rows = krylov_eigh(lambda b: (x.T @ (x @ b.T)).T, n, k, tolerance=SPARSE_RESIDUAL)
    if squares[-1] > SPARSE_GRAM_RANGE * squares[0]:
        return _from_halves(x @ rows.T, np.sqrt(squares), rows.T)

    def multiply(block: np.ndarray) -> np.ndarray:
        return np.vstack([x.T @ block[:, n:].T, x @ block[:, :n].T]).T

    values, rows = krylov_eigh(multiply, n + m, k, tolerance=SPARSE_RESIDUAL)
    return _from_halves(rows[:, n:].T, values, rows[:, :n].T)


def _from_halves(u: np.ndarray, values: np.ndarray, v: np.ndarray) -> Factors:
    """Singular triplets from the two halves of eigenvectors, largest value first.

    As s nears 0, the vectors of s and −s mix, and the halves lose orthogonality by ε/s. Restoring
    it from the largest value down changes u diag(s) vᵀ by only s · ε/s.
    """
    return orthonormalize(u.T.copy()).T, np.maximum(values, 0), orthonormalize(v.T.copy()).T
