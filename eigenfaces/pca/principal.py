"""Principal components: check the request, choose a route, and put the result in standard form."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.linalg.bases import orthonormalize, standard_signs
from eigenfaces.linalg.singular import svd
from eigenfaces.linalg.spectrum import Spectrum
from eigenfaces.pca.centred import CentredRows, Rows
from eigenfaces.pca.choice import Choice, check_selectors
from eigenfaces.pca.gram import gram_trick
from eigenfaces.pca.lanczos import leading_pairs

ROUTES = ("auto", "gram", "svd")
# The Gram route errs by ε·λ₁ in every eigenvalue: below this share of λ₁, that is the tenth digit.
GRAM_RESOLUTION = 1e-6
# How far from orthogonal the components may be left, and how many of them are tested.
SKEW = {np.dtype(np.float32): 1e-4, np.dtype(np.float64): 1e-13}
SKEW_SAMPLE = 16


@dataclass(frozen=True)
class Subspace:
    """The k leading principal components of n rows of length d. Variances divide by n − 1."""

    mean: np.ndarray  # (d,); zeros without centring
    components: np.ndarray  # (k, d), orthonormal rows, each with its largest entry positive
    variances: np.ndarray  # (k,), descending, always float64
    total_variance: float  # of the whole spectrum, not only the k kept
    scores: np.ndarray  # (n, k), the projections of the rows
    lanczos: bool = False  # found by block Lanczos, to a tolerance, and not by the dense solver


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
    check_selectors(components, variance, min_eigenvalue)
    if route not in ROUTES:
        raise InputError(f"route must be one of {', '.join(ROUTES)}, not {route!r}")
    if np.dtype(dtype) not in SKEW:
        raise InputError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
    with np.errstate(invalid="ignore", over="ignore"):  # reported as an error instead
        x = CentredRows(rows, np.dtype(dtype), center)
    divisor = max(x.n - 1, 1)
    choice = Choice(
        most=min(x.n - bool(center), x.d, components or x.d),
        energy=None if variance in (None, 1) else (variance or 0) * x.sum_of_squares,
        floor=None if min_eigenvalue is None else min_eigenvalue * divisor,
    )

    found = None
    if x.sum_of_squares == 0 or choice.most == 0:
        found = _Found(np.zeros(0), np.zeros((0, x.d), x.dtype))
    elif route != "svd":
        with suppress(_TooSmallToSquare):
            found = _by_squaring(x, choice, may_decline=route == "auto" and x.dtype == np.float64)
    values, directions, scores, lanczos = found or _by_svd(x, choice)
    directions = np.ascontiguousarray(directions)
    signs = standard_signs(directions)
    directions *= signs[:, None]
    return Subspace(
        mean=x.mean.astype(x.dtype),
        components=directions,
        variances=values / divisor,
        total_variance=x.sum_of_squares / divisor,
        scores=x.project(directions) if scores is None else np.ascontiguousarray(scores * signs),
        lanczos=lanczos,
    )


class _Found(NamedTuple):
    values: np.ndarray  # (k,), eigenvalues of XXᵀ
    directions: np.ndarray  # (k, d)
    scores: np.ndarray | None = None  # (n, k), where they come without another pass over X
    lanczos: bool = False


class _TooSmallToSquare(Exception):
    """Components are wanted that XXᵀ and XᵀX cannot resolve."""


def _by_squaring(x: CentredRows, choice: Choice, may_decline: bool) -> _Found:
    """PCA from the smaller of XXᵀ and XᵀX."""

    def how_many(values: np.ndarray) -> int:
        epsilon = float(np.finfo(x.dtype).eps)
        noise = max(16, max(x.n, x.d) ** 0.5 / 2) * epsilon * values[0]
        if may_decline:
            wanted = choice.count(values + noise if choice.floor is not None else values)
            if np.any(values[:wanted] < GRAM_RESOLUTION * values[0]):
                raise _TooSmallToSquare
        return choice.count(values, noise)

    if pairs := leading_pairs(x, choice):
        k = how_many(pairs[0])
        values, vectors = pairs[0][:k], pairs[1][:k]
        if x.n > x.d:
            return _Found(values, vectors, lanczos=True)
        directions = x.combine(vectors / np.sqrt(values).astype(x.dtype)[:, None])
        return _straightened(_Found(values, directions, lanczos=True))
    if x.n <= x.d:
        return _straightened(_Found(*gram_trick(x, how_many)))
    spectrum = Spectrum(x.scatter())
    k = how_many(spectrum.values)
    return _Found(spectrum.values[:k], spectrum.vectors(k).T)


def _straightened(found: _Found) -> _Found:
    """Mapping back divides by √λ, which magnifies rounding, so the last directions can overlap."""
    directions, k = found.directions, len(found.values)
    last = directions[-SKEW_SAMPLE:]
    overlap = last @ directions.T - np.eye(len(last), k, k - len(last))
    if np.any(np.abs(overlap) > SKEW[directions.dtype]):
        return found._replace(directions=orthonormalize(directions), scores=None)
    return found


def _by_svd(x: CentredRows, choice: Choice) -> _Found:
    """PCA from the singular values of X, which are √λ."""
    _, s, vt = svd(x.condensed(), choice.most)
    noise = max(x.n, x.d, 16) * float(np.finfo(x.dtype).eps) * s[0]
    k = choice.count(s**2, noise**2)
    return _Found(s[:k] ** 2, vt[:k].astype(x.dtype))
