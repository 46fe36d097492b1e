"""The library's front: `train`, `load`, and the `Model` that they give."""

import dataclasses
import os
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from eigenfaces.arguments import check_min_face, check_threshold, texts
from eigenfaces.decoding.streams import runs
from eigenfaces.errors import InputError
from eigenfaces.faces.crops import BATCH, faces_of
from eigenfaces.pca.principal import Subspace
from eigenfaces.recognition import projection
from eigenfaces.recognition.identify import identify
from eigenfaces.recognition.verify import verify_by
from eigenfaces.settings import Settings
from eigenfaces.sources.names import enrolled_as
from eigenfaces.storage.model_file import read_enrolment, read_state, relearned, write_state
from eigenfaces.system.files import FilePath, locked, revision_of
from eigenfaces.system.parallel import Progress, in_batches, no_progress, one_blas_thread
from eigenfaces.training.decisions import Decisions
from eigenfaces.training.gallery import EnrolledPhoto, Gallery, PhotoKey
from eigenfaces.training.imported import with_names
from eigenfaces.training.state import State, learn
lazy from eigenfaces.decoding.decode import ImageInput
lazy from eigenfaces.faces.framing import FoundFace
lazy from eigenfaces.methods.method import Described
lazy from eigenfaces.plots.notebook import model_html
lazy from eigenfaces.records import Estimate, Face, Suspect, Verification
lazy from eigenfaces.sources.gathering import Source
lazy from eigenfaces.storage.opencv.exchange import read_opencv, write_opencv
lazy from eigenfaces.storage.replacing import succession
lazy from eigenfaces.training.changes import renamed, rows_of_people, rows_of_photos, with_photos
lazy from eigenfaces.training.choice import choose_face
lazy from eigenfaces.training.outcomes import Intake
lazy from eigenfaces.video.clips import varied_frames
lazy from eigenfaces.video.watch import Visit, watch


