"""Frames that come at their own pace, from a camera on this machine or on the network."""

import math
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from datetime import datetime

import cv2
import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.video.addresses import address_to_open, without_secrets
from eigenfaces.video.capture import (
    BlankCheck,
    Geometry,
    ffmpeg_capture,
    grey_and_rgb,
    silence_opencv,
    stated_rate,
)
from eigenfaces.video.frames import GAP, Frame, Silence, warn

# In seconds:
_STALL = 5.0  # without a frame, after which a camera has failed
_CONNECTING = 15.0  # at most. A stream starts at a key frame, and those may be ten seconds apart.
_PROBING = 4.0  # for which FFmpeg may study a stream before its first frame
_RECONNECT_AFTER = 0.5
_REREAD_AFTER = 0.02
_POLL = 0.2  # how soon a watch notices that it is to stop, while no frame comes
_LETTING_GO = 1.0  # for the reader; one that is stuck in a read ends by itself later

_BACKLOG = 4  # frames that may wait, so that one slow search loses none
_BLANK_FRAMES = 100  # after which a camera should have shown something
# Neither playlists, which name other addresses, nor the files of this machine.
_STREAM_OPTIONS = (
    "format_whitelist;rtsp,mpjpeg,mjpeg,jpeg_pipe,mpegts,flv,matroska,mov,ogg,asf,h264,hevc"
    "|protocol_whitelist;http,tcp,rtp,udp|rtsp_flags;prefer_tcp"
    f"|analyzeduration;{round(1e6 * _PROBING)}"
)
_TIMEOUTS = (
    *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(1000 * _CONNECTING)),
    *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(1000 * _STALL)),
)

# BGR pixels, how to show them, and the stated frames a second. None is a read that failed.
_Picture = tuple[np.ndarray, Geometry, float]
_Pictures = Generator[_Picture | None]
LiveFrames = Generator[Frame | Silence]


def camera_frames(number: int) -> LiveFrames:
    """Ends, with a warning, once the camera has failed for some seconds."""
    if not 0 <= number < 100:  # OpenCV reads the hundreds as the code of a driver
        raise InputError(f"a camera's number is from 0 to 99, not {number}")
    silence_opencv()
    capture = cv2.VideoCapture(number)  # here, as macOS asks for permission only on the main thread
    yield from _newest(_camera_pictures(capture, number), f"camera {number}")


def network_frames(address: str) -> LiveFrames:
    """Once a frame has come, the stream is reconnected for as long as it is watched."""
    shown = without_secrets(address)
    return _newest(_network_pictures(address_to_open(address), shown), shown)


def _camera_pictures(capture: cv2.VideoCapture, number: int) -> _Pictures:
    try:
        count = yield from _pictures_of(capture, at_first=_STALL, then=_STALL)
    finally:
        capture.release()
    if not count:
        raise InputError(
            f"camera {number}: gives no picture; check that it is plugged in, "
            "that no other program has it, and that you may use it"
        )


def _network_pictures(address: str, shown: str) -> _Pictures:
    has_worked = False
    while True:
        with ffmpeg_capture(address, _STREAM_OPTIONS, _TIMEOUTS) as capture:
            stated = capture.get(cv2.CAP_PROP_FRAME_COUNT)
            count = yield from _pictures_of(capture, at_first=_CONNECTING, then=_RECONNECT_AFTER)
        if not (has_worked := has_worked or count > 0):
            raise InputError(
                f"{shown}: gives no picture; check the address, the user and the password, "
                "and that it is a stream and not a page or a playlist"
            )
        if count > 1 and math.isclose(count, stated, abs_tol=1):  # it would repeat for ever
            raise InputError(
                f"{shown}: a recording, not a live stream; download it, and watch that"
            )
        yield None
        time.sleep(_RECONNECT_AFTER)


def _pictures_of(
    capture: cv2.VideoCapture, at_first: float, then: float
) -> Generator[_Picture | None, None, int]:
    """Until reads have failed for so many seconds. Returns the number of pictures."""
    geometry, rate = Geometry.of(capture), stated_rate(capture)
    count, last = 0, time.monotonic()
    while True:
        is_read, pixels = capture.read()
        if is_read:
            yield pixels, geometry, rate
            count, last = count + 1, time.monotonic()
        elif not capture.isOpened() or time.monotonic() - last > (then if count else at_first):
            return count
        else:
            yield None
            time.sleep(_REREAD_AFTER)


def _newest(pictures: _Pictures, name: str) -> LiveFrames:
    """Frames timed by their arrival, and a warning for each break in them."""
    start, last, has_warned, blank, count = math.nan, math.nan, False, BlankCheck(), 0
    with closing(_Reader(pictures)) as reader:
        for arrival in reader:
            now = time.perf_counter()
            if arrival is None:
                if now - last > GAP and not has_warned:
                    warn(f"{name}: its picture is lost; trying again")
                    has_warned = True
                yield Silence(now - start if count else 0)
                continue
            last, clock, (pixels, geometry, rate) = arrival
            start, count, has_warned = start if count else last, count + 1, False
            blank.add(pixels)
            if count == _BLANK_FRAMES and blank.fault:
                warn(f"{name}: {blank.fault}")
            yield Frame(last - start, *grey_and_rgb(geometry.shown(pixels)), rate, clock)
    warn(f"{name}: stopped after {last - start:.1f} seconds")


class _Reader:
    """A thread that takes each picture as it comes, so that none grows old in a buffer."""

    def __init__(self, pictures: _Pictures) -> None:
        self._waiting: deque[tuple[float, datetime, _Picture]] = deque(maxlen=_BACKLOG + 1)
        self._news = threading.Condition()
        self._is_over = False
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._read, args=[pictures], daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[tuple[float, datetime, _Picture] | None]:
        """Pictures with their times, or None while none comes. Skips to the newest when behind."""
        while True:
            with self._news:
                self._news.wait_for(lambda: self._waiting or self._is_over, _POLL)
                if self._is_over and not self._waiting:
                    break
                if len(self._waiting) > _BACKLOG:
                    self._waiting = deque([self._waiting[-1]], self._waiting.maxlen)
                arrival = self._waiting.popleft() if self._waiting else None
            yield arrival
        if self._error:
            raise self._error

    def close(self) -> None:
        self._is_over = True
        self._thread.join(_LETTING_GO)

    def _read(self, pictures: _Pictures) -> None:
        try:
            with closing(pictures):
                for picture in pictures:
                    if self._is_over:
                        break
                    if picture:
                        times = time.perf_counter(), datetime.now().astimezone()
                        with self._news:
                            self._waiting.append((*times, picture))
                            self._news.notify()
        except BaseException as error:
            self._error = error
        with self._news:
            self._is_over = True
            self._news.notify()
