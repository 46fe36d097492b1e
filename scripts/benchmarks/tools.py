"""The recognisers that are compared, each as commands and as Python calls."""

import json
import sys
import sysconfig
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path

from benchmarks.peers.command import COMPONENTS, SIZE, read_list
from benchmarks.warm import Call

EIGENFACES = Path(sysconfig.get_path("scripts"), "eigenfaces")


@dataclass(frozen=True)
class Ours:
    name: str
    options: tuple[str, ...] = ()
    suffix = ".model"

    def train(self, photos: Path, model: Path) -> list[str | Path]:
        return [EIGENFACES, "train", photos, "-o", model, *self.options]

    def identify(self, model: Path, query: Path) -> list[str | Path]:
        return [EIGENFACES, "identify", model, query, "--json"]

    def answers(self, output: str) -> Iterable[tuple[str, str]]:
        """The nearest person to each image's first face, whatever the verdict, as a peer gives."""
        for face in map(json.loads, reversed(output.splitlines())):
            yield face["image"], face["candidates"][0]["name"]

    def calls(self) -> tuple[Callable, Callable]:
        """Training with the defaults, and identifying one photo a call."""
        import eigenfaces

        def identify(model: eigenfaces.Model, paths: list[str]) -> list[str]:
            return [model.identify(path)[0].candidates[0].name for path in paths]

        return eigenfaces.train, identify


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    suffix: str
    kind: str = ""
    python: str | Path = sys.executable

    def train(self, photos: Path, model: Path) -> list[str | Path]:
        return [*self._program(), "train", photos, model]

    def identify(self, model: Path, query: Path) -> list[str | Path]:
        return [*self._program(), "identify", model, query]

    def answers(self, output: str) -> Iterable[tuple[str, str]]:
        return (line.rpartition(";")[::2] for line in output.splitlines())

    def calls(self) -> tuple[Callable, Callable]:
        peer = import_module(f"benchmarks.peers.{self.module}")
        kind = {"kind": self.kind} if self.kind else {}
        return partial(peer.train, **kind), partial(peer.identify, **kind)

    def _program(self) -> list[str | Path]:
        return [self.python, "-m", f"benchmarks.peers.{self.module}", *self.kind.split()]


Tool = Ours | Peer

ROBUST: Tool = Ours("eigenfaces")
CLASSIC = Ours(
    "eigenfaces classic",
    ("--method", "classic", "--components", str(COMPONENTS), "--size", f"{SIZE[0]}x{SIZE[1]}"),
)
EIGEN = Peer("OpenCV Eigen", "opencv", ".yml", "eigen")
LBPH = Peer("LBPH", "opencv", ".yml", "lbph")
LBPH_HAAR = Peer("cascade + LBPH", "opencv", ".yml", "lbph-haar")
SCIKIT = Peer("scikit-learn", "scikit", ".joblib")
PLAIN = Peer("plain NumPy", "plain", ".npz")
DLIB = Peer("dlib", "dlib_pipeline", ".npz")


def in_base64(opencv: Peer) -> Peer:
    """The same recogniser, saving with OpenCV's little-known and faster `?base64` option."""
    return replace(opencv, name=f"{opencv.name} in base64", suffix=".base64.yml")


def accuracy(answers: Iterable[tuple[str, str]], gallery: Path, probes: Path) -> str:
    """Rank-1 over the probes whose person is enrolled. A path's last answer counts."""
    given, enrolled = dict(answers), set(read_list(str(gallery))[1])
    truth = zip(*read_list(str(probes)), strict=True)
    right = [given[path] == name for path, name in truth if name in enrolled]
    return f"{sum(right) / len(right):.1%}"


def one_photo_a_call(name: str, gallery: str, probes: str) -> Call:
    train, identify = {tool.name: tool for tool in (ROBUST, LBPH_HAAR)}[name].calls()
    model, paths = train(*read_list(gallery)), read_list(probes)[0]

    def judge(names: list[str]) -> str:
        return accuracy(zip(paths, names, strict=True), Path(gallery), Path(probes))

    return Call(lambda: identify(model, paths), judge, len(paths))
