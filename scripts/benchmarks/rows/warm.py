"""Warm Python calls

The libraries are imported, and the call has been made before. Decoding is timed; saving and
loading are not. Memory is that of the whole process, which also trains the model.
"""

from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, count
from benchmarks.measure import Timing, warm_job
from benchmarks.results import Line, Result, Target, compared, faster
from benchmarks.tools import (
    CLASSIC,
    EIGEN,
    LBPH,
    LBPH_HAAR,
    NEAR_FACES,
    PLAIN,
    ROBUST,
    SCIKIT,
    Tool,
    warm_call,
)


def _time(
    bench: Bench, tools: tuple[Tool, ...], timed: str, gallery: Path, probes: Path
) -> tuple[dict[str, Timing], list[Line]]:
    job = partial(warm_job, warm_call, quick=bench.quick)
    timings = bench.in_turns({tool.name: job(tool.name, timed, gallery, probes) for tool in tools})
    return timings, compared(timings, {name: timing.output for name, timing in timings.items()})


def train(data_set: str, tools: tuple[Tool, ...], bench: Bench) -> Result:
    photos = bench.whole(data_set)
    _, lines = _time(bench, tools, "train", photos, photos)
    return Result(f"train on {count(photos)} photos", lines)


def identify(bench: Bench) -> Result:
    gallery, probes = bench.protocol("lfw-photos")
    _, lines = _time(bench, (CLASSIC, EIGEN, SCIKIT, PLAIN), "identify", gallery, probes)
    return Result(f"identify {count(probes)} LFW JPEGs against {count(gallery)} photos", lines)


def train_and_identify(protocol: str, peer: Tool, bench: Bench) -> Result:
    gallery, probes = bench.protocol(protocol)
    _, lines = _time(bench, (ROBUST, peer), "both", gallery, probes)
    work = f"train on {count(gallery)} photos of {protocol}, identify {count(probes)}"
    return Result(work, lines)


def camera_photo(bench: Bench) -> Result:
    gallery, frames = bench.crowd()
    timings, lines = _time(bench, (ROBUST, LBPH_HAAR, NEAR_FACES), "each", gallery, frames)
    rate = 1 / timings[ROBUST.name].seconds
    return Result(
        f"`Model.identify` of one 640×480 JPEG; {count(gallery)} people, one photo each",
        lines,
        [
            Target("30 photos a second", f"{rate:.1f}", rate >= 30),
            faster(timings, 5, LBPH_HAAR.name),
        ],
    )


ROWS = {
    "warm-photo": camera_photo,
    "warm-train-orl": partial(train, "orl", (CLASSIC, EIGEN, SCIKIT, PLAIN)),
    # Without OpenCV Eigen, whose call cannot be capped.
    "warm-train-yaleb": partial(train, "yaleb", (CLASSIC, SCIKIT, PLAIN)),
    "warm-train-lfw": partial(train, "lfw", (CLASSIC, SCIKIT)),
    "warm-identify": identify,
    "warm-default-orl": partial(train_and_identify, "orl-5", LBPH),
    "warm-default-yaleb": partial(train_and_identify, "yaleb-light", LBPH),
    "warm-default-lfw": partial(train_and_identify, "lfw-photos", LBPH_HAAR),
}
