"""A few varied frames of the person whom a clip is of, to learn them from."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import decode
from eigenfaces.errors import InputError
from eigenfaces.settings import Settings
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, no_progress
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State
from eigenfaces.video.reading import Frame
from eigenfaces.video.track import SAME_PERSON, InView
from eigenfaces.video.watch import watch

_CLEARLY = 2  # times as prominent as anyone else, for the subject
_MOST_STILLS, _MOST_VISITS = 48, 8  # that are kept to choose from
_TYPICAL = 0.75  # the share of stills to choose among: the most unusual are often blurred
_SAME_PICTURE = 0.97  # the cosine of two appearances that differ by a camera's noise
_MARGIN = 0.5  # around the face's box, in its widths


class Still(NamedTuple):
    seconds: float
    pixels: np.ndarray  # grey: the face and its surroundings


class _Reel:
    """Stills spread evenly over one visit, however long it turns out to be."""

    def __init__(self) -> None:
        self.stills: list[Still] = []
        self.appearances: list[np.ndarray] = []
        self.prominence = 0  # the face's area, summed over the frames
        self._frames, self._stride = 0, 1

    def add(self, frame: Frame, face: InView) -> None:
        x, y, width, height = face.box
        self.prominence += width * height
        if self._frames % self._stride == 0:
            margin = round(_MARGIN * max(width, height))
            rows = slice(max(y - margin, 0), y + height + margin)
            columns = slice(max(x - margin, 0), x + width + margin)
            pixels = decode(frame.image).pixels[rows, columns].copy()
            self.stills.append(Still(frame.seconds, pixels))
            self.appearances.append(face.appearance)
        if len(self.stills) > _MOST_STILLS:
            del self.stills[1::2], self.appearances[1::2]
            self._stride *= 2
        self._frames += 1

    def likeness(self, appearances: list[np.ndarray]) -> np.ndarray:
        mean = np.mean(self.appearances, axis=0)
        return np.array(appearances) @ mean / np.linalg.norm(mean)


def varied_frames(path: FilePath, count: int = 8, progress: Progress = no_progress) -> list[Still]:
    """At most `count` stills, in order of time, all from the subject's most prominent visit."""
    reels: dict[int, _Reel] = defaultdict(_Reel)

    def keep(frame: Frame, faces: list[InView]) -> None:
        for face in faces:
            reels[face.id].add(frame, face)
        gone = reels.keys() - {face.id for face in faces}
        if len(gone) > _MOST_VISITS:
            del reels[min(gone, key=lambda number: reels[number].prominence)]

    nobody = State(Settings(), Gallery([], [], None))
    for _ in watch(nobody, path, on_frame=keep, progress=progress):
        pass
    if not reels:
        raise InputError(f"{path}: no face was found in it; film the face from the front")
    subject, *others = sorted(reels.values(), key=lambda reel: -reel.prominence)
    for other in others:
        is_rival = np.median(subject.likeness(other.appearances)) < SAME_PERSON
        if is_rival and _CLEARLY * other.prominence > subject.prominence:
            raise InputError(
                f"{path}: shows more than one person, and none clearly the most; "
                "use a clip of one person"
            )
    return [subject.stills[index] for index in sorted(_varied(subject, count))]


def _varied(reel: _Reel, count: int) -> list[int]:
    """The most typical still, and then each time the one least like any chosen so far."""
    by_likeness = np.argsort(-reel.likeness(reel.appearances), kind="stable")
    typical = by_likeness[: max(round(_TYPICAL * len(by_likeness)), 1)]
    appearances = np.array(reel.appearances)[typical]
    cosines = appearances @ appearances.T
    chosen = [0]
    while len(chosen) < count and (nearest := cosines[chosen].max(axis=0)).min() < _SAME_PICTURE:
        chosen.append(int(nearest.argmin()))
    return typical[chosen].tolist()
