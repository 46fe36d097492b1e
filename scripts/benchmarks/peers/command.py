"""The command line of every peer: `train LIST -o MODEL`, or `identify MODEL LIST|IMAGE --json`."""

import json
import sys
from collections.abc import Callable

SIZE = (92, 112)
COMPONENTS = 100


def main(train: Callable, save: Callable, load: Callable, identify: Callable) -> None:
    match sys.argv[-4:]:
        case "train", photos, "-o", model:
            save(train(*_read_list(photos)), model)
        case "identify", model, query, "--json":
            paths = _read_list(query)[0] if query.endswith(".csv") else [query]
            for path, name in zip(paths, identify(load(model), paths), strict=True):
                print(json.dumps({"image": path, "candidates": [{"name": name}]}))
        case _:
            sys.exit(__doc__)


def _read_list(path: str) -> tuple[list[str], list[str]]:
    with open(path, encoding="utf-8") as file:
        rows = [line.rstrip("\n").rsplit(";", 1) for line in file]
    return [row[0] for row in rows], [row[1] for row in rows]
