"""Linear algebra and PCA from Python, on seeded matrices in float64, on ORL, or on a photo."""

from functools import partial

from benchmarks import problems
from benchmarks.bench import Bench
from benchmarks.measure import warm
from benchmarks.results import Line, compared


def row(name: str, bench: Bench) -> list[Line]:
    photos = str(bench.whole("orl")) if name in problems.NEED_FACES else ""
    problem = problems.pose(name, bench.quick, photos)
    time = partial(warm, problems.warm_call, name, bench.quick, photos, quick=bench.quick)
    timings = {tool: time(tool) for tool in problem.calls}
    results = {tool: timing.output for tool, timing in timings.items()}
    # The process also holds the peers' libraries, so its peak says nothing of ours.
    return [compared(f"Python: {problem.work}", timings, results)._replace(memory="")]


ROWS = {name: partial(row, name) for name in problems.PROBLEMS}
