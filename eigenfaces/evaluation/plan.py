"""Decide which photos train and which test, so that none is on both sides."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.evaluation.copies import Thumbnails
from eigenfaces.evaluation.shots import UNMOVED, shots_of, twins_of
from eigenfaces.evaluation.splits import Fold, cross_validation
from eigenfaces.sources.listing import Skipped
from eigenfaces.system.parallel import Progress
from eigenfaces.training.intake import Labelled, Source, gather

Gathered = tuple[list[Labelled], list[Skipped]]


@dataclass
class Plan:
    photos: list[Labelled]  # those of SOURCE, then of --test, then of --strangers
    from_source: int  # how many are SOURCE's
    cross_validated: bool
    skipped: list[Skipped]
    held_out: bool = False  # people of SOURCE play the strangers, each in one fold
    # (n,) which photos are the same shot as an earlier one, and yet are tested
    repeats: np.ndarray = field(init=False)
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
        image, _, example = self.photos[row]
        return os.fsdecode(image) if isinstance(image, str | os.PathLike) else example

    def leave_out(self, row: int, reason: str) -> None:
        self.skipped.append(Skipped(self.path(row), reason))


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
    sifter = _Sifter(plan, progress)
    training = sifter.training(range(plan.from_source))
    enrolled = set(plan.names[: plan.from_source])
    known, outsiders = [], []

    if test is not None:
        rows = range(plan.from_source, first_stranger)
        tested = sifter.without_edits(sifter.probes(rows, "--test"), training)
        known = [row for row in tested if plan.names[row] in enrolled]
        outsiders = [row for row in tested if plan.names[row] not in enrolled]
        absent = _listed(sorted({plan.names[row] for row in outsiders}))
        if not known:
            raise InputError(
                f"nobody in --test ({absent}) is in SOURCE ({_listed(sorted(enrolled))}); "
                "use the same names in both, and --strangers for other people"
            )
        if outsiders:
            plan.notes.append(f"In --test but not in SOURCE, so counted as strangers: {absent}.")

    if strangers is not None:
        rows = range(first_stranger, len(plan.photos))
        outsiders += sifter.probes(rows, "--strangers", barred=enrolled)
        if both := sorted(enrolled.intersection(plan.names[first_stranger:])):
            plan.notes.append(f"In --strangers but enrolled, so not tested there: {_listed(both)}.")
        if not plan.names[-1]:
            plan.notes.append("The strangers have no labels, so each photo counts as one person.")

    if test is None:
        plan.held_out = not outsiders
        shots = shots_of(sifter.thumbnails.miniatures, plan.names, training)
        plan.repeats = shots != np.arange(len(shots))
        plan.folds = cross_validation(plan.names, training, outsiders or None, seed, shots)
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

    def __init__(self, plan: Plan, progress: Progress) -> None:
        self.plan = plan
        self.thumbnails = Thumbnails([photo.image for photo in plan.photos], progress)
        self.trained_on = np.zeros(len(plan.photos), bool)

    def training(self, rows: range) -> list[int]:
        """Cross-validation tests these rows too, so it keeps one copy of each photo."""
        for row in rows:
            self.trained_on[row] = self._keeps(row, copies=not self.plan.cross_validated)
        return self._some(np.flatnonzero(self.trained_on).tolist(), rows, "SOURCE")

    def probes(self, rows: range, option: str, barred: Iterable[str] = ()) -> list[int]:
        barred, kept = set(barred), []
        for row in rows:
            if self.plan.names[row] in barred:
                self.plan.leave_out(row, f"{self.plan.names[row]} is enrolled, so is no stranger")
            elif self._keeps(row, copies=False):
                kept.append(row)
        return self._some(kept, rows, option)

    def without_edits(self, rows: list[int], training: list[int]) -> list[int]:
        """A shot of SOURCE in which something moved is still tested, as the user chose it to be."""
        plan = self.plan
        twins = twins_of(self.thumbnails.miniatures, plan.names, rows, training)
        for row, twin in twins.items():
            plan.repeats[row] = twin.movement > UNMOVED
            if not plan.repeats[row]:
                plan.leave_out(
                    row, f"the same photo as {plan.photos[twin.row].example} in SOURCE, or nearly"
                )
        return self._some(
            [row for row in rows if row not in twins or plan.repeats[row]], rows, "--test"
        )

    def _keeps(self, row: int, copies: bool) -> bool:
        plan, reason = self.plan, self.thumbnails.unreadable.get(row)
        original = None if reason or copies else self.thumbnails.original(row, self.trained_on)
        if original is not None:
            where = "" if row < plan.from_source else " in SOURCE"
            reason = f"the same photo as {plan.photos[original].example}{where}"
            if plan.names[row] not in ("", plan.names[original]):
                reason += ", under another name"
        if reason:
            plan.leave_out(row, reason)
        return not reason

    def _some(self, kept: list[int], rows: Sequence[int], option: str) -> list[int]:
        if not kept:
            why = f" ({': '.join(self.plan.skipped[-1])})" if rows else ""
            raise InputError(f"no photo of {option} can be used{why}; give other photos")
        return kept


def _listed(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
