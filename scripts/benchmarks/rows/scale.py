"""A very large gallery: all LFW's photos, then all again shifted by a few pixels, and so on."""

from collections.abc import Iterator
from itertools import islice, product

from PIL import Image

from scripts.benchmarks.bench import QUICK_PHOTOS, Bench
from scripts.benchmarks.report import file_size, line
from scripts.benchmarks.tools import ROBUST

STEPS = range(-6, 7, 3)  # pixels
SHIFTS = sorted(product(STEPS, STEPS), key=lambda shift: abs(complex(*shift)))


def train(bench: Bench) -> Iterator[str]:
    wanted = product(SHIFTS, bench.photos("data/lfw"))
    copies: list[tuple[str, str]] = []
    for shift, (original, person) in islice(wanted, QUICK_PHOTOS if bench.quick else 60_000):
        path = f"{bench.scratch}/{len(copies)}.jpg"
        Image.open(original).rotate(0, translate=shift).save(path, quality=85)
        copies.append((path, person))
    gallery = bench.listed("copies", copies)
    [run] = bench.in_turns({ROBUST.name: lambda: bench.train(ROBUST, gallery)}).values()
    job = f"`train` {gallery.total} shifted copies of LFW"
    yield line(job, run, file_size(bench.model(ROBUST)))
