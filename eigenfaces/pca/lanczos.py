"""Few components of a large table, by block Lanczos: when it pays, and what it multiplies by."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigenfaces.linalg.krylov import krylov_eigh
from eigenfaces.pca.centred import CentredRows
from eigenfaces.pca.choice import Choice

LARGEST_FORMED_BYTES = 448 << 20
FIRST_GUESS = 100  # components to iterate for, where the count is not given


@dataclass(frozen=True)
class _Precision:
    residual: float  # the iteration stops at ‖Gv − λv‖ ≤ residual·λ for every pair
    least_order: int  # it beats the dense solver on matrices of at least this order,
    order_per_component: int  # and at least this many times k


PRECISIONS = {
    np.dtype(np.float32): _Precision(1e-2, 700, 6),
    np.dtype(np.float64): _Precision(1e-12, 2000, 12),
}


def leading_pairs(x: CentredRows, choice: Choice) -> tuple[np.ndarray, np.ndarray] | None:
    """Enough eigenvalues to choose k from, and their vectors in rows, of the smaller of XXᵀ and
    XᵀX. None where so many are wanted that the dense solver is quicker."""
    order, precision = min(x.n, x.d), PRECISIONS[x.dtype]
    multiply: Callable[[np.ndarray], np.ndarray]
    form, multiply = (x.gram, x.times_gram) if x.n <= x.d else (x.scatter, x.times_scatter)
    may_form = order**2 * x.dtype.itemsize <= LARGEST_FORMED_BYTES
    by_count = choice.energy is None and choice.floor is None
    k = choice.most if by_count else FIRST_GUESS
    while order >= max(precision.least_order, precision.order_per_component * k):
        # Forming the matrix costs as much as multiplying about order/5 vectors by X and Xᵀ.
        if may_form and order < 4 * precision.order_per_component * k:
            multiply, may_form = _times(form()), False
        values, vectors = krylov_eigh(
            multiply, order, k, tolerance=precision.residual, dtype=x.dtype
        )
        if by_count or choice.count(values) < k:
            return values, vectors
        k *= 3
    return None


def _times(matrix: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    return lambda rows: rows @ matrix
