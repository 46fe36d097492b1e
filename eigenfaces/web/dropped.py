"""Which of the files that a user dropped are photos, and of whom, by the commands' rules.

The browser sends each file's path and its first bytes. No path is opened.
"""

import base64
import json
from collections.abc import Sequence
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from eigenfaces.decoding.formats import check_count, format_of, not_a_photo, other_kind
from eigenfaces.errors import InputError
from eigenfaces.sources.file_names import UnclearNames
from eigenfaces.sources.folders import is_system_name
from eigenfaces.sources.marks import ANNOTATED, DRAWN
from eigenfaces.sources.names import one_spelling
from eigenfaces.sources.naming import NAMES_FROM, Parts, clean_text, name_photos
from eigenfaces.sources.sidecars import is_sidecar
from eigenfaces.web.uploads import body_of

_RULES = [rule for rule in NAMES_FROM if rule != "tags"]  # a path and a head hold no tags


class File(NamedTuple):
    number: int  # its place in the request
    parts: Parts
    head: bytes


async def sort_files(request: Request) -> Response:
    names_from = request.query_params.get("names_from")
    if names_from not in (None, *_RULES):
        raise InputError(f"names_from is one of {', '.join(_RULES)}, not {names_from!r}")
    async with body_of(request) as body:
        return JSONResponse(await run_in_threadpool(_sorted, request, body, names_from))


def _sorted(request: Request, body: bytes, names_from: str | None) -> object:
    files = [file for file in _parse(body) if not _is_passed_over(file.parts)]
    reasons = {file.number: _why_not_a_photo(file) for file in files}
    photos = [file for file in files if not reasons[file.number]]
    check_count("the folder", len(photos))
    names, unclear = {}, None
    if names_from and photos:
        try:
            people = _people([photo.parts for photo in photos], names_from)
        except UnclearNames as error:
            unclear = str(error).rpartition("; ")[0]  # the remedy is one for the command line
        else:
            named = {file.number: who for file, who in zip(photos, people, strict=True) if who}
            enrolled = request.app.state.served.current().model.people
            names = dict(zip(named, one_spelling([*named.values()], enrolled), strict=True))
    records = [
        {"index": number, "name": names.get(number), "skipped": reason or None}
        for number, reason in reasons.items()
    ]
    return {"files": records, "unclear": unclear}


def _parse(body: bytes) -> list[File]:
    try:
        return [
            File(number, tuple(clean_text(each["path"]).split("/")), base64.b64decode(each["head"]))
            for number, each in enumerate(json.loads(body))
        ]
    except AttributeError, LookupError, RecursionError, TypeError, ValueError:
        raise InputError("send a JSON list of {path, head}, with each head in base64") from None


def _is_passed_over(parts: Parts) -> bool:
    return any(map(is_system_name, parts)) or is_sidecar(parts[-1])


def _why_not_a_photo(file: File) -> str:
    if not file.head:
        return "the file is empty"
    if kind := other_kind(file.head, file.parts[-1]):
        return not_a_photo(kind)
    if any(mark.encode() in file.head for mark in (ANNOTATED, DRAWN)):
        return "a picture that eigenfaces drew, not a photo"
    return "" if format_of(file.head) else "not an image"


def _people(photos: Sequence[Parts], names_from: str) -> list[str]:
    """One folder is the source, as if it were given to `add`. Several lie in one."""
    root = photos[0][0]
    if any(len(parts) == 1 or parts[0] != root for parts in photos):
        return name_photos(photos, "", names_from)
    try:
        return name_photos([parts[1:] for parts in photos], root, names_from)
    except UnclearNames:
        if any(len(parts) > 2 for parts in photos):
            raise
        return name_photos(photos, "", names_from)  # it may be one person's own folder


ROUTES = [Route("/api/files", sort_files, methods=["POST"])]
