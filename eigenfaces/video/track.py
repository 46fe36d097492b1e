"""A visit that is not over, and what belongs to it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.framing import Box, FoundFace
from eigenfaces.methods.robust.face_space import mean_embedding
from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.records import Face
from eigenfaces.video.observation import GreyFrame, Observation
from eigenfaces.video.visits import Event, Visit
from eigenfaces.video.votes import Votes

# Z-scores against a track's mean embedding: what its person's frames reach, and a fragment does.
# Chosen with scripts/measure/video.py --limits.
SAME_PERSON, _PERHAPS_SAME = 2.75, 2.0
# The face test's best score in a visit. A wall gets many chances: faces96's posters reach 1.7.
SURELY_A_FACE = 2.0
_FEW_FRAMES = 3
_HARDLY_NAMED = 0.2  # the share of frames under which a name is not waited for
# In seconds:
_SHORTEST_VISIT = 0.1  # what is seen for less, and in under a few frames, was a flaw in them
_LONGEST_FRAGMENT = 1.0
_MEMORY = 5.0  # over which the embedding is averaged
# In view before an arrival is reported. A name rests on three fresh verdicts or more. A stranger
# waits longer than a fragment lasts, and longer still if some frames have a name.
_TO_NAME, _TO_BE_STRANGER, _TO_GIVE_UP = 0.4, 2.0, 5.0


class InView(NamedTuple):
    """A face in the present frame."""

    id: int  # of its visit
    frames: int  # of the visit so far
    box: Box
    crop: FoundFace
    face: Face  # the visit's verdict so far
    embedding: np.ndarray  # of this frame
    vote: str | None  # the name that this frame alone gets

    @property
    def name(self) -> str | None:
        return self.face.name


class Track:
    def __init__(self, number: int, observation: Observation) -> None:
        self.id, self.latest, self.votes = number, observation, Votes()
        self.start, self.end, self.frames, self.seen_for = math.inf, -math.inf, 0, 0.0
        self.beside: set[Track] = set()  # in view at the same time, and so other people
        self.embedding, self._best_score = observation.embedding, observation.crop.score
        self.arrival: Event | None = None  # as last reported

    def likeness(self, embedding: np.ndarray) -> float:
        return float(pair_scores(embedding[None], self.embedding[None])[0, 0])

    def shows(self, observation: Observation, likeness: float) -> bool:
        """Whether this is the visit's person. Where both have a name, the names know best."""
        if self.votes.name and observation.face.name:
            return self.votes.name == observation.face.name
        return likeness >= SAME_PERSON

    def add(self, observation: Observation, frame: GreyFrame) -> None:
        """Frames may come in any order."""
        self.votes.add(observation.face)
        frame.taken.append(observation.pose)
        if frame.seconds >= self.end:
            self.latest, self.end = observation, frame.seconds
        self.start = min(self.start, frame.seconds)
        self.frames += 1
        self.seen_for += frame.duration
        self._best_score = max(self._best_score, observation.crop.score)
        weight = min(max(frame.duration / _MEMORY, 1 / self.frames), 0.5)
        self.embedding = mean_embedding(
            np.stack([self.embedding, observation.embedding]), np.array([1 - weight, weight])
        )

    def is_fragment_of(self, other: Track) -> bool:
        """Whether this was only the other's person for a moment, blurred or looking away."""
        return (
            other is not self
            and not self.arrival
            and self.seen_for <= min(_LONGEST_FRAGMENT, other.seen_for / 3)
            and self.votes.name in (None, other.votes.name)
            and other not in self.beside
            and other.likeness(self.embedding) >= _PERHAPS_SAME
        )

    def absorb(self, fragment: Track) -> None:
        self.votes.absorb(fragment.votes)
        self.start, self.end = min(self.start, fragment.start), max(self.end, fragment.end)
        self.frames += fragment.frames

    @property
    def is_visit(self) -> bool:
        has_lasted = self.seen_for >= _SHORTEST_VISIT or self.frames >= _FEW_FRAMES
        return has_lasted and self._best_score >= SURELY_A_FACE

    @property
    def has_news(self) -> bool:
        """Whether an arrival is due. A stranger who gets a name after all arrives once more."""
        if not self.is_visit or self.votes.frames < _FEW_FRAMES:
            return False
        stay = min(self.end - self.start, self.seen_for)
        if self.votes.is_clear:
            return stay >= _TO_NAME and not (self.arrival and self.arrival.name)
        wait = _TO_BE_STRANGER if self.votes.share < _HARDLY_NAMED else _TO_GIVE_UP
        return stay >= wait and not self.arrival

    def in_view(self) -> InView:
        _, crop, verdict, embedding, *_ = self.latest
        assert crop.box
        face = replace(self.votes.steady_face(), box=crop.box)
        return InView(self.id, self.frames, crop.box, crop, face, embedding, verdict.name)

    def visit(self) -> Visit:
        start, end = round(self.start, 3), round(self.end, 3)
        return Visit(self.votes.name, start, end, self.frames, self.votes.distance)
