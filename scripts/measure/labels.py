"""How often `train` finds wrong names in small galleries, and how often it doubts right ones.

python -m scripts.measure.labels ../shared/data/lfw-test ../shared/data/orl
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from eigenfaces.settings import Settings
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.mixtures import are_strangers
from eigenfaces.training.state import State, learn
from scripts.measure.galleries import Photos
from scripts.pools import read_pool

GALLERIES, PHOTOS = 200, 5  # a person


def trained(photos: Photos, **people: np.ndarray) -> State:
    names = [name for name in sorted(people) for _ in people[name]]
    rows = np.concatenate([people[name] for name in sorted(people)])
    gallery = Gallery(names, list(map(str, rows)), photos.pool.crops[rows])
    return learn(gallery, Settings(), vectors=photos.embeddings[rows])


def findings(photos: Photos, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> dict[str, bool]:
    """Of three people's rows, twice `PHOTOS` each."""
    (a, more_a), (b, _), (c, _) = (np.split(rows, 2) for rows in (a, b, c))
    right = trained(photos, a=np.append(a, more_a), b=b, c=c)
    misfiled = trained(photos, a=a, b=np.append(b, more_a[0]), c=c).suspects
    moves = [each.example for each in misfiled if each.looks_like]
    return {
        "right names: a photo to move": any(each.looks_like for each in right.suspects),
        "right names: two taken for one": bool(right.namesakes),
        "right names: one taken for two": bool(right.mixed),
        "a right merge is doubted": are_strangers(photos.embeddings[a], photos.embeddings[more_a]),
        "a misfiled photo is found": any(each.example == str(more_a[0]) for each in misfiled),
        "a misfiled photo: a true one to move": any(each != str(more_a[0]) for each in moves),
        "one person under two names is found": bool(trained(photos, a=a, b=b, c=more_a).namesakes),
        "two people in a folder are found": bool(trained(photos, a=np.append(a, b), c=c).mixed),
        "a wrong merge is found": are_strangers(photos.embeddings[a], photos.embeddings[b]),
    }


def measure(photos: Photos) -> None:
    random, photos = np.random.default_rng(0), photos.where(photos.pool.found)
    people = [name for name, count in Counter(photos.pool.names).items() if count >= 2 * PHOTOS]
    totals: Counter[str] = Counter()
    for _ in range(GALLERIES):
        own = (
            np.flatnonzero(photos.pool.names == each) for each in random.choice(people, 3, False)
        )
        totals.update(findings(photos, *(random.choice(rows, 2 * PHOTOS, False) for rows in own)))
    for finding, count in totals.items():
        print(f"  {finding}: {count / GALLERIES:.1%}")


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        print(folder)
        measure(Photos.of(read_pool(Path(folder))))
