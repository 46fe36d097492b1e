"""Changes to a gallery: more photos, fewer, another name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.faces.framing import FoundFace
from eigenfaces.methods.method import Described
from eigenfaces.methods.robust.face_space import embeddings_of
from eigenfaces.sources.gathering import Source, StillsOf, gather
from eigenfaces.sources.names import enrolled_as, require_enrolled
from eigenfaces.sources.naming import clean_name, clean_text
from eigenfaces.system.parallel import Progress
from eigenfaces.training.choice import some_of
from eigenfaces.training.gallery import EnrolledPhoto, Gallery, PhotoKey, arranged
from eigenfaces.training.intake import framing_for, read_gallery
from eigenfaces.training.mixtures import are_strangers
from eigenfaces.training.outcomes import Intake
from eigenfaces.training.state import State


def with_photos(
    state: State,
    source: Source,
    labels: Iterable[object] | None,
    progress: Progress,
    *,
    stills_of: StillsOf,
    name: str | None,
    names_from: str,
    file_names: Sequence[str] | None = None,
    added: bool = True,
    **choice: Any,
) -> tuple[Gallery, Intake, Described | None]:
    """The gallery with more photos, given as to `Model.add`, and its embeddings if it needs any."""
    old, settings = state.gallery, state.settings
    photos, passed_over = gather(
        source,
        labels,
        name=name,
        names_from=names_from,
        file_names=file_names,
        enrolled=old.people,
        stills_of=stills_of,
    )
    framing = state.framing if settings.size_is_settled else framing_for(photos, settings)
    described = state.described() if state.method.features else None
    gallery, intake = read_gallery(
        photos, framing, progress, state, described, added=added, file_names=file_names, **choice
    )
    intake.skipped = sorted(passed_over + intake.skipped)
    intake.given = () if added else photos
    if state.matcher:
        _note_resemblances(state, gallery, intake, described or {})
    return gallery, intake, described


def _note_resemblances(
    state: State, gallery: Gallery, intake: Intake, described: Described
) -> None:
    learned = [photo for photo in intake.photos if not photo.reason]
    rows = [gallery.index_of(photo.name, photo.example) for photo in learned]
    names = state.names_for(
        [
            FoundFace(gallery.crops[r], None, embedding=described.get(gallery.digests[r]))
            for r in rows
        ]
    )
    for photo, name in zip(learned, names, strict=True):
        photo.resembles = None if name == photo.name else name


def rows_of_people(gallery: Gallery, names: Iterable[str]) -> set[int]:
    people = {require_enrolled(name, gallery.people) for name in names}
    return {row for row, name in enumerate(gallery.names) if name in people}


def rows_of_photos(gallery: Gallery, labels: Iterable[str], name: str | None = None) -> set[int]:
    """A label means one photo, of anyone or of `name`. So does a file name that no other has."""
    by_label, by_file_name = defaultdict(list), defaultdict(list)
    for row in range(len(gallery)) if name is None else sorted(rows_of_people(gallery, [name])):
        by_label[gallery.examples[row]].append(row)
        by_file_name[gallery.examples[row].rpartition("/")[2]].append(row)
    rows = set()
    for label in map(clean_text, labels):
        found = by_label.get(label) or by_file_name.get(label)
        if not found:
            whose = "no photo" if name is None else f"no photo of {name!r}"
            raise InputError(f"{whose} has the label {label!r}; `photos` lists the labels")
        if len(found) > 1:
            first, second = (f"{gallery.examples[r]} of {gallery.names[r]}" for r in found[:2])
            raise InputError(
                f"{label!r} may be {first} or {second}; give the whole label and the person's name"
            )
        rows.add(found[0])
    return rows


def look_like_strangers(state: State, *people: str) -> bool:
    """Whether two enrolled people, who are to be merged, are plainly not one."""
    gallery = state.gallery
    if not gallery.has_crops:
        return False
    crops = (some_of(gallery.crops[row] for row in rows_of_people(gallery, [p])) for p in people)
    return are_strangers(*(embeddings_of(np.stack(each), state.framing) for each in crops))


def _by_name(photos: dict[int, EnrolledPhoto]) -> tuple[Gallery, list[list[int]]]:
    """`arranged` for a model from OpenCV, which has no crops to go by."""
    rows = sorted(photos, key=lambda row: photos[row].name)
    names, examples, added = zip(*(photos[row] for row in rows), strict=True)
    return Gallery(names, examples, None, added), [[row] for row in rows]


def renamed(
    gallery: Gallery, old: str, new: str, labels: Iterable[str] | None = None
) -> tuple[Gallery, str, dict[PhotoKey, PhotoKey]]:
    """The gallery as if the photos had been filed under `new`, that name as it spells it, and the
    new key of each photo that moved."""
    old, new = require_enrolled(old, gallery.people), clean_name(new)
    if labels is None:  # the old spelling goes, so "cy" can become "Cy"
        rows, staying = rows_of_people(gallery, [old]), [p for p in gallery.people if p != old]
    else:
        rows, staying = rows_of_photos(gallery, labels, old), list(gallery.people)
    if new != old:
        new = enrolled_as(new, staying) or new
    if new == old or not rows:
        return gallery, new, {}
    photos = dict(enumerate(gallery.rows()))
    for row in rows:
        _, example, added = photos[row]
        if example.startswith(f"{old}/"):
            example = new + example.removeprefix(old)
        photos[row] = EnrolledPhoto(new, example, added)
    changed, kept = (
        arranged(photos, gallery.crops.copy(), new=rows) if gallery.has_crops else _by_name(photos)
    )
    places = zip(changed.keys, kept, strict=True)
    moves = {gallery.keys[row]: key for key, equal in places for row in rows.intersection(equal)}
    return changed, new, moves
