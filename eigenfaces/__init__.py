"""Face recognition by PCA, on our own Householder and QR eigensolver."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eigenfaces.errors import (
    ConvergenceError,
    EigenfacesError,
    InputError,
    ModelFileError,
    NoUsablePhotoError,
    UnreadableImageError,
)

if TYPE_CHECKING:
    from eigenfaces import linalg
    from eigenfaces.estimators.classifier import FaceClassifier
    from eigenfaces.estimators.pca import PCA
    from eigenfaces.evaluation.records import Evaluation
    from eigenfaces.evaluation.run import evaluate
    from eigenfaces.model import Model, editing, load, train
    from eigenfaces.records import Candidate, Face, Verification
    from eigenfaces.storage.opencv.exchange import export_opencv, import_opencv
    from eigenfaces.training.intake import Intake

__all__ = [
    "PCA",
    "Candidate",
    "ConvergenceError",
    "EigenfacesError",
    "Evaluation",
    "Face",
    "FaceClassifier",
    "InputError",
    "Intake",
    "Model",
    "ModelFileError",
    "NoUsablePhotoError",
    "UnreadableImageError",
    "Verification",
    "editing",
    "evaluate",
    "export_opencv",
    "import_opencv",
    "linalg",
    "load",
    "train",
]

# Imported on first use, so that a command pays only for what it runs.
_MODULES = {
    "estimators.classifier": ("FaceClassifier",),
    "estimators.pca": ("PCA",),
    "evaluation.records": ("Evaluation",),
    "evaluation.run": ("evaluate",),
    "model": ("Model", "editing", "load", "train"),
    "storage.opencv.exchange": ("export_opencv", "import_opencv"),
    "records": ("Candidate", "Face", "Verification"),
    "training.intake": ("Intake",),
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
