"""`watch`, on a film and on a mock camera."""

import csv
import json
import os
import shutil
import signal
from datetime import datetime
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

import eigenfaces
from eigenfaces.video.votes import Votes
from eigenfaces.video.watch import frames_of
from scripts.measure.films import Scene, film, write

SIZE, RATE = (320, 200), 10
NAME = "=1+1"

# Shows the film's frames, each when the last was seen, says so, and then keeps showing the last.
MOCK_CAMERA = """
import cv2, threading, time
from eigenfaces import Tracker
seen, see = threading.Semaphore(), Tracker.see
Tracker.see = lambda *arguments: (see(*arguments), time.sleep(0.02), seen.release())[0]
real = cv2.VideoCapture
class Camera:
    def __init__(self):
        self.film, self.count = real("door.avi"), 0
        self.get, self.release, self.isOpened = self.film.get, self.film.release, lambda: True
    def read(self):
        seen.acquire(timeout=60)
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
        (["door.avi", "--snapshots", "empty.mp4"], "not a folder"),
        (["door.avi", "--csv", "rtsp://ann:secret@door/"], "rtsp://door: an address goes"),
        (["door.avi", "--annotate", "door.avi"], "also an input"),
        (["door.avi", "--annotate", "empty.mp4"], "left alone"),
        (["door.avi", "--csv", "empty.mp4"], "left alone"),
        (["door.avi", "--csv", "a.mp4", "--annotate", "a.mp4"], "two outputs"),
    ],
)
def test_a_refusal_touches_no_file(command, arguments, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert command("watch", "team.model", *arguments).refused(words)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_stopping_a_camera_keeps_the_log_and_the_video(process, stop):
    outputs = "--json", "--csv", "visits.csv", "--annotate", "seen.mp4"
    handler = f"import signal; signal.signal(signal.{stop}, signal.SIG_DFL)"  # as in a terminal
    running = process("watch", "team.model", "0", *outputs, before=handler + MOCK_CAMERA)
    lines = list(takewhile("shown\n".__ne__, running.stdout))
    running.send_signal(getattr(signal, stop))
    lines += running.stdout.readlines()
    assert running.wait() == 130
    assert [json.loads(line)["name"] for line in lines] == [NAME, None]
    assert [row[0] for row in rows("visits.csv")] == ["name", f"'{NAME}", ""]
    assert len(list(frames_of("seen.mp4"))) > 3
    assert running.stderr.read().count("\n") == 1  # that it is watching


def watched(process, *options):
    running = process("watch", "team.model", "0", *options, before=MOCK_CAMERA)
    return running, list(takewhile("shown\n".__ne__, running.stdout))


def test_a_cameras_log_outlasts_restarts_and_a_kill(process, command):
    for _ in range(2):
        running, _ = watched(process, "--csv", "visits.csv", "--json")
        running.terminate()
        running.communicate()
    earlier = rows("visits.csv")
    assert [row[0] for row in earlier] == ["name", *[f"'{NAME}", ""] * 2]
    assert earlier[0][-2:] == ["start_time", "end_time"]
    times = [datetime.fromisoformat(row[-2]) for row in earlier[1:]]
    assert times == sorted(times) and times[-1] < datetime.now().astimezone()

    running, printed = watched(process, "--csv", "visits.csv", "--json")
    visit = json.loads(printed[0] if printed else running.stdout.readline())
    running.kill()
    running.communicate()
    assert rows("visits.csv")[:-1] == earlier and rows("visits.csv")[-1][-1] == visit["end_time"]
    assert command("watch", "team.model", "door.avi", "--csv", "visits.csv").refused("left alone")


def test_a_closed_pipe_ends_the_watch_and_loses_no_row(process):
    quiet = MOCK_CAMERA.replace('print("shown", flush=True)', "pass")
    running = process("watch", "team.model", "0", "--events", "--csv", "visits.csv", before=quiet)
    running.stdout.close()
    assert running.wait() == 141
    assert rows("visits.csv")[1][0] == f"'{NAME}"


def test_a_cameras_recording_is_not_replaced(command):
    command("watch", "team.model", "door.avi", "--annotate", "seen.mp4")
    assert command("watch", "team.model", "0", "--annotate", "seen.mp4").refused("made again")


def test_events_and_snapshots_that_add_takes(command):
    events = command("watch", "team.model", "door.avi", "--events", "--snapshots", "seen").records
    assert list(events[0]) == ["event", "visit", "name", "seconds", "time", "snapshot"]
    assert [tuple(event.values())[:5] for event in events] == [
        ("arrive", 1, NAME, 0, None),
        ("leave", 1, NAME, 0.9, None),
        ("arrive", 2, None, 1, None),
        ("leave", 2, None, 1.9, None),
    ]
    known, _, stranger, _ = snapshots = [Path(event["snapshot"]) for event in events]
    assert all(path.stat().st_mode & 0o077 == 0 for path in [*snapshots, Path("seen")])
    assert known.parent.name == NAME
    stranger.parent.rename("seen/postman")
    assert command("add", "team.model", "seen").status == 0
    visits = command("watch", "team.model", "door.avi", "--json", "--snapshots", "seen").records
    assert [visit["name"] for visit in visits] == [NAME, "postman"]
    assert len(list(known.parent.iterdir())) >= 2  # the first run's is still there


def test_snapshots_move_when_the_verdict_changes(command, monkeypatch):
    """Named for the first six frames of the ten, and then by nobody."""
    monkeypatch.setattr(Votes, "name", property(lambda votes: NAME if votes.frames < 7 else None))
    events = command("watch", "team.model", "door.avi", "--events", "--snapshots", "seen").records
    assert [event["name"] for event in events if event["visit"] == 1] == [NAME, None]
    assert all(folder.name.startswith("unknown_") for folder in Path("seen").iterdir())
    assert Path(events[1]["snapshot"]).is_file()
