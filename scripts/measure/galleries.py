"""Seeded draws of small galleries from the test sets, and how the default method does on them.

Each photo is cut and described once. From there on a gallery is learned as `train` learns it.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.crops import BATCH, cut
from eigenfaces.methods.robust.matcher import ROBUST, pair_distances
from eigenfaces.methods.robust.score import threshold
from eigenfaces.recognition.identify import verdicts
from eigenfaces.settings import Settings
from eigenfaces.sources.listing import find_photos
from eigenfaces.system.parallel import in_batches
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State, learn

MOST_TESTED, MOST_STRANGERS = 10, 500  # photos of each enrolled person, and of strangers


class Pool(NamedTuple):
    """Photos in the order of their files' numbers. Those without a face can only be missed."""

    names: np.ndarray
    found: np.ndarray
    crops: np.ndarray
    vectors: np.ndarray
    in_a_row: bool = False  # enrol successive frames, not random ones

    def where(self, rows: np.ndarray) -> "Pool":
        return Pool(self.names[rows], self.found[rows], self.crops[rows], self.vectors[rows])


class Enrolled(NamedTuple):
    pool: str
    people: int
    photos: int  # each


class Outcome(NamedTuple):
    named: float  # the mean over the enrolled people
    let_in: float  # of strangers' photos
    expected: float | None  # what `train` said of the first


def read_pool(folder: Path) -> Pool:
    def numbered(path: str) -> list[str]:
        return [part.zfill(9) for part in re.split(r"(\d+)", path)]

    photos = sorted(find_photos(folder).photos, key=lambda photo: numbered(photo.path))
    framing = Settings().framing()
    batches = in_batches(partial(cut, framing=framing), [photo.path for photo in photos], BATCH)
    firsts = {
        f"{folder.name}/{photo.name}/{row}": faces[0]
        for row, (photo, faces) in enumerate(zip(photos, chain.from_iterable(batches), strict=True))
        if isinstance(faces, list)
    }
    crops = np.stack([crop.pixels for crop in firsts.values()])
    names = np.array([key.rpartition("/")[0] for key in firsts])
    found = np.array([crop.box is not None for crop in firsts.values()])
    return Pool(names, found, crops, ROBUST.all_vectors(crops, framing))


def read_pools(data: Path) -> dict[str, Pool]:
    news, camera = read_pool(data / "lfw-test"), read_pool(data / "faces96")
    women = [f"lfw-test/{name}" for name in (data / "lfw-women.txt").read_text().split()]
    is_woman = np.isin(news.names, women)
    return {
        "news": news,
        "women": news.where(is_woman),
        "men": news.where(~is_woman),
        "camera": camera,
        "frames": camera._replace(in_a_row=True),
        "ORL": read_pool(data / "orl"),
        "Yale B": read_pool(data / "yaleb"),
    }


def outcomes(
    pools: dict[str, Pool], enrolled: list[Enrolled], others: str, draws: int, rate: float = 0.01
) -> Iterator[Outcome]:
    random = np.random.default_rng(0)
    for _ in range(draws):
        drawn = dict(chain.from_iterable(_draw(pools[e.pool], e, random) for e in enrolled))
        people = {name: drawn[name] for name in sorted(drawn)}
        learned = [own for own, _ in people.values()]
        names = [name for name, (own, _) in people.items() for _ in own.names]
        gallery = Gallery(names, names, np.concatenate([own.crops for own in learned]))
        vectors = np.concatenate([own.vectors for own in learned])
        state = learn(gallery, Settings(false_accept=rate), vectors=vectors)

        strangers = random.permutation(np.flatnonzero(~np.isin(pools[others].names, names)))
        yield Outcome(
            float(
                np.mean(
                    [np.mean(_names_for(new, state) == name) for name, (_, new) in people.items()]
                )
            ),
            float(
                np.mean(_names_for(pools[others].where(strangers[:MOST_STRANGERS]), state) != "")
            ),
            state.estimate.known_accepted,
        )


def pairs_accepted(pool: Pool) -> tuple[float, float]:
    """The shares of true and of false pairs that `verify` accepts. Each person counts once."""
    accepted = pair_distances(pool.vectors, pool.vectors) < threshold(Settings().false_accept, 1)
    accepted &= pool.found & pool.found[:, None]
    same = pool.names == pool.names[:, None]
    photos = same.sum(axis=1)
    several = photos > 1
    of_own = ((accepted & same).sum(axis=1) - accepted.diagonal())[several] / (photos[several] - 1)
    return float(np.average(of_own, weights=1 / photos[several])), float(accepted[~same].mean())


def _names_for(probes: Pool, state: State) -> np.ndarray:
    ranking = state.require_matcher().rank(probes.vectors, 2)
    named = verdicts(ranking, state.threshold)[1] & probes.found
    return np.where(named, np.array(state.gallery.names)[ranking.photos[:, 0]], "")


def _draw(
    pool: Pool, wanted: Enrolled, random: np.random.Generator
) -> Iterator[tuple[str, tuple[Pool, Pool]]]:
    """Some people, each with photos to learn and photos to test."""
    names, counts = np.unique(pool.names[pool.found], return_counts=True)
    for name in random.choice(names[counts > wanted.photos], wanted.people, replace=False):
        own = np.flatnonzero(pool.names == name)
        usable = own[pool.found[own]]
        start = random.integers(len(usable) - wanted.photos + 1)
        learned = (usable if pool.in_a_row else random.permutation(usable))[start:][: wanted.photos]
        tested = random.permutation(np.setdiff1d(own, learned))[:MOST_TESTED]
        yield str(name), (pool.where(learned), pool.where(tested))
