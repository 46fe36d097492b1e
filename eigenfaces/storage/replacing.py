"""What would be lost or undone if a model were saved where another is."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

import numpy as np

from eigenfaces.errors import InputError, ModelFileError, NewerModelError
from eigenfaces.faces.framing import Framing
from eigenfaces.sources.gathering import Labelled
from eigenfaces.sources.names import person_key
from eigenfaces.storage.archive import check_replaceable
from eigenfaces.storage.model_file import read_enrolment, was_only_trained
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import no_progress
from eigenfaces.system.printable import counted, listed
from eigenfaces.training.gallery import EnrolledPhoto, PhotoKey
from eigenfaces.training.intake import read_faces
from eigenfaces.training.outcomes import Intake
from eigenfaces.training.repeats import Repeats
from eigenfaces.training.state import State

_MOST_LISTED = 5


class Succession(NamedTuple):
    gone: list[str]  # the people who are in the old model alone
    confirmed: list[PhotoKey]  # the new model's photos that were confirmed in the old


def succession(path: FilePath, new: State, intake: Intake | None) -> Succession:
    """Refuses to lose a face that was added, or to undo a removal or a renaming.

    `intake` is that of the training that gave `new`.
    """
    check_replaceable(path)
    if not os.path.exists(path) or not os.path.getsize(path):
        return Succession([], [])
    try:
        old = read_enrolment(path)
        comparison = _Comparison(old, new, intake) if old.is_changed else None
    except NewerModelError as error:
        raise InputError(f"{error}, or use --replace") from error
    except ModelFileError as error:
        if was_only_trained(path):
            return Succession([], [])
        raise InputError(
            f"{path}: not replaced, because it is damaged and may hold changes that training "
            "cannot make again; restore a copy, or use --replace"
        ) from error
    if comparison and (losses := list(comparison.losses())):
        raise InputError(
            f"{path}: not replaced, because that would {'; and '.join(losses)}; learn new photos "
            "with `add`, which keeps your changes, or choose another -o, or use --replace"
        )
    gone = sorted(set(old.gallery.people).difference(new.gallery.people))
    return Succession(gone, comparison.confirmed() if comparison else [])


class _Comparison:
    """A photo is known by its crop, under any name. So the new model's are cut as the old one's."""

    def __init__(self, old: State, new: State, intake: Intake | None) -> None:
        self.old, self.new = old, new
        self.keys: list[PhotoKey] = []  # of the new model's photos that can be compared
        self.repeats: Repeats | None = None
        if not (new.gallery.has_crops and (old.gallery.has_crops or old.decisions.removed)):
            return
        if old.framing == new.framing:
            self.keys, crops = new.gallery.keys, new.gallery.crops
        elif intake and intake.given:
            self.keys, crops = _cut_again(intake, new.framing, old.framing)
        else:
            return
        self.repeats = Repeats(old, crops)

    def losses(self) -> Iterator[str]:
        if lost := self._lost():
            were = "were" if all(photo.added for photo in lost) else "may have been"
            yield f"lose faces that {were} added after training: {_tally(p.name for p in lost)}"
        if back := self._brought_back():
            were = "were" if self.repeats and self.old.cuts_as_before else "may have been"
            labels = listed(sorted(label for _, label in back), _MOST_LISTED)
            yield f"bring back photos that {were} removed: {labels}"
        if names := self._renamed_back():
            yield f"undo the renaming to {_tally(names)}"

    def confirmed(self) -> list[PhotoKey]:
        return [
            new
            for old, new in self._pairs(self.old.decisions.confirmed)
            if person_key(old[0]) == person_key(new[0])
        ]

    def _lost(self) -> list[EnrolledPhoto]:
        kept = {row for rows in self.repeats.same for row in rows} if self.repeats else set()
        photos = enumerate(self.old.gallery.rows() if self.old.gallery.has_crops else ())
        return [photo for row, photo in photos if photo.added is not False and row not in kept]

    def _brought_back(self) -> list[PhotoKey]:
        if not self.old.decisions.removed:
            return []
        if not self.repeats:
            return self.new.gallery.keys
        return [key for at, key in enumerate(self.keys) if self.repeats.may_be_removed(at, key[0])]

    def _renamed_back(self) -> list[str]:
        renamed = self.old.decisions.renamed
        if not self.repeats:
            return sorted(name for name, _ in renamed if name not in self.new.gallery.people)
        return sorted(old[0] for old, new in self._pairs(renamed) if old[0] != new[0])

    def _pairs(self, wanted: Set[PhotoKey]) -> Iterator[tuple[PhotoKey, PhotoKey]]:
        """The `wanted` photos of the old model, each with its key in the new one."""
        if not (wanted and self.repeats):
            return
        for new, rows in zip(self.keys, self.repeats.alike, strict=True):
            olds = [self.old.gallery.keys[row] for row in rows]
            olds = [old for old in olds if old[0] == new[0]] or olds
            yield from ((old, new) for old in olds if old in wanted)


def _cut_again(
    intake: Intake, first: Framing, framing: Framing
) -> tuple[list[PhotoKey], np.ndarray]:
    """The photos that `train` learned in the `first` framing, and their crops in another."""
    same_faces = first.detect and framing.detect
    photos = [
        Labelled(
            photo.image, each.name, each.example, each.boxes[each.face - 1] if same_faces else None
        )
        for photo, each in zip(intake.given, intake.photos, strict=True)
        if each.face and not each.reason
    ]
    crops, outcomes = read_faces(photos, framing, no_progress)
    rows = [row for row, each in enumerate(outcomes) if each.face]
    return [(photos[row].name, photos[row].example) for row in rows], crops[rows]


def _tally(names: Iterable[str]) -> str:
    counts = Counter(names).items()
    return listed([f"{name} ({counted(count, 'photo')})" for name, count in counts])
