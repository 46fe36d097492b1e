"""Measure how well `group` sorts albums drawn from lfw-test and faces96.

An album holds 15 to 30 photos of each of 12 people, and one photo of each of many strangers. Only
groups of five or more count. A group is its commonest person's; any other face in it is impure,
and a bystander always is.

Half of each set's people are reported on, and `--tune` tries thresholds on the other half.
`--scale` times the grouping of 50,000 generated faces, against finding as many in lfw-test.
"""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.albums.clustering import THRESHOLD, cluster
from eigenfaces.albums.group import Found, find_faces
from eigenfaces.faces.crops import BATCH
from eigenfaces.methods.robust.face_space import built_in, unit
from eigenfaces.system.parallel import in_batches

PEOPLE, FEWEST, MOST, LARGE = 12, 15, 30, 5
STRANGERS = {"lfw-test": 150, "faces96": 24}
DRAWS = 20
LARGE_ALBUM = [8000, 5000, 3000, 2000, 2000] + [100] * 150 + [5] * 1000 + [1] * 10_000  # faces

Photos = dict[str, list[list[Found]]]  # each person's photos, each with its faces


class Score(NamedTuple):
    groups: float
    pure: float
    placed: float  # the share of the people's photos that are in a group of theirs


def read(folder: Path) -> Photos:
    paths = sorted(folder.glob("*/*.jpg"))
    people: Photos = {}
    found = chain.from_iterable(in_batches(find_faces, paths, BATCH))
    for path, faces in zip(paths, found, strict=True):
        people.setdefault(path.parent.name, []).append(faces if isinstance(faces, list) else [])
    return people


def draw(people: Photos, strangers: int, seed: int, known: int = PEOPLE) -> Photos:
    random = np.random.default_rng(seed)
    often = random.permutation([name for name in people if len(people[name]) >= FEWEST])[:known]
    others = random.permutation([name for name in people if name not in often])[:strangers]
    counts = {name: random.integers(FEWEST, MOST + 1) for name in often} | dict.fromkeys(others, 1)
    return {
        name: [people[name][at] for at in random.permutation(len(people[name]))[:count]]
        for name, count in counts.items()
    }


def score(album: Photos, threshold: float = THRESHOLD) -> Score:
    photos = [(name, faces) for name in album for faces in album[name]]
    vectors = [face.vector for _, faces in photos for face in faces]
    numbers = [number for number, (_, faces) in enumerate(photos) for _ in faces]
    # These sets are named for the most prominent face.
    truth = [name if at == 0 else None for name, faces in photos for at in range(len(faces))]
    groups = [rows for rows in cluster(vectors, numbers, threshold=threshold) if len(rows) >= LARGE]
    right = sum(
        max(Counter(truth[row] for row in rows if truth[row]).values(), default=1)
        for rows in groups
    )
    wanted = sum(len(own) for own in album.values() if len(own) > 1)
    return Score(len(groups), right / max(sum(map(len, groups)), 1), right / wanted)


def report(title: str, scores: Sequence[Score]) -> None:
    groups, pure, placed = np.array(scores).T
    met = np.sum((groups <= 15) & (pure >= 0.97) & (placed >= 0.88))
    print(
        f"{title:16} groups {groups.mean():4.1f} (most {groups.max():.0f})  "
        f"pure {pure.mean():.1%} (least {pure.min():.1%})  "
        f"placed {placed.mean():.1%} (least {placed.min():.1%})  "
        f"15, 97% and 88% in {met} of {len(scores)}"
    )


def scale(data: Path) -> None:
    import resource

    start = time.process_time()
    real = [face.vector for own in read(data / "lfw-test").values() for f in own for face in f]
    finding = (time.process_time() - start) * sum(LARGE_ALBUM) / len(real)
    random, d = np.random.default_rng(0), built_in().dimensions
    vectors = []
    for faces in LARGE_ALBUM:
        person = random.normal(size=d)
        for _ in range(faces):  # as noisy as news photos, and with their cameras
            vector = real[random.integers(len(real))].copy()
            vector[:d] = unit(person + random.normal(0, random.uniform(1.5, 3), (1, d)))[0]
            vectors.append(vector)
    start = time.process_time()
    cluster([vectors[row] for row in random.permutation(len(vectors))], range(len(vectors)))
    grouping = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # Linux counts kB
    print(f"CPU seconds: {grouping:.0f} to group, {finding:.0f} to find. Peak: {peak:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds lfw-test and faces96")
    parser.add_argument("--tune", type=float, nargs="+", metavar="THRESHOLD")
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    if options.scale:
        scale(options.data)
        return
    for name, strangers in STRANGERS.items():
        people = read(options.data / name)
        by_photos = sorted(people.items(), key=lambda person: -len(person[1]))
        people = dict(by_photos[1 if options.tune else 0 :: 2])
        albums = [draw(people, strangers, seed) for seed in range(DRAWS)]
        for threshold in options.tune or ():
            report(f"{name} {threshold}", [score(album, threshold=threshold) for album in albums])
        if not options.tune:
            report(name, [score(album) for album in albums])


if __name__ == "__main__":
    main()
