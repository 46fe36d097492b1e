"""Choose a lesson's photos, cut them, and hold some out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from eigenfaces.decoding.decode import ImageInput
from eigenfaces.errors import InputError
from eigenfaces.faces.framing import Framing
from eigenfaces.lesson.close_ups import most_faces_are_small
from eigenfaces.lesson.query import Query, read_query
from eigenfaces.settings import Settings
from eigenfaces.sources.gathering import Labelled
from eigenfaces.sources.listing import Skipped
from eigenfaces.system.parallel import Progress
from eigenfaces.training.folds import deal_gallery
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.intake import framing_for, read_gallery

FEWEST_PHOTOS = 3  # two to differ, and one to hold out
MOST_PHOTOS = 1000  # the dense solver takes O(n³), and a larger matrix shows nothing new
HELD_OUT = 0.2  # of each person's photos
_SAMPLED_FOR_FRAMING = 7
_ENOUGH_OF_ONE = 10  # photos


@dataclass(frozen=True)
class Photos:
    gallery: Gallery  # to learn from
    probes: Gallery  # held out
    query: Query | None
    detect: bool  # whether faces were found and aligned, or whole images taken
    given: int  # how many photos there were to choose from
    skipped: list[Skipped]


def choose_photos(
    photos: Sequence[Labelled],
    query: ImageInput | None,
    size: tuple[int, int] | None,
    detect: bool | None,
    progress: Progress,
) -> Photos:
    """Without `detect`, faces are cut out unless the photos are close-ups already."""
    chosen = _within_limit(sorted(photos, key=lambda photo: (photo.name, photo.example)))
    if detect is None:
        tagged = any(photo.box for photo in chosen)
        sample = [photo.image for photo in _spread(chosen, _SAMPLED_FOR_FRAMING)]
        detect = tagged or most_faces_are_small(sample)
    framing = framing_for(chosen, Settings("classic", size, detect))
    own = None if query is None else read_query(query, framing)  # a bad one is refused early
    everyone, intake = read_gallery(chosen, framing, progress)
    if len(everyone) < FEWEST_PHOTOS:
        why = f" ({': '.join(intake.skipped[0])})" if intake.skipped else ""
        raise InputError(
            f"a lesson needs {FEWEST_PHOTOS} different photos, and only {len(everyone)} can be "
            f"used{why}; add more"
        )
    held = _held_out(everyone, framing)
    gallery, probes = (everyone.subset(np.flatnonzero(rows)) for rows in (~held, held))
    return Photos(gallery, probes, own, detect, len(photos), intake.skipped)


def _within_limit(photos: list[Labelled]) -> list[Labelled]:
    """Of too many, some of each of the people who have most, so that matches can still be made."""
    if len(photos) <= MOST_PHOTOS:
        return photos
    people = [list(own) for _, own in groupby(photos, lambda photo: photo.name)]
    each = max(MOST_PHOTOS // len(people), _ENOUGH_OF_ONE)
    people.sort(key=len, reverse=True)
    return [photo for own in people for photo in _spread(own, each)][:MOST_PHOTOS]


def _spread(photos: Sequence[Labelled], most: int) -> list[Labelled]:
    count = min(most, len(photos))
    return [photos[place * len(photos) // count] for place in range(count)]


def _held_out(everyone: Gallery, framing: Framing) -> np.ndarray:
    """(n,) a share of each person's photos. If nobody has two, the last photo is held out."""
    held = deal_gallery(everyone, framing).held_out(HELD_OUT)
    if not held.any() or np.sum(~held) < FEWEST_PHOTOS - 1:
        return np.arange(len(everyone)) == len(everyone) - 1
    return held
