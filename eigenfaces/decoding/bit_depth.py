"""From 16-bit and floating-point pixels to 0..255, when nothing says which value is white."""

import numpy as np

from eigenfaces.decoding.formats import UnusableImage

# Filters and reconstructions overshoot black and white by up to this share of the range.
_OVERSHOOT = 0.3


def to_8_bit(values: np.ndarray) -> np.ndarray:
    """uint8 pixels of the same shape. An 8-bit picture that was widened comes back exactly."""
    if values.dtype == np.uint8:
        return values
    low, high = float(values.min()), float(values.max())
    if not np.isfinite(high - low):
        raise UnusableImage("has pixels that are NaN or infinite")
    white = _white_of_8_bit_levels(values, high)
    narrow_band = False
    if not white:
        # A 10, 12 or 14-bit sensor in a wider file.
        white = 2 ** int(high).bit_length() - 1 if high < 2**32 else high
        narrow_band = low > white / 8 and high - low < white / 4
    signed = low < -_OVERSHOOT * white
    if high > low and (signed or narrow_band):
        return rescale(values, low, high)
    return rescale(values, 0, white)


def rescale(values: np.ndarray, black: float, white: float) -> np.ndarray:
    """Map ``black``..``white`` to uint8 0..255, clipping what lies outside."""
    pixels = np.empty(values.shape, np.uint8)
    rows = max(1, 2**20 // values[0].size)  # in bands, so that no float copy is ever whole
    for top in range(0, len(values), rows):
        band = (values[top : top + rows].astype(np.float64) - black) / (white - black)
        pixels[top : top + rows] = np.rint(band.clip(0, 1) * 255)
    return pixels


def _white_of_8_bit_levels(values: np.ndarray, high: float) -> float | None:
    """The white of a picture that runs to 1, to 255 or to a multiple of 255; else None."""
    if values.dtype.kind in "fb":
        if high <= 1 + _OVERSHOOT:
            return 1
        if high <= 255 * (1 + _OVERSHOOT):
            return 255
    elif high <= 255:
        return 255
    if high >= 2**32:
        return None
    # Levels that are all multiples of 257, or of 16, say, are 8-bit levels times that step.
    step = int(np.gcd.reduce([np.gcd.reduce(row.clip(0).astype(np.int64), None) for row in values]))
    return 255 * step if step <= 257 and high <= 255 * step else None
