"""Print the tables of docs/finding-faces.md: how many faces are found, and at what cost."""

import argparse
import csv
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from eigenfaces.decoding.decode import ImageInput, decode
from eigenfaces.faces.crops import cut
from eigenfaces.faces.framing import FACE_SIZE, Box, Framing
from scripts.environment import ROOT

LFW_FACE = 110  # the usual side of a face, in the middle of a photo of 250 pixels
Scene = tuple[ImageInput, list[Box]]  # a picture, and the faces that are known to be in it
LAYOUTS = {  # the frame, and for each row the side of its faces and their number
    "1920×1080, rows of 60, 90 and 150 pixels": ((1920, 1080), [(60, 12), (90, 8), (150, 5)]),
    "1920×1080, rows of 27 and 40 pixels": ((1920, 1080), [(27, 20), (40, 16)]),
    "4000×3000, one of 600 pixels and twelve of 90": ((4000, 3000), [(90, 12), (600, 1)]),
    "4000×3000, a row of six of 150 pixels": ((4000, 3000), [(150, 6)]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument("--no-faces", type=Path, help="a folder of pictures that show nobody")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    photos = sorted(options.data.glob("lfw-test/*/*.jpg"))
    random = np.random.default_rng(0)

    print("| Pictures | Faces | Found | CPU a picture |\n| --- | --- | --- | --- |")
    for name, (size, rows) in LAYOUTS.items():
        report(name, [pasted(size, rows, photos, random) for _ in range(10)])
    groups = group_photos(options.data / "groups")
    report("Real group photos", groups)
    report("The same, at a tenth of the brightness", [dimmed(*scene) for scene in groups])
    report("The same, sideways or upside down", [turned(*s, k) for s in groups for k in (1, 2, 3)])
    middle = (70, 70, LFW_FACE, LFW_FACE)
    report("News photos", [(path, [middle]) for path in photos])
    for degrees in 20, 40:
        leaning = [tilted(path, degrees * int(random.choice([-1, 1]))) for path in photos[::10]]
        report(f"The same, tilted by {degrees}°", [(pixels, [middle]) for pixels in leaning])
    for name, pattern, box in (
        ("ORL", "orl/*/*.pgm", (0, 10, 92, 102)),
        ("Yale B", "yaleb/*/*A[+-]*.pgm", (0, 0, 168, 192)),
    ):
        report(name, [(path, [box]) for path in sorted(options.data.glob(pattern))])

    if options.no_faces:
        pictures = sorted(options.no_faces.iterdir())
        boxed = [path.name for path in pictures if boxes_in([path])[0]]
        print(f"\n{len(boxed)} of {len(pictures)} pictures with no face get a box:", *boxed)
    race(pasted((4000, 3000), [(90, 16), (150, 10), (300, 5)], photos, random)[0])


def boxes_in(images: Sequence[ImageInput]) -> list[list[Box]]:
    found = cut(images, Framing(FACE_SIZE, True))
    return [[c.box for c in crops if c.box] if isinstance(crops, list) else [] for crops in found]


def report(name: str, scenes: Sequence[Scene]) -> None:
    start = time.process_time()
    found = boxes_in([image for image, _ in scenes])
    cost = 1000 * (time.process_time() - start) / len(scenes)
    hits = [
        any(overlap(box, face) > 0.3 for box in boxes)
        for (_, faces), boxes in zip(scenes, found, strict=True)
        for face in faces
    ]
    print(f"| {name} | {len(hits):,} | {np.mean(hits):.1%} | {cost:.3g} ms |", flush=True)


def overlap(a: Box, b: Box) -> float:
    """The area that two boxes share, over the area that they cover."""
    width, height = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    shared = max(width, 0) * max(height, 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def pasted(
    size: tuple[int, int],
    rows: Iterable[tuple[int, int]],
    photos: Sequence[Path],
    random: np.random.Generator,
) -> tuple[bytes, list[Box]]:
    """A JPEG of whole photos in rows on grey."""
    frame, faces, top = np.full(size[::-1], 110, np.uint8), [], size[1] // 20
    for face, count in rows:
        side = round(250 * face / LFW_FACE)
        for left in ((np.arange(count) + 0.5) * size[0] / count - side / 2).astype(int).tolist():
            photo = decode(photos[int(random.integers(len(photos)))]).pixels
            photo = cv2.resize(photo, (side, side), interpolation=cv2.INTER_AREA)
            frame[top : top + side, left : left + side] = photo
            faces.append((left + (side - face) // 2, top + (side - face) // 2, face, face))
        top += side + size[1] // 20
    return cv2.imencode(".jpg", frame)[1].tobytes(), faces


def group_photos(folder: Path) -> list[Scene]:
    faces: dict[str, list[Box]] = {}
    with open(folder / "boxes.csv", newline="") as file:
        for image, x, y, width, height in list(csv.reader(file))[1:]:
            faces.setdefault(image, []).append((int(x), int(y), int(width), int(height)))
    return [(folder / image, boxes) for image, boxes in faces.items()]


def dimmed(image: ImageInput, faces: list[Box]) -> Scene:
    return np.rint(decode(image).pixels / 10).astype(np.uint8), faces


def turned(image: ImageInput, faces: list[Box], quarters: int) -> Scene:
    pixels = decode(image).pixels
    for _ in range(quarters):
        faces = [(y, pixels.shape[1] - x - width, height, width) for x, y, width, height in faces]
        pixels = np.rot90(pixels)
    return pixels, faces


def tilted(path: Path, degrees: float) -> np.ndarray:
    matrix = cv2.getRotationMatrix2D((125, 125), float(degrees), 1)
    return cv2.warpAffine(decode(path).pixels, matrix, (250, 250))


def race(jpeg: bytes) -> None:
    """Against OpenCV's usual recipe, down to the same size."""

    def milliseconds(work: Callable[[], object]) -> float:
        start = time.process_time()
        work()
        return 1000 * (time.process_time() - start)

    haar = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")  # type: ignore[attr-defined]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "group.jpg")).write_bytes(jpeg)
        ours = milliseconds(lambda: boxes_in([path]))
        theirs = milliseconds(
            lambda: haar.detectMultiScale(np.asarray(cv2.imread(path, 0)), minSize=(75, 75))
        )
    print(f"\n31 faces in 12 megapixels: {ours:.0f} ms of CPU, and {theirs:.0f} ms with OpenCV")


if __name__ == "__main__":
    main()
