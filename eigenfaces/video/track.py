"""A visit that is not over, and what belongs to it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.framing import Box, FoundFace
from eigenfaces.methods.robust.face_space import mean_embedding
from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.records import Face
from eigenfaces.video.following import Moment, Observation
from eigenfaces.video.visits import Tally, Visit

# Z-scores against a visit's mean embedding: what its person's frames reach, and a glance away does.
SAME_PERSON, _PERHAPS_SAME = 2.3, 1.2
# The face test's best score in a visit. A wall gets many chances: faces96's posters reach 1.7.
_SURELY_A_FACE = 2.0
# In seconds:
_SHORTEST_VISIT = 0.1  # what is seen for less, and in under three frames, was a flaw in them
_LONGEST_GLANCE = 1.0
_MEMORY = 5.0  # over which the embedding is averaged


class InView(NamedTuple):
    """A face in the present frame."""

    id: int  # of its visit
    frames: int  # of the visit so far
    box: Box
    crop: FoundFace
    face: Face  # the visit's verdict so far
    embedding: np.ndarray  # of this frame

    @property
    def name(self) -> str | None:
        return self.face.name


class Track:
    def __init__(self, number: int, observation: Observation) -> None:
        self.id, self.latest, self.tally = number, observation, Tally()
        self.start, self.end, self.frames, self.seen_for = math.inf, -math.inf, 0, 0.0
        self.beside: set[Track] = set()  # in view at the same time, and so other people
        self._embedding, self._best_score = observation.embedding, observation.crop.score

    def likeness(self, embedding: np.ndarray) -> float:
        return float(pair_scores(embedding[None], self._embedding[None])[0, 0])

    def shows(self, observation: Observation) -> bool:
        """Whether this is the visit's person. Where both have a name, the names know best."""
        if self.tally.name and observation.face.name:
            return self.tally.name == observation.face.name
        return self.likeness(observation.embedding) >= SAME_PERSON

    def add(self, observation: Observation, moment: Moment) -> None:
        """Frames may come in any order."""
        self.tally.add(observation.face)
        moment.taken.append(observation.pose)
        if moment.seconds >= self.end:
            self.latest, self.end = observation, moment.seconds
        self.start = min(self.start, moment.seconds)
        self.frames += 1
        self.seen_for += moment.length
        self._best_score = max(self._best_score, observation.crop.score)
        weight = min(max(moment.length / _MEMORY, 1 / self.frames), 0.5)
        self._embedding = mean_embedding(
            np.stack([self._embedding, observation.embedding]), np.array([1 - weight, weight])
        )

    def is_glance_of(self, other: "Track") -> bool:
        """Whether this was only the other's person for a moment, blurred or looking away."""
        return (
            self.seen_for <= min(_LONGEST_GLANCE, other.seen_for / 3)
            and self.tally.name in (None, other.tally.name)
            and other not in self.beside
            and other.likeness(self._embedding) >= _PERHAPS_SAME
        )

    def absorb(self, glance: "Track") -> None:
        self.tally.absorb(glance.tally)
        self.start, self.end = min(self.start, glance.start), max(self.end, glance.end)
        self.frames += glance.frames

    @property
    def is_visit(self) -> bool:
        has_lasted = self.seen_for >= _SHORTEST_VISIT or self.frames >= 3
        return has_lasted and self._best_score >= _SURELY_A_FACE

    def in_view(self) -> InView:
        crop = self.latest.crop
        assert crop.box
        face = replace(self.tally.steady_face(), box=crop.box)
        return InView(self.id, self.frames, crop.box, crop, face, self.latest.embedding)

    def visit(self) -> Visit:
        start, end = round(self.start, 3), round(self.end, 3)
        return Visit(self.tally.name, start, end, self.frames, self.tally.distance)
