"""From images to verdicts."""

from collections.abc import Sequence

import numpy as np

from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.crops import cut
from eigenfaces.faces.framing import FoundFace
from eigenfaces.records import Candidate, Face
from eigenfaces.training.state import State
from eigenfaces.training.verdicts import verdicts


def identify(
    state: State,
    images: Sequence[ImageInput],
    top: int,
    threshold: float | None,
    min_face: int | None,
) -> list[list[Face]]:
    """For each image, a record for each face, or one that says why there is none."""
    found = cut(images, state.framing, min_face=min_face)
    crops = [crop for each in found if isinstance(each, list) for crop in each]
    judged = iter(judge(state, crops, top, threshold))
    answers = []
    for image, each in zip(images, found, strict=True):
        label = describe(image)
        if isinstance(each, UnreadableImageError):
            answers.append([Face(label, "unreadable", error=each.reason)])
        else:
            answers.append([Face(label, **next(judged)) for _ in each])
    return answers


def judge(state: State, crops: list[FoundFace], top: int, threshold: float | None) -> list[dict]:
    """The fields of each face's record."""
    if state.matcher is None or not crops:
        return [
            {"verdict": "unknown" if crop.box else "no_face", "box": crop.box} for crop in crops
        ]
    ranking = state.matcher.rank(state.vectors(crops), max(top, 2))
    limits, named = verdicts(ranking, state.threshold, threshold)
    names, examples = state.gallery.names, state.gallery.examples
    records = []
    for crop, rows, distances, limit, is_named in zip(
        crops, ranking.photos.tolist(), ranking.distances.tolist(), limits, named, strict=True
    ):
        verdict = "no_face" if crop.box is None else "match" if is_named else "unknown"
        near = zip(rows[:top], distances, strict=False)
        records.append(
            {
                "verdict": verdict,
                "name": names[rows[0]] if verdict == "match" else None,
                "box": crop.box,
                "distance": distances[0],
                "threshold": float(limit) if limit < np.inf else None,
                "candidates": [Candidate(names[row], far, examples[row]) for row, far in near],
            }
        )
    return records
