"""Adapt the built-in face space to a gallery, and make each person's template in it."""

from collections.abc import Iterator

import numpy as np

from eigenfaces.methods.robust.face_space import Faces, unit
from eigenfaces.methods.robust.score import People
from eigenfaces.pca.principal import Subspace

# How much a photo's deviation, or a person's mean, discounts its own direction. Naming on held-out
# people is flat from 0.7 to 4.
DISCOUNT = 2.0
_FULL_DISCOUNT_UP_TO = 300  # photos; more share that weight, as they show the same directions
_DOUBT_OF_BETWEEN = 3  # other people: with so many, half of what they show is believed
_ROWS_AT_ONCE = 2048


def templates_of(
    vectors: np.ndarray, labels: np.ndarray, weights: np.ndarray, space: Subspace
) -> tuple[np.ndarray, np.ndarray]:
    """Each person's template (N, length), laid out as a photo's vector is, and two mean cosines
    (N, 2): among their own photos (within), and with the other people (between).

    `vectors` (n, length) are sorted by `labels` (n,), duplicates share a weight of 1, and
    `space` is the PCA of the vectors' first d columns. A template is (I + S)⁻¹ times the person's
    mean, where the scatter S holds what the gallery's photos vary in and what its people share.
    """
    d, n = len(space.mean), len(vectors)
    templates = _means(vectors, labels, weights)
    means = templates[:, :d]
    squares = np.vecdot(means, means)
    counts = np.rint(np.bincount(labels, weights))
    within = (counts * squares - 1) / np.maximum(counts - 1, 1) * (counts > 1)

    # S lies in the span of the gallery's eigenfaces and its mean, so it is solved there.
    rest = space.mean - (space.components @ space.mean) @ space.components
    basis = np.vstack([space.components, unit(rest[None]) * (rest @ rest > 1e-8)])
    photos = np.vstack([block[:, :d] @ basis.T for block in _blocks(vectors)])
    deviations = (photos - (means @ basis.T)[labels]) * np.sqrt(weights)[:, None]
    means /= np.sqrt(np.maximum(squares, 1e-20))[:, None]
    between = (means @ means.sum(axis=0) - 1) / max(len(means) - 1, 1)
    people = means @ basis.T
    scatter = _discount(n) * (deviations.T @ deviations + people.T @ people)
    discounted = people - np.linalg.solve(np.eye(len(basis)) + scatter, people.T).T
    for start in range(0, len(means), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        means[rows] = unit(means[rows] - discounted[rows].astype(np.float32) @ basis)
    return templates.astype(np.float16), np.column_stack([within, between]).astype(np.float32)


def people_of(faces: Faces, similarities: np.ndarray, photos: np.ndarray) -> People:
    """What the score needs to know of the templates, each made from so many distinct `photos`."""
    (within, between), others = similarities.T, len(photos) - 1
    believed = between * others / (others + _DOUBT_OF_BETWEEN)
    # What (I + S)⁻¹ leaves of a direction that all the people share to this degree.
    weight = _discount(int(photos.sum()))
    undiscounted = 1 / (1 + weight / (1 + weight) * others * np.maximum(believed, 0))
    return People(faces, photos, within.clip(0, 1), float(believed.mean()), undiscounted)


def _discount(photos: int) -> float:
    return DISCOUNT * min(_FULL_DISCOUNT_UP_TO / photos, 1)


def _means(vectors: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    means = np.zeros((labels[-1] + 1, vectors.shape[1]), np.float32)
    shares = weights / np.bincount(labels, weights)[labels]
    for block, owners, share in zip(*map(_blocks, (vectors, labels, shares)), strict=True):
        people, starts = np.unique(owners.astype(np.intp), return_index=True)
        for person, start, end in zip(people, starts, [*starts[1:], len(block)], strict=True):
            means[person] += share[start:end] @ block[start:end]
    return means


def _blocks(rows: np.ndarray) -> Iterator[np.ndarray]:
    """As float32, a few at a time: a large gallery is held in float16."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        yield rows[start : start + _ROWS_AT_ONCE].astype(np.float32)
