"""The floor: eigenfaces in plain NumPy, by the Gram trick and LAPACK."""

import numpy as np
from benchmarks.peers import command
from benchmarks.peers.pixels import read_rows


def train(paths: list[str], names: list[str]) -> dict:
    x = read_rows(paths)
    mean = x.mean(axis=0)
    x -= mean
    values, vectors = np.linalg.eigh(x @ x.T)
    k = min(command.COMPONENTS, len(x) - 1)
    lengths, vectors = np.sqrt(values[-k:]), vectors[:, -k:]
    eigenfaces = (vectors / lengths).T @ x
    return {"mean": mean, "eigenfaces": eigenfaces, "gallery": vectors * lengths, "names": names}


def save(model: dict, path: str) -> None:
    np.savez(path, **model)


def load(path: str) -> dict:
    return dict(np.load(path))


def identify(model: dict, paths: list[str]) -> list[str]:
    x = read_rows(paths)
    x -= model["mean"]
    probes, gallery = x @ model["eigenfaces"].T, model["gallery"]
    nearest = (np.square(gallery).sum(axis=1) - 2 * probes @ gallery.T).argmin(axis=1)
    return [model["names"][row] for row in nearest]


if __name__ == "__main__":
    command.main(train, save, load, identify)
