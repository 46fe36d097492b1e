"""Sum a trial up: its rates, its mistakes, and what a reader needs to know to trust them."""

from collections import Counter

import numpy as np

from eigenfaces.evaluation.metrics import headline_rates
from eigenfaces.evaluation.plan import Plan
from eigenfaces.evaluation.rates import Rate, rate_of
from eigenfaces.evaluation.records import MISTAKES, Evaluation, Mistake
from eigenfaces.evaluation.trials import Trial
from eigenfaces.evaluation.wrong_labels import find_wrong_labels
from eigenfaces.sources.listing import Skipped
from eigenfaces.system.printable import listed

NO_KNOWN_FACES = (
    "nobody has a second photo to test with, copies and bursts aside; add some, or give --test"
)
ONE_PERSON = "only one person is enrolled, who is always the nearest"
_MOST_LISTED = 5


def summarise(plan: Plan, trial: Trial, seed: int) -> Evaluation:
    outcomes = trial.outcomes
    used = np.unique(np.concatenate([np.concatenate(fold) for fold in plan.folds]))
    used, skipped = used[used < plan.from_source], plan.skipped
    if not plan.cross_validated:
        used, skipped = trial.learned, _not_learned(plan, trial.learned) + skipped
    rates = headline_rates(outcomes, plan.persons)
    return Evaluation(
        settings=trial.settings,
        seed=seed if plan.cross_validated else None,
        folds=len(trial.folds),
        people=len(np.unique(plan.persons[used])),
        photos=len(used),
        threshold=float(np.median(outcomes.limit)),
        rates=rates,
        mistakes=[
            _mistake(plan, kind, outcome)
            for kind, records in mistakes_by_kind(outcomes).items()
            for outcome in records
        ],
        skipped=sorted(skipped),
        notes=plan.notes + _notes(plan, trial, used, rates["false_accept"]),
    )


def mistakes_by_kind(outcomes: np.recarray) -> dict[str, np.ndarray]:
    """The outcomes of each kind in MISTAKES, the clearest mistakes first."""
    known, named, right = ~outcomes.stranger, outcomes.named, outcomes.rank == 1
    unknown = known & outcomes.has_face & ~named
    kinds = {
        "wrong_name": known & named & ~right,
        "stranger_named": outcomes.stranger & named,
        "wrong_nearest": unknown & ~right,
        "rejected": unknown & right,
        "no_face": known & ~outcomes.has_face,
    }
    margin = np.minimum(outcomes.genuine, outcomes.impostor) / np.maximum(outcomes.limit, 1e-30)
    order = np.lexsort((outcomes.photo, np.where(right, -margin, margin)))
    return {kind: outcomes[order[kinds[kind][order]]] for kind in MISTAKES}


def why_no_strangers(plan: Plan) -> str:
    if plan.cross_validated:
        return "there is nobody else to hold out as a stranger; give --strangers"
    return "no strangers were tested; give --strangers"


def _not_learned(plan: Plan, learned: np.ndarray) -> list[Skipped]:
    reported = {file.path for file in plan.skipped}
    return [
        Skipped(plan.path(row), plan.crops.outcomes[row].reason or "repeated")
        for row in np.setdiff1d(np.arange(plan.from_source), learned)
        if plan.path(row) not in reported
    ]


def _mistake(plan: Plan, kind: str, outcome: np.record) -> Mistake:
    path, person = plan.path(outcome["photo"]), plan.names[outcome["photo"]] or None
    if outcome["nearest"] < 0:
        return Mistake(kind, path, person, None, None, None, None)
    name, example = plan.photos[outcome["nearest"]][1:3]
    distance, threshold = float(outcome["distance"]), float(outcome["threshold"])
    return Mistake(kind, path, person, name, example, distance, threshold)


