"""Galleries of many kinds and shapes, each with strangers of its own kind, for `score.py`."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.framing import HEAD_SIZE, Framing
from eigenfaces.methods.robust import score
from eigenfaces.methods.robust.face_space import TRAITS, FaceSpace, as_heads, unit
from eigenfaces.methods.robust.templates import people_of, templates_of
from eigenfaces.pca.principal import principal_components
from eigenfaces.system.parallel import one_blas_thread
from scripts.learn import augmentation
from scripts.learn.space import means_of, measure_all
from scripts.pools import CHILDREN, Pool

SIZES = (1, 1, 1, 2, 3, 3, 5, 5, 8, 20)  # people
PHOTOS = (1, 1, 2, 3, 5, 5, 10)  # at most, of each
GALLERIES = 150  # of each kind and source
STRANGERS, TESTED = 150, 5  # photos: a gallery, and each of its people
CONDITIONS, PEOPLE_A_CONDITION, PHOTOS_EACH = 60, 24, 5
LOOK_ALIKES = 14  # people, of a studio's 40
CROWD = 400  # faces of each of its groups
WEARS = 0.3  # the trait's value, which hardly anyone reaches without it
TIGHT = {augmentation.random_crop: 1}, {augmentation.lamp: 0.5}  # shared, and each photo's own


class Sources(NamedTuple):
    """People whom the space has not learned."""

    ordinary: list[Pool]  # each photo from another occasion
    crowd: Pool
    studio: Pool  # all before one camera
    frames: list[Pool]  # cut without finding the face


class Comparisons(NamedTuple):
    likeness: np.ndarray  # (m, N)
    cues: score.Terms


class Simulated(NamedTuple):
    kind: str
    people: score.People  # without their faces
    strangers: Comparisons
    known: Comparisons
    owners: np.ndarray  # of the known photos


def simulate(space: FaceSpace, sources: Sources, random: np.random.Generator) -> list[Simulated]:
    def embedded(crops: np.ndarray, aligned: bool = True) -> np.ndarray:
        return space.embeddings_from(measure_all(crops, space.warp if aligned else None), aligned)

    def under_conditions(
        pools: list[Pool], shared: dict, own: dict | None = None
    ) -> Iterator[tuple]:
        """Some people under one `shared` condition, after each photo has had its `own`."""
        for pool in islice(cycle(pools), CONDITIONS):
            rows = photos_of(
                pool.labels, min(PEOPLE_A_CONDITION, pool.labels.max() + 1), PHOTOS_EACH, random
            )
            crops, each = pool.crops[rows], np.arange(len(rows))
            if own:
                crops = augmentation.each_alike(crops, each[:, None], random, own)
            crops = augmentation.each_alike(crops, each[None], random, shared)
            yield embedded(crops), pool.labels[rows], 2 * GALLERIES // CONDITIONS

    def in_crowd(rows: np.ndarray) -> tuple:
        some = crowd[random.permutation(np.flatnonzero(rows))[:CROWD]]
        return some, look_alike_labels(space, some)

    def in_album(embeddings: np.ndarray, labels: np.ndarray) -> tuple:
        """Photos of one family share what a studio's do, though nothing in one of them shows it."""
        shifted, identity = embeddings.astype(np.float32), np.s_[:, : space.dimensions]
        shifted[identity] = unit(shifted[identity] + sitters[identity].mean(axis=0, dtype="f4"))
        return shifted, labels

    people, studio = Pool.joined(sources.ordinary), sources.studio
    everyone, crowd, sitters = map(embedded, (people.crops, sources.crowd.crops, studio.crops))
    faces, groups = space.faces(everyone), sources.crowd.groups
    # Strangers are often of the gallery's own sex, which is the first axis of face space.
    one_sex = (np.bincount(people.labels, faces.identity[:, 0]) > 0)[people.labels]
    subsets = [np.isin(people.paths, each.paths) for each in sources.ordinary]
    studio_means = unit(means_of(*_by_label(space.faces(sitters).identity, studio.labels)))
    closest = np.argsort(-studio_means @ studio_means.T)[:, :LOOK_ALIKES]
    close = [
        (sitters[r], studio.labels[r], 10) for r in (np.isin(studio.labels, c) for c in closest)
    ]
    look_alikes = [studio.where(np.isin(studio.labels, each)) for each in closest]
    whole = Framing(HEAD_SIZE, False)

    kinds: dict[str, list[tuple]] = {
        **{
            f"ordinary {number}": [(everyone[rows], people.labels[rows], 2 * GALLERIES)]
            for number, rows in enumerate((*subsets, one_sex, ~one_sex), 1)
        },
        "studio": [(sitters, studio.labels)],
        # One studio cannot show how much closer another's people may be, but its look-alikes can.
        "close studio": close,
        "frames": [(embedded(as_heads(f.crops, whole), False), f.labels) for f in sources.frames],
        "synthetic": [
            *under_conditions([people], augmentation.CHANCES),
            *under_conditions([studio], augmentation.CHANCES),
        ],
        "tight crops": list(under_conditions(look_alikes, *TIGHT)),
        "blurred": list(under_conditions(look_alikes, {augmentation.lens: 1})),
        "shaken": list(under_conditions(look_alikes, {augmentation.shake: 1})),
        "children": [in_crowd(groups[:, 0] == age) for age in CHILDREN],
        "album": [in_album(*in_crowd(groups[:, 0] == age)) for age in CHILDREN],
        "album of several": [in_album(everyone[r], people.labels[r]) for r in subsets],
        "unsteady studio": close,
        "crowd": [
            (*in_crowd((groups[:, 1:] == group).all(axis=1)), 15)
            for group in np.unique(groups[:, 1:], axis=0)
        ],
    }
    for at, trait in list(enumerate(TRAITS))[1:]:
        wears = faces.traits[:, at] > WEARS
        others = space.faces(crowd).traits[:, at] > WEARS
        kinds[trait] = [(everyone[wears], people.labels[wears]), in_crowd(others)]
    with one_blas_thread:
        return [
            draw(kind, space, embeddings, labels, random)
            for kind, pools in kinds.items()
            for embeddings, labels, *count in pools
            for _ in range(count[0] if count else GALLERIES)
        ]


