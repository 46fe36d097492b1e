"""The public face sets as crops, for learning and for measuring. See datasets/README.md."""

import argparse
import csv
import re
import tomllib
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import decode
from eigenfaces.faces.crops import BATCH, cut
from eigenfaces.faces.framing import HEAD, Framing
from eigenfaces.sources.listing import find_queries
from eigenfaces.system.parallel import in_batches

ROOT = Path(__file__).resolve().parents[1]
CHILDREN = "0-2", "3-9"  # of FairFace's ages
_AS_DATES = {"03-Sep": "3-9", "Oct-19": "10-19"}  # a spreadsheet has been at its labels

Edit = Callable[[np.ndarray], np.ndarray]  # of a photo's grey pixels


class Pool(NamedTuple):
    """n photos, by the most prominent face of each."""

    paths: np.ndarray
    names: np.ndarray  # each photo's folder; in a crowd, its own file
    found: np.ndarray  # whether it has a face
    crops: np.ndarray
    groups: np.ndarray  # (n, 3) age, sex and race in FairFace, and otherwise empty

    @classmethod
    def joined(cls, pools: Sequence[Pool]) -> Pool:
        """Sorted by name. Someone who is in two of them is one person."""
        whole = cls(*map(np.concatenate, zip(*pools, strict=True)))
        return whole.where(np.argsort(whole.names, kind="stable"))

    def where(self, rows: np.ndarray) -> Pool:
        return Pool(*(column[rows] for column in self))

    @property
    def labels(self) -> np.ndarray:
        return np.unique(self.names, return_inverse=True)[1]

    def wearing(self, trait: str) -> np.ndarray:
        """(n,) whether each is an LFW photo that is labelled with "glasses" or "hat"."""
        labelled = tomllib.loads((ROOT / "datasets/lfw-wearers.toml").read_text("utf-8"))
        return np.isin([Path(path).stem for path in self.paths], labelled[trait].split())


def add_data_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("more", type=Path, help="the folder that holds learn/ and test/")
    parser.add_argument(
        "--shared",
        type=Path,
        default=ROOT.parent / "shared",
        help="the folder that holds data/ and protocols/ (default: ../shared)",
    )


def read_pool(folder: Path, framing: Framing = HEAD, edit: Edit | None = None) -> Pool:
    """In the order of the files' numbers."""

    def numbered(path: str) -> list[str]:
        return [part.zfill(9) for part in re.split(r"(\d+)", path)]

    paths = sorted((photo.path for photo in find_queries(folder).photos), key=numbered)
    batches = in_batches(partial(_cut, framing, edit), paths, BATCH, pure=True)
    faces = {
        path: found[0]
        for path, found in zip(paths, chain.from_iterable(batches), strict=True)
        if isinstance(found, list)
    }
    return Pool(
        np.array(list(faces)),
        np.array([Path(path).parent.name for path in faces]),
        np.array([face.box is not None for face in faces.values()]),
        np.stack([face.pixels for face in faces.values()]),
        np.full((len(faces), 3), ""),
    )


def read_crowd(side: Path) -> Pool:
    """The faces that are found in the FairFace of learn/ or test/, each taken for a person."""
    with open(side / "fairface.csv", encoding="utf-8") as file:
        groups = {
            Path(row["file"]).name: (
                _AS_DATES.get(row["age"], row["age"]),
                row["gender"],
                row["race"],
            )
            for row in csv.DictReader(file)
        }
    pool = read_pool(side / "fairface")
    files = np.array([Path(path).name for path in pool.paths])
    return pool._replace(names=files, groups=np.array([groups[f] for f in files])).where(pool.found)


def _cut(framing: Framing, edit: Edit | None, paths: list[str]) -> list:
    return cut([edit(decode(path).pixels) for path in paths] if edit else paths, framing)
