"""Print the accuracy tables of docs/recognition.md. Run it where eigenfaces is installed."""

import argparse
import io
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

import eigenfaces
from eigenfaces.decoding.decode import decode
from eigenfaces.faces.search import detect
from eigenfaces.sources.listing import Photo, find_photos
from eigenfaces.system.parallel import one_blas_thread
from scripts.benchmarks.peers import opencv
from scripts.measure import galleries
from scripts.measure.galleries import Draw, Outcome, Photos
from scripts.pools import add_data_options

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
DRAWS = 100
TOLERANCES = 0.6, 0.5  # dlib's default, and its usual stricter one
# Sets, each with so many people and photos enrolled. The strangers are of the first set.
EVERYDAY = [
    *([("LFW", *shape)] for shape in ((1, 5), (2, 5), (3, 5), (1, 1), (5, 1), (20, 3))),
    *([("Pins", *shape)] for shape in ((3, 5), (5, 1), (20, 3))),
    *([("CFP", *shape)] for shape in ((3, 5), (5, 1))),
    *([(name, 3, 5)] for name in ("Bollywood", "women", "men", "FG-NET")),
    *([("children", people, 3)] for people in (3, 1)),
]
OTHERS = [
    [("LFW", 1, 22), ("LFW", 1, 1)],
    [("women", 1, 5), ("men", 4, 5)],
    [("LFW", 1, 22), ("faces96", 8, 5)],
    [("faces96", 1, 5), ("LFW", 9, 5)],
    [("frames", 1, 5)],
    *(
        [(name, *shape)]
        for name in ("faces96", "ORL", "Yale B")
        for shape in ((1, 5), (3, 5), (5, 1), (12, 3))
    ),
    *([("Yale", *shape)] for shape in ((3, 5), (5, 1))),
    *(
        [(name, *shape)]
        for name in ("overexposed LFW", "blurred ORL", "half-size ORL", "faces96, `--no-detect`")
        for shape in ((1, 5), (10, 3))
    ),
]
PAIRED = ["LFW", "women", "men", "Pins", "CFP", "FG-NET", "children"]
PAIRED += ["faces96", "ORL", "Yale", "Yale B"]
COLUMNS = "Enrolled (people × photos)", "Named", "Strangers named", "At worst"


class Tables:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.misses: list[float | None] = []  # by how much `train` misjudged each naming rate

    def set(self, name: str) -> Photos:
        return galleries.test_set(name, self.options.shared / "data", self.options.more / "test")

    def draws(self, parts: list[tuple[str, int, int]]) -> tuple[str, list[Draw]]:
        title = " and ".join(f"{name} {people} × {photos}" for name, people, photos in parts)
        enrolled = [(self.set(name), people, photos) for name, people, photos in parts]
        return title, list(galleries.draws(enrolled, enrolled[0][0], self.options.draws))

    def ours(self, draws: Iterable[Draw], rate: float = 0.01) -> list[str]:
        with one_blas_thread:
            outcomes = [galleries.outcome(draw, rate) for draw in draws]
        self.misses += [None if o.expected is None else abs(o.expected - o.named) for o in outcomes]
        return cells(outcomes)

    def everyday(self) -> None:
        tolerances = TOLERANCES if self.options.dlib else ()
        heading(*COLUMNS, *(f"dlib at {tolerance}" for tolerance in tolerances))
        encodings: dict[str, np.ndarray] = {}
        family = list(galleries.family_draws(self.set("FIW"), 3, 5, self.options.draws))
        for title, draws in chain(map(self.draws, EVERYDAY), [("One FIW family 3 × 5", family)]):
            if tolerances:
                encode_for_dlib(self.options.dlib, draws, encodings)
            theirs = ([galleries.dlib_outcome(d, encodings, t) for d in draws] for t in tolerances)
            row(title, *self.ours(draws), *(", ".join(cells(each)[:2]) for each in theirs))

    def others(self) -> None:
        heading(*COLUMNS)
        for title, draws in map(self.draws, OTHERS):
            row(title, *self.ours(draws))
        for name in "LFW", "faces96":
            title, draws = self.draws([(name, 3, 5)])
            for rate in 0.001, 0.1:
                row(f"{title}, `--false-accept {rate}`", *self.ours(draws, rate))
        given = [miss for miss in self.misses if miss is not None]
        print(f"\n`train` gave a naming rate for {len(given):,} of {len(self.misses):,} galleries;")
        print(f"{np.mean(np.array(given) <= 0.1):.0%} of those were within 10 points.")

    def traits(self) -> None:
        heading("All wear", "Photos enrolled", "Galleries", "Strangers named", "At worst")
        for trait in "glasses", "hat":
            for each in 1, 2, 3, 5:
                draws = list(galleries.lone_draws(self.set(trait), each))
                row(trait, str(each), str(len(draws)), *self.ours(draws)[1:])

    def fairface(self) -> None:
        heading("FairFace group", "Faces", "Strangers named, 1 × 1", "Strangers named, 5 × 1")
        crowd = self.set("FairFace")
        for column in crowd.pool.groups.T:
            for group in sorted(set(column), key=lambda g: (not g[0].isdigit(), g.find("-"), g)):
                own = crowd.where(column == group)
                sizes = (galleries.draws([(own, n, 1)], own, self.options.draws) for n in (1, 5))
                row(group, f"{len(own.embeddings):,}", *(self.ours(draws)[1] for draws in sizes))

    def pairs(self) -> None:
        heading("`verify` among", "True pairs accepted", "False pairs accepted")
        for name in PAIRED:
            true, false = galleries.pairs_accepted(self.set(name))
            row(name, f"{100 * true:.0f}", f"{100 * false:.2f}")

    def protocols(self) -> None:
        protocols(self.options.shared)


def main() -> None:
    names = "everyday", "others", "traits", "fairface", "pairs", "protocols"
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_options(parser)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--draws", type=int, default=DRAWS, help="galleries a row")
    parser.add_argument("--dlib", type=Path, help="an interpreter that has face_recognition")
    tables = Tables(parser.parse_args())
    for name in tables.options.only:
        getattr(tables, name)()
        print()


def cells(outcomes: list[Outcome]) -> list[str]:
    named, let_in = 100 * np.array([outcome[:2] for outcome in outcomes]).T
    return [f"{named.mean():.0f}", f"{let_in.mean():.1f}", f"{let_in.max():.0f}"]


def encode_for_dlib(python: Path, draws: list[Draw], known: dict[str, np.ndarray]) -> None:
    """Add the encodings of the draws' photos to those that are `known`, by path."""
    parts = (p for d in draws for p in (*d.learned.values(), *d.tested.values(), d.strangers))
    if paths := sorted({path for part in parts for path in part.pool.paths} - known.keys()):
        command = [python, Path(__file__).with_name("dlib_encodings.py")]
        output = subprocess.check_output(command, input="\n".join(paths).encode())
        known.update(zip(paths, np.load(io.BytesIO(output)), strict=True))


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
