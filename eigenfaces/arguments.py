"""Checks on the arguments that several of the library's calls take."""

from collections.abc import Iterable
from itertools import chain

from eigenfaces.decoding.formats import MAX_PIXELS
from eigenfaces.errors import InputError


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not threshold >= 0:
        raise InputError(f"threshold must be 0 or more, not {threshold}")


def check_min_face(min_face: int | None) -> None:
    if min_face is not None and not 1 <= min_face <= MAX_PIXELS:
        raise InputError(f"min_face must be 1 or more, and at most {MAX_PIXELS:,} pixels")


def texts(arguments: Iterable[object]) -> list[str]:
    """Names or labels, whether they were passed one by one or as a list."""
    lists = ([a] if isinstance(a, str) or not isinstance(a, Iterable) else a for a in arguments)
    return [str(text) for text in chain.from_iterable(lists)]
