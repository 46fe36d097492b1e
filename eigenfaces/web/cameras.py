"""A tracker for each camera that sends its frames, so that a face keeps its number among them."""

import threading
import time

from eigenfaces.training.state import State
from eigenfaces.video.tracking import InView, Tracker

MOST_CAMERAS = 4  # each holds some frames; the one that has been silent longest is forgotten


class Cameras:
    def __init__(self) -> None:
        self._trackers: dict[str, tuple[Tracker, State]] = {}
        self._seeing = threading.Lock()

    def see(self, camera: str, frame: bytes, state: State) -> list[InView]:
        with self._seeing:
            known = self._trackers.pop(camera, None)
            tracker, used = known or (Tracker(state), state)
            if used is not state:
                tracker.use(state)
            self._trackers[camera] = tracker, state
            if len(self._trackers) > MOST_CAMERAS:
                del self._trackers[next(iter(self._trackers))]
            return tracker.see(frame, time.monotonic())
