"""A photo among the eigenfaces of the pixels: its coordinates, and the face rebuilt from them."""

import numpy as np

from eigenfaces.decoding.decode import ImageInput
from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.crops import cut
from eigenfaces.pca.principal import Subspace, principal_components
from eigenfaces.training.state import State


def pixel_space(state: State, components: int = 100) -> Subspace:
    matcher = state.require_matcher()
    if not state.method.features:
        return matcher.space
    pixels = state.gallery.crops.reshape(len(state.gallery), -1)
    return principal_components(pixels, components=components, dtype=np.float32)


def project(state: State, image: ImageInput) -> np.ndarray:
    [found] = cut([image], state.framing)
    if isinstance(found, UnreadableImageError):
        raise found
    space = pixel_space(state)
    return space.components @ (found[0].pixels.ravel() - space.mean)


def reconstruct(state: State, image: ImageInput, k: int | None) -> np.ndarray:
    space = pixel_space(state)
    face = space.mean + project(state, image)[:k] @ space.components[:k]
    return face.reshape(state.framing.size[::-1])
