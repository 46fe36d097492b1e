"""The commands that make a model with a lesson's numbers."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from eigenfaces.lesson.photos import MOST_PHOTOS
from eigenfaces.lesson.workings import Workings
from eigenfaces.system.files import FilePath

MODEL = "lesson.model"


class Commands(NamedTuple):
    """Each is a list of arguments, not yet quoted."""

    train: list[str]  # learns every photo
    remove: list[list[str]]  # takes the held-out ones out, and finds the eigenfaces again
    lacks_folders: bool  # a SOURCE is given by its last part alone


def commands_for(
    work: Workings, sources: Sequence[FilePath], name: str | None, names_from: str
) -> Commands | None:
    """None if the photos are not simply those of some `sources`."""
    photos = work.photos
    if not sources or photos.given > MOST_PHOTOS:
        return None
    relative = [_below_working_folder(source) for source in sources]
    paths = [
        path or Path(os.path.abspath(s)).name for path, s in zip(relative, sources, strict=True)
    ]
    height, width = photos.gallery.crops.shape[1:]
    train = ["train", *(f"./{path}" if path.startswith("-") else path for path in paths)]
    train += ["-o", MODEL, "--method", "classic", "--detect" if photos.detect else "--no-detect"]
    train += ["--size", f"{width}x{height}", "--components", str(len(work.space.variances))]
    if name is not None:
        train.append(f"--name={name}")
    elif names_from != "auto":
        train += ["--names-from", names_from]
    return Commands(train, _removals(work), None in relative)


def _below_working_folder(source: FilePath) -> str | None:
    """A page may be passed on, and need not tell where its author keeps things."""
    path, here = Path(os.path.abspath(source)), Path.cwd()
    hidden = here in Path.home().parents  # the path from there would name the user
    if not path.is_relative_to(here) or (hidden and os.path.isabs(source)):
        return None
    return path.relative_to(here).as_posix()


def _removals(work: Workings) -> list[list[str]]:
    """One command; and one for each person who shares a label, as in a tagged group photo."""
    gallery, probes = work.photos.gallery, work.photos.probes
    uses = Counter(gallery.examples + probes.examples)
    labels: dict[str, list[str]] = defaultdict(list)
    for name, label in sorted(probes.keys):
        labels[name if uses[label] > 1 else ""].append(label)
    return [
        ["remove", *_photo_options(own), "--", MODEL, name]
        if name
        else ["remove", MODEL, *_photo_options(own)]
        for name, own in labels.items()
    ]


def _photo_options(labels: list[str]) -> list[str]:
    if any(label.startswith("-") for label in labels):  # which would be taken for an option
        return [f"--photo={label}" for label in labels]
    return ["--photo", *labels]