class Model:
    """A trained recogniser. Threads may share one: a change takes effect whole, when it is done.

    An image is a path, the bytes of a file, a Pillow image, or a grey or RGB array. Pass a BGR
    frame from OpenCV as ``frame[..., ::-1]``.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self.intake: Intake | None = None  # what became of the photos last given; not saved
        self._changing = threading.Lock()
        self._revisions: dict[str, str] = {}  # of the files that it was read from or saved to

    @classmethod
    def empty(cls, **settings: Any) -> Model:
        """A model that knows nobody yet, with any of `train`'s settings."""
        return cls(State(Settings(**settings), Gallery([], [], None)))

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def gallery(self) -> Gallery:
        return self.state.gallery

    @property
    def people(self) -> tuple[str, ...]:
        return self.state.gallery.people

    @property
    def threshold(self) -> float:
        return self.state.threshold

    @property
    def estimate(self) -> Estimate:
        return self.state.estimate

    @property
    def suspects(self) -> list[Suspect]:
        return self.state.suspects

    @property
    def namesakes(self) -> list[tuple[str, str]]:
        """The pairs of enrolled names that plainly are one person."""
        return self.state.namesakes

    @property
    def mixed(self) -> list[str]:
        """The enrolled names whose photos plainly show two people."""
        return self.state.mixed

    def identify(
        self,
        image: ImageInput,
        *,
        top: int = 3,
        threshold: float | None = None,
        min_face: int | None = None,
    ) -> list[Face]:
        """A record for each face, the most prominent first; or one, "no_face" or "unreadable"."""
        return next(self.identify_many([image], top=top, threshold=threshold, min_face=min_face))

    def identify_many(
        self,
        images: Iterable[ImageInput],
        *,
        top: int = 3,
        threshold: float | None = None,
        min_face: int | None = None,
    ) -> Iterator[list[Face]]:
        """`identify` of each image in turn, worked out on all cores."""
        if not (isinstance(top, Integral) and top >= 1):
            raise InputError(f"top must be a whole number from 1 up, not {top}")
        check_min_face(min_face)
        check_threshold(threshold)
        state = self.state
        work = partial(identify, state, top=top, threshold=threshold, min_face=min_face)
        if state.settings.detect:  # even for one image, since the detector has threads
            work = one_blas_thread(work)
        return (
            faces
            for run in runs(images)
            for done in in_batches(work, run, BATCH, pure=True)
            for faces in done
        )

    def verify(
        self, first: ImageInput, second: ImageInput, *, threshold: float | None = None
    ) -> Verification:
        """Whether the most prominent faces of two images are one person, enrolled or not."""
        check_threshold(threshold)
        return verify_by(self.state, [first, second], threshold)

    def watch(self, video: Any, **options: Any) -> Iterator[Visit]:
        """The visits in a video file, a camera (by its number) or a stream of frames.

        The options are those of `video.watch.watch`.
        """
        check_threshold(options.get("threshold"))
        check_min_face(options.get("min_face"))
        return watch(self.state, video, **options)

    def crops(self, image: ImageInput, *, min_face: int | None = None) -> list[FoundFace]:
        """What the model sees of an image: one crop for each record that `identify` gives."""
        check_min_face(min_face)
        return faces_of(image, self.state.framing, min_face)

    def enrolled_as(self, name: str) -> str | None:
        """The person whom a typed name means: capitals do not count, and "_" is a space."""
        return enrolled_as(name, self.people)

    def photos(self, *names: str | Iterable[str]) -> list[EnrolledPhoto]:
        """The learned photos of these people, or of everyone."""
        return self.gallery.photos(texts(names))

    def add(
        self,
        source: Source,
        labels: Iterable[object] | None = None,
        *,
        name: str | None = None,
        names_from: str = "auto",
        face: int | Sequence[int | None] | None = None,
        min_face: int | None = None,
        file_names: Sequence[str] | None = None,
        start: float | None = None,
        end: float | None = None,
        progress: Progress = no_progress,
    ) -> Intake:
        """Learn more photos: one or more SOURCEs, or images with `labels` or with one `name`.

        `face` says which face of the photo to learn, counting from 1 in `identify`'s order; for
        several photos it is a list. `file_names` label images that have no path. Of a video, only
        the part from `start` to `end` is used, in seconds.
        """
        check_min_face(min_face)
        naming: dict[str, Any] = {"name": name, "names_from": names_from, "file_names": file_names}
        with self._changing:
            naming["stills_of"] = partial(_stills_of, self.state, progress, start=start, end=end)
            gallery, intake, described = with_photos(
                self.state, source, labels, progress, face=face, min_face=min_face, **naming
            )
            if intake.learned:
                new = (gallery.index_of(p.name, p.example) for p in intake.photos if not p.reason)
                decisions = self.state.decisions.after_adding(gallery.digests[row] for row in new)
                self._learn(gallery, decisions, progress, described)
            self.intake = intake
        return intake

    def choose_face(self, image: ImageInput, name: str = "") -> int | None:
        """The face that `add` of this one image would learn, from 1; None if that is not clear."""
        person = self.enrolled_as(name) if name.strip() else None
        return choose_face(self.state, person or "", self.crops(image))

    def remove(self, *names: str | Iterable[str], progress: Progress = no_progress) -> int:
        """Forget these people's faces and names. Returns their photos' count."""
        with self._changing:
            return self._forget(rows_of_people(self.gallery, texts(names)), progress)

    def remove_photos(
        self,
        *labels: str | Iterable[str],
        name: str | None = None,
        progress: Progress = no_progress,
    ) -> int:
        """Forget photos, by a candidate's `example`; `name` says whose. Returns their count."""
        with self._changing:
            return self._forget(rows_of_photos(self.gallery, texts(labels), name), progress)

    def rename(
        self,
        old: str,
        new: str,
        *,
        photos: str | Iterable[str] | None = None,
        progress: Progress = no_progress,
    ) -> str:
        """Give a person, or only some of their `photos`, another name. An enrolled one merges.

        Returns the new name as the model spells it.
        """
        labels = None if photos is None else texts([photos])
        with self._changing:
            gallery, name, moves = renamed(self.gallery, str(old), str(new), labels)
            decisions = self.state.decisions.after_renaming(moves, whole_person=labels is None)
            self._learn(gallery, decisions, progress)
        return name

    def confirm_photos(self, *labels: str | Iterable[str], name: str | None = None) -> int:
        """Mark photos as rightly labelled, so that they are never `suspects`. Returns their count.

        `name` says whose they are. With no labels, it means all of that person's.
        """
        with self._changing:
            if name is not None and not labels:
                rows = rows_of_people(self.gallery, [name])
            else:
                rows = rows_of_photos(self.gallery, texts(labels), name)
            self._confirm(self.gallery.keys[row] for row in rows)
        return len(rows)

    def _confirm(self, photos: Iterable[PhotoKey]) -> State:
        if (decisions := self.state.decisions.after_confirming(photos)) != self.state.decisions:
            self.state = dataclasses.replace(self.state, decisions=decisions)
        return self.state

    def restore(self, state: State) -> None:
        """Undo the changes since `state` was this model's `state`."""
        with self._changing:
            self.state, self.intake = state, None

    def _forget(self, rows: set[int], progress: Progress) -> int:
        if rows:
            staying = [row for row in range(len(self.gallery)) if row not in rows]
            decisions = self.state.decisions.after_removing(self.gallery, rows)
            self._learn(self.gallery.subset(staying), decisions, progress)
        return len(rows)

    def _learn(
        self,
        gallery: Gallery,
        decisions: Decisions,
        progress: Progress,
        described: Described | None = None,
    ) -> None:
        if gallery is self.gallery:
            return
        if gallery.has_crops:
            state = learn(
                gallery, self.settings, progress, previous=self.state, described=described
            )
        else:
            state = with_names(self.state, gallery)
        self.state, self.intake = dataclasses.replace(state, decisions=decisions), None

    def pixel_space(self, components: int = 100) -> Subspace:
        """The mean face and the eigenfaces, as flat rows of `settings.size` pixels.

        For classic and fisher this is the PCA that matching uses, whatever `components` says.
        Robust matches on features, so for it they are worked out now from the crops.
        """
        return projection.pixel_space(self.state, components)

    def project(self, image: ImageInput) -> np.ndarray:
        """The coordinates (k,) of the most prominent face in `pixel_space()`."""
        return projection.project(self.state, image)

    def reconstruct(self, image: ImageInput, k: int | None = None) -> np.ndarray:
        """That face (height, width) in grey levels, rebuilt from the first k eigenfaces, or all."""
        return projection.reconstruct(self.state, image, k)

    def info(self) -> dict[str, Any]:
        """The facts that `eigenfaces info --json` prints."""
        state = self.state
        space = state.matcher.space if state.matcher else None
        has_variance = space is not None and space.total_variance > 0
        return {
            "method": state.settings.method,
            "size": state.settings.size,
            "detect": state.settings.detect,
            "photos": len(state.gallery),
            "people": dict(Counter(state.gallery.names)),
            "components": len(space.variances) if space else 0,
            "variance_kept": min(float(space.variances.sum()) / space.total_variance, 1.0)
            if space and has_variance
            else None,
            "false_accept": state.settings.false_accept,
            "threshold": state.threshold if state.threshold < np.inf else None,
            "verify_threshold": state.verify_threshold,
            "estimate": asdict(state.estimate),
            "suspects": [asdict(suspect) for suspect in state.suspects],
            "namesakes": state.namesakes,
            "mixed": state.mixed,
            "has_crops": state.gallery.has_crops,
            "lanczos": bool(space and space.lanczos),
            **state.made_by,
        }

    def save(self, path: FilePath, *, replace: bool = False) -> list[str]:
        """Write one file, whole or not at all, that only its owner can read.

        Unless told to `replace` it, this refuses to lose or undo what was added, removed or renamed
        in another model there, and takes over what was confirmed. Returns the people who went with
        that model.
        """
        file = os.path.realpath(path)
        with locked(path):  # so that nothing is added between the check and the save
            state, gone = self.state, list[str]()
            if not replace and self._revisions.get(file) != revision_of(path):
                with self._changing:
                    gone, confirmed = succession(path, self.state, self.intake)
                    state = self._confirm(confirmed)
            write_state(state, path)
            self._revisions[file] = revision_of(path)
        return gone

    def __repr__(self) -> str:
        return (
            f"<eigenfaces.Model: {self.settings.method}, "
            f"people: {len(self.people)}, photos: {len(self.gallery)}>"
        )

    def _repr_html_(self) -> str:
        return model_html(self.state)

    def __reduce__(self) -> tuple:
        """For `copy` and for process pools, which can take neither a lock nor an open file."""
        return Model, (self.state,)


