"""Who is in a photo, going by its folders or its file name. A doubtful layout is refused."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from eigenfaces.decoding.formats import without_image_extension
from eigenfaces.errors import InputError
from eigenfaces.sources.file_names import (
    UnclearNames,
    first_word,
    people_in_file_names,
    person_in_file_name,
)
from eigenfaces.system.path_names import original_name

NAMES_FROM = ("auto", "folder", "top-folder", "path", "file", "first-word", "stem", "tags")

Parts = tuple[str, ...]  # a photo's folders below the source, then its file name

_ALBUM = (
    r"(?i)(?:photo|picture|pic|image|img|face|frame|crop|selfie|original|sample)s?|cropped|aligned|raw"
    r"|train(?:ing)?|test(?:ing)?|val|data(?:set)?|dcim|camera|new folder|\d{4}[-_.]\d\d(?:\D.*)?"
)
_YEAR = r"(?:19|20)\d\d(?:\D.*|[01]\d[0-3]\d)?"
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\ufeff"))  # left by exports and pasting


def clean_name(text: str) -> str:
    """A person's name as models keep it: composed Unicode, with single plain spaces."""
    name = tidy_name(text)
    if not name:
        raise InputError("a person's name cannot be empty")
    return name


def tidy_name(text: str) -> str:
    """The same, but "" if nothing is left."""
    return " ".join(clean_text(text.translate(_INVISIBLE)).split())


def clean_text(text: str) -> str:
    """Composed Unicode. Bytes of a file name that are not UTF-8 are spelled out as escapes."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.encode(errors="backslashreplace").decode())


def name_photos(photos: Sequence[Parts], root: str, names_from: str) -> list[str]:
    """The person in each photo, or "" where the layout names none. Raises UnclearNames.

    ``root`` is the name of the folder that ``photos`` are relative to.
    """
    if names_from == "auto":
        people = _name_by_layout(photos)
    else:
        people = [_name_by_rule(parts, root, names_from) for parts in photos]
    tidied = {person: tidy_name(person) for person in set(people)}
    return [tidied[person] for person in people]


def _name_by_rule(parts: Parts, root: str, rule: str) -> str:
    folders = [original_name(folder) for folder in parts[:-1] or (root,)]
    match rule:
        case "folder":
            return folders[-1]
        case "top-folder":
            return folders[0]
        case "path":
            return "/".join(folders)
        case "file":
            return person_in_file_name(parts[-1])
        case "first-word":
            return first_word(parts[-1])
    return without_image_extension(parts[-1])


def _name_by_layout(photos: Sequence[Parts]) -> list[str]:
    loose = [parts[0] for parts in photos if len(parts) == 1]
    if len(loose) == len(photos):
        return people_in_file_names(loose)
    nested = [parts for parts in photos if len(parts) > 1]
    if len(loose) >= len(nested):
        raise UnclearNames(
            f"it has photos both loose ({loose[0]}) and in folders ({'/'.join(nested[0])}); give "
            "each person a folder, or use --names-from file, or --name if all show one person"
        )
    folders = {parts[:-1] for parts in nested}
    _check_for_merged_people(folders)
    _check_for_albums(folders)
    if len(folders) == 1:
        _check_for_several_people(nested)
    return [original_name(parts[-2]) if len(parts) > 1 else "" for parts in photos]


def _check_for_merged_people(folders: set[Parts]) -> None:
    """Folders side by side that differ only in capitals are one person, as typed names are."""
    firsts: dict[str, Parts] = {}
    for folder in sorted(folders):
        first = firsts.setdefault(tidy_name(folder[-1]).casefold(), folder)
        if first[:-1] != folder[:-1]:
            raise UnclearNames(
                f"{'/'.join(first)} and {'/'.join(folder)} may or may not be one person; say who "
                "is who with --names-from top-folder (the outer folder), folder (the inner one) or "
                "path (both)"
            )


def _check_for_albums(folders: set[Parts]) -> None:
    for folder in sorted(folders):
        inside_a_person = any(folder[:depth] in folders for depth in range(1, len(folder)))
        album = re.fullmatch(_ALBUM, folder[-1]) or re.fullmatch(_YEAR, folder[-1])
        if inside_a_person or (album and len(folder) > 1):
            raise UnclearNames(
                f"{'/'.join(folder)} may be an album rather than a person; use --names-from "
                "top-folder if the outer folder is the person, or folder if this one is"
            )
    if all(re.fullmatch(_ALBUM, folder[-1]) for folder in folders):
        raise UnclearNames(
            f"{min(folders)[-1]} does not look like a person's name; use --names-from file if the "
            "file names carry the people, or --names-from folder if the folders do"
        )


def _check_for_several_people(photos: Sequence[Parts]) -> None:
    """Catch a flat set inside one wrapper folder, as an unpacked download often is."""
    try:
        counts = Counter(people_in_file_names([parts[-1] for parts in photos]))
    except UnclearNames:
        return
    people = sorted(name for name, count in counts.items() if name and count > 1)
    if len(people) > 1:
        raise UnclearNames(
            f"its one folder, {photos[0][-2]}, seems to hold several people ({people[0]}, "
            f"{people[1]}); use --names-from file, or --names-from folder if it is one person"
        )
