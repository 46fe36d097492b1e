"""Follow faces from frame to frame, and tell when one person's visit ends and another's begins."""

import math
from collections import deque
from dataclasses import replace
from itertools import count, permutations

import numpy as np

from eigenfaces.decoding.decode import ImageInput, decode
from eigenfaces.errors import InputError
from eigenfaces.faces.patch import Pose
from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.training.state import State
from eigenfaces.video.detector import Detector
from eigenfaces.video.frames import GAP
from eigenfaces.video.observation import GreyFrame, Observation, Observer
from eigenfaces.video.track import SURELY_A_FACE, InView, Track
from eigenfaces.video.visits import Event, Visit
from eigenfaces.video.votes import Votes

LONGEST_ABSENCE = 1.5  # seconds for which a face may be hidden or turned away within one visit
_MOST_KEPT = 40  # frames to look back through: to the last thorough search, at 30 a second
_MOST_EVENTS = 2000  # that wait to be collected
_FRAME_SIDE = 1080  # frames are reduced while their shorter side stays this long


class Tracker:
    """Feed it a video's frames in order, from one thread at a time."""

    def __init__(
        self, state: State, threshold: float | None = None, min_face: int | None = None
    ) -> None:
        self._observer, self._detector = Observer(state, threshold), Detector(min_face)
        self._frame_side = None if min_face else _FRAME_SIDE
        self._tracks: list[Track] = []
        self._ids = count(1)
        self._events: deque[Event] = deque(maxlen=_MOST_EVENTS)
        self._recent: deque[GreyFrame] = deque(maxlen=_MOST_KEPT)
        self._now = -math.inf

    def see(self, image: ImageInput, seconds: float, rate: float = math.inf) -> list[InView]:
        """The faces of the next frame, the oldest visit first. A face shows from its third frame,
        or sooner if frames are few. The video's `rate` tells that for the very first."""
        if not (math.isfinite(seconds) and seconds >= self._now):
            raise InputError(f"a frame's time must not go back: {seconds} follows {self._now}")
        picture = decode(image, shortest_side=self._frame_side)
        duration = seconds - self._now if self._now > -math.inf else 1 / rate
        if len(self._recent) == 1:  # only now is it known how long the first frame lasted
            for track in self._tracks:
                track.seen_for = max(track.seen_for, duration)
        self.wait(seconds)
        frame = GreyFrame(seconds, min(duration, GAP), picture, [])

        seen = self._followed(frame)
        is_lost = any(track.end == self._now and track not in seen for track in self._tracks)
        if is_lost or self._detector.is_due(frame):
            seen |= self._found(frame, seen)
        for track, observation in seen.items():
            self._look_back(track, observation)
            track.add(observation, frame)
            track.beside.update(seen)

        self._recent.append(frame)
        self._now = seconds
        self._end([track for track in self._tracks if seconds - track.end > LONGEST_ABSENCE])
        for track in self._tracks:
            if track.has_news and not any(map(track.is_fragment_of, self._tracks)):
                self._announce(track)
        return [track.in_view() for track in self._tracks if track in seen and track.is_visit]

    def wait(self, seconds: float) -> None:
        """No frame has come until this time. A gap in the video ends every visit."""
        if seconds - self._now > GAP:
            self._end_all()
            self._recent.clear()

    def use(self, state: State) -> None:
        """Go on with a changed model: visits keep their ids, and are judged afresh."""
        if state.framing.detect != self._observer.state.framing.detect:
            self._end_all()
        self._observer = replace(self._observer, state=state)
        for track in self._tracks:
            track.votes, track.latest = Votes(), track.latest._replace(template=None)

    def events(self, *, finish: bool = False) -> list[Event]:
        """The arrivals and departures not collected yet. With `finish`, everyone leaves first."""
        if finish:
            self._end_all()
        return [self._events.popleft() for _ in range(len(self._events))]

    def ended(self) -> list[Visit]:
        """Collect the events, and give only the visits that have ended."""
        return [event.visit for event in self.events() if event.kind == "leave"]

    def finish(self) -> list[Visit]:
        """End every visit, as the video is over, and give those not collected yet."""
        self._end_all()
        return self.ended()

    def _followed(self, frame: GreyFrame) -> dict[Track, Observation]:
        """The faces that are where some track's last was."""
        tracks = sorted(self._tracks, key=lambda track: -track.end)
        seen: dict[Track, Observation] = {}
        for track in tracks:
            if (face := track.latest.carried_to(frame)) and _is_free(face.pose, seen):
                seen[track] = face
        poses = [track.latest.pose for track in tracks if track not in seen]
        faces = self._observer.observe(frame, poses, _poses(seen))
        return seen | self._assigned(faces, seen, SURELY_A_FACE)

    def _found(self, frame: GreyFrame, seen: dict[Track, Observation]) -> dict[Track, Observation]:
        """The faces that a search adds to those."""
        poses = [Pose(0, 1)]  # the one face, to a model that takes whole images
        if self._observer.state.framing.detect:
            poses = self._detector.search(frame, _poses(seen))
        return self._assigned(self._observer.observe(frame, poses, _poses(seen)), seen, -math.inf)

    def _assigned(
        self, faces: list[Observation], seen: dict[Track, Observation], least_score: float
    ) -> dict[Track, Observation]:
        """Each face continues a track not yet seen, the most alike pairs first, or else begins
        one if it has the `least_score` in the face test."""
        missing = [track for track in self._tracks if track not in seen]
        rows: dict[Track, int] = {}
        if faces and missing:
            scores = pair_scores(
                np.stack([face.embedding for face in faces]),
                np.stack([track.embedding for track in missing]),
            )
            for (row, column), score in sorted(np.ndenumerate(scores), key=lambda pair: -pair[1]):
                track = missing[column]
                is_open = track not in rows and row not in rows.values()
                if is_open and track.shows(faces[row], score):
                    rows[track] = row
        for row, face in enumerate(faces):
            if row not in rows.values() and face.crop.score >= least_score:
                self._tracks.append(track := Track(next(self._ids), face))
                rows[track] = row
        return {track: faces[row] for track, row in rows.items()}

    def _look_back(self, track: Track, observation: Observation) -> None:
        """A face may have come at any time since the last search: follow it back to then."""
        missed = [frame for frame in self._recent if frame.seconds > track.end]
        for frame in reversed(missed):
            if any(map(observation.pose.overlaps, frame.taken)):
                return
            carried = observation.carried_to(frame)
            faces = [carried] if carried else self._observer.observe(frame, [observation.pose])
            if not faces or any(map(faces[0].pose.overlaps, frame.taken)):
                return
            if not (carried or track.shows(faces[0], track.likeness(faces[0].embedding))):
                return
            track.add(observation := faces[0], frame)

    def _announce(self, track: Track) -> None:
        track.arrival = Event("arrive", track.id, track.visit())
        self._events.append(track.arrival)

    def _end_all(self) -> None:
        self._end(sorted(self._tracks, key=lambda track: track.end))

    def _end(self, tracks: list[Track]) -> None:
        for part, whole in permutations(self._tracks, 2) if tracks else ():
            is_over = part in tracks or (whole in tracks and part.end < self._now)
            if is_over and {part, whole} <= {*self._tracks} and part.is_fragment_of(whole):
                whole.absorb(part)
                self._tracks.remove(part)
        for track in tracks:
            if track in self._tracks and track.is_visit:
                if not track.arrival or (track.votes.name and not track.arrival.name):
                    self._announce(track)
                self._events.append(Event("leave", track.id, track.visit()))
        self._tracks = [track for track in self._tracks if track not in tracks]
        for track in self._tracks:
            track.beside.intersection_update(self._tracks)


def _poses(seen: dict[Track, Observation]) -> list[Pose]:
    return [observation.pose for observation in seen.values()]


def _is_free(place: Pose, seen: dict[Track, Observation]) -> bool:
    return not any(map(place.overlaps, _poses(seen)))
