"""Small generated "faces", and ways to run a command on them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from eigenfaces.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        """Whether it failed with nothing but one line that holds these words."""
        one_line = self.err.startswith("eigenfaces: ") and self.err.count("\n") == 1
        return (self.status, self.out, one_line) == (1, "", True) and all(
            word in self.err for word in words
        )


@pytest.fixture
def command(capfd):
    """Run a command in this process."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as ending:
            status = ending.code
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture
def process():
    """Start a command in a process of its own, with output buffered as a user's is."""

    def start(*arguments, variables=(), before="", **options):
        program = f"{before}\nfrom eigenfaces.cli import main\nraise SystemExit(main())"
        return subprocess.Popen(
            [sys.executable, "-c", program, *arguments],
            env=os.environ | {"PYTHONUNBUFFERED": "", **dict(variables)},
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )

    return start


@pytest.fixture
def portrait():
    """A 30×36 picture of a numbered person: their own pattern, and the photo's own noise."""

    def draw(person, photo, path=None, **options):
        pattern = np.random.default_rng(person).integers(0, 235, (6, 5))
        noise = np.random.default_rng([person, photo, 1]).integers(0, 20, (36, 30))
        picture = Image.fromarray((np.kron(pattern, np.ones((6, 6))) + noise).astype(np.uint8))
        if path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            picture.save(path, **options)
        return picture

    return draw


@pytest.fixture
def faces(tmp_path, monkeypatch, portrait):
    """A working folder: faces/ with four people, a new photo of each, and one of a stranger."""
    monkeypatch.chdir(tmp_path)
    for person, name in enumerate(["ada", "bo", "cy", "di"]):
        for photo in range(3):
            portrait(person, photo, f"faces/{name}/{photo}.png")
        portrait(person, 9, f"{name}.png")
    portrait(50, 0, "stranger.png")
    return Path("faces")


@pytest.fixture
def train_classic(command, faces):
    def train(*options, source=faces, output="team.model"):
        return command("train", source, "-o", output, "--method", "classic", *options)

    return train


@pytest.fixture
def team(train_classic):
    """A classic model of faces/."""
    assert train_classic().status == 0
    return Path("team.model")
