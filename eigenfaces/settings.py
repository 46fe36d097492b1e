"""What a user can choose about training. A model keeps its settings, so `add` uses the same."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.faces.framing import Framing
from eigenfaces.methods import METHODS

SMALLEST_SIDE = 2
MAX_CROP_PIXELS = 2**20


@dataclass(frozen=True)
class Settings:
    method: str = "robust"
    size: tuple[int, int] | None = None  # width and height of the crops; chosen from the photos
    detect: bool | None = None  # find the face, or take the whole image; on for robust alone
    false_accept: float = 0.01  # the share of strangers' photos that may get a name
    components: int | None = None
    variance: float | None = None
    min_eigenvalue: float | None = None
    half_width: float | None = None  # of the crops, in face units; the method's own in a new model

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"method must be one of {', '.join(METHODS)}, not {self.method!r}")
        if not 0 < self.false_accept < 1:
            raise InputError(
                f"false_accept must be between 0 and 1, such as 0.01, not {self.false_accept}"
            )
        # Plain Python values, whatever was passed: they are compared, and saved as JSON.
        plain: dict[str, Any] = {
            "detect": METHODS[self.method].detect if self.detect is None else bool(self.detect),
            "half_width": float(self.half_width or METHODS[self.method].half_width),
            "size": None if self.size is None else _checked_size(self.size),
        }
        for name in ("false_accept", "components", "variance", "min_eigenvalue"):
            value = getattr(self, name)
            plain[name] = value.item() if hasattr(value, "item") else value
        for name, value in plain.items():
            object.__setattr__(self, name, value)

    def choice_of_k(self, photos: int) -> dict[str, Any]:
        """Keyword arguments for `principal_components`: the user's rule, or a default count."""
        rules = {name: getattr(self, name) for name in ("components", "variance", "min_eigenvalue")}
        chosen = {name: value for name, value in rules.items() if value is not None}
        return chosen or {"components": METHODS[self.method].components(photos)}

    @property
    def size_is_settled(self) -> bool:
        """If not, the pixels of whole frames are matched, and the photos decide the size."""
        return bool(self.size or self.detect or METHODS[self.method].features)

    def framing(self, size: tuple[int, int] | None = None) -> Framing:
        """How photos are cut. `size` serves where the settings have none."""
        method = METHODS[self.method]
        size = self.size or size or method.size
        return Framing(size, bool(self.detect), self.half_width or method.half_width)


def _checked_size(size: tuple[int, int]) -> tuple[int, int]:
    if np.shape(size) != (2,) or not all(isinstance(side, Integral) for side in size):
        raise InputError(f"size must be (width, height), such as (92, 112), not {size!r}")
    width, height = map(int, size)
    if min(width, height) < SMALLEST_SIDE or width * height > MAX_CROP_PIXELS:
        raise InputError(
            f"a size of {width}x{height} is outside the limits: at least {SMALLEST_SIDE} pixels "
            f"a side and at most {MAX_CROP_PIXELS:,} in all"
        )
    return width, height
