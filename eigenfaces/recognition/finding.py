"""The faces of images with their embeddings, which needs no model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenfaces.arguments import check_min_face
from eigenfaces.decoding.decode import ImageInput
from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.framing import HEAD, FoundFace
from eigenfaces.methods.robust.face_space import cut_and_embed
from eigenfaces.system.parallel import one_blas_thread


def find_faces(image: ImageInput, min_face: int | None = None) -> list[FoundFace]:
    """Each face with its `box`, `score` and `embedding`, the most prominent first.

    The list is empty if there is none. `min_face` is the width in pixels to look down to.
    """
    check_min_face(min_face)
    with one_blas_thread:
        [faces] = faces_in([image], min_face)
    if isinstance(faces, UnreadableImageError):
        raise faces
    # Half precision saves room in a model, but few databases take it.
    return [replace(face, embedding=np.asarray(face.embedding, np.float32)) for face in faces]


def faces_in(
    images: Sequence[ImageInput], min_face: int | None = None
) -> list[list[FoundFace] | UnreadableImageError]:
    """The same for a few images, or why each is unreadable."""
    return [
        [face for face in each if face.box] if isinstance(each, list) else each
        for each in cut_and_embed(images, HEAD, min_face)
    ]
