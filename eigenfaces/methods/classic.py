"""Eigenfaces (Turk and Pentland, 1991): PCA of the pixels, and the nearest photo in face space."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from eigenfaces.methods.matching import (
    FOLDS,
    Matcher,
    Ranking,
    smallest,
    squared_distances,
)
from eigenfaces.methods.method import Method
from eigenfaces.methods.tails import blend
from eigenfaces.pca.principal import Subspace, principal_components

_MOST_REFITTED = 300  # photos; the trials of a larger gallery share its PCA


@dataclass(frozen=True)
class ClassicMatcher(Matcher):
    """Euclidean distance to each training photo."""

    ARRAYS: ClassVar[tuple[str, ...]] = ("residuals",)
    OUTLYING: ClassVar = 0.25

    residuals: np.ndarray | None  # (n,) each photo's squared distance from face space, if known

    @classmethod
    def fit(
        cls,
        vectors: np.ndarray,
        labels: np.ndarray,
        choice_of_k: dict[str, Any],
        weights: np.ndarray | None = None,
    ) -> Self:
        space = principal_components(vectors, dtype=np.float32, **choice_of_k)
        return cls(space, labels, residuals_of(vectors, space)).relearned()

    def relearned(self) -> Self:
        """With the metric learned anew from `space.scores`. Euclid's has nothing to learn."""
        return self

    def restricted(self, rows: np.ndarray) -> Self:
        assert self.residuals is not None
        labels = np.unique(self.labels[rows], return_inverse=True)[1]
        space = replace(self.space, scores=self.space.scores[rows])
        return replace(self, space=space, labels=labels, residuals=self.residuals[rows]).relearned()

    def truncated(self, k: int) -> Self:
        dropped = np.vecdot(self.space.scores[:, k:], self.space.scores[:, k:])
        residuals = None if self.residuals is None else self.residuals + dropped
        return replace(self, space=self._first_components(k), residuals=residuals).relearned()

    def for_trial(self, vectors: np.ndarray, rows: np.ndarray) -> Self:
        """A PCA that keeps every component gains nothing by seeing a photo. Nor, to speak of, does
        the coarse PCA of many photos; sharing it only makes the threshold a little stricter."""
        assert self.residuals is not None
        n, lossless = len(self.labels), self.residuals.max() <= 1e-4 * self.space.total_variance
        if lossless or n > _MOST_REFITTED:
            return self.restricted(rows)
        # In proportion, or its photos would lie nearer to face space than ours do.
        k = max(round(len(self.space.variances) * len(rows) / n), 1)
        labels = np.unique(self.labels[rows], return_inverse=True)[1]
        return self.fit(vectors[rows], labels, {"components": k})

    def rank(self, vectors: np.ndarray, top: int) -> Ranking:
        """Project the probes into face space, and compare them with the gallery there."""
        vectors = vectors.astype(np.float32)
        centred = vectors - self.space.mean
        scores = centred @ self.space.components.T
        residuals = np.maximum(np.vecdot(centred, centred) - np.vecdot(scores, scores), 0)
        ranking = self.nearest(scores, residuals, top)
        # Dim pictures are all near each other, so a match must explain the probe's contrast.
        offsets = scores - self.space.scores[ranking.photos[:, 0]]
        explained = 1 if self.residuals is None else 0.55  # OpenCV's threshold stands nearly alone
        rejected = np.vecdot(offsets, offsets) + residuals >= explained * _squared_contrast(vectors)
        return ranking._replace(rejected=rejected)

    def nearest(self, scores: np.ndarray, residuals: np.ndarray, top: int) -> Ranking:
        """From the probes' coordinates (m, k) and squared distances from face space (m,)."""
        points = self._points(scores)
        squares = squared_distances(points, self._gallery)
        if top == 1:
            photos = smallest(squares, 1)
        else:
            by_person = np.minimum.reduceat(squares, self.bounds[:-1], axis=1)
            photos = self._nearest_photos(smallest(by_person, top), squares)
        distances = np.linalg.norm(points[:, None] - self._gallery[photos], axis=2)
        # A photo's own residual is forgiven, so that it matches itself however small k is.
        own = residuals if self.residuals is None else self.residuals[photos[:, 0]]
        outside = np.maximum(residuals - own, 0, dtype=np.float64)
        return Ranking(photos, distances, np.sqrt(outside), np.zeros(len(scores), bool))

    def between(self, vectors: np.ndarray) -> np.ndarray:
        squares = self._squares_between(vectors - self.space.mean)
        # Dim pairs are measured as if they had the contrast of the gallery.
        gains = self._photo_contrast**2 / np.maximum(
            _squared_contrast(vectors.astype(np.float32)), 1
        )
        gains = np.maximum(gains, 1)
        return np.sqrt(np.maximum(squares, 0) * np.maximum(gains, gains[:, None]))

    def prior_thresholds(self, rate: float) -> tuple[float, float]:
        share = self._prior_share * (rate / 0.01) ** 0.1
        return share * self._contrast, share * self._photo_contrast

    def threshold(self, rate: float, held_out: np.ndarray) -> float:
        # A stranger met only part of the gallery in a trial, and will meet all of it.
        share = rate * (FOLDS - 1) / FOLDS
        return blend(held_out, share, self.prior_thresholds(rate)[0], len(self.counts))

    def verify_threshold(self, rate: float, held_out: np.ndarray) -> float:
        return blend(held_out, rate, self.prior_thresholds(rate)[1], len(self.counts))

    def _nearest_photos(self, people: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """The rows (m, t) of the people's (m, t) nearest photos, by squared distances (m, n)."""
        bounds = self.bounds.tolist()
        return np.array(
            [
                [bounds[p] + row[bounds[p] : bounds[p + 1]].argmin() for p in near]
                for row, near in zip(squares, people.tolist(), strict=True)
            ]
        )

    @property
    def _prior_share(self) -> float:
        """Before a fixed camera, 1% of strangers come within this share of the mean face's
        contrast. Chosen on the public sets."""
        return 0.52

    def _points(self, scores: np.ndarray) -> np.ndarray:
        """Where distances are measured."""
        return scores.astype(np.float64)  # near ties need the digits

    def _squares_between(self, centred: np.ndarray) -> np.ndarray:
        return squared_distances(centred, centred).astype(np.float64)

    @cached_property
    def _contrast(self) -> float:
        """The mean face's distance from plain grey."""
        return float(self.space.mean.std()) * len(self.space.mean) ** 0.5

    @property
    def _photo_contrast(self) -> float:
        """And about that of a photo."""
        return (self._contrast**2 + self.space.total_variance) ** 0.5

    @cached_property
    def _gallery(self) -> np.ndarray:
        return self._points(self.space.scores)


def residuals_of(vectors: np.ndarray, space: Subspace) -> np.ndarray:
    """(n,) the squared distance from face space of the vectors (n, d) that it was made from."""
    starts = range(0, vectors.shape[0], 32)
    blocks = (vectors[start : start + 32] - space.mean for start in starts)
    lengths = np.concatenate([np.vecdot(block, block) for block in blocks])
    return np.maximum(lengths - np.vecdot(space.scores, space.scores), 0)


def _squared_contrast(vectors: np.ndarray) -> np.ndarray:
    """(m,) the squared distance of float32 pictures (m, pixels) from their own mean grey."""
    sums = vectors @ np.ones(vectors.shape[1], np.float32)
    return np.vecdot(vectors, vectors) - sums**2 / vectors.shape[1]


CLASSIC = Method(
    name="classic",
    features=None,
    matcher=ClassicMatcher,
    components=lambda photos: 100,
    detect=False,
    scale="measured in face space, in grey levels; 0 is the same picture",
    space_note="",
)
