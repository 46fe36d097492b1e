"""A folder for each person, with a copy of each photo in which they are named."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from eigenfaces.albums.folders import fingerprint, place_for, safe_name, turn_in
from eigenfaces.records import Face
from eigenfaces.system.files import FilePath, atomic_write, make_private_folder
from eigenfaces.system.parallel import Progress, no_progress


def sort_into(
    answers: Iterable[Sequence[Face]], folder: FilePath, progress: Progress = no_progress
) -> list[Path]:
    """Copy the image files that `identify_many` answered for to FOLDER/NAME/.

    Returns the new copies. A photo that is there already is left as it is.
    """
    wanted = sorted({(face.name, face.image) for faces in answers for face in faces if face.name})
    make_private_folder(folder)
    copies = []
    for done, (name, image) in enumerate(wanted, 1):
        if copy := _copy(Path(image), Path(folder, safe_name(name))):
            copies.append(copy)
        progress("Copying", done, len(wanted))
    return copies


def _copy(photo: Path, folder: Path) -> Path | None:
    mark = fingerprint(photo)
    with turn_in(folder):
        copy = place_for(folder / photo.name, mark, lambda other: fingerprint(other) == mark)
        if copy.exists():
            return None
        with open(photo, "rb") as original, atomic_write(copy, private=True) as file:
            shutil.copyfileobj(original, file)
    status = photo.stat()
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))  # albums are sorted by date
    return copy
