"""A mock camera, which gives a picture when the test says so."""

import threading
from queue import Empty, Queue

import cv2
import numpy as np
import pytest

from eigenfaces.errors import InputError
from eigenfaces.video.frames import Frame, VideoWarning
from eigenfaces.video.watch import frames_of


class Camera:
    """Stands in for cv2.VideoCapture. A picture is a grey level, and None is a failed read."""

    def __init__(self):
        self.levels, self.is_released, self.reads = Queue(), False, 0

    def open(self, number):
        self.opened_on = threading.current_thread()
        return self

    def show(self, *levels):
        for level in levels:
            self.levels.put(level)

    def read(self):
        self.reads += 1
        try:
            level = self.levels.get_nowait()
        except Empty:
            level = None
        return level is not None, np.full((8, 8, 3), level or 0, np.uint8)

    def isOpened(self):
        return True

    def get(self, _):
        return 0

    def release(self):
        self.is_released = True


@pytest.fixture
def camera(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", (camera := Camera()).open)
    monkeypatch.setattr("eigenfaces.video.live._STALL", 120)
    return camera


def next_frame(frames):
    return next(frame for frame in frames if isinstance(frame, Frame))


def test_it_is_opened_on_the_callers_thread_timed_by_the_clock_and_let_go(camera, until):
    camera.show(1, 2)
    frames = frames_of(0)
    first, second = next_frame(frames), next_frame(frames)
    assert first.seconds == 0 < second.seconds and first.time <= second.time
    assert camera.opened_on is threading.current_thread()
    frames.close()
    assert until(lambda: camera.is_released)


@pytest.mark.parametrize("failure", [1, 30])
def test_a_failed_read_is_passed_over(camera, failure):
    frames = frames_of(0)
    for level in range(1, 41):
        camera.show(*[None] * (level == failure), level)
        assert next_frame(frames).image[0, 0] == level
    frames.close()


def test_a_slow_watcher_gets_the_newest_frame(camera, until):
    camera.show(1)
    next_frame(frames := frames_of(0))
    camera.show(*range(2, 51))
    until(camera.levels.empty)
    reads = camera.reads
    until(lambda: camera.reads > reads)
    assert next_frame(frames).image[0, 0] == 50
    frames.close()


def test_a_camera_that_fails_for_good_says_so(camera, monkeypatch):
    monkeypatch.setattr("eigenfaces.video.live._STALL", 0)
    with pytest.raises(InputError, match="camera 0: gives no picture"):
        list(frames_of(0))
    camera.show(1, 2, 3)
    with pytest.warns(VideoWarning, match="camera 1: stopped"):
        assert sum(isinstance(frame, Frame) for frame in frames_of(1)) == 3
    with pytest.raises(InputError, match="from 0 to 99"):
        list(frames_of(2024))
