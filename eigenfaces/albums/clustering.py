"""Which faces of an album are one person: average linkage on the score of pairs.

A mixed folder teaches a wrong face, while a split one costs a drag, so purity comes first. The
constants were chosen on the albums of scripts/measure/albums.py.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.albums.leftovers import with_leftovers
from eigenfaces.albums.linkage import link
from eigenfaces.faces.duplicates import duplicate_groups, miniatures
from eigenfaces.faces.framing import HEAD, FoundFace
from eigenfaces.methods.robust.face_space import TRAITS, Faces, built_in, unit
from eigenfaces.methods.robust.score import People, z_scores
from eigenfaces.system.parallel import Progress, no_progress

# The mean z-score that joins two large clusters, and what two lone faces need beyond that: the
# fewer pairs a mean is taken over, the more it owes to chance.
LARGE_CLUSTERS, LONE_FACES = 1.1, 1.15
_USUAL_ALBUM, _GROWTH = 400, 0.45  # the second need grows by this share with the log of its size
_NEAR = 0.12  # a cosine that few strangers reach, by which the album's people are counted
_DOUBT = 10  # people: with so many, half of the album's mean is taken to be none of theirs
_CHILD_GAIN = 3.0  # so much more does being a child count, since children gather in one cluster
_WITHIN_GAIN = 0.6  # a close-knit cluster tells less than one person alone, as others are in view
_SAMPLE = 1000  # faces, from which the album's mean is taken


class Cluster(NamedTuple):
    rows: list[int]  # of its faces
    distinct: list[int]  # one of them for each photo and its duplicates


def cluster(
    faces: Sequence[FoundFace], photos: Sequence[int], progress: Progress = no_progress
) -> list[Cluster]:
    """Each person's faces. `photos` numbers the photo of each."""
    if not faces:
        return []
    progress("Looking for copies", 0, 0)
    small = miniatures(np.stack([face.pixels for face in faces]), HEAD)
    duplicates: dict[int, list[int]] = {}
    for row, first in enumerate(duplicate_groups(small, [np.arange(len(faces))]).tolist()):
        duplicates.setdefault(first, []).append(row)
    firsts = list(duplicates)
    embeddings = np.array([faces[row].embedding for row in firsts])
    shown_in = [[photos[row] for row in duplicates[first]] for first in firsts]
    clusters = []
    linked = _linked(embeddings.astype(np.float32), shown_in, progress)
    for members in with_leftovers(linked, embeddings, shown_in):
        distinct = [firsts[member] for member in members]
        rows = sorted(row for first in distinct for row in duplicates[first])
        kept = _one_a_photo(rows, faces, photos)
        clusters.append(Cluster(kept, sorted(set(distinct).intersection(kept)) or kept[:1]))
    return clusters


def _linked(
    embeddings: np.ndarray, photos: Sequence[list[int]], progress: Progress
) -> list[list[int]]:
    space = built_in()
    identities = embeddings[:, : space.dimensions]
    shared, between = _shared_by(identities[:: -(-len(identities) // _SAMPLE)])
    identities -= shared
    identities[:] = unit(identities)
    lone = LONE_FACES * (1 + _GROWTH * math.log(max(len(embeddings) / _USUAL_ALBUM, 1 / 8)))

    def averaged(means: np.ndarray) -> tuple[Faces, np.ndarray]:
        faces = space.faces(means)
        squares = np.vecdot(faces.identity, faces.identity)
        typicality = faces.typicality / np.sqrt(np.maximum(squares, 1e-20))
        faces.traits[:, TRAITS.index("child")] *= _CHILD_GAIN
        return faces._replace(typicality=typicality), squares

    def margins(mean: np.ndarray, size: int, others: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        (own, square), (theirs, squares) = averaged(mean[None]), averaged(others)
        within = np.maximum(_within(square, size), _within(squares, sizes))
        people = People.alone(theirs)._replace(within=_WITHIN_GAIN * within, between=between)
        chance = (0.5 / size + 0.5 / sizes) / (size * sizes) ** 0.25
        return z_scores(own, people, 1)[0] - LARGE_CLUSTERS - lone * chance

    return link(embeddings, space.dimensions, photos, margins, progress)


def _shared_by(identities: np.ndarray) -> tuple[np.ndarray, float]:
    """What the people of an album have in common: a mean (d,), and their usual cosine."""
    cosines = identities @ identities.T
    weights = 1 / np.maximum(np.sum(cosines > _NEAR, axis=1), 1)  # each person counts about once
    believed = weights.sum() / (weights.sum() + _DOUBT)
    np.fill_diagonal(cosines, 0)
    mean = np.average(identities, axis=0, weights=weights)
    return (believed * mean).astype(np.float32), float(believed * np.median(cosines))


def _within(squares: np.ndarray, sizes: np.ndarray | int) -> np.ndarray:
    """The mean cosine among so many unit vectors, from the squared length of their mean."""
    return np.clip((sizes * squares - 1) / np.maximum(sizes - 1, 1), 0, 1)


def _one_a_photo(rows: list[int], faces: Sequence[FoundFace], photos: Sequence[int]) -> list[int]:
    """Of a cluster's faces in one photo, only the one most like the cluster stays in it."""
    identities = np.array([faces[row].embedding for row in rows], np.float32)[
        :, : built_in().dimensions
    ]
    by_likeness = np.argsort(identities @ identities.sum(axis=0), kind="stable")
    return sorted({photos[rows[at]]: rows[at] for at in by_likeness}.values())
