"""Distances and verdicts in words, for tables and figures."""

from collections.abc import Iterable

from eigenfaces.methods import METHODS
from eigenfaces.records import Face


def distance_text(distance: float | None) -> str:
    """Three decimals for a normalised distance, none for one in grey levels."""
    if distance is None:
        return ""
    decimals = 3 if distance < 10 else 1 if distance < 100 else 0
    return f"{distance:.{decimals}f}" if distance >= 0.0005 else "0"


def legend(faces: Iterable[Face], method: str, calibrated: float | None) -> list[str]:
    """What the numbers of these faces mean. `calibrated` is the model's threshold, if in use."""
    measured = [face for face in faces if face.box and face.distance is not None]
    lines = [f"Distance: {METHODS[method].scale}."] if measured else []
    whole = distance_text(calibrated)
    if whole and {distance_text(face.threshold) for face in measured} - {"", "0", whole}:
        lines.append(f"Threshold: what is left of {whole} after the distance from face space.")
    return lines


def explain(face: Face, in_video: bool = False) -> str:
    """Why a face has its verdict, in a few words. `in_video`, the verdict is its visit's."""
    if face.verdict == "unreadable":
        return face.error or ""
    if face.verdict == "no_face":
        return "no face was found"
    if face.distance is None:
        return "nobody is enrolled"
    if face.threshold == 0:
        return "too unlike the learned faces"
    if face.threshold is not None and face.distance >= face.threshold:
        return f"{_share(face.distance / face.threshold - 1)} over the threshold"
    if face.verdict == "unknown":
        return "too few frames agree on a name" if in_video else "two people are equally near"
    if face.threshold is None:
        return "nearest; there is no threshold"
    return f"{_share(1 - face.distance / face.threshold)} under the threshold"


def _share(share: float) -> str:
    return "just" if share < 0.005 else "far" if share > 0.9 else f"{share:.0%}"
