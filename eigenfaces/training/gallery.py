"""The enrolled faces: one small crop for each photo, with its person."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from eigenfaces.errors import InputError


class Gallery:
    """n photos. In a model, each person's photos are together, and people are in sorted order."""

    def __init__(
        self,
        names: Sequence[str],
        examples: Sequence[str],
        crops: np.ndarray | Callable[[], np.ndarray] | None,
    ) -> None:
        self.names = tuple(names)  # (n,) the person of each photo
        self.examples = tuple(examples)  # (n,) short labels such as "ada/3.jpg"
        self._crops = crops  # or a function that reads them; None in a model from OpenCV

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def people(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.names)))

    @cached_property
    def labels(self) -> np.ndarray:
        """(n,) each photo's index in `people`."""
        number = {name: index for index, name in enumerate(self.people)}
        return np.array([number[name] for name in self.names], np.intp)

    @property
    def has_crops(self) -> bool:
        return self._crops is not None

    @cached_property
    def crops(self) -> np.ndarray:
        """(n, height, width) uint8, read on first use."""
        if self._crops is None:
            raise InputError(
                "a model imported from OpenCV holds no photos, which this needs; "
                "retrain from the photos with `eigenfaces train`"
            )
        return self._crops() if callable(self._crops) else self._crops

    def index_of(self, name: str, example: str) -> int:
        """The row of a candidate's photo."""
        return self._rows[name, example]

    @cached_property
    def _rows(self) -> dict[tuple[str, str], int]:
        return {key: row for row, key in enumerate(zip(self.names, self.examples, strict=True))}

    def __reduce__(self) -> tuple:
        return Gallery, (self.names, self.examples, self.crops if self.has_crops else None)

    def subset(self, rows: Sequence[int] | np.ndarray) -> Gallery:
        rows = np.asarray(rows, np.intp)
        return Gallery(
            [self.names[row] for row in rows],
            [self.examples[row] for row in rows],
            self.crops[rows],
        )
