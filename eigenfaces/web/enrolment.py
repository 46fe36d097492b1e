"""The routes that learn the photos of a form."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eigenfaces.errors import InputError
from eigenfaces.faces.duplicates import RESAVED, duplicates_in, miniatures
from eigenfaces.model import Model
from eigenfaces.training.intake import Intake, NoUsablePhotoError
from eigenfaces.web import parameters
from eigenfaces.web.edits import UNDO, edit
from eigenfaces.web.uploads import form_of


class Upload(NamedTuple):
    image: bytes
    file: str
    name: str
    face: int | None


async def enrol_person(request: Request) -> Response:
    parameters.refuse_others(request.query_params, [UNDO])
    async with request.app.state.changing, form_of(request) as form:
        parameters.refuse_others(form, ["name"], repeated=["photo", "face"])
        uploads = _uploads(form, form.getlist("name") * len(form.getlist("photo")))
        return await edit(request, lambda model: _summary(_add(model, uploads)))


async def enrol_photos(request: Request) -> Response:
    parameters.refuse_others(request.query_params, ["move", UNDO])
    move = parameters.flag(request, "move")
    async with request.app.state.changing, form_of(request) as form:
        parameters.refuse_others(form, repeated=["name", "photo", "face"])
        uploads = _uploads(form, form.getlist("name"))
        return await edit(request, lambda model: _outcomes(model, uploads, move))


def _uploads(form: FormData, names: Sequence[object]) -> list[Upload]:
    given = form.getlist("photo")
    files = [each for each in given if isinstance(each, UploadFile)]
    texts = [name for name in names if isinstance(name, str)]
    if not texts or not files or files != given:
        raise InputError("send a form with a field `name` and one or more files `photo`")
    if len(texts) != len(files):
        raise InputError("send a `name` for each photo")
    faces = [_face(text) for text in form.getlist("face")] or [None] * len(files)
    if len(faces) != len(files):
        raise InputError("send a `face` for each photo, empty where it is to be chosen, or none")
    return [
        Upload(_take(file), file.filename or "photo", name, face)
        for file, name, face in zip(files, texts, faces, strict=True)
    ]


def _face(text: object) -> int | None:
    return parameters.parsed("face", str(text), int) if text else None


def _take(upload: UploadFile) -> bytes:
    """Close each as it is read, in the thread that filled it, so the next reuses its memory."""
    with upload.file:
        return upload.file.read()


def _add(model: Model, uploads: Sequence[Upload]) -> Intake:
    images, files, names, faces = zip(*uploads, strict=True)
    return model.add(images, names, file_names=files, face=faces)


def _summary(intake: Intake) -> dict:
    skipped = [{"file": each.path, "reason": each.reason} for each in intake.photos if each.reason]
    return {"name": intake.photos[0].name, "learned": intake.learned, "skipped": skipped}


def _outcomes(model: Model, uploads: list[Upload], move: bool) -> dict:
    outcomes = _move_misfiled(model, uploads) if move and model.people else {}
    if rest := [at for at in range(len(uploads)) if at not in outcomes]:
        try:
            intake = _add(model, [uploads[at] for at in rest])
        except NoUsablePhotoError as error:
            intake = error.intake
        for at, photo in zip(rest, intake.photos, strict=True):
            outcomes[at] = _outcome(photo.name, skipped=photo.reason, resembles=photo.resembles)
    return {"photos": [outcomes[at] for at in range(len(uploads))]}


def _outcome(name: str, **remarks: str | None) -> dict[str, str]:
    return {"name": name} | {key: remark for key, remark in remarks.items() if remark}


def _move_misfiled(model: Model, uploads: list[Upload]) -> dict[int, dict[str, str]]:
    """Move the faces that are enrolled under other names, and give those uploads' outcomes."""
    moves: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for at, row in _misfiled(model, uploads).items():
        moves[model.gallery.names[row], uploads[at].name][at] = model.gallery.examples[row]
    outcomes: dict[int, dict[str, str]] = {}
    for (old, new), examples in moves.items():
        name = model.rename(old, new, photos=examples.values())
        outcomes |= dict.fromkeys(examples, _outcome(name, moved_from=old))
    return outcomes


def _misfiled(model: Model, uploads: list[Upload]) -> dict[int, int]:
    """For each upload whose face is another person's photo, that photo's row in the gallery."""
    gallery, framing = model.gallery, model.state.framing
    enrolled, names = miniatures(gallery.crops, framing), np.array(gallery.names)
    found = {}
    for at, (image, file, name, face) in enumerate(uploads):
        if face is None:
            raise InputError(f"{file}: to move a face, send its number as `face`")
        others = np.flatnonzero(names != (model.enrolled_as(name) or ""))
        for crop in model.crops(image)[face - 1 : face]:
            small = np.concatenate([enrolled, miniatures(crop.pixels[None], framing)])
            for copy in duplicates_in(small, [(np.array([len(gallery)]), others)]).values():
                if copy.difference < RESAVED:
                    found[at] = copy.original
    return found


ROUTES = [
    Route("/api/people", enrol_person, methods=["POST"]),
    Route("/api/photos", enrol_photos, methods=["POST"]),
]
