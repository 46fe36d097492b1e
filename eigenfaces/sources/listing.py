"""From a SOURCE or a QUERY (a folder, a list or one image) to the photos that it means."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from eigenfaces.decoding.formats import (
    MAX_IMAGES,
    check_count,
    has_image_extension,
    head_of,
    not_a_photo,
    other_kind,
)
from eigenfaces.errors import InputError, UnreadableImageError
from eigenfaces.sources.events import event_among, tagged_people
from eigenfaces.sources.file_names import UnclearNames
from eigenfaces.sources.folders import walk, why_not_an_image
from eigenfaces.sources.lists import Entry, NotAList, read_list
from eigenfaces.sources.naming import NAMES_FROM, Parts, clean_name, clean_text, name_photos
from eigenfaces.sources.sidecars import UnusableTagsError
from eigenfaces.sources.tags import read_tags
from eigenfaces.system.files import FilePath, cause_of

__all__ = [
    "MAX_IMAGES",
    "NAMES_FROM",
    "Listing",
    "Photo",
    "Skipped",
    "clean_name",
    "find_photos",
    "find_queries",
]


class Photo(NamedTuple):
    path: str  # to open
    name: str  # the person; "" for a query
    example: str  # a short relative label that is safe to keep in a model, such as "ada/3.jpg"
    box: tuple[int, int, int, int] | None = None  # round the person's face, where a tag gives it


class Skipped(NamedTuple):
    path: str
    reason: str


class Listing(NamedTuple):
    photos: list[Photo]
    skipped: list[Skipped]


class _File(NamedTuple):
    path: str
    parts: Parts


def find_photos(source: FilePath, *, name: str | None = None, names_from: str = "auto") -> Listing:
    """The photos of a SOURCE with their people, sorted, so that the order of files never matters.

    ``name`` gives every photo that person. ``names_from`` is one of ``NAMES_FROM``. Photos are
    not opened: one that is missing or damaged is for `decode` to report.
    """
    source = os.fspath(source)
    if names_from not in NAMES_FROM:
        raise InputError(f"--names-from is one of {', '.join(NAMES_FROM)}, not {names_from!r}")
    if name is not None:
        name = clean_name(name)
    try:
        os.stat(source)
        if names_from == "tags" and name is None:
            listing = _tagged_faces(source)
        elif os.path.isdir(source):
            listing = _photos_in_folder(source, name, names_from)
        elif _is_image(source):
            folder, file_name = os.path.split(source)
            listing = _named([_File(source, (clean_text(file_name),))], folder, name, names_from)
        else:
            listing = _photos_in_list(source, name, names_from)
    except OSError as error:
        raise InputError(f"{source}: {cause_of(error)}") from error
    except UnclearNames as error:
        raise InputError(f"{source}: {error}") from error
    listing.photos.sort(key=lambda photo: (photo.name, photo.example, photo.path))
    return listing


def find_queries(query: FilePath) -> Listing:
    """The images of a QUERY: a list's in its order, a folder's sorted. Labels are not read.

    A missing or damaged image is returned too, so that it gets a verdict of its own.
    """
    query = os.fspath(query)
    if os.path.isdir(query):
        files, skipped = _images_in_folder(query)
        return Listing([Photo(path, "", "/".join(parts)) for path, parts in files], skipped)
    if os.path.isfile(query) and not _is_image(query):
        try:
            entries, skipped = _entries(query, labelled=False)
            return Listing([_listed(entry, "") for entry in entries], skipped)
        except InputError as error:
            # Notes or a video that a wildcard caught must not stop the batch.
            no_list = isinstance(error, NotAList) or not _is_named_like_a_list(query)
            if not no_list:
                raise
    return Listing([Photo(query, "", clean_text(os.path.basename(query)))], [])


def _is_image(path: str) -> bool:
    return has_image_extension(path) or not why_not_an_image(path)


def _is_named_like_a_list(path: str) -> bool:
    return path.lower().endswith((".csv", ".tsv", ".txt", ".lst", ".list"))


def _images_in_folder(folder: str) -> tuple[list[_File], list[Skipped]]:
    files, skipped = [], []
    for path, parts, reason in walk(folder):
        if reason and not parts:
            raise InputError(f"{folder}: {reason}")
        if reason:
            skipped.append(Skipped(path, reason))
        else:
            files.append(_File(path, tuple(map(clean_text, parts))))
            check_count(folder, len(files))
    if not files:
        others = f" ({skipped[0].path}: {skipped[0].reason})" if skipped else ""
        raise InputError(f"{folder}: no images in this folder or below it{others}")
    return sorted(files), sorted(skipped)


def _photos_in_folder(folder: str, name: str | None, names_from: str) -> Listing:
    files, skipped = _images_in_folder(folder)
    if name or names_from != "auto":
        return _named_images(files, skipped, folder, name, names_from)
    try:
        listing = _named_images(files, skipped, folder, name, names_from)
    except UnclearNames as error:
        if not tagged_people((file.path, os.path.dirname(file.path)) for file in files):
            raise
        raise UnclearNames(f"{error}; or use its photos' face tags: --names-from tags") from error
    if event := event_among(tagged_people(photo[:2] for photo in sorted(listing.photos))):
        raise UnclearNames(
            f"going by its photos' face tags, {event} is an event or a place, not a person; use "
            "--names-from tags, or --names-from folder (or file) if the names are people"
        )
    return listing


def _tagged_faces(source: str) -> Listing:
    """A photo once for each of its named faces."""
    images, skipped = find_queries(source)
    photos = []
    for image in images:
        try:
            tags = read_tags(image.path)
        except (UnusableTagsError, UnreadableImageError) as error:
            skipped.append(Skipped(*error.args))
            continue
        photos += [image._replace(name=name, box=box) for name, box in tags]
        if not tags:
            skipped.append(Skipped(image.path, "no face in it is tagged with a name"))
    return Listing(photos, sorted(skipped))


def _named_images(
    files: list[_File], skipped: list[Skipped], folder: str, name: str | None, names_from: str
) -> Listing:
    try:
        photos, nameless = _named(files, folder, name, names_from)
    except UnclearNames:
        # Only now is it worth opening every file: the cause may be one that is no image at all.
        reasons = {file.path: why_not_an_image(file.path) for file in files}
        skipped += [Skipped(path, reason) for path, reason in reasons.items() if reason]
        images = [file for file in files if not reasons[file.path]]
        if not images:
            raise InputError(f"{folder}: no images ({': '.join(skipped[-1])})") from None
        photos, nameless = _named(images, folder, name, names_from)
    return Listing(photos, sorted(skipped + nameless))


def _named(files: Sequence[_File], folder: str, name: str | None, names_from: str) -> Listing:
    root = clean_text(os.path.basename(os.path.abspath(folder)))
    names = [name] * len(files) if name else name_photos([f.parts for f in files], root, names_from)
    listing = Listing([], [])
    for (path, parts), person in zip(files, names, strict=True):
        if person:
            listing.photos.append(Photo(path, person, "/".join(parts)))
        else:
            reason = why_not_an_image(path) or "no person is named; move it into a person's folder"
            listing.skipped.append(Skipped(path, reason))
    if not listing.photos:
        raise UnclearNames("no person is named; use --name, or a folder for each person")
    return listing


def _entries(path: str, *, labelled: bool) -> tuple[list[Entry], list[Skipped]]:
    entries, left_out = read_list(path, labelled=labelled)
    return entries, [Skipped(f"{path}, line {line}", "names no image") for line in left_out]


def _photos_in_list(path: str, name: str | None, names_from: str) -> Listing:
    if other := other_kind(head_of(path), path):
        raise InputError(f"{path}: {not_a_photo(other)}")
    labelled = name is None and names_from == "auto"
    entries, skipped = _entries(path, labelled=labelled)
    if not any(os.path.exists(entry.path) for entry in entries):
        raise InputError(
            f"{path}, line {entries[0].line}: {entries[0].written} is neither beside the list nor "
            "in the working folder, and no other listed file is; correct the paths"
        )
    if labelled:
        names = [entry.label for entry in entries]
    elif name:
        names = [name] * len(entries)
    else:
        names = name_photos([_parts(entry) for entry in entries], "", names_from)
    if "" in names:
        raise InputError(
            f"{path}, line {entries[names.index('')].line}: no person is named; write path;label, "
            "or use --name or --names-from"
        )
    photos = [_listed(entry, who) for entry, who in zip(entries, names, strict=True)]
    return Listing(photos, skipped)


def _parts(entry: Entry) -> Parts:
    parts = clean_text(entry.written).split("/")
    return tuple([p for p in parts if p not in ("", ".", "..", "~") and p[1:] != ":"]) or ("image",)


def _listed(entry: Entry, name: str) -> Photo:
    return Photo(entry.path, name, "/".join(_parts(entry)[-2:]))
