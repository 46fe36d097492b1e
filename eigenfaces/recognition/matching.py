"""What every method's matcher gives: the nearest people, and how far a match may be."""

from dataclasses import replace
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np

from eigenfaces.pca import Subspace


class Ranking(NamedTuple):
    """For each of m probes, the t nearest people, nearest first."""

    photos: np.ndarray  # (m, t) the row of each person's nearest photo
    distances: np.ndarray  # (m, t)
    outside: np.ndarray  # (m,) the distance that face space does not see; infinite for a non-face

    @property
    def remoteness(self) -> np.ndarray:
        """(m,) what the stranger test judges: the distance inside and outside face space."""
        return np.hypot(self.distances[:, 0], self.outside)

    def thresholds(self, limit: float) -> np.ndarray:
        """(m,) how much of a limit on the remoteness is left for the distance."""
        if limit == np.inf:
            return np.full(len(self.outside), limit)
        return np.sqrt(np.maximum(limit**2 - self.outside**2, 0))


class Matcher(Protocol):
    """A fitted method. Its `space.scores` are the gallery's photos in face space."""

    ARRAYS: ClassVar[tuple[str, ...]]  # the fields that are saved, besides the space

    @property
    def space(self) -> Subspace: ...

    def rank(self, vectors: np.ndarray, top: int) -> Ranking:
        """Compare probes (m, d) with the gallery."""

    def between(self, vectors: np.ndarray) -> np.ndarray:
        """Distances (m, m) among probes (m, d), for `verify`."""

    def truncated(self, k: int) -> Self:
        """The matcher that sees only the first k components."""


def leading(space: Subspace, k: int) -> Subspace:
    """The part of a face space that its first k components span."""
    return replace(
        space,
        components=space.components[:k],
        variances=space.variances[:k],
        scores=space.scores[:, :k],
    )


def first_rows(labels: np.ndarray) -> np.ndarray:
    """Where each person's photos begin, in labels (n,) that are sorted."""
    return np.flatnonzero(np.diff(labels, prepend=-1))


def person_means(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The mean (people, k) of each person's rows (n, k)."""
    starts = first_rows(labels)
    counts = np.diff(starts, append=len(labels)).astype(rows.dtype)
    return np.add.reduceat(rows, starts) / counts[:, None]


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Between each of the rows (m, k) and each of the rows (n, k)."""
    squares = a @ (-2 * b).T
    squares += np.vecdot(a, a)[:, None]
    squares += np.vecdot(b, b)
    return np.maximum(squares, 0, out=squares)


def smallest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns (m, count) of each row's smallest values (m, n), smallest first."""
    if count >= values.shape[1]:
        return np.argsort(values, kind="stable")
    columns = np.sort(np.argpartition(values, count - 1)[:, :count])
    order = np.argsort(np.take_along_axis(values, columns, 1), kind="stable")
    return np.take_along_axis(columns, order, 1)


def whitening(scatter: np.ndarray) -> np.ndarray:
    """W (k, k) such that rows @ W have unit scatter, from the Cholesky factor of theirs (k, k)."""
    return _inverse_of_lower(np.linalg.cholesky(scatter)).T


def _inverse_of_lower(lower: np.ndarray) -> np.ndarray:
    """By halves, in matrix products: NumPy has no triangular solver, and SciPy is slow to load."""
    if len(lower) <= 48:
        return np.linalg.inv(lower)
    half = len(lower) // 2
    inverse = np.zeros_like(lower)
    top = inverse[:half, :half] = _inverse_of_lower(lower[:half, :half])
    bottom = inverse[half:, half:] = _inverse_of_lower(lower[half:, half:])
    inverse[half:, :half] = -bottom @ (lower[half:, :half] @ top)
    return inverse
