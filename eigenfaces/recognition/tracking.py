"""Follow faces from frame to frame, and tell when one person's visit ends and another's begins."""

import math
from collections import deque
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import ImageInput, decode
from eigenfaces.errors import InputError
from eigenfaces.faces.framing import Box, Crop
from eigenfaces.faces.patch import Pose
from eigenfaces.recognition.following import Follower, Glimpse, Moment
from eigenfaces.recognition.lookout import Lookout
from eigenfaces.recognition.visits import Tally, Visit
from eigenfaces.records import Face
from eigenfaces.training.state import State

# In seconds:
LONGEST_ABSENCE = 1.5  # for which a face may be hidden or turned away within one visit
SHORTEST_VISIT = 0.1  # what is seen for less, and in under three frames, was a flaw in them
_MEMORY = 3.0  # over which a visit's appearance is averaged

SAME_PERSON = 0.3  # the cosine between a face's appearance and its visit's
_MOST_KEPT = 40  # frames, to look back through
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


class _Track:
    """A visit that is not over."""

    def __init__(self, number: int, glimpse: Glimpse) -> None:
        self.id, self.latest, self.tally = number, glimpse, Tally()
        self.start, self.end, self.frames, self.seen_for = math.inf, -math.inf, 0, 0.0
        self._appearance = glimpse.appearance

    def likeness(self, glimpse: Glimpse) -> float:
        return float(glimpse.appearance @ self._appearance / np.linalg.norm(self._appearance))

    def shows(self, glimpse: Glimpse) -> bool:
        """Whether this is the visit's person. Where both have a name, the names know best."""
        if self.tally.name and glimpse.face.name:
            return self.tally.name == glimpse.face.name
        return self.likeness(glimpse) >= SAME_PERSON

    def add(self, glimpse: Glimpse, moment: Moment) -> None:
        """Frames may come in any order."""
        self.tally.add(glimpse.face)
        moment.taken.append(glimpse.pose)
        if moment.seconds >= self.end:
            self.latest, self.end = glimpse, moment.seconds
        self.start = min(self.start, moment.seconds)
        self.frames += 1
        self.seen_for += moment.length
        weight = min(max(moment.length / _MEMORY, 1 / self.frames), 0.5)
        self._appearance = self._appearance + weight * (glimpse.appearance - self._appearance)

    @property
    def is_visit(self) -> bool:
        return self.seen_for >= SHORTEST_VISIT or self.frames >= 3

    def in_view(self) -> InView:
        crop = self.latest.crop
        assert crop.box
        face = replace(self.tally.steady_face(), box=crop.box)
        return InView(self.id, self.frames, crop.box, crop, face, self.latest.appearance)

    def visit(self) -> Visit:
        start, end = round(self.start, 3), round(self.end, 3)
        return Visit(self.tally.name, start, end, self.frames, self.tally.distance)


class Tracker:
    """Feed it a video's frames in order, from one thread at a time."""

    def __init__(
        self, state: State, threshold: float | None = None, min_face: int | None = None
    ) -> None:
        self._follower, self._lookout = Follower(state, threshold), Lookout(min_face)
        self._frame_side = None if min_face else _FRAME_SIDE
        self._tracks: list[_Track] = []
        self._ids = count(1)
        self._ended: deque[Visit] = deque(maxlen=_MOST_ENDED)
        self._recent: deque[Moment] = deque(maxlen=_MOST_KEPT)
        self._now = -math.inf

    def see(self, image: ImageInput, seconds: float) -> list[InView]:
        """The faces of the next frame, the oldest visit first. A face shows from its third frame,
        or sooner if frames are few."""
        if not (math.isfinite(seconds) and seconds >= self._now):
            raise InputError(f"a frame's time must not go back: {seconds} follows {self._now}")
        picture = decode(image, shortest_side=self._frame_side)
        moment = Moment(seconds, seconds - self._now if self._now > -math.inf else 0, picture, [])

        seen = self._followed(moment)
        lost = any(track.end == self._now and track not in seen for track in self._tracks)
        if lost or self._lookout.is_due(seconds):
            seen |= self._found(moment, seen)
        for track, glimpse in seen.items():
            track.add(glimpse, moment)

        self._recent.append(moment)
        self._now = seconds
        self._end([track for track in self._tracks if seconds - track.end > LONGEST_ABSENCE])
        return [track.in_view() for track in self._tracks if track in seen and track.is_visit]

    def use(self, state: State) -> None:
        """Go on with a changed model: visits keep their ids, and are judged afresh."""
        if state.framing.detect != self._follower.state.framing.detect:
            self._end(list(self._tracks))
        self._follower = replace(self._follower, state=state)
        for track in self._tracks:
            track.tally, track.latest = Tally(), track.latest._replace(template=None)

    def ended(self) -> list[Visit]:
        """The visits that have ended since the last call."""
        return [self._ended.popleft() for _ in range(len(self._ended))]

    def finish(self) -> list[Visit]:
        """End every visit, as the video is over, and give those not collected yet."""
        self._end(sorted(self._tracks, key=lambda track: track.end))
        return self.ended()

    def _followed(self, moment: Moment) -> dict[_Track, Glimpse]:
        glimpses = self._follower.follow(moment, [track.latest for track in self._tracks])
        pairs = zip(self._tracks, glimpses, strict=True)
        return _paired([(track, glimpse) for track, glimpse in pairs if glimpse])

    def _found(self, moment: Moment, seen: dict[_Track, Glimpse]) -> dict[_Track, Glimpse]:
        """The faces that were not followed here: each resumes a visit, or begins one."""
        poses = [Pose(0, 1)]  # the one face, to a model that takes whole images
        if self._follower.state.framing.detect:
            known = [glimpse.pose for glimpse in seen.values()]
            poses = self._lookout.search(moment.picture.pixels, moment.seconds, known)
        poses = [pose for pose in poses if _is_free(pose, seen)]
        faces = list(filter(None, self._follower.look(moment, poses)))

        missing = [track for track in self._tracks if track not in seen]
        found = _paired([(track, face) for track in missing for face in faces])
        for face in faces:
            if _is_free(face.pose, seen | found):
                self._tracks.append(track := _Track(next(self._ids), face))
                found[track] = face
        for track, face in found.items():
            self._look_back(track, face)
        return found

    def _look_back(self, track: _Track, glimpse: Glimpse) -> None:
        """A face that a search finds came at some time since the last: follow it back to then."""
        missed = [moment for moment in self._recent if moment.seconds > track.end]
        for moment in reversed(missed):
            [earlier] = self._follower.follow(moment, [glimpse])
            if (
                not earlier
                or any(map(earlier.pose.overlaps, moment.taken))
                or not track.shows(earlier)
            ):
                return
            track.add(glimpse := earlier, moment)

    def _end(self, tracks: list[_Track]) -> None:
        for track in tracks:
            self._tracks.remove(track)
            if track.is_visit:
                self._ended.append(track.visit())


def _paired(pairs: list[tuple[_Track, Glimpse]]) -> dict[_Track, Glimpse]:
    """The pairs that show one person, the most alike first, with no visit or place taken twice."""
    paired: dict[_Track, Glimpse] = {}
    for track, glimpse in sorted(pairs, key=lambda pair: -pair[0].likeness(pair[1])):
        if track not in paired and _is_free(glimpse.pose, paired) and track.shows(glimpse):
            paired[track] = glimpse
    return paired


def _is_free(place: Pose, taken: dict[_Track, Glimpse]) -> bool:
    return not any(place.overlaps(glimpse.pose) for glimpse in taken.values())
