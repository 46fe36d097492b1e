"""Bring a model of an earlier release up to date.

The arrays of `classic` and `fisher` have not changed. A model whose face space or alignment
is not this release's is learned again from its crops as it is opened. Its photos are gone
by then, so a new alignment must keep the standard face about where it is.

Every released format must go on opening: tests/storage/released keeps models of the earlier ones.
"""

from typing import Any

import numpy as np

from eigenfaces.faces.framing import FACE_HALF_WIDTH, Framing
from eigenfaces.training.gallery import Gallery
lazy from eigenfaces.faces.detection import refine
lazy from eigenfaces.faces.patch import Pose
lazy from eigenfaces.faces.portrait import portrait

FIRST_RELEASE = "0.1"  # stands for its alignment and its features, which had no checksums


def upgraded(header: dict[str, Any], version: int) -> dict[str, Any]:
    for step in (_from_format_1, _from_format_2)[version - 1 :]:
        header = step(header)
    return header


def _from_format_2(header: dict[str, Any]) -> dict[str, Any]:
    settings = dict(header["settings"])
    settings["half_width"] = settings.pop("reach")
    return header | {
        "settings": settings,
        "namesakes": [],
        "mixed": [],
        "decisions": {"confirmed": [], "renamed": [], "removed": []},
    }


def _from_format_1(header: dict[str, Any]) -> dict[str, Any]:
    settings, photos = header["settings"], len(header["names"])
    return header | {
        # Its crops show the face alone, so new photos must go on being cut so.
        "settings": settings | {"reach": FACE_HALF_WIDTH if settings["size"] else None},
        "made_by": {
            "face_space": FIRST_RELEASE if settings["method"] == "robust" else None,
            "alignment": FIRST_RELEASE if settings["detect"] else None,
        },
        "added": [None] * photos,
        "lanczos": False,
    }


def realigned(gallery: Gallery, framing: Framing) -> Gallery:
    """With each crop moved to where this release's alignment would have put it. Features bear the
    difference, but pixels must lie exactly on one another."""
    standard = Pose(complex(*framing.size) / 2, complex(framing.size[0] / 2 / framing.half_width))
    crops = gallery.crops.copy()
    for crop in crops:
        [face] = refine(crop, [standard])
        if face.passed:
            moved = portrait(face.patch, face.pose, 0, framing)
            np.copyto(crop, moved, where=moved > 0)
    return Gallery(gallery.names, gallery.examples, crops, gallery.added)
