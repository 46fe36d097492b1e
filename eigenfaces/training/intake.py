"""From labelled images to a gallery, and what became of each photo."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from numbers import Integral

import numpy as np

from eigenfaces.errors import BLANK, NO_FACE, SEVERAL_FACES, InputError, UnreadableImageError
from eigenfaces.faces.crops import BATCH, common_size, cut
from eigenfaces.faces.framing import Box, FoundFace, Framing
from eigenfaces.settings import Settings
from eigenfaces.sources.gathering import Labelled
from eigenfaces.sources.listing import Skipped
from eigenfaces.system.parallel import Progress, in_batches, no_progress
from eigenfaces.training.choice import choose_faces
from eigenfaces.training.gallery import EnrolledPhoto, Gallery, arranged


@dataclass
class Outcome:
    """What became of one photo."""

    path: str  # or what else it is known by
    name: str  # as the model spells it
    example: str  # its label in the model, once it is learned
    reason: str = ""  # why it was not learned
    boxes: list[Box] = field(default_factory=list)  # of its faces, in `identify`'s order
    face: int | None = None  # the person's, counted from 1
    resembles: str | None = None  # someone else whose name the model gave that face before


@dataclass
class Intake:
    """What became of the photos."""

    learned: int = 0
    skipped: list[Skipped] = field(default_factory=list)  # each with its reason
    missing: list[str] = field(default_factory=list)  # people of whom no photo could be used
    photos: list[Outcome] = field(default_factory=list, repr=False)  # in the order given


class NoUsablePhotoError(InputError):
    """Not one of the photos could be learned. `intake` tells why, for each."""

    def __init__(self, intake: Intake) -> None:
        super().__init__(intake)
        self.intake = intake

    def __str__(self) -> str:
        if not self.intake.photos:
            return "no photos were given"
        first, *others = self.intake.photos
        rest = "; nor could any other photo be used" if others else ""
        return f"{first.path}: {first.reason}{rest}"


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
    old: Gallery | None = None,
    min_face: int | None = None,
    by_likeness: bool = True,
) -> tuple[np.ndarray, list[Outcome]]:
    """The `old` crops followed by one for each photo, and what became of each photo.

    `numbers` say which face to take, where that is not to be chosen. A photo with no face to learn
    has the crop that `identify` would judge first.
    """
    numbers = numbers or [None if by_likeness else 1] * len(photos)
    outcomes = [Outcome(photo.path, photo.name, photo.example) for photo in photos]
    first_new = len(old) if old else 0
    crops = np.zeros((first_new + len(photos), *framing.size[::-1]), np.uint8)
    if old:
        crops[:first_new] = old.crops
    settled = list(zip(old.names if old else (), crops, strict=False))

    def keep(at: int, faces: list[FoundFace], number: int | None) -> None:
        outcome = outcomes[at]
        outcome.reason = _why_unusable(faces, number)
        outcome.face = None if outcome.reason else number
        crops[first_new + at] = faces[(outcome.face or 1) - 1].pixels

    work = partial(cut, framing=framing, min_face=min_face)
    batches = in_batches(work, [photo.image for photo in photos], BATCH, pure=True)
    undecided: dict[int, tuple[str, list[FoundFace]]] = {}
    for at, found in enumerate(chain.from_iterable(batches)):
        progress("Reading photos", at + 1, len(photos))
        if isinstance(found, UnreadableImageError):
            outcomes[at].reason = found.reason
            continue
        outcomes[at].boxes = [face.box for face in found if face.box]
        if numbers[at] or len(found) == 1:
            keep(at, found, numbers[at] or 1)
        else:
            undecided[at] = photos[at].name, found
    # These come last, because the person's other photos show which face is theirs.
    settled += [(each.name, crops[first_new + at]) for at, each in enumerate(outcomes) if each.face]
    chosen = choose_faces(list(undecided.values()), settled, framing)
    for (at, (_, found)), number in zip(undecided.items(), chosen, strict=True):
        keep(at, found, number)
    return crops, outcomes


def read_gallery(
    photos: Sequence[Labelled],
    framing: Framing,
    progress: Progress = no_progress,
    old: Gallery | None = None,
    *,
    added: bool = False,
    face: int | Sequence[int | None] | None = None,
    min_face: int | None = None,
    file_names: Sequence[str] | None = None,
) -> tuple[Gallery, Intake]:
    """Crop the person's face from each photo, and sort them in among the `old` ones."""
    numbers = _face_numbers(face, len(photos))
    crops, outcomes = read_faces(photos, framing, progress, numbers, old, min_face)
    for outcome, file_name in zip(outcomes, file_names or (), strict=False):
        outcome.path = file_name
    rows = dict(enumerate(old.rows() if old else ()))
    usable = {row: each for row, each in enumerate(outcomes, len(rows)) if each.face}
    if not usable:
        raise NoUsablePhotoError(_summed_up(outcomes, ()))
    rows |= {row: EnrolledPhoto(each.name, each.example, added) for row, each in usable.items()}

    gallery, kept = arranged(rows, crops, new=usable)
    for example, equal in zip(gallery.examples, kept, strict=True):
        for row in filter(usable.__contains__, equal):
            usable[row].example = example
            usable[row].reason = f"the same photo as {example}" * (row != equal[0])
    if len(gallery.people) > 1 and len(set(gallery.digests)) == 1:
        raise InputError("all the photos are the same picture; add photos that differ")
    return gallery, _summed_up(outcomes, gallery.people)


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


def _summed_up(outcomes: list[Outcome], people: Sequence[str]) -> Intake:
    skipped = sorted(Skipped(each.path, each.reason) for each in outcomes if each.reason)
    missing = sorted({each.name for each in outcomes}.difference(people))
    return Intake(len(outcomes) - len(skipped), skipped, missing, outcomes)
