"""Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997): LDA among the classic eigenfaces."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from eigenfaces.methods.classic import ClassicMatcher
from eigenfaces.methods.matching import Ranking, squared_distances
from eigenfaces.methods.method import Method
from eigenfaces.pca.principal import principal_components

FISHER_RIDGE = 0.3  # of the mean within-person variance; chosen with the protocols in view


@dataclass(frozen=True)
class FisherMatcher(ClassicMatcher):
    """Distance to each training photo along Fisher's directions. With one person, it is classic."""

    ARRAYS: ClassVar = ("residuals", "whitening", "discriminants")
    FEWEST_PEOPLE: ClassVar = 2

    whitening: np.ndarray | None = None  # (k, k) shrinks what varies within a person
    discriminants: np.ndarray | None = None  # (k, people − 1) in the whitened space

    def relearned(self) -> Self:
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
        ranking = super().nearest(scores, residuals, top)
        if self.whitening is None:
            return ranking
        # Strangers differ in ways that no known people do.
        offsets = (scores - self.space.scores[ranking.photos[:, 0]]) @ self.whitening
        unseen = np.maximum(np.vecdot(offsets, offsets) - ranking.distances[:, 0] ** 2, 0)
        return ranking._replace(outside=np.sqrt(ranking.outside**2 + unseen))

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

    @property
    def _prior_share(self) -> float:
        return super()._prior_share if self.whitening is None else 0.45

    def _points(self, scores: np.ndarray) -> np.ndarray:
        points = super()._points(scores)
        if self.whitening is None:
            return points
        # Dim light shortens a point, so it is mostly its direction that is compared.
        points = points @ self.whitening @ self.discriminants
        radius = self._radius
        return points * (radius / np.sqrt(np.vecdot(points, points) + 0.02 * radius**2))[:, None]

    def _squares_between(self, centred: np.ndarray) -> np.ndarray:
        squares = super()._squares_between(centred)
        if self.whitening is not None:  # the part inside face space is measured Fisher's way
            scores = centred @ self.space.components.T
            points = scores @ self.whitening
            squares += squared_distances(points, points) - squared_distances(scores, scores)
        return squares

    @cached_property
    def _radius(self) -> float:
        """How far a typical person lies from the middle, along Fisher's directions."""
        assert self.whitening is not None
        return float(np.linalg.norm(self.means @ self.whitening)) / len(self.means) ** 0.5 or 1.0


FISHER = Method(
    name="fisher",
    features=None,
    matcher=FisherMatcher,
    components=lambda photos: 200,
    detect=False,
    scale="measured along Fisher's directions; 0 is the same picture",
    space_note="This model matches in another space: Fisher's directions, found by LDA among "
    "these eigenfaces.",
)
