"""What a row reports, and the one table that shows it."""

from collections.abc import Iterable
from typing import NamedTuple

from benchmarks.measure import Timing


class Line(NamedTuple):
    job: str
    time: str = ""
    memory: str = ""
    result: str = ""
    others: str = ""


def compared(job: str, timings: dict[str, Timing], results: dict[str, str] | None = None) -> Line:
    """The first tool is ours. Each other's time is also given as a multiple of it."""
    results = results or {}
    (name, ours), *peers = timings.items()
    others = []
    for peer, timing in peers:
        bound, ratio = "over " * timing.capped, timing.seconds / ours.seconds
        time = f"{bound}{duration(timing.seconds)} ({ratio:.{2 if ratio < 10 else 0}f}×)"
        others.append(f"{peer}: {', '.join(filter(None, [time, results.get(peer)]))}")
    result = results.get(name, "")
    return Line(job, duration(ours.seconds), megabytes(ours.peak), result, "<br>".join(others))


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.{0 if abs(size) >= 20e6 else 1}f} MB"


HEADER = (Line("Job", "Time", "Memory", "Result", "Other tools"), Line(*["---"] * 5))


def markdown(lines: Iterable[Line]) -> str:
    escaped = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in escaped)
