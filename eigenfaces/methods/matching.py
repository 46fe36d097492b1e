"""What the methods' matchers share: a face space, and the nearest people in it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from eigenfaces.pca.principal import Subspace

FOLDS = 5  # of cross-validation
_PROBES_AT_ONCE = 256


class Ranking(NamedTuple):
    """For each of m probes, the t nearest people, nearest first."""

    photos: np.ndarray  # (m, t) the row of each person's nearest photo
    distances: np.ndarray  # (m, t)
    outside: np.ndarray  # (m,) the part of the distance to the nearest that face space leaves out
    rejected: np.ndarray  # (m,) too unlike the nearest to match, whatever the threshold

    @property
    def total_distances(self) -> np.ndarray:
        """(m, t) what the stranger test judges: the distance inside and outside face space."""
        return np.hypot(self.distances, self.outside[:, None])

    def thresholds(self, limit: float) -> np.ndarray:
        """(m,) how much of a limit on the total distance is left for the distance."""
        left = np.sqrt(np.maximum(limit**2 - self.outside**2, 0))
        overruled = self.rejected & (self.distances[:, 0] < left) & (limit < np.inf)
        return np.where(overruled, 0, left)


@dataclass(frozen=True)
class Matcher(ABC):
    """A fitted method. `space.scores` (n, k) are the gallery's photos in face space."""

    ARRAYS: ClassVar[tuple[str, ...]]  # the fields that are saved, besides the space
    OUTLYING: ClassVar[float]  # no stranger is this share of a typical stranger's distance away
    FEWEST_PEOPLE: ClassVar[int] = 1  # that its metric can be learned from

    space: Subspace
    labels: np.ndarray  # (n,) sorted, from 0

    @classmethod
    @abstractmethod
    def fit(
        cls,
        vectors: np.ndarray,
        labels: np.ndarray,
        choice_of_k: dict[str, Any],
        weights: np.ndarray | None = None,
    ) -> Self:
        """Learn from the gallery's vectors (n, d). Duplicates share one of the `weights` (n,)."""

    @abstractmethod
    def rank(self, vectors: np.ndarray, top: int) -> Ranking:
        """The `top` nearest people to each of the probes (m, d)."""

    @abstractmethod
    def between(self, vectors: np.ndarray) -> np.ndarray:
        """Distances (m, m) among probes (m, d), for `verify`."""

    @abstractmethod
    def prior_thresholds(self, rate: float) -> tuple[float, float]:
        """For `identify` and `verify`, before any photos are held out."""

    @abstractmethod
    def threshold(self, rate: float, held_out: np.ndarray) -> float:
        """What lets in `rate` of strangers, given how near some held-out people's photos came."""

    @abstractmethod
    def verify_threshold(self, rate: float, held_out: np.ndarray) -> float:
        """The same for pairs, given the distances between photos of different held-out people."""

    @abstractmethod
    def restricted(self, rows: np.ndarray) -> Self:
        """The matcher that knows only these photos, in the same face space."""

    @abstractmethod
    def truncated(self, k: int) -> Self:
        """The matcher that sees only the first k components."""

    def rank_rows(self, vectors: np.ndarray, rows: np.ndarray, top: int) -> Ranking:
        """`rank` of any number of rows, a few at a time."""
        batches = np.split(rows, range(_PROBES_AT_ONCE, len(rows), _PROBES_AT_ONCE))
        rankings = [self.rank(vectors[batch], top) for batch in batches]
        return Ranking(*map(np.concatenate, zip(*rankings, strict=True)))

    @property
    def kept_vectors(self) -> np.ndarray | None:
        """The gallery's vectors (n, d), if it keeps them."""
        return None

    def for_trial(self, vectors: np.ndarray, rows: np.ndarray) -> Self:
        """The matcher on which to try the photos that are not among these rows."""
        return self.restricted(rows)

    def with_all_photos(
        self, distances: np.ndarray, people: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        """What distances (m,) of people's (m,) own photos would have been, had a trial known all
        their photos and not only these rows."""
        return distances

    def unlike(self, usual: float) -> float:
        """The distance beyond which a photo is not of a person whose others lie at the `usual` one.
        Infinite where one person's photos differ too much to tell."""
        return np.inf

    def _first_components(self, k: int) -> Subspace:
        full = self.space
        return replace(
            full,
            components=full.components[:k],
            variances=full.variances[:k],
            scores=full.scores[:, :k],
        )

    @cached_property
    def bounds(self) -> np.ndarray:
        """(people + 1,) person p's photos are the rows from bounds[p] up to bounds[p + 1]."""
        return np.flatnonzero(np.diff(self.labels, prepend=-1, append=-1))

    @cached_property
    def counts(self) -> np.ndarray:
        """(people,) how many photos each has."""
        return np.diff(self.bounds)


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
