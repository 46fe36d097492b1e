"""`serve`, with the people and the 640×480 photos of `camera-photo`.

The client, or headless Chromium with a camera that plays a file at 30 frames a second, shares the
machine with the server. Memory is the server's.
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
from urllib.parse import parse_qs, urlsplit

import numpy as np
import psutil
from benchmarks.bench import FRAME, Bench, count, paths_in
from benchmarks.measure import RowError
from benchmarks.results import Line, duration, megabytes
from benchmarks.tools import EIGENFACES, ROBUST, accuracy
from PIL import Image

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


def requests(bench: Bench) -> list[Line]:
    gallery, frames = bench.crowd()
    photos = [(str(path), path.read_bytes()) for path in paths_in(frames)]
    total = 50 if bench.quick else 1000
    times, sizes, answers = [], [], []
    with (
        serving(bench.model(ROBUST, gallery)) as (url, server),
        closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection,
    ):
        headers = {"Authorization": f"Bearer {parse_qs(urlsplit(url).query)['token'][0]}"}
        for number in range(total):
            path, body = photos[number % len(photos)]
            began = time.perf_counter()
            connection.request("POST", "/api/identify", body, headers)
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
    job = f"`serve`: one of {total:,} requests to identify, {count(gallery)} people"
    result = f"{accuracy(answers, gallery, frames)}; grew {megabytes(growth)}"
    return [Line(job, duration(statistics.median(times)), megabytes(max(sizes)), result)]


def live(bench: Bench) -> list[Line]:
    from playwright.sync_api import Error, sync_playwright

    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (program := next(filter(None, programs), None)):
        raise RowError("no Chromium was found on PATH")
    gallery, frames = bench.crowd()
    video = bench.scratch / "camera.y4m"
    _film(paths_in(frames), video)
    flags = [*CHROMIUM_FLAGS.split(), f"--use-file-for-fake-video-capture={video}"]
    spell = 1000 if bench.quick else 3000  # milliseconds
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
    rate = float(np.median(answered / seconds))
    job = "`serve`: a frame of the live camera"
    return [Line(job, duration(1 / rate), megabytes(memory), f"{rate:.1f} a second")]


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


ROWS = {"web-live": live, "web-requests": requests}
