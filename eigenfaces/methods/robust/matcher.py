"""The robust method: the nearest person in the built-in face space, adapted to the gallery."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from eigenfaces.faces.framing import HEAD_HALF_WIDTH, HEAD_SIZE
from eigenfaces.methods.matching import Matcher, Ranking, smallest
from eigenfaces.methods.method import Method
from eigenfaces.methods.robust import score
from eigenfaces.methods.robust.face_space import built_in, embeddings_of
from eigenfaces.methods.robust.score import UNIT, People, pair_distances
from eigenfaces.methods.robust.templates import people_of, templates_of
from eigenfaces.pca.principal import Subspace, principal_components

_ODD = 0.25  # of the usual z-score; one true LFW photo in fifty has less
_CHECKED_RATE = 0.1  # where held-out strangers are compared with the prediction


@dataclass(frozen=True)
class RobustMatcher(Matcher):
    """Compares a probe with each person's template. `space` is the PCA of the gallery's vectors:
    the directions in which the built-in space is adapted."""

    ARRAYS: ClassVar = ("vectors", "weights", "templates", "similarities")
    OUTLYING: ClassVar = math.exp(-9 * UNIT)  # beyond any look-alike in LFW

    vectors: np.ndarray  # (n, length) float16
    weights: np.ndarray  # (n,) the duplicates of a photo share a weight of 1
    templates: np.ndarray  # (people, length) float16
    similarities: np.ndarray  # (people, 2) each one's mean cosine within, and between

    @classmethod
    def fit(
        cls,
        vectors: np.ndarray,
        labels: np.ndarray,
        choice_of_k: dict[str, Any],
        weights: np.ndarray | None = None,
    ) -> Self:
        identities = vectors[:, : built_in().dimensions]
        space = principal_components(identities, dtype=np.float32, **choice_of_k)
        weights = np.ones(len(labels)) if weights is None else weights
        return cls._adapted(space, labels, vectors, weights.astype(np.float32))

    @classmethod
    def _adapted(
        cls, space: Subspace, labels: np.ndarray, vectors: np.ndarray, weights: np.ndarray
    ) -> Self:
        return cls(space, labels, vectors, weights, *templates_of(vectors, labels, weights, space))

    @property
    def kept_vectors(self) -> np.ndarray:
        return self.vectors

    def restricted(self, rows: np.ndarray) -> Self:
        space = replace(self.space, scores=self.space.scores[rows])
        labels = np.unique(self.labels[rows], return_inverse=True)[1]
        return self._adapted(space, labels, self.vectors[rows], self.weights[rows])

    def truncated(self, k: int) -> Self:
        return self._adapted(self._first_components(k), self.labels, self.vectors, self.weights)

    def rank(self, vectors: np.ndarray, top: int) -> Ranking:
        probes = built_in().faces(vectors)
        to_people = score.distances(score.z_scores(probes, self._people, len(self.templates)))
        people = smallest(to_people, top)
        photos = self.bounds[people]
        for person in set(people[self.counts[people] > 1].tolist()):
            (rows, places), start = np.nonzero(people == person), self.bounds[person]
            own = self.vectors[start : self.bounds[person + 1], : probes.identity.shape[1]]
            cosines = probes.identity[rows] @ own.astype(np.float32).T
            photos[rows, places] = start + cosines.argmax(axis=1)
        nothing = np.zeros(len(vectors))
        return Ranking(photos, np.take_along_axis(to_people, people, 1), nothing, nothing > 0)

    def between(self, vectors: np.ndarray) -> np.ndarray:
        return pair_distances(vectors, vectors)

    def unlike(self, usual: float) -> float:
        return usual**_ODD

    def prior_thresholds(self, rate: float) -> tuple[float, float]:
        return score.threshold(rate, len(self.templates)), score.threshold(rate, 1)

    def threshold(self, rate: float, held_out: np.ndarray) -> float:
        """The predicted one, tightened if held-out people come clearly nearer than predicted."""
        people, predicted = len(self.templates), self.prior_thresholds(rate)[0]
        if len(held_out) == 0:
            return predicted
        expected = score.threshold(_CHECKED_RATE, people)
        chance = math.exp(UNIT / math.sqrt(people))  # about a standard error
        observed = max(chance * float(np.quantile(held_out, _CHECKED_RATE)), self.OUTLYING)
        return predicted ** max(math.log(observed) / math.log(expected), 1)

    def verify_threshold(self, rate: float, held_out: np.ndarray) -> float:
        return self.prior_thresholds(rate)[1]

    def with_all_photos(
        self, distances: np.ndarray, people: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        # A mean of more photos keeps less of their noise, which lengthens each cosine with it.
        weights = self.weights
        known = np.bincount(self.labels[rows], weights[rows], len(self.counts))[people].clip(1)
        whole = np.bincount(self.labels, weights)[people]
        within = np.clip(self.similarities[people, 0], 0, 1)
        noise = 1 - within
        gain = np.sqrt((within + noise / known) / (within + noise / whole))
        return distances**gain

    @cached_property
    def _people(self) -> People:
        photos = np.rint(np.bincount(self.labels, self.weights)).astype(np.float32)
        return people_of(built_in().faces(self.templates), self.similarities, photos)


def _components(photos: int) -> int:
    """Thousands of photos share only their broadest directions, and the rest are slow to find."""
    return 200 if photos <= 2000 else 50


ROBUST = Method(
    name="robust",
    features=embeddings_of,
    matcher=RobustMatcher,
    components=_components,
    detect=True,
    size=HEAD_SIZE,
    half_width=HEAD_HALF_WIDTH,
    space_id=lambda: built_in().id,
    scale="smaller is more alike, and about 1 is as far as a typical other person",
    space_note="These are the eigenfaces of the learned crops' pixels. This model matches in "
    "another space: the built-in one, adapted to these photos.",
)
