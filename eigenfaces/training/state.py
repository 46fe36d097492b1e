"""Everything that a model knows, and how it is learned from a gallery."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.faces.framing import FoundFace, Framing
from eigenfaces.methods import METHODS
from eigenfaces.methods.matching import Matcher
from eigenfaces.methods.method import Described, Method
from eigenfaces.records import Estimate, Suspect
from eigenfaces.settings import Settings
from eigenfaces.system.parallel import Progress, no_progress
from eigenfaces.training.calibration import calibrate
from eigenfaces.training.decisions import Decisions
from eigenfaces.training.folds import deal_gallery
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.mixtures import mixed_people
from eigenfaces.training.suspects import Doubts
from eigenfaces.training.verdicts import verdicts
lazy from eigenfaces.faces.align import alignment_id


@dataclass(frozen=True)
class State:
    settings: Settings
    gallery: Gallery
    matcher: Matcher | None = None  # None while nobody is enrolled
    threshold: float = 0.0  # may be infinite in a model from OpenCV
    verify_threshold: float = 0.0
    estimate: Estimate = field(default_factory=Estimate)
    doubts: Doubts = field(default_factory=Doubts)  # confirmed or not
    alignment: str | None = None  # which cut its first crops, in a model read from a file
    decisions: Decisions = field(default_factory=Decisions)

    @property
    def suspects(self) -> list[Suspect]:
        confirmed = self.decisions.confirmed
        return [each for each in self.doubts.suspects if (each.name, each.example) not in confirmed]

    @property
    def namesakes(self) -> list[tuple[str, str]]:
        return [pair for pair in self.doubts.namesakes if self._unconfirmed.issuperset(pair)]

    @property
    def mixed(self) -> list[str]:
        return [name for name in self.doubts.mixed if name in self._unconfirmed]

    @property
    def is_changed(self) -> bool:
        """Whether it holds, or may hold, anything that training would not give again."""
        return self.decisions != Decisions() or not set(self.gallery.added) <= {False}

    @property
    def has_this_alignment(self) -> bool:
        return self.made_by == replace(self, alignment=None).made_by

    @cached_property
    def cuts_as_before(self) -> bool:
        """Whether a photo would give the very crop that it gave when it was learned."""
        return self.has_this_alignment and None not in self.gallery.added

    @cached_property
    def _unconfirmed(self) -> set[str]:
        """The people who have a photo that is not confirmed."""
        return {name for name, _ in set(self.gallery.keys) - self.decisions.confirmed}

    @property
    def made_by(self) -> dict[str, str | None]:
        """The checksums of the built-in face space and of the alignment, where they are used."""
        alignment = self.alignment
        if self.settings.detect and alignment is None:
            alignment = alignment_id()
        return {"face_space": self.method.space_id(), "alignment": alignment}

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def framing(self) -> Framing:
        """How this model's photos are cut, in training and after it."""
        return self.settings.framing()

    def vectors(self, faces: Sequence[FoundFace]) -> np.ndarray:
        """What this model's matcher takes, (m, d), for faces in its framing."""
        embeddings = [face.embedding for face in faces if face.embedding is not None]
        if self.method.features and len(embeddings) == len(faces):
            return np.stack(embeddings)
        return self.method.vectors(np.stack([face.pixels for face in faces]), self.framing)

    def described(self) -> Described:
        """The embeddings that it keeps, which a change to its gallery need not work out again."""
        kept = self.matcher.kept_vectors if self.matcher else None
        return {} if kept is None else dict(zip(self.gallery.digests, kept, strict=True))

    def names_for(self, faces: Sequence[FoundFace]) -> list[str | None]:
        """The name that `identify` gives each face, if any."""
        if self.matcher is None or not faces:
            return [None] * len(faces)
        ranking = self.matcher.rank_rows(self.vectors(faces), np.arange(len(faces)), 2)
        nearest = zip(ranking.photos[:, 0], verdicts(ranking, self.threshold)[1], strict=True)
        return [self.gallery.names[row] if named else None for row, named in nearest]

    def require_matcher(self) -> Matcher:
        """For work that an empty model cannot do."""
        if self.matcher is None:
            raise InputError("the model is empty; add a person first")
        return self.matcher


class Trained(Protocol):
    """A `Model`, to the code below it."""

    state: State


def learn(
    gallery: Gallery,
    settings: Settings,
    progress: Progress = no_progress,
    vectors: np.ndarray | None = None,
    previous: State | None = None,
    described: Described | None = None,
) -> State:
    """Fit and calibrate.

    Pass the gallery's `vectors` (n, d) if they are at hand, or else those that are `described`.
    The `previous` state has the same settings, and this gallery is a change of its own.
    """
    if len(gallery) == 0:
        return State(settings, gallery)
    height, width = gallery.crops.shape[1:]
    settings = replace(settings, size=(width, height))
    method = METHODS[settings.method]
    if vectors is None:
        described = described or (previous.described() if previous else None)
        vectors = method.all_vectors(gallery.crops, settings.framing(), progress, described)
    progress("Finding the eigenfaces", 0, 0)
    dealt, choice_of_k = (
        deal_gallery(gallery, settings.framing()),
        settings.choice_of_k(len(gallery)),
    )
    matcher = method.matcher.fit(vectors, gallery.labels, choice_of_k, dealt.weights)
    if len(matcher.space.variances) == 0 and matcher.space.total_variance > 0:
        raise InputError("no component has a variance of at least --min-eigenvalue; lower it")
    calibration = calibrate(matcher, gallery, vectors, dealt, settings.false_accept, progress)
    if method.features:
        mixed = sorted(gallery.names[row] for row in mixed_people(vectors, dealt))
        calibration = calibration._replace(doubts=calibration.doubts._replace(mixed=mixed))
    return State(settings, gallery, matcher, *calibration, previous.alignment if previous else None)
