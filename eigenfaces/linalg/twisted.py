"""Eigenvectors of a tridiagonal matrix from its eigenvalues, by twisted factorisation.

This is one step of inverse iteration from the best unit vector (Parlett and Dhillon's solution to
Wilkinson's problem). It takes O(n) a vector, and NumPy does all the vectors side by side.
"""

import math

import numpy as np

from eigenfaces.linalg.inputs import EPSILON

ENTRIES_AT_ONCE = 1 << 20  # bounds the working memory


def twisted_vectors(
    diagonal: np.ndarray, off: np.ndarray, values: np.ndarray, negligible: float
) -> np.ndarray | None:
    """Orthonormal eigenvectors (n, k) for `values`, or None where these lie too close together.

    The matrix has entries of at most 1, and its values were found by ignoring entries up to
    `negligible`. What is returned has passed a test of orthogonality and one of the residual.
    """
    n, k = len(diagonal), len(values)
    if n < 2 or np.any(np.abs(np.diff(values)) <= 16 * EPSILON):
        return None
    with np.errstate(all="ignore"):  # an overflow ends as NaN, which fails the tests
        groups = np.array_split(values, 1 + n * k // ENTRIES_AT_ONCE)
        vectors = np.hstack([_solve(diagonal, off, group) for group in groups])
        vectors /= np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
        # Entries that vanish would make the products below crawl through subnormal numbers.
        vectors[np.abs(vectors) < 1e-100] = 0

        # Vectors overlap by about ε/gap. Taking that out costs the residual only gap · ε/gap,
        # and each Newton–Schulz step squares the overlap.
        size = math.inf
        while size > math.sqrt(EPSILON):
            overlap = vectors.T @ vectors - np.eye(k)
            size = np.abs(overlap).sum(axis=0).max(initial=0)
            if not size < 0.5:
                return None
            if size > 4 * n * EPSILON:
                vectors -= vectors @ (overlap / 2)

        residual = (diagonal[:, None] - values) * vectors
        residual[1:] += off[:, None] * vectors[:-1]
        residual[:-1] += off[:, None] * vectors[1:]
        worst = np.abs(residual, out=residual).sum(axis=0).max(initial=0)
    return vectors if worst <= 16 * n * negligible else None


def _solve(diagonal: np.ndarray, off: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each value λ, the z with (T − λI)z = 0 in every row but one, where z is 1."""
    n = len(diagonal)
    # Eliminate from the top (index 0 of the middle axis) and from the bottom (index 1) at once.
    pivots = np.stack([diagonal, diagonal[::-1]], axis=1)[:, :, None] - values
    couplings = np.stack([off, off[::-1]], axis=1)[:, :, None]
    for above, pivot, square in zip(pivots, pivots[1:], couplings**2, strict=False):
        above += 1e-100  # changes only a pivot that is zero, or as good as zero
        pivot -= square / above

    # The row where the two eliminations meet with the least error is the one to leave out.
    error = pivots[:, 0] + pivots[::-1, 1]
    error -= diagonal[:, None]
    error += values
    twist = np.abs(error, out=error).argmin(axis=0)

    # Each entry is a multiple of its neighbour on the side of the twist.
    factors = pivots
    np.divide(-couplings, pivots[:-1], out=factors[:-1])
    past_twist = np.arange(n)[:, None, None] >= np.stack([twist, n - 1 - twist])
    np.copyto(factors, 1.0, where=past_twist)
    for nearer, farther in zip(factors[::-1], factors[-2::-1], strict=False):
        farther *= nearer
    return np.multiply(factors[:, 0], factors[::-1, 1], out=error)
