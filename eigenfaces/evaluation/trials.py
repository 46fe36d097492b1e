"""Train on each fold, and record what the model says of the photos that were kept from it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np

from eigenfaces.errors import InputError, UnreadableImageError
from eigenfaces.evaluation.plan import Plan
from eigenfaces.evaluation.splits import Fold
from eigenfaces.faces.crops import BATCH, cut
from eigenfaces.faces.framing import Crop, Framing
from eigenfaces.methods import METHODS
from eigenfaces.methods.matching import Matcher, Ranking
from eigenfaces.recognition.identify import verdicts
from eigenfaces.settings import Settings
from eigenfaces.system.parallel import Progress, in_batches
from eigenfaces.training.choice import Group, choose_faces
from eigenfaces.training.gallery import Gallery, digest, kept_in_order
from eigenfaces.training.intake import framing_for
from eigenfaces.training.state import learn

DEEPEST_RANK = 20
COMPONENT_COUNTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000)
_PROBES_AT_ONCE = 128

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


@dataclass
class Trial:
    """One method on all the folds."""

    settings: Settings
    parts: list[np.ndarray] = field(default_factory=list)  # OUTCOME records, by fold
    enrolled: int = 0  # the most people in one fold's model
    components: int = 0  # likewise
    # For each fold with known faces, how many came first with so many components.
    right_by_k: list[dict[int, int]] = field(default_factory=list)
    crops: "Crops | None" = None  # kept for the first method alone
    error: InputError | None = None  # why it could not be tested at all

    @property
    def outcomes(self) -> np.recarray:
        return np.concatenate(self.parts).view(np.recarray)


class Crops:
    """The crop of every photo in a plan."""

    def __init__(self, plan: Plan, framing: Framing, progress: Progress) -> None:
        images = [photo.image for photo in plan.photos]
        self.pixels = np.zeros((len(images), *framing.size[::-1]), np.uint8)
        self.has_face = np.zeros(len(images), bool)
        self._learnable: dict[int, tuple[str, bytes]] = {}
        groups: dict[int, Group] = {}
        batches = in_batches(
            partial(cut, framing=framing, every_face=True), images, BATCH, pure=True
        )
        for row, found in enumerate(chain.from_iterable(batches)):
            progress("Reading photos", row + 1, len(images))
            if isinstance(found, UnreadableImageError):
                continue  # the plan has reported it
            # A photo that will be tested must not have its face chosen by its likeness.
            if len(found) > 1 and row < plan.from_source and not plan.cross_validated:
                groups[row] = Group(plan.names[row], images[row], found)
            else:
                self._keep(plan, row, found[0])
        if groups:
            settled = list(self._learnable)
            names, pixels = [plan.names[row] for row in settled], self.pixels[settled]
            chosen = choose_faces(list(groups.values()), names, pixels, framing)
            for (row, group), number in zip(groups.items(), chosen, strict=True):
                if number:
                    self._keep(plan, row, group.faces[number - 1])
        if not self._learnable:
            raise InputError(
                "no face was found in any photo of SOURCE; --no-detect takes whole images"
                if framing.detect
                else "every photo of SOURCE is blank; give photos of faces"
            )

    def _keep(self, plan: Plan, row: int, crop: Crop) -> None:
        self.pixels[row], self.has_face[row] = crop.pixels, crop.box is not None
        if row < plan.from_source and crop.box and not crop.is_blank:
            self._learnable[row] = plan.names[row], digest(crop.pixels)

    def learned(self, rows: np.ndarray) -> np.ndarray:
        """Those of the rows that `train` would keep, in its order."""
        keys = ((row, *self._learnable[row]) for row in rows.tolist() if row in self._learnable)
        return np.array(list(kept_in_order(keys)), int)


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

    first, folds = trials[0], len(plan.folds) if plan.cross_validated else 0
    for framing, work in sharing.items():
        crops, vectors_for = None, None
        vectors: np.ndarray = np.zeros(0)
        for trial, fold in work:
            if trial.error:
                continue
            try:
                crops = crops or Crops(plan, framing, progress)
                if vectors_for is not trial:
                    vectors = METHODS[trial.settings.method].all_vectors(
                        crops.pixels, framing, progress
                    )
                    vectors_for = trial
                progress(f"Testing {trial.settings.method}", len(trial.parts), folds)
                _test(trial, plan, fold, crops, vectors, vary_k and trial is first)
            except InputError as error:
                if trial is first:
                    raise
                trial.error = error
            if trial is first:
                first.crops = first.crops or crops
    return trials


def _test(
    trial: Trial, plan: Plan, fold: Fold, crops: Crops, vectors: np.ndarray, vary_k: bool
) -> None:
    rows = crops.learned(fold.train)
    photos = [plan.photos[row] for row in rows]
    gallery = Gallery([p.name for p in photos], [p.example for p in photos], crops.pixels[rows])
    # Pixel vectors are a view of the gallery's crops, which `learn` makes without a second copy.
    features = vectors[rows] if METHODS[trial.settings.method].features else None
    state = learn(gallery, trial.settings, vectors=features)

    probes = np.concatenate([fold.known, fold.strangers])
    out = np.zeros(len(probes), OUTCOME).view(np.recarray)
    out.photo, out.has_face, out.nearest = probes, crops.has_face[probes], -1
    out.stranger[len(fold.known) :] = True
    out.rank = out.distance = out.genuine = out.impostor = np.inf
    out.limit = state.threshold
    trial.parts.append(out)
    if (matcher := state.matcher) is None:
        return  # no training photo of this fold has a face

    ranking = _rank(matcher, vectors[probes], DEEPEST_RANK)
    out.threshold, named = verdicts(ranking, state.threshold)
    out.named = named & out.has_face
    out.nearest, out.distance = rows[ranking.photos[:, 0]], ranking.distances[:, 0]
    right = plan.persons[rows[ranking.photos]] == plan.persons[probes, None]
    out.rank = np.where(right.any(axis=1), right.argmax(axis=1) + 1, np.inf)
    remoteness = ranking.remoteness
    remoteness[ranking.barred & (remoteness[:, 0] < state.threshold)] = np.inf  # as if farther
    remoteness[~out.has_face] = np.inf
    out.genuine = remoteness.min(axis=1, where=right, initial=np.inf)
    out.impostor = remoteness.min(axis=1, where=~right, initial=np.inf)

    components = len(matcher.space.variances)
    trial.enrolled = max(trial.enrolled, len(gallery.people))
    trial.components = max(trial.components, components)
    if vary_k and len(fold.known):
        known = vectors[fold.known]
        counts = {components: int(np.sum(out.rank == 1))}
        for k in (k for k in COMPONENT_COUNTS if k < components):
            nearest = rows[_rank(matcher.truncated(k), known, 1).photos[:, 0]]
            counts[k] = int(np.sum(plan.persons[nearest] == plan.persons[fold.known]))
        trial.right_by_k.append(counts)


def _rank(matcher: Matcher, vectors: np.ndarray, top: int) -> Ranking:
    starts = range(0, len(vectors), _PROBES_AT_ONCE)
    batches = [matcher.rank(vectors[start : start + _PROBES_AT_ONCE], top) for start in starts]
    return Ranking.joined(batches)
