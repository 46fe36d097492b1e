"""What a model file holds: a state as a header and arrays, and back."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from eigenfaces.errors import EigenfacesError, InputError, ModelFileError, NewerModelError
from eigenfaces.methods import METHODS
from eigenfaces.pca.principal import Subspace
from eigenfaces.records import Estimate, Suspect
from eigenfaces.settings import Settings
from eigenfaces.storage.archive import Archive, salvaged_envelope, write_archive
from eigenfaces.storage.migration import realigned, upgraded
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, no_progress
from eigenfaces.training.decisions import Decisions
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import State, learn
from eigenfaces.training.suspects import Doubts

_SPACE_ARRAYS = ("mean", "components", "variances", "scores")


def write_state(state: State, path: FilePath) -> None:
    gallery, matcher = state.gallery, state.matcher
    header = {
        "settings": asdict(state.settings),
        "made_by": state.made_by,
        "names": gallery.names,
        "examples": gallery.examples,
        "added": gallery.added,
        "lanczos": bool(matcher and matcher.space.lanczos),
        "threshold": None if math.isinf(state.threshold) else state.threshold,
        "verify_threshold": state.verify_threshold,
        "estimate": asdict(state.estimate),
        "suspects": [asdict(suspect) for suspect in state.doubts.suspects],
        "namesakes": state.doubts.namesakes,
        "mixed": state.doubts.mixed,
        "decisions": {
            "confirmed": sorted(gallery.index_of(*key) for key in state.decisions.confirmed),
            "renamed": sorted(gallery.index_of(*key) for key in state.decisions.renamed),
            "removed": sorted(content.hex() for content in state.decisions.removed),
        },
        "total_variance": matcher.space.total_variance if matcher else 0,
    }
    arrays = {}
    if matcher:
        arrays = {name: getattr(matcher.space, name) for name in _SPACE_ARRAYS}
        arrays |= {name: getattr(matcher, name) for name in matcher.ARRAYS}
        arrays["crops"] = gallery.crops if gallery.has_crops else None
    write_archive(path, header, {name: a for name, a in arrays.items() if a is not None})


def read_state(path: FilePath, *, checked: bool = False) -> State:
    """The crops are read when they are needed, unless all is to be `checked` now."""
    try:
        archive = Archive(path)
        if checked:
            archive.verify()
        with _reporting_inconsistency(path):
            return _parse(archive)
    except NewerModelError:
        raise
    except ModelFileError as error:
        if not _can_be_repaired(path):
            raise
        raise ModelFileError(
            f"{path}: the model is damaged, but its faces and names are whole; "
            "mend it with `eigenfaces repair`"
        ) from error


def read_enrolment(path: FilePath) -> State:
    """The settings, the gallery and the decisions, from which all else can be learned again."""
    archive = Archive(path, only=["crops"])
    with _reporting_inconsistency(path):
        return _enrolment(archive, upgraded(archive.header, archive.version))


def relearned(enrolment: State, progress: Progress = no_progress) -> State:
    settings, gallery, alignment = enrolment.settings, enrolment.gallery, enrolment.alignment
    if len(gallery) and _pixels_are_out_of_line(enrolment):
        gallery = realigned(gallery, settings.framing())
        alignment = None
    state = learn(gallery, settings, progress)
    return replace(state, alignment=alignment, decisions=enrolment.decisions)


def was_only_trained(path: FilePath) -> bool:
    """Whether a damaged model can still tell that it holds nothing but what training gave it."""
    try:
        envelope = salvaged_envelope(path)
        header = upgraded(envelope["model"], envelope["version"])
        return set(header["added"]) <= {False} and not any(header["decisions"].values())
    except Exception:  # on damaged data, errors of every class
        return False


def _can_be_repaired(path: FilePath) -> bool:
    with suppress(InputError):
        return len(read_enrolment(path).gallery.crops) > 0
    return False


def _pixels_are_out_of_line(state: State) -> bool:
    return not state.method.features and not state.has_this_alignment


def _enrolment(archive: Archive, header: dict[str, Any]) -> State:
    settings = Settings(**header["settings"])
    names = [str(name) for name in header["names"]]
    crops: Callable[[], np.ndarray] | None = None
    if "crops" in archive:
        crops = partial(_read_crops, archive, (len(names), *(settings.size or ())[::-1]))
    examples = [str(example) for example in header["examples"]]
    gallery = Gallery(names, examples, crops, header["added"])
    if names != sorted(names) or not len(examples) == len(gallery.added) == len(names):
        raise _inconsistent(archive.path)
    decided = header["decisions"]
    decisions = Decisions(
        frozenset(gallery.keys[row] for row in decided["confirmed"]),
        frozenset(gallery.keys[row] for row in decided["renamed"]),
        frozenset(map(bytes.fromhex, decided["removed"])),
    )
    alignment = header["made_by"]["alignment"] if names else None
    return State(settings, gallery, alignment=alignment, decisions=decisions)


def _parse(archive: Archive) -> State:
    header = upgraded(archive.header, archive.version)
    enrolment = _enrolment(archive, header)
    settings, gallery, names = enrolment.settings, enrolment.gallery, enrolment.gallery.names
    if not names:
        return enrolment
    method, made_by = METHODS[settings.method], header["made_by"]
    is_other_space = made_by["face_space"] != method.space_id()
    if is_other_space or _pixels_are_out_of_line(enrolment):
        return relearned(enrolment)

    space = Subspace(
        **{name: archive[name] for name in _SPACE_ARRAYS},
        total_variance=float(header["total_variance"]),
        lanczos=bool(header["lanczos"]),
    )
    kind = method.matcher
    arrays = dict.fromkeys(kind.ARRAYS) | {n: archive[n] for n in kind.ARRAYS if n in archive}
    matcher = kind(space, gallery.labels, **arrays)
    if (len(space.scores), *space.components.shape) != (
        len(names),
        len(space.variances),
        len(space.mean),
    ):
        raise _inconsistent(archive.path)
    # Arrays whose shapes disagree fail here, rather than in the middle of a user's batch.
    blank = np.zeros((1, *(settings.size or ())[::-1]), np.uint8)
    matcher.rank(method.vectors(blank, settings.framing()), 2)
    return State(
        settings,
        gallery,
        matcher,
        math.inf if header["threshold"] is None else float(header["threshold"]),
        float(header["verify_threshold"]),
        Estimate(**header["estimate"]),
        Doubts(
            [Suspect(**suspect) for suspect in header["suspects"]],
            [(str(first), str(second)) for first, second in header["namesakes"]],
            [str(name) for name in header["mixed"]],
        ),
        made_by["alignment"],
        enrolment.decisions,
    )


def _read_crops(archive: Archive, shape: tuple[int, ...]) -> np.ndarray:
    crops = archive["crops"]
    if crops.shape != shape or crops.dtype != np.uint8:
        raise _inconsistent(archive.path)
    return crops


@contextmanager
def _reporting_inconsistency(path: FilePath) -> Iterator[None]:
    try:
        yield
    except ModelFileError:
        raise
    except (EigenfacesError, LookupError, TypeError, ValueError) as error:
        raise _inconsistent(path) from error


def _inconsistent(path: FilePath) -> ModelFileError:
    return ModelFileError(
        f"{path}: the model is damaged (its parts do not agree); restore a copy or train again"
    )
