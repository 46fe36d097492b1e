"""Print the table of docs/albums.md: how well `group` sorts albums drawn from the test sets.

A folder is its commonest person's. Any other face in it is impure, and a bystander always is.
`--scale` times the grouping of 50,000 generated faces instead.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from eigenfaces.albums.clustering import cluster
from eigenfaces.faces.crops import BATCH
from eigenfaces.faces.framing import FoundFace
from eigenfaces.methods.robust.face_space import built_in, unit
from eigenfaces.recognition.finding import faces_in
from eigenfaces.sources.listing import find_queries
from eigenfaces.system.parallel import in_batches
from scripts.measure.accuracy import heading, row
from scripts.measure.galleries import LAST_YEAR_OF_CHILDHOOD
from scripts.pools import add_data_options

DRAWS = 10
LARGE = 5  # faces, for a folder to count as placing someone who has many photos
LARGE_ALBUM = [8000, 5000, 3000, 2000, 2000] + [100] * 150 + [5] * 1000 + [1] * 10_000  # faces

Photos = dict[str, list[list[FoundFace]]]  # each person's photos, each with its faces


def read(paths: list[str]) -> Photos:
    people: Photos = {}
    found = chain.from_iterable(in_batches(faces_in, paths, BATCH, pure=True))
    for path, faces in zip(paths, found, strict=True):
        people.setdefault(Path(path).parent.name, []).append(
            faces if isinstance(faces, list) else []
        )
    return people


def paths_in(folder: Path) -> list[str]:
    return sorted(photo.path for photo in find_queries(folder).photos)


def drawn(people: Photos, count: int, fewest: int, most: int, strangers: int) -> Iterator[Photos]:
    """Albums of so many people, each with between so many photos, and of strangers with one."""
    random = np.random.default_rng(0)
    for _ in range(DRAWS):
        often = random.permutation([name for name in people if len(people[name]) >= fewest])[:count]
        others = random.permutation([name for name in people if name not in often])[:strangers]
        counts = {name: random.integers(fewest, most + 1) for name in often} | dict.fromkeys(
            others, 1
        )
        yield {
            name: [people[name][at] for at in random.permutation(len(people[name]))[:photos]]
            for name, photos in counts.items()
        }


def families(people: Photos) -> Iterator[Photos]:
    for family in sorted({name.partition("_")[0] for name in people}):
        own = {name: photos for name, photos in people.items() if name.startswith(f"{family}_")}
        if sum(map(len, own.values())) >= 20:
            yield own


def counted(album: Photos) -> tuple[int, ...]:
    """The faces in folders and the pure ones; the photos to place and the placed; the lone
    people and those of them who are in a folder."""
    photos = [(name, faces) for name in album for faces in album[name]]
    found = [face for _, faces in photos for face in faces]
    numbers = [number for number, (_, faces) in enumerate(photos) for _ in faces]
    # These sets are named for the most prominent face.
    truth = [name if at == 0 else "" for name, faces in photos for at in range(len(faces))]
    folders = [
        [truth[r] for r in rows] for rows, distinct in cluster(found, numbers) if len(distinct) > 1
    ]
    owners = [Counter(filter(None, names)).most_common(1) or [("", 1)] for names in folders]
    placed = sum(
        count
        for [(name, count)], names in zip(owners, folders, strict=True)
        if len(album.get(name, ())) > 1 and len(names) >= min(LARGE, len(album[name]) // 3)
    )
    lone = {name for name, own in album.items() if len(own) == 1}
    return (
        sum(map(len, folders)),
        sum(count for [(_, count)] in owners),
        len(photos) - len(lone),
        placed,
        len(lone),
        len(lone.intersection(chain.from_iterable(folders))),
    )


def report(title: str, albums: Iterator[Photos]) -> None:
    filed, pure, wanted, placed, lone, strays = np.sum(list(map(counted, albums)), axis=0)
    shares = (pure, filed if wanted else 0), (placed, wanted), (strays, lone if lone > 100 else 0)
    row(title, *(f"{100 * part / whole:.1f}" if whole else "" for part, whole in shares))


def scale(people: Photos) -> None:
    import resource

    real = [face for own in people.values() for faces in own for face in faces]
    random, d, faces = np.random.default_rng(0), built_in().dimensions, []
    for count in LARGE_ALBUM:
        person = random.normal(size=d)
        for face in (real[at] for at in random.integers(len(real), size=count)):
            embedding = np.array(face.embedding)  # as noisy as news photos, and with their cameras
            embedding[:d] = unit(person + random.normal(0, random.uniform(1.5, 3), (1, d)))[0]
            pixels = random.integers(1, 256, face.pixels.shape, np.uint8)
            faces.append(replace(face, pixels=pixels, embedding=embedding))
    start = time.perf_counter()
    cluster([faces[at] for at in random.permutation(len(faces))], range(len(faces)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # Linux counts kB
    print(f"{time.perf_counter() - start:.0f} s, and {peak:.1f} GB at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_options(parser)
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    data, test = options.shared / "data", options.more / "test"
    news = read(paths_in(data / "lfw-test"))
    if options.scale:
        scale(news)
        return
    studios = read(paths_in(data / "faces96")), read(paths_in(data / "orl"))
    pins, prints = read(paths_in(test / "pins")[::3]), paths_in(test / "fgnet")
    young = [path for path in prints if int(Path(path).name[4:6]) <= LAST_YEAR_OF_CHILDHOOD]
    heading("Album", "Pure", "Placed", "Lone people in a folder")
    report("LFW: 12 people with 15 to 30 photos, 150 with one", drawn(news, 12, 15, 30, 150))
    report("Pins: 12 people with 15 to 30 photos, 30 with one", drawn(pins, 12, 15, 30, 30))
    report("Pins: 3 people with 8 to 12 photos", drawn(pins, 3, 8, 12, 0))
    report("faces96: 72 people with 3 to 8 photos", drawn(studios[0], 72, 3, 8, 0))
    report("ORL: 40 people with 3 to 8 photos", drawn(studios[1], 40, 3, 8, 0))
    report("FG-NET: 10 people at all ages", drawn(read(prints), 10, 6, 20, 0))
    report("FG-NET: all 40", iter([read(prints)]))
    report("FG-NET: 12 children", drawn(read(young), 12, 3, 20, 0))
    report("FIW: one family", families(read(paths_in(test / "fiw"))))
    report("LFW: 1,020 people with one photo", islice(drawn(news, 0, 1, 1, 1020), 2))


if __name__ == "__main__":
    main()
