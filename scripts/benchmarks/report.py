"""The Markdown of docs/speed.md: the machine, and the lines of the table."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import psutil
from threadpoolctl import threadpool_info

from scripts.benchmarks.timing import Run

PACKAGES = ("numpy", "scipy", "numba", "opencv-contrib-python-headless", "scikit-learn")
HEADER = "| Job | Time | Memory | Result | Other tools |\n| --- | --- | --- | --- | --- |"


def machine() -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else None
    kernels = {
        f"{pool['internal_api']} ({pool.get('architecture')}, {pool['num_threads']} threads)"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    software = [f"{package} {version(package)}" for package in PACKAGES] + sorted(kernels)
    return (
        f"- Hardware: {named[1] if named else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}; "
        f"load {os.getloadavg()[0]:.1f} at the start\n"
        f"- Software: Python {platform.python_version()}, {', '.join(software)}"
    )


def compared(job: str, runs: dict[str, Run], results: dict[str, str]) -> str:
    """The first tool is ours. Each other's time is also given as a multiple of it."""
    (name, ours), *peers = runs.items()
    others = []
    for peer, run in peers:
        ratio = run.seconds / ours.seconds
        time = f"{peer}: {duration(run.seconds)} ({ratio:.{2 if ratio < 10 else 0}f}×)"
        others.append(f"{time}, {results[peer]}" if peer in results else time)
    return line(job, ours, results.get(name, ""), "<br>".join(others))


def line(job: str, run: Run, result: str = "", others: str = "") -> str:
    memory = megabytes(run.peak) if run.peak else ""
    return f"| {job} | {duration(run.seconds)} | {memory} | {result} | {others} |"


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.{0 if abs(size) >= 20e6 else 1}f} MB"


def file_size(path: Path) -> str:
    return f"file {megabytes(path.stat().st_size)}"
