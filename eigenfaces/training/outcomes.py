"""What became of each photo that was given to be learned."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from eigenfaces.errors import MAYBE_REMOVED, REMOVED, InputError
from eigenfaces.faces.framing import Box
from eigenfaces.sources.gathering import Labelled
from eigenfaces.sources.listing import Skipped


@dataclass
class Outcome:
    """What became of one photo."""

    path: str  # or what else it is known by
    name: str  # as the model spells it
    example: str  # its label in the model, once it is learned
    reason: str = ""  # why it was not learned
    boxes: list[Box] = field(default_factory=list)  # of its faces, in `identify`'s order
    face: int | None = None  # the person's, counted from 1
    resembles: str | None = None  # someone else whose name the model gave that face before
    unread_tags: Skipped | None = None  # the file, if its face tags had to be done without


@dataclass
class Intake:
    """What became of the photos."""

    learned: int = 0
    skipped: list[Skipped] = field(default_factory=list)  # each with its reason
    missing: list[str] = field(default_factory=list)  # people of whom no photo could be used
    photos: list[Outcome] = field(default_factory=list, repr=False)  # in the order given
    given: Sequence[Labelled] = field(
        default=(), repr=False, compare=False
    )  # kept by `train` alone


class NoUsablePhotoError(InputError):
    """Not one of the photos could be learned. `intake` tells why, for each."""

    def __init__(self, intake: Intake) -> None:
        super().__init__(intake)
        self.intake = intake

    def __str__(self) -> str:
        if not self.intake.photos:
            return "no photos were given"
        first, *others = self.intake.photos
        rest = "; nor could any other photo be used" if others else ""
        return f"{first.path}: {first.reason}{rest}"


def summed_up(outcomes: list[Outcome], people: Sequence[str]) -> Intake:
    skipped = [Skipped(each.path, each.reason) for each in outcomes if each.reason]
    unread = {each.unread_tags for each in outcomes if each.unread_tags}
    wanted = {each.name for each in outcomes if each.reason not in (REMOVED, MAYBE_REMOVED)}
    missing = sorted(wanted.difference(people))
    return Intake(len(outcomes) - len(skipped), sorted([*skipped, *unread]), missing, outcomes)
