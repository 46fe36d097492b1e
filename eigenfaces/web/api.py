"""The routes that only ask. Library calls run in threads, so a slow one holds up no other."""

import math
import os
from itertools import groupby

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from eigenfaces.decoding.decode import decode_colour, upright_size
from eigenfaces.model import Model
from eigenfaces.recognition.wording import explain
from eigenfaces.records import Face
from eigenfaces.system.printable import printable
from eigenfaces.web import encoding
from eigenfaces.web.parameters import flag, optional, required
from eigenfaces.web.uploads import with_image

MOST_COMPONENTS = 100
MOST_COMPONENT_VALUES = 2**23  # very large crops send fewer components
NEAR_MISS = 1.1  # of the threshold; about one step of the z-score short of a name


def describe_model(request: Request) -> Response:
    served = request.app.state.served
    model, revision = served.current()
    about_server = {
        "file": printable(os.path.basename(served.path)),
        "revision": revision,
        "max_upload_bytes": request.app.state.max_upload_bytes,
    }
    return JSONResponse(model.info() | about_server)


@with_image
def identify(request: Request, image: bytes) -> object:
    options = optional(request, top=int, threshold=float, min_face=int)
    label = {"image": request.query_params.get("label", "upload")}
    explained = flag(request, "explain")
    return [
        face.to_json() | label | (_explanation(face) if explained else {})
        for face in _model(request).identify(image, **options)
    ]


@with_image
def track(request: Request, frame: bytes) -> object:
    camera, explained = required(request, "camera"), flag(request, "explain")
    records = []
    for each in request.app.state.cameras.see(camera, frame, _model(request).state):
        records.append(each.face.to_json() | {"image": camera, "visit": each.id})
        if explained:
            score = each.crop.score if math.isfinite(each.crop.score) else None
            records[-1] |= _explanation(each.face, in_video=True) | {"score": score}
    return records


def _explanation(face: Face, in_video: bool = False) -> dict[str, object]:
    limit = NEAR_MISS * (face.threshold or 0)
    is_near = face.verdict == "unknown" and face.distance is not None and face.distance < limit
    return {"reason": explain(face, in_video), "near_miss": is_near}


@with_image
def cut_crops(request: Request, image: bytes) -> object:
    crops = _model(request).crops(image, **optional(request, min_face=int))
    return [{"box": crop.box, "picture": encoding.png_url(crop.pixels)} for crop in crops]


@with_image
def choose_face(request: Request, image: bytes) -> object:
    return {"face": _model(request).choose_face(image, request.query_params.get("name", ""))}


@with_image
def preview(request: Request, image: bytes) -> object:
    # Browsers cannot show HEIC, TIFF or PGM, and do not all obey EXIF as the boxes do.
    side = min(optional(request, side=int).get("side", math.inf), encoding.PREVIEW_SIDE)
    pixels = decode_colour(image, shortest_side=side)
    return {"size": upright_size(image), "picture": encoding.preview_url(pixels, side)}


def spell_name(request: Request) -> Response:
    return JSONResponse({"name": _model(request).enrolled_as(required(request, "name"))})


def list_people(request: Request) -> Response:
    gallery = _model(request).gallery
    photos = groupby(zip(gallery.names, gallery.examples, strict=True), key=lambda photo: photo[0])
    return JSONResponse(
        [{"name": name, "examples": [example for _, example in own]} for name, own in photos]
    )


def show_photo(request: Request) -> Response:
    gallery = _model(request).gallery
    try:
        row = gallery.index_of(required(request, "name"), required(request, "example"))
    except KeyError:
        raise HTTPException(404, "the gallery has no such photo") from None
    return Response(encoding.png(gallery.crops[row]), media_type="image/png")


async def describe_space(request: Request) -> Response:
    async with request.app.state.pixels.spending(math.inf):  # this may be a PCA of every crop
        return await run_in_threadpool(_describe_space, request)


def _describe_space(request: Request) -> Response:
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


ROUTES = [
    Route("/api/identify", identify, methods=["POST"]),
    Route("/api/track", track, methods=["POST"]),
    Route("/api/crops", cut_crops, methods=["POST"]),
    Route("/api/choice", choose_face, methods=["POST"]),
    Route("/api/preview", preview, methods=["POST"]),
    Route("/api/model", describe_model),
    Route("/api/name", spell_name),
    Route("/api/people", list_people),
    Route("/api/photo", show_photo),
    Route("/api/space", describe_space),
]
