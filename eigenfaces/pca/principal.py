"""Principal components: centring, the Gram trick and the choice of k."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import NamedTuple

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.linalg.bases import orthonormalize, standard_signs
from eigenfaces.linalg.krylov import krylov_eigh
from eigenfaces.linalg.singular import svd
from eigenfaces.linalg.spectrum import Spectrum
from eigenfaces.pca.centred import CentredRows, Rows

ROUTES = ("auto", "gram", "svd")
# The Gram route errs by ε·λ₁ in every eigenvalue: below this share of λ₁, that is the tenth digit.
GRAM_RESOLUTION = 1e-6
LARGEST_FORMED_BYTES = 448 << 20
SKEW_SAMPLE = 16  # components to test for orthogonality
FIRST_GUESS = 100  # components to iterate for, where the count is not given


@dataclass(frozen=True)
class _Precision:
    residual: float  # block iteration stops at ‖Gv − λv‖ ≤ residual·λ for every pair
    least_order: int  # it beats the dense solver on matrices of at least this order,
    order_per_component: int  # and at least this many times k
    skew: float  # how far from orthogonal the components may be left


PRECISIONS = {
    np.dtype(np.float32): _Precision(1e-2, 700, 6, 1e-4),
    np.dtype(np.float64): _Precision(1e-12, 2000, 12, 1e-13),
}


@dataclass(frozen=True)
class Subspace:
    """The k leading principal components of n rows of length d. Variances divide by n − 1."""

    mean: np.ndarray  # (d,); zeros without centring
    components: np.ndarray  # (k, d), orthonormal rows, each with its largest entry positive
    variances: np.ndarray  # (k,), descending, always float64
    total_variance: float  # of the whole spectrum, not only the k kept
    scores: np.ndarray  # (n, k), the projections of the rows


def principal_components(
    rows: Rows,
    *,
    components: int | None = None,
    variance: float | None = None,
    min_eigenvalue: float | None = None,
    center: bool = True,
    dtype: type | np.dtype = np.float64,
    route: str = "auto",
) -> Subspace:
    """PCA of rows (n, d): an array, or anything with `.shape` and `rows[a:b]`, read in blocks.

    Keeps a count of `components`, or the fewest that hold a fraction of the `variance`, or those
    with a variance of at least `min_eigenvalue`, or else all; never more than the numerical rank.
    The products and the results are in `dtype`, float32 or float64. The route "gram" solves XXᵀ
    or XᵀX, whichever is smaller. "svd" is slower, and keeps the small components that squaring
    loses. "auto" is "gram", unless float64 is asked for such components.
    """
    _check_selectors(components, variance, min_eigenvalue)
    if route not in ROUTES:
        raise InputError(f"route must be one of {', '.join(ROUTES)}, not {route!r}")
    if np.dtype(dtype) not in PRECISIONS:
        raise InputError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
    with np.errstate(invalid="ignore", over="ignore"):  # reported as an error instead
        x = CentredRows(rows, np.dtype(dtype), center)
    divisor = max(x.n - 1, 1)
    choice = _Choice(
        most=min(x.n - bool(center), x.d, components or x.d),
        energy=None if variance in (None, 1) else (variance or 0) * x.sum_of_squares,
        floor=None if min_eigenvalue is None else min_eigenvalue * divisor,
    )

    found = None
    if x.sum_of_squares == 0 or choice.most == 0:
        found = _Found(np.zeros(0), np.zeros((0, x.d), x.dtype))
    elif route != "svd":
        found = _by_gram(x, choice, may_decline=route == "auto" and x.dtype == np.float64)
    values, directions, scores = found or _by_svd(x, choice)
    directions = np.ascontiguousarray(directions)
    signs = standard_signs(directions)
    directions *= signs[:, None]
    return Subspace(
        mean=x.mean.astype(x.dtype),
        components=directions,
        variances=values / divisor,
        total_variance=x.sum_of_squares / divisor,
        scores=x.project(directions) if scores is None else scores * signs,
    )


def _check_selectors(
    components: int | None, variance: float | None, min_eigenvalue: float | None
) -> None:
    if sum(selector is not None for selector in (components, variance, min_eigenvalue)) > 1:
        raise InputError("give only one of components, variance and min_eigenvalue")
    if components is not None and not (isinstance(components, Integral) and components >= 1):
        raise InputError(
            f"components must be a whole number from 1 up, not {components}; "
            "for a fraction, use variance"
        )
    if variance is not None and not 0 < variance <= 1:
        raise InputError(f"variance must be a fraction in (0, 1], such as 0.95, not {variance}")
    if min_eigenvalue is not None and not min_eigenvalue >= 0:
        raise InputError(f"min_eigenvalue must be 0 or more, not {min_eigenvalue}")


@dataclass(frozen=True)
class _Choice:
    """The rule for k, in terms of the eigenvalues of XXᵀ."""

    most: int
    energy: float | None  # the sum to reach
    floor: float | None  # the least to keep

    def count(self, values: np.ndarray, noise: float = -np.inf) -> int:
        """How many of the leading `values` to keep. Those up to `noise` lie beyond the rank."""
        values = values[: self.most]
        values = values[values > noise]
        if self.energy is not None:
            # A sum that misses only by rounding has reached it.
            reached = np.searchsorted(np.cumsum(values.clip(0)), self.energy * (1 - 1e-14))
            return min(int(reached) + 1, len(values))
        return len(values) if self.floor is None else int(np.sum(values >= self.floor))


class _Found(NamedTuple):
    values: np.ndarray  # (k,), eigenvalues of XXᵀ
    directions: np.ndarray  # (k, d)
    scores: np.ndarray | None = None  # (n, k), where they come without another pass over X


def _by_gram(x: CentredRows, choice: _Choice, may_decline: bool) -> _Found | None:
    """PCA from XXᵀ or XᵀX. It may decline if that cannot resolve the components wanted."""
    values, leading_vectors, exact = _solve_smaller_side(x, choice)
    epsilon = float(np.finfo(x.dtype).eps)
    noise = max(16, max(x.n, x.d) ** 0.5 / 2) * epsilon * values[0]
    if may_decline:
        wanted = choice.count(values + noise if choice.floor is not None else values)
        if np.any(values[:wanted] < GRAM_RESOLUTION * values[0]):
            return None
    values = values[: choice.count(values, noise)]
    vectors = leading_vectors(len(values))
    return _Found(values, vectors) if x.n > x.d else _gram_trick(x, values, vectors, exact)


def _gram_trick(x: CentredRows, values: np.ndarray, u: np.ndarray, exact: bool) -> _Found:
    """If XXᵀu = λu, then v = Xᵀu/√λ is a unit eigenvector of XᵀX, and the scores Xv are √λ·u."""
    roots = np.sqrt(values).astype(x.dtype)
    directions = x.combine(u / roots[:, None])
    # Dividing by √λ magnifies rounding errors, so the last directions overlap the most.
    last = directions[-SKEW_SAMPLE:]
    overlap = last @ directions.T - np.eye(len(last), len(u), len(u) - len(last))
    if np.any(np.abs(overlap) > PRECISIONS[x.dtype].skew):
        return _Found(values, orthonormalize(directions))
    return _Found(values, directions, np.multiply(u.T, roots, order="C") if exact else None)


def _solve_smaller_side(
    x: CentredRows, choice: _Choice
) -> tuple[np.ndarray, Callable[[int], np.ndarray], bool]:
    """Solve XXᵀ or XᵀX: by block iteration where few components are wanted, else densely.

    Returns enough leading eigenvalues to choose k from, a function for k vectors in rows, and
    whether these are exact but for rounding.
    """
    order, precision = min(x.n, x.d), PRECISIONS[x.dtype]
    form, multiply = (x.gram, x.times_gram) if x.n <= x.d else (x.scatter, x.times_scatter)
    matrix = None
    by_count = choice.energy is None and choice.floor is None
    k = choice.most if by_count else FIRST_GUESS
    while order >= max(precision.least_order, precision.order_per_component * k):
        # Forming the matrix costs as much as multiplying about order/5 vectors by X and Xᵀ.
        fits = order**2 * x.dtype.itemsize <= LARGEST_FORMED_BYTES
        if matrix is None and fits and order < 4 * precision.order_per_component * k:
            matrix = form()
            multiply = partial(_times, matrix)
        values, vectors = krylov_eigh(
            multiply, order, k, tolerance=precision.residual, dtype=x.dtype
        )
        if by_count or choice.count(values) < k:
            return values, lambda count: vectors[:count], False  # noqa: B023
        k *= 3
    spectrum = Spectrum(form() if matrix is None else matrix)
    return spectrum.values, lambda count: spectrum.vectors(count).T, True


def _times(matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return rows @ matrix


def _by_svd(x: CentredRows, choice: _Choice) -> _Found:
    """PCA from the singular values of X, which are √λ."""
    _, s, vt = svd(x.condensed(), choice.most)
    noise = max(x.n, x.d, 16) * float(np.finfo(x.dtype).eps) * s[0]
    k = choice.count(s**2, noise**2)
    return _Found(s[:k] ** 2, vt[:k].astype(x.dtype))
