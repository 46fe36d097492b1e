"""The symmetric eigenproblem, stage by stage or whole. Results are in float64.

An off-diagonal entry counts as zero once it is below `tolerance` times the largest entry of the
tridiagonal matrix; the default, and the least, is the rounding error. `max_iterations` limits the
number of QR steps in all (default 30n), and `ConvergenceError` is raised if they do not suffice.
"""

lazy from collections.abc import Iterator

import numpy as np
lazy from numpy.typing import ArrayLike

from eigenfaces.linalg.bases import standard_signs
from eigenfaces.linalg.householder import apply_reflectors, reduce_to_tridiagonal
from eigenfaces.linalg.inputs import (
    binary_exponent,
    check_count,
    scaled,
    symmetric_matrix,
    tridiagonal_matrix,
)
from eigenfaces.linalg.qr import QrIteration
from eigenfaces.linalg.spectrum import Spectrum, TridiagonalSpectrum


def tridiagonalize(a: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Factor the symmetric a (n, n) as q T qᵀ. Return q, T's diagonal and its off-diagonal."""
    matrix = symmetric_matrix(a)
    exponent = binary_exponent(matrix)
    reflectors, diagonal, off_diagonal = reduce_to_tridiagonal(scaled(matrix, -exponent))
    q = apply_reflectors(reflectors, np.eye(len(matrix)))
    return q, scaled(diagonal, exponent), scaled(off_diagonal, exponent)


def qr_steps(
    diagonal: ArrayLike,
    off_diagonal: ArrayLike,
    *,
    tolerance: float | None = None,
    max_iterations: int | None = None,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the diagonal (n,) and off-diagonal (n − 1,) after each step of `eigh_tridiagonal`."""
    matrix = tridiagonal_matrix(diagonal, off_diagonal)
    exponent = binary_exponent(*matrix)
    main, off = (scaled(part, -exponent) for part in matrix)
    run = QrIteration(main, off, tolerance, max_iterations)
    return (
        (scaled(np.array(run.diagonal), exponent), scaled(np.array(run.off_diagonal), exponent))
        for _ in run
    )


def eigh_tridiagonal(
    diagonal: ArrayLike,
    off_diagonal: ArrayLike,
    *,
    tolerance: float | None = None,
    max_iterations: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues (n,), ascending, and vectors in columns (n, n) of a tridiagonal matrix."""
    matrix = tridiagonal_matrix(diagonal, off_diagonal)
    return _ascending(TridiagonalSpectrum(*matrix, tolerance, max_iterations))


def eigh(
    a: ArrayLike, *, tolerance: float | None = None, max_iterations: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues (n,), ascending, and vectors in columns (n, n) of the symmetric a (n, n)."""
    return _ascending(Spectrum(symmetric_matrix(a), tolerance, max_iterations))


def top_eigh(
    a: ArrayLike, k: int, *, tolerance: float | None = None, max_iterations: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The k largest eigenvalues (k,), descending, and vectors (n, k) of the symmetric a (n, n)."""
    matrix = symmetric_matrix(a)
    check_count(k, len(matrix))
    return _largest(Spectrum(matrix, tolerance, max_iterations), k)


def _largest(spectrum: Spectrum | TridiagonalSpectrum, k: int) -> tuple[np.ndarray, np.ndarray]:
    vectors = spectrum.vectors(k)
    vectors *= standard_signs(vectors.T)
    return spectrum.values[:k], vectors


def _ascending(spectrum: Spectrum | TridiagonalSpectrum) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = _largest(spectrum, len(spectrum.values))
    return values[::-1].copy(), vectors[:, ::-1].copy()
