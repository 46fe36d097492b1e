"""The default method beside OpenCV's LBPH, and beside dlib."""

import shutil
from dataclasses import replace
from functools import partial

from benchmarks.bench import Bench, count, paths_in
from benchmarks.measure import Job, warm
from benchmarks.results import Line, compared, megabytes
from benchmarks.tools import (
    DLIB,
    EIGENFACES,
    LBPH,
    LBPH_HAAR,
    ROBUST,
    Tool,
    accuracy,
    in_base64,
    one_photo_a_call,
)

PEERS = {
    "orl-5": [LBPH, in_base64(LBPH)],
    "orl-1": [LBPH],
    "orl-open": [LBPH],
    "orl-household": [LBPH],
    "yaleb-light": [LBPH],
    "faces96-approach": [LBPH_HAAR],
    "lfw-test-photos": [LBPH_HAAR, DLIB],
    "lfw-photos": [LBPH_HAAR],
}
LEARNED_FROM = "lfw-photos"  # the built-in face space saw these people, so accuracy says nothing


def train_and_identify(protocol: str, bench: Bench) -> list[Line]:
    gallery, probes = bench.protocol(protocol)
    tools: list[Tool] = [ROBUST, *(peer for peer in PEERS[protocol] if peer is not DLIB)]
    if bench.dlib and DLIB in PEERS[protocol]:
        tools.append(replace(DLIB, python=bench.dlib))
    models = {tool: bench.model_path(tool, protocol) for tool in tools}
    timings = bench.in_turns(
        {
            tool.name: Job(
                [tool.train(gallery, model), tool.identify(model, probes)],
                before=partial(model.unlink, missing_ok=True),
            )
            for tool, model in models.items()
        }
    )
    scores = {
        tool.name: accuracy(tool.answers(timings[tool.name].output), gallery, probes)
        for tool in tools
        if protocol != LEARNED_FROM
    }
    job = f"`train` {count(gallery)}, `identify` {count(probes)}: {protocol}"
    return [compared(job, timings, scores)]


def identify_one(tools: tuple[Tool, ...], bench: Bench) -> list[Line]:
    gallery = bench.whole("orl")
    models = {tool: bench.model(tool, gallery) for tool in tools}
    timings = bench.time_commands(
        {tool.name: tool.identify(model, paths_in(gallery)[0]) for tool, model in models.items()}
    )
    sizes = {tool.name: f"file {megabytes(path.stat().st_size)}" for tool, path in models.items()}
    method = "" if ROBUST in tools else "Classic "
    return [compared(f"{method}`identify` one photo against {count(gallery)}", timings, sizes)]


def camera_photo(bench: Bench) -> list[Line]:
    gallery, frames = bench.crowd()
    timings = {
        tool.name: warm(one_photo_a_call, tool.name, gallery, frames, quick=bench.quick)
        for tool in (ROBUST, LBPH_HAAR)
    }
    job = f"Python: `identify` a 640×480 JPEG, {count(gallery)} people"
    return [compared(job, timings, {name: timing.output for name, timing in timings.items()})]


def add(bench: Bench) -> list[Line]:
    photos = bench.shifted_copies(6000)
    trained, changing = bench.scratch / "trained.model", bench.scratch / "changing.model"
    newcomer = bench.data_set("lfw-test")[0][0]
    timings = bench.in_turns(
        {
            "train": Job(
                [ROBUST.train(photos, trained)], before=partial(trained.unlink, missing_ok=True)
            ),
            "add": Job(
                [[EIGENFACES, "add", changing, newcomer, "--name", "newcomer"]],
                before=partial(shutil.copy, trained, changing),
            ),
        }
    )
    size = f"file {megabytes(trained.stat().st_size)}"
    share = f"1/{timings['train'].seconds / timings['add'].seconds:.1f} of training"
    return [
        compared(f"`train` {count(photos)} LFW photos", {"": timings["train"]}, {"": size}),
        compared("`add` one photo to them", {"": timings["add"]}, {"": share}),
    ]


ROWS = {
    **{f"default-{protocol}": partial(train_and_identify, protocol) for protocol in PEERS},
    "identify-one": partial(identify_one, (ROBUST, LBPH)),
    "camera-photo": camera_photo,
    "add": add,
}
