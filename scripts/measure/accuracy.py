"""Print the accuracy tables of docs/recognition.md. Run it where eigenfaces is installed."""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

import eigenfaces
from eigenfaces.decoding.decode import decode
from eigenfaces.faces.search import detect
from eigenfaces.sources.listing import Photo, find_photos
from scripts.benchmarks.peers import opencv
from scripts.environment import ROOT
from scripts.measure import galleries
from scripts.measure.galleries import Enrolled

PROTOCOLS = (
    "orl-5",
    "orl-1",
    "orl-open",
    "orl-household",
    "yaleb-light",
    "faces96-approach",
    "lfw-test-photos",
)
FRONTAL = 7  # degrees of yaw at most, in the one photo that is learned
TURNED = {"orl": 8, "lfw-test": 20}  # and at least, in a query
MOST_PEOPLE, MOST_QUERIES = 100, 4
DRAWS = 40
# Who is enrolled, as (pool, people, photos each), and the pool of the strangers.
SMALL_GALLERIES = [
    *(([("news", *shape)], "news") for shape in ((1, 5), (2, 5), (3, 5), (1, 1), (5, 1), (20, 3))),
    ([("news", 1, 22), ("news", 1, 1)], "news"),
    ([("women", 3, 5)], "women"),
    ([("men", 3, 5)], "men"),
    ([("women", 1, 5), ("men", 4, 5)], "women"),
    ([("news", 1, 22), ("camera", 8, 5)], "news"),
    ([("camera", 1, 5), ("news", 9, 5)], "camera"),
    ([("frames", 1, 5)], "camera"),
    *(
        ([(pool, *shape)], pool)
        for pool in ("camera", "ORL", "Yale B")
        for shape in ((1, 5), (3, 5), (5, 1), (12, 3))
    ),
]


def main() -> None:
    tables = {"small": small_galleries, "protocols": protocols}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--only", choices=tables)
    options = parser.parse_args()
    for name in [options.only] if options.only else tables:
        tables[name](options.shared)
        print()


def small_galleries(shared: Path) -> None:
    pools = galleries.read_pools(shared / "data")
    heading("Enrolled (people × photos)", "Strangers", "Named", "Strangers named", "At worst")
    misses = []
    rows = [(*each, 0.01) for each in SMALL_GALLERIES]
    rows += [([(pool, 3, 5)], pool, rate) for rate in (0.001, 0.1) for pool in ("news", "camera")]
    for parts, others, rate in rows:
        drawn = list(galleries.outcomes(pools, [Enrolled(*p) for p in parts], others, DRAWS, rate))
        named, let_in = 100 * np.array([outcome[:2] for outcome in drawn]).T
        title = " and ".join(f"{people} × {photos} {pool}" for pool, people, photos in parts)
        title += f", `--false-accept {rate}`" * (rate != 0.01)
        row(title, others, f"{named.mean():.0f}", f"{let_in.mean():.2f}", f"{let_in.max():.1f}")
        misses += [abs(each.expected - each.named) for each in drawn if each.expected is not None]
    close = np.mean(np.array(misses) <= 0.1)
    print(f"\n`train` gave a naming rate for {len(misses)} of {DRAWS * len(rows)} galleries;")
    print(f"{close:.0%} of those were within 10 points.\n")

    heading("`verify` among", "True pairs accepted", "False pairs accepted")
    for name in "news", "women", "men", "camera", "ORL", "Yale B":
        true, false = galleries.pairs_accepted(pools[name])
        row(name, f"{100 * true:.0f}", f"{100 * false:.2f}")


def protocols(shared: Path) -> None:
    heading("Protocol", "Rank-1", "Named", "Strangers named", "`classic`", "`fisher`", "LBPH")
    for name in PROTOCOLS:
        lists = (shared / "protocols" / name / f"{p}.csv" for p in ("train", "test", "strangers"))
        compare(name, *(find_photos(path).photos if path.exists() else [] for path in lists))
    for name, degrees in TURNED.items():
        gallery, probes = turned_split(find_photos(shared / "data" / name).photos, degrees)
        compare(
            f"{name}, turned ({len(gallery)} people, {len(probes)} queries)", gallery, probes, []
        )
    firsts = list(
        {p.name: p for p in reversed(find_photos(shared / "data/lfw-test").photos)}.values()
    )
    let_in = [face.name is not None for face in answers(train(firsts[:1000]), firsts[1000:])]
    row("lfw-test, 1,000 people × 1", "", "", f"{sum(let_in)} of {len(let_in)}", "", "", "")


def compare(name: str, gallery: list[Photo], probes: list[Photo], strangers: list[Photo]) -> None:
    def share(names: list) -> float:
        return 100 * np.mean([name == p.name for name, p in zip(names, probes, strict=True)])

    def rank1(model: eigenfaces.Model) -> str:
        return f"{share([face.candidates[0].name for face in answers(model, probes)]):.1f}"

    def lbph(kind: str) -> float:
        peer = opencv.train([p.path for p in gallery], [p.name for p in gallery], kind)
        return share(opencv.identify(peer, [p.path for p in probes], kind))

    model = train(gallery)
    let_in = sum(face.name is not None for face in answers(model, strangers))
    row(
        name,
        rank1(model),
        f"{share([face.name for face in answers(model, probes)]):.1f}",
        f"{let_in} of {len(strangers)}" if strangers else "",
        *(rank1(train(gallery, method=method)) for method in ("classic", "fisher")),
        f"{max(lbph('lbph'), lbph('lbph-haar')):.1f}",
    )


def turned_split(photos: list[Photo], degrees: float) -> tuple[list[Photo], list[Photo]]:
    """Each person's most frontal photo, and their most turned ones, by our own estimate of yaw."""
    by_person: dict[str, list[tuple[float, Photo]]] = defaultdict(list)
    for photo in photos:
        for face in detect([decode(photo.path).pixels])[0][:1]:
            by_person[photo.name].append((abs(np.degrees(face.yaw)), photo))
    gallery: list[Photo] = []
    probes: list[Photo] = []
    for (least, frontal), *others in map(sorted, by_person.values()):
        turned = [photo for yaw, photo in others[-MOST_QUERIES:] if yaw >= degrees]
        if least <= FRONTAL and turned and len(gallery) < MOST_PEOPLE:
            gallery.append(frontal)
            probes += turned
    return gallery, probes


def train(photos: list[Photo], **settings: Any) -> eigenfaces.Model:
    return eigenfaces.train([p.path for p in photos], [p.name for p in photos], **settings)


def answers(model: eigenfaces.Model, photos: list[Photo]) -> list[eigenfaces.Face]:
    return [faces[0] for faces in model.identify_many([photo.path for photo in photos])]


def heading(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
