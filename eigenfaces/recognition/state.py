"""Everything that a model knows, how it is learned from a gallery, and how it is saved."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial

import numpy as np

from eigenfaces.errors import EigenfacesError, InputError, ModelFileError
from eigenfaces.files import FilePath
from eigenfaces.parallel import Progress, no_progress
from eigenfaces.pca import Subspace
from eigenfaces.recognition.archive import Archive, write_archive
from eigenfaces.recognition.gallery import Gallery
from eigenfaces.recognition.matching import Matcher
from eigenfaces.recognition.methods import Vectors, matcher_class, vector_length, vectors_of
from eigenfaces.recognition.records import Estimate, Suspect
from eigenfaces.recognition.settings import Settings

_SPACE_ARRAYS = ("mean", "components", "variances", "scores")


@dataclass(frozen=True)
class State:
    settings: Settings
    gallery: Gallery
    matcher: Matcher | None = None  # None while nobody is enrolled
    threshold: float = 0.0  # may be infinite in a model from OpenCV
    verify_threshold: float = 0.0
    estimate: Estimate = field(default_factory=Estimate)
    suspects: list[Suspect] = field(default_factory=list)

    def require_matcher(self) -> Matcher:
        """For work that an empty model cannot do."""
        if self.matcher is None:
            raise InputError("the model is empty; add a person first")
        return self.matcher


def learn(
    gallery: Gallery,
    settings: Settings,
    progress: Progress = no_progress,
    vectors: Vectors | None = None,
) -> State:
    """Fit and calibrate. Pass the gallery's `vectors` (n, d) if they are at hand already."""
    from eigenfaces.recognition.calibration import calibrate

    if len(gallery) == 0:
        return State(settings, gallery)
    height, width = gallery.crops.shape[1:]
    settings = replace(settings, size=(width, height))
    if vectors is None:
        vectors = vectors_of(gallery.crops, settings.method, progress)
    progress("Finding the eigenfaces", 0, 0)
    matcher = matcher_class(settings.method).fit(vectors, gallery.labels, settings)
    if len(matcher.space.variances) == 0 and matcher.space.total_variance > 0:
        raise InputError("no component has a variance of at least --min-eigenvalue; lower it")
    return State(
        settings, gallery, matcher, *calibrate(matcher, gallery, vectors, settings, progress)
    )


def write_state(state: State, path: FilePath) -> None:
    gallery, matcher = state.gallery, state.matcher
    header = {
        "settings": asdict(state.settings),
        "names": gallery.names,
        "examples": gallery.examples,
        "threshold": None if math.isinf(state.threshold) else state.threshold,
        "verify_threshold": state.verify_threshold,
        "estimate": asdict(state.estimate),
        "suspects": [asdict(suspect) for suspect in state.suspects],
        "total_variance": matcher.space.total_variance if matcher else 0,
    }
    arrays = {}
    if matcher:
        arrays = {name: getattr(matcher.space, name) for name in _SPACE_ARRAYS}
        arrays |= {name: getattr(matcher, name) for name in matcher.ARRAYS}
        if matcher.SAVED_AS:
            arrays["components"] = arrays["components"].astype(matcher.SAVED_AS)
        arrays["crops"] = gallery.crops if gallery.has_crops else None
    write_archive(path, header, {name: a for name, a in arrays.items() if a is not None})


def read_state(path: FilePath) -> State:
    archive = Archive(path)
    try:
        return _parse(archive)
    except ModelFileError:
        raise
    except (EigenfacesError, LookupError, TypeError, ValueError) as error:
        raise _inconsistent(path) from error


def _parse(archive: Archive) -> State:
    header = archive.header
    settings = Settings(**header["settings"])
    names = [str(name) for name in header["names"]]
    crops: Callable[[], np.ndarray] | None = None
    if "crops" in archive:
        crops = partial(_read_crops, archive, (len(names), *(settings.size or ())[::-1]))
    gallery = Gallery(names, [str(example) for example in header["examples"]], crops)
    if not names:
        return State(settings, gallery)

    space = Subspace(
        **{name: archive[name] for name in _SPACE_ARRAYS},
        total_variance=float(header["total_variance"]),
    )
    kind = matcher_class(settings.method)
    if kind.SAVED_AS:
        space = replace(space, components=space.components.astype(np.float32))
    arrays = dict.fromkeys(kind.ARRAYS) | {n: archive[n] for n in kind.ARRAYS if n in archive}
    matcher = kind(space, gallery.labels, **arrays)
    if names != sorted(names) or not len(gallery.examples) == len(space.scores) == len(names):
        raise _inconsistent(archive.path)
    # Arrays whose shapes disagree fail here, rather than in the middle of a user's batch.
    matcher.rank(np.zeros((1, vector_length(settings)), np.uint8), 2)
    return State(
        settings,
        gallery,
        matcher,
        math.inf if header["threshold"] is None else float(header["threshold"]),
        float(header["verify_threshold"]),
        Estimate(**header["estimate"]),
        [Suspect(**suspect) for suspect in header["suspects"]],
    )


def _read_crops(archive: Archive, shape: tuple[int, ...]) -> np.ndarray:
    crops = archive["crops"]
    if crops.shape != shape or crops.dtype != np.uint8:
        raise _inconsistent(archive.path)
    return crops


def _inconsistent(path: FilePath) -> ModelFileError:
    return ModelFileError(
        f"{path}: the model is damaged (its parts do not agree); restore a copy or train again"
    )
