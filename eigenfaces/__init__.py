"""Face recognition by PCA, on our own Householder and QR eigensolver."""

from eigenfaces.errors import (
    ConvergenceError,
    EigenfacesError,
    InputError,
    ModelFileError,
    UnreadableImageError,
)
lazy from eigenfaces import linalg
lazy from eigenfaces.albums.annotation import annotate
lazy from eigenfaces.albums.group import Grouping, group
lazy from eigenfaces.albums.sorting import sort_into
lazy from eigenfaces.albums.tagging import Tagging, write_tags
lazy from eigenfaces.estimators.classifier import FaceClassifier
lazy from eigenfaces.estimators.pca import PCA
lazy from eigenfaces.evaluation.records import Evaluation
lazy from eigenfaces.evaluation.run import evaluate
lazy from eigenfaces.faces.framing import FoundFace
lazy from eigenfaces.lesson.run import Lesson, explain
lazy from eigenfaces.model import Model, editing, export_opencv, import_opencv, load, repair, train
lazy from eigenfaces.recognition.finding import find_faces
lazy from eigenfaces.recognition.verify import distances, verify
lazy from eigenfaces.records import Candidate, Face, Verification
lazy from eigenfaces.sources.tags import FaceTag, read_tags
lazy from eigenfaces.training.outcomes import Intake, NoUsablePhotoError
lazy from eigenfaces.video.tracking import Tracker
lazy from eigenfaces.video.visits import Visit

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
