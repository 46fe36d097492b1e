"""Run the classic method once, and keep what each step of it produced."""

from dataclasses import dataclass

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.faces.duplicates import digest
from eigenfaces.lesson.photos import Photos
from eigenfaces.linalg.bases import standard_signs
from eigenfaces.linalg.trace import Trace, first_stages, stages_throughout, trace_solver
from eigenfaces.methods.classic import ClassicMatcher, residuals_of
from eigenfaces.pca.centred import CentredRows
from eigenfaces.pca.gram import gram_trick
from eigenfaces.pca.principal import Subspace
from eigenfaces.recognition.projection import coordinates

NEIGHBOURS = 3
# Below this share of the largest, `train`'s float32 leaves an eigenvalue under two digits.
LEAST_EIGENVALUE = 1e-5
_MOST_COUNTS = 40  # values of k at which accuracy is measured


@dataclass(frozen=True)
class Workings:
    """n photos of d pixels were learned, with k eigenfaces, and m were held out."""

    photos: Photos
    gram: np.ndarray  # (n, n)
    trace: Trace
    space: Subspace
    residual: float  # the largest ‖AᵀAf − λf‖ / λ₁ of any eigenface f; A is the centred photos
    probe: int | None  # the held-out photo that is followed; None if the query is
    followed: np.ndarray  # (height, width) that photo or the query
    weights: np.ndarray  # (k,) its coordinates
    neighbours: list[tuple[int, float]]  # its nearest people's nearest rows, with their distances
    nearest: np.ndarray  # (m,) the learned photo that is nearest to each held-out one
    right_by_k: dict[int, int]  # how many of them had their own person nearest

    @property
    def eigenvalues(self) -> np.ndarray:
        """(n,) of the Gram matrix, largest first."""
        return np.sort(self.trace.values)[::-1].clip(0)  # rounding can leave the last below zero

    @property
    def person(self) -> str | None:
        """Who is in the photo that is followed. A query has no label."""
        return None if self.probe is None else self.photos.probes.names[self.probe]

    @property
    def follows_a_learned_photo(self) -> bool:
        return digest(self.followed) in self.photos.gallery.digests


def work_through(photos: Photos, components: int) -> Workings:
    gallery, probes = photos.gallery, photos.probes
    rows, held_out = (each.crops.reshape(len(each), -1) for each in (gallery, probes))
    # `train` takes float32 for speed. A student's NumPy takes float64, and must get these digits.
    x = CentredRows(rows, np.dtype(np.float64), center=True)
    if x.sum_of_squares == 0:
        raise InputError("the photos to learn from are all the same picture; add some that differ")
    gram = x.gram()
    trace = trace_solver(gram, {*stages_throughout(x.n), *first_stages(x.n)})
    space = _face_space(x, components)
    values = space.variances * (x.n - 1)
    misses = x.times_scatter(space.components) - values[:, None] * space.components

    matcher = ClassicMatcher(space, gallery.labels, residuals_of(rows, space))
    ranking = matcher.rank(held_out, NEIGHBOURS)
    if photos.query:
        probe, followed = None, photos.query.crop
    else:
        probe = int(np.argsort(ranking.distances[:, 0], kind="stable")[len(probes) // 2])
        followed = probes.crops[probe]
    near = matcher.rank(followed.reshape(1, -1), NEIGHBOURS)
    return Workings(
        photos=photos,
        gram=gram,
        trace=trace,
        space=space,
        residual=float(np.linalg.norm(misses, axis=1).max() / values[0]),
        probe=probe,
        followed=followed,
        weights=coordinates(space, followed),
        neighbours=list(zip(near.photos[0].tolist(), near.distances[0].tolist(), strict=True)),
        nearest=ranking.photos[:, 0],
        right_by_k=_right_by_k(photos, matcher, held_out),
    )


def _face_space(x: CentredRows, components: int) -> Subspace:
    """Always by the Gram trick and the dense solver, whose stages the lesson shows."""

    def how_many(values: np.ndarray) -> int:
        return int(np.sum(values[:components] > LEAST_EIGENVALUE * values[0]))

    values, eigenfaces, scores = gram_trick(x, how_many)
    signs = standard_signs(eigenfaces)
    return Subspace(
        mean=x.mean,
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
