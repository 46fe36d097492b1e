"""Every other command

Whole processes, on ORL with the default method unless the line says otherwise. A first run has
empty Numba and Matplotlib caches, and the bytecode that pip compiles when it installs.
"""

import shutil
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, count, paths_in
from benchmarks.measure import Command, Job
from benchmarks.results import Result, duration, timed
from benchmarks.tools import CLASSIC, EIGEN, EIGENFACES, ROBUST

Commands = dict[str, Command]


def _face_commands(bench: Bench, changing: Path) -> Commands:
    photos, out = bench.whole("orl"), bench.scratch
    model, classic = bench.model(ROBUST, photos), bench.model(CLASSIC, photos)
    first, second, *_ = paths_in(photos)
    newcomer = bench.data_set("lfw")[0][0]
    opencv: Command = [bench.model(EIGEN, photos), "--size", "92x112"]
    return {
        "--help": ["--help"],
        "train": ["train", photos, "-o", out / "new.model"],
        "train --method fisher": ["train", photos, "-o", out / "new.model", "--method", "fisher"],
        "identify --plot": ["identify", model, first, "--plot", out / "match.png"],
        "verify": ["verify", model, first, second],
        "info": ["info", model],
        "add": ["add", changing, newcomer, "--name", "newcomer"],
        "remove": ["remove", changing, first.parent.name],
        "show": ["show", model, "-o", out / "show.png"],
        "show --crops": ["show", model, "-o", out / "crops.png", "--crops"],
        "reconstruct": ["reconstruct", model, first, "-o", out / "rebuilt.png"],
        "evaluate": ["evaluate", photos],
        "evaluate --report": ["evaluate", photos, "--report", out / "report.html"],
        "import-opencv": ["import-opencv", *opencv, "-o", out / "imported.model"],
        "export-opencv, classic": ["export-opencv", classic, "-o", out / "exported.yml"],
    }


def _math_commands(bench: Bench) -> Commands:
    out, (rows, columns) = bench.scratch, (60, 20) if bench.quick else (2000, 200)
    x = np.random.default_rng(0).normal(size=(rows, columns))
    table, square = out / "table.csv", out / "square.csv"
    np.savetxt(table, x, "%.8g", ",")
    np.savetxt(square, x.T @ x, "%.17g", ",")
    frame, shape = paths_in(bench.crowd()[1])[0], f"{rows:,}×{columns}"
    return {
        f"math eig, {columns}×{columns}": ["math", "eig", square, "--json"],
        f"math svd, {shape}": ["math", "svd", table, "--json"],
        f"math pinv, {shape}": ["math", "pinv", table, "-o", out / "inverse.csv"],
        f"math pca, {shape}": ["math", "pca", table, "-o", out / "reduced.csv"],
        "math compress, 640×480": ["math", "compress", frame, "-o", out / "compressed.png"],
    }


def other_commands(bench: Bench) -> Result:
    photos, changing = bench.whole("orl"), bench.scratch / "changing.model"
    restore = partial(shutil.copy, bench.model(ROBUST, photos), changing)
    commands = _face_commands(bench, changing) | _math_commands(bench)
    timings = bench.in_turns(
        {name: Job([[EIGENFACES, *words]], before=restore) for name, words in commands.items()}
    )
    lines = [{"Tool": f"`{name}`", **timed(timing)} for name, timing in timings.items()]
    return Result(f"{count(photos)} photos", lines)


def first_run(bench: Bench) -> Result:
    orl, yaleb, model = bench.whole("orl"), bench.whole("yaleb"), bench.scratch / "new.model"
    trained = bench.model(ROBUST, orl)
    commands: Commands = {
        "`train`": ROBUST.train(orl, model),
        "`train`, Yale B": ROBUST.train(yaleb, model),
        "`train`, classic, Yale B": CLASSIC.train(yaleb, model),
        "`identify`": ROBUST.identify(trained, paths_in(orl)[0]),
        "`show`": [EIGENFACES, "show", trained, "-o", bench.scratch / "show.png"],
    }
    cache = bench.scratch / "cache"
    variables = {"NUMBA_CACHE_DIR": str(cache / "numba"), "MPLCONFIGDIR": str(cache / "plots")}
    empty = partial(shutil.rmtree, cache, ignore_errors=True)
    lines = []
    for name, command in commands.items():
        timings = bench.in_turns(
            {
                "first": Job([command], before=empty, variables=variables),
                "second": Job([command], variables=variables),
            }
        )
        later = f"the second run: {duration(timings['second'].seconds)}"
        lines.append({"Tool": name, **timed(timings["first"]), "Result": later})
    return Result("the first run after install", lines)


ROWS = {"other-commands": other_commands, "first-run": first_run}
