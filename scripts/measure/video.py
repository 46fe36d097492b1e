"""Print the figures of docs/video.md. Run it where eigenfaces is installed.

In each film people come in turn, each in the place of the one before.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

import eigenfaces
from eigenfaces.video.clips import varied_frames
from eigenfaces.video.reading import file_frames
from eigenfaces.video.visits import Event
from scripts.environment import ROOT
from scripts.measure.films import LEARNED, Scene, film, people_of

People = dict[str, list[Path]]

GALLERIES = {1: 2, 3: 2, 10: 2, 50: 1}  # people, and how many draws of so many
SIZE, RATE, SECONDS = (320, 240), 10, 3  # of a visit
SLACK = 0.25  # seconds by which a visit's start or end may be off
LONG_STAY = 10  # photos, of a second each
COLUMNS = {
    "Reported as one visit, on time": ("exact", "scenes"),
    "Known people named": ("named", "known"),
    "Announced within a second": ("prompt", "known"),
    "Strangers named at any moment": ("strangers named", "strangers"),
    "Names that changed twice": ("flickered", "scenes"),
}
LIMITS = {"SAME_PERSON": (2.5, 3, 3.5, 4, 4.5), "_PERHAPS_SAME": (0.5, 1, 1.5, 2, 2.5)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--grid", type=Path, help="a folder of clips, one for each person")
    parser.add_argument("--limits", action="store_true", help="try other limits for video/track.py")
    options = parser.parse_args()
    people = people_of(options.shared / "data/faces96")
    if options.limits:
        return try_limits(people)
    print(f"| People enrolled | {' | '.join(COLUMNS)} |\n|{' --- |' * (len(COLUMNS) + 1)}")
    for enrolled, draws in GALLERIES.items():
        counts = sum((trial(people, enrolled, draw) for draw in range(draws)), Counter[str]())
        cells = (f"{counts[part]} of {counts[whole]}" for part, whole in COLUMNS.values())
        print(f"| {enrolled} | {' | '.join(cells)} |", flush=True)
    long_stays(options.shared / "data/lfw-test")
    return real_clips(sorted(options.grid.iterdir())) if options.grid else None


def try_limits(people: People) -> None:
    """At first with nobody enrolled, so that likeness alone tells one visit from the next."""
    for name, values in LIMITS.items():
        for value in values:
            with patch(f"eigenfaces.video.track.{name}", value):
                counts = trial(people, 0, 0)
            print(name, value, {key: counts[key] for key in ("exact", "split", "merged")})
    for value in 1, 0.975, 0.95, 0.925:
        with patch("eigenfaces.video.observation.STRICTER", value):
            counts = sum((trial(people, size, 1) for size in (1, 3, 10)), Counter[str]())
        print("STRICTER", value, {key: counts[key] for key in ("named", "strangers named")})


def model_of(people: People, known: Sequence[str]) -> eigenfaces.Model:
    photos = [path for name in known for path in people[name][:LEARNED]]
    return (
        eigenfaces.train(photos, np.repeat(known, LEARNED)) if known else eigenfaces.Model.empty()
    )


def played(
    model: eigenfaces.Model, scenes: Sequence[Scene]
) -> tuple[list[tuple[float, Event]], dict[int, list[str | None]]]:
    """Each event with the time at which it came, and the names on the screen in each scene."""
    tracker, events = eigenfaces.Tracker(model.state), []
    shown: dict[int, list[str | None]] = defaultdict(list)
    for number, frame in enumerate(film(scenes, scenes[-1].end, SIZE, RATE)):
        faces = tracker.see(frame[..., ::-1], now := number / RATE)
        shown[int(now / scenes[0].end)] += [face.name for face in faces]
        events += [(now, event) for event in tracker.events()]
    return events + [(now, event) for event in tracker.events(finish=True)], shown


def trial(people: People, enrolled: int, draw: int) -> Counter[str]:
    random = np.random.default_rng([enrolled, draw])
    known = random.permutation(sorted(people))[:enrolled].tolist()
    scenes = [
        Scene(name, people[name][LEARNED:], turn * SECONDS, (turn + 1) * SECONDS, height=0.85)
        for turn, name in enumerate(random.permutation(sorted(people)).tolist())
    ]
    events, shown = played(model_of(people, known), scenes)
    counts = Counter(scenes=len(scenes), known=enrolled, strangers=len(scenes) - enrolled)
    for turn, scene in enumerate(scenes):
        during = [
            (time, event)
            for time, event in events
            if event.visit.start < scene.end - SLACK and event.visit.end > scene.start + SLACK
        ]
        visits = [event.visit for _, event in during if event.kind == "leave"]
        errors = [max(abs(v.start - scene.start), abs(v.end - scene.end)) for v in visits]
        counts["exact"] += len(errors) == 1 and errors[0] <= SLACK
        counts["split"] += len(visits) > 1
        counts["merged"] += any(visit.start < scene.start - SLACK for visit in visits)
        counts["flickered"] += sum(old != new for old, new in pairwise(shown[turn])) > 1
        names = {event.name for _, event in during} - {None}
        if scene.name in known:
            counts["named"] += {visit.name for visit in visits} - {None} == {scene.name}
            counts["prompt"] += any(
                e.name == scene.name and t <= scene.start + 1 for t, e in during
            )
        else:
            counts["strangers named"] += bool(names) or any(shown[turn])
    return counts


def long_stays(lfw: Path) -> None:
    """Strangers who look different every second, which gives a false match many chances."""
    people = {folder.name: sorted(folder.glob("*.jpg")) for folder in sorted(lfw.iterdir())}
    names = [name for name, photos in people.items() if len(photos) >= LONG_STAY]
    for enrolled in 3, 10:
        order = np.random.default_rng(enrolled).permutation(names).tolist()
        scenes = [
            Scene(name, people[name][:LONG_STAY], LONG_STAY * turn, LONG_STAY * (turn + 1), 0.5, 1)
            for turn, name in enumerate(order[enrolled:])
        ]
        events, _ = played(model := model_of(people, order[:enrolled]), scenes)
        named = {event.id: event.visit.start // LONG_STAY for _, event in events if event.name}
        print(
            f"LFW, {enrolled} enrolled: {len(scenes)} strangers made "
            f"{len({event.id for _, event in events})} visits; an event named {len(named)} visits, "
            f"of {len(set(named.values()))} strangers",
            flush=True,
        )
        scenes = [
            Scene(name, people[name][LEARNED:LONG_STAY], 5 * turn, 5 * turn + 5, 0.5, 1)
            for turn, name in enumerate(order[:enrolled])
        ]
        announced = {event.name for _, event in played(model, scenes)[0]} - {None}
        print(f"From other photos, {len(announced)} of the {enrolled} were announced")


def real_clips(clips: list[Path]) -> None:
    """Three people at a time are learned from the first half of their clips, and the rest of every
    clip is watched."""
    frames = {clip.stem: list(file_frames(clip)) for clip in clips}
    middle = min(each[-1].seconds for each in frames.values()) / 2
    stills = {clip.stem: varied_frames(clip, end=middle) for clip in clips}
    counts: Counter[str] = Counter()
    for first in range(len(clips)):
        known = np.roll(list(stills), -first)[:3].tolist()
        photos, names = zip(
            *((s.pixels, name) for name in known for s in stills[name]), strict=True
        )
        model = eigenfaces.train(list(photos), names)
        for name, clip in frames.items():
            events: list[Event] = []
            rest = [(frame.seconds, frame.image) for frame in clip if frame.seconds > middle]
            visits = list(model.watch(rest, on_event=events.append))
            given = {event.name for event in events} - {None}
            counts["one visit"] += len(visits) == 1
            counts["known" if name in known else "strangers"] += 1
            counts["known named"] += given == {name}
            counts["wrongly named"] += bool(given - {name})
    print("Real clips:", dict(counts))


if __name__ == "__main__":
    main()
