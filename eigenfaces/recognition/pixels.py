"""Eigenfaces (Turk and Pentland, 1991) and Fisherfaces (Belhumeur et al., 1997), on pixels."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from eigenfaces.linalg.centred import Rows
from eigenfaces.pca import principal_components
from eigenfaces.recognition.matching import (
    Matcher,
    Ranking,
    residuals_of,
    smallest,
    squared_distances,
)
from eigenfaces.recognition.settings import Settings

DEFAULT_COMPONENTS = {"classic": 100, "fisher": 200}
FISHER_RIDGE = 0.3  # of the mean within-person variance
# 1% of strangers come this near, as a share of the mean face's contrast, before a fixed camera.
_PRIOR = {"classic": 0.52, "fisher": 0.45}


@dataclass(frozen=True)
class PixelMatcher(Matcher):
    """Euclidean distance to each training photo, in face space or along Fisher's directions."""

    ARRAYS: ClassVar = ("residuals", "whitening", "discriminants")
    OUTLYING: ClassVar = 0.25

    # Fisher's alone:
    whitening: np.ndarray | None = None  # (k, k) shrinks what varies within a person
    discriminants: np.ndarray | None = None  # (k, people − 1) in the whitened space

    @classmethod
    def fit(cls, vectors: Rows, labels: np.ndarray, settings: Settings) -> Self:
        """PCA of the photos (n, pixels), and then LDA if the method is "fisher"."""
        choice = settings.choice_of_k(DEFAULT_COMPONENTS[settings.method])
        space = principal_components(vectors, dtype=np.float32, **choice)
        matcher = cls(space, labels, residuals_of(vectors, space))
        return matcher._with_lda() if settings.method == "fisher" else matcher

    def relearned(self, people: np.ndarray | slice) -> Self:
        return self if self.whitening is None else self._with_lda()

    def _with_lda(self) -> Self:
        """Fisher's directions: whiten what varies within a person, then take the PCA of the
        people's means. The ridge keeps this sound with few photos, even with one a person."""
        k = len(self.space.variances)
        if k == 0 or len(self.counts) == 1:  # there is nobody to tell apart
            return replace(self, whitening=None, discriminants=None)
        within = self.within_scatter()
        ridge = FISHER_RIDGE * np.trace(within) / k or 1.0
        whitening = np.linalg.inv(np.linalg.cholesky(within / ridge + np.eye(k))).T
        directions = principal_components(self.means @ whitening, route="gram").components
        return replace(self, whitening=whitening, discriminants=directions.T.copy())

    def nearest(self, scores: np.ndarray, residuals: np.ndarray, top: int) -> Ranking:
        points = self._measured(scores)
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
        if self.whitening is not None:  # strangers differ in ways that no known people do
            offsets = (scores - self.space.scores[photos[:, 0]]) @ self.whitening
            outside += np.maximum(np.vecdot(offsets, offsets) - distances[:, 0] ** 2, 0)
        return Ranking(photos, distances, np.sqrt(outside), np.zeros(len(scores), bool))

    def unlike(self, vectors: np.ndarray, photos: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """Dim pictures are all near each other, so a match must explain the probe's contrast."""
        explained = 1 if self.residuals is None else 0.55  # OpenCV's threshold stands nearly alone
        return squares >= explained * _squared_contrast(vectors)

    def between(self, vectors: np.ndarray) -> np.ndarray:
        centred = vectors - self.space.mean
        squares = squared_distances(centred, centred).astype(np.float64)
        if self.whitening is not None:  # the part inside face space is measured Fisher's way
            scores = centred @ self.space.components.T
            points = scores @ self.whitening
            squares += squared_distances(points, points) - squared_distances(scores, scores)
        # Dim pairs are measured as if they had the contrast of the gallery.
        gains = self._photo_contrast**2 / np.maximum(
            _squared_contrast(vectors.astype(np.float32)), 1
        )
        gains = np.maximum(gains, 1)
        return np.sqrt(np.maximum(squares, 0) * np.maximum(gains, gains[:, None]))

    def prior_thresholds(self, rate: float) -> tuple[float, float]:
        share = _PRIOR["classic" if self.whitening is None else "fisher"] * (rate / 0.01) ** 0.1
        return share * self._contrast, share * self._photo_contrast

    @cached_property
    def _contrast(self) -> float:
        """The mean face's distance from plain grey."""
        return float(self.space.mean.std()) * len(self.space.mean) ** 0.5

    @property
    def _photo_contrast(self) -> float:
        """And about that of a photo."""
        return (self._contrast**2 + self.space.total_variance) ** 0.5

    def _measured(self, scores: np.ndarray) -> np.ndarray:
        points = scores.astype(np.float64)  # near ties need the digits
        if self.whitening is None:
            return points
        # Dim light shortens a point, so it is mostly its direction that is compared.
        points = points @ self.whitening @ self.discriminants
        radius = self._radius
        return points * (radius / np.sqrt(np.vecdot(points, points) + 0.02 * radius**2))[:, None]

    @cached_property
    def _radius(self) -> float:
        """How far a typical person lies from the middle, along Fisher's directions."""
        assert self.whitening is not None
        return float(np.linalg.norm(self.means @ self.whitening)) / len(self.means) ** 0.5 or 1.0

    @cached_property
    def _gallery(self) -> np.ndarray:
        return self._measured(self.space.scores)


def _squared_contrast(vectors: np.ndarray) -> np.ndarray:
    """(m,) the squared distance of float32 pictures (m, pixels) from their own mean grey."""
    sums = vectors @ np.ones(vectors.shape[1], np.float32)
    return np.vecdot(vectors, vectors) - sums**2 / vectors.shape[1]
