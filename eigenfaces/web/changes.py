"""The routes that change the model: one at a time, through the file, as the commands do."""

from collections.abc import Callable
from functools import wraps

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from eigenfaces.errors import InputError
from eigenfaces.model import Model, editing
from eigenfaces.web import parameters
from eigenfaces.web.uploads import form_of


async def _edit(request: Request, change: Callable[..., object], *arguments: object) -> Response:
    def edit() -> object:
        with editing(request.app.state.served.path, create=True) as model:
            return change(model, *arguments)

    return JSONResponse(await run_in_threadpool(edit))


def _with_query(*names: str) -> Callable:
    """Make an endpoint of a function of the model and these query parameters, and no others."""

    def decorate(change: Callable[..., object]) -> Callable:
        @wraps(change)
        async def endpoint(request: Request) -> Response:
            parameters.refuse_others(request.query_params, names)
            values = [parameters.required(request, name) for name in names]
            if await anext(request.stream()):
                raise InputError("this request takes no body; put its parameters in the address")
            async with request.app.state.changing:
                return await _edit(request, change, *values)

        return endpoint

    return decorate


async def enrol(request: Request) -> Response:
    parameters.refuse_others(request.query_params)
    async with request.app.state.changing, form_of(request) as form:
        parameters.refuse_others(form, ["name"], repeated=["photo", "face"])
        name, given = form.get("name"), form.getlist("photo")
        uploads = [each for each in given if isinstance(each, UploadFile)]
        if not isinstance(name, str) or not uploads or uploads != given:
            raise InputError("send a form with a field `name` and one or more files `photo`")
        faces = [_face(text) for text in form.getlist("face")] or [None] * len(uploads)
        if len(faces) != len(uploads):
            raise InputError(
                "send a `face` for each photo, empty where it is to be chosen, or none"
            )
        files = [upload.filename or "photo" for upload in uploads]
        return await _edit(request, _add, name, list(map(_take, uploads)), files, faces)


def _face(text: object) -> int | None:
    return parameters.number("face", str(text), int) if text else None


def _add(
    model: Model, name: str, images: list[bytes], files: list[str], faces: list[int | None]
) -> object:
    intake = model.add(images, name=name, file_names=files, face=faces)
    skipped = [{"file": each.path, "reason": each.reason} for each in intake.photos if each.reason]
    return {"name": intake.photos[0].name, "learned": intake.learned, "skipped": skipped}


def _take(upload: UploadFile) -> bytes:
    """Close each as it is read, in the thread that filled it, so the next reuses its memory."""
    with upload.file:
        return upload.file.read()


@_with_query("name")
def remove_person(model: Model, name: str) -> object:
    name = _person(model, name)
    return {"name": name, "removed": model.remove(name)}


@_with_query("name", "example")
def remove_photo(model: Model, name: str, example: str) -> object:
    name = _owner(model, name, example)
    return {"name": name, "removed": model.remove_photos(example, name=name)}


@_with_query("name", "example", "to")
def move_photo(model: Model, name: str, example: str, to: str) -> object:
    return {"name": model.rename(_owner(model, name, example), to, photos=[example])}


@_with_query("name", "to")
def rename(model: Model, name: str, to: str) -> object:
    """A slip of the keys must not merge two people, which cannot be undone."""
    name, other = _person(model, name), model.enrolled_as(to)
    if other not in (None, name):
        raise HTTPException(409, f"{other!r} is enrolled already; /api/merge makes the two one")
    return {"name": model.rename(name, to)}


@_with_query("name", "to")
def merge(model: Model, name: str, to: str) -> object:
    return {"name": model.rename(_person(model, name), _person(model, to))}


def _person(model: Model, typed: str) -> str:
    if (name := model.enrolled_as(typed)) is None:
        raise HTTPException(404, f"nobody is enrolled as {typed!r}")
    return name


def _owner(model: Model, typed: str, example: str) -> str:
    name = _person(model, typed)
    if all(photo.example != example for photo in model.photos(name)):
        raise HTTPException(404, f"{name!r} has no photo {example!r}")
    return name


ROUTES = [
    Route("/api/people", enrol, methods=["POST"]),
    Route("/api/people", remove_person, methods=["DELETE"]),
    Route("/api/photo", remove_photo, methods=["DELETE"]),
    Route("/api/move", move_photo, methods=["POST"]),
    Route("/api/rename", rename, methods=["POST"]),
    Route("/api/merge", merge, methods=["POST"]),
]
