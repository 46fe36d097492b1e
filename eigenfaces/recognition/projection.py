"""A photo among the eigenfaces of the pixels: its coordinates, and the face rebuilt from them."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from numbers import Integral
from weakref import WeakKeyDictionary

import numpy as np

from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.errors import InputError
from eigenfaces.faces.crops import faces_of
from eigenfaces.pca.principal import Subspace, principal_components
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State

COMPONENTS = 100  # where they are not the model's own, and nobody asks for more

# A gallery never changes, so the last few PCAs of its pixels are kept for as long as it lives.
_pixel_pcas: WeakKeyDictionary[Gallery, Callable[..., Subspace]] = WeakKeyDictionary()


def pixel_space(state: State, components: int = COMPONENTS) -> Subspace:
    matcher, gallery = state.require_matcher(), state.gallery
    if not state.method.features:
        return matcher.space
    if gallery not in _pixel_pcas:
        pixels = gallery.crops.reshape(len(gallery), -1)
        _pixel_pcas[gallery] = lru_cache(2)(partial(principal_components, pixels, dtype=np.float32))
    return _pixel_pcas[gallery](components=components)


def project(state: State, image: ImageInput) -> np.ndarray:
    return coordinates(pixel_space(state), face_in(state, image))


def reconstruct(state: State, image: ImageInput, k: int | None) -> np.ndarray:
    if k is not None and not (isinstance(k, Integral) and k >= 0):
        raise InputError(f"k must be a whole number from 0 up, not {k!r}")
    # Rounded up, so that a loop over k does not repeat the PCA for each.
    space = pixel_space(state, COMPONENTS * math.ceil((k or 1) / COMPONENTS))
    if k is not None and k > (most := len(space.variances)):
        raise InputError(
            f"k is {k}, but the model has {most} eigenface{'s' * (most != 1)}; "
            "ask for no more, or leave k out"
        )
    crop = face_in(state, image)
    return rebuilt(space, coordinates(space, crop)[:k]).reshape(crop.shape)


def face_in(state: State, image: ImageInput) -> np.ndarray:
    """The crop (height, width) of the most prominent face."""
    found = faces_of(image, state.framing)
    if found[0].box is None:
        raise InputError(f"{describe(image)}: no face was found; give a photo that shows one")
    return found[0].pixels


def coordinates(space: Subspace, crop: np.ndarray) -> np.ndarray:
    """(k,) the dot product of the centred crop with each eigenface."""
    return space.components @ (crop.ravel() - space.mean)


def rebuilt(space: Subspace, weights: np.ndarray) -> np.ndarray:
    """(d,) the mean face plus the first eigenfaces, each times its weight."""
    return space.mean + weights @ space.components[: len(weights)]
