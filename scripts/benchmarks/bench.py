"""What every row works with: the options, lists of photos in a scratch folder, and models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from eigenfaces.sources.listing import find_photos
from scripts.benchmarks import timing
from scripts.benchmarks.timing import RowError, Run
from scripts.benchmarks.tools import Tool

Photo = tuple[str, str]  # its path and its person

QUICK_PHOTOS = 40


class PhotoList(NamedTuple):
    file: Path  # of `path;name` lines, which every tool is given
    paths: list[str]
    names: list[str]

    @property
    def total(self) -> str:
        return f"{len(self.paths):,}"

    def accuracy(self, answers: Sequence[str], gallery: PhotoList) -> str:
        """Rank-1, over the photos whose person is enrolled."""
        pairs = zip(answers, self.names, strict=True)
        right = [answer == name for answer, name in pairs if name in gallery.names]
        return f"{sum(right) / len(right):.1%}"


@dataclass
class Bench:
    shared: Path
    scratch: Path  # a new one for each row
    repeats: int
    quick: bool
    dlib: Path | None  # the interpreter that has it

    def in_turns(self, jobs: Mapping[str, Callable[[], Run]]) -> dict[str, Run]:
        return timing.in_turns(jobs, self.repeats, warm_up=not self.quick)

    def public(self, name: str) -> Path:
        if not (path := self.shared / name).exists():
            raise RowError(f"{path} does not exist; --shared names the folder of the data sets")
        return path

    def photos(self, source: str) -> list[Photo]:
        found = find_photos(self.public(source)).photos
        return [(str(Path(photo.path).resolve()), str(photo.name)) for photo in found]

    def listed(self, name: str, photos: list[Photo]) -> PhotoList:
        photos = photos[:QUICK_PHOTOS] if self.quick else photos
        file = self.scratch / f"{name}.csv"
        file.write_text("".join(f"{path};{person}\n" for path, person in photos), "utf-8")
        return PhotoList(file, [path for path, _ in photos], [person for _, person in photos])

    def data_set(self, name: str) -> PhotoList:
        return self.listed(name, self.photos(f"data/{name}"))

    def protocol(self, name: str, part: str) -> PhotoList:
        return self.listed(part, self.photos(f"protocols/{name}/{part}.csv"))

    def model(self, tool: Tool) -> Path:
        """Where `train` puts it."""
        return self.scratch / f"{tool.name}{tool.suffix}"

    def train(self, tool: Tool, gallery: PhotoList) -> Run:
        model = self.model(tool)
        model.unlink(missing_ok=True)
        options = tool.training_options
        return timing.run([*tool.program, "train", gallery.file, "-o", model, *options])

    def identify(self, tool: Tool, query: str | Path) -> Run:
        return timing.run([*tool.program, "identify", self.model(tool), query, "--json"])
