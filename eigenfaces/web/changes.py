"""The routes that change the model: one at a time, through the file, as the commands do."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from eigenfaces.errors import InputError
from eigenfaces.model import Model, editing
from eigenfaces.sources.listing import clean_name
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
        parameters.refuse_others(form, ["name"], repeated=["photo"])
        name, given = form.get("name"), form.getlist("photo")
        uploads = [each for each in given if isinstance(each, UploadFile)]
        if not isinstance(name, str) or not uploads or uploads != given:
            raise InputError("send a form with a field `name` and one or more files `photo`")
        return await _edit(request, _add, clean_name(name), uploads)


def _add(model: Model, name: str, uploads: list[UploadFile]) -> dict[str, Any]:
    files = {f"{name}/image {n}": each.filename or "photo" for n, each in enumerate(uploads, 1)}
    try:
        intake = model.add([_take(upload) for upload in uploads], name=name)
    except InputError as error:
        for label, file in files.items():
            if str(error).startswith(f"{label}: "):
                raise InputError(file + _plain(str(error).removeprefix(label))) from error
        raise
    skipped = [
        {"file": files.get(label, label), "reason": _plain(why)} for label, why in intake.skipped
    ]
    return {"name": name, "learned": intake.learned, "skipped": skipped}


def _take(upload: UploadFile) -> bytes:
    with upload.file:  # closed at once, so that the photos are not all held twice
        return upload.file.read()


def _plain(reason: str) -> str:
    """Without the advice in brackets about an option, which the page does not have."""
    return re.sub(r" \(--[^)]*\)", "", reason)


@_with_query("name")
def remove(model: Model, name: str) -> object:
    name = clean_name(name)
    if name not in model.people:
        raise HTTPException(404, f"nobody is enrolled as {name!r}")
    return {"name": name, "removed": model.remove(name)}


ROUTES = [
    Route("/api/people", enrol, methods=["POST"]),
    Route("/api/people", remove, methods=["DELETE"]),
]
