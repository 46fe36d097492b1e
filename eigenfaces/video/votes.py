"""How the verdicts of a visit's frames, each judged as a photo, make one.

A name needs more than half of the frames so far. Let a share p of strangers' frames get a name,
early in a visit as late. Then at most 2p of their visits ever do, however long they stay and
however alike their frames are (the maximal ergodic inequality). The best frame, or the mean face,
has no such bound.
"""

from collections import Counter
from dataclasses import replace

from eigenfaces.records import Face

_CLEAR = 0.6  # the share of frames at which a name is shown. It goes at a half, so cannot flicker.


class Votes:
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

    def absorb(self, other: Votes) -> None:
        self.frames += other.frames
        self._distances += other._distances
        self._votes += other._votes
        self._latest = other._latest | self._latest

    @property
    def share(self) -> float:
        """Of the frames, for the commonest name."""
        return max(self._votes.values(), default=0) / max(self.frames, 1)

    @property
    def name(self) -> str | None:
        return self._votes.most_common(1)[0][0] if self.share > 1 / 2 else None

    @property
    def is_clear(self) -> bool:
        return self.share >= _CLEAR

    @property
    def distance(self) -> float | None:
        is_measured = any(face.distance is not None for face in self._latest.values())
        return self._distances / self.frames if is_measured else None

    def steady_face(self) -> Face:
        """The verdict to show for now, as the record of the latest frame that agrees with it."""
        name = self.name
        self._shown = name if self.is_clear or name == self._shown else None
        face = self._latest.get(self._shown)
        return face or replace(next(iter(self._latest.values())), verdict="unknown", name=None)
