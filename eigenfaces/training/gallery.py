"""The enrolled faces: one small crop for each photo, with its person."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.faces.duplicates import digest
from eigenfaces.sources.names import require_enrolled

PhotoKey = tuple[str, str]  # a photo's person and its label


class EnrolledPhoto(NamedTuple):
    name: str
    example: str  # its label, as in a candidate
    added: bool | None  # after training, so perhaps kept nowhere else; None if not recorded


class Gallery:
    """n photos. In a model, each person's photos are together, and people are in sorted order."""

    def __init__(
        self,
        names: Sequence[str],
        examples: Sequence[str],
        crops: np.ndarray | Callable[[], np.ndarray] | None,
        added: Sequence[bool | None] | None = None,
    ) -> None:
        self.names = tuple(names)  # (n,) the person of each photo
        self.examples = tuple(examples)  # (n,) short labels such as "ada/3.jpg"
        self.added = (False,) * len(names) if added is None else tuple(added)  # see EnrolledPhoto
        self._crops = crops  # or a function that reads them; None in a model from OpenCV

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def people(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.names)))

    @cached_property
    def labels(self) -> np.ndarray:
        """(n,) each photo's index in `people`."""
        number = {name: index for index, name in enumerate(self.people)}
        return np.array([number[name] for name in self.names], np.intp)

    @property
    def has_crops(self) -> bool:
        return self._crops is not None

    @cached_property
    def crops(self) -> np.ndarray:
        """(n, height, width) uint8, read on first use."""
        if self._crops is None:
            raise InputError(
                "a model imported from OpenCV holds no photos, which this needs; "
                "retrain from the photos with `eigenfaces train`"
            )
        return self._crops() if callable(self._crops) else self._crops

    @cached_property
    def digests(self) -> list[bytes]:
        return list(map(digest, self.crops))

    def index_of(self, name: str, example: str) -> int:
        """The row of a candidate's photo."""
        return self._rows[name, example]

    @cached_property
    def keys(self) -> list[PhotoKey]:
        return list(zip(self.names, self.examples, strict=True))

    @cached_property
    def _rows(self) -> dict[PhotoKey, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def rows(self) -> list[EnrolledPhoto]:
        return list(map(EnrolledPhoto, self.names, self.examples, self.added, strict=True))

    def photos(self, people: Iterable[str] = ()) -> list[EnrolledPhoto]:
        """Those of these people, or of everyone, in the order that a file manager would show."""
        wanted = {require_enrolled(name, self.people) for name in people} or set(self.people)
        return sorted(
            (photo for photo in self.rows() if photo.name in wanted),
            key=lambda photo: (_natural(photo.name), photo.name, _natural(photo.example)),
        )

    def __reduce__(self) -> tuple:
        crops = self.crops if self.has_crops else None
        return Gallery, (self.names, self.examples, crops, self.added)

    def subset(self, rows: Sequence[int] | np.ndarray) -> Gallery:
        rows = np.asarray(rows, np.intp)
        return Gallery(
            [self.names[row] for row in rows],
            [self.examples[row] for row in rows],
            self.crops[rows],
            [self.added[row] for row in rows],
        )


def arranged(
    photos: Mapping[int, EnrolledPhoto], crops: np.ndarray, new: Iterable[int] = ()
) -> tuple[Gallery, list[list[int]]]:
    """A gallery of photos, given by their rows of `crops` (n, height, width), which it rearranges
    in place. Also returns, for each photo of the gallery, its row and those of its exact copies.

    The order is by content, so that neither the order nor the names of files change a model. The
    `new` rows give way to the others: in their labels, and where a person has a crop twice.
    """
    new = set(new)
    equal: dict[tuple[str, bytes], list[int]] = {}
    for row in sorted(photos, key=lambda row: (row in new, photos[row].example)):
        equal.setdefault((photos[row].name, digest(crops[row])), []).append(row)
    keys = sorted(equal)
    kept = [equal[key][0] for key in keys]
    taken = {photo[:2] for row, photo in photos.items() if row not in new}
    names, added = [photos[row].name for row in kept], [photos[row].added for row in kept]
    examples = [_unused(photos[row], taken) if row in new else photos[row].example for row in kept]
    gallery = Gallery(names, examples, _gathered_in_place(crops, kept), added)
    gallery.digests = [content for _, content in keys]
    return gallery, [equal[key] for key in keys]


def _unused(photo: EnrolledPhoto, taken: set[PhotoKey]) -> str:
    """A label that none of this person's photos has yet."""
    label, number = photo.example, 1
    while (photo.name, label) in taken:
        number += 1
        label = f"{photo.example} ({number})"
    taken.add((photo.name, label))
    return label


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


def _natural(text: str) -> str:
    """Sorts "s2" before "s10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())
