"""Resampling, smoothing and contrast normalisation of stacks of small images, as matrix products.

A stacked product treats each image alone, so a result never depends on the rest of its batch.
"""

from functools import cache, lru_cache

import numpy as np

_FLOOR = 0.02  # contrast below this, in log brightness, is noise


@cache
def gaussian_matrix(outputs: int, inputs: int, sigma: float) -> np.ndarray:
    """(outputs, inputs): smooths a line by sigma, and samples it at evenly spread centres."""
    centres = (np.arange(outputs)[:, None] + 0.5) * inputs / outputs - 0.5
    weights = np.exp(-0.5 * ((np.arange(inputs) - centres) / sigma) ** 2)
    weights[weights < 1e-4] = 0  # or products of tiny weights go subnormal, which is slow
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def resampled(images: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Images (n, height, width) as float32 of another width and height, without aliasing.

    One call does a batch with the interpreter's lock released, where Pillow takes one image a call.
    """
    images = images.astype(np.float32)
    if images.shape[1:] == size[::-1]:
        return images
    return _tent_matrix(size[1], images.shape[1]) @ (
        images @ _tent_matrix(size[0], images.shape[2]).T
    )


@lru_cache(maxsize=16)
def _tent_matrix(outputs: int, inputs: int) -> np.ndarray:
    step = inputs / outputs
    centres = (np.arange(outputs)[:, None] + 0.5) * step - 0.5
    weights = np.maximum(1 - np.abs(np.arange(inputs) - centres) / max(step, 1), 0)
    return np.asfortranarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def blur(images: np.ndarray, sigma: float) -> np.ndarray:
    """Gaussian smoothing of images (..., height, width)."""
    height, width = images.shape[-2:]
    return gaussian_matrix(height, height, sigma) @ images @ _transposed_gaussian(width, sigma)


@cache
def _transposed_gaussian(length: int, sigma: float) -> np.ndarray:
    return np.ascontiguousarray(gaussian_matrix(length, length, sigma).T)


def local_contrast(images: np.ndarray, fine: float = 1.1, coarse: float = 1.8) -> np.ndarray:
    """Log brightness less its local mean, over its local spread: what is left when light is
    taken out. Images are (n, height, width), float32. Pixels of 0 or less are not seen."""
    seen = (images > 0).astype(np.float32)
    detail = np.log(np.maximum(images, 1))
    seen_near = {sigma: blur(seen, sigma) + 1e-6 for sigma in {fine, coarse}}
    detail -= blur(detail, fine) / seen_near[fine]
    detail *= seen
    spread = np.sqrt(blur(detail * detail, coarse) / seen_near[coarse])
    spread += _FLOOR
    detail /= spread
    detail *= 0.5
    return np.tanh(detail, out=detail)
