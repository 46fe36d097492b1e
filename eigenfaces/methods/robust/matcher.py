"""The robust method: the nearest person in the built-in face space, adapted to the gallery."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from eigenfaces.faces.framing import HEAD_REACH, HEAD_SIZE
from eigenfaces.methods.matching import Matcher, Ranking, smallest
from eigenfaces.methods.method import Method
from eigenfaces.methods.robust import score as strangers
from eigenfaces.methods.robust.face_space import FaceSpace, built_in, face_vectors
from eigenfaces.methods.robust.score import SPREAD, People
from eigenfaces.methods.robust.templates import people_of, templates_of
from eigenfaces.methods.shots import number_shots
from eigenfaces.pca.principal import Subspace, principal_components

_COPY = 0.8  # a cosine that edited copies pass, and few photos of one ORL sitting do
_ODD = 0.25  # of the usual surprise; one true LFW photo in fifty has less
_CHECKED_RATE = 0.1  # where held-out strangers are compared with the prediction


@dataclass(frozen=True)
class RobustMatcher(Matcher):
    """Compares a probe with each person's template. `space` is the PCA of the gallery's vectors:
    the directions in which the built-in space is adapted."""

    ARRAYS: ClassVar = ("vectors", "shots", "templates", "traits")
    OUTLYING: ClassVar = math.exp(-9 * SPREAD)  # beyond any look-alike in LFW
    ENOUGH_TRIALS: ClassVar = 600

    vectors: np.ndarray  # (n, length) float16
    shots: np.ndarray  # (n,) see `number_shots`
    templates: np.ndarray  # (people, length) float16
    traits: np.ndarray  # (people, 2) each one's agreement and kinship

    @classmethod
    def fit(cls, vectors: np.ndarray, labels: np.ndarray, choice_of_k: dict[str, Any]) -> Self:
        return cls.fit_in(built_in(), vectors, labels, choice_of_k)

    @classmethod
    def fit_in(
        cls, faces: FaceSpace, vectors: np.ndarray, labels: np.ndarray, choice_of_k: dict[str, Any]
    ) -> Self:
        identities = vectors[:, : faces.dimensions]
        space = principal_components(identities, dtype=np.float32, **choice_of_k)
        return cls._adapted(space, labels, vectors, number_shots(identities, labels, _copies))

    @classmethod
    def _adapted(
        cls, space: Subspace, labels: np.ndarray, vectors: np.ndarray, shots: np.ndarray
    ) -> Self:
        learned = templates_of(vectors, labels, _weights(labels, shots), space)
        return cls(space, labels, vectors, shots, *learned)

    @property
    def kept_vectors(self) -> np.ndarray:
        return self.vectors

    def restricted(self, rows: np.ndarray) -> Self:
        space = replace(self.space, scores=self.space.scores[rows])
        labels = np.unique(self.labels[rows], return_inverse=True)[1]
        return self._adapted(space, labels, self.vectors[rows], self.shots[rows])

    def truncated(self, k: int) -> Self:
        return self._adapted(self._first_components(k), self.labels, self.vectors, self.shots)

    def rank(self, vectors: np.ndarray, top: int) -> Ranking:
        probes = built_in().faces(vectors)
        to_people = strangers.distances(probes, self._people)
        people = smallest(to_people, top)
        photos = np.empty_like(people)
        for person in np.unique(people):
            (rows, places), start = np.nonzero(people == person), self.bounds[person]
            own = self.vectors[start : self.bounds[person + 1], : probes.identity.shape[1]]
            cosines = probes.identity[rows] @ own.astype(np.float32).T
            photos[rows, places] = start + cosines.argmax(axis=1)
        nothing = np.zeros(len(vectors))
        return Ranking(photos, np.take_along_axis(to_people, people, 1), nothing, nothing > 0)

    def between(self, vectors: np.ndarray) -> np.ndarray:
        return pair_distances(vectors, vectors)

    def shots_among(self, vectors: np.ndarray) -> np.ndarray:
        return self.shots

    def unlike(self, usual: float) -> float:
        return usual**_ODD

    def prior_thresholds(self, rate: float) -> tuple[float, float]:
        return strangers.threshold(rate, len(self.templates)), strangers.threshold(rate, 1)

    def threshold(self, rate: float, held_out: np.ndarray) -> float:
        """The predicted one, tightened if held-out people come clearly nearer than predicted."""
        people, predicted = len(self.templates), self.prior_thresholds(rate)[0]
        if len(held_out) == 0:
            return predicted
        expected = strangers.threshold(_CHECKED_RATE, people)
        chance = math.exp(SPREAD / math.sqrt(people))  # about a standard error
        observed = max(chance * float(np.quantile(held_out, _CHECKED_RATE)), self.OUTLYING)
        return predicted ** max(math.log(observed) / math.log(expected), 1)

    def verify_threshold(self, rate: float, held_out: np.ndarray) -> float:
        return self.prior_thresholds(rate)[1]

    def with_all_photos(
        self, distances: np.ndarray, people: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        # A mean of more photos keeps less of their noise, which lengthens each cosine with it.
        weights = _weights(self.labels, self.shots)
        known = np.bincount(self.labels[rows], weights[rows], len(self.counts))[people].clip(1)
        whole = np.bincount(self.labels, weights)[people]
        agreement = np.clip(self.traits[people, 0], 0, 1)
        noise = 1 - agreement
        gain = np.sqrt((agreement + noise / known) / (agreement + noise / whole))
        return distances**gain

    def people_in(self, space: FaceSpace) -> People:
        return people_of(space.faces(self.templates), self.traits, self.counts)

    @cached_property
    def _people(self) -> People:
        return self.people_in(built_in())


def _copies(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.astype(np.float32) @ second.astype(np.float32).T > _COPY


def _weights(labels: np.ndarray, shots: np.ndarray) -> np.ndarray:
    """(n,) the photos of one shot share a weight of 1."""
    _, shot, sizes = np.unique(
        labels * (shots.max() + 1) + shots, return_inverse=True, return_counts=True
    )
    return 1 / sizes[shot].astype(np.float32)


def _components(photos: int) -> int:
    """Thousands of photos share only their broadest directions, and the rest are slow to find."""
    return 200 if photos <= 2000 else 50


def pair_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(m, n) between photos' vectors (m, length) and (n, length), with no gallery."""
    space = built_in()
    return strangers.distances(space.faces(first), People.alone(space.faces(second)))


ROBUST = Method(
    name="robust",
    features=face_vectors,
    matcher=RobustMatcher,
    components=_components,
    detect=True,
    size=HEAD_SIZE,
    reach=HEAD_REACH,
    space_id=lambda: built_in().id,
    scale="smaller is more alike, and about 1 is as far as a typical other person",
    space_note="These are the eigenfaces of the learned crops' pixels. This model matches in "
    "another space: the built-in one, adapted to these photos.",
)