def draw(
    kind: str,
    space: FaceSpace,
    embeddings: np.ndarray,
    labels: np.ndarray,
    random: np.random.Generator,
) -> Simulated:
    size = min(
        int(random.choice([s for s in SIZES if s > 2 or kind != "album of several"])),
        len(set(labels)) // 2,
    )
    rows = photos_of(labels, size, int(random.choice(PHOTOS)), random)
    names, enrolled = np.unique(labels[rows], return_inverse=True)
    people = adapted_people(space, embeddings[rows], enrolled)
    if kind in ("unsteady studio", "tight crops"):  # one person's photos agree less, as at a door
        people = people._replace(within=people.within * random.random())

    def compared(rows: np.ndarray) -> Comparisons:
        probes = space.faces(embeddings[rows])
        cosines = probes.identity @ people.faces.identity.T
        return Comparisons(score.likeness(cosines), score.cues(probes, people, cosines, size))

    others = np.flatnonzero(~np.isin(labels, names))
    chances = 1 / np.bincount(labels)[labels[others]]  # each person counts once
    strangers = random.choice(others, min(STRANGERS, len(others)), p=chances / chances.sum())
    known = np.hstack(
        [
            random.permutation(np.setdiff1d(np.flatnonzero(labels == n), rows))[:TESTED]
            for n in names
        ]
    )
    return Simulated(
        kind,
        people._replace(faces=None),  # type: ignore[arg-type]
        compared(strangers),
        compared(known),
        names.searchsorted(labels[known]),
    )


def adapted_people(space: FaceSpace, embeddings: np.ndarray, labels: np.ndarray) -> score.People:
    own = principal_components(embeddings[:, : space.dimensions], dtype=np.float32)
    templates, similarities = templates_of(embeddings, labels, np.ones(len(labels)), own)
    return people_of(space.faces(templates), similarities, np.bincount(labels))


def photos_of(
    labels: np.ndarray, people: int, most: int, random: np.random.Generator
) -> np.ndarray:
    """Rows by label: up to so many photos each of so many people, preferring those who have."""
    names, counts = np.unique(labels, return_counts=True)
    chances = np.minimum(counts / most, 1) ** 8
    chosen = np.sort(random.choice(names, people, replace=False, p=chances / chances.sum()))
    return np.hstack([random.permutation(np.flatnonzero(labels == p))[:most] for p in chosen])


def look_alike_labels(space: FaceSpace, embeddings: np.ndarray) -> np.ndarray:
    """A crowd has one photo of each person, so a face and its nearest stand in for one person."""
    identities, labels = space.faces(embeddings).identity, np.full(len(embeddings), -1)
    while len(free := np.flatnonzero(labels < 0)):
        nearest = np.argsort(-identities[free] @ identities[free[0]])[:PHOTOS_EACH]
        labels[free[nearest]] = labels.max() + 1
    return labels


def _by_label(rows: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(labels, kind="stable")
    return rows[order], labels[order]
