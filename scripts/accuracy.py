"""Print the accuracy tables of docs/recognition.md. Run it where eigenfaces is installed."""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from benchmarks.peers import opencv
from environment import ROOT

import eigenfaces
from eigenfaces.decoding.decode import decode
from eigenfaces.faces.search import find_faces
from eigenfaces.sources.listing import Photo, find_photos

PROTOCOLS = (
    "orl-5",
    "orl-1",
    "orl-open",
    "orl-household",
    "yaleb-light",
    "faces96-approach",
    "lfw-photos",
)
FRONTAL = 7  # degrees of yaw at most, in the one photo that is learned
TURNED = {"orl": 8, "lfw": 20}  # and at least, in a query
MOST_PEOPLE, MOST_QUERIES = 100, 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    shared = parser.parse_args().shared

    heading("Protocol", "Rank-1", "Named", "Strangers named", "`classic`", "`fisher`", "LBPH")
    for name in PROTOCOLS:
        lists = (shared / "protocols" / name / f"{p}.csv" for p in ("train", "test", "strangers"))
        compare(name, *(find_photos(path).photos if path.exists() else [] for path in lists))
    for name, degrees in TURNED.items():
        gallery, probes = turned_split(find_photos(shared / "data" / name).photos, degrees)
        compare(
            f"{name}, turned ({len(gallery)} people, {len(probes)} queries)", gallery, probes, []
        )

    print()
    heading("LFW people, one photo each", "Strangers named")
    firsts = list({p.name: p for p in reversed(find_photos(shared / "data/lfw").photos)}.values())
    for people, galleries in (1, 20), (3, 20), (1000, 1):
        strangers = firsts[1000 :: 1 if galleries == 1 else 10]
        named = [
            face.name is not None
            for start in range(0, people * galleries, people)
            for face in answers(train(firsts[start : start + people]), strangers)
        ]
        row(f"{people:,}", f"{sum(named)} of {len(named):,}")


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
        for face in find_faces([decode(photo.path).pixels])[0][:1]:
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
