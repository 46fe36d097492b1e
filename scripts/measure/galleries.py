"""Seeded draws of small galleries from the test sets, and how the default method does on them.

Each photo is cut and described once. From there on a gallery is learned as `train` learns it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from eigenfaces.faces.framing import HEAD, Framing
from eigenfaces.methods.robust.matcher import ROBUST
from eigenfaces.methods.robust.score import pair_distances, threshold
from eigenfaces.recognition.identify import verdicts
from eigenfaces.settings import Settings
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State, learn
from scripts.pools import Edit, Pool, read_crowd, read_pool

MOST_TESTED, MOST_STRANGERS = 10, 500  # photos of each enrolled person, and of strangers
MOST_EACH = 40  # photos of a person in Pins and Bollywood, which have up to 240
LAST_YEAR_OF_CHILDHOOD = 12


@dataclass(frozen=True)
class Photos:
    """A pool with its embeddings. Those without a face can only be missed."""

    pool: Pool
    embeddings: np.ndarray
    framing: Framing = HEAD
    in_a_row: bool = False  # enrol successive frames, not random ones

    @classmethod
    def of(cls, pool: Pool, framing: Framing = HEAD) -> Photos:
        return cls(pool, ROBUST.all_vectors(pool.crops, framing), framing)

    def where(self, rows: np.ndarray) -> Photos:
        return replace(self, pool=self.pool.where(rows), embeddings=self.embeddings[rows])

    @property
    def families(self) -> np.ndarray:
        """In FIW, where a person is FAMILY_MEMBER."""
        return np.char.partition(self.pool.names, "_")[:, 0]


class Draw(NamedTuple):
    learned: dict[str, Photos]  # by name
    tested: dict[str, Photos]
    strangers: Photos


class Outcome(NamedTuple):
    named: float  # the mean over the enrolled people
    let_in: float  # of strangers' photos
    expected: float | None = None  # what `train` said of the first


def overexposed(pixels: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(pixels, alpha=1.7)


def blurred(pixels: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(pixels, (0, 0), 3)


def halved(pixels: np.ndarray) -> np.ndarray:
    return cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


@cache
def test_set(name: str, data: Path, test: Path) -> Photos:
    """By its name in the docs, from the shared folder data/ or from the larger sets' test/."""

    def read(folder: Path, framing: Framing = HEAD, edit: Edit | None = None) -> Photos:
        return Photos.of(read_pool(folder, framing, edit), framing)

    def whole(other: str) -> Photos:
        return test_set(other, data, test)

    match name:
        case "Pins" | "Bollywood":
            pool = read_pool(test / name.lower())
            own = (np.flatnonzero(pool.names == each) for each in np.unique(pool.names))
            return Photos.of(pool.where(np.hstack([r[:: -(-len(r) // MOST_EACH)] for r in own])))
        case "CFP" | "FG-NET" | "FIW":
            return read(test / name.lower().replace("-", ""))
        case "FairFace":
            return Photos.of(read_crowd(test))
        case "children":
            ages = [int(Path(path).name[4:6]) for path in whole("FG-NET").pool.paths]
            return whole("FG-NET").where(np.array(ages) <= LAST_YEAR_OF_CHILDHOOD)
        case "women" | "men":
            women = (data / "lfw-women.txt").read_text().split()
            return whole("LFW").where(np.isin(whole("LFW").pool.names, women) == (name == "women"))
        case "glasses" | "hat":
            return whole("LFW").where(whole("LFW").pool.wearing(name))
        case "Yale":
            photos = read(data / "yale")
            names = np.array([Path(path).name.partition(".")[0] for path in photos.pool.paths])
            return replace(photos, pool=photos.pool._replace(names=names))
        case "frames":
            return replace(whole("faces96"), in_a_row=True)
        case "faces96, `--no-detect`":
            return read(data / "faces96", Settings(detect=False).framing())
    kind, _, plain = name.rpartition(" ") if name != "Yale B" else ("", "", name)
    edit = {"overexposed": overexposed, "blurred": blurred, "half-size": halved}.get(kind)
    return read(data / plain.lower().replace("lfw", "lfw-test").replace(" ", ""), HEAD, edit)


def draws(
    enrolled: Sequence[tuple[Photos, int, int]], others: Photos, count: int
) -> Iterator[Draw]:
    """Each part that is `enrolled` gives so many people, with so many photos each."""
    random = np.random.default_rng(0)
    for _ in range(count):
        yield _draw(enrolled, others, random)


def family_draws(photos: Photos, people: int, each: int, count: int) -> Iterator[Draw]:
    """Some of one family are enrolled, and their other relatives are the strangers."""
    random = np.random.default_rng(0)
    families = [photos.where(photos.families == name) for name in np.unique(photos.families)]
    large = [f for f in families if len(_with_more(f, each)) >= people < len(set(f.pool.names))]
    for _ in range(count):
        family = large[random.integers(len(large))]
        yield _draw([(family, people, each)], family, random)


def lone_draws(photos: Photos, each: int) -> Iterator[Draw]:
    """Everyone who has so many photos, enrolled alone, with all the others as strangers."""
    for name in _with_more(photos, each - 1):
        is_own = photos.pool.names == name
        own = photos.where(np.flatnonzero(is_own & photos.pool.found)[:each])
        yield Draw({name: own}, {}, photos.where(~is_own))


def outcome(draw: Draw, rate: float = 0.01) -> Outcome:
    people = dict(sorted(draw.learned.items()))
    names = [name for name, own in people.items() for _ in own.embeddings]
    gallery = Gallery(names, names, np.concatenate([own.pool.crops for own in people.values()]))
    settings = Settings(detect=draw.strangers.framing.detect, false_accept=rate)
    state = learn(gallery, settings, vectors=np.vstack([own.embeddings for own in people.values()]))
    named = [np.mean(_names_for(new, state) == name) for name, new in draw.tested.items()]
    let_in = np.mean(_names_for(draw.strangers, state) != "")
    return Outcome(float(np.mean(named or 0)), float(let_in), state.estimate.known_accepted)


def dlib_outcome(draw: Draw, encodings: dict[str, np.ndarray], tolerance: float) -> Outcome:
    """The nearest photo gives its name, if it is within the tolerance."""

    def rows(photos: Photos) -> np.ndarray:
        return np.array([encodings[path] for path in photos.pool.paths])

    names = np.array([name for name, own in draw.learned.items() for _ in own.embeddings])
    gallery = np.vstack(list(map(rows, draw.learned.values())))

    def names_for(probes: Photos) -> np.ndarray:
        distances = np.nan_to_num(np.linalg.norm(rows(probes)[:, None] - gallery, axis=2), nan=9)
        return np.where(distances.min(axis=1) <= tolerance, names[distances.argmin(axis=1)], "")

    named = [np.mean(names_for(new) == name) for name, new in draw.tested.items()]
    return Outcome(float(np.mean(named or 0)), float(np.mean(names_for(draw.strangers) != "")))


def pairs_accepted(photos: Photos) -> tuple[float, float]:
    """The shares of true and of false pairs that `verify` accepts. Each person counts once."""
    names, found = photos.pool.names, photos.pool.found
    accepted = pair_distances(photos.embeddings, photos.embeddings) < threshold(0.01, 1)
    accepted &= found & found[:, None]
    same = names == names[:, None]
    counts = same.sum(axis=1)
    several = counts > 1
    of_own = ((accepted & same).sum(axis=1) - accepted.diagonal())[several] / (counts[several] - 1)
    return float(np.average(of_own, weights=1 / counts[several])), float(accepted[~same].mean())


def _names_for(probes: Photos, state: State) -> np.ndarray:
    ranking = state.require_matcher().rank(probes.embeddings, 2)
    named = verdicts(ranking, state.threshold)[1] & probes.pool.found
    return np.where(named, np.array(state.gallery.names)[ranking.photos[:, 0]], "")


def _with_more(photos: Photos, count: int) -> np.ndarray:
    """The people who have more than so many photos with a face."""
    names, counts = np.unique(photos.pool.names[photos.pool.found], return_counts=True)
    return names[counts > count]


def _draw(
    enrolled: Sequence[tuple[Photos, int, int]], others: Photos, random: np.random.Generator
) -> Draw:
    learned, tested = {}, {}
    for photos, people, each in enrolled:
        is_crowd = len(_with_more(photos, 1)) == 0  # so nobody has a photo to test
        for name in random.choice(_with_more(photos, each - is_crowd), people, replace=False):
            own = np.flatnonzero(photos.pool.names == name)
            usable = own[photos.pool.found[own]]
            start = random.integers(len(usable) - each + 1)
            rows = (usable if photos.in_a_row else random.permutation(usable))[start:][:each]
            learned[str(name)] = photos.where(rows)
            if len(rest := random.permutation(np.setdiff1d(own, rows))[:MOST_TESTED]):
                tested[str(name)] = photos.where(rest)
    strangers = random.permutation(np.flatnonzero(~np.isin(others.pool.names, list(learned))))
    return Draw(learned, tested, others.where(strangers[:MOST_STRANGERS]))
