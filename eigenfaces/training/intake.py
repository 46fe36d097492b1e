"""From labelled images to a gallery."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from numbers import Integral

import numpy as np

from eigenfaces.errors import (
    BLANK,
    MAYBE_REMOVED,
    NO_FACE,
    REMOVED,
    SEVERAL_FACES,
    InputError,
    UnreadableImageError,
)
from eigenfaces.faces.crops import BATCH, common_size, cut
from eigenfaces.faces.duplicates import digest
from eigenfaces.faces.framing import FoundFace, Framing
from eigenfaces.methods.method import Described
from eigenfaces.methods.robust.face_space import cut_and_embed
from eigenfaces.settings import Settings
from eigenfaces.sources.gathering import Labelled, is_file
from eigenfaces.sources.names import person_key
from eigenfaces.system.parallel import Progress, in_batches, no_progress
from eigenfaces.training.choice import Undecided, choose_faces
from eigenfaces.training.gallery import EnrolledPhoto, Gallery, arranged
from eigenfaces.training.outcomes import Intake, NoUsablePhotoError, Outcome, summed_up
from eigenfaces.training.repeats import Repeats
from eigenfaces.training.state import State
from eigenfaces.training.tagged import Tagged, tagged_faces


def framing_for(photos: Sequence[Labelled], settings: Settings) -> Framing:
    """At the size that was asked for, or else the one that suits these photos."""
    if settings.size_is_settled:
        return settings.framing()
    return settings.framing(common_size([photo.image for photo in photos]))


def read_faces(
    photos: Sequence[Labelled],
    framing: Framing,
    progress: Progress,
    numbers: Sequence[int | None] = (),
    old: State | None = None,
    min_face: int | None = None,
    by_likeness: bool = True,
    described: Described | None = None,
) -> tuple[np.ndarray, list[Outcome]]:
    """The `old` model's crops followed by one for each photo, and what became of each photo.

    `numbers` say which face to take. Failing that a tag does, and then `choose_faces`; or else, if
    not `by_likeness`, it is the first. A photo with no face to learn has the crop that `identify`
    would judge first. If `described` is given, it gains the embedding of each crop.
    """
    if not framing.detect and any(photo.box for photo in photos):
        raise InputError("a model that takes whole images cannot learn tagged faces; use --detect")
    outcomes = [Outcome(photo.path, photo.name, photo.example) for photo in photos]
    names = old.gallery.names if old else ()
    crops = np.zeros((len(names) + len(photos), *framing.size[::-1]), np.uint8)
    if old and names:
        crops[: len(names)] = old.gallery.crops
    new_crops = crops[len(names) :]
    people = {person_key(name) for name in {*names, *(photo.name for photo in photos)}}

    def keep(at: int, faces: list[FoundFace], number: int | None) -> None:
        outcome = outcomes[at]
        outcome.reason = _why_unusable(faces, number)
        outcome.face = None if outcome.reason else number
        face = faces[(outcome.face or 1) - 1]
        new_crops[at] = face.pixels
        if described is not None and face.embedding is not None:
            described[digest(new_crops[at])] = face.embedding

    undecided: dict[int, Undecided] = {}
    for at, found in enumerate(_cut_each(photos, framing, min_face, described is not None)):
        progress("Reading photos", at + 1, len(photos))
        photo, outcome, number = photos[at], outcomes[at], numbers[at] if numbers else None
        if isinstance(found, UnreadableImageError):
            outcome.reason = found.reason
            continue
        boxes = [face.box for face in found if face.box]
        tagged = Tagged() if number or not framing.detect else tagged_faces(photo, boxes, people)
        outcome.unread_tags = tagged.unread
        if tagged.why_none:
            outcome.reason = tagged.why_none
            continue
        outcome.boxes, number = boxes, number or tagged.own
        if number or len(found) == 1 or not by_likeness:
            keep(at, found, number or 1)
        else:
            undecided[at] = Undecided(photo.name, found, tagged.others)
    # These come last, because the person's other photos show which face is theirs.
    settled = list(zip(names, crops, strict=False))
    settled += [(each.name, new_crops[at]) for at, each in enumerate(outcomes) if each.face]
    chosen = choose_faces(list(undecided.values()), settled, framing, old, described)
    for (at, group_photo), number in zip(undecided.items(), chosen, strict=True):
        keep(at, group_photo.faces, number)
    return crops, outcomes


def _cut_each(
    photos: Sequence[Labelled], framing: Framing, min_face: int | None, embed: bool
) -> Iterator[list[FoundFace] | UnreadableImageError]:
    """A file is searched once, however many of its faces are tagged."""
    keys = [
        photo.path if photo.box and is_file(photo.image) else at for at, photo in enumerate(photos)
    ]
    images, left = dict(zip(keys, (p.image for p in photos), strict=True)), Counter(keys)
    work = partial(cut_and_embed if embed else cut, framing=framing, min_face=min_face)
    results = chain.from_iterable(in_batches(work, list(images.values()), BATCH, pure=True))
    waiting = {}
    for key in keys:
        if key not in waiting:
            waiting[key] = next(results)
        left[key] -= 1
        yield waiting[key] if left[key] else waiting.pop(key)
    next(results, None)  # which lets the workers go


def read_gallery(
    photos: Sequence[Labelled],
    framing: Framing,
    progress: Progress = no_progress,
    old: State | None = None,
    described: Described | None = None,
    *,
    added: bool = False,
    face: int | Sequence[int | None] | None = None,
    min_face: int | None = None,
    file_names: Sequence[str] | None = None,
) -> tuple[Gallery, Intake]:
    """Crop the person's face from each photo, and sort them in among the `old` model's."""
    numbers = _face_numbers(face, len(photos))
    crops, outcomes = read_faces(
        photos, framing, progress, numbers, old, min_face, described=described
    )
    for outcome, file_name in zip(outcomes, file_names or (), strict=False):
        outcome.path = file_name
    rows = dict(enumerate(old.gallery.rows() if old else ()))
    usable = {row: each for row, each in enumerate(outcomes, len(rows)) if each.face}
    if not usable:
        raise NoUsablePhotoError(summed_up(outcomes, ()))
    if old and rows:
        _skip_what_was_decided(old, Repeats(old, crops[list(usable)]), list(usable.values()))
        usable = {row: each for row, each in usable.items() if not each.reason}
    rows |= {row: EnrolledPhoto(each.name, each.example, added) for row, each in usable.items()}

    gallery, kept = arranged(rows, crops, new=usable)
    for example, equal in zip(gallery.examples, kept, strict=True):
        for row in filter(usable.__contains__, equal):
            usable[row].example = example
            usable[row].reason = f"the same photo as {example}" * (row != equal[0])
    if len(gallery.people) > 1 and len(set(gallery.digests)) == 1:
        raise InputError("all the photos are the same picture; add photos that differ")
    return gallery, summed_up(outcomes, gallery.people)


def _skip_what_was_decided(old: State, repeats: Repeats, outcomes: Sequence[Outcome]) -> None:
    """A folder that is given again must not undo what was done to its photos since.

    A removed photo that comes without any that the model has is wanted back.
    """
    is_given_again = any(repeats.same)
    for at, (outcome, rows) in enumerate(zip(outcomes, repeats.same, strict=True)):
        keys = [old.gallery.keys[row] for row in rows]
        known = [key for key in keys if key[0] == outcome.name or key in old.decisions.renamed]
        if known:
            outcome.name, outcome.example = known[0]
            outcome.reason = f"the same photo as {outcome.example}"
        elif is_given_again and repeats.may_be_removed(at, outcome.name):
            outcome.reason = REMOVED if old.cuts_as_before else MAYBE_REMOVED


def _face_numbers(face: int | Sequence[int | None] | None, photos: int) -> Sequence[int | None]:
    if face is None:
        return [None] * photos
    numbers = list(face) if isinstance(face, Iterable) else [face]
    if len(numbers) != photos:
        raise InputError(f"a face's number is for one photo, and {photos:,} photos were given")
    for number in numbers:
        if not (number is None or (isinstance(number, Integral) and number >= 1)):
            raise InputError(f"a face's number counts from 1, and cannot be {number!r}")
    return numbers


def _why_unusable(faces: Sequence[FoundFace], number: int | None) -> str:
    if faces[0].box is None:
        return NO_FACE
    if number is None:
        return SEVERAL_FACES
    if number > len(faces):
        return f"it has no face {number}, only {len(faces)}"
    return BLANK if faces[number - 1].is_blank else ""
