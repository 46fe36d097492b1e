"""The floor: eigenfaces in plain NumPy, by the Gram trick and LAPACK."""

import numpy as np
from PIL import Image

from scripts.benchmarks.peers import command


def read_rows(paths: list[str]) -> np.ndarray:
    """Grey pixels (n, d), in float32: half the work of float64, and as accurate here."""
    rows = np.empty((len(paths), command.SIZE[0] * command.SIZE[1]), np.float32)
    for row, path in zip(rows, paths, strict=True):
        with Image.open(path) as image:
            image.draft("L", command.SIZE)  # a JPEG is decoded grey, and no larger than needed
            grey = image.convert("L").resize(command.SIZE, Image.Resampling.BILINEAR)
        row[:] = np.asarray(grey).ravel()
    return rows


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
