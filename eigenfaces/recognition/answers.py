"""The images behind the answers of `identify_many`, for those who draw on them or copy them."""

import os
from collections.abc import Iterable, Iterator, Sequence

from eigenfaces.decoding.decode import ImageInput
from eigenfaces.errors import InputError
from eigenfaces.records import Face


def with_images(
    answers: Iterable[Sequence[Face]], images: Iterable[ImageInput] | None
) -> list[tuple[Sequence[Face], ImageInput]]:
    """Each answer with its image: one of the `images`, in order, or else the file that it names."""
    answers = list(answers)
    if images is None:
        return list(zip(answers, files_of(answers, "pass them as images="), strict=True))
    images = list(images)
    if len(images) != len(answers):
        raise InputError(f"{len(answers)} answers and {len(images)} images; give one for each")
    return list(zip(answers, images, strict=True))


def files_of(answers: Iterable[Sequence[Face]], remedy: str) -> Iterator[str]:
    for face, *_ in answers:
        if face.image in ("<array>", "<bytes>", "<image>") and not os.path.exists(face.image):
            raise InputError(f"these answers are for images that are not files; {remedy}")
        yield face.image
