"""A visit, and how its frames' verdicts make one.

A visit is named when more than half of its frames are, each judged as a photo. If a share p of
strangers' photos get a name, then at most 2p of their visits do, however long they stay and however
alike their frames are (Markov's inequality). The best frame, or the mean face, has no such bound.
"""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any

from eigenfaces.records import Face

_TO_SHOW = 0.6  # the share of frames at which a name appears. It goes at a half, so cannot flicker.


@dataclass(frozen=True)
class Visit:
    """One person's time in view."""

    name: str | None  # None for a stranger
    start: float  # the times of its first and last frames, in seconds
    end: float
    frames: int  # in which the face was seen
    distance: float | None  # from the nearest person, on average; None if nobody is enrolled

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Tally:
    """The verdicts of a visit's frames, in memory that does not grow with their number."""

    def __init__(self) -> None:
        self.frames = 0
        self._votes: Counter[str] = Counter()
        self._distances = 0.0
        self._latest: dict[str | None, Face] = {}  # for each verdict
        self._shown: str | None = None

    def add(self, face: Face) -> None:
        self.frames += 1
        self._distances += face.distance or 0
        self._latest[face.name] = face
        if face.name is not None:
            self._votes[face.name] += 1

    def absorb(self, other: "Tally") -> None:
        self.frames += other.frames
        self._distances += other._distances
        self._votes += other._votes
        self._latest = other._latest | self._latest

    @property
    def name(self) -> str | None:
        for name, votes in self._votes.most_common(1):
            if 2 * votes > self.frames:
                return name
        return None

    @property
    def distance(self) -> float | None:
        is_measured = any(face.distance is not None for face in self._latest.values())
        return self._distances / self.frames if is_measured else None

    def steady_face(self) -> Face:
        """The verdict to show for now, as the record of the latest frame that agrees with it."""
        name = self.name
        is_clear = name is not None and self._votes[name] >= _TO_SHOW * self.frames
        self._shown = name if is_clear or name == self._shown else None
        face = self._latest.get(self._shown)
        return face or replace(next(iter(self._latest.values())), verdict="unknown", name=None)
