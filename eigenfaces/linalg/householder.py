"""Reduce a matrix to two diagonals by Householder reflections (Golub and Van Loan, 8.3.1, 5.4.8).

A reflector is a vector v of length √2, or 0, and stands for I − vvᵀ. Both reductions take a matrix
whose entries are at most 1, and work in its precision. They put off the updates of a panel of
columns and make them as one matrix product, as LAPACK's dlatrd and dlabrd do.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

PANEL = 32
ROWS_IN_CACHE = 256
REFLECTORS_AT_ONCE = 96
# Far below the rounding error of the matrix, and far above where squares underflow.
NEGLIGIBLE_SQUARE = {np.dtype(np.float32): 1e-28, np.dtype(np.float64): 1e-200}

# Called with the number of reflections made so far, and a function that forms the matrix (n, n)
# as it then stands. The reduction itself never forms it, so only the stages looked at cost time.
Watcher = Callable[[int, Callable[[], np.ndarray]], None]


def make_reflector(x: np.ndarray, out: np.ndarray) -> float:
    """Fill `out`, which is zero, with the reflector that takes x to (β, 0, ..., 0). Return β."""
    head, tail = float(x[0]), x[1:]
    tail_square = float(tail.dot(tail))
    if tail_square < NEGLIGIBLE_SQUARE[x.dtype]:
        return head
    # The sign opposite to the head's keeps head − β free of cancellation.
    beta = -math.copysign(math.sqrt(head * head + tail_square), head)
    factor = 1 / math.sqrt(beta * (beta - head))
    np.multiply(x, factor, out=out)
    out[0] = (head - beta) * factor
    return beta


def reduce_to_tridiagonal(
    a: np.ndarray, watch: Watcher | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Factor the symmetric a (n, n) as Q T Qᵀ, overwriting it.

    Returns Q's reflectors in rows (n, n), and T's diagonal (n,) and off-diagonal (n − 1,).
    """
    n = len(a)
    reflectors = np.zeros((n, n), a.dtype)
    diagonal, off_diagonal = np.zeros(n), np.zeros(max(n - 1, 0))
    for first in range(0, n, PANEL):
        # Reflecting both sides subtracts vwᵀ + wvᵀ, so the true matrix is a − leftᵀ right.
        left, right = np.zeros((2, 2 * PANEL, n - first), a.dtype)
        for j in range(min(PANEL, n - first)):
            i, done, rest = first + j, slice(2 * j), slice(j + 1, None)
            if watch:
                pending = a[j:, j:], left[done, j:], right[done, j:]
                watch(i, partial(_partly_reduced, diagonal, off_diagonal, *pending))
            row = a[j, j:] - left[done, j] @ right[done, j:]
            diagonal[i] = row[0]
            if i == n - 1:
                break
            v = reflectors[i, i + 1 :]
            off_diagonal[i] = make_reflector(row[1:], v)
            w = a[rest, rest] @ v
            w -= (right[done, rest] @ v) @ left[done, rest]
            w -= (0.5 * float(w.dot(v))) * v
            left[2 * j, rest] = right[2 * j + 1, rest] = v
            left[2 * j + 1, rest] = right[2 * j, rest] = w
        a = _trailing_matrix(a, left, right)
    return reflectors, diagonal, off_diagonal


def _partly_reduced(
    diagonal: np.ndarray, off: np.ndarray, a: np.ndarray, left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    """The rows that are finished, and below them the block a − leftᵀ right that is not."""
    matrix = np.diag(diagonal) + np.diag(off, 1) + np.diag(off, -1)
    matrix[-len(a) :, -len(a) :] = a - left.T @ right
    return matrix


def reduce_to_bidiagonal(a: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Factor a (m, n), m ≥ n, as Q B Pᵀ with B upper bidiagonal, overwriting it.

    Returns the reflectors of Q (n, m) and of P (n, n) in rows, and B's entries in reading
    order (2n − 1,): b₀₀, b₀₁, b₁₁, b₁₂, ...
    """
    m, n = a.shape
    column_reflectors, row_reflectors = np.zeros((n, m)), np.zeros((n, n))
    entries = np.zeros(2 * n - 1)
    for first in range(0, n, PANEL):
        left, right = np.zeros((2 * PANEL, m - first)), np.zeros((2 * PANEL, n - first))
        for j in range(min(PANEL, n - first)):
            i, done, rest = first + j, slice(2 * j), slice(j + 1, None)
            u = column_reflectors[i, i:]
            entries[2 * i] = make_reflector(a[j:, j] - right[done, j] @ left[done, j:], u)
            if i == n - 1:
                break
            left[2 * j, j:] = u
            right[2 * j, rest] = u @ a[j:, rest] - (left[done, j:] @ u) @ right[done, rest]

            v, done = row_reflectors[i, i + 1 :], slice(2 * j + 1)
            entries[2 * i + 1] = make_reflector(a[j, rest] - left[done, j] @ right[done, rest], v)
            left[2 * j + 1, rest] = a[rest, rest] @ v - (right[done, rest] @ v) @ left[done, rest]
            right[2 * j + 1, rest] = v
        a = _trailing_matrix(a, left, right)
    return column_reflectors, row_reflectors, entries


def _trailing_matrix(a: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """What is left of a − leftᵀ right once the panel's rows and columns are taken off."""
    trailing = a[PANEL:, PANEL:]
    for first in range(0, len(trailing), ROWS_IN_CACHE):
        rows = slice(first, first + ROWS_IN_CACHE)
        trailing[rows] -= left[:, PANEL:].T[rows] @ right[:, PANEL:]
    return trailing


def apply_reflectors(reflectors: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return Q @ vectors (m, k), where Q = H₀H₁... and row i of `reflectors` is 0 before i."""
    vectors = vectors.astype(reflectors.dtype, order="C")
    for first in reversed(range(0, len(reflectors), REFLECTORS_AT_ONCE)):
        v = reflectors[first : first + REFLECTORS_AT_ONCE, first:]
        # The product of a run of reflections is I − Vᵀ S⁻¹ V: three matrix products.
        s = np.triu(v @ v.T, 1) + np.eye(len(v), dtype=v.dtype)
        vectors[first:] -= v.T @ (np.linalg.inv(s) @ (v @ vectors[first:]))
    return vectors
