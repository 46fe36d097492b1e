"""What our HTML pages share. Each is one file that loads nothing and runs no script."""

import base64
import io
import mimetypes
import os
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

import jinja2
import numpy as np
from PIL import Image

from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath, atomic_write, check_output
from eigenfaces.system.printable import printable

_FACE_BOUNDS = (112, 112)


def check_page_path(
    path: FilePath, kind: str, command: str, inputs: Iterable[FilePath] = ()
) -> None:
    """A page replaces only one that the same `command` wrote, so never a photo or a document."""
    signature = f'<meta name="generator" content="eigenfaces {command}">'.encode()
    check_output(path, kind, lambda file: signature in file.read(512), inputs)
    if mimetypes.guess_type(os.path.basename(path))[0] not in (None, "text/html"):
        raise InputError(
            f"{path}: {kind} is a web page, so end its name with .html; "
            "for a PDF, print it from a browser"
        )


def render(template: str, contents: dict[str, Any], **filters: Any) -> str:
    """Fill a template, given by its path in the package. What users named stays text."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("eigenfaces", ""),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"commas": "{:,}".format, "short": _short} | filters
    return environment.get_template(template).render(contents)


def write_page(path: FilePath, page: str) -> None:
    """Whole or not at all, and for its owner's eyes only."""
    with atomic_write(path, private=True) as file:
        file.write(page.encode())


def embedded(content: bytes, kind: str) -> str:
    """An image of a `kind` such as "png", as the value of `src`."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def embedded_face(crop: np.ndarray) -> str:
    picture, content = Image.fromarray(crop), io.BytesIO()
    picture.thumbnail(_FACE_BOUNDS)
    picture.save(content, "JPEG", quality=80, optimize=True)
    return embedded(content.getvalue(), "jpeg")


def source_name(source: Any) -> str:
    """A few words for the folders, lists or images that a page is about."""
    parts = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(part, str | os.PathLike) for part in parts):
        return "images given in Python"
    names = [os.path.basename(os.path.abspath(part)) for part in parts[:3]]
    return ", ".join(names) + f" and {len(parts) - 3:,} more" * (len(parts) > 3)


def _short(path: str) -> str:
    """A page may be passed on, and need not tell where its author keeps things."""
    return "/".join(PurePath(path).parts[-2:])
