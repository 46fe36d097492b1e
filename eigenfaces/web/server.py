"""Listen on this machine's loopback address, and nowhere else."""

import errno
import logging
import os
import re
import secrets
import socket
from urllib.parse import urlencode

import uvicorn
from starlette.types import ASGIApp

from eigenfaces.errors import InputError
from eigenfaces.system.files import cause_of

HOST = "127.0.0.1"
TOKEN_VARIABLE = "EIGENFACES_TOKEN"  # not an option: other accounts can read command lines


def choose_token() -> str:
    """The one that the environment fixes, or else a new one."""
    token = os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError(f"{TOKEN_VARIABLE} must be ASCII letters, digits and signs, with no space")
    return token


def listen(port: int) -> socket.socket:
    """A socket on which browsers can already queue. Port 0 takes any that is free."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = "already in use" if error.errno == errno.EADDRINUSE else cause_of(error)
        raise InputError(
            f"port {port}: {cause}; choose another with --port (0 takes any free one)"
        ) from error
    # asyncio sets this only on sockets of its own making. Without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket, token: str) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/?{urlencode({'token': token})}"


def make_server(app: ASGIApp) -> uvicorn.Server:
    """Start it with ``run([listener])``. It keeps no log of requests, which hold names."""
    logging.getLogger("asyncio").addFilter(_is_worth_telling)
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
    )
    return uvicorn.Server(config)


def _is_worth_telling(record: logging.LogRecord) -> bool:
    """Connections past the limit of open files just wait, but asyncio reports each of its tries."""
    return not record.getMessage().startswith("socket.accept() out of system resource")
