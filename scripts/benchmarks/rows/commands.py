"""The commands that have no peer."""

import shutil
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np

from scripts.benchmarks.bench import Bench
from scripts.benchmarks.report import line
from scripts.benchmarks.timing import Command, Run, run
from scripts.benchmarks.tools import EIGENFACES, ROBUST

_IDENTIFY_MANY = """
import sys, eigenfaces
list(eigenfaces.load(sys.argv[1]).identify_many(sys.argv[2:]))
"""


def on_orl(bench: Bench) -> Iterator[str]:
    photos, model, out = bench.data_set("orl"), bench.model(ROBUST), bench.scratch / "out"
    bench.train(ROBUST, photos)
    commands: dict[str, Command] = {
        "`verify` two photos": ["verify", model, *photos.paths[:2]],
        "`show`": ["show", model, "-o", out / "show.png"],
        f"`evaluate` {photos.total} ORL photos": ["evaluate", photos.file],
        "`evaluate --report`": ["evaluate", photos.file, "--report", out / "report.html"],
        f"`explain` {photos.total} ORL photos": ["explain", photos.file, "-o", out / "lesson.html"],
    }
    return _lines(bench, commands)


def on_an_album(bench: Bench) -> Iterator[str]:
    bench.train(ROBUST, bench.protocol("lfw-test-photos", "train"))
    known = bench.photos("protocols/lfw-test-photos/test.csv")
    strangers = bench.photos("protocols/lfw-test-photos/strangers.csv")
    album, out = bench.listed("album", (known + strangers)[:500]), bench.scratch / "out"
    identify: Command = ["identify", bench.model(ROBUST), album.file]
    commands: dict[str, Command] = {
        f"`identify --csv` {album.total} LFW photos": [*identify, "--csv", out / "faces.csv"],
        f"`identify --annotate` {album.total} LFW photos": [*identify, "--annotate", out],
        f"`identify --sort-into` {album.total} LFW photos": [*identify, "--sort-into", out],
        f"`group` {album.total} LFW photos": ["group", album.file, "-o", out],
    }
    yield from _lines(bench, commands)
    program: Command = [sys.executable, "-c", _IDENTIFY_MANY, bench.model(ROBUST), *album.paths]
    job = f"A program that calls `identify_many` on {album.total} LFW photos"
    yield line(job, bench.in_turns({job: partial(run, program)})[job])


def on_a_table(bench: Bench) -> Iterator[str]:
    table, shape = bench.scratch / "table.csv", (60, 20) if bench.quick else (2000, 200)
    np.savetxt(table, np.random.default_rng(0).normal(size=shape), "%.8g", ",")
    job = f"`math pca` a {shape[0]:,}×{shape[1]} CSV"
    return _lines(bench, {job: ["math", "pca", table, "-o", bench.scratch / "reduced.csv"]})


def _lines(bench: Bench, commands: dict[str, Command]) -> Iterator[str]:
    def afresh(words: Command) -> Run:
        shutil.rmtree(bench.scratch / "out", ignore_errors=True)  # or the work is found done
        (bench.scratch / "out").mkdir()
        return run([EIGENFACES, *words])

    jobs = {job: partial(afresh, words) for job, words in commands.items()}
    return (line(job, each) for job, each in bench.in_turns(jobs).items())
