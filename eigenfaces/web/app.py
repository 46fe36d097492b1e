"""The page, the API and the guard as one application, with every error as one line of JSON."""

import asyncio
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from eigenfaces.errors import EigenfacesError, InputError, ModelFileError, UnreadableImageError
from eigenfaces.system.printable import printable
from eigenfaces.web import api, changes, dropped, edits, enrolment, uploads
from eigenfaces.web.budget import Budget
from eigenfaces.web.cameras import Cameras
from eigenfaces.web.guard import MAX_UPLOAD_BYTES, Guard
from eigenfaces.web.served import ServedModel

ROUTES = api.ROUTES + dropped.ROUTES + enrolment.ROUTES + changes.ROUTES + edits.ROUTES

_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def create_app(
    served: ServedModel, token: str, max_upload_bytes: int = MAX_UPLOAD_BYTES
) -> Starlette:
    files = Path(__file__).with_name("static").iterdir()
    app = Starlette(
        routes=ROUTES + [_route_to(file) for file in files if file.suffix in _MEDIA_TYPES],
        middleware=[Middleware(Guard, token=token, max_bytes=max_upload_bytes)],
        exception_handlers=dict.fromkeys(
            (HTTPException, EigenfacesError, ClientDisconnect, Exception), _report
        ),
    )
    app.state.served = served
    app.state.max_upload_bytes = max_upload_bytes
    app.state.cameras = Cameras()
    app.state.bytes = Budget(uploads.BYTES_AT_ONCE)
    app.state.pixels = Budget(uploads.PIXELS_AT_ONCE)
    app.state.changing = asyncio.Lock()  # changes that waited for the file would each hold a thread
    app.state.undoable = {}  # the difference that each change made, by its key
    return app


def _route_to(file: Path) -> Route:
    """Read now, so that no request ever leads to a path."""
    content = file.read_bytes()

    async def endpoint(request: Request) -> Response:
        return Response(content, media_type=_MEDIA_TYPES[file.suffix])

    return Route("/" + file.name.removesuffix("index.html"), endpoint)


async def _report(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            status, message = error.status_code, error.detail
        case UnreadableImageError():
            status, message = 400, error.reason
        case InputError() if not isinstance(error, ModelFileError):
            status, message = 400, str(error)
        case EigenfacesError():
            status, message = 500, str(error)
        case _:
            status, message = 500, f"the server failed ({error!r}); its terminal says more"
    return JSONResponse({"error": printable(message)}, status)
