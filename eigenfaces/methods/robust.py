"""The robust method: PCA of Gabor features, a learned linear metric, and the nearest person."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from eigenfaces.methods.features import clarity, gabor_features, mirrored, widened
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

# The scatter that the metric discounts, beside how each person's photos differ:
_VIEWS = {mirrored: 0.27, widened: 0.5}  # how a photo differs from made-up views, weighted
_BETWEEN_WEIGHT = 0.15  # how people differ, since traits that many share tell little
_RIDGE = 3e-4  # of the total scatter
_FEW_PHOTOS, _MOST_MADE_UP = 2, 200  # who gets made-up views, and how many people at most

# Built-in thresholds for 1% of strangers, and how far they move for each factor e in that rate.
_PRIOR_COSINE, _PRIOR_PLAIN = (0.74, 0.03), (0.85, 0.025)
_FEW_PEOPLE = 8
_PLAIN_LIMIT, _USUAL_ENERGY = 0.93, 4.0  # no match is farther from the person's mean
_CLEAR = 0.9  # two faces of less clarity must be nearer than others


@dataclass(frozen=True)
class RobustMatcher(Matcher):
    """The distance is 1 − cosine between a probe and a person's template, seen from the middle of
    the gallery. A lone person has no such middle, so there it is the plain distance to their mean.
    Either way an unrelated face lies at about 1."""

    ARRAYS: ClassVar = ("residuals", "clarities", "made_up", "templates")
    PER_PHOTO: ClassVar = ("residuals", "clarities")
    OUTLYING: ClassVar = 0.66
    SAVED_AS: ClassVar = np.float16  # is plenty, and halves the file
    VERIFY_SLACK: ClassVar = 1.03

    clarities: np.ndarray  # (n,)
    made_up: np.ndarray  # (views, people, k) how made-up views differ from a photo; or zeros
    templates: np.ndarray  # (people, k) unit vectors

    @classmethod
    def fit(cls, vectors: Rows, labels: np.ndarray, choice_of_k: dict[str, Any]) -> Self:
        # People with few photos cannot show how they vary, so made-up views stand in.
        n, counts = len(labels), np.bincount(labels)
        sparse = np.flatnonzero(counts <= _FEW_PHOTOS)[:_MOST_MADE_UP]
        if not isinstance(vectors, np.ndarray):
            sparse = sparse[:0]  # a gallery that is streamed shows enough variation by itself
        firsts = np.searchsorted(labels, sparse)
        rows = vectors
        if isinstance(vectors, np.ndarray) and len(sparse):
            views = [view(vectors[firsts]) for view in _VIEWS]
            rows = np.vstack([vectors, *views], dtype=vectors.dtype)
        space = principal_components(rows, dtype=np.float32, **choice_of_k)

        k = len(space.variances)
        changes = space.scores[n:].reshape(len(_VIEWS), len(sparse), k) - space.scores[firsts]
        weights = np.reshape([*_VIEWS.values()], (-1, 1, 1)) / counts[sparse, None]
        made_up = np.zeros((len(_VIEWS), len(counts), k), np.float32)
        made_up[:, sparse] = changes * weights
        rounded = space.components.astype(cls.SAVED_AS).astype(np.float32)
        space = replace(space, components=rounded, scores=space.scores[:n])
        clarities = np.concatenate([clarity(vectors[i : i + 256]) for i in range(0, n, 256)])
        unlearned = cls(space, labels, residuals_of(vectors, space), clarities, made_up, made_up[0])
        return unlearned.relearned(slice(None))

    def relearned(self, people: np.ndarray | slice) -> Self:
        """A template is S⁻¹(mean − middle): what sets a person apart, with the directions in
        which the scatter S says that faces vary anyway turned down."""
        k = len(self.space.variances)
        made_up = self.made_up[:, people, :k]
        offsets = self.means - self._middle
        between = offsets * np.sqrt(self.counts, dtype=np.float32)[:, None]
        scatter = self.within_scatter()
        total = np.trace(scatter) + np.vdot(between, between)
        others = np.vstack([*made_up, _BETWEEN_WEIGHT**0.5 * between])
        scatter += others.T @ others
        scatter[np.diag_indices(k)] += _RIDGE * total or 1
        templates = np.linalg.solve(scatter, offsets.T).T
        templates[np.vecdot(offsets, offsets) < 1e-6] = 0  # rounding errors point at nobody
        templates /= np.maximum(np.linalg.norm(templates, axis=1, keepdims=True), 1e-30)
        return replace(self, made_up=made_up, templates=templates.astype(np.float32))

    def nearest(self, scores: np.ndarray, residuals: np.ndarray, top: int) -> Ranking:
        centred = scores - self._middle
        squares = np.vecdot(centred, centred) + residuals
        to_people = 1 - (centred @ self.templates.T) / np.sqrt(squares + 1e-12)[:, None]
        if len(self.templates) == 1:
            to_people = _plain(squares, self.counts[0])[:, None]
        people = smallest(to_people, top)
        photos = self.nearest_photos(people, self._photo_squares - 2 * scores @ self.space.scores.T)

        # A stranger who merely shares one person's camera, light or framing is still far from them.
        offsets = scores - self.means[people[:, 0]]
        plain = _plain(np.vecdot(offsets, offsets) + residuals, self.counts[people[:, 0]])
        distances = np.take_along_axis(to_people, people, 1).astype(np.float64)
        return Ranking(
            photos, np.maximum(distances, 0), np.zeros(len(scores)), plain > self._plain_limit
        )

    def unlike(self, vectors: np.ndarray, photos: np.ndarray, squares: np.ndarray) -> np.ndarray:
        # Two unclear faces look alike whoever they are, and must be the nearer for it.
        clearer = np.maximum(clarity(vectors), self.clarities[photos])
        unclear = (clearer < self._unusually_unclear) & (
            _plain(squares, 1) > _PRIOR_PLAIN[0] * clearer
        )
        # Two photos of one face are about as far from each other as from a blank, but not noise.
        return unclear | (squares >= 1.3 * np.vecdot(vectors, vectors))

    def between(self, vectors: np.ndarray) -> np.ndarray:
        vectors = vectors.astype(np.float64)
        clear = clarity(vectors)
        distances = _plain(squared_distances(vectors, vectors), 1) / np.maximum(
            clear, clear[:, None]
        )
        # With detection off, two pages of text would pass for one person.
        lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(self.space.mean)
        odd = vectors @ self.space.mean <= 0.25 * lengths
        return np.maximum(distances, odd | odd[:, None])

    def prior_thresholds(self, rate: float) -> tuple[float, float]:
        cosine, plain = (
            max(at_one_percent + slope * math.log(rate / 0.01), 0.2)
            for at_one_percent, slope in (_PRIOR_COSINE, _PRIOR_PLAIN)
        )
        return plain if len(self.templates) == 1 else cosine, plain

    @cached_property
    def _middle(self) -> np.ndarray:
        return self.means.mean(axis=0)

    @cached_property
    def _unusually_unclear(self) -> float:
        """What a quarter of the people share, the metric discounts and the threshold allows for."""
        if len(self.counts) < _FEW_PEOPLE:
            return _CLEAR
        worst = np.sort(np.minimum.reduceat(self.clarities, self.bounds[:-1]))
        return float(worst[len(worst) // 4])

    @cached_property
    def _plain_limit(self) -> float:
        """Wider where all the faces are of high contrast, and so farther apart."""
        if len(self.counts) < _FEW_PEOPLE:
            return _PLAIN_LIMIT
        energy = float(self.space.mean @ self.space.mean) + self.space.total_variance
        return _PLAIN_LIMIT * max(energy / _USUAL_ENERGY, 1) ** 0.5

    @cached_property
    def _photo_squares(self) -> np.ndarray:
        return np.vecdot(self.space.scores, self.space.scores)


def _plain(squares: np.ndarray, photos: np.ndarray | int) -> np.ndarray:
    """Euclidean distance over that of an unrelated face, to which a mean of photos is nearer."""
    return np.sqrt(squares / (2.92 + 1.18 / photos))


ROBUST = Method(
    name="robust",
    features=gabor_features,
    matcher=RobustMatcher,
    components=600,
    detect=True,
    scale="smaller is more alike, and about 1 is as far as a typical other person",
    space_note="These are the eigenfaces of the learned crops' pixels. This model matches in "
    "another space: the principal components of texture features.",
)
