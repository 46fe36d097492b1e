"""Decide which photos train and which test, so that none is on both sides."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import decode
from eigenfaces.errors import NO_FACE, InputError
from eigenfaces.faces.duplicates import (
    RESAVED,
    SAME_PHOTO,
    UNMOVED,
    digest,
    duplicates_in,
    miniatures,
)
from eigenfaces.faces.framing import Framing
from eigenfaces.settings import Settings
from eigenfaces.sources.gathering import Labelled, Source, gather
from eigenfaces.sources.listing import Skipped
from eigenfaces.system.parallel import Progress
from eigenfaces.system.printable import listed
from eigenfaces.training.folds import Deal, Fold, deal
from eigenfaces.training.intake import Outcome, framing_for, read_faces

Gathered = tuple[list[Labelled], list[Skipped]]

_FEW_PEOPLE = 10  # with fewer, naming a face is noticeably easier while one of them is away
_MOST_LISTED = 5  # names
_DECODED_SIDE = 512  # a reduced picture may gain part of a pixel, which must not pass for a move


class Crops(NamedTuple):
    """Every photo of a plan, cut in one way."""

    framing: Framing
    pixels: np.ndarray  # (n, height, width)
    outcomes: list[Outcome]

    @property
    def has_face(self) -> np.ndarray:
        return np.array([bool(outcome.boxes) for outcome in self.outcomes])


@dataclass
class Plan:
    photos: list[Labelled]  # those of SOURCE, then of --test, then of --strangers
    from_source: int  # how many are SOURCE's
    cross_validated: bool
    skipped: list[Skipped]
    held_out: bool = False  # people of SOURCE play the strangers, each in one fold
    crops: Crops = field(init=False)  # as the first method cuts them
    repeats: np.ndarray = field(init=False)  # (n,) duplicates of earlier photos that are tested
    folds: list[Fold] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.repeats = np.zeros(len(self.photos), bool)

    @cached_property
    def names(self) -> list[str]:
        """(n,) empty for a stranger who has no label."""
        return [photo.name for photo in self.photos]

    @cached_property
    def persons(self) -> np.ndarray:
        """(n,) a number for each person. A stranger's photo without a label has its own."""
        numbers: dict[str | int, int] = {}
        return np.array([numbers.setdefault(n or row, row) for row, n in enumerate(self.names)])

    def path(self, row: int) -> str:
        return self.photos[row].path

    def leave_out(self, row: int, reason: str) -> None:
        self.skipped.append(Skipped(self.path(row), reason))

    def read(self, framing: Framing, progress: Progress) -> Crops:
        """A photo that will be tested must not have its face chosen by its likeness, or help to."""
        training = 0 if self.cross_validated else self.from_source
        learned, tested = self.photos[:training], self.photos[training:]
        pixels, outcomes = read_faces(learned, framing, progress)
        more_pixels, more_outcomes = read_faces(tested, framing, progress, by_likeness=False)
        return Crops(framing, np.vstack([pixels, more_pixels]), outcomes + more_outcomes)


def gather_strangers(source: Source, names_from: str, enrolled: Sequence[str]) -> Gathered:
    """Strangers need no labels, but those that they have show who is enrolled after all."""
    source = list(source) if isinstance(source, Iterator) else source
    try:
        return gather(source, names_from=names_from, enrolled=enrolled)
    except InputError:
        photos, skipped = gather(source, name="stranger")
        return [photo._replace(name="") for photo in photos], skipped


def make_plan(
    source: Gathered,
    test: Gathered | None,
    strangers: Gathered | None,
    settings: Settings,
    seed: int,
    progress: Progress,
) -> Plan:
    """One fold from `source` and `test`, or without `test` the folds of cross-validation."""
    given = [each or ([], []) for each in (source, test, strangers)]
    plan = Plan(
        [photo for photos, _ in given for photo in photos],
        len(source[0]),
        test is None,
        [file for _, skipped in given for file in skipped],
    )
    first_stranger = plan.from_source + len(given[1][0])
    plan.crops = plan.read(framing_for(source[0], settings), progress)
    sifter = _Sifter(plan)
    training = sifter.training(range(plan.from_source))
    enrolled = set(plan.names[: plan.from_source])
    known, outsiders = [], []

    if test is not None:
        rows = range(plan.from_source, first_stranger)
        tested = sifter.probes(rows, "--test", training)
        known = [row for row in tested if plan.names[row] in enrolled]
        outsiders = [row for row in tested if plan.names[row] not in enrolled]
        absent = _listed({plan.names[row] for row in outsiders})
        if not known:
            raise InputError(
                f"nobody in --test ({absent}) is in SOURCE ({_listed(enrolled)}); "
                "use the same names in both, and --strangers for other people"
            )
        if outsiders:
            plan.notes.append(f"In --test but not in SOURCE, so counted as strangers: {absent}.")

    if strangers is not None:
        rows = range(first_stranger, len(plan.photos))
        outsiders += sifter.probes(rows, "--strangers", training, enrolled)
        if both := sorted(enrolled.intersection(plan.names[first_stranger:])):
            plan.notes.append(f"In --strangers but enrolled, so not tested there: {_listed(both)}.")
        if not plan.names[-1]:
            plan.notes.append("The strangers have no labels, so each photo counts as one person.")

    if test is None:
        plan.held_out = not outsiders
        plan.folds = sifter.folds(np.array(training), np.array(outsiders, int), seed)
    else:  # all of SOURCE, as `train` would get it
        plan.folds = [Fold(np.arange(plan.from_source), np.array(known), np.array(outsiders, int))]
    if not plan.folds:
        raise InputError(
            f"{plan.path(training[0])} is the only distinct photo, so none is left to test; "
            "add more photos, not copies or frames of its burst"
        )
    return plan


