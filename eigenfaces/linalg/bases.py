"""Put a set of vectors in standard form: orthonormal, and each with a fixed sign."""

import numpy as np


def standard_signs(rows: np.ndarray) -> np.ndarray:
    """The one sign rule: the factors ±1 (k,) that make each row's largest entry positive.

    Among entries that differ in size only by rounding, the first one decides.
    """
    if rows.size == 0:
        return np.ones(len(rows), rows.dtype)
    sizes = np.abs(rows)
    largest = np.argmax(sizes >= (1 - 1e-9) * sizes.max(axis=1, keepdims=True), axis=1)
    return np.copysign(1, rows[np.arange(len(rows)), largest])


def orthonormalize(rows: np.ndarray) -> np.ndarray:
    """Gram–Schmidt on rows (k, n), k ≤ n, in order. A dependent row gets a new direction."""
    overlap = rows @ rows.T
    lengths = np.sqrt(overlap.diagonal())
    # Cholesky's way is several times quicker, but as accurate only for rows far from dependent.
    if np.all(np.abs(overlap).sum(axis=1) < 1.9 * lengths**2):
        return np.linalg.inv(np.linalg.cholesky(overlap)) @ rows
    q, r = np.linalg.qr(rows.T)
    return (q * np.copysign(1, r.diagonal())).T
