"""What a photo's face tags say about the faces that were found in it."""

import os
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.framing import Box
from eigenfaces.sources.boxes import overlap, same_face
from eigenfaces.sources.gathering import Labelled
from eigenfaces.sources.listing import Skipped
from eigenfaces.sources.names import person_key
from eigenfaces.sources.sidecars import UnusableTagsError
from eigenfaces.sources.tags import FaceTag, read_tags


class Tagged(NamedTuple):
    own: int | None = None  # the person's face, counted from 1
    others: Iterable[int] = ()  # other people's, from 0
    why_none: str = ""  # why none of the faces can be the person's
    unread: Skipped | None = None  # a file whose tags cannot be used


def tagged_faces(photo: Labelled, boxes: Sequence[Box], people: Container[str]) -> Tagged:
    """`people` are the keys of the known names: an unknown one may be this person's full name."""
    tags: list[FaceTag] = []
    if photo.box:
        tags = [FaceTag(photo.name, photo.box)]
    elif boxes and isinstance(photo.image, str | os.PathLike) and os.path.isfile(photo.image):
        try:
            tags = read_tags(photo.image)
        except (UnusableTagsError, UnreadableImageError) as error:
            return Tagged(unread=Skipped(*error.args))
    faces = [(person_key(tag.name), _face_in(tag.box, boxes)) for tag in tags]
    if own := [face for key, face in faces if key == person_key(photo.name)]:
        found = [face + 1 for face in own if face is not None]
        missed = f"no face was found in its tag ({photo.name})"
        return Tagged(min(found)) if found else Tagged(why_none=missed)
    others = {face for key, face in faces if key in people and face is not None}
    if others and len(others) == len(boxes):
        return Tagged(why_none="each face in it is tagged as someone else")
    return Tagged(others=others)


def _face_in(tag: Box, boxes: Sequence[Box]) -> int | None:
    inside = [at for at, box in enumerate(boxes) if same_face(tag, box)]
    return max(inside, key=lambda at: overlap(tag, boxes[at]), default=None)
