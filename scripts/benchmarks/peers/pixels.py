"""Decoding for the peers that do not use OpenCV."""

import numpy as np
from benchmarks.peers.command import SIZE
from PIL import Image


def read_rows(paths: list[str]) -> np.ndarray:
    """Grey pixels (n, d), in float32: half the work of float64, and as accurate here."""
    rows = np.empty((len(paths), SIZE[0] * SIZE[1]), np.float32)
    for row, path in zip(rows, paths, strict=True):
        with Image.open(path) as image:
            image.draft("L", SIZE)  # a JPEG is decoded grey, and no larger than needed
            row[:] = np.asarray(image.convert("L").resize(SIZE, Image.Resampling.BILINEAR)).ravel()
    return rows
