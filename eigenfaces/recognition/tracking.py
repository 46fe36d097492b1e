"""Follow faces from frame to frame, and tell when one person's visit ends and another's begins."""

import math
from collections import deque
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import ImageInput, Picture, decode, describe
from eigenfaces.errors import InputError
from eigenfaces.faces.framing import Box, Crop
from eigenfaces.recognition.following import Glimpse, follow, search
from eigenfaces.recognition.identify import _judge
from eigenfaces.recognition.visits import Tally, Visit
from eigenfaces.records import Face
from eigenfaces.training.state import State

SEARCH_EVERY = 0.4  # seconds
LONGEST_ABSENCE = 1.5  # seconds for which a face may be hidden or turned away within one visit
SHORTEST_VISIT = 0.1  # seconds; what is seen for less was a flaw in a frame or two
SAME_PERSON = 0.7  # the cosine between a face's appearance and its visit's
_MEMORY = 3.0  # seconds, over which a visit's appearance is averaged
_MOST_KEPT = 24  # frames, to look back through
_MOST_ENDED = 1000  # visits that wait to be collected
_FRAME_SIDE = 1080  # frames are reduced while their shorter side stays this long


class InView(NamedTuple):
    """A face in the present frame."""

    id: int  # of its visit
    frames: int  # of the visit so far
    box: Box
    crop: Crop
    face: Face  # the visit's verdict so far
    appearance: np.ndarray  # of this frame; see `SAME_PERSON`

    @property
    def name(self) -> str | None:
        return self.face.name


class _Moment(NamedTuple):
    seconds: float
    length: float  # since the frame before
    picture: Picture
    label: str


class _Track:
    """A visit that is not over."""

    def __init__(self, number: int, glimpse: Glimpse) -> None:
        self.id, self.latest, self.tally = number, glimpse, Tally()
        self.start, self.end, self.seen_for = math.inf, -math.inf, 0.0
        self._appearance = glimpse.appearance

    def likeness(self, glimpse: Glimpse) -> float:
        return float(glimpse.appearance @ self._appearance / np.linalg.norm(self._appearance))

    def add(self, glimpse: Glimpse, face: Face, moment: _Moment) -> None:
        """Frames may come in any order."""
        self.tally.add(face)
        if moment.seconds >= self.end:
            self.latest, self.end = glimpse, moment.seconds
        self.start = min(self.start, moment.seconds)
        self.seen_for += moment.length
        weight = min(max(moment.length / _MEMORY, 1 / self.tally.frames), 0.5)
        self._appearance = self._appearance + weight * (glimpse.appearance - self._appearance)

    @property
    def is_visit(self) -> bool:
        return self.seen_for >= SHORTEST_VISIT or self.tally.frames >= 3

    def in_view(self) -> InView:
        _, crop, appearance = self.latest
        assert crop.box
        face = replace(self.tally.steady_face(), box=crop.box)
        return InView(self.id, self.tally.frames, crop.box, crop, face, appearance)

    def visit(self) -> Visit:
        tally = self.tally
        start, end = round(self.start, 3), round(self.end, 3)
        return Visit(tally.name, start, end, tally.frames, tally.distance)


class Tracker:
    """Feed it a video's frames in order, from one thread at a time."""

    def __init__(
        self, state: State, threshold: float | None = None, min_face: int | None = None
    ) -> None:
        self._state, self._threshold, self._min_face = state, threshold, min_face
        self._tracks: list[_Track] = []
        self._ids = count(1)
        self._ended: deque[Visit] = deque(maxlen=_MOST_ENDED)
        self._unsearched: deque[_Moment] = deque(maxlen=_MOST_KEPT)
        self._now = self._searched_at = -math.inf

    def see(self, image: ImageInput, seconds: float) -> list[InView]:
        """The faces of the next frame, the oldest visit first. A face shows from its third frame,
        or sooner if frames are few."""
        if not (math.isfinite(seconds) and seconds >= self._now):
            raise InputError(f"a frame's time must not go back: {seconds} follows {self._now}")
        picture = decode(image, shortest_side=None if self._min_face else _FRAME_SIDE)
        length = seconds - self._now if self._now > -math.inf else 0
        moment = _Moment(seconds, length, picture, describe(image))

        seen = self._followed(picture)
        lost = any(track.end == self._now and track not in seen for track in self._tracks)
        if lost or seconds - self._searched_at >= SEARCH_EVERY:
            for track, glimpse in self._found(picture, seen).items():
                self._look_back(track, glimpse)
                seen[track] = glimpse
            self._searched_at = seconds
            self._unsearched.clear()
        else:
            self._unsearched.append(moment)
        for track, glimpse in seen.items():
            self._count(track, glimpse, moment)

        self._now = seconds
        self._end([track for track in self._tracks if seconds - track.end > LONGEST_ABSENCE])
        return [track.in_view() for track in self._tracks if track in seen and track.is_visit]

    def ended(self) -> list[Visit]:
        """The visits that have ended since the last call."""
        return [self._ended.popleft() for _ in range(len(self._ended))]

    def finish(self) -> list[Visit]:
        """End every visit, as the video is over, and give those not collected yet."""
        self._end(sorted(self._tracks, key=lambda track: track.end))
        return self.ended()

    def _followed(self, picture: Picture) -> dict[_Track, Glimpse]:
        glimpses = follow(self._state, picture, [track.latest.pose for track in self._tracks])
        pairs = zip(self._tracks, glimpses, strict=True)
        return _paired([(track, glimpse) for track, glimpse in pairs if glimpse])

    def _found(self, picture: Picture, seen: dict[_Track, Glimpse]) -> dict[_Track, Glimpse]:
        """The faces that were not followed here: each resumes a visit, or begins one."""
        faces = search(self._state, picture, self._min_face)
        faces = [face for face in faces if not any(map(face.overlaps, seen.values()))]
        missing = [track for track in self._tracks if track not in seen]
        found = _paired([(track, face) for track in missing for face in faces])
        for face in faces:
            if not any(map(face.overlaps, found.values())):
                self._tracks.append(track := _Track(next(self._ids), face))
                found[track] = face
        return found

    def _look_back(self, track: _Track, glimpse: Glimpse) -> None:
        """A face that a search finds came at some time since the last: follow it back to then."""
        missed = [moment for moment in self._unsearched if moment.seconds > track.end]
        for moment in reversed(missed):
            [earlier] = follow(self._state, moment.picture, [glimpse.pose])
            if earlier is None or track.likeness(earlier) < SAME_PERSON:
                return
            self._count(track, glimpse := earlier, moment)

    def _count(self, track: _Track, glimpse: Glimpse, moment: _Moment) -> None:
        [record] = _judge(self._state, [glimpse.crop], 3, self._threshold)
        track.add(glimpse, Face(moment.label, **record), moment)

    def _end(self, tracks: list[_Track]) -> None:
        for track in tracks:
            self._tracks.remove(track)
            if track.is_visit:
                self._ended.append(track.visit())


def _paired(pairs: list[tuple[_Track, Glimpse]]) -> dict[_Track, Glimpse]:
    """The pairs that show one person, the most alike first, with no visit or place taken twice."""
    paired: dict[_Track, Glimpse] = {}
    for track, glimpse in sorted(pairs, key=lambda pair: -pair[0].likeness(pair[1])):
        is_free = track not in paired and not any(map(glimpse.overlaps, paired.values()))
        if is_free and track.likeness(glimpse) >= SAME_PERSON:
            paired[track] = glimpse
    return paired
