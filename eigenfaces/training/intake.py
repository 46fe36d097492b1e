"""From what a user hands to `train` or `add`, to a gallery in an order that is always the same."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from numbers import Integral
from typing import NamedTuple, TypeAlias

import numpy as np

from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.decoding.streams import runs
from eigenfaces.errors import InputError, UnreadableImageError
from eigenfaces.faces.crops import BATCH, common_size, cut
from eigenfaces.faces.framing import Framing
from eigenfaces.settings import Settings
from eigenfaces.sources.listing import Skipped, clean_name, find_photos
from eigenfaces.system.parallel import Progress, in_batches, no_progress
from eigenfaces.training.gallery import Gallery

Source: TypeAlias = ImageInput | Iterable[ImageInput]


class Labelled(NamedTuple):
    image: ImageInput
    name: str
    example: str


@dataclass
class Intake:
    """What became of the photos."""

    learned: int = 0
    skipped: list[Skipped] = field(default_factory=list)  # each with its reason
    missing: list[str] = field(default_factory=list)  # people of whom no photo could be used


def gather(
    source: Source,
    labels: Iterable[object] | None = None,
    *,
    name: str | None = None,
    names_from: str = "auto",
) -> tuple[list[Labelled], list[Skipped]]:
    """The photos of one or more SOURCEs, or images with their `labels` or their one `name`."""
    if name is None and isinstance(labels, str | Integral):
        name, labels = str(labels), None
    if labels is not None and name is not None:
        raise InputError("give labels or name, not both")
    images = list(chain.from_iterable(runs(source)))
    photos, skipped = [], []
    if labels is None and all(isinstance(image, str | os.PathLike) for image in images):
        for path in images:
            listing = find_photos(path, name=name, names_from=names_from)
            photos += [Labelled(*photo) for photo in listing.photos]
            skipped += listing.skipped
        return photos, skipped

    if labels is None and name is None:
        raise InputError("images need labels, one for each, or one name for all")
    names = [name] * len(images) if labels is None else list(labels)
    if len(names) != len(images):
        raise InputError(f"{len(images)} images and {len(names)} labels; give one label for each")
    for number, (image, label) in enumerate(zip(images, names, strict=True), 1):
        person = _name_of(label, number)
        is_file = isinstance(image, str | os.PathLike)
        example = os.path.basename(describe(image)) if is_file else f"image {number}"
        photos.append(Labelled(image, person, f"{person}/{example}"))
    return photos, skipped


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
) -> tuple[Gallery, Intake]:
    """Crop the most prominent face of each photo, and sort them in among the `old` ones."""
    names, examples = (list(old.names), list(old.examples)) if old else ([], [])
    crops = np.empty((len(names) + len(photos), *framing.size[::-1]), np.uint8)
    if old:
        crops[: len(old)] = old.crops
    intake, first_new, paths = Intake(), len(names), []
    batches = in_batches(partial(cut, framing=framing), [p.image for p in photos], BATCH)
    for done, (photo, found) in enumerate(zip(photos, chain.from_iterable(batches), strict=True)):
        progress("Reading photos", done + 1, len(photos))
        is_file = isinstance(photo.image, str | os.PathLike)
        path = describe(photo.image) if is_file else photo.example
        if isinstance(found, UnreadableImageError):
            intake.skipped.append(Skipped(path, found.reason))
        elif found[0].box is None:
            intake.skipped.append(
                Skipped(path, "no face was found (--no-detect takes whole images)")
            )
        elif found[0].is_blank:
            intake.skipped.append(Skipped(path, "blank: every pixel is the same"))
        else:
            crops[len(names)] = found[0].pixels
            names.append(photo.name)
            examples.append(photo.example)
            paths.append(path)
    if not paths:
        others = "; nor could any other photo be used" * (len(photos) > 1)
        raise InputError(
            ": ".join(intake.skipped[0]) + others if photos else "no photos were given"
        )

    # Sorted by content, so that neither the order nor the names of files change the model.
    keys = [(name, digest(crops[row])) for row, name in enumerate(names)]
    order = sorted(range(len(keys)), key=lambda row: (keys[row], row >= first_new, examples[row]))
    kept: list[int] = []
    taken = set(zip(names[:first_new], examples, strict=False))
    for row in order:
        if row >= first_new:
            path = paths[row - first_new]
            if kept and keys[row] == keys[kept[-1]]:
                intake.skipped.append(Skipped(path, f"the same photo as {examples[kept[-1]]}"))
                continue
            examples[row] = _unused(names[row], examples[row], taken)
        kept.append(row)
    intake.learned = len(kept) - first_new
    intake.missing = sorted({photo.name for photo in photos}.difference(names))
    kept_crops = _gathered_in_place(crops, kept)
    return Gallery([names[r] for r in kept], [examples[r] for r in kept], kept_crops), intake


def _gathered_in_place(crops: np.ndarray, rows: list[int]) -> np.ndarray:
    """`crops[rows]`, for distinct rows, without a second copy of them all."""
    displaced: dict[int, int] = {}  # where a row that was swapped away has gone
    for place, row in enumerate(rows):
        while row in displaced:
            row = displaced.pop(row)
        if row != place:
            crops[[place, row]] = crops[[row, place]]
            displaced[place] = row
    return crops[: len(rows)]


def digest(crop: np.ndarray) -> bytes:
    """Equal only for equal crops."""
    return hashlib.sha256(crop.data).digest()


def _unused(name: str, example: str, taken: set[tuple[str, str]]) -> str:
    """A label that none of this person's photos has yet."""
    label, number = example, 1
    while (name, label) in taken:
        number += 1
        label = f"{example} ({number})"
    taken.add((name, label))
    return label
