"""Who a clip is of, and a few varied frames to learn them from."""

import math
from collections import defaultdict
from contextlib import closing
from itertools import takewhile

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.faces.duplicates import SAME_PHOTO, duplicates_in
from eigenfaces.methods.robust.face_space import embeddings_of, mean_embedding
from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.settings import Settings
from eigenfaces.sources.names import enrolled_as
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, no_progress, one_blas_thread
from eigenfaces.training.choice import clear_choice
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State
from eigenfaces.video.reading import file_frames
from eigenfaces.video.stills import Sample, Still
from eigenfaces.video.track import SAME_PERSON
from eigenfaces.video.tracking import Tracker

_MOST_VISITS = 16  # that are kept to choose from, besides those in view
_MOST_PHOTOS = 16  # by which to know the person, if they are enrolled
_OFTEN = 1 / 3  # of a visit's frames: with another name so often, it may well be that person
# A face changes if periods of its visit, each averaged against noise, differ by duplicates.py's
# measure. Ten people of GRID who sit and speak reach 0.19 or more, and filmed photos 0.09 at most.
_PERIODS, _LEAST_CHANGE = 6, 0.14
_NOISY_WIDTH = 55  # pixels, under which that grows: filmed photos of 30 pixels reach 0.19
_LEAST_MOVEMENT = 0.03  # in face widths; a portrait's box wavers by 0.01 before a fixed camera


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

    The subject is no portrait, and nobody whom the `state` knows by another name than `name`.
    """
    first, last = start or 0, math.inf if end is None else end
    if not 0 <= first < last:
        raise InputError(f"{path}: --from must be 0 or more, and before --to")
    if not (state and state.framing.detect):
        state = State(Settings(), Gallery([], [], None))
    own_name = enrolled_as(name, sorted(set(state.gallery.names))) if name else None
    with one_blas_thread:
        visits = _visits(path, state, first, last, progress)
        candidates = _without_others(path, _without_portraits(path, visits), own_name)
        subject = _subject(path, candidates, _reference(state, own_name))
        return sorted(subject.best(count, own_name), key=lambda still: still.seconds)


def _visits(
    path: FilePath, state: State, first: float, last: float, progress: Progress
) -> list[Sample]:
    tracker = Tracker(state)
    samples: dict[int, Sample] = defaultdict(lambda: Sample(state.framing))
    with closing(file_frames(path, progress)) as frames:
        for frame in takewhile(lambda frame: frame.seconds <= last, frames):
            if frame.seconds < first:
                continue
            faces = tracker.see(frame.image, frame.seconds, frame.rate)
            for face in faces:
                samples[face.id].add(frame, face)
                samples[face.id].beside.update(each.id for each in faces)
            gone = samples.keys() - {face.id for face in faces}
            if len(gone) > _MOST_VISITS:
                del samples[min(gone, key=lambda number: samples[number].area)]
    if not samples:
        where = "it" if (first, last) == (0, math.inf) else "that part of it"
        raise InputError(f"{path}: no face was found in {where}; film the face from the front")
    return list(samples.values())


def _without_portraits(path: FilePath, visits: list[Sample]) -> list[Sample]:
    """Faces that change. If none does, one that moves is a photo that was filmed on purpose."""
    alive = list(filter(_changes, visits)) or list(filter(_moves, visits))
    if not alive:
        raise InputError(
            f"{path}: shows only a face that never moves, as a portrait does; "
            "film the person turning their head, or add a photo"
        )
    return alive


def _changes(visit: Sample) -> bool:
    small = visit.miniatures.astype(np.float32)
    means = np.stack([each.mean(axis=0) for each in np.array_split(small, _PERIODS) if len(each)])
    if len(means) == 1:
        return False
    alike = duplicates_in(means, [(np.arange(1, len(means)), np.array([0]))])
    changes = [alike[at].difference if at in alike else SAME_PHOTO for at in range(1, len(means))]
    width = float(np.median([max(face.box[2:]) for face in visit.faces]))
    least = min(_LEAST_CHANGE * max(_NOISY_WIDTH / width, 1), SAME_PHOTO)
    return bool(np.percentile(changes, 75) >= least)  # not the most, as someone may pass before it


def _moves(visit: Sample) -> bool:
    boxes = np.array([face.box for face in visit.faces])
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    shifts = np.linalg.norm(centres - np.median(centres, axis=0), axis=1) / boxes[:, 2]
    return bool(np.percentile(shifts, 75) >= _LEAST_MOVEMENT)


def _without_others(path: FilePath, visits: list[Sample], name: str | None) -> list[Sample]:
    """Those whom the model takes for someone else are left out, with their unrecognised visits."""
    others = {}
    for visit in visits:
        votes = [face.vote for face in visit.faces if face.vote and face.vote != name]
        if len(votes) >= _OFTEN * len(visit.faces):
            others[visit] = max(votes, key=votes.count)
    left = [each for each in visits if not any(_is_one_person(each, other) for other in others)]
    if not left:
        raise InputError(
            f"{path}: shows only {' and '.join(sorted(set(others.values())))}, enrolled under "
            "that name; if this is someone else, add photos of them instead"
        )
    return left


def _reference(state: State, name: str | None) -> np.ndarray | None:
    """(1, length) the mean embedding of some of an enrolled person's photos."""
    rows = [row for row, each in enumerate(state.gallery.names) if each == name][-_MOST_PHOTOS:]
    if not rows:
        return None
    return mean_embedding(embeddings_of(state.gallery.crops[rows], state.framing))[None]


def _subject(path: FilePath, visits: list[Sample], reference: np.ndarray | None) -> Sample:
    """The most prominent visit of the person who is clearly the most prominent, or clearly like
    the `reference` embedding (1, length)."""
    people: dict[Sample, float] = {}  # the area of all their visits
    for visit in sorted(visits, key=lambda visit: -visit.area):
        person = next((each for each in people if _is_one_person(visit, each)), visit)
        people[person] = people.get(person, 0) + visit.area
    means = np.vstack([person.mean for person in people])
    z_scores = 0 if reference is None else pair_scores(means, reference)[:, 0]
    if number := clear_choice([area**0.5 for area in people.values()], z_scores):
        return list(people)[number - 1]
    times = ", ".join(f"{each.start:.1f} to {each.end:.1f} s" for each in list(people)[:3])
    raise InputError(
        f"{path}: shows more than one person ({times}), and none clearly the most; "
        "choose a part with --from and --to"
    )


def _is_one_person(visit: Sample, other: Sample) -> bool:
    return visit is other or (
        other.faces[0].id not in visit.beside
        and bool(np.median(pair_scores(visit.embeddings, other.mean)) >= SAME_PERSON)
    )
