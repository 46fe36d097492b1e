"""What every kind of video is read as."""

import warnings
from datetime import datetime
from typing import NamedTuple

from eigenfaces.decoding.decode import ImageInput

USUAL_RATE = 25.0  # frames a second, where nothing says otherwise
GAP = 3.0  # seconds without a frame that are a break in the recording: twice a visit's absence


class Frame(NamedTuple):
    seconds: float  # from the start
    image: ImageInput  # to look for faces in
    original: ImageInput  # the same, in colour if there is any
    rate: float  # the video's usual frames a second
    time: datetime | None = None  # by the clock, from a camera


class Silence(NamedTuple):
    """What a camera gives now and then while no frame comes."""

    seconds: float


class VideoWarning(UserWarning):
    """Part of a video could not be read. The rest was used."""


def warn(message: str) -> None:
    warnings.warn(message, VideoWarning, stacklevel=2)