def train(
    source: Source,
    labels: Iterable[object] | None = None,
    *,
    method: str = "robust",
    size: tuple[int, int] | None = None,
    detect: bool | None = None,
    false_accept: float = 0.01,
    components: int | None = None,
    variance: float | None = None,
    min_eigenvalue: float | None = None,
    name: str | None = None,
    names_from: str = "auto",
    progress: Progress = no_progress,
) -> Model:
    """Learn the people of a SOURCE (a folder or a list), or of images with their `labels`.

    The settings are those of ``eigenfaces train``. `Model.intake` tells which files were skipped.
    """
    model = Model.empty(
        method=method,
        size=size,
        detect=True if detect is None and names_from == "tags" else detect,
        false_accept=false_accept,
        components=components,
        variance=variance,
        min_eigenvalue=min_eigenvalue,
    )
    stills_of = partial(_stills_of, model.state, progress)
    gallery, intake, described = with_photos(
        model.state,
        source,
        labels,
        progress,
        stills_of=stills_of,
        name=name,
        names_from=names_from,
        added=False,
    )
    model._learn(gallery, Decisions(), progress, described)
    model.intake = intake
    return model


def _stills_of(
    state: State, progress: Progress, clip: FilePath, name: str, **part: Any
) -> Iterable[tuple[float, np.ndarray]]:
    return varied_frames(clip, state=state, name=name, progress=progress, **part)


