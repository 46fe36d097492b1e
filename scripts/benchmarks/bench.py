"""What every row works with: the options, lists of photos in a scratch folder, trained models."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from benchmarks import measure, tools
from benchmarks.measure import Command, Job, RowError, Run, Timing
from benchmarks.peers.command import read_list
from benchmarks.tools import Tool
from PIL import Image

Photo = tuple[Path, str]  # and its person

QUICK_PHOTOS = 40
FRAME = (640, 480)
STEPS = range(-6, 7, 3)  # pixels
SHIFTS = sorted(product(STEPS, STEPS), key=lambda shift: abs(complex(*shift)))


@dataclass
class Bench:
    shared: Path
    scratch: Path
    repeats: int
    quick: bool
    cap: float
    dlib: Path | None  # the interpreter that has it
    _models: dict[tuple[str, Path], Path] = field(default_factory=dict)

    def in_turns(self, jobs: dict[str, Callable[[], Run]]) -> dict[str, Timing]:
        return measure.in_turns(jobs, self.repeats, rehearse=not self.quick)

    def time_commands(self, commands: Mapping[str, Command], **options: Any) -> dict[str, Timing]:
        return self.in_turns({name: Job([each], **options) for name, each in commands.items()})

    def data_set(self, name: str) -> list[Photo]:
        """Every face of a set, without Yale B's stray files and unlit frames."""
        paths = sorted(self.public("data", name).glob("*/*"))
        faces = [p for p in paths if p.suffix in (".pgm", ".jpg") and "Ambient" not in p.name]
        return [(path, path.parent.name) for path in faces]

    def protocol_photos(self, name: str, part: str) -> list[Photo]:
        source = self.public("protocols", name, f"{part}.csv")
        rows = zip(*read_list(str(source)), strict=True)
        return [((source.parent / path).resolve(), person) for path, person in rows]

    def protocol(self, name: str) -> tuple[Path, Path]:
        """The lists to train on and to test on."""
        train, test = (
            self.listed(f"{name}-{part}", self.protocol_photos(name, part))
            for part in ("train", "test")
        )
        return train, test

    def whole(self, name: str) -> Path:
        return self.listed(name, self.data_set(name))

    def listed(self, name: str, photos: Sequence[Photo]) -> Path:
        """Write the `path;name` list that every tool is given."""
        kept = photos[:QUICK_PHOTOS] if self.quick else photos
        path = self.scratch / f"{name}.csv"
        path.write_text("".join(f"{photo};{person}\n" for photo, person in kept), "utf-8")
        return path

    def model_path(self, tool: Tool, name: str) -> Path:
        return self.scratch / f"{name}-{''.join(filter(str.isalnum, tool.name))}{tool.suffix}"

    def model(self, tool: Tool, gallery: Path) -> Path:
        """A model of this list, trained once and not timed."""
        if (tool.name, gallery) not in self._models:
            path = self.model_path(tool, gallery.stem)
            measure.run(tool.train(gallery, path))
            self._models[tool.name, gallery] = path
        return self._models[tool.name, gallery]

    def accuracy(self, tool: Tool, gallery: Path, probes: Path, model: Path | None = None) -> str:
        output = measure.run(tool.identify(model or self.model(tool, gallery), probes)).output
        return tools.accuracy(tool.answers(output), gallery, probes)

    def crowd(self) -> tuple[Path, Path]:
        """One photo each of 1,000 people, and a second one of 50 as a camera-sized JPEG."""
        photos: dict[str, list[Path]] = defaultdict(list)
        for path, person in self.data_set("lfw-test"):
            photos[person].append(path)
        people = sorted(photos, key=lambda person: -len(photos[person]))[:1000]
        frames: list[Photo] = []
        for person in people[: 5 if self.quick else 50]:
            with Image.open(photos[person][1]) as image:
                square = np.asarray(image.convert("RGB").resize((FRAME[1], FRAME[1])))
            margin = (FRAME[0] - FRAME[1]) // 2
            frame = self.scratch / f"frame-{len(frames)}.jpg"
            wide = np.pad(square, ((0, 0), (margin, margin), (0, 0)), "reflect")
            Image.fromarray(wide).save(frame, quality=90)
            frames.append((frame, person))
        gallery = [(photos[person][0], person) for person in people]
        return self.listed("crowd", gallery), self.listed("frames", frames)

    def shifted_copies(self, total: int) -> Path:
        """A list of all LFW's photos with the first shift, then all with the next, and so on."""
        originals = self.data_set("lfw")

        def copy(number: int) -> Photo:
            turn, index = divmod(number, len(originals))
            original, person = originals[index]
            if turn == 0:
                return original, person
            path = self.scratch / "copies" / person / f"{number}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            with Image.open(original) as image:
                image.rotate(0, translate=SHIFTS[turn]).save(path, quality=85)
            return path, person

        with ThreadPoolExecutor() as pool:
            return self.listed(f"copies-{total}", list(pool.map(copy, range(total))))

    def public(self, *parts: str) -> Path:
        path = self.shared.joinpath(*parts)
        if not path.exists():
            raise RowError(f"{path} does not exist; --shared names the folder of the data sets")
        return path


def paths_in(photos: Path) -> list[Path]:
    return [Path(path) for path in read_list(str(photos))[0]]


def count(photos: Path) -> str:
    return f"{len(paths_in(photos)):,}"
