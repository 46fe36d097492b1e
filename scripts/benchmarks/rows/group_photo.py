"""A group photo, made of LFW people whom the built-in face space never saw."""

import json
from collections.abc import Iterator

from PIL import Image
from sklearn.datasets import load_sample_image

from scripts.benchmarks.bench import Bench
from scripts.benchmarks.report import compared
from scripts.benchmarks.timing import run
from scripts.benchmarks.tools import ROBUST, peer

SIZE = (4000, 3000)
SMALLEST_FACE = min(SIZE) // 40  # as far down as `identify` looks
# The middle and the side of each pasted photo: one near, and twelve far. A face fills about half.
PLACES = [(2000, 2100, 1400), *((x, y, 300) for y in (400, 900) for x in range(500, 4000, 600))]


def identify(bench: Bench) -> Iterator[str]:
    bench.train(ROBUST, bench.protocol("lfw-test-photos", "train"))
    portraits = {name: path for path, name in bench.photos("protocols/lfw-test-photos/test.csv")}
    scene = Image.fromarray(load_sample_image("china.jpg")).resize(SIZE)  # a plain one is easy
    for path, (x, y, side) in zip(portraits.values(), PLACES, strict=False):
        scene.paste(Image.open(path).resize((side, side)), (x - side // 2, y - side // 2))
    scene.save(photo := bench.scratch / "group.jpg", quality=90)
    scan = peer("scan", str(photo), str(SMALLEST_FACE))
    jobs = {
        ROBUST.name: lambda: bench.identify(ROBUST, photo),
        "`imread` + `detectMultiScale`": lambda: run(scan),
    }
    runs = bench.in_turns(jobs)
    found = {name: _found(each.output) for name, each in runs.items()}
    yield compared("`identify` a 12-megapixel group photo", runs, found)


def _found(output: str) -> str:
    def holds(box: list[int], x: int, y: int, side: int) -> bool:
        left, top, width, height = box
        return 0 < x - left < width < side and 0 < y - top < height

    boxes = [json.loads(face)["box"] for face in output.splitlines()]
    found = sum(any(holds(box, *place) for box in boxes if box) for place in PLACES)
    return f"{found} of {len(PLACES)} faces"
