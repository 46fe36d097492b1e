"""One camera-sized JPEG at a time, against 1,000 people."""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from subprocess import PIPE

import httpx
import numpy as np
import psutil
from PIL import Image

import eigenfaces
from scripts.benchmarks.bench import Bench, PhotoList
from scripts.benchmarks.peers import opencv
from scripts.benchmarks.report import compared, line, megabytes
from scripts.benchmarks.timing import RowError, Run, call
from scripts.benchmarks.tools import EIGENFACES, LBPH_HAAR, ROBUST


def from_python(bench: Bench) -> Iterator[str]:
    gallery, frames = _crowd(bench)
    ours = eigenfaces.train(gallery.paths, gallery.names)
    theirs = opencv.train(gallery.paths, gallery.names, "lbph-haar")
    calls = {
        ROBUST.name: lambda: [ours.identify(path)[0].candidates[0].name for path in frames.paths],
        LBPH_HAAR.name: lambda: opencv.identify(theirs, frames.paths, "lbph-haar"),
    }
    scores = {name: frames.accuracy(work(), gallery) for name, work in calls.items()}
    runs = {
        name: Run(call(work, bench.repeats).seconds / len(frames.paths))
        for name, work in calls.items()
    }
    yield compared(f"Python: `identify` a 640×480 JPEG, {gallery.total} people", runs, scores)


def from_the_server(bench: Bench) -> Iterator[str]:
    gallery, frames = _crowd(bench)
    bench.train(ROBUST, gallery)
    bodies = [Path(path).read_bytes() for path in frames.paths] * 20
    command = [EIGENFACES, "serve", bench.model(ROBUST), "--port", "0", "--no-open"]
    times, sizes = [], []
    with psutil.Popen(command, stdout=PIPE, stderr=PIPE, text=True) as server:
        try:
            if not (url := httpx.URL(server.stdout.readline().strip())).port:
                raise RowError(f"the server did not start: {server.stderr.read().strip()}")
            headers = {"Authorization": f"Bearer {url.params['token']}"}
            with httpx.Client(headers=headers, timeout=60, trust_env=False) as client:
                for body in bodies:
                    start = time.perf_counter()
                    client.post(url.join("/api/identify"), content=body).raise_for_status()
                    times.append(time.perf_counter() - start)
                    sizes.append(server.memory_info().rss)
        finally:
            server.terminate()
    tenths = np.median(np.split(np.array(sizes), 10), axis=1)
    growth = f"grew {megabytes(tenths[-1] - tenths[1])}"  # the first fills caches and thread pools
    job = f"`serve`: one of {len(bodies):,} requests to identify, {gallery.total} people"
    yield line(job, Run(statistics.median(times), max(sizes)), growth)


def _crowd(bench: Bench) -> tuple[PhotoList, PhotoList]:
    """One photo each of 1,000 people, and a second one of 50 as a 640×480 JPEG."""
    photos = defaultdict(list)
    for path, person in bench.photos("data/lfw-test"):
        photos[person].append(path)
    people = sorted(photos, key=lambda person: -len(photos[person]))[:1000]
    frames = []
    for person in people[: 5 if bench.quick else 50]:
        square = Image.open(photos[person][1]).convert("RGB").resize((480, 480))
        wide = np.pad(np.asarray(square), ((0, 0), (80, 80), (0, 0)), "reflect")
        Image.fromarray(wide).save(path := f"{bench.scratch / person}.jpg", quality=90)
        frames.append((path, person))
    gallery = [(photos[person][0], person) for person in people]
    return bench.listed("crowd", gallery), bench.listed("frames", frames)
