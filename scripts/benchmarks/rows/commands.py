"""The commands that have no peer, on ORL."""

import numpy as np
from benchmarks.bench import Bench, count, paths_in
from benchmarks.measure import Command
from benchmarks.results import Line, compared
from benchmarks.tools import EIGENFACES, ROBUST


def on_orl(bench: Bench) -> list[Line]:
    photos, out = bench.whole("orl"), bench.scratch
    model = bench.model(ROBUST, photos)
    first, second, *_ = paths_in(photos)
    many = f"{count(photos)} ORL photos"
    commands: dict[str, Command] = {
        "`verify` two photos": ["verify", model, first, second],
        "`show`": ["show", model, "-o", out / "show.png"],
        f"`evaluate` {many}": ["evaluate", photos],
        "`evaluate --report`": ["evaluate", photos, "--report", out / "report.html"],
        f"`explain` {many}": ["explain", photos, "-o", out / "lesson.html"],
    }
    return _lines(bench, commands)


def on_a_table(bench: Bench) -> list[Line]:
    table, shape = bench.scratch / "table.csv", (60, 20) if bench.quick else (2000, 200)
    np.savetxt(table, np.random.default_rng(0).normal(size=shape), "%.8g", ",")
    job = f"`math pca` a {shape[0]:,}×{shape[1]} CSV"
    return _lines(bench, {job: ["math", "pca", table, "-o", bench.scratch / "reduced.csv"]})


def _lines(bench: Bench, commands: dict[str, Command]) -> list[Line]:
    timings = bench.time_commands({job: [EIGENFACES, *words] for job, words in commands.items()})
    return [compared(job, {"": timing}) for job, timing in timings.items()]


ROWS = {"orl-commands": on_orl, "math-command": on_a_table}
