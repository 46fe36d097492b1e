"""Run the classic method once, and keep what each step of it produced."""

from dataclasses import dataclass

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.lesson.photos import Photos
from eigenfaces.linalg.bases import standard_signs
from eigenfaces.linalg.trace import Trace, first_stages, stages_throughout, trace_solver
from eigenfaces.methods.classic import ClassicMatcher, residuals_of
from eigenfaces.methods.matching import Ranking
from eigenfaces.pca.centred import CentredRows
from eigenfaces.pca.gram import gram_trick
from eigenfaces.pca.principal import Subspace
from eigenfaces.recognition.projection import coordinates

NEIGHBOURS = 3
# Below this share of the largest, float32 leaves an eigenvalue under two digits.
LEAST_EIGENVALUE = 1e-5
_MOST_COUNTS = 40  # values of k at which accuracy is measured


@dataclass(frozen=True)
class Workings:
    """n photos of d pixels were learned, with k eigenfaces, and m were held out."""

    photos: Photos
    gram: np.ndarray  # (n, n)
    trace: Trace
    space: Subspace
    residual: float  # the largest ‖XᵀXv − λv‖ / λ₁ of any eigenface v
    probe: int  # the held-out photo that is followed
    weights: np.ndarray  # (k,) its coordinates
    ranking: Ranking  # of all m
    right_by_k: dict[int, int]  # how many of them had their own person nearest

    @property
    def eigenvalues(self) -> np.ndarray:
        """(n,) of the Gram matrix, largest first."""
        return np.sort(self.trace.values)[::-1]

    @property
    def neighbours(self) -> list[tuple[int, float]]:
        """The probe's nearest people: the row of each one's nearest photo, and its distance."""
        rows, distances = self.ranking.photos[self.probe], self.ranking.distances[self.probe]
        return list(zip(rows.tolist(), distances.tolist(), strict=True))


def work_through(photos: Photos, components: int) -> Workings:
    gallery, probes = photos.gallery, photos.probes
    rows, held_out = (each.crops.reshape(len(each), -1) for each in (gallery, probes))
    x = CentredRows(rows, np.dtype(np.float32), center=True)  # as `train` has it
    if x.sum_of_squares == 0:
        raise InputError("the photos to learn from are all the same picture; add some that differ")
    gram = x.gram()
    trace = trace_solver(gram, {*stages_throughout(x.n), *first_stages(x.n)})
    space = _face_space(x, components)
    values = space.variances * (x.n - 1)
    misses = x.times_scatter(space.components) - values[:, None] * space.components

    matcher = ClassicMatcher(space, gallery.labels, residuals_of(rows, space))
    ranking = matcher.rank(held_out, NEIGHBOURS)
    probe = int(np.argsort(ranking.distances[:, 0], kind="stable")[len(probes) // 2])
    return Workings(
        photos=photos,
        gram=gram,
        trace=trace,
        space=space,
        residual=float(np.linalg.norm(misses, axis=1).max() / values[0]),
        probe=probe,
        weights=coordinates(space, probes.crops[probe]),
        ranking=ranking,
        right_by_k=_right_by_k(photos, matcher, held_out),
    )


def _face_space(x: CentredRows, components: int) -> Subspace:
    """Always by the Gram trick and the dense solver, whose stages the lesson shows."""

    def how_many(values: np.ndarray) -> int:
        return int(np.sum(values[:components] > LEAST_EIGENVALUE * values[0]))

    values, eigenfaces, scores = gram_trick(x, how_many)
    signs = standard_signs(eigenfaces)
    return Subspace(
        mean=x.mean.astype(x.dtype),
        components=eigenfaces * signs[:, None],
        variances=values / (x.n - 1),
        total_variance=x.sum_of_squares / (x.n - 1),
        scores=scores * signs,
    )


def _right_by_k(photos: Photos, matcher: ClassicMatcher, held_out: np.ndarray) -> dict[int, int]:
    """Empty where there is nothing to get right or wrong."""
    gallery, truth = photos.gallery, photos.probes.names
    if len(gallery.people) < 2 or truth[0] not in gallery.people:
        return {}
    counts = np.geomspace(1, len(matcher.space.variances), _MOST_COUNTS).round().astype(int)
    right = {}
    for k in np.unique(counts).tolist():
        nearest = matcher.truncated(k).rank(held_out, 1).photos[:, 0]
        right[k] = sum(gallery.names[row] == name for row, name in zip(nearest, truth, strict=True))
    return right
