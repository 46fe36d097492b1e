"""Follow faces from frame to frame, and tell when one person's visit ends and another's begins."""

import math
from collections import deque
from dataclasses import replace
from itertools import count, permutations

from eigenfaces.decoding.decode import ImageInput, decode
from eigenfaces.errors import InputError
from eigenfaces.faces.patch import Pose
from eigenfaces.training.state import State
from eigenfaces.video.following import Follower, Moment, Observation
from eigenfaces.video.lookout import Lookout
from eigenfaces.video.track import InView, Track
from eigenfaces.video.visits import Tally, Visit

LONGEST_ABSENCE = 1.5  # seconds for which a face may be hidden or turned away within one visit
_MOST_KEPT = 40  # frames to look back through: to the last thorough search, at 30 a second
_MOST_ENDED = 1000  # visits that wait to be collected
_FRAME_SIDE = 1080  # frames are reduced while their shorter side stays this long


class Tracker:
    """Feed it a video's frames in order, from one thread at a time."""

    def __init__(
        self, state: State, threshold: float | None = None, min_face: int | None = None
    ) -> None:
        self._follower, self._lookout = Follower(state, threshold), Lookout(min_face)
        self._frame_side = None if min_face else _FRAME_SIDE
        self._tracks: list[Track] = []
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
        for track, observation in seen.items():
            track.add(observation, moment)
            track.beside.update(seen)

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

    def _followed(self, moment: Moment) -> dict[Track, Observation]:
        observations = self._follower.follow(moment, [track.latest for track in self._tracks])
        pairs = zip(self._tracks, observations, strict=True)
        return _paired([(track, observation) for track, observation in pairs if observation])

    def _found(self, moment: Moment, seen: dict[Track, Observation]) -> dict[Track, Observation]:
        """The faces that were not followed here: each resumes a visit, or begins one."""
        poses = [Pose(0, 1)]  # the one face, to a model that takes whole images
        if self._follower.state.framing.detect:
            known = [observation.pose for observation in seen.values()]
            poses = self._lookout.search(moment.picture.pixels, moment.seconds, known)
        poses = [pose for pose in poses if _is_free(pose, seen)]
        faces = list(filter(None, self._follower.look(moment, poses)))

        missing = [track for track in self._tracks if track not in seen]
        found = _paired([(track, face) for track in missing for face in faces])
        for face in faces:
            if _is_free(face.pose, seen | found):
                self._tracks.append(track := Track(next(self._ids), face))
                found[track] = face
        for track, face in found.items():
            self._look_back(track, face)
        return found

    def _look_back(self, track: Track, observation: Observation) -> None:
        """A face that a search finds came at some time since the last: follow it back to then."""
        missed = [moment for moment in self._recent if moment.seconds > track.end]
        for moment in reversed(missed):
            [earlier] = self._follower.follow(moment, [observation])
            if (
                not earlier
                or any(map(earlier.pose.overlaps, moment.taken))
                or not track.shows(earlier)
            ):
                return
            track.add(observation := earlier, moment)

    def _end(self, tracks: list[Track]) -> None:
        for glance, whole in permutations(self._tracks, 2) if tracks else ():
            is_over = glance in tracks or (whole in tracks and glance.end < self._now)
            if is_over and {glance, whole} <= {*self._tracks} and glance.is_glance_of(whole):
                whole.absorb(glance)
                self._tracks.remove(glance)
        self._ended += [each.visit() for each in tracks if each in self._tracks and each.is_visit]
        self._tracks = [track for track in self._tracks if track not in tracks]
        for track in self._tracks:
            track.beside.intersection_update(self._tracks)


def _paired(pairs: list[tuple[Track, Observation]]) -> dict[Track, Observation]:
    """The pairs that show one person, the most alike first, with no visit or place taken twice."""
    paired: dict[Track, Observation] = {}
    for track, observation in sorted(pairs, key=lambda pair: -pair[0].likeness(pair[1].embedding)):
        if track not in paired and _is_free(observation.pose, paired) and track.shows(observation):
            paired[track] = observation
    return paired


def _is_free(place: Pose, taken: dict[Track, Observation]) -> bool:
    return not any(place.overlaps(observation.pose) for observation in taken.values())
