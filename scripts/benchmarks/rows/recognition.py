"""`train`, `identify` and `add`, beside the peers' own."""

import shutil
from collections.abc import Iterator
from functools import partial

from scripts.benchmarks import tools
from scripts.benchmarks.bench import Bench
from scripts.benchmarks.report import compared, file_size, line
from scripts.benchmarks.timing import Run, run
from scripts.benchmarks.tools import CLASSIC, EIGEN, LBPH, LBPH_HAAR, PLAIN, ROBUST, SCIKIT, Tool

PEERS = {
    "orl-5": [LBPH, tools.LBPH_BASE64],
    "orl-1": [LBPH],
    "orl-open": [LBPH],
    "orl-household": [LBPH],
    "yaleb-light": [LBPH],
    "faces96-approach": [LBPH_HAAR],
    "lfw-test-photos": [LBPH_HAAR],
}


def train_and_identify(protocol: str, bench: Bench) -> Iterator[str]:
    gallery, probes = bench.protocol(protocol, "train"), bench.protocol(protocol, "test")
    rivals = [ROBUST, *PEERS[protocol]]
    if bench.dlib and protocol == "lfw-test-photos":
        rivals.append(Tool("dlib", tools.peer("dlib_pipeline", python=bench.dlib), ".npz"))

    def both(tool: Tool) -> Run:
        first, second = bench.train(tool, gallery), bench.identify(tool, probes.file)
        return Run(first.seconds + second.seconds, max(first.peak, second.peak), second.output)

    def accuracy(output: str) -> str:
        nearest = tools.nearest_people(output)
        return probes.accuracy([nearest[path] for path in probes.paths], gallery)

    runs = bench.in_turns({tool.name: partial(both, tool) for tool in rivals})
    job = f"`train` {gallery.total}, `identify` {probes.total}: {protocol}"
    yield compared(job, runs, {name: accuracy(each.output) for name, each in runs.items()})


def identify_one(method: str, rivals: list[Tool], bench: Bench) -> Iterator[str]:
    gallery = bench.data_set("orl")
    for tool in rivals:
        bench.train(tool, gallery)
    photo = gallery.paths[0]
    runs = bench.in_turns({tool.name: partial(bench.identify, tool, photo) for tool in rivals})
    sizes = {tool.name: file_size(bench.model(tool)) for tool in rivals}
    yield compared(f"{method}`identify` one photo against {gallery.total}", runs, sizes)


def add(bench: Bench) -> Iterator[str]:
    gallery, newcomer = bench.data_set("lfw"), bench.data_set("lfw-test").paths[0]

    def add_one() -> Run:
        copy = shutil.copy(bench.model(ROBUST), bench.scratch / "copy.model")
        return run([tools.EIGENFACES, "add", copy, newcomer, "--name", "newcomer"])

    jobs = {"train": lambda: bench.train(ROBUST, gallery), "add": add_one}
    training, adding = bench.in_turns(jobs).values()
    share = f"1/{training.seconds / adding.seconds:.1f} of training"
    yield line(f"`train` {gallery.total} LFW photos", training, file_size(bench.model(ROBUST)))
    yield line("`add` one photo to them", adding, share)


def classic_train(data_set: str, rivals: list[Tool], bench: Bench) -> Iterator[str]:
    gallery = bench.data_set(data_set)
    runs = bench.in_turns({tool.name: partial(bench.train, tool, gallery) for tool in rivals})
    yield compared(f"Classic `train` {gallery.total} {data_set.upper()} photos", runs, {})


def classic_identify(rivals: list[Tool], bench: Bench) -> Iterator[str]:
    gallery = bench.protocol("lfw-photos", "train")
    probes = bench.listed("probes", bench.photos("data/lfw")[:5000])
    for tool in rivals:
        bench.train(tool, gallery)
    jobs = {tool.name: partial(bench.identify, tool, probes.file) for tool in rivals}
    job = f"Classic `identify` {probes.total} JPEGs against {gallery.total}"
    yield compared(job, bench.in_turns(jobs), {})


DEFAULT_ROWS = {
    **{f"default-{protocol}": partial(train_and_identify, protocol) for protocol in PEERS},
    "identify-one": partial(identify_one, "", [ROBUST, LBPH]),
    "add": add,
}
CLASSIC_ROWS = {
    "classic-orl": partial(classic_train, "orl", [CLASSIC, EIGEN, SCIKIT, PLAIN]),
    "classic-lfw": partial(classic_train, "lfw", [CLASSIC, SCIKIT]),
    "classic-many": partial(classic_identify, [CLASSIC, EIGEN, PLAIN]),
    "classic-one": partial(identify_one, "Classic ", [CLASSIC, EIGEN, PLAIN]),
}
