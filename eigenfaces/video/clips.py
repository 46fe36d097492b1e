"""A few varied frames of the person whom a clip is of, to learn them from."""

import math
from collections import defaultdict
from contextlib import closing
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import decode
from eigenfaces.errors import InputError
from eigenfaces.faces.duplicates import duplicates_in, miniatures
from eigenfaces.faces.framing import HEAD
from eigenfaces.methods.robust.face_space import mean_embedding
from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.settings import Settings
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, no_progress, one_blas_thread
from eigenfaces.training.choice import clear_choice
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State
from eigenfaces.video.reading import Frame, frames_of
from eigenfaces.video.track import SAME_PERSON, InView
from eigenfaces.video.tracking import Tracker

_MOST_STILLS, _MOST_VISITS = 48, 8  # that are kept to choose from
_TYPICAL = 0.75  # the share of stills to choose among: the most unusual are often blurred
_MARGIN = 0.5  # around the face's box, in its widths


class Still(NamedTuple):
    seconds: float
    pixels: np.ndarray  # grey: the face and its surroundings


class _Sample:
    """Stills spread evenly over one visit, however long it turns out to be."""

    def __init__(self) -> None:
        self.stills: list[Still] = []
        self.embeddings: list[np.ndarray] = []
        self.crops: list[np.ndarray] = []
        self.area = 0.0  # the square of the face's prominence, summed over the frames
        self.name: str | None = None
        self._frames, self._stride = 0, 1

    def add(self, frame: Frame, face: InView) -> None:
        x, y, width, height = face.box
        self.name = face.name
        self.area += face.crop.prominence**2
        if self._frames % self._stride == 0:
            margin = round(_MARGIN * max(width, height))
            rows = slice(max(y - margin, 0), y + height + margin)
            columns = slice(max(x - margin, 0), x + width + margin)
            pixels = decode(frame.image).pixels[rows, columns].copy()
            self.stills.append(Still(frame.seconds, pixels))
            self.embeddings.append(face.embedding)
            self.crops.append(face.crop.pixels)
        if len(self.stills) > _MOST_STILLS:
            del self.stills[1::2], self.embeddings[1::2], self.crops[1::2]
            self._stride *= 2
        self._frames += 1

    def likeness(self, embeddings: list[np.ndarray]) -> np.ndarray:
        return pair_scores(np.array(embeddings), mean_embedding(np.array(self.embeddings))[None])[
            :, 0
        ]


def varied_frames(
    path: FilePath,
    *,
    state: State | None = None,
    name: str | None = None,
    start: float | None = None,
    end: float | None = None,
    count: int = 8,
    progress: Progress = no_progress,
) -> list[Still]:
    """At most `count` stills of the clip's subject, in order of time, between two times in seconds.

    Someone whom the `state` knows by another name than `name` is not the subject.
    """
    first, last = start or 0, math.inf if end is None else end
    if not 0 <= first < last:
        raise InputError(f"{path}: --from must be 0 or more, and before --to")
    samples: dict[int, _Sample] = defaultdict(_Sample)

    def keep(frame: Frame, faces: list[InView]) -> None:
        for face in faces:
            samples[face.id].add(frame, face)
        gone = samples.keys() - {face.id for face in faces}
        if len(gone) > _MOST_VISITS:
            del samples[min(gone, key=lambda number: samples[number].area)]

    nobody = State(Settings(), Gallery([], [], None))
    tracker = Tracker(state if state and state.framing.detect else nobody)
    with closing(frames_of(path, progress=progress)) as frames, one_blas_thread:
        for frame in takewhile(lambda frame: frame.seconds <= last, frames):
            if frame.seconds >= first:
                keep(frame, tracker.see(frame.image, frame.seconds))
    if not samples:
        raise InputError(f"{path}: no face was found in it; film the face from the front")
    candidates = [each for each in samples.values() if each.name in (None, name)]
    if not candidates:
        raise InputError(f"{path}: shows only people who are enrolled under other names")
    subject, *others = sorted(candidates, key=lambda sample: -sample.area)
    rivals = [each for each in others if np.median(subject.likeness(each.embeddings)) < SAME_PERSON]
    if clear_choice([each.area**0.5 for each in (subject, *rivals)]) is None:
        raise InputError(
            f"{path}: shows more than one person, and none clearly the most; "
            "choose a part with --from and --to"
        )
    return [subject.stills[index] for index in sorted(_varied(subject, count))]


def _varied(sample: _Sample, count: int) -> list[int]:
    """The most typical still, and then each time the one least like any chosen so far.

    A duplicate of an earlier one tells nothing new, and is left out.
    """
    by_likeness = np.argsort(-sample.likeness(sample.embeddings), kind="stable")
    typical = by_likeness[: max(round(_TYPICAL * len(by_likeness)), 1)]
    embeddings = np.array(sample.embeddings)[typical]
    scores = pair_scores(embeddings, embeddings)
    chosen = [0]
    while len(chosen) < min(count, len(typical)):
        chosen.append(int(scores[chosen].max(axis=0).argmin()))
    rows = np.arange(len(chosen))
    repeats = duplicates_in(
        miniatures(np.array(sample.crops)[typical[chosen]], HEAD), [(rows, rows)]
    )
    return np.delete(typical[chosen], list(repeats)).tolist()
