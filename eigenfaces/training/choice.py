"""Which of the several faces of a photo, or people of a clip, is the person's."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from eigenfaces.faces.duplicates import digest
from eigenfaces.faces.framing import FoundFace, Framing
from eigenfaces.methods.robust.face_space import embeddings_of, mean_embedding
from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.training.state import State

# Each of these alone settles it.
CLEARLY_PROMINENT = 1.5  # times as prominent as the next face
CLEARLY_ALIKE, _CHANCE = 2.3, 1.0  # z-scores
_MOST_FOR_PROMINENCE = 1.25  # so that a plain likeness wins, however small the face
_MOST_REFERENCES = 16  # of a person's settled photos


def clear_choice(prominences: Sequence[float], z_scores: np.ndarray | float = 0) -> int | None:
    """Which face is the person's, counted from 1, or None if that is not clear.

    The `z_scores` compare the faces with the person. What strangers often reach counts for nothing.
    """
    by_size = np.log(np.divide(prominences, max(prominences))) / np.log(CLEARLY_PROMINENT)
    by_likeness = np.maximum(z_scores - _CHANCE, 0) / (CLEARLY_ALIKE - _CHANCE)
    evidence = np.maximum(by_size, -_MOST_FOR_PROMINENCE) + by_likeness
    best = int(evidence.argmax())
    return best + 1 if np.all(np.delete(evidence, best) <= evidence[best] - 1) else None


def choose_faces(
    photos: Sequence[tuple[str, list[FoundFace]]],
    settled: Sequence[tuple[str, np.ndarray]],
    framing: Framing,
) -> list[int | None]:
    """The `clear_choice` in each photo, given as its person and its faces.

    The faces that are `settled` already, each a person and a crop, show what people look like.
    """
    alone, prominent = defaultdict(list), defaultdict(list)
    for name, crop in settled:
        alone[name].append(crop)
    # A person with no photo to themselves is known by those in which they are clearly prominent.
    for name, faces in photos:
        if number := clear_choice([face.prominence for face in faces]):
            prominent[name].append(faces[number - 1].pixels)
    references = {name: _reference(alone[name] or prominent[name], framing) for name, _ in photos}
    return [_choose(faces, references[name], framing) for name, faces in photos]


def choose_face(state: State, name: str, faces: list[FoundFace]) -> int | None:
    """The same for one photo, by what a model knows."""
    if faces[0].box is None:
        return None
    gallery = state.gallery
    own = [(name, gallery.crops[row]) for row, each in enumerate(gallery.names) if each == name]
    return choose_faces([(name, faces)], own, state.framing)[0]


def _reference(crops: list[np.ndarray], framing: Framing) -> np.ndarray | None:
    """(1, length) a person's mean embedding. By content, so that the crops' order is nothing."""
    some = sorted(crops, key=digest)[:_MOST_REFERENCES]
    return mean_embedding(embeddings_of(np.stack(some), framing))[None] if some else None


def _choose(faces: list[FoundFace], reference: np.ndarray | None, framing: Framing) -> int | None:
    prominences = [face.prominence for face in faces]
    if reference is None:
        return clear_choice(prominences)
    embeddings = embeddings_of(np.stack([face.pixels for face in faces]), framing)
    return clear_choice(prominences, pair_scores(embeddings, reference)[:, 0])
