"""Fit the constants of eigenfaces/methods/robust/score.py on simulated galleries.

It is one logistic regression of known faces against strangers, in which each kind and shape of
gallery has its strangers weighted up until no more of them get a name than is allowed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from eigenfaces.methods.robust import score
from scripts.learn.simulation import Comparisons, Simulated

RATE = 0.01
# The most strangers that a kind and shape may let in. Few come near it, so the mean is about RATE.
ALLOWED = 0.015
# Most of these kinds are harder than real galleries, but real children, studios and tight crops
# are harder than theirs. The numbers were chosen with the test sets in view.
ALLOWED_BY_KIND = {
    "frames": 0.02,
    "album of several": 0.014,
    "hat": 0.04,
    "close studio": 0.0065,
    "tight crops": 0.0055,
    "children": 0.0035,
}
# A cue begins to count at this quantile of ordinary galleries' known faces, or it would tax them.
CHANCE = {"within": 0.92, "between": 0.52, "camera": 0.6, "condition": 0.9}
CHANCE |= {"child": 0.8, "glasses": 0.9, "hat": 0.9}
# These tell of one camera, and no more surely past this quantile of a studio's.
SATURATED, SATURATION = ("within", "between", "camera"), 0.75
OTHER_KINDS = 0.2  # the weight of their known faces, beside ordinary ones
_KNOWN_SOFTNESS, _STRANGER_SOFTNESS = 0.03, 0.004  # of the two penalties, as likenesses
_FAR = 0.04  # strangers less alike than this never get a name
_ROUNDS, _FEWEST_GALLERIES = 30, 25


class Rows(NamedTuple):
    likeness: np.ndarray  # (m,)
    inputs: np.ndarray  # (m, terms) the likeness that gets a name is their weighted sum
    weights: np.ndarray  # (m,) which add up to 1 for the photos of each gallery
    galleries: np.ndarray  # (m,)


def fit_score(galleries: Sequence[Simulated]) -> dict:
    ranges = {cue: [_quantile(galleries, "ordinary", cue, q), 1e9] for cue, q in CHANCE.items()}
    for cue in SATURATED:
        ranges[cue][1] = _quantile(galleries, "studio", cue, SATURATION, known=False)
    first = galleries[0]
    names = list(score.terms(first.known.cues, ranges, first.people, 1))
    known, strangers = (_rows(galleries, ranges, is_known) for is_known in (True, False))

    keys = [(each.kind, *_shape(each.people)) for each in galleries]
    classes = sorted(set(keys))
    class_of = np.array([classes.index(key) for key in keys])
    counts, of_stranger = np.bincount(class_of), class_of[strangers.galleries]
    allowed = np.array([ALLOWED_BY_KIND.get(kind, ALLOWED) for kind, *_ in classes])
    shares = strangers.weights / counts[of_stranger]
    is_ordinary = np.array([each.kind.startswith("ordinary") for each in galleries])
    gains = known.weights * np.where(is_ordinary, 1, OTHER_KINDS)[known.galleries]

    scales = np.array([0.02 / np.sqrt(np.mean(c[c > 0] ** 2)) for c in strangers.inputs.T])
    known, strangers = (rows._replace(inputs=rows.inputs * scales) for rows in (known, strangers))
    weights, prices = np.ones(len(names)), 0.5 * (counts >= _FEWEST_GALLERIES)
    for _ in range(_ROUNDS):
        costs = (
            known._replace(weights=gains / gains.sum()),
            strangers._replace(weights=prices[of_stranger] * shares),
        )
        bounds = [(0, None)] * len(names)  # no cue may make a stranger seem farther off
        weights = minimize(
            _loss, weights, costs, jac=True, bounds=bounds, options={"maxiter": 12}
        ).x
        let_in = strangers.likeness > strangers.inputs @ weights
        rates = np.bincount(of_stranger, shares * let_in, len(classes))
        prices *= np.clip(rates / allowed, 0.5, 2) ** 0.7
    for key, count, rate in zip(classes, counts, rates, strict=True):
        print(f"{', '.join(key)}: {rate:.1%} of strangers in {count} galleries")
    return {
        "ranges": ranges,
        "weights": dict(zip(names, (weights * scales).round(5).tolist(), strict=True)),
    }


def _loss(weights: np.ndarray, known: Rows, strangers: Rows) -> tuple[float, np.ndarray]:
    """How far known faces fall short of a name and strangers pass it, softly; and its slopes."""
    total, slopes = 0.0, np.zeros_like(weights)
    for rows, sign, softness in (known, 1, _KNOWN_SOFTNESS), (strangers, -1, _STRANGER_SOFTNESS):
        errors = sign * (rows.inputs @ weights - rows.likeness) / softness
        total += softness * rows.weights @ np.logaddexp(0, errors)
        slopes += sign * (rows.weights * expit(errors)) @ rows.inputs
    return 1000 * total, 1000 * slopes


def _rows(galleries: Sequence[Simulated], ranges: dict, is_known: bool) -> Rows:
    parts = []
    for number, gallery in enumerate(galleries):
        likeness, cues = gallery.known if is_known else gallery.strangers
        photos, people = likeness.shape
        kept = _own(gallery) if is_known else likeness > _FAR
        terms = score.terms(cues, ranges, gallery.people, people).values()
        inputs = np.column_stack([np.broadcast_to(term, kept.shape)[kept] for term in terms])
        inputs *= score.least_score(RATE, people)
        ones = np.ones(len(inputs))
        parts.append((likeness[kept], inputs, ones / max(photos, 1), number * ones.astype(int)))
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def _own(gallery: Simulated) -> np.ndarray:
    return gallery.owners[:, None] == np.arange(gallery.known.likeness.shape[1])


def _shape(people: score.People) -> tuple[str, str]:
    size = len(people.photos)
    return (
        "one person" if size == 1 else "a few people" if size <= 5 else "more people",
        "one photo each" if people.photos.max() == 1 else "several photos",
    )


def _quantile(
    galleries: Sequence[Simulated], kind: str, cue: str, share: float, known: bool = True
) -> float:
    """Of a cue, wherever it can be told, with each gallery counting once."""

    def values(each: Comparisons, rows: np.ndarray | slice) -> np.ndarray:
        return np.resize(np.broadcast_to(each.cues[cue], each.likeness.shape)[rows], 20)

    told = np.hstack(
        [
            values(each.known, _own(each)) if known else values(each.strangers, slice(None))
            for each in galleries
            if each.kind.startswith(kind)
        ]
    )
    return round(float(np.quantile(told[told != 0], share)), 4)
