"""`watch`, on a film of a door that is made from faces96."""

from collections.abc import Iterator
from functools import partial

from scripts.benchmarks.bench import Bench
from scripts.benchmarks.report import compared
from scripts.benchmarks.timing import run
from scripts.benchmarks.tools import EIGENFACES, LBPH_HAAR, ROBUST, peer
from scripts.measure import films


def watch(bench: Bench) -> Iterator[str]:
    seconds = 1 if bench.quick else 20
    for tool in ROBUST, LBPH_HAAR:
        bench.train(tool, bench.protocol("faces96-approach", "train"))
    scenes = films.door(films.people_of(bench.public("data/faces96")), seconds)
    video = films.write(films.film(scenes, seconds), bench.scratch / "door.mp4")
    ours = partial(run, [EIGENFACES, "watch", bench.model(ROBUST), video, "--json"])
    theirs = partial(run, [*peer("every_frame"), bench.model(LBPH_HAAR), video])
    runs = bench.in_turns({ROBUST.name: ours, f"{LBPH_HAAR.name} on every frame": theirs})
    speed, visits = seconds / runs[ROBUST.name].seconds, runs[ROBUST.name].output.splitlines()
    result = f"{speed:.1f}× real time; {len(visits)} visits of {len(scenes)}"
    job = f"`watch` {seconds} s of 720p at {films.RATE} frames a second"
    yield compared(job, runs, {ROBUST.name: result})
