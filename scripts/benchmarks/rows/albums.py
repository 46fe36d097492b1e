"""Group photos and albums, made of LFW people whom the built-in face space never saw."""

import json
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, count
from benchmarks.measure import Command
from benchmarks.results import Line, compared
from benchmarks.tools import EIGENFACES, ROBUST
from PIL import Image

SIZE = (4000, 3000)
SMALLEST_FACE = min(SIZE) // 40  # as far down as `identify` looks
# The middle and the side of each pasted photo: one near, and twelve far. A face fills about half.
PLACES = [(2000, 2100, 1400)] + [
    (500 + 600 * (n % 6), 400 + 500 * (n // 6), 300) for n in range(12)
]


def group_photo(bench: Bench) -> list[Line]:
    gallery, _ = bench.protocol("lfw-test-photos")
    photo = bench.scratch / "group.jpg"
    portraits = {name: path for path, name in bench.protocol_photos("lfw-test-photos", "test")}
    _paste(list(portraits.values()), photo)
    peer = "`imread` + `detectMultiScale`"
    timings = bench.time_commands(
        {
            ROBUST.name: ROBUST.identify(bench.model(ROBUST, gallery), photo),
            peer: [sys.executable, "-m", "benchmarks.peers.scan", photo, str(SMALLEST_FACE)],
        }
    )
    ours = [json.loads(line)["box"] for line in timings[ROBUST.name].output.splitlines()]
    theirs = [list(map(int, line.split())) for line in timings[peer].output.splitlines()]
    results = {ROBUST.name: _found(ours), peer: _found(theirs)}
    return [compared("`identify` a 12-megapixel group photo", timings, results)]


def _paste(portraits: list[Path], photo: Path) -> None:
    """On the ground of scikit-learn's sample landscape, since a plain one is quick to search."""
    from sklearn.datasets import load_sample_image

    scene = Image.fromarray(load_sample_image("china.jpg")).resize(SIZE)
    for path, (x, y, side) in zip(portraits, PLACES, strict=False):
        with Image.open(path) as portrait:
            scene.paste(portrait.resize((side, side)), (x - side // 2, y - side // 2))
    scene.save(photo, quality=90)


def _found(boxes: Sequence[list[int] | None]) -> str:
    def holds(box: list[int], x: int, y: int, side: int) -> bool:
        left, top, width, height = box
        return 0 < x - left < width < side and 0 < y - top < height

    found = sum(any(holds(box, *place) for box in boxes if box) for place in PLACES)
    return f"{found} of {len(PLACES)} faces"


def album(bench: Bench) -> list[Line]:
    gallery, _ = bench.protocol("lfw-test-photos")
    parts = (bench.protocol_photos("lfw-test-photos", part) for part in ("test", "strangers"))
    photos = bench.listed("album", [photo for part in parts for photo in part][:500])
    out = bench.scratch / "album"
    identify: Command = [EIGENFACES, "identify", bench.model(ROBUST, gallery), photos]
    commands: dict[str, Command] = {
        "`identify --csv`": [*identify, "--csv", bench.scratch / "faces.csv"],
        "`identify --annotate`": [*identify, "--annotate", out],
        "`identify --sort-into`": [*identify, "--sort-into", out],
        "`group`": [EIGENFACES, "group", photos, "-o", out],
    }
    timings = bench.time_commands(commands, before=partial(shutil.rmtree, out, ignore_errors=True))
    return [
        compared(f"{name} {count(photos)} LFW photos", {"": timing})
        for name, timing in timings.items()
    ]


ROWS = {"group-photo": group_photo, "album": album}
