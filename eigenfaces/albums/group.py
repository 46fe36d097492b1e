"""From an unlabelled album to the faces of each person in it."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from typing import NamedTuple, cast

from eigenfaces.albums.clustering import Cluster, cluster
from eigenfaces.albums.folders import safe_name
from eigenfaces.arguments import check_min_face
from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.decoding.streams import runs
from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.crops import BATCH, cut
from eigenfaces.faces.framing import HEAD, Box, FoundFace
from eigenfaces.recognition.finding import faces_in
from eigenfaces.recognition.identify import judge
from eigenfaces.sources.gathering import Source
from eigenfaces.sources.listing import Skipped, find_queries
from eigenfaces.sources.names import person_key
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, in_batches, no_progress
from eigenfaces.training.state import State, Trained
lazy from eigenfaces.albums.cutouts import Photo, write_cutouts

FEWEST_PHOTOS = 2
# A group bears a name that a model gives to this share of its faces, and to so many, or all.
_NAMED_SHARE, _FEWEST_NAMED = 1 / 3, 3
_CLEARLY = 0.9  # of the threshold, for a lone face: an album has many strangers, who each get a try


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
        photos: dict[int, Photo] = {}
        for face, (number, image) in zip(self.faces, self._sources, strict=True):
            if face.group:
                photo = photos.setdefault(number, Photo(number + 1, image, []))
                photo.faces.append((face.box, face.group))
        write_cutouts(list(photos.values()), folder, progress)


def group(
    source: Source,
    *,
    model: Trained | None = None,
    min_photos: int = FEWEST_PHOTOS,
    min_face: int | None = None,
    progress: Progress = no_progress,
) -> Grouping:
    """Gather the faces of each person in folders, lists or images. Two of one photo are two people.

    People whom the `model` knows bear their names. Others need `min_photos` to make a group.
    """
    check_min_face(min_face)
    images, skipped = _images_of(source)
    state = model.state if model else None
    batches = in_batches(partial(_named_faces, state, min_face), images, BATCH, pure=True)
    found: list[tuple[FoundFace, dict]] = []
    photos: list[int] = []  # of each face
    read = 0
    for number, each in enumerate(chain.from_iterable(batches)):
        progress("Finding faces", number + 1, len(images))
        if isinstance(each, UnreadableImageError):
            skipped.append(Skipped(each.image, each.reason))
            continue
        read += 1
        found += each
        photos += [number] * len(each)
    faces, verdicts = [face for face, _ in found], [verdict for _, verdict in found]
    clusters = cluster(faces, photos, progress)
    folders = _folders(
        clusters, verdicts, photos, min_photos, state.gallery.people if state else ()
    )
    folder_of = {row: folder for folder, rows in folders.items() for row in rows}
    grouped = [
        GroupedFace(describe(images[number]), cast(Box, face.box), folder_of.get(row))
        for row, (face, number) in enumerate(zip(faces, photos, strict=True))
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


def _named_faces(
    state: State | None, min_face: int | None, images: Sequence[ImageInput]
) -> list[list[tuple[FoundFace, dict]] | UnreadableImageError]:
    """The faces of a few images, each with the model's verdict; or why one is unreadable."""
    found = faces_in(images, min_face)
    as_seen = cut(images, state.framing, min_face) if state and state.framing != HEAD else found
    return [
        list(zip(each, _verdicts(state, seen, len(each)), strict=True))
        if isinstance(each, list)
        else each
        for each, seen in zip(found, as_seen, strict=True)
    ]


def _verdicts(
    state: State | None, crops: list[FoundFace] | UnreadableImageError, faces: int
) -> list[dict]:
    """A model of whole images has one crop, and can name no face of a photo that has several."""
    if state is None or not isinstance(crops, list) or len(crops) != faces:
        return [{}] * faces
    return judge(state, crops, 1, None)


def _folders(
    clusters: list[Cluster],
    verdicts: Sequence[dict],
    photos: Sequence[int],
    min_photos: int,
    people: Sequence[str],
) -> dict[str, list[int]]:
    """Each group's name and faces, the largest first. A known person's clusters are joined."""
    known: dict[str, list[int]] = defaultdict(list)
    seen_in: dict[str, set[int]] = defaultdict(set)
    nameless = []
    for rows, distinct in sorted(clusters, key=lambda each: (-len(each.rows), each.rows[0])):
        name, own = _name_of([verdicts[row] for row in distinct]), {photos[row] for row in rows}
        if name and own.isdisjoint(seen_in[name]):
            known[name] += rows
            seen_in[name] |= own
        elif len(distinct) >= min_photos:
            nameless.append(rows)
    folders = {safe_name(name): sorted(rows) for name, rows in known.items()}
    folders |= zip(_numbered(len(nameless), people), nameless, strict=False)
    return dict(sorted(folders.items(), key=lambda folder: -len(folder[1])))


def _name_of(verdicts: Sequence[dict]) -> str | None:
    votes = Counter(name for verdict in verdicts if (name := verdict.get("name")))
    name = max(sorted(votes), key=votes.__getitem__, default=None)
    if name is None or votes[name] < max(
        _NAMED_SHARE * len(verdicts), min(_FEWEST_NAMED, len(verdicts))
    ):
        return None
    first = verdicts[0]
    is_doubtful = len(verdicts) == 1 and first["distance"] > _CLEARLY * (first["threshold"] or 0)
    return None if is_doubtful else name


def _numbered(groups: int, people: Sequence[str]) -> Iterator[str]:
    """Names that sort in order, and that the model does not have from an earlier album."""
    digits, taken = max(len(str(groups + len(people))), 2), set(map(person_key, people))
    return (name for number in count(1) if (name := f"person-{number:0{digits}}") not in taken)
