"""A few good and varied pictures of a visit's face."""

from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import decode_colour
from eigenfaces.faces.duplicates import SAME_PHOTO, duplicates_in, miniatures
from eigenfaces.faces.framing import Framing
from eigenfaces.methods.robust.face_space import mean_embedding
from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.video.frames import Frame
from eigenfaces.video.track import InView

_MOST_KEPT = 48  # of one visit, to choose from
_MARGIN = 0.5  # around the face's box, in its widths: the whole head
_NEAR = 0.6  # of the largest face's width: a smaller one is passed over, for its lesser detail
_TYPICAL = 0.75  # the share of the rest to choose among: the most unusual are often blurred


class Still(NamedTuple):
    seconds: float
    pixels: np.ndarray  # the face and its surroundings, in RGB if the video is


class Sample:
    """Stills spread evenly over one visit, however long it turns out to be."""

    def __init__(self, framing: Framing) -> None:
        self.stills: list[Still] = []
        self.faces: list[InView] = []  # of each still
        self.area = 0.0  # the square of the face's prominence, summed over the frames
        self.end = 0.0  # seconds
        self.beside: set[int] = set()  # the visits in view at the same time
        self._framing, self._frames, self._stride = framing, 0, 1

    def add(self, frame: Frame, face: InView) -> None:
        self.area, self.end = self.area + face.crop.prominence**2, frame.seconds
        if self._frames % self._stride == 0:
            self.stills.append(Still(frame.seconds, _surroundings(frame, face)))
            self.faces.append(face)
        if len(self.stills) > _MOST_KEPT:
            del self.stills[1::2], self.faces[1::2]
            self._stride *= 2
        self._frames += 1

    @property
    def start(self) -> float:
        return self.stills[0].seconds

    @property
    def embeddings(self) -> np.ndarray:
        return np.stack([face.embedding for face in self.faces])

    @property
    def mean(self) -> np.ndarray:
        """(1, length) the mean embedding."""
        return mean_embedding(self.embeddings)[None]

    @property
    def miniatures(self) -> np.ndarray:
        return miniatures(np.stack([face.crop.pixels for face in self.faces]), self._framing)

    def best(
        self, count: int, name: str | None, least_difference: float = SAME_PHOTO
    ) -> list[Still]:
        """The most typical still, and then each time the one least like any chosen so far.

        One within the `least_difference` of an earlier one is left out. So is one that the model
        takes for anyone but `name`, unless it takes them all so.
        """
        agrees = np.array([face.vote in (None, name) for face in self.faces])
        rows = np.flatnonzero(agrees | ~agrees.any())
        widths = np.array([max(self.faces[row].box[2:]) for row in rows])
        rows = rows[widths >= _NEAR * widths.max()]
        typicality = pair_scores(self.embeddings[rows], self.mean)[:, 0]
        rows = rows[np.argsort(-typicality, kind="stable")[: max(round(_TYPICAL * len(rows)), 1)]]
        scores = pair_scores(self.embeddings[rows], self.embeddings[rows])
        chosen = [0]
        while len(chosen) < min(count, len(rows)):
            chosen.append(int(scores[chosen].max(axis=0).argmin()))
        order = np.arange(len(chosen))
        alike = duplicates_in(self.miniatures[rows[chosen]], [(order, order)])
        repeats = [at for at, each in alike.items() if each.difference < least_difference]
        return [self.stills[row] for row in np.delete(rows[chosen], repeats)]


def _surroundings(frame: Frame, face: InView) -> np.ndarray:
    x, y, width, height = face.box
    margin = round(_MARGIN * max(width, height))
    image = frame.original
    pixels = image if isinstance(image, np.ndarray) else decode_colour(image)
    rows = slice(max(y - margin, 0), y + height + margin)
    return pixels[rows, max(x - margin, 0) : x + width + margin].copy()
