"""From a video to its visits."""

import math
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import numpy as np

from eigenfaces.decoding.decode import ImageInput
from eigenfaces.decoding.streams import is_one_image
from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, no_progress, one_blas_thread
from eigenfaces.training.state import State
from eigenfaces.video.addresses import is_address
from eigenfaces.video.frames import USUAL_RATE, Frame, Silence
from eigenfaces.video.live import camera_frames, network_frames
from eigenfaces.video.reading import file_frames
from eigenfaces.video.track import InView
from eigenfaces.video.tracking import Tracker
from eigenfaces.video.visits import Event, Visit

type VideoInput = FilePath | int | Iterable[ImageInput | tuple[float, ImageInput]]
OnFrame = Callable[[Frame, list[InView]], None]


def watch(
    state: State,
    video: VideoInput,
    *,
    threshold: float | None = None,
    min_face: int | None = None,
    fps: float = USUAL_RATE,
    on_frame: OnFrame | None = None,
    on_event: Callable[[Event], None] | None = None,
    stop: threading.Event | None = None,
    progress: Progress = no_progress,
) -> Iterator[Visit]:
    """Each visit, as it ends. On Ctrl-C or an error, the visits under way come first.

    `video` is a file, a camera's number or address, or an iterable of images (`fps` of them a
    second) or of (seconds, image) pairs. `on_frame` is called with each frame and the faces in it,
    and `on_event` with each arrival and departure. Setting `stop` ends the watch.
    """
    tracker, frames = Tracker(state, threshold, min_face), frames_of(video, fps, progress)
    return _visits(tracker, frames, on_frame, on_event, stop)


def frames_of(
    video: VideoInput, fps: float = USUAL_RATE, progress: Progress = no_progress
) -> Generator[Frame | Silence]:
    """A file or a camera is let go when this is closed."""
    if not 0 < fps < math.inf:
        raise InputError(f"fps must be more than 0, not {fps}")
    if is_address(video):
        return network_frames(video)
    if isinstance(video, str | os.PathLike):
        return file_frames(video, progress)
    if isinstance(video, int | np.integer):
        return camera_frames(int(video))
    if is_one_image(video):
        raise InputError(
            "a video is a path, a camera's number or address, or an iterable of frames"
        )
    return _given_frames(video, fps)


def _given_frames(images: Iterable, rate: float) -> Generator[Frame]:
    for index, item in enumerate(images):
        seconds, image = item if isinstance(item, tuple) else (index / rate, item)
        yield Frame(float(seconds), image, image, rate)


def _visits(
    tracker: Tracker,
    frames: Generator[Frame | Silence],
    on_frame: OnFrame | None,
    on_event: Callable[[Event], None] | None,
    stop: threading.Event | None,
) -> Iterator[Visit]:
    see, latest = one_blas_thread(tracker.see), None

    def report(finish: bool = False) -> Iterator[Visit]:
        for event in tracker.events(finish=finish):
            event = replace(event, visit=_clocked(event.visit, latest))
            if on_event:
                on_event(event)
            if event.kind == "leave":
                yield event.visit

    try:
        with closing(frames):
            for frame in frames:
                if isinstance(frame, Silence):
                    tracker.wait(frame.seconds)
                else:
                    faces, latest = see(frame.image, frame.seconds, frame.rate), frame
                    if on_frame:
                        on_frame(frame, faces)
                yield from report()
                if stop and stop.is_set():
                    break
    except KeyboardInterrupt, Exception:
        yield from report(finish=True)
        raise
    yield from report(finish=True)


def _clocked(visit: Visit, latest: Frame | None) -> Visit:
    """Counted back from the latest frame, since the clock may have been set since the first."""
    if not latest or not latest.time:
        return visit
    start, end = (
        latest.time + timedelta(seconds=seconds - latest.seconds)
        for seconds in (visit.start, visit.end)
    )
    return replace(visit, start_time=start, end_time=end)
