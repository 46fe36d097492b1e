"""`watch`, on a film and on a mock camera."""

import csv
import json
import os
import shutil
import signal
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

import eigenfaces
from eigenfaces.video.reading import frames_of
from scripts.measure.films import Scene, film, write

SIZE, RATE = (320, 200), 10
NAME = "=1+1"

# Shows the film's frames, says so, and then keeps showing the last.
MOCK_CAMERA = """
import cv2, sys, time
real = cv2.VideoCapture
class Camera:
    def __init__(self):
        self.film, self.count = real("door.avi"), 0
        self.get, self.release = self.film.get, self.film.release
    def read(self):
        time.sleep(0.02)
        self.count += 1
        if self.count <= 20:
            self.last = self.film.read()
        elif self.count == 30:
            print("shown", flush=True)
        return self.last
cv2.VideoCapture = lambda source, *more: Camera() if source == 0 else real(source, *more)
"""


@pytest.fixture(scope="module")
def files(orl, tmp_path_factory):
    """A known person for a second, and then a stranger."""
    folder = tmp_path_factory.mktemp("watch")
    paths, names = orl(range(1, 5))
    eigenfaces.train(paths, [NAME if n == "s2" else n for n in names]).save(folder / "team.model")
    known, stranger = orl([2, 25], [6])[0]
    scenes = [Scene(NAME, [known], 0, 1), Scene("stranger", [stranger], 1, 2)]
    write(film(scenes, 2, SIZE, RATE), folder / "door.avi", RATE, "MJPG")
    write(film([], 0.5, SIZE, RATE), folder / "empty.mp4", RATE)
    return folder


@pytest.fixture(autouse=True)
def here(files, tmp_path, monkeypatch):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def rows(path):
    return list(csv.reader(Path(path).read_text().splitlines()))


def test_the_table(command):
    status, out, err = command("watch", "team.model", "door.avi")
    header, known, stranger = (line.split() for line in out.splitlines())
    assert header == ["start", "end", "frames", "distance", "name"]
    assert known[:3] + known[4:] == ["0:00:00.0", "0:00:00.9", "10", NAME]
    assert stranger[:3] + stranger[4:] == ["0:00:01.0", "0:00:01.9", "10", "(unknown)"]
    assert (status, err) == (0, "2 visits: 1 by 1 known person, 1 unknown.\n")


def test_json_and_csv_hold_what_the_library_gives(command):
    outcome = command("watch", "team.model", "door.avi", "--json", "--csv", "visits.csv")
    visits = list(eigenfaces.load("team.model").watch("door.avi"))
    assert outcome.records == [visit.to_json() for visit in visits]
    assert rows("visits.csv") == [
        list(outcome.records[0]),
        [f"'{NAME}", "0.0", "0.9", "10", str(visits[0].distance)],
        ["", "1.0", "1.9", "10", str(visits[1].distance)],
    ]
    assert rows("visits.csv")[0] == ["name", "start", "end", "frames", "distance"]


def test_a_film_without_a_face(command):
    outcome = command("watch", "team.model", "empty.mp4", "--csv", "visits.csv")
    assert outcome == (0, "", "No face was seen.\n")
    assert len(rows("visits.csv")) == 1


def test_the_annotated_copy_marks_known_people_and_strangers_differently(command):
    for _ in range(2):
        assert command("watch", "team.model", "door.avi", "--annotate", "seen.mp4").status == 0
    plain, drawn = (
        np.array([frame.original for frame in frames_of(path)], int)
        for path in ("door.avi", "seen.mp4")
    )
    assert plain.shape == drawn.shape
    known, stranger = (
        drawn[at][np.abs(drawn[at] - plain[at]).max(axis=2) > 60].mean(axis=0) for at in (5, 15)
    )
    assert (known.argmax(), stranger.argmax()) == (1, 0)  # green, and orange


def test_a_cut_file_gives_its_visits_and_one_line(process):
    os.truncate("door.avi", os.path.getsize("door.avi") * 8 // 10)
    running = process("watch", "team.model", "door.avi", "--json")
    out, err = running.communicate()
    assert [json.loads(line)["name"] for line in out.splitlines()][:2] == [NAME, None]
    assert err.startswith("eigenfaces: door.avi: cut short; only its first 1.")
    assert (err.count("\n"), running.returncode) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["gone.mp4", "--csv", "new.csv", "--annotate", "new.mp4"], "gone.mp4: no such file"),
        (["team.model"], "not a video"),
        (["door.avi", "--annotate", "door.avi"], "also an input"),
        (["door.avi", "--annotate", "empty.mp4"], "left alone"),
        (["door.avi", "--csv", "empty.mp4"], "left alone"),
        (["door.avi", "--csv", "a.mp4", "--annotate", "a.mp4"], "both"),
    ],
)
def test_a_refusal_touches_no_file(command, arguments, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert command("watch", "team.model", *arguments).refused(words)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_a_camera_keeps_the_log_and_the_video(process, stop):
    outputs = "--json", "--csv", "visits.csv", "--annotate", "seen.mp4"
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    running = process("watch", "team.model", "0", *outputs, before=handler + MOCK_CAMERA)
    lines = list(takewhile("shown\n".__ne__, running.stdout))
    running.send_signal(stop)
    lines += running.stdout.readlines()
    assert running.wait() == 130
    assert [json.loads(line)["name"] for line in lines] == [NAME, None]
    assert [row[0] for row in rows("visits.csv")] == ["name", f"'{NAME}", ""]
    assert len(list(frames_of("seen.mp4"))) > 3
    assert running.stderr.read().count("\n") == 1  # that it is watching
