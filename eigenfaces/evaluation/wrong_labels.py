"""Find the mistakes that come from wrong labels, which no threshold would mend."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from eigenfaces.evaluation.plan import Plan
from eigenfaces.evaluation.trials import Trial
from eigenfaces.records import Suspect
from eigenfaces.training.gallery import EnrolledPhoto, arranged
from eigenfaces.training.state import learn

# Of one person in two folders, each photo is as likely to get the other name as its own.
_OFTEN = 0.25  # of a person's tests
_FEWEST = 2  # tests


class WrongLabels(NamedTuple):
    namesakes: list[tuple[str, str]]  # two names that plainly are one person
    suspects: list[Suspect]  # photos that look like someone else; a stranger's may have no name
    explained: np.ndarray  # (m,) the outcomes that took one of such a pair for the other


def find_wrong_labels(plan: Plan, trial: Trial, too_many_accepted: bool) -> WrongLabels:
    """What `train` would doubt if it had every photo, the test photos and strangers too.

    That takes one more training, so it is done only where the mistakes give a reason.
    """
    outcomes = trial.outcomes
    wrong = outcomes.named & (outcomes.rank > 1)
    pairs = plan.persons[np.column_stack([outcomes.photo, outcomes.nearest])]
    if not (too_many_accepted or _are_often_confused(pairs, wrong)):
        return WrongLabels([], [], np.zeros(len(outcomes), bool))

    used = np.unique(np.concatenate([np.concatenate(fold) for fold in plan.folds]))
    rows = [row for row in used.tolist() if plan.crops.outcomes[row].face]
    # Numbers stand in for names, since each stranger's photo without a label is a person.
    photos = [EnrolledPhoto(str(plan.persons[row]), str(row), False) for row in rows]
    gallery, _ = arranged(dict(enumerate(photos)), plan.crops.pixels[rows])
    state = learn(gallery, trial.settings)

    # Only a doubt that a mistake bears out belongs in an evaluation.
    confused = set(map(frozenset, pairs[wrong].tolist()))
    namesakes, suspects, mixed = [], [], set()
    for two in state.namesakes:
        if (pair := frozenset(map(int, two))) in confused:
            first, second = sorted(_name(plan, person) for person in pair)
            namesakes.append((first, second))
            mixed.add(pair)
    for each in state.suspects:
        other, photo = int(each.looks_like or -1), plan.photos[int(each.example)]
        if (pair := frozenset((int(each.name), other))) in confused:
            suspects.append(Suspect(photo.name, photo.example, _name(plan, other), each.same_photo))
            mixed.add(pair)
    explained = wrong & np.array([frozenset(pair) in mixed for pair in pairs.tolist()])
    return WrongLabels(sorted(namesakes), suspects, explained)


def _are_often_confused(pairs: np.ndarray, wrong: np.ndarray) -> bool:
    """`pairs` (m, 2) are each test's person and the nearest; `wrong` (m,) those that got a name."""
    tests = Counter(pairs[:, 0].tolist())
    counts = Counter(map(tuple, pairs[wrong].tolist()))
    return any(count >= max(_OFTEN * tests[a], _FEWEST) for (a, _), count in counts.items())


def _name(plan: Plan, person: int) -> str:
    """A person's number is their first row."""
    return plan.names[person] or plan.photos[person].example
