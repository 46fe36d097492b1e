"""Eigenfaces (Turk and Pentland, 1991): PCA of the pixels, and the nearest photo in face space."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from eigenfaces.methods.matching import (
    Matcher,
    Ranking,
    residuals_of,
    smallest,
    squared_distances,
)
from eigenfaces.methods.method import Method
from eigenfaces.pca.centred import Rows
from eigenfaces.pca.principal import principal_components


@dataclass(frozen=True)
class ClassicMatcher(Matcher):
    """Euclidean distance to each training photo."""

    ARRAYS: ClassVar[tuple[str, ...]] = ("residuals",)
    OUTLYING: ClassVar = 0.25
    FEWEST_PEOPLE: ClassVar = 1

    @classmethod
    def fit(cls, vectors: Rows, labels: np.ndarray, choice_of_k: dict[str, Any]) -> Self:
        space = principal_components(vectors, dtype=np.float32, **choice_of_k)
        return cls(space, labels, residuals_of(vectors, space)).relearned(slice(None))

    def relearned(self, people: np.ndarray | slice) -> Self:
        return self

    def nearest(self, scores: np.ndarray, residuals: np.ndarray, top: int) -> Ranking:
        points = self._points(scores)
        squares = squared_distances(points, self._gallery)
        if top == 1:
            photos = smallest(squares, 1)
        else:
            by_person = np.minimum.reduceat(squares, self.bounds[:-1], axis=1)
            photos = self.nearest_photos(smallest(by_person, top), squares)
        distances = np.linalg.norm(points[:, None] - self._gallery[photos], axis=2)
        # A photo's own residual is forgiven, so that it matches itself however small k is.
        own = residuals if self.residuals is None else self.residuals[photos[:, 0]]
        outside = np.maximum(residuals - own, 0, dtype=np.float64)
        return Ranking(photos, distances, np.sqrt(outside), np.zeros(len(scores), bool))

    def unlike(self, vectors: np.ndarray, photos: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """Dim pictures are all near each other, so a match must explain the probe's contrast."""
        explained = 1 if self.residuals is None else 0.55  # OpenCV's threshold stands nearly alone
        return squares >= explained * _squared_contrast(vectors)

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

    @property
    def _prior_share(self) -> float:
        """Before a fixed camera, 1% of strangers come within this share of the mean face's
        contrast. Read off ORL and faces96."""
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


def _squared_contrast(vectors: np.ndarray) -> np.ndarray:
    """(m,) the squared distance of float32 pictures (m, pixels) from their own mean grey."""
    sums = vectors @ np.ones(vectors.shape[1], np.float32)
    return np.vecdot(vectors, vectors) - sums**2 / vectors.shape[1]


CLASSIC = Method(
    name="classic",
    features=None,
    matcher=ClassicMatcher,
    components=100,
    detect=False,
    scale="measured in face space, in grey levels; 0 is the same picture",
    space_note="",
)
