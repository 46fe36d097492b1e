"""Take back one change, and keep those that a command or another tab has made since.

A model is taken as a set of facts: its photos, and the user's decisions. A change gains some and
loses others. Only those are remembered, in memory, so a removed face is on no disk.
"""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from eigenfaces.faces.framing import Framing
from eigenfaces.sources.names import person_key
from eigenfaces.training.decisions import Decisions
from eigenfaces.training.gallery import arranged
from eigenfaces.training.state import State, learn

Fact = tuple[
    str, Any
]  # ("photo", (an EnrolledPhoto, its digest)), or a decision's kind and subject
_DECISIONS = [field.name for field in fields(Decisions)]


@dataclass(frozen=True)
class Difference:
    gained: set[Fact]
    lost: set[Fact]
    crops: dict[bytes, np.ndarray]  # of the lost photos, by their digests
    people: set[str]  # who were enrolled afterwards
    framing: Framing

    @classmethod
    def between(cls, before: State, after: State) -> Self:
        old, new = _facts(before), _facts(after)
        gallery = before.gallery
        crops = {
            content: gallery.crops[gallery.index_of(photo.name, photo.example)].copy()
            for photo, content in _of_kind("photo", old - new)
        }
        return cls(new - old, old - new, crops, set(after.gallery.people), after.framing)

    def followed_by(self, later: Self) -> Self:
        """The two changes as one."""
        return replace(
            later,
            gained=(self.gained - later.lost) | (later.gained - self.lost),
            lost=(self.lost - later.gained) | (later.lost - self.gained),
            crops=self.crops | later.crops,
        )

    def can_be_undone(self, state: State) -> bool:
        """Not once a later change has altered what it gained, or left no place for what it lost."""
        returning = {photo[:2] for photo, _ in _of_kind("photo", self.lost)}
        facts = _facts(state)
        staying = {photo[:2] for photo, _ in _of_kind("photo", facts - self.gained)}
        came_or_went = set(map(person_key, self.people.symmetric_difference(state.gallery.people)))
        return (
            state.framing == self.framing
            and self.gained <= facts
            and returning.isdisjoint(staying)
            and came_or_went.isdisjoint(person_key(name) for name, _ in returning)
        )

    def undone(self, state: State) -> State:
        now = _facts(state)
        facts = (now - self.gained) | self.lost
        photos = _of_kind("photo", facts)
        if photos != _of_kind("photo", now):
            state = self._learned(photos, state)
        # A decision about a photo goes with it. Those about removed ones hold only a digest.
        keys = set(state.gallery.keys)
        decided = {kind: _of_kind(kind, facts) for kind in _DECISIONS}
        decided |= {kind: decided[kind] & keys for kind in ("confirmed", "renamed")}
        return replace(state, decisions=Decisions(**decided))

    def _learned(self, photos: frozenset, state: State) -> State:
        old = state.gallery
        crops = self.crops | (dict(zip(old.digests, old.crops, strict=True)) if old else {})
        pixels = np.array([crops[content] for _, content in photos], np.uint8)
        gallery, _ = arranged(dict(enumerate(photo for photo, _ in photos)), pixels)
        return learn(gallery, state.settings, previous=state)


def _facts(state: State) -> set[Fact]:
    gallery = state.gallery
    photos = zip(gallery.rows(), gallery.digests, strict=True) if gallery else ()
    decisions = {(kind, each) for kind in _DECISIONS for each in getattr(state.decisions, kind)}
    return {("photo", photo) for photo in photos} | decisions


def _of_kind(wanted: str, facts: set[Fact]) -> frozenset:
    return frozenset(subject for kind, subject in facts if kind == wanted)
