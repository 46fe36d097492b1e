"""A folder for each person, with a copy of each photo in which they are named."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from eigenfaces.albums.folders import fingerprint, place_for, safe_name, turn_in
from eigenfaces.recognition.answers import files_of
from eigenfaces.records import Face
from eigenfaces.system.files import FilePath, atomic_write, make_private_folder
from eigenfaces.system.parallel import Progress, no_progress


def sort_into(
    answers: Iterable[Sequence[Face]], folder: FilePath, progress: Progress = no_progress
) -> list[Path]:
    """Copy the image files that `identify_many` answered for to FOLDER/NAME/.

    Returns the new copies. A photo that is there already is left as it is.
    """
    answers = list(answers)
    files = zip(answers, files_of(answers, "save them, and identify the files"), strict=True)
    wanted = sorted({(face.name, file) for faces, file in files for face in faces if face.name})
    make_private_folder(folder)
    copies = []
    for done, (name, image) in enumerate(wanted, 1):
        if copy := _copy(Path(image), Path(folder, safe_name(name))):
            copies.append(copy)
        progress("Copying", done, len(wanted))
    return copies


def without_copies(images: Sequence[str], folder: FilePath, people: Iterable[str]) -> list[str]:
    """Less the files in FOLDER/NAME/ that repeat another of the images, as `sort_into`'s do."""
    places = {os.path.realpath(Path(folder, safe_name(name))) for name in people}
    parents = {parent: os.path.realpath(parent) for parent in set(map(os.path.dirname, images))}
    inside = {image for image in images if parents[os.path.dirname(image)] in places}
    by_size = defaultdict(list)
    for image in sorted(dict.fromkeys(images), key=inside.__contains__) if inside else ():
        with suppress(OSError):  # which `identify` reports
            by_size[os.path.getsize(image)].append(image)
    copies = set()
    for alike in (each for each in by_size.values() if len(each) > 1 and each[-1] in inside):
        firsts: dict[str, str] = {}
        for image in alike:
            with suppress(OSError):
                if firsts.setdefault(fingerprint(image), image) != image and image in inside:
                    copies.add(image)
    return [image for image in images if image not in copies]


def _copy(photo: Path, folder: Path) -> Path | None:
    mark = fingerprint(photo)
    with turn_in(folder):
        copy = place_for(folder / photo.name, mark, lambda other: fingerprint(other) == mark)
        if copy.exists():
            return None
        with open(photo, "rb") as original, atomic_write(copy, private=True) as file:
            shutil.copyfileobj(original, file)
    with suppress(OSError):  # albums are sorted by date, but a share may refuse to set it
        status = photo.stat()
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
    return copy
