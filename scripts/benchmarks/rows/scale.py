"""A very large gallery, of shifted copies of LFW."""

from benchmarks.bench import QUICK_PHOTOS, Bench, count
from benchmarks.results import Line, compared, megabytes
from benchmarks.tools import ROBUST


def scale(bench: Bench) -> list[Line]:
    photos = bench.shifted_copies(QUICK_PHOTOS if bench.quick else 60_000)
    model = bench.model_path(ROBUST, "scale")
    timings = bench.time_commands(
        {"": ROBUST.train(photos, model)}, before=lambda: model.unlink(missing_ok=True)
    )
    size = f"file {megabytes(model.stat().st_size)}"
    return [compared(f"`train` {count(photos)} shifted copies of LFW", timings, {"": size})]


ROWS = {"train-60000": scale}
