"""Keep other web sites out, faces out of caches, and uploads within a limit."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 640 * 2**20  # 100 megapixels of uncompressed 16-bit colour are 572 MiB

_OUR_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """ASGI middleware through which every request passes."""

    def __init__(self, app: ASGIApp, max_bytes: int) -> None:
        self.app = app
        self.max_bytes = max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_counting() -> Message:  # a chunked body states no length
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(received)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        try:
            _check_sender(headers, scope["path"])
            self._check_size(int(headers.get("content-length", 0)))
        except HTTPException as error:
            refusal = JSONResponse({"error": error.detail}, error.status_code)
            await refusal(scope, receive, send_with_headers)
        else:
            await self.app(scope, receive_counting, send_with_headers)

    def _check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise HTTPException(
                413, f"past the upload limit of {self.max_bytes >> 20} MiB; send less at a time"
            )


def _check_sender(headers: Headers, path: str) -> None:
    # A site can point its own name at 127.0.0.1. The port is free, so that a tunnel works.
    host = headers.get("host", "").lower()
    if host.partition(":")[0] not in _OUR_HOSTS:
        raise HTTPException(403, "this server answers only as 127.0.0.1 or localhost")
    # An <img> on another site sends no Origin. A link from one may open the page, and no more.
    from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if headers.get("origin") not in (None, f"http://{host}") or (from_elsewhere and path != "/"):
        raise HTTPException(403, "this server answers only its own page, not another site")
