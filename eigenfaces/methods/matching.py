"""What the methods' matchers share: a face space, and the nearest people in it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from eigenfaces.pca.centred import Rows
from eigenfaces.pca.principal import Subspace


class Ranking(NamedTuple):
    """For each of m probes, the t nearest people, nearest first."""

    photos: np.ndarray  # (m, t) the row of each person's nearest photo
    distances: np.ndarray  # (m, t)
    outside: np.ndarray  # (m,) the part of the distance to the nearest that face space leaves out
    barred: np.ndarray  # (m,) too unlike the nearest to match, whatever the threshold

    @classmethod
    def joined(cls, batches: Iterable["Ranking"]) -> "Ranking":
        return cls(*map(np.concatenate, zip(*batches, strict=True)))

    @property
    def remoteness(self) -> np.ndarray:
        """(m,) what the stranger test judges: the distance inside and outside face space."""
        return np.hypot(self.distances[:, 0], self.outside)

    def thresholds(self, limit: float) -> np.ndarray:
        """(m,) how much of a limit on the remoteness is left for the distance."""
        left = np.sqrt(np.maximum(limit**2 - self.outside**2, 0))
        overruled = self.barred & (self.distances[:, 0] < left) & (limit < np.inf)
        return np.where(overruled, 0, left)


@dataclass(frozen=True)
class Matcher(ABC):
    """A fitted method. `space.scores` (n, k) are the gallery's photos in face space."""

    ARRAYS: ClassVar[tuple[str, ...]]  # the fields that are saved, besides the space
    PER_PHOTO: ClassVar[tuple[str, ...]] = ("residuals",)  # those of them with a row a photo
    OUTLYING: ClassVar[float]  # no stranger is this share of a typical stranger's distance away
    SAVED_AS: ClassVar[type | None] = None  # a narrower type that holds the components exactly
    # `verify` meets photos unlike the gallery's, which may loosen its prior by this factor at most.
    VERIFY_SLACK: ClassVar[float] = 10
    FEWEST_PEOPLE: ClassVar[int] = 2  # that its metric can be learned from

    space: Subspace
    labels: np.ndarray  # (n,) sorted, from 0
    residuals: np.ndarray | None  # (n,) each photo's squared distance from face space, if known

    @classmethod
    @abstractmethod
    def fit(cls, vectors: Rows, labels: np.ndarray, choice_of_k: dict[str, Any]) -> Self:
        """Learn from the gallery's vectors (n, d)."""

    def rank(self, vectors: np.ndarray, top: int) -> Ranking:
        """Project probes (m, d) into face space, and compare them with the gallery there."""
        vectors = vectors.astype(np.float32)
        centred = vectors - self.space.mean
        scores = centred @ self.space.components.T
        residuals = np.maximum(np.vecdot(centred, centred) - np.vecdot(scores, scores), 0)
        return self.rank_projected(vectors, scores, residuals, top)

    def rank_projected(
        self, vectors: np.ndarray, scores: np.ndarray, residuals: np.ndarray, top: int
    ) -> Ranking:
        """The same for float32 probes that have been projected."""
        ranking = self.nearest(scores, residuals, top)
        photos = ranking.photos[:, 0]
        offsets = scores - self.space.scores[photos]
        ranking.barred[self.unlike(vectors, photos, np.vecdot(offsets, offsets) + residuals)] = True
        return ranking

    @abstractmethod
    def nearest(self, scores: np.ndarray, residuals: np.ndarray, top: int) -> Ranking:
        """From the probes' coordinates (m, k) and squared distances from face space (m,)."""

    @abstractmethod
    def unlike(self, vectors: np.ndarray, photos: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """(m,) which probes cannot be their nearest photos, at these plain squared distances."""

    @abstractmethod
    def between(self, vectors: np.ndarray) -> np.ndarray:
        """Distances (m, m) among probes (m, d), for `verify`."""

    @abstractmethod
    def prior_thresholds(self, rate: float) -> tuple[float, float]:
        """For `identify` and `verify`, where there are too few people to measure them."""

    @abstractmethod
    def relearned(self, people: np.ndarray | slice) -> Self:
        """With the metric learned anew from `space.scores`, which are now of these people."""

    def restricted(self, rows: np.ndarray) -> Self:
        """The matcher that knows only these photos, in the same face space."""
        people, labels = np.unique(self.labels[rows], return_inverse=True)
        space = replace(self.space, scores=self.space.scores[rows])
        arrays = {name: getattr(self, name)[rows] for name in self.PER_PHOTO}
        return replace(self, space=space, labels=labels, **arrays).relearned(people)

    def truncated(self, k: int) -> Self:
        """The matcher that sees only the first k components."""
        full = self.space
        space = replace(
            full,
            components=full.components[:k],
            variances=full.variances[:k],
            scores=full.scores[:, :k],
        )
        dropped = np.vecdot(full.scores[:, k:], full.scores[:, k:])
        residuals = None if self.residuals is None else self.residuals + dropped
        return replace(self, space=space, residuals=residuals).relearned(slice(None))

    @cached_property
    def bounds(self) -> np.ndarray:
        """(people + 1,) person p's photos are the rows from bounds[p] up to bounds[p + 1]."""
        return np.flatnonzero(np.diff(self.labels, prepend=-1, append=-1))

    @cached_property
    def counts(self) -> np.ndarray:
        """(people,) how many photos each has."""
        return np.diff(self.bounds)

    @cached_property
    def means(self) -> np.ndarray:
        """(people, k) each person's mean in face space."""
        sums = np.add.reduceat(self.space.scores, self.bounds[:-1])
        return sums / self.counts[:, None].astype(sums.dtype)

    def within_scatter(self) -> np.ndarray:
        """(k, k) the sum of squares and products of how photos differ from their person's mean."""
        deviations = self.means[self.labels]
        deviations -= self.space.scores
        return (deviations.T @ deviations).astype(np.float64)

    def nearest_photos(self, people: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """The rows (m, t) of the people's (m, t) nearest photos, by squared distances (m, n)."""
        bounds = self.bounds.tolist()
        return np.array(
            [
                [bounds[p] + row[bounds[p] : bounds[p + 1]].argmin() for p in near]
                for row, near in zip(squares, people.tolist(), strict=True)
            ]
        )


def residuals_of(vectors: Rows, space: Subspace) -> np.ndarray:
    """(n,) the squared distance from face space of the vectors (n, d) that it was made from."""
    starts = range(0, vectors.shape[0], 32)
    blocks = (vectors[start : start + 32] - space.mean for start in starts)
    lengths = np.concatenate([np.vecdot(block, block) for block in blocks])
    return np.maximum(lengths - np.vecdot(space.scores, space.scores), 0)


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Between each of the rows (m, k) and each of the rows (n, k)."""
    squares = (-2 * a) @ b.T
    squares += np.vecdot(a, a)[:, None]
    squares += np.vecdot(b, b)
    return np.maximum(squares, 0, out=squares)


def smallest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns (m, count) of each row's smallest values (m, n), smallest first."""
    if count == 1:
        return values.argmin(axis=1, keepdims=True)
    if count >= values.shape[1]:
        return np.argsort(values, kind="stable")
    columns = np.sort(np.argpartition(values, count - 1)[:, :count])
    order = np.argsort(np.take_along_axis(values, columns, 1), kind="stable")
    return np.take_along_axis(columns, order, 1)
