"""Linear algebra and estimators

Warm calls on seeded matrices in float64, on ORL, or on a sample photo of scikit-learn. Errors are
relative, in the Frobenius norm. Memory includes the libraries and inputs of the whole row.
"""

from functools import partial

from benchmarks import problems
from benchmarks.bench import Bench
from benchmarks.measure import warm_job
from benchmarks.results import Result, compared, faster, within

TARGETS = {
    "eigh": lambda timings: faster(timings, 2.5, problems.LAPACK_QR),
    "svd": lambda timings: within(timings, 3, "NumPy"),
}


def row(name: str, bench: Bench) -> Result:
    photos = str(bench.whole("orl")) if name in problems.NEED_FACES else ""
    problem = problems.pose(name, bench.quick, photos)
    job = partial(warm_job, problems.warm_call, name, bench.quick, photos, quick=bench.quick)
    timings = bench.in_turns({tool: job(tool) for tool in problem.calls})
    lines = compared(timings, {tool: timing.output for tool, timing in timings.items()})
    return Result(problem.work, lines, [TARGETS[name](timings)] if name in TARGETS else [])


ROWS = {name: partial(row, name) for name in problems.PROBLEMS}
