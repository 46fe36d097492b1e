"""A network camera's address, and how its password stays out of sight."""

import os
import re
from typing import TypeGuard
from urllib.parse import quote

from eigenfaces.errors import InputError

PASSWORD_VARIABLE, PLACEHOLDER = "EIGENFACES_PASSWORD", "{password}"
_SCHEMES = ("rtsp", "http")
# With no @ after the host, which might be the end of a password that holds a slash.
_SERVER = re.compile(r"(?:[^/?#]*@)?((?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?)(?:[/?][^@]*)?")


def is_address(video: object) -> TypeGuard[str]:
    return isinstance(video, str) and "://" in video and not os.path.exists(video)


def without_secrets(address: str) -> str:
    """The scheme and the server alone: some cameras take a password in the path or the query."""
    scheme, _, rest = address.partition("://")
    server = _SERVER.fullmatch(rest)
    return f"{scheme}://{server[1] if server else '...'}"


def address_to_open(address: str) -> str:
    """With the password from the environment in its place."""
    scheme, _, rest = address.partition("://")
    shown = without_secrets(address)
    if scheme.lower() not in _SCHEMES:
        raise InputError(f"{shown}: not opened; give an rtsp:// or http:// address, or a file")
    if not _SERVER.fullmatch(rest) or not address.isprintable():
        raise InputError(
            f"{shown}: not a valid address; if its password holds a sign such as / or #, "
            f"write {PLACEHOLDER} in its place and set {PASSWORD_VARIABLE}"
        )
    if PLACEHOLDER in rest:
        if PASSWORD_VARIABLE not in os.environ:
            raise InputError(f"{shown}: has {PLACEHOLDER} in it; set {PASSWORD_VARIABLE}")
        rest = rest.replace(PLACEHOLDER, quote(os.fsencode(os.environ[PASSWORD_VARIABLE]), safe=""))
    return f"{scheme.lower()}://{rest}"
