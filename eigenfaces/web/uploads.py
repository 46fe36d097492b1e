"""Requests that bring images. One that waits its turn is left unread, and so takes no memory."""

import io
import math
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import wraps

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from eigenfaces.decoding.decode import upright_size
from eigenfaces.errors import InputError, UnreadableImageError

BYTES_AT_ONCE = 160 * 2**20
PIXELS_AT_ONCE = 26 * 10**6  # two photos from a phone; decoding takes up to 12 bytes a pixel
MAX_PHOTOS = 1000  # in one form
_LEAST_PIXELS = PIXELS_AT_ONCE // 8  # the search for faces needs room, however small the image


def with_image(answer: Callable[[Request, bytes], object]) -> Callable:
    """Make an endpoint of a function from the request's body to JSON."""

    @wraps(answer)
    async def endpoint(request: Request) -> Response:
        if _is_form(request):
            raise HTTPException(415, "send the image itself as the body (curl --data-binary @FILE)")
        async with body_of(request) as image:
            pixels = await run_in_threadpool(_count_pixels, image)
            async with request.app.state.pixels.spending(max(pixels, _LEAST_PIXELS)):
                return JSONResponse(await run_in_threadpool(answer, request, image))

    return endpoint


@asynccontextmanager
async def body_of(request: Request) -> AsyncIterator[bytes]:
    async with _room_for_body(request):
        body = io.BytesIO()  # `request.body()` would hold it twice
        async for chunk in request.stream():
            body.write(chunk)
        yield body.getvalue()


@asynccontextmanager
async def form_of(request: Request) -> AsyncIterator[FormData]:
    """The request's multipart form. It is empty if the body is something else."""
    if not _is_form(request):
        yield FormData()
        return
    async with _room_for_body(request):
        parser = MultiPartParser(
            request.headers, request.stream(), max_files=MAX_PHOTOS, max_fields=2 * MAX_PHOTOS
        )
        # In memory: on the disk, each photo would hold one of the few files that may be open.
        parser.spool_max_size = request.app.state.max_upload_bytes
        try:
            form = await parser.parse()
        except MultiPartException as error:
            raise InputError(error.message) from error
        yield form


def _is_form(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/")


def _room_for_body(request: Request) -> AbstractAsyncContextManager[None]:
    # A chunked body states no length, so it may be of any.
    length = float(request.headers.get("content-length", math.inf))
    return request.app.state.bytes.spending(length)


def _count_pixels(image: bytes) -> int:
    try:
        return math.prod(upright_size(image))
    except UnreadableImageError:
        return 0  # reported when it is decoded
