"""Eigenfaces (Turk and Pentland, 1991) and Fisherfaces (Belhumeur et al., 1997), on pixels."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.linalg.centred import Rows
from eigenfaces.pca import Subspace, principal_components
from eigenfaces.recognition.matching import (
    Ranking,
    first_rows,
    leading,
    person_means,
    smallest,
    squared_distances,
    whitening,
)
from eigenfaces.recognition.settings import Settings

DEFAULT_COMPONENTS = 100
FISHER_RIDGE = 0.3  # of the mean within-person variance


@dataclass(frozen=True)
class PixelMatcher:
    """Euclidean distance to each training photo, in face space or along Fisher's directions."""

    ARRAYS: ClassVar = ("residuals", "discriminants")

    space: Subspace
    labels: np.ndarray  # (n,)
    residuals: np.ndarray | None  # (n,) each photo's squared distance from face space, if known
    discriminants: np.ndarray | None  # (k, people − 1) from face space to Fisher's; None if classic

    @classmethod
    def fit(cls, vectors: Rows, labels: np.ndarray, settings: Settings) -> Self:
        """PCA of the photos (n, pixels), and then LDA if the method is "fisher"."""
        fisher = settings.method == "fisher"
        if fisher and labels[0] == labels[-1]:
            raise InputError("Fisherfaces need two people or more; add one, or use --method robust")
        choice = settings.choice_of_k(DEFAULT_COMPONENTS)
        space = principal_components(vectors, dtype=np.float32, **choice)
        lengths = [
            np.vecdot(centred := vectors[start : start + 64] - space.mean, centred)
            for start in range(0, len(labels), 64)
        ]
        residuals = np.maximum(np.concatenate(lengths) - np.vecdot(space.scores, space.scores), 0)
        return cls(space, labels, residuals, _lda(space.scores, labels) if fisher else None)

    def truncated(self, k: int) -> Self:
        space, dropped = leading(self.space, k), self.space.scores[:, k:]
        return replace(
            self,
            space=space,
            residuals=None
            if self.residuals is None
            else self.residuals + np.vecdot(dropped, dropped),
            discriminants=None if self.discriminants is None else _lda(space.scores, self.labels),
        )

    def rank(self, vectors: np.ndarray, top: int) -> Ranking:
        centred = vectors - self.space.mean
        scores = centred @ self.space.components.T
        points = self._measured(scores)
        squares = squared_distances(points, self._gallery)
        bounds = self._bounds
        people = smallest(np.minimum.reduceat(squares, bounds[:-1], axis=1), top)
        photos = np.array(
            [
                [
                    bounds[person] + row[bounds[person] : bounds[person + 1]].argmin()
                    for person in near
                ]
                for row, near in zip(squares, people.tolist(), strict=True)
            ]
        )
        distances = np.linalg.norm(points[:, None] - self._gallery[photos], axis=2)

        residuals = np.maximum(np.vecdot(centred, centred) - np.vecdot(scores, scores), 0)
        # A photo's own residual is forgiven, so that it matches itself however small k is.
        own = residuals if self.residuals is None else self.residuals[photos[:, 0]]
        outside = np.sqrt(np.maximum(residuals - own, 0), dtype=np.float64)
        # A face that explains the probe no better than plain grey does is no match, however near.
        offsets = scores - self.space.scores[photos[:, 0]]
        contrast = np.subtract(
            vectors, vectors.mean(axis=1, dtype=np.float32)[:, None], out=centred
        )
        outside[np.vecdot(offsets, offsets) + residuals >= np.vecdot(contrast, contrast)] = np.inf
        return Ranking(photos, distances, outside)

    def between(self, vectors: np.ndarray) -> np.ndarray:
        centred = vectors - self.space.mean.astype(np.float64)
        scores = centred @ self.space.components.T
        points = self._measured(scores)
        outside = squared_distances(centred, centred) - squared_distances(scores, scores)
        squares = squared_distances(points, points) + np.maximum(outside, 0)
        return np.sqrt(squares)

    def _measured(self, scores: np.ndarray) -> np.ndarray:
        points = scores.astype(np.float64)  # near ties need the digits
        return points if self.discriminants is None else points @ self.discriminants

    @cached_property
    def _gallery(self) -> np.ndarray:
        return self._measured(self.space.scores)

    @cached_property
    def _bounds(self) -> list[int]:
        return [*first_rows(self.labels).tolist(), len(self.labels)]


def _lda(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Fisher's directions (k, people − 1): whiten what varies within a person, then take the PCA
    of the people's means. The ridge keeps this sound with few photos, even one a person."""
    scores = scores.astype(np.float64)
    k = scores.shape[1]
    if k == 0:
        return np.zeros((0, 0))
    means = person_means(scores, labels)
    deviations = scores - np.repeat(means, np.diff(first_rows(labels), append=len(labels)), axis=0)
    within = deviations.T @ deviations
    ridge = FISHER_RIDGE * np.trace(within) / k or 1.0
    whiten = whitening(within / ridge + np.eye(k))
    return whiten @ principal_components(means @ whiten, route="gram").components.T
