"""What a model answers. Each record has the fields of the command's JSON."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Verdict = Literal["match", "unknown", "no_face", "unreadable"]

# Each of an evaluation's curves: its title, and what its x and y are.
CURVES = {
    "rank1_by_components": ("Accuracy against k", "components", "rank-1"),
    "cumulative_match": ("Cumulative match", "rank", "right person found"),
    "open_set": ("Open-set curve", "false accepts", "known accepted"),
}

Curves = dict[str, list[tuple[float, float]]]


@dataclass(frozen=True)
class Candidate:
    name: str
    distance: float
    example: str  # this person's nearest photo in the gallery


@dataclass(frozen=True)
class Face:
    """One face of an image, or the reason why there is none."""

    image: str
    verdict: Verdict
    name: str | None = None  # only for a match
    box: tuple[int, int, int, int] | None = None  # x, y, width, height in the upright image
    distance: float | None = None  # to the nearest person
    threshold: float | None = None  # a match is nearer than this
    candidates: list[Candidate] = field(default_factory=list)  # distinct people, nearest first
    error: str | None = None  # only if unreadable

    def to_json(self) -> dict[str, Any]:
        record = vars(self) | {"candidates": [vars(each).copy() for each in self.candidates]}
        if self.error is None:
            del record["error"]
        return record


@dataclass(frozen=True)
class Verification:
    """Whether two images show one person. True in an `if` only when they do."""

    images: tuple[str, str]
    verdict: Literal["same", "different", "no_face"]
    same: bool
    distance: float | None
    threshold: float
    boxes: tuple[tuple[int, int, int, int] | None, ...]  # None for an image without a face

    def __bool__(self) -> bool:
        return self.same

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Suspect:
    """A training photo that looks mislabelled."""

    name: str
    example: str
    looks_like: str | None  # None if it is only unlike its person's other photos
    same_photo: bool  # the very same picture is also filed under that name

    @property
    def doubt(self) -> str:
        if self.looks_like is None:
            return "is unlike their other photos"
        return f"{'is also under' if self.same_photo else 'looks like'} {self.looks_like}"


@dataclass(frozen=True)
class Estimate:
    """What to expect, from photos held out of the fit. None where they are too few to tell."""

    accuracy: float | None = None  # known faces whose nearest person is the right one
    known_accepted: float | None = None  # known faces that also pass the threshold
    false_accept: float | None = None  # strangers' photos that get a name
    known_photos: int = 0
    stranger_photos: int = 0
    from_prior: bool = True  # too few people to set the threshold from them alone
    incoherent: bool = False  # the photos under one name are hardly more alike than any others
