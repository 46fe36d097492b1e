"""The routes under /api. Library calls run in threads, so a slow one holds up no other."""

import os
import re
from collections.abc import Callable
from functools import wraps
from itertools import groupby
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from eigenfaces.decoding.decode import decode_colour
from eigenfaces.errors import InputError
from eigenfaces.model import Model, editing
from eigenfaces.sources.listing import clean_name
from eigenfaces.system.printable import printable
from eigenfaces.web import encoding

MAX_PHOTOS = 1000  # in one enrolment
MOST_COMPONENTS = 100
MOST_COMPONENT_VALUES = 2**23  # very large crops send fewer components


def describe_model(request: Request) -> Response:
    served = request.app.state.served
    model, revision = served.current()
    about_server = {
        "file": printable(os.path.basename(served.path)),
        "revision": revision,
        "max_upload_bytes": request.app.state.max_upload_bytes,
    }
    return JSONResponse(model.info() | about_server)


def _with_image(answer: Callable[[Request, bytes], object]) -> Callable:
    """Make an endpoint of a function from the request's body to JSON."""

    @wraps(answer)
    async def endpoint(request: Request) -> Response:
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(415, "send the image itself as the body (curl --data-binary @FILE)")
        return JSONResponse(await run_in_threadpool(answer, request, await request.body()))

    return endpoint


@_with_image
def identify(request: Request, image: bytes) -> object:
    options = _numbers(request, top=int, threshold=float, min_face=int)
    label = {"image": request.query_params.get("label", "upload")}
    return [face.to_json() | label for face in _model(request).identify(image, **options)]


@_with_image
def cut_crops(request: Request, image: bytes) -> object:
    crops = _model(request).crops(image, **_numbers(request, min_face=int))
    return [{"box": crop.box, "picture": encoding.png_url(crop.pixels)} for crop in crops]


@_with_image
def preview(request: Request, image: bytes) -> object:
    # Browsers cannot show HEIC, TIFF or PGM, and do not all obey EXIF as the boxes do.
    pixels = decode_colour(image)
    return {"size": pixels.shape[1::-1], "picture": encoding.preview_url(pixels)}


def list_people(request: Request) -> Response:
    gallery = _model(request).gallery
    photos = groupby(zip(gallery.names, gallery.examples, strict=True), key=lambda photo: photo[0])
    return JSONResponse(
        [{"name": name, "examples": [example for _, example in own]} for name, own in photos]
    )


def show_photo(request: Request) -> Response:
    gallery = _model(request).gallery
    try:
        row = gallery.index_of(_required(request, "name"), _required(request, "example"))
    except KeyError:
        raise HTTPException(404, "the gallery has no such photo") from None
    return Response(encoding.png(gallery.crops[row]), media_type="image/png")


async def enrol(request: Request) -> Response:
    async with request.form(max_files=MAX_PHOTOS) as form:
        name = form.get("name")
        uploads = [each for each in form.getlist("photo") if isinstance(each, UploadFile)]
        if not isinstance(name, str) or not uploads:
            raise InputError("send a form with a field `name` and one or more files `photo`")
        photos = [(upload.filename or "photo", await upload.read()) for upload in uploads]
    path = request.app.state.served.path
    return JSONResponse(await run_in_threadpool(_add, path, clean_name(name), photos))


def _add(path: str, name: str, photos: list[tuple[str, bytes]]) -> dict[str, Any]:
    # The library knows photos that have no path by their number. The user knows their file names.
    files = {f"{name}/image {number}": file for number, (file, _) in enumerate(photos, 1)}
    try:
        with editing(path, create=True) as model:
            intake = model.add([content for _, content in photos], name=name)
    except InputError as error:
        for label, file in files.items():
            if str(error).startswith(f"{label}: "):
                raise InputError(file + _plain(str(error).removeprefix(label))) from error
        raise
    skipped = [
        {"file": files.get(label, label), "reason": _plain(why)} for label, why in intake.skipped
    ]
    return {"name": name, "learned": intake.learned, "skipped": skipped}


def _plain(reason: str) -> str:
    """Without the advice in brackets about an option, which the page does not have."""
    return re.sub(r" \(--[^)]*\)", "", reason)


def remove(request: Request) -> Response:
    name = clean_name(_required(request, "name"))
    with editing(request.app.state.served.path, create=True) as model:
        if name not in model.people:
            raise HTTPException(404, f"nobody is enrolled as {name!r}")
        removed = model.remove(name)
    return JSONResponse({"name": name, "removed": removed})


def describe_space(request: Request) -> Response:
    model = _model(request)
    space = model.pixel_space(MOST_COMPONENTS)
    k = min(MOST_COMPONENTS, MOST_COMPONENT_VALUES // len(space.mean))
    return JSONResponse(
        {
            "size": model.settings.size,
            "mean": encoding.floats(space.mean),
            "components": encoding.floats(space.components[:k]),
            "variances": space.variances[:k].tolist(),
            "total_variance": float(space.total_variance),
            "names": model.gallery.names,
            "examples": model.gallery.examples,
            "points": space.scores[:, :2].astype(float).round(2).tolist(),
        }
    )


def _model(request: Request) -> Model:
    return request.app.state.served.current().model


def _required(request: Request, parameter: str) -> str:
    if parameter not in request.query_params:
        raise InputError(f"the parameter `{parameter}` is missing")
    return request.query_params[parameter]


def _numbers(request: Request, **kinds: type) -> dict[str, Any]:
    """Those of the named query parameters that were given, each as its kind of number."""
    numbers = {}
    for name in kinds.keys() & request.query_params.keys():
        text = request.query_params[name]
        try:
            numbers[name] = kinds[name](text)
        except ValueError:
            what = "a whole number" if kinds[name] is int else "a number"
            raise InputError(f"{name} must be {what}, not {text!r}") from None
    return numbers


ROUTES = [
    Route("/api/identify", identify, methods=["POST"]),
    Route("/api/crops", cut_crops, methods=["POST"]),
    Route("/api/preview", preview, methods=["POST"]),
    Route("/api/model", describe_model),
    Route("/api/people", list_people),
    Route("/api/people", enrol, methods=["POST"]),
    Route("/api/people", remove, methods=["DELETE"]),
    Route("/api/photo", show_photo),
    Route("/api/space", describe_space),
]
