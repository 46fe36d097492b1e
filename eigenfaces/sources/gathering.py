"""From what a user hands to `train` or `add`, to images that each have a person and a label."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from numbers import Integral
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.decoding.formats import head_of, is_video
from eigenfaces.decoding.streams import runs
from eigenfaces.errors import InputError
from eigenfaces.sources.listing import Skipped, clean_name, find_photos
from eigenfaces.sources.names import enrolled_as, one_spelling
from eigenfaces.sources.naming import clean_text
from eigenfaces.sources.sidecars import is_sidecar
from eigenfaces.system.files import FilePath

type Source = ImageInput | Iterable[ImageInput]
# Gives the frames to learn from a video of a named person, each with its time in seconds.
type StillsOf = Callable[[FilePath, str], Iterable[tuple[float, np.ndarray]]]


class Labelled(NamedTuple):
    image: ImageInput
    name: str
    example: str
    box: tuple[int, int, int, int] | None = None  # round the person's face, where a tag gives it

    @property
    def path(self) -> str:
        """Or what else it is known by."""
        return describe(self.image) if is_file(self.image) else self.example


def gather(
    source: Source,
    labels: Iterable[object] | None = None,
    *,
    name: str | None = None,
    names_from: str = "auto",
    file_names: Sequence[str] | None = None,
    enrolled: Sequence[str] = (),
    stills_of: StillsOf | None = None,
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
    are_sources = labels is None and file_names is None and all(map(is_file, images))
    if are_sources:
        for path in images:
            if stills_of and _is_clip(path):
                photos += _frames(path, name, enrolled, stills_of)
                continue
            listing = find_photos(path, name=name, names_from=names_from)
            photos += [Labelled(*photo) for photo in listing.photos]
            skipped += listing.skipped
        if not photos and skipped:  # only tags can leave every photo out
            file, reason = max(skipped, key=lambda each: is_sidecar(each.path))
            raise InputError(
                f"{file}: {reason}; no photo has a named face tag, so have your photo manager "
                "write its tags to the files"
            )
    elif labels is None and name is None:
        raise InputError("images need labels, one for each, or one name for all")
    else:
        labels = [name] * len(images) if labels is None else list(labels)
        photos = _labelled(images, labels, file_names)
    # Labels such as "1.jpg" would not tell one person's photo from another's.
    under_name = name is not None or not are_sources
    names = one_spelling([photo.name for photo in photos], enrolled)
    return [
        Labelled(image, who, f"{who}/{label.removeprefix(who + '/')}" if under_name else label, box)
        for (image, _, label, box), who in zip(photos, names, strict=True)
    ], skipped


def _labelled(
    images: Sequence[ImageInput], labels: Sequence[object], file_names: Sequence[str] | None
) -> list[Labelled]:
    if file_names is None:
        file_names = [
            describe(image) if is_file(image) else f"image {number}"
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


def _frames(
    clip: FilePath, name: str | None, enrolled: Sequence[str], stills_of: StillsOf
) -> list[Labelled]:
    if name is None:
        raise InputError(f"{clip}: a video does not say whose it is; give it with --name")
    file_name = clean_text(os.path.basename(clip))
    name = enrolled_as(name, enrolled) or clean_name(name)
    return [
        Labelled(pixels, name, f"{file_name}@{seconds:.1f}s")
        for seconds, pixels in stills_of(clip, name)
    ]


def is_file(image: object) -> bool:
    return isinstance(image, str | os.PathLike)


def _name_of(label: object, number: int) -> str:
    if isinstance(label, np.ndarray) and label.size == 1:  # from a column, as OpenCV keeps labels
        label = label.item()
    if label is None or np.ndim(label) or label != label:  # type: ignore[arg-type]
        raise InputError(f"image {number} has the label {label}; name its person")
    return clean_name(os.fsdecode(label) if isinstance(label, bytes) else str(label))
