"""The recognisers that are compared. The peers take our command line, and print our JSON."""

import json
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from scripts.benchmarks.peers.command import COMPONENTS, SIZE
from scripts.benchmarks.timing import Command


class Tool(NamedTuple):
    name: str
    program: Command
    suffix: str  # of its model file
    training_options: Command = ()


def peer(module: str, *arguments: str, python: str | Path = sys.executable) -> Command:
    return python, "-m", f"scripts.benchmarks.peers.{module}", *arguments


def nearest_people(output: str) -> dict[str, str]:
    """From `identify --json`: the nearest person to each image's first face, named or not."""
    faces = map(json.loads, reversed(output.splitlines()))
    return {face["image"]: face["candidates"][0]["name"] for face in faces}


EIGENFACES = Path(sysconfig.get_path("scripts"), "eigenfaces")
_LIKE_PEERS = "--method=classic", f"--components={COMPONENTS}", f"--size={SIZE[0]}x{SIZE[1]}"

ROBUST = Tool("eigenfaces", (EIGENFACES,), ".model")
CLASSIC = Tool("eigenfaces classic", (EIGENFACES,), ".model", _LIKE_PEERS)
EIGEN = Tool("OpenCV Eigen", peer("opencv", "eigen"), ".yml")
LBPH = Tool("LBPH", peer("opencv", "lbph"), ".yml")
LBPH_BASE64 = Tool("LBPH in base64", peer("opencv", "lbph"), ".base64.yml")
LBPH_HAAR = Tool("cascade + LBPH", peer("opencv", "lbph-haar"), ".yml")
SCIKIT = Tool("scikit-learn", peer("scikit"), ".joblib")
PLAIN = Tool("plain NumPy", peer("plain"), ".npz")
