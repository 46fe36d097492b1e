"""Model files

Ours also hold the crops of the faces, which `add`, `remove` and the figures need.
"""

from benchmarks.bench import Bench, count
from benchmarks.results import Result, Target, megabytes
from benchmarks.tools import CLASSIC, EIGEN, LBPH, PLAIN, ROBUST, SCIKIT, Tool, in_base64


def model_size(bench: Bench) -> Result:
    photos = bench.whole("orl")
    tools: tuple[Tool, ...] = (CLASSIC, ROBUST, EIGEN, in_base64(EIGEN), LBPH, SCIKIT, PLAIN)
    sizes = {tool.name: bench.model(tool, photos).stat().st_size for tool in tools}
    shares = {tool.name: sizes[tool.name] / sizes[EIGEN.name] for tool in (CLASSIC, ROBUST)}
    return Result(
        f"a model of {count(photos)} ORL photos",
        [{"Tool": name, "Size": megabytes(size)} for name, size in sizes.items()],
        [
            Target(f"{name}: at most a third of {EIGEN.name}'s", f"{share:.2f}", share <= 1 / 3)
            for name, share in shares.items()
        ],
    )


ROWS = {"model-size": model_size}