def load(path: FilePath) -> Model:
    """Open a saved model. Its crops are read when they are first needed."""
    revision = revision_of(path)  # taken first, so that a save in between is noticed
    model = Model(read_state(path))
    model._revisions[os.path.realpath(path)] = revision
    return model


@contextmanager
def editing(path: FilePath, *, create: bool = False) -> Iterator[Model]:
    """Open a model, change it and save it, while other writers wait: no change is lost.

    With `create`, a model that does not exist yet starts empty. An error leaves the file alone.
    """
    with locked(path):
        model = Model.empty() if create and not os.path.exists(path) else load(path)
        before = model.state
        yield model
        if model.state is not before:
            model.save(path)


def repair(path: FilePath, progress: Progress = no_progress) -> Model:
    """Learn a damaged model again from the faces and names in it, and save it."""
    with locked(path):
        model = Model(relearned(read_enrolment(path), progress))
        model.save(path, replace=True)
    return model


def import_opencv(
    path: FilePath,
    size: tuple[int, int],
    *,
    threshold: float | None = None,
    false_accept: float = 0.01,
) -> Model:
    """A classic model with OpenCV's nearest labels and distances, but without crops.

    `size` is the width and height of the training images, which the file does not record. The
    threshold is the one given, or else the file's, or else is set for `false_accept`.
    """
    return Model(read_opencv(path, size, threshold, false_accept))


def export_opencv(
    model: Model, path: FilePath, *, threshold: float | None = None
) -> dict[int, str]:
    """Write a classic model as YAML or XML, for its owner only. Returns each label's person.

    OpenCV gets the `threshold` given, or else the one that the model was imported with.
    """
    return write_opencv(model.state, path, threshold)
