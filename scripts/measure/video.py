"""Print the table of docs/video.md. Run it where eigenfaces is installed.

In each film all of faces96's people walk up in turn, each in the place of the one before.
"""

import argparse
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

import eigenfaces
from eigenfaces.video.frames import Frame
from eigenfaces.video.track import InView
from scripts.environment import ROOT
from scripts.measure.films import LEARNED, Scene, film, people_of

GALLERIES = {1: 2, 3: 2, 10: 2, 50: 1}  # people, and how many draws of so many
SIZE, RATE, SECONDS = (320, 240), 10, 3  # of a visit
SLACK = 0.25  # seconds by which a visit's start or end may be off
COLUMNS = {
    "Reported as one visit, on time": ("exact", "scenes"),
    "Known people named": ("named", "known"),
    "Strangers named": ("strangers named", "strangers"),
    "Strangers named for a moment": ("strangers shown", "strangers"),
    "Names that changed twice": ("flickered", "scenes"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    people = people_of(parser.parse_args().shared / "data/faces96")
    print(f"| People enrolled | {' | '.join(COLUMNS)} |\n|{' --- |' * (len(COLUMNS) + 1)}")
    for enrolled, draws in GALLERIES.items():
        counts = sum((trial(people, enrolled, draw) for draw in range(draws)), Counter[str]())
        cells = (f"{counts[part]} of {counts[whole]}" for part, whole in COLUMNS.values())
        print(f"| {enrolled} | {' | '.join(cells)} |", flush=True)


def trial(people: dict[str, list[Path]], enrolled: int, draw: int) -> Counter[str]:
    random = np.random.default_rng([enrolled, draw])
    known = random.permutation(sorted(people))[:enrolled].tolist()
    model = eigenfaces.train(
        [path for name in known for path in people[name][:LEARNED]], np.repeat(known, LEARNED)
    )
    scenes = [
        Scene(name, people[name][LEARNED:], turn * SECONDS, (turn + 1) * SECONDS, height=0.85)
        for turn, name in enumerate(random.permutation(sorted(people)).tolist())
    ]
    shown: dict[int, list[str | None]] = defaultdict(list)

    def note(frame: Frame, faces: list[InView]) -> None:
        shown[int(frame.seconds / SECONDS)] += [face.name for face in faces]

    frames = (frame[..., ::-1] for frame in film(scenes, scenes[-1].end, SIZE, RATE))
    visits = list(model.watch(frames, fps=RATE, on_frame=note))
    counts = Counter(scenes=len(scenes), known=enrolled, strangers=len(scenes) - enrolled)
    for turn, scene in enumerate(scenes):
        during = [v for v in visits if v.start < scene.end - SLACK and v.end > scene.start + SLACK]
        names = {visit.name for visit in during} - {None}
        errors = [max(abs(v.start - scene.start), abs(v.end - scene.end)) for v in during]
        counts["exact"] += len(errors) == 1 and errors[0] <= SLACK
        counts["flickered"] += sum(old != new for old, new in pairwise(shown[turn])) > 1
        if scene.name in known:
            counts["named"] += names == {scene.name}
        else:
            counts["strangers named"] += bool(names)
            counts["strangers shown"] += any(shown[turn])
    return counts


if __name__ == "__main__":
    main()
