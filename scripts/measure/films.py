"""Make a film of a door from faces96, whose people were each photographed walking to the camera.

Prints who is in it, and when, as JSON. The tests make their films with the same functions.
"""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

RATE = 25
HD = (1280, 720)
LEARNED = 5  # of each person's twenty photos, as in faces96-approach. Films show the others.
_NOISE, _SWAY = 2.0, 0.04  # in grey levels, and as a share of a photo's height


class Scene(NamedTuple):
    """One person's visit: their photos in turn, swaying a little as they go."""

    name: str
    photos: Sequence[Path]
    start: float  # seconds
    end: float
    x: float = 0.5  # where the photos' middle is at first, as a share of the frame's width
    height: float = 0.55  # theirs, as a share of the frame's
    speed: float = 0.0  # to the right, in frame widths a second


def people_of(faces96: Path) -> dict[str, list[Path]]:
    """Each person's photos in the order in which they were taken."""
    return {
        folder.name: sorted(folder.glob("*.jpg"), key=lambda path: int(path.name.split(".")[-2]))
        for folder in sorted(faces96.iterdir())
        if folder.is_dir()
    }


def film(
    scenes: Sequence[Scene], seconds: float, size: tuple[int, int] = HD, rate: float = RATE
) -> Iterator[np.ndarray]:
    """BGR frames of these scenes before a cluttered wall, with a camera's noise."""
    random = np.random.default_rng(0)
    wall = _wall(size, random)
    noises = [random.normal(0, _NOISE, wall.shape).round().astype(np.int16) for _ in range(7)]
    for index in range(round(seconds * rate)):
        frame, now = wall.copy(), index / rate
        for scene in scenes:
            if scene.start <= now < scene.end:
                _paste(scene, now - scene.start, frame)
        yield cv2.add(frame, noises[index % len(noises)], dtype=cv2.CV_8U)


def _wall(size: tuple[int, int], random: np.random.Generator) -> np.ndarray:
    wall = np.full((*size[::-1], 3), 150, np.uint8)
    for _ in range(60):
        (x, y), (width, height) = random.integers(0, size), random.integers(2, size[1] // 4, 2)
        wall[y : y + height, x : x + width] = random.integers(40, 220, 3)
    grain = cv2.resize(random.normal(0, 8, (size[1] // 6, size[0] // 6, 3)), size)
    return (wall + grain).clip(0, 255).astype(np.uint8)


def _paste(scene: Scene, elapsed: float, frame: np.ndarray) -> None:
    path = scene.photos[int(len(scene.photos) * elapsed / (scene.end - scene.start))]
    photo = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    assert photo is not None, path
    height, width = frame.shape[:2]
    tall, middle = scene.height * height, np.array(photo.shape[1::-1]) / 2
    matrix = cv2.getRotationMatrix2D(middle.tolist(), 3 * np.sin(2 * elapsed), tall / len(photo))
    x = width * (scene.x + scene.speed * elapsed) + _SWAY * tall * np.sin(3 * elapsed)
    matrix[:, 2] += (x, height / 2 + _SWAY * tall * np.sin(5 * elapsed)) - middle
    cv2.warpAffine(photo, matrix, (width, height), frame, borderMode=cv2.BORDER_TRANSPARENT)


def write(
    frames: Iterable[np.ndarray], path: Path, rate: float = RATE, codec: str = "mp4v"
) -> Path:
    writer = None
    for frame in frames:
        size = frame.shape[1], frame.shape[0]
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), rate, size)
        writer.write(frame)
    assert writer and writer.isOpened(), path
    writer.release()
    return path


def door(people: dict[str, list[Path]], seconds: float) -> list[Scene]:
    """In each ten seconds: nobody for two, one person for four, and then two others for four."""
    order = np.random.default_rng(0).permutation(sorted(people)).tolist()
    scenes: list[Scene] = []
    for start in range(0, int(seconds) - 9, 10):
        for after, x in (2, 0.5), (6, 0.3), (6, 0.7):
            name = order[len(scenes) % len(order)]
            scenes.append(Scene(name, people[name][LEARNED:], start + after, start + after + 4, x))
    return scenes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faces96", type=Path)
    parser.add_argument("output", type=Path, help="an .mp4 file")
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    scenes = door(people_of(options.faces96), options.seconds)
    write(film(scenes, options.seconds), options.output)
    for scene in scenes:
        print(json.dumps({"name": scene.name, "start": scene.start, "end": scene.end}))


if __name__ == "__main__":
    main()