class _Sifter:
    """Leaves out of a plan the photos that cannot be read or that would be on both sides."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.small = plan, miniatures(plan.crops.pixels, plan.crops.framing)

    def training(self, rows: range) -> list[int]:
        """Cross-validation tests these rows too, so it keeps one copy of each photo."""
        kept = self._readable(rows)
        if self.plan.cross_validated:
            kept = self._without_copies(kept, kept)
        return self._some(kept, rows, "SOURCE")

    def probes(
        self, rows: range, option: str, training: list[int], enrolled: Container[str] = ()
    ) -> list[int]:
        names = self.plan.names
        for row in (row for row in rows if names[row] in enrolled):
            self.plan.leave_out(row, f"{names[row]} is enrolled, so is no stranger")
        kept = self._readable(row for row in rows if names[row] not in enrolled)
        return self._some(self._without_copies(kept, training), rows, option)

    def folds(self, rows: np.ndarray, strangers: np.ndarray, seed: int) -> list[Fold]:
        """Each of the given `strangers` is tested once. Without them, people are held out."""
        dealt = self._deal(rows, seed)
        _, firsts = np.unique([dealt.person, dealt.group], axis=1, return_index=True)
        self.plan.repeats[:] = False
        self.plan.repeats[np.delete(rows, firsts)] = True
        dealt_folds = dealt.folds(not len(strangers), apart=dealt.person.max() + 1 < _FEW_PEOPLE)
        folds = [Fold(*(rows[part] for part in fold)) for fold in dealt_folds]
        if len(strangers) == 0:
            return folds
        folds = folds or [Fold(rows, rows[:0], rows[:0])]
        turns = self._deal(strangers, seed).person % len(folds)
        return [fold._replace(strangers=strangers[turns == at]) for at, fold in enumerate(folds)]

    def _deal(self, rows: np.ndarray, seed: int) -> Deal:
        digests = [digest(self.plan.crops.pixels[row]) for row in rows]
        return deal(self.plan.persons[rows], digests, self.small[rows], seed)

    def _readable(self, rows: Iterable[int]) -> list[int]:
        kept = []
        for row in rows:
            outcome = self.plan.crops.outcomes[row]
            if outcome.boxes or outcome.reason == NO_FACE:
                kept.append(row)
            else:
                self.plan.leave_out(row, outcome.reason)
        return kept

    def _without_copies(self, rows: list[int], among: list[int]) -> list[int]:
        """A duplicate in which something moved, such as the next frame, is still tested."""
        plan, copies = self.plan, set()
        for row, (original, *_) in duplicates_in(
            self.small, [(np.array(rows), np.array(among))]
        ).items():
            if not self._is_copy(original, row):
                plan.repeats[row] = True
                continue
            copies.add(row)
            reason = f"the same photo as {plan.photos[original].example}"
            reason += " in SOURCE" * (row >= plan.from_source)
            renamed = plan.names[row] not in ("", plan.names[original])
            plan.leave_out(row, reason + ", under another name" * renamed)
        return [row for row in rows if row not in copies]

    def _is_copy(self, *rows: int) -> bool:
        """Alignment takes a move out of the crops, so the whole pictures are compared."""
        pictures = (
            decode(self.plan.photos[row].image, shortest_side=_DECODED_SIDE) for row in rows
        )
        whole = self.plan.crops.framing._replace(detect=False)
        small = np.vstack([miniatures(picture.pixels[None], whole) for picture in pictures])
        found = duplicates_in(small, [(np.arange(2), np.arange(2))])
        # Cross-validation can hold an edited copy out with its original, so need not drop it.
        most = RESAVED if max(rows) < self.plan.from_source else SAME_PHOTO
        return bool(found) and found[1].movement <= UNMOVED and found[1].difference < most

    def _some(self, kept: list[int], rows: Sequence[int], option: str) -> list[int]:
        if not kept:
            why = f" ({': '.join(self.plan.skipped[-1])})" if rows else ""
            raise InputError(f"no photo of {option} can be used{why}; give other photos")
        return kept


def _listed(names: Iterable[str]) -> str:
    return listed(sorted(names), _MOST_LISTED)
