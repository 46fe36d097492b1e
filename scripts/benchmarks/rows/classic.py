"""The classic method beside other eigenfaces, all at 92×112 with 100 components."""

from functools import partial

from benchmarks.bench import Bench, count
from benchmarks.measure import Job
from benchmarks.results import Line, compared
from benchmarks.rows.default import identify_one
from benchmarks.tools import CLASSIC, EIGEN, PLAIN, SCIKIT, Tool


def train(data_set: str, tools: tuple[Tool, ...], bench: Bench) -> list[Line]:
    photos = bench.whole(data_set)
    models = {tool: bench.model_path(tool, "timed") for tool in tools}
    timings = bench.in_turns(
        {
            tool.name: Job(
                [tool.train(photos, model)],
                cap=bench.cap if tool is EIGEN else 0,
                before=partial(model.unlink, missing_ok=True),
            )
            for tool, model in models.items()
        }
    )
    return [compared(f"Classic `train` {count(photos)} {data_set.upper()} photos", timings)]


def identify_many(bench: Bench) -> list[Line]:
    gallery, _ = bench.protocol("lfw-photos")
    probes = bench.listed("many", bench.data_set("lfw")[:5000])
    timings = bench.time_commands(
        {
            tool.name: tool.identify(bench.model(tool, gallery), probes)
            for tool in (CLASSIC, EIGEN, PLAIN)
        }
    )
    return [compared(f"Classic `identify` {count(probes)} JPEGs against {count(gallery)}", timings)]


ROWS = {
    "classic-orl": partial(train, "orl", (CLASSIC, EIGEN, SCIKIT, PLAIN)),
    "classic-lfw": partial(train, "lfw", (CLASSIC, EIGEN, SCIKIT)),
    "classic-many": identify_many,
    "classic-one": partial(identify_one, (CLASSIC, EIGEN, PLAIN)),
}
