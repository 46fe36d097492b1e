"""The robust method: PCA of Gabor features, whitened by what varies within a person."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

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


@dataclass(frozen=True)
class RobustMatcher:
    ARRAYS: ClassVar = ("metric",)

    space: Subspace
    labels: np.ndarray
    metric: np.ndarray

    @classmethod
    def fit(cls, vectors: Rows, labels: np.ndarray, settings: Settings) -> Self:
        space = principal_components(vectors, dtype=np.float32, **settings.choice_of_k(400))
        return cls(space, labels, _metric(space.scores, labels))

    def truncated(self, k: int) -> Self:
        space = leading(self.space, k)
        return replace(self, space=space, metric=_metric(space.scores, self.labels))

    def rank(self, vectors: np.ndarray, top: int) -> Ranking:
        centred = vectors - self.space.mean
        scores = centred @ self.space.components.T
        residuals = np.maximum(np.vecdot(centred, centred) - np.vecdot(scores, scores), 0)
        points = scores @ self.metric
        squares = squared_distances(points, self._means) + residuals[:, None]
        people = smallest(squares, top)
        to_photos = squared_distances(points, self._gallery)
        b = [*first_rows(self.labels), len(self.labels)]
        photos = np.array(
            [
                [b[p] + row[b[p] : b[p + 1]].argmin() for p in near]
                for row, near in zip(to_photos, people)
            ]
        )
        return Ranking(
            photos,
            np.sqrt(np.take_along_axis(squares, people, 1), dtype=float) / 5,
            np.zeros(len(photos)),
        )

    def between(self, vectors: np.ndarray) -> np.ndarray:
        vectors = vectors.astype(np.float64)
        return np.sqrt(squared_distances(vectors, vectors)) / 5

    @cached_property
    def _gallery(self) -> np.ndarray:
        return self.space.scores @ self.metric

    @cached_property
    def _means(self) -> np.ndarray:
        return person_means(self._gallery, self.labels)


def _metric(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    deviations = scores - np.repeat(
        person_means(scores, labels), np.diff(first_rows(labels), append=len(labels)), axis=0
    )
    return whitening(deviations.T @ deviations / 5 + np.eye(scores.shape[1], dtype=np.float32))
