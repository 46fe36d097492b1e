"""The thresholds of a model that came with its projections but without its photos."""

from dataclasses import replace

import numpy as np

from eigenfaces.methods.classic import ClassicMatcher
from eigenfaces.methods.matching import squared_distances
from eigenfaces.methods.tails import FEWEST_PEOPLE, blend
from eigenfaces.pca.principal import Subspace
from eigenfaces.records import Estimate
from eigenfaces.settings import Settings
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State

_MOST_DISTANCES = 2**23


def imported_state(
    settings: Settings, gallery: Gallery, space: Subspace, threshold: float | None
) -> State:
    """A given `threshold` bounds the distance alone. Without one, it is calibrated."""
    matcher = ClassicMatcher(space, gallery.labels, None)
    people, rate = len(gallery.people), settings.false_accept
    between = _between_people(space.scores, gallery.labels)
    prior, _ = matcher.prior_thresholds(rate)
    if threshold is None:
        threshold = blend(between.min(axis=1), rate, prior, people)
        # Face space was fitted to these photos, so a stranger's projection loses more than theirs
        # did and lands nearer. Only the stranger's larger residual makes up for that.
        matcher = replace(matcher, residuals=np.full(len(gallery), _typical_residual(space)))
    verify_threshold = matcher.verify_threshold(rate, between[between < np.inf])
    estimate = Estimate(from_prior=people < FEWEST_PEOPLE)
    return State(settings, gallery, matcher, threshold, verify_threshold, estimate)


def with_names(state: State, gallery: Gallery) -> State:
    """The same model, where the `gallery` has its samples under other names."""
    matcher = state.matcher
    assert isinstance(matcher, ClassicMatcher)
    row_of = {example: row for row, example in enumerate(state.gallery.examples)}
    rows = [row_of[example] for example in gallery.examples]
    space = replace(matcher.space, scores=matcher.space.scores[rows])
    residuals = None if matcher.residuals is None else matcher.residuals[rows]
    return replace(state, gallery=gallery, matcher=ClassicMatcher(space, gallery.labels, residuals))


def _between_people(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Distances (m, n) from evenly spread photos to all; infinite within a person, and
    between copies of one photo."""
    rows = slice(None, None, 1 + len(scores) ** 2 // _MOST_DISTANCES)
    squares = squared_distances(scores[rows], scores)
    squares[(labels[rows, None] == labels) | (squares < 1)] = np.inf
    return np.sqrt(squares, out=squares)


def _typical_residual(space: Subspace) -> float:
    """A training photo's squared distance from face space: the sum of the eigenvalues left out.

    They are not saved. Those of faces fall about as 1/i, and reach 0 at the number of photos.
    """
    n, k = space.scores.shape
    beyond = np.arange(k + 1, min(n - 1, len(space.mean)) + 1)
    return float(np.sum(space.variances[-1] * k / beyond * (n - beyond) / max(n - k, 1)))
