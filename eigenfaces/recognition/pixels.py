"""Eigenfaces (Turk and Pentland, 1991) and Fisherfaces (Belhumeur et al., 1997), on pixels."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from eigenfaces.errors import InputError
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
_PRIOR = 0.3  # 1% of strangers come this near, as a share of the mean face's contrast


@dataclass(frozen=True)
class PixelMatcher(Matcher):
    """Euclidean distance to each training photo, in face space or along Fisher's directions."""

    ARRAYS: ClassVar = ("residuals", "discriminants")

    discriminants: np.ndarray | None  # (k, people − 1) from face space to Fisher's; None if classic

    @classmethod
    def fit(cls, vectors: Rows, labels: np.ndarray, settings: Settings) -> Self:
        """PCA of the photos (n, pixels), and then LDA if the method is "fisher"."""
        fisher = settings.method == "fisher"
        if fisher and labels[0] == labels[-1]:
            raise InputError("Fisherfaces need two people or more; add one, or use --method robust")
        choice = settings.choice_of_k(DEFAULT_COMPONENTS[settings.method])
        space = principal_components(vectors, dtype=np.float32, **choice)
        matcher = cls(space, labels, residuals_of(vectors, space), None)
        return replace(matcher, discriminants=matcher._lda()) if fisher else matcher

    def relearned(self, people: np.ndarray | slice) -> Self:
        return self if self.discriminants is None else replace(self, discriminants=self._lda())

    def _lda(self) -> np.ndarray:
        """Fisher's directions: whiten what varies within a person, then take the PCA of the
        people's means. The ridge keeps this sound with few photos, even with one a person."""
        k = len(self.space.variances)
        if k == 0:
            return np.zeros((0, 0))
        within = self.within_scatter()
        ridge = FISHER_RIDGE * np.trace(within) / k or 1.0
        whiten = np.linalg.inv(np.linalg.cholesky(within / ridge + np.eye(k))).T
        return whiten @ principal_components(self.means @ whiten, route="gram").components.T

    def rank_projected(self, scores: np.ndarray, residuals: np.ndarray, top: int) -> Ranking:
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
        return Ranking(photos, distances, np.sqrt(np.maximum(residuals - own, 0), dtype=float))

    def from_blank(self, vectors: np.ndarray) -> np.ndarray:
        contrast = vectors.astype(np.float32)
        contrast -= contrast.mean(axis=1, keepdims=True)
        return np.vecdot(contrast, contrast)

    def between(self, vectors: np.ndarray) -> np.ndarray:
        centred = vectors - self.space.mean
        squares = squared_distances(centred, centred).astype(np.float64)
        if self.discriminants is not None:  # the part inside face space is measured Fisher's way
            scores = centred @ self.space.components.T
            points = self._measured(scores)
            squares += squared_distances(points, points) - squared_distances(scores, scores)
        return np.sqrt(np.maximum(squares, 0))

    def prior_thresholds(self, rate: float) -> tuple[float, float]:
        contrast = float(self.space.mean.std()) * len(self.space.mean) ** 0.5
        threshold = _PRIOR * contrast * (rate / 0.01) ** 0.1
        return threshold, threshold

    def _measured(self, scores: np.ndarray) -> np.ndarray:
        points = scores.astype(np.float64)  # near ties need the digits
        return points if self.discriminants is None else points @ self.discriminants

    @cached_property
    def _gallery(self) -> np.ndarray:
        return self._measured(self.space.scores)