def _notes(plan: Plan, trial: Trial, used: np.ndarray, false_accepts: Rate | None) -> list[str]:
    outcomes, notes = trial.outcomes, []
    known = outcomes[~outcomes.stranger]
    if len(known) == 0:
        notes.append(f"Known faces were not measured: {NO_KNOWN_FACES}.")
    elif trial.enrolled == 1:
        notes.append(f"Rank-1 and rank-5 say nothing here: {ONE_PERSON}.")
    elif trial.enrolled <= 5:
        notes.append("Rank-5 says nothing here: no more than five people are enrolled.")
    if false_accepts is None:
        notes.append(f"False accepts were not measured: {why_no_strangers(plan)}.")
    notes += _notes_on_wrong_names(plan, trial, false_accepts)

    if plan.held_out and false_accepts:
        notes.append(
            "The strangers are your own people, each kept out of one fold's training. A name "
            "that they get there is a false accept, and does not count as misnamed."
        )
    if plan.cross_validated:
        distinct = Counter(plan.persons[used[~plan.repeats[used]]].tolist())
        if (singles := sum(count == 1 for count in distinct.values())) and len(known):
            notes.append(
                f"People with one photo or burst, never tested as known faces: {singles:,}."
            )
    elif lost := int(np.sum(~np.isin(plan.persons[known["photo"]], plan.persons[used]))):
        notes.append(f"Counted as misses, as their person has no usable training photo: {lost:,}.")
    if repeats := int(plan.repeats.sum()):
        notes.append(
            f"Edited copies and frames of a burst, held out together with their like: {repeats:,}."
            if plan.cross_validated
            else f"Test photos much like one in SOURCE, which flatter the rates: {repeats:,}."
        )
    if faceless := len(np.unique(outcomes.photo[~outcomes.has_face])):
        notes.append(
            f"Test photos in which no face was found: {faceless:,}. They count in every rate, and "
            "never get a name."
        )
    return notes


def _notes_on_wrong_names(plan: Plan, trial: Trial, false_accepts: Rate | None) -> list[str]:
    """A lower threshold is advised only for the false accepts that wrong labels do not explain."""
    outcomes, aim, notes = trial.outcomes, trial.settings.false_accept, []
    too_many = false_accepts is not None and false_accepts.low > aim
    namesakes, suspects, explained = find_wrong_labels(plan, trial, too_many)
    if namesakes:
        pairs = listed([f"{first} and {second}" for first, second in namesakes], _MOST_LISTED)
        notes.append(
            f"These look like one person under two names: {pairs}. If so, give their photos one "
            "name, and evaluate again."
        )
    if suspects:
        photos = listed(sorted(f"{each.example} {each.doubt}" for each in suspects), _MOST_LISTED)
        notes.append(
            f"Some photos may be mislabelled: {photos}. If so, move them, or merge two names that "
            "are one person, and evaluate again."
        )
    if explained.any():
        wrong = np.sum(outcomes.named & (outcomes.rank > 1))
        notes.append(
            "Misnamed faces and false accepts that those labels would explain: "
            f"{explained.sum():,} of {wrong:,}."
        )
    others = outcomes[outcomes.stranger & ~explained]
    rest = rate_of(others["named"], plan.persons[others["photo"]])
    if too_many and rest and rest.low > aim:
        notes.append(
            f"{'Even without those, more' if explained.any() else 'More'} strangers got a name "
            f"than the {100 * aim:g}% aimed for. {_remedy(plan, others[others['named']])}"
        )
    return notes


def _remedy(plan: Plan, accepted: np.ndarray) -> str:
    """Training doubts only what is plain, so a pair that stands out is left to the reader."""
    pairs = Counter(
        tuple(sorted((plan.names[photo], plan.names[nearest])))
        for photo, nearest in zip(accepted["photo"], accepted["nearest"], strict=True)
    )
    [((first, second), count)] = pairs.most_common(1)
    check = "that none of them is an enrolled person"
    if first and count > max(len(accepted) / 2, 1):
        check = f"that {first} and {second}, who account for most, are two people"
    return f"Check {check}. If the labels are right, lower --false-accept."
