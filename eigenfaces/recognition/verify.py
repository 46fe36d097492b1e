"""Whether two images show one person."""

from collections.abc import Sequence

from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.crops import cut
from eigenfaces.records import Verification
from eigenfaces.training.state import State


def verify(state: State, images: Sequence[ImageInput], threshold: float | None) -> Verification:
    """Compare the most prominent faces of two images."""
    matcher = state.require_matcher()
    crops = []
    for found in cut(images, state.framing):
        if isinstance(found, UnreadableImageError):
            raise found
        crops.append(found[0])
    labels = describe(images[0]), describe(images[1])
    limit = state.verify_threshold if threshold is None else threshold
    boxes = tuple(None if crop.is_blank else crop.box for crop in crops)
    if None in boxes:
        return Verification(labels, "no_face", False, None, limit, boxes)
    vectors = state.vectors(crops)
    distance = float(matcher.between(vectors)[0, 1])
    same = distance < limit
    return Verification(labels, "same" if same else "different", same, distance, limit, boxes)
