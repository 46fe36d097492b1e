"""Whole processes

From start to exit, on the same list of files: decode, fit and save, or load, decode, predict and
print. The peers work at 92×112 with 100 components. Targets are against OpenCV's default YAML;
"base64" is the same saved as `model.yml?base64`. A row that trains on a whole set gives the
accuracy of the same settings on that set's protocol, which is not timed.
"""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, count, paths_in
from benchmarks.measure import Job, Timing
from benchmarks.results import Result, compared, faster, within
from benchmarks.tools import (
    CLASSIC,
    EIGEN,
    LBPH,
    LBPH_HAAR,
    PLAIN,
    ROBUST,
    SCIKIT,
    Peer,
    Tool,
    accuracy,
    in_base64,
)

PIXEL_TOOLS: tuple[Tool, ...] = (CLASSIC, EIGEN, SCIKIT, PLAIN)
WITH_BASE64 = (*PIXEL_TOOLS, in_base64(EIGEN))


def _scores(
    tools: Iterable[Tool], timings: dict[str, Timing], gallery: Path, probes: Path
) -> dict[str, str]:
    return {
        tool.name: accuracy(tool.answers(timings[tool.name].output), gallery, probes)
        for tool in tools
    }


def train(data_set: str, protocol: str, tools: tuple[Tool, ...], bench: Bench) -> Result:
    photos = bench.whole(data_set)
    timings = bench.in_turns(
        {
            tool.name: Job(
                [tool.train(photos, bench.model_path(tool, "timed"))],
                cap=bench.cap if tool is EIGEN else 0,
            )
            for tool in tools
        }
    )
    lists = bench.protocol(protocol)
    scores = {tool.name: bench.accuracy(tool, *lists) for tool in tools}
    return Result(
        f"train on {count(photos)} photos; accuracy on {protocol}",
        compared(timings, scores),
        [faster(timings, 2, EIGEN.name, SCIKIT.name)],
    )


def identify_many(bench: Bench) -> Result:
    gallery, _ = bench.protocol("lfw-photos")
    learned = set(paths_in(gallery))
    enrolled = {path.parent.name for path in learned}
    others = [photo for photo in bench.data_set("lfw") if photo[0] not in learned]
    probes = bench.listed("many", sorted(others, key=lambda photo: photo[1] not in enrolled)[:5000])
    timings = bench.in_turns(
        {
            tool.name: Job([tool.identify(bench.model(tool, gallery), probes)])
            for tool in PIXEL_TOOLS
        }
    )
    scores = _scores(PIXEL_TOOLS, timings, gallery, probes)
    return Result(
        f"identify {count(probes)} LFW JPEGs against {count(gallery)} photos",
        compared(timings, scores),
        [faster(timings, 2, EIGEN.name)],
    )


def identify_one(tools: tuple[Tool, ...], bench: Bench) -> Result:
    gallery = bench.whole("orl")
    photo = paths_in(gallery)[0]
    timings = bench.in_turns(
        {tool.name: Job([tool.identify(bench.model(tool, gallery), photo)]) for tool in tools}
    )
    named = {}
    for tool in tools:
        name = dict(tool.answers(timings[tool.name].output))[str(photo)]
        named[tool.name] = "right" if name == photo.parent.name else "wrong"
    if CLASSIC in tools:
        targets = [
            faster(timings, 1, EIGEN.name, wanted=f"faster than {EIGEN.name}"),
            within(timings, 1.25, PLAIN.name),
        ]
    else:
        targets = [faster(timings, 2, LBPH.name)]
    work = f"identify one of the {count(gallery)} ORL photos learned"
    return Result(work, compared(timings, named), targets)


def train_and_identify(protocol: str, peer: Peer, factor: float, bench: Bench) -> Result:
    gallery, probes = bench.protocol(protocol)
    tools: tuple[Tool, ...] = (ROBUST, peer, in_base64(peer))
    models = {tool: bench.model_path(tool, "timed") for tool in tools}
    timings = bench.in_turns(
        {
            tool.name: Job([tool.train(gallery, model), tool.identify(model, probes)])
            for tool, model in models.items()
        }
    )
    scores = _scores(models, timings, gallery, probes)
    return Result(
        f"train on {count(gallery)} photos of {protocol}, identify {count(probes)}",
        compared(timings, scores),
        [faster(timings, factor, peer.name)],
    )


ROWS = {
    "train-orl": partial(train, "orl", "orl-5", WITH_BASE64),
    "train-yaleb": partial(train, "yaleb", "yaleb-light", PIXEL_TOOLS),
    "train-lfw": partial(train, "lfw", "lfw-photos", PIXEL_TOOLS),
    "identify-5000": identify_many,
    "identify-one-classic": partial(identify_one, WITH_BASE64),
    "identify-one-robust": partial(identify_one, (ROBUST, LBPH, in_base64(LBPH))),
    "default-orl": partial(train_and_identify, "orl-5", LBPH, 1.5),
    "default-yaleb": partial(train_and_identify, "yaleb-light", LBPH, 2),
    "default-lfw": partial(train_and_identify, "lfw-photos", LBPH_HAAR, 2),
}
