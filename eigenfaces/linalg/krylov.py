"""The largest eigenpairs of a large symmetric operator, by block Lanczos with thick restarts."""

from collections.abc import Callable

import numpy as np

from eigenfaces.errors import ConvergenceError
from eigenfaces.linalg.bases import orthonormalize
from eigenfaces.linalg.spectrum import Spectrum

MAX_RESTARTS = 300


def krylov_eigh(
    multiply: Callable[[np.ndarray], np.ndarray],
    n: int,
    k: int,
    *,
    tolerance: float,
    dtype: type | np.dtype = np.float64,
    width: int | None = None,
    max_restarts: int = MAX_RESTARTS,
) -> tuple[np.ndarray, np.ndarray]:
    """The k ≥ 1 largest eigenvalues (k,), descending, and vectors in rows (k, n) of A (n, n).

    `multiply` takes `width` rows, or fewer, to rows @ A. Each pair that is returned has
    ‖Av − λv‖ ≤ tolerance·|λ|, or a residual at the level of A's rounding errors.
    """
    width = min(width or 16 * min(max(k // 48, 1), 8), n)  # BLAS is quickest on multiples of 16
    keep = k + max(k // 2, 2 * width)
    capacity = min(keep + max(2 * k, 8 * width), n)
    epsilon = float(np.finfo(dtype).eps)
    random = np.random.default_rng(0)
    basis = np.empty((capacity, n), dtype)
    projected = np.zeros((capacity, capacity), dtype)
    block = orthonormalize(random.standard_normal((width, n)).astype(dtype))
    size, restarts = 0, 0
    next_test = 3 * k + width // 2
    while True:
        # Grow the basis by a block, and the projection of A on it by as many rows and columns.
        newest = slice(size, size + len(block))
        size = newest.stop
        basis[newest] = block
        image = multiply(block)
        projected[newest, :size] = image @ basis[:size].T
        outside = image - projected[newest, :size] @ basis[:size]
        projected[newest, newest] = (projected[newest, newest] + projected[newest, newest].T) / 2
        projected[:size, newest] = projected[newest, :size].T
        rounding = epsilon * float(np.abs(projected[:size, :size]).max())

        full = size == n or (capacity < n and size + width > capacity)
        if size >= next_test or full:
            spectrum = Spectrum(projected[:size, :size])
            values = spectrum.values[:k]
            mixes = spectrum.vectors(keep if full and size < n else k).T
            # Only the newest block's image leaves the basis, so it holds all of the residual.
            residuals = np.linalg.norm((mixes[:k, newest] @ outside).astype(np.float64), axis=1)
            allowed = tolerance * np.abs(values) + 16 * rounding
            if size == n or np.all(residuals <= allowed):
                break
            next_test = size + size // 5

        block = _next_block(outside[: n - size], basis[:size], rounding, random)
        if full:  # start again from the best vectors so far
            if restarts == max_restarts:
                raise ConvergenceError(
                    f"block iteration did not separate the {k} largest values from the rest in "
                    f"{restarts} restarts; ask for more of them, or fewer"
                )
            basis[:keep] = mixes @ basis[:size]
            projected[:keep, :keep] = np.diag(spectrum.values[:keep])
            size, restarts, next_test = keep, restarts + 1, capacity

    # A block finds at most `width` copies of a repeated value. If it found that many, and
    # further copies would displace smaller values, only a wider block can tell.
    if size < n and width < k:
        repeated = values[: k - width + 1] - values[width - 1 :] <= allowed[width - 1 :]
        if np.any(repeated & (values[width - 1 :] - values[-1] > allowed[width - 1 :])):
            return krylov_eigh(
                multiply, n, k, tolerance=tolerance, dtype=dtype, width=k, max_restarts=max_restarts
            )
    return values, mixes[:k] @ basis[:size]


def _next_block(
    outside: np.ndarray, basis: np.ndarray, rounding: float, random: np.random.Generator
) -> np.ndarray:
    """Orthonormal rows that span `outside` and are orthogonal to the basis."""
    # Noise at the level of rounding supplies new directions where A has no more to give.
    noise = random.random(outside.shape, np.float32) - 0.5
    block = outside / (rounding or 1) + noise / basis.shape[1] ** 0.5
    for _ in range(2):
        block = orthonormalize(block - (block @ basis.T) @ basis)
    return block
