"""What would be lost if a model were saved where another is."""

import re
from collections import Counter
from collections.abc import Sequence

from eigenfaces.errors import InputError, ModelFileError, NewerModelError
from eigenfaces.sources.names import person_key
from eigenfaces.storage.model_file import read_state
from eigenfaces.system.files import FilePath
from eigenfaces.system.printable import counted, listed
from eigenfaces.training.gallery import EnrolledPhoto
from eigenfaces.training.intake import Outcome
from eigenfaces.training.state import State


def people_who_go(path: FilePath, new: State, given: Sequence[Outcome]) -> list[str]:
    """Those who are in the file and not in `new`. Refuses to lose a face that was added."""
    try:
        old = read_state(path)
        lost = lost_photos(old, new, given)
    except NewerModelError as error:
        raise InputError(f"{error}, or use --replace") from error
    except ModelFileError:  # there is none, or a new one is the remedy for its damage
        return []
    if lost:
        counts = Counter(photo.name for photo in lost)
        people = [f"{name} ({counted(count, 'photo')})" for name, count in counts.items()]
        were = "were" if all(photo.added for photo in lost) else "may have been"
        raise InputError(
            f"{path}: not replaced, because it holds faces that {were} added after training and "
            f"that would be lost: {listed(people)}; keep them with `add` or another -o, "
            "or use --replace"
        )
    return sorted(set(old.gallery.people).difference(new.gallery.people))


def lost_photos(old: State, new: State, given: Sequence[Outcome]) -> list[EnrolledPhoto]:
    """The old model's photos that came, or may have come, after training, and that `new` lacks.

    A photo is known by its crop, under any name. Where the two models may cut it differently, it is
    known by its person and its file's name among the photos that `new` was `given`.
    """
    photos = old.gallery.rows()
    if not old.gallery.has_crops or all(photo.added is False for photo in photos):
        return []
    kept = set(new.gallery.digests) if new.gallery.has_crops else set()
    unclaimed = Counter(_file_of(photo.name, photo.example) for photo in given)
    in_doubt = []
    for photo, content in zip(photos, old.gallery.digests, strict=True):
        if photo.added is False or content in kept:
            unclaimed[_file_of(photo.name, photo.example)] -= 1
        else:
            in_doubt.append(photo)
    cut_alike = (old.framing, old.made_by["alignment"]) == (new.framing, new.made_by["alignment"])
    lost = []
    for photo in in_doubt:
        file = _file_of(photo.name, photo.example)
        if (photo.added and cut_alike) or unclaimed[file] < 1:
            lost.append(photo)
        unclaimed[file] -= 1
    return lost


def _file_of(name: str, example: str) -> tuple[str, str]:
    """Without the number that keeps equal labels apart."""
    return person_key(name), re.sub(r" \(\d+\)\Z", "", example.rpartition("/")[2])
