"""Face recognition by PCA, on our own Householder and QR eigensolver."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eigenfaces.errors import (
    ConvergenceError,
    EigenfacesError,
    InputError,
    ModelFileError,
    UnreadableImageError,
)

if TYPE_CHECKING:
    from eigenfaces import linalg
    from eigenfaces.albums.annotation import annotate
    from eigenfaces.albums.group import Grouping, group
    from eigenfaces.albums.sorting import sort_into
    from eigenfaces.albums.tagging import Tagging, write_tags
    from eigenfaces.estimators.classifier import FaceClassifier
    from eigenfaces.estimators.pca import PCA
    from eigenfaces.evaluation.records import Evaluation
    from eigenfaces.evaluation.run import evaluate
    from eigenfaces.faces.framing import FoundFace
    from eigenfaces.lesson.run import Lesson, explain
    from eigenfaces.model import Model, editing, export_opencv, import_opencv, load, repair, train
    from eigenfaces.recognition.finding import find_faces
    from eigenfaces.recognition.verify import distances, verify
    from eigenfaces.records import Candidate, Face, Verification
    from eigenfaces.sources.tags import FaceTag, read_tags
    from eigenfaces.training.outcomes import Intake, NoUsablePhotoError
    from eigenfaces.video.tracking import Tracker
    from eigenfaces.video.visits import Visit

__all__ = [
    "PCA",
    "Candidate",
    "ConvergenceError",
    "EigenfacesError",
    "Evaluation",
    "Face",
    "FaceClassifier",
    "FaceTag",
    "FoundFace",
    "Grouping",
    "InputError",
    "Intake",
    "Lesson",
    "Model",
    "ModelFileError",
    "NoUsablePhotoError",
    "Tagging",
    "Tracker",
    "UnreadableImageError",
    "Verification",
    "Visit",
    "annotate",
    "distances",
    "editing",
    "evaluate",
    "explain",
    "export_opencv",
    "find_faces",
    "group",
    "import_opencv",
    "linalg",
    "load",
    "read_tags",
    "repair",
    "sort_into",
    "train",
    "verify",
    "write_tags",
]

# Imported on first use, so that a command pays only for what it runs.
_MODULES = {
    "albums.annotation": ("annotate",),
    "albums.sorting": ("sort_into",),
    "albums.tagging": ("Tagging", "write_tags"),
    "sources.tags": ("FaceTag", "read_tags"),
    "estimators.classifier": ("FaceClassifier",),
    "estimators.pca": ("PCA",),
    "evaluation.records": ("Evaluation",),
    "evaluation.run": ("evaluate",),
    "lesson.run": ("Lesson", "explain"),
    "model": ("Model", "editing", "export_opencv", "import_opencv", "load", "repair", "train"),
    "faces.framing": ("FoundFace",),
    "recognition.finding": ("find_faces",),
    "recognition.verify": ("distances", "verify"),
    "video.tracking": ("Tracker",),
    "albums.group": ("Grouping", "group"),
    "video.visits": ("Visit",),
    "records": ("Candidate", "Face", "Verification"),
    "training.outcomes": ("Intake", "NoUsablePhotoError"),
}


def __getattr__(name: str) -> Any:
    if name == "linalg":
        return import_module("eigenfaces.linalg")
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"eigenfaces.{module}"), name)
    raise AttributeError(f"module 'eigenfaces' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
