"""Put a set of vectors in standard form: orthonormal, and each with a fixed sign."""

import numpy as np


def standard_signs(rows: np.ndarray) -> np.ndarray:
    """The one sign rule: the factors ±1 (k,) that make each row's largest entry positive.

    Among entries that differ in size only by rounding, the first one decides.
    """
    high, low = rows.max(axis=1, initial=0), -rows.min(axis=1, initial=0)
    signs = np.copysign(1, high - low)
    large = (1 - 1e-9) * np.maximum(high, low)
    for i in np.flatnonzero(np.minimum(high, low) >= large):
        signs[i] = np.copysign(1, rows[i, np.argmax(np.abs(rows[i]) >= large[i])])
    return signs


def orthonormalize(rows: np.ndarray) -> np.ndarray:
    """Gram–Schmidt on rows (k, n), k ≤ n, in order. A dependent row gets a new direction."""
    overlap = rows @ rows.T
    lengths = np.sqrt(overlap.diagonal())
    # Cholesky's way is several times quicker, but as accurate only for rows far from dependent.
    if np.all(np.abs(overlap).sum(axis=1) < 1.9 * lengths**2):
        return np.linalg.inv(np.linalg.cholesky(overlap)) @ rows
    q, r = np.linalg.qr(rows.T)
    return (q * np.copysign(1, r.diagonal())).T
