"""Find the faces of pictures. Each stage makes proposals, which are aligned and tested."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from eigenfaces.faces.detection import USUAL_VOTES, Detection, examine
from eigenfaces.faces.patch import Pose
from eigenfaces.faces.prior import prior
from eigenfaces.faces.proposals import SCALE_STEP, Proposal, scan

SMALLEST_SHARE, SMALLEST_PIXELS = 1 / 40, 24  # the smallest face: of the shorter side, and at least
_FEWEST_PIXELS = 16  # whatever is asked for
_LONGEST_SCAN = 1500  # in faces end to end, which bounds the work on a very narrow picture
_PANORAMA = 10  # a picture longer than this many heights would be mostly corners, once tilted
_TILT = 30  # degrees; the cascade itself bears about half as much
# Scores. Chosen on 228 pictures with no face, where few proposals got the first, none the second.
_CLEAR, _SURE = 2.0, 3.0
_SUBJECT, _FILLING = 0.25, 0.4  # of the shorter side: the least for a portrait, and for a close one
_HEAD = 1.35  # its height, in sides of its face
# Off the cascade's thresholds, times the root of the number of tables summed so far.
# The wrong proposals that this lets in are for the face test to turn away.
_LENIENT, _VERY_LENIENT = 6, 18
_LIKELY_VOTES = 4  # most faces get more, and most wrong proposals one
_MIDDLE = 0.4  # how far the subject may be from the middle, as a share of the way to a corner
_BATCH = 64  # proposals, each of which holds a patch


@dataclass
class Search:
    pixels: np.ndarray  # grey (height, width)
    smallest: float  # the side of the smallest face to look for
    faces: list[Detection] = field(default_factory=list)

    def scan(self, smallest: float, *tilts: float, lenience: int = 0) -> list[Proposal]:
        thresholds = prior()["thresholds"] - lenience * prior()["ends"] ** 0.5
        return scan(self.brightened, smallest, tilts, prior() | {"thresholds": thresholds})

    def is_settled(self, pose: Pose) -> bool:
        """Whether a face is surely found there already."""
        return any(face.score >= _SURE and face.pose.overlaps(pose) for face in self.faces)

    def add(self, face: Detection) -> None:
        """Of faces that overlap, the likeliest is kept."""
        rivals = [other for other in self.faces if other.pose.overlaps(face.pose)]
        large_enough = face.pose.side > 0.75 * self.smallest
        if face.passed and large_enough and all(face.score > other.score for other in rivals):
            self.faces = [other for other in self.faces if other not in rivals] + [face]

    def result(self) -> list[Detection]:
        """The faces, the most prominent first. Those that barely pass count only in a group."""
        clear = [face for face in self.faces if face.score >= self._needed_alone(face.pose)]
        faces = self.faces if len(clear) >= 2 else clear
        return sorted(faces, key=lambda face: -prominence(face.pose, self.pixels))

    def _needed_alone(self, pose: Pose) -> float:
        """The more windows are like this one, the likelier it is that one passes by chance."""
        if pose.axis.real < abs(pose.axis.imag):  # nearer to sideways than to upright
            return _SURE
        is_close = pose.side > _FILLING * min(self.pixels.shape)
        return 0 if is_close and _off_centre(pose, self.pixels) < _MIDDLE / 2 else _CLEAR

    @cached_property
    def brightened(self) -> np.ndarray:
        """For the cascade, whose smaller copies of a dim picture would round its detail away."""
        return cv2.convertScaleAbs(self.pixels, alpha=255 / max(int(self.pixels.max()), 1))

    @property
    def is_full(self) -> bool:
        """One face leaves no room for another."""
        return any(
            face.score >= _SURE and _HEAD * face.pose.side + self.smallest > max(self.pixels.shape)
            for face in self.faces
        )


def whole_frame(search: Search) -> list[Proposal]:
    """A tight crop, in which the cascade may miss the face as it has no outline."""
    return [Proposal(frame_pose(search.pixels), USUAL_VOTES)]


def upright(search: Search) -> list[Proposal]:
    return search.scan(search.smallest, 0)


def tilted(search: Search) -> list[Proposal]:
    """Heads that lean. From three times the size, which is a ninth of the work."""
    if max(search.pixels.shape) > _PANORAMA * min(search.pixels.shape):
        return []
    return search.scan(3 * search.smallest, _TILT, -_TILT)


def missing_subject(search: Search) -> list[Proposal]:
    """The subject of a portrait who is turned away or shaded must not yield to a bystander."""
    if any(_off_centre(face.pose, search.pixels) < _MIDDLE for face in search.faces):
        return []
    smallest = max(_SUBJECT * min(search.pixels.shape), search.smallest)
    return search.scan(smallest, 0, lenience=_VERY_LENIENT)


def sideways(search: Search) -> list[Proposal]:
    """A picture that lies on its side or upside down, unless a face says that it does not."""
    if any(face.score >= _SURE for face in search.faces):
        return []
    return search.scan(search.smallest, 90, 270) + search.scan(search.smallest, 180)  # like shapes


def rest_of_group(search: Search) -> list[Proposal]:
    """Where there are two people there may be more, of about their size, who are harder to see."""
    if len(search.faces) < 2:
        return []
    smallest = max(0.6 * min(face.pose.side for face in search.faces), search.smallest)
    way_up = 90 * round(np.angle(sum(face.pose.axis for face in search.faces), deg=True) / 90)
    return search.scan(smallest * SCALE_STEP**0.5, way_up, lenience=_LENIENT)  # between the sizes


Stage = Callable[[Search], list[Proposal]]
STAGES = (whole_frame, upright, tilted, missing_subject, sideways, rest_of_group)


def detect(
    pictures: Sequence[np.ndarray], min_face: float | None = None, stages: Sequence[Stage] = STAGES
) -> list[list[Detection]]:
    """The faces in each picture's grey pixels (height, width), the most prominent first.

    The pictures go through a stage together, so that their proposals are aligned in batches.
    """
    searches = [Search(pixels, _smallest(pixels, min_face)) for pixels in pictures]
    for stage in stages:
        proposals = [
            (each, proposal) for each in searches if not each.is_full for proposal in stage(each)
        ]
        # The likely ones first, since most of the others lie on the same faces.
        _try(
            [
                (search, proposal)
                for search, proposal in proposals
                if proposal.votes >= _LIKELY_VOTES
            ]
        )
        _try(
            [(search, proposal) for search, proposal in proposals if proposal.votes < _LIKELY_VOTES]
        )
    return [search.result() for search in searches]


def _try(proposals: Sequence[tuple[Search, Proposal]]) -> None:
    proposals = [
        (search, proposal) for search, proposal in proposals if not search.is_settled(proposal.pose)
    ]
    for start in range(0, len(proposals), _BATCH):
        searches, batch = zip(*proposals[start : start + _BATCH], strict=True)
        detections = examine([search.pixels for search in searches], batch)
        for search, detection in zip(searches, detections, strict=True):
            search.add(detection)


def frame_pose(pixels: np.ndarray) -> Pose:
    """Between a face that is cut to its brows and chin, and a whole head that fills the frame."""
    height, width = pixels.shape
    return Pose(complex(width / 2, 0.47 * height), complex(0.6 * min(width, 0.88 * height)))


def prominence(pose: Pose, pixels: np.ndarray) -> float:
    """The face's side, counted in full in the middle of the picture and by half in a corner."""
    return pose.side * (1 - 0.5 * _off_centre(pose, pixels))


def _off_centre(pose: Pose, pixels: np.ndarray) -> float:
    """0 in the middle of the picture, 1 in a corner."""
    middle = complex(*pixels.shape[::-1]) / 2
    return abs(pose.centre - middle) / abs(middle)


def _smallest(pixels: np.ndarray, min_face: float | None) -> float:
    wanted = min_face or max(min(pixels.shape) * SMALLEST_SHARE, SMALLEST_PIXELS)
    return max(wanted, _FEWEST_PIXELS, max(pixels.shape) / _LONGEST_SCAN)
