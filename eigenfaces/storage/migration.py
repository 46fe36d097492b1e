"""Bring the header of an earlier format up to date.

The arrays of `classic` and `fisher` have not changed. A `robust` model whose face space is not the
built-in one is learned again from its crops as it is opened.
"""

from typing import Any

from eigenfaces.faces.framing import FACE_REACH

FIRST_RELEASE = "0.1"  # stands for its alignment and its features, which had no checksums


def upgraded(header: dict[str, Any]) -> dict[str, Any]:
    return header if "made_by" in header else _from_format_1(header)


def _from_format_1(header: dict[str, Any]) -> dict[str, Any]:
    settings, photos = header["settings"], len(header["names"])
    return header | {
        # Its crops show the face alone, so new photos must go on being cut so.
        "settings": settings | {"reach": FACE_REACH if settings["size"] else None},
        "made_by": {
            "face_space": FIRST_RELEASE if settings["method"] == "robust" else None,
            "alignment": FIRST_RELEASE if settings["detect"] else None,
        },
        "added": [None] * photos,
        "lanczos": False,
    }
