"""Train on each fold, and record what the model says of the photos that were kept from it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.evaluation.plan import Crops, Plan
from eigenfaces.faces.framing import Framing
from eigenfaces.methods import METHODS
from eigenfaces.recognition.identify import verdicts
from eigenfaces.settings import Settings
from eigenfaces.system.parallel import Progress, in_batches
from eigenfaces.training.folds import Fold
from eigenfaces.training.gallery import EnrolledPhoto, arranged
from eigenfaces.training.intake import framing_for
from eigenfaces.training.state import learn

DEEPEST_RANK = 20
COMPONENT_COUNTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000)

# One record for each test of a photo. `genuine`, `impostor` and `limit` count the distance
# outside face space too, as the model's threshold does. What there is none of is infinite, or -1.
OUTCOME = np.dtype(
    [
        ("photo", int),  # a row of the plan
        ("stranger", bool),
        ("has_face", bool),
        ("named", bool),  # the verdict was "match"
        ("rank", float),  # of the right person, from 1 to DEEPEST_RANK
        ("nearest", int),  # the row of the nearest person's nearest photo
        ("distance", float),  # these two are what `identify` prints
        ("threshold", float),
        ("genuine", float),  # to the right person
        ("impostor", float),  # to the nearest other person
        ("limit", float),  # the model's threshold
    ]
)


class Tested(NamedTuple):
    """One method on one fold."""

    outcomes: np.ndarray  # OUTCOME records
    learned: np.ndarray  # the rows in its model
    people: int = 0  # in that model
    components: int = 0
    # How many known faces came first with so many components, if that was tried.
    right_by_k: dict[int, int] | None = None


@dataclass
class Trial:
    """One method on all the folds."""

    settings: Settings
    folds: list[Tested] = field(default_factory=list)
    error: InputError | None = None  # why it could not be tested at all

    @property
    def outcomes(self) -> np.recarray:
        return np.concatenate([fold.outcomes for fold in self.folds]).view(np.recarray)

    @property
    def learned(self) -> np.ndarray:
        return self.folds[-1].learned

    @property
    def enrolled(self) -> int:
        return max(fold.people for fold in self.folds)

    @property
    def components(self) -> int:
        return max(fold.components for fold in self.folds)

    @property
    def right_by_k(self) -> list[dict[int, int]]:
        return [fold.right_by_k for fold in self.folds if fold.right_by_k]


def run_trials(
    plan: Plan, methods: Sequence[Settings], vary_k: bool, progress: Progress
) -> list[Trial]:
    """A trial of each method. Only the first must succeed, and only it is tried with fewer k."""
    trials = [Trial(settings) for settings in methods]
    # A fold's crop size comes from its own training photos. Folds and methods that agree on it,
    # as all folds do unless whole frames of mixed sizes are used, share one reading.
    sharing: dict[Framing, list[tuple[Trial, Fold]]] = defaultdict(list)
    for trial in trials:
        for fold in plan.folds:
            framing = framing_for([plan.photos[row] for row in fold.train], trial.settings)
            sharing[framing].append((trial, fold))

    for framing, work in sharing.items():
        crops = plan.crops if framing == plan.crops.framing else plan.read(framing, progress)
        vectors = {
            method: METHODS[method].all_vectors(crops.pixels, framing, progress)
            for method in {trial.settings.method for trial, _ in work}
        }
        jobs = [(trial.settings, fold, vary_k and trial is trials[0]) for trial, fold in work]
        results = in_batches(partial(_test_each, plan, crops, vectors), jobs, 1, pure=True)
        total = len(jobs) if len(jobs) > 1 else 0
        progress("Testing", 0, total)
        for done, ([result], (trial, _)) in enumerate(zip(results, work, strict=True), 1):
            progress("Testing", done, total)
            if isinstance(result, Tested):
                trial.folds.append(result)
            elif trial is trials[0]:
                raise result
            else:
                trial.error = result
    return trials


def _test_each(
    plan: Plan,
    crops: Crops,
    vectors: dict[str, np.ndarray],
    jobs: Sequence[tuple[Settings, Fold, bool]],
) -> list[Tested | InputError]:
    """`vectors` are each method's, for all the crops."""
    try:
        _require_faces(plan, crops)
        return [_test(plan, crops, vectors[job[0].method], *job) for job in jobs]
    except InputError as error:
        return [error]


def _require_faces(plan: Plan, crops: Crops) -> None:
    if not any(outcome.face for outcome in crops.outcomes[: plan.from_source]):
        raise InputError(
            "no face was found in any photo of SOURCE; --no-detect takes whole images"
            if crops.framing.detect
            else "every photo of SOURCE is blank; give photos of faces"
        )


def _test(
    plan: Plan, crops: Crops, vectors: np.ndarray, settings: Settings, fold: Fold, vary_k: bool
) -> Tested:
    rows = np.array([row for row in fold.train if crops.outcomes[row].face], int)
    photos = [EnrolledPhoto(*plan.photos[row][1:3], False) for row in rows]
    gallery, kept = arranged(dict(enumerate(photos)), crops.pixels[rows])
    rows = rows[[equal[0] for equal in kept]]
    # Pixel vectors are a view of the gallery's crops, which `learn` makes without a second copy.
    features = vectors[rows] if METHODS[settings.method].features else None
    state = learn(gallery, settings, vectors=features)

    probes = np.concatenate([fold.known, fold.strangers])
    out = np.zeros(len(probes), OUTCOME).view(np.recarray)
    out.photo, out.has_face, out.nearest = probes, crops.has_face[probes], -1
    out.stranger[len(fold.known) :] = True
    out.rank = out.distance = out.genuine = out.impostor = np.inf
    out.limit = state.threshold
    if (matcher := state.matcher) is None:
        return Tested(out, rows)  # no training photo of this fold has a face

    ranking = matcher.rank_rows(vectors, probes, DEEPEST_RANK)
    out.threshold, named = verdicts(ranking, state.threshold)
    out.named = named & out.has_face
    out.nearest, out.distance = rows[ranking.photos[:, 0]], ranking.distances[:, 0]
    right = plan.persons[rows[ranking.photos]] == plan.persons[probes, None]
    out.rank = np.where(right.any(axis=1), right.argmax(axis=1) + 1, np.inf)
    distances = ranking.total_distances
    distances[ranking.rejected & (distances[:, 0] < state.threshold)] = np.inf  # as if farther
    distances[~out.has_face] = np.inf
    out.genuine = distances.min(axis=1, where=right, initial=np.inf)
    out.impostor = distances.min(axis=1, where=~right, initial=np.inf)

    components = len(matcher.space.variances)
    counts = None
    if vary_k and len(fold.known):
        counts = {components: int(np.sum(out.rank == 1))}
        for k in (k for k in COMPONENT_COUNTS if k < components):
            nearest = rows[matcher.truncated(k).rank_rows(vectors, fold.known, 1).photos[:, 0]]
            counts[k] = int(np.sum(plan.persons[nearest] == plan.persons[fold.known]))
    return Tested(out, rows, len(gallery.people), components, counts)
