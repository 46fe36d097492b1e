"""Large galleries

`train` with the default method, on shifted copies of LFW. Accuracy is on the test photos of
lfw-photos, of which no copy is made, with everyone else in the gallery as a distractor.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from PIL import Image

from benchmarks.bench import Bench, Photo
from benchmarks.measure import Job
from benchmarks.results import Result, Target, duration, megabytes, timed, within
from benchmarks.tools import ROBUST

STEPS = range(-6, 7, 3)  # pixels
SHIFTS = sorted(product(STEPS, STEPS), key=lambda shift: abs(complex(*shift)))


def shifted_copies(originals: list[Photo], total: int, folder: Path) -> list[Photo]:
    """Every original with the first shift, then every one with the next, and so on."""

    def copy(number: int) -> Photo:
        turn, index = divmod(number, len(originals))
        original, person = originals[index]
        path = folder / person / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        with Image.open(original) as image:
            image.rotate(0, translate=SHIFTS[turn]).save(path, quality=85)
        return path, person

    with ThreadPoolExecutor() as pool:
        return list(pool.map(copy, range(total)))


def scale(bench: Bench) -> Result:
    few, many = (30, 300) if bench.quick else (6_000, 60_000)
    held_out = bench.protocol_photos("lfw-photos", "test")
    paths = {path for path, _ in held_out}
    originals = [photo for photo in bench.data_set("lfw") if photo[0].resolve() not in paths]
    if bench.quick:
        known = {person for _, person in held_out}
        originals = [photo for photo in originals if photo[1] in known][:few]
    copies = shifted_copies(originals, many, bench.scratch / "copies")
    lists = {
        f"{total:,} photos": bench.listed(f"copies-{total}", copies[:total], shorten=False)
        for total in (few, many)
    }
    models = {name: bench.model_path(ROBUST, photos.stem) for name, photos in lists.items()}
    timings = bench.in_turns(
        {name: Job([ROBUST.train(lists[name], models[name])]) for name in lists}
    )
    _, probes = bench.protocol("lfw-photos")
    lines = [
        {
            "Tool": f"{ROBUST.name}, {name}",
            **timed(timings[name]),
            "Size": megabytes(models[name].stat().st_size),
            "Result": bench.accuracy(ROBUST, lists[name], probes, models[name]),
        }
        for name in lists
    ]
    small, large = lists
    peak, seconds = timings[large].peak, timings[large].seconds
    return Result(
        "train",
        lines,
        [
            Target(f"{large}: under 2 GB", megabytes(peak), peak < 2e9),
            within({large: timings[large], small: timings[small]}, 12, small),
            Target("about 5 minutes, taken as 330 s at most", duration(seconds), seconds <= 330),
        ],
    )


ROWS = {"scale-60000": scale}
