"""From what a user hands to `train` or `add`, to a gallery, and what became of each photo."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from numbers import Integral
from typing import NamedTuple, TypeAlias

import numpy as np

from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.decoding.formats import head_of, is_video
from eigenfaces.decoding.streams import runs
from eigenfaces.errors import (
    NO_FACE,
    SEVERAL_FACES,
    InputError,
    NoUsablePhotoError,
    UnreadableImageError,
)
from eigenfaces.faces.crops import BATCH, common_size, cut
from eigenfaces.faces.framing import Box, Crop, Framing
from eigenfaces.settings import Settings
from eigenfaces.sources.listing import Skipped, clean_name, find_photos
from eigenfaces.sources.names import one_spelling
from eigenfaces.sources.naming import clean_text
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, in_batches, no_progress
from eigenfaces.training.choice import Group, choose_faces
from eigenfaces.training.gallery import EnrolledPhoto, Gallery, arranged

Source: TypeAlias = ImageInput | Iterable[ImageInput]


class Labelled(NamedTuple):
    image: ImageInput
    name: str
    example: str


@dataclass
class Outcome:
    """What became of one photo."""

    path: str  # or what else it is known by
    name: str  # as the model spells it
    example: str  # its label in the model, once it is learned
    reason: str = ""  # why it was not learned
    boxes: list[Box] = field(default_factory=list)  # of its faces, in `identify`'s order
    face: int | None = None  # the person's, counted from 1


@dataclass
class Intake:
    """What became of the photos."""

    learned: int = 0
    skipped: list[Skipped] = field(default_factory=list)  # each with its reason
    missing: list[str] = field(default_factory=list)  # people of whom no photo could be used
    photos: list[Outcome] = field(default_factory=list, repr=False)  # in the order given


def gather(
    source: Source,
    labels: Iterable[object] | None = None,
    *,
    name: str | None = None,
    names_from: str = "auto",
    file_names: Sequence[str] | None = None,
    enrolled: Sequence[str] = (),
    progress: Progress = no_progress,
) -> tuple[list[Labelled], list[Skipped]]:
    """The photos of one or more SOURCEs, or images with their `labels` or their one `name`.

    Each person has one spelling, which for those `enrolled` is the one that they have.
    """
    if name is None and isinstance(labels, str | Integral):
        name, labels = str(labels), None
    if labels is not None and name is not None:
        raise InputError("give labels or name, not both")
    images = list(chain.from_iterable(runs(source)))
    photos, skipped = [], []
    are_sources = labels is None and file_names is None and all(map(_is_file, images))
    if are_sources:
        for path in images:
            if _is_clip(path):
                photos += _frames(path, name, progress)
                continue
            listing = find_photos(path, name=name, names_from=names_from)
            photos += [Labelled(*photo) for photo in listing.photos]
            skipped += listing.skipped
    elif labels is None and name is None:
        raise InputError("images need labels, one for each, or one name for all")
    else:
        labels = [name] * len(images) if labels is None else list(labels)
        photos = _labelled(images, labels, file_names)
    # Labels such as "1.jpg" would not tell one person's photo from another's.
    under_name = name is not None or not are_sources
    names = one_spelling([photo.name for photo in photos], enrolled)
    return [
        Labelled(image, who, f"{who}/{label.removeprefix(who + '/')}" if under_name else label)
        for (image, _, label), who in zip(photos, names, strict=True)
    ], skipped


def _labelled(
    images: Sequence[ImageInput], labels: Sequence[object], file_names: Sequence[str] | None
) -> list[Labelled]:
    if file_names is None:
        file_names = [
            describe(image) if _is_file(image) else f"image {number}"
            for number, image in enumerate(images, 1)
        ]
    for given, noun in (labels, "label"), (file_names, "file name"):
        if len(given) != len(images):
            raise InputError(
                f"{len(images)} images and {len(given)} {noun}s; give one {noun} for each"
            )
    return [
        Labelled(image, _name_of(label, number), clean_text(os.path.basename(file)))
        for number, (image, label, file) in enumerate(
            zip(images, labels, file_names, strict=True), 1
        )
    ]


def _is_clip(path: FilePath) -> bool:
    with suppress(OSError):  # which the listing reports
        return is_video(head_of(path))
    return False


def _frames(clip: FilePath, name: str | None, progress: Progress) -> list[Labelled]:
    from eigenfaces.video.clips import varied_frames

    if name is None:
        raise InputError(f"{clip}: a video does not say whose it is; give it with --name")
    file_name = clean_text(os.path.basename(clip))
    return [
        Labelled(still.pixels, clean_name(name), f"{file_name}@{still.seconds:.1f}s")
        for still in varied_frames(clip, progress=progress)
    ]


def _is_file(image: object) -> bool:
    return isinstance(image, str | os.PathLike)


def _name_of(label: object, number: int) -> str:
    if isinstance(label, np.ndarray) and label.size == 1:  # from a column, as OpenCV keeps labels
        label = label.item()
    if label is None or np.ndim(label) or label != label:  # type: ignore[arg-type]
        raise InputError(f"image {number} has the label {label}; name its person")
    return clean_name(os.fsdecode(label) if isinstance(label, bytes) else str(label))


def framing_for(photos: Sequence[Labelled], settings: Settings) -> Framing:
    """At the size that was asked for, or else the one that suits these photos."""
    if settings.size_is_settled:
        return settings.framing()
    return settings.framing(common_size([photo.image for photo in photos]))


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
    paths = file_names or [describe(p.image) if _is_file(p.image) else p.example for p in photos]
    outcomes = [Outcome(path, *photo[1:]) for path, photo in zip(paths, photos, strict=True)]
    numbers = _face_numbers(face, len(photos))
    rows = old.rows() if old else []
    first_new = len(rows)
    crops = np.empty((first_new + len(photos), *framing.size[::-1]), np.uint8)
    if old:
        crops[:first_new] = old.crops
    usable: list[Outcome] = []

    def keep(outcome: Outcome, faces: list[Crop], number: int | None) -> None:
        outcome.reason = _why_unusable(faces, number)
        if number and not outcome.reason:
            outcome.face, crops[len(rows)] = number, faces[number - 1].pixels
            rows.append(EnrolledPhoto(outcome.name, outcome.example, added))
            usable.append(outcome)

    work = partial(cut, framing=framing, every_face=True, min_face=min_face)
    batches = in_batches(work, [photo.image for photo in photos], BATCH, pure=True)
    groups: dict[int, Group] = {}
    for at, found in enumerate(chain.from_iterable(batches)):
        progress("Reading photos", at + 1, len(photos))
        if isinstance(found, UnreadableImageError):
            outcomes[at].reason = found.reason
            continue
        outcomes[at].boxes = [crop.box for crop in found if crop.box]
        if numbers[at] or len(found) == 1:
            keep(outcomes[at], found, numbers[at] or 1)
        else:
            groups[at] = Group(photos[at].name, photos[at].image, found)
    # These come last, because the person's other photos show which face is theirs.
    chosen = choose_faces(list(groups.values()), [row.name for row in rows], crops, framing)
    for (at, group), number in zip(groups.items(), chosen, strict=True):
        keep(outcomes[at], group.faces, number)
    if not usable:
        raise NoUsablePhotoError(_summed_up(outcomes, ()))

    gallery, places, copies = arranged(rows, crops, new=range(first_new, len(rows)))
    for outcome, place in zip(usable, places[first_new:], strict=True):
        outcome.example = gallery.examples[place]
    for outcome in (usable[row - first_new] for row in copies if row >= first_new):
        outcome.reason = f"the same photo as {outcome.example}"
    if len(gallery.people) > 1 and all(np.array_equal(gallery.crops[0], c) for c in gallery.crops):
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


def _why_unusable(faces: Sequence[Crop], number: int | None) -> str:
    if faces[0].box is None:
        return NO_FACE
    if number is None:
        return SEVERAL_FACES
    if number > len(faces):
        return f"it has no face {number}, only {len(faces)}"
    return "blank: every pixel is the same" if faces[number - 1].is_blank else ""


def _summed_up(outcomes: list[Outcome], people: Sequence[str]) -> Intake:
    skipped = sorted(Skipped(each.path, each.reason) for each in outcomes if each.reason)
    missing = sorted({each.name for each in outcomes}.difference(people))
    return Intake(len(outcomes) - len(skipped), skipped, missing, outcomes)
