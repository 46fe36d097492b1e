"""Keep other accounts and web sites out, faces out of caches, and requests within limits."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 640 * 2**20  # 100 megapixels of uncompressed 16-bit colour are 572 MiB
MAX_REQUESTS = 500  # under way or waiting; each that waits holds up to 0.3 MB of its body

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

    def __init__(self, app: ASGIApp, token: str, max_bytes: int) -> None:
        self.app = app
        self.token = token
        self.max_bytes = max_bytes
        self.under_way = 0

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

        request = Request(scope)
        self.under_way += 1
        try:
            _check_sender(request.headers, scope["path"])
            if scope["path"].startswith("/api/"):  # the page itself holds nothing private
                self._check_token(request)
            self._check_size(int(request.headers.get("content-length", 0)))
            if self.under_way > MAX_REQUESTS:
                raise HTTPException(503, f"{MAX_REQUESTS} requests are waiting; try again later")
        except HTTPException as error:
            refusal = JSONResponse({"error": error.detail}, error.status_code, error.headers)
            await refusal(scope, receive, send_with_headers)
        else:
            await self.app(scope, receive_counting, send_with_headers)
        finally:
            self.under_way -= 1

    def _check_token(self, request: Request) -> None:
        """Never from a cookie, which a browser would also send to every other port."""
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":  # an <img> can send no header
            given = request.query_params.get("token", "") if request.method == "GET" else ""
        if not secrets.compare_digest(given.encode(), self.token.encode()):
            raise HTTPException(
                401,
                "the token is missing or wrong; open the address that `eigenfaces serve` printed, "
                "or send its token as `Authorization: Bearer TOKEN`",
                {"WWW-Authenticate": "Bearer"},
            )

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
