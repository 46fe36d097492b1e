"""What a row reports, how it is judged, and its Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from benchmarks.measure import Timing

Line = dict[str, str]  # a cell for each column that it fills

COLUMNS = ("Row", "Work", "Tool", "Time", "Range", "× ours", "Peak memory", "Size", "Result")
VERDICTS = {True: "yes", False: "**no**", None: "not known"}


@dataclass(frozen=True)
class Target:
    wanted: str
    measured: str
    met: bool | None  # None where a capped time cannot settle it


@dataclass(frozen=True)
class Result:
    work: str
    lines: Sequence[Line]
    targets: Sequence[Target] = field(default_factory=list)


def compared(timings: dict[str, Timing], results: dict[str, str] | None = None) -> list[Line]:
    """A line for each tool, with its time as a multiple of the first one's."""
    ours, *_ = timings.values()
    lines = []
    for name, timing in timings.items():
        line = {"Tool": name, **timed(timing), "Result": (results or {}).get(name, "")}
        if timing is not ours:
            line["× ours"] = _ratio(timing, ours)
        lines.append(line)
    return lines


def timed(timing: Timing) -> Line:
    bound = "at least " * timing.capped
    times = [run.seconds for run in timing.runs]
    return {
        "Time": bound + duration(timing.seconds),
        "Range": f"{duration(min(times))} to {duration(max(times))}" if times[1:] else "one run",
        "Peak memory": bound + megabytes(timing.peak),
    }


def faster(timings: dict[str, Timing], factor: float, *peers: str, wanted: str = "") -> Target:
    """The first tool is to be `factor` times as fast as the fastest of `peers`."""
    ours, *_ = timings.values()
    best = min((timings[peer] for peer in peers), key=lambda timing: timing.seconds)
    reached = best.seconds >= factor * ours.seconds
    rival = f"the faster of {' and '.join(peers)}" if peers[1:] else peers[0]
    return Target(
        wanted or f"{factor:g}× as fast as {rival}",
        _ratio(best, ours),
        None if best.capped and not reached else reached,
    )


def within(timings: dict[str, Timing], factor: float, other: str) -> Target:
    """The first tool is to take at most `factor` times as long as the `other`."""
    ours, *_ = timings.values()
    ratio = ours.seconds / timings[other].seconds
    return Target(f"at most {factor:g}× the time of {other}", f"{ratio:.2f}×", ratio <= factor)


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.{0 if abs(size) >= 20e6 else 1}f} MB"


def _ratio(theirs: Timing, ours: Timing) -> str:
    return f"{'at least ' * theirs.capped}{theirs.seconds / ours.seconds:.2f}×"


def markdown(results: dict[str, Result], judge: bool) -> str:
    """One table, without the columns that no row fills. Targets belong to a row, not to a line."""
    lines = []
    for name, result in results.items():
        heading = [{"Row": f"`{name}`", "Work": result.work}]
        targets = [
            {
                "Target": target.wanted,
                "Measured": target.measured,
                "Met": VERDICTS[target.met] if judge else "not judged",
            }
            for target in result.targets
        ]
        for start, middle, end in zip_longest(heading, result.lines, targets, fillvalue=Line()):
            lines.append({**start, **middle, **end})
    every = (*COLUMNS, "Target", "Measured", "Met")
    columns = [column for column in every if any(line.get(column) for line in lines)]
    rows = [columns, ["---"] * len(columns)]
    rows += [[line.get(column, "").replace("|", "\\|") for column in columns] for line in lines]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
