"""The web page

`eigenfaces serve` with the people and the 640×480 photos of `warm-photo`. The client, or headless
Chromium with a camera that plays a file at 30 frames a second, shares the machine with the server.
Memory is the server's.
"""

import http.client
import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
from PIL import Image

from benchmarks.bench import FRAME, Bench, count, paths_in
from benchmarks.measure import RowError, Run
from benchmarks.results import Result, Target, duration, megabytes, timed
from benchmarks.tools import EIGENFACES, ROBUST, accuracy

FLAT = 10e6  # bytes of growth that still count as none
CHROMIUM_FLAGS = (
    "--disable-background-networking --disable-component-update --disable-gpu --disable-quic "
    "--disable-sync --use-fake-device-for-media-stream --use-fake-ui-for-media-stream"
)


@contextmanager
def serving(model: Path) -> Iterator[tuple[str, psutil.Process]]:
    command: list[str | Path] = [EIGENFACES, "serve", model, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            if not (url := server.stdout.readline().strip()):
                raise RowError("the server did not start")
            yield url, psutil.Process(server.pid)
        finally:
            server.terminate()


def start(bench: Bench) -> Result:
    model = bench.model(ROBUST, bench.crowd()[0])

    def job() -> Run:
        began = time.perf_counter()
        with serving(model) as (_, server):
            return Run(time.perf_counter() - began, server.memory_info().rss)

    return Result("until it prints its address", [timed(bench.in_turns({"": job})[""])])


def requests(bench: Bench) -> Result:
    gallery, frames = bench.crowd()
    photos = [(str(path), path.read_bytes()) for path in paths_in(frames)]
    total = 50 if bench.quick else 5000
    times, sizes, answers = [], [], []
    with (
        serving(bench.model(ROBUST, gallery)) as (url, server),
        closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection,
    ):
        for number in range(total):
            path, body = photos[number % len(photos)]
            began = time.perf_counter()
            connection.request("POST", "/api/identify", body)
            response = connection.getresponse()
            faces = json.load(response)
            times.append(time.perf_counter() - began)
            if response.status != 200:
                raise RowError(f"the server answered {response.status}: {faces}")
            answers.append((path, faces[0]["candidates"][0]["name"]))
            sizes.append(server.memory_info().rss)
    # Medians of the second and the last tenth: the first fills caches and thread pools.
    tenth = total // 10
    growth = statistics.median(sizes[-tenth:]) - statistics.median(sizes[tenth : 2 * tenth])
    line = {
        "Time": duration(statistics.median(times)),
        "Peak memory": megabytes(max(sizes)),
        "Result": f"{total / sum(times):.1f} a second; {accuracy(answers, gallery, frames)}",
    }
    wanted = f"flat memory, taken as under {FLAT / 1e6:g} MB of growth after the first tenth"
    return Result(
        f"{total:,} × `POST /api/identify`, one at a time; {count(gallery)} people",
        [line],
        [Target(wanted, megabytes(growth), growth < FLAT)],
    )


def live(bench: Bench) -> Result:
    from playwright.sync_api import Error, sync_playwright

    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (program := next(filter(None, programs), None)):
        raise RowError("no Chromium was found on PATH")
    gallery, frames = bench.crowd()
    video = bench.scratch / "camera.y4m"
    _film(paths_in(frames), video)
    flags = [*CHROMIUM_FLAGS.split(), f"--use-file-for-fake-video-capture={video}"]
    spell = 1000 if bench.quick else 5000  # milliseconds
    marks = []
    with serving(bench.model(ROBUST, gallery)) as (url, server), sync_playwright() as driver:
        try:
            with driver.chromium.launch(executable_path=program, args=flags) as chromium:
                page = chromium.new_page(viewport={"width": 1280, "height": 800})
                page.goto(url)
                page.click("#watch")
                page.wait_for_selector(".box")
                for _ in range(bench.repeats + 1):
                    page.wait_for_timeout(spell)
                    mark = "rate => [performance.now() / 1000, Number(rate.dataset.frames)]"
                    marks.append(page.eval_on_selector("#frame-rate", mark))
        except Error as error:
            raise RowError(error.message.partition("\n")[0]) from error
        memory = server.memory_info().rss
    seconds, answered = np.diff(marks, axis=0).T
    rates = answered / seconds
    rate = float(np.median(rates))
    return Result(
        f"the live camera; {count(gallery)} people",
        [
            {
                "Range": f"{rates.min():.1f} to {rates.max():.1f}",
                "Peak memory": megabytes(memory),
                "Result": f"{rate:.1f} frames a second",
            }
        ],
        [Target("15 frames a second", f"{rate:.1f}", rate >= 15)],
    )


def _film(photos: list[Path], video: Path) -> None:
    """Write a Y4M file that shows each photo for a fifth of a second."""
    with video.open("wb") as file:
        file.write(b"YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420jpeg\n" % FRAME)
        for photo in photos:
            with Image.open(photo) as image:
                luma, *chroma = image.convert("YCbCr").split()
            planes = [luma.point(lambda level: 16 + level * 219 // 255)]  # video's range
            planes += [plane.reduce(2) for plane in chroma]
            file.write((b"FRAME\n" + b"".join(plane.tobytes() for plane in planes)) * 6)


ROWS = {"web-start": start, "web-live": live, "web-requests": requests}
