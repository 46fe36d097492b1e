"""`watch`, on a film of a door that is made from faces96."""

import json
import sys

from benchmarks.bench import Bench
from benchmarks.results import Line, compared
from benchmarks.tools import EIGENFACES, LBPH_HAAR, ROBUST

from scripts.measure import films


def watch(bench: Bench) -> list[Line]:
    seconds = 1 if bench.quick else 20
    gallery, _ = bench.protocol("faces96-approach")
    scenes = films.door(films.people_of(bench.public("data", "faces96")), seconds)
    video = films.write(films.film(scenes, seconds), bench.scratch / "door.mp4")
    ours, theirs = (bench.model(tool, gallery) for tool in (ROBUST, LBPH_HAAR))
    script = [sys.executable, "-m", "benchmarks.peers.every_frame"]
    timings = bench.time_commands(
        {
            ROBUST.name: [EIGENFACES, "watch", ours, video, "--json"],
            f"{LBPH_HAAR.name} on every frame": [*script, theirs, video],
        }
    )
    timing = timings[ROBUST.name]
    visits = list(map(json.loads, timing.output.splitlines()))
    result = f"{seconds / timing.seconds:.1f}× real time; {len(visits)} visits of {len(scenes)}"
    job = f"`watch` {seconds} s of 720p at {films.RATE} frames a second"
    return [compared(job, timings, {ROBUST.name: result})]


ROWS = {"watch": watch}
