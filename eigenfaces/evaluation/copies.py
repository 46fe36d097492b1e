"""Tell that two files hold one photo, even after it was saved again or resized."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from PIL import Image

from eigenfaces.decoding.decode import ImageInput, decode
from eigenfaces.errors import UnreadableImageError
from eigenfaces.evaluation import shots
from eigenfaces.system.parallel import Progress, in_batches, no_progress

SIDE = 16
DECODED_SIDE = 1024  # a reduced picture may gain part of a pixel, which must not shift the cells
# Root mean square differences between thumbnails, in grey levels. Saving as JPEG at quality 75
# changes less than the first. Successive frames of a video come close to it, but have one size,
# so the looser limit that resizing needs does not catch them.
RESAVED, RESIZED = 0.28, 0.8
PEAK = 5  # times those, in any one cell: a small face may be all that differs
FULL_CONTRAST = 16  # below this standard deviation the limits shrink, as all differences do


class Thumbnails:
    """Tiny copies of each whole picture, which neither the method nor the crop size affects."""

    def __init__(self, images: Sequence[ImageInput], progress: Progress = no_progress) -> None:
        self.unreadable: dict[int, str] = {}  # the reason, by row
        self.miniatures = np.zeros((len(images), shots.SIDE, shots.SIDE), np.uint8)
        self._cells = np.zeros((len(images), SIDE, SIDE), np.float32)
        self._sizes = np.zeros((len(images), 2), int)
        batches = in_batches(lambda batch: list(map(_thumbnail, batch)), images, 64)
        for row, found in enumerate(chain.from_iterable(batches)):
            progress("Looking for copies", row + 1, len(images))
            if isinstance(found, str):
                self.unreadable[row] = found
            else:
                self._cells[row], self.miniatures[row], self._sizes[row] = found
        # Means differ no more than the cells do, so they rule out most pairs cheaply.
        self._blocks = self._cells.reshape(-1, 4, SIDE // 4, 4, SIDE // 4).mean(axis=(2, 4))
        self._means = self._blocks.mean(axis=(1, 2))
        self._by_mean = np.argsort(self._means, kind="stable")
        self._sorted_means = self._means[self._by_mean]

    def original(self, row: int, among: np.ndarray) -> int | None:
        """The first row in the mask `among` (n,) that holds the same photo as `row`, if any."""
        mean, cells = self._means[row], self._cells[row]
        start, stop = self._sorted_means.searchsorted([mean - RESIZED, mean + RESIZED])
        near = self._by_mean[start:stop]
        near = near[among[near]]
        near = near[_root_mean_square(self._blocks[near] - self._blocks[row]) <= RESIZED]
        if len(near) == 0:
            return None
        limits = np.where((self._sizes[near] == self._sizes[row]).all(axis=1), RESAVED, RESIZED)
        limits *= min(cells.std() / FULL_CONTRAST, 1)
        gaps = np.abs(self._cells[near] - cells)
        same = near[(_root_mean_square(gaps) <= limits) & (gaps.max(axis=(1, 2)) <= PEAK * limits)]
        return int(same.min()) if len(same) else None


def _thumbnail(image: ImageInput) -> tuple[np.ndarray, np.ndarray, tuple[int, int]] | str:
    try:
        picture = decode(image, shortest_side=DECODED_SIDE)
    except UnreadableImageError as error:
        return error.reason
    levels = Image.fromarray(picture.pixels).convert("F")
    cells = np.asarray(levels.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
    return cells, shots.miniature(picture.pixels), picture.size


def _root_mean_square(gaps: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("nij,nij->n", gaps, gaps) / gaps.shape[1] ** 2)
