"""Which of the several faces of a photo, or people of a clip, is the person's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.duplicates import digest
from eigenfaces.faces.framing import FoundFace, Framing
from eigenfaces.methods.method import Described
from eigenfaces.methods.robust.face_space import embedded, mean_embedding
from eigenfaces.methods.robust.matcher import ROBUST
from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.settings import Settings
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State, learn

# Each of these alone settles it.
CLEARLY_PROMINENT = 1.5  # times as prominent as the next face
CLEARLY_ALIKE, _CHANCE = 2.3, 1.0  # z-scores
_MOST_FOR_PROMINENCE = 1.25  # so that a plain likeness wins, however small the face
_MOST_REFERENCES = 16  # of a person's settled photos
_ENOUGH = 5  # of them, to know the person in other people's photos


def clear_choice(
    prominences: Sequence[float], z_scores: np.ndarray | float = 0, ruled_out: Iterable[int] = ()
) -> int | None:
    """Which face is the person's, counted from 1, or None if that is not clear.

    The `z_scores` compare the faces with the person. What strangers often reach counts for nothing.
    Some faces, from 0, may be `ruled_out`; one that would clearly have lost to them is a bystander.
    """
    by_size = np.log(np.divide(prominences, max(prominences))) / np.log(CLEARLY_PROMINENT)
    by_likeness = np.maximum(z_scores - _CHANCE, 0) / (CLEARLY_ALIKE - _CHANCE)
    evidence = np.maximum(by_size, -_MOST_FOR_PROMINENCE) + by_likeness
    bystander = evidence.max() - 1
    evidence[list(ruled_out)] = -np.inf
    best = int(evidence.argmax())
    is_clear = np.all(np.delete(evidence, best) <= evidence[best] - 1)
    return best + 1 if is_clear and evidence[best] > bystander else None


class Undecided(NamedTuple):
    name: str
    faces: list[FoundFace]
    tagged: Iterable[int] = ()  # the faces, from 0, that a tag gives to someone else


def choose_faces(
    photos: Sequence[Undecided],
    settled: Sequence[tuple[str, np.ndarray]],
    framing: Framing,
    state: State | None = None,
    described: Described | None = None,
) -> list[int | None]:
    """The `clear_choice` in each photo, unless the model names that face as someone else. It may
    be the person's look-alike, so no other face is chosen in its place.

    The faces that are `settled` already, each a person and a crop, show what people look like. They
    also stand in for a model, where there is no `state` yet to tell who else is in a photo.
    """
    if not photos:
        return []
    alone, prominent = defaultdict(list), defaultdict(list)
    for name, crop in settled:
        alone[name].append(crop)
    known = state if state and state.matcher else _provisional(alone, framing, described)
    photos = [
        photo._replace(faces=embedded(photo.faces, framing))
        if photo.faces[0].embedding is None
        else photo
        for photo in photos
    ]
    # A person with no photo to themselves is known by those in which they are clearly prominent.
    for photo in photos:
        if not alone[photo.name] and (number := _choose(photo, None, known)):
            prominent[photo.name].append(photo.faces[number - 1].pixels)
    people = {photo.name for photo in photos}
    references = {
        name: _reference(alone[name] or prominent[name], framing, described) for name in people
    }
    return [_choose(photo, references[photo.name], known) for photo in photos]


def choose_face(state: State, name: str, faces: list[FoundFace]) -> int | None:
    """The same for one photo, by what a model knows."""
    if faces[0].box is None or len(faces) == 1:
        return faces[0].box and 1
    gallery = state.gallery
    own = [(name, gallery.crops[row]) for row, each in enumerate(gallery.names) if each == name]
    return choose_faces([Undecided(name, faces)], own, state.framing, state)[0]


def some_of(crops: Iterable[np.ndarray], most: int = _MOST_REFERENCES) -> list[np.ndarray]:
    """By content, so that the crops' order is nothing."""
    return sorted(crops, key=digest)[:most]


def _provisional(
    people: Mapping[str, list[np.ndarray]], framing: Framing, described: Described | None
) -> State:
    settings = Settings(size=framing.size, detect=True, half_width=framing.half_width)
    photos = [(name, crop) for name in sorted(people) for crop in some_of(people[name], _ENOUGH)]
    names = [name for name, _ in photos]
    gallery = Gallery(names, names, np.array([crop for _, crop in photos]))
    return learn(gallery, settings, described=described)


def _reference(
    crops: list[np.ndarray], framing: Framing, described: Described | None
) -> np.ndarray | None:
    """(1, length) a person's mean embedding."""
    if not crops:
        return None
    embeddings = ROBUST.all_vectors(np.stack(some_of(crops)), framing, described=described)
    return mean_embedding(embeddings)[None]


def _choose(photo: Undecided, reference: np.ndarray | None, known: State) -> int | None:
    name, faces, tagged = photo
    embeddings = np.array([face.embedding for face in faces])
    z_scores = 0 if reference is None else pair_scores(embeddings, reference)[:, 0]
    number = clear_choice([face.prominence for face in faces], z_scores, tagged)
    return number if number and known.names_for([faces[number - 1]])[0] in (None, name) else None
