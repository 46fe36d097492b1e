"""Pixels and numbers in forms that every browser reads."""

import base64
import io

import numpy as np
from PIL import Image

PREVIEW_SIDE = 1280


def png(pixels: np.ndarray) -> bytes:
    """The file for uint8 pixels (h, w)."""
    return _saved(Image.fromarray(pixels), "png")


def png_url(pixels: np.ndarray) -> str:
    return f"data:image/png;base64,{_text(png(pixels))}"


def preview_url(pixels: np.ndarray, side: int) -> str:
    """A JPEG of uint8 pixels (h, w) or (h, w, 3), reduced to at most `side` each way."""
    image = Image.fromarray(pixels)
    image.thumbnail((side, side))
    return f"data:image/jpeg;base64,{_text(_saved(image, 'jpeg', quality=90))}"


def floats(values: np.ndarray) -> str:
    """Base64 of the values as little-endian float32, row after row."""
    return _text(values.astype("<f4").tobytes())


def _saved(image: Image.Image, format: str, **options: int) -> bytes:
    content = io.BytesIO()
    image.save(content, format, **options)
    return content.getvalue()


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()
