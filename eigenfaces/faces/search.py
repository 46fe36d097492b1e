"""Find the faces of pictures. Each stage guesses, and every guess is aligned and tested."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from eigenfaces.faces.detect import Detector, Guess
from eigenfaces.faces.patch import Pose
from eigenfaces.faces.prior import prior
from eigenfaces.faces.sighting import USUAL_VOTES, Sighting, examine

SMALLEST_SHARE, SMALLEST_PIXELS = 1 / 40, 24  # the smallest face: of the shorter side, and at least
_FEWEST_PIXELS = 16  # whatever is asked for
_LONGEST_SCAN = 3000  # in faces end to end, which bounds the work on a very narrow picture
_TILT = 30  # degrees; the cascade itself bears about half as much
_SURE = 3.0  # the score of a face that settles which way up the picture is
_BATCH = 64  # guesses, each of which holds a patch


@dataclass
class Search:
    pixels: np.ndarray  # grey (height, width)
    smallest: float  # the side of the smallest face to look for
    faces: list[Sighting] = field(default_factory=list)

    def scan(self, smallest: float, tilt: float = 0) -> list[Guess]:
        """The cascade's guesses, but for those on a face that is surely found."""
        sure = [face.pose for face in self.faces if face.score >= _SURE]
        guesses = _detector().scan(self.pixels, smallest, tilt)
        return [guess for guess in guesses if not any(map(guess.pose.overlaps, sure))]

    def add(self, face: Sighting) -> None:
        """Of faces that overlap, the likeliest is kept."""
        rivals = [other for other in self.faces if other.pose.overlaps(face.pose)]
        large_enough = face.pose.side > 0.75 * self.smallest
        if face.passed and large_enough and all(face.score > other.score for other in rivals):
            self.faces = [other for other in self.faces if other not in rivals] + [face]

    @property
    def is_full(self) -> bool:
        """One face leaves no room for another."""
        return any(
            face.score >= _SURE and 1.5 * face.pose.side > max(self.pixels.shape)
            for face in self.faces
        )


def whole_frame(search: Search) -> list[Guess]:
    """A tight crop, in which the cascade may miss the face as it has no outline."""
    return [Guess(frame_pose(search.pixels), USUAL_VOTES)]


def upright(search: Search) -> list[Guess]:
    return search.scan(search.smallest)


def tilted(search: Search) -> list[Guess]:
    """Heads that lean. From twice the size, which is a quarter of the work."""
    return [guess for tilt in (_TILT, -_TILT) for guess in search.scan(2 * search.smallest, tilt)]


def sideways(search: Search) -> list[Guess]:
    """A picture that lies on its side or upside down, unless a face says that it does not."""
    if any(face.score >= _SURE for face in search.faces):
        return []
    return [guess for tilt in (90, 180, 270) for guess in search.scan(search.smallest, tilt)]


Stage = Callable[[Search], list[Guess]]
STAGES = (whole_frame, upright, tilted, sideways)


def find_faces(
    pictures: Sequence[np.ndarray], min_face: float | None = None, stages: Sequence[Stage] = STAGES
) -> list[list[Sighting]]:
    """The faces in each picture's grey pixels (height, width), the most prominent first.

    The pictures go through a stage together, so that their guesses are aligned in batches.
    """
    searches = [Search(pixels, _smallest(pixels, min_face)) for pixels in pictures]
    for stage in stages:
        guesses = [(each, guess) for each in searches if not each.is_full for guess in stage(each)]
        for start in range(0, len(guesses), _BATCH):
            owners, batch = zip(*guesses[start : start + _BATCH], strict=True)
            sightings = examine([search.pixels for search in owners], batch)
            for search, sighting in zip(owners, sightings, strict=True):
                search.add(sighting)
    return [
        sorted(search.faces, key=lambda face: -prominence(face.pose, search.pixels))
        for search in searches
    ]


def frame_pose(pixels: np.ndarray) -> Pose:
    """Between a face that is cut to its brows and chin, and a whole head that fills the frame."""
    height, width = pixels.shape
    return Pose(complex(width / 2, 0.47 * height), complex(0.6 * min(width, 0.88 * height)))


def prominence(pose: Pose, pixels: np.ndarray) -> float:
    """The face's side, counted in full in the middle of the picture and by half in a corner."""
    middle = complex(*pixels.shape[::-1]) / 2
    return pose.side * (1 - 0.5 * abs(pose.centre - middle) / abs(middle))


def _smallest(pixels: np.ndarray, min_face: float | None) -> float:
    wanted = min_face or max(min(pixels.shape) * SMALLEST_SHARE, SMALLEST_PIXELS)
    return max(wanted, _FEWEST_PIXELS, max(pixels.shape) / _LONGEST_SCAN)


@cache
def _detector() -> Detector:
    return Detector(prior())
