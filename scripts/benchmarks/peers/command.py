"""The command line of every peer: `train LIST MODEL`, or `identify MODEL LIST|IMAGE`."""

import sys
from collections.abc import Callable

SIZE = (92, 112)
COMPONENTS = 100


def read_list(path: str) -> tuple[list[str], list[str]]:
    """The paths and the names of a `path;name` list."""
    with open(path, encoding="utf-8") as file:
        rows = [line.rstrip("\n").rsplit(";", 1) for line in file]
    return [row[0] for row in rows], [row[1] for row in rows]


def main(train: Callable, save: Callable, load: Callable, identify: Callable) -> None:
    action, first, second = sys.argv[-3:]
    if action == "train":
        save(train(*read_list(first)), second)
    else:
        paths = read_list(second)[0] if second.endswith(".csv") else [second]
        for path, name in zip(paths, identify(load(first), paths), strict=True):
            print(f"{path};{name}")
