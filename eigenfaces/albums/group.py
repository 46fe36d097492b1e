"""From an unlabelled album to the faces of each person in it."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eigenfaces.albums.clustering import cluster
from eigenfaces.albums.folders import safe_name
from eigenfaces.arguments import check_min_face
from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.decoding.streams import runs
from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.crops import BATCH, cut
from eigenfaces.faces.framing import Box, Crop
from eigenfaces.methods.robust.face_space import face_vectors
from eigenfaces.recognition.identify import judge
from eigenfaces.settings import Settings
from eigenfaces.sources.listing import Skipped, find_queries
from eigenfaces.sources.names import person_key
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, in_batches, no_progress
from eigenfaces.training.gallery import digest

if TYPE_CHECKING:
    from eigenfaces.model import Model
    from eigenfaces.training.intake import Source
    from eigenfaces.training.state import State

FEWEST_PHOTOS = 2
_NAMED_SHARE = 1 / 3  # of a group's faces, that a model must name for the group to get the name


class GroupedFace(NamedTuple):
    image: str
    box: Box
    group: str | None  # its folder's name


@dataclass
class Grouping:
    faces: list[GroupedFace]  # in the order of the photos
    groups: dict[str, list[GroupedFace]]  # the largest first
    photos: int  # that were read
    skipped: list[Skipped]
    _sources: list[tuple[int, ImageInput]] = field(repr=False)  # each face's photo, and its number

    def save(self, folder: FilePath, progress: Progress = no_progress) -> None:
        """Write each group's faces, cut out in colour, to its own folder in a new or empty one."""
        from eigenfaces.albums.cutouts import Photo, write_cutouts

        photos: dict[int, Photo] = {}
        for face, (number, image) in zip(self.faces, self._sources, strict=True):
            if face.group:
                photo = photos.setdefault(number, Photo(number + 1, image, []))
                photo.faces.append((face.box, face.group))
        write_cutouts(list(photos.values()), folder, progress)


class Found(NamedTuple):
    """A face before it has a group."""

    box: Box
    vector: np.ndarray
    content: bytes  # equal for copies of a photo
    name: str | None  # by the model, if there is one


def group(
    source: Source,
    *,
    model: Model | None = None,
    min_photos: int = FEWEST_PHOTOS,
    min_face: int | None = None,
    progress: Progress = no_progress,
) -> Grouping:
    """Gather the faces of each person in folders, lists or images. Two of one photo are two people.

    People whom the `model` knows bear their names. Others need `min_photos` to make a group.
    """
    check_min_face(min_face)
    images, skipped = _images_of(source)
    work = partial(find_faces, state=model.state if model else None, min_face=min_face)
    found: list[Found] = []
    photos: list[int] = []  # of each face
    read = 0
    for number, faces in enumerate(chain.from_iterable(in_batches(work, images, BATCH, pure=True))):
        progress("Finding faces", number + 1, len(images))
        if isinstance(faces, UnreadableImageError):
            skipped.append(Skipped(faces.image, faces.reason))
            continue
        read += 1
        found += faces
        photos += [number] * len(faces)
    clusters = cluster([face.vector for face in found], photos, progress) if found else []
    folders = _folders(clusters, found, photos, min_photos, model.people if model else ())
    folder_of = {row: folder for folder, rows in folders.items() for row in rows}
    grouped = [
        GroupedFace(describe(images[number]), face.box, folder_of.get(row))
        for row, (face, number) in enumerate(zip(found, photos, strict=True))
    ]
    groups = {folder: [grouped[row] for row in rows] for folder, rows in folders.items()}
    return Grouping(grouped, groups, read, skipped, [(n, images[n]) for n in photos])


def _images_of(source: Source) -> tuple[list[ImageInput], list[Skipped]]:
    images: list[ImageInput] = []
    skipped = []
    for each in chain.from_iterable(runs(source)):
        if isinstance(each, str | os.PathLike):
            listing = find_queries(each)
            images += [photo.path for photo in listing.photos]
            skipped += listing.skipped
        else:
            images.append(each)
    return images, skipped


def find_faces(
    images: Sequence[ImageInput], state: State | None = None, min_face: int | None = None
) -> list[list[Found] | UnreadableImageError]:
    """The faces of a few images, or why each is unreadable."""
    look = partial(cut, images, every_face=True, min_face=min_face)
    framing = Settings().framing()
    found = look(framing)
    crops = [crop for each in found if isinstance(each, list) for crop in each if crop.box]
    vectors = iter(
        face_vectors(np.stack([crop.pixels for crop in crops]), framing) if crops else ()
    )
    as_model_sees = look(state.framing) if state and state.framing != framing else found
    return [
        each
        if isinstance(each, UnreadableImageError)
        else [
            Found(crop.box, next(vectors), digest(crop.pixels), name)
            for crop, name in zip(each, _names(state, seen, len(each)), strict=True)
            if crop.box
        ]
        for each, seen in zip(found, as_model_sees, strict=True)
    ]


def _names(
    state: State | None, crops: list[Crop] | UnreadableImageError, faces: int
) -> list[str | None]:
    """A model of whole images has one crop, and can name no face of a photo that has several."""
    if state is None or not isinstance(crops, list) or len(crops) != faces:
        return [None] * faces
    return [record.get("name") for record in judge(state, crops, 1, None)]


def _folders(
    clusters: list[list[int]],
    found: Sequence[Found],
    photos: Sequence[int],
    min_photos: int,
    people: Sequence[str],
) -> dict[str, list[int]]:
    """Each group's name and faces, the largest first. A known person's clusters are joined."""
    known: dict[str, list[int]] = defaultdict(list)
    seen_in: dict[str, set[int]] = defaultdict(set)
    nameless = []
    for rows in sorted(clusters, key=lambda rows: (-len(rows), rows[0])):
        votes = Counter(name for row in rows if (name := found[row].name))
        name = max(sorted(votes), key=votes.__getitem__, default="")
        own = {photos[row] for row in rows}
        if votes[name] >= _NAMED_SHARE * len(rows) and own.isdisjoint(seen_in[name]):
            known[name] += rows
            seen_in[name] |= own
        elif len({found[row].content for row in rows}) >= min_photos:
            nameless.append(rows)
    folders = {safe_name(name): sorted(rows) for name, rows in known.items()}
    folders |= zip(_numbered(len(nameless), people), nameless, strict=False)
    return dict(sorted(folders.items(), key=lambda folder: -len(folder[1])))


def _numbered(groups: int, people: Sequence[str]) -> Iterator[str]:
    """Names that sort in order, and that the model does not have from an earlier album."""
    digits, taken = max(len(str(groups + len(people))), 2), set(map(person_key, people))
    return (name for number in count(1) if (name := f"person-{number:0{digits}}") not in taken)
