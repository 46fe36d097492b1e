"""From the faces that are found in a picture to their crops and boxes."""

import math
from collections.abc import Sequence

from eigenfaces.decoding.decode import Picture
from eigenfaces.faces.detection import Detection
from eigenfaces.faces.framing import Box, FoundFace, Framing
from eigenfaces.faces.patch import Patch, Pose
from eigenfaces.faces.portrait import portrait
from eigenfaces.faces.search import detect, frame_pose, prominence


def crop_faces(
    pictures: Sequence[Picture], framing: Framing, min_face: int | None
) -> list[list[FoundFace]]:
    """Each picture's faces, the most prominent first; or its frame, without a box."""
    found = detect([picture.pixels for picture in pictures], min_face)
    return [
        [crop_of(face, picture, framing) for face in faces] or [_frame(picture, framing)]
        for picture, faces in zip(pictures, found, strict=True)
    ]


def crop_of(face: Detection, picture: Picture, framing: Framing) -> FoundFace:
    pixels = portrait(face.patch, face.pose, face.yaw, framing)
    side = prominence(face.pose, picture.pixels) * picture.size[0] / picture.pixels.shape[1]
    return FoundFace(pixels, box_of(face.pose, picture), face.score, side)


def box_of(pose: Pose, picture: Picture) -> Box:
    """The face's square in the full image, cut to the frame."""
    width, height = picture.size
    scale = width / picture.pixels.shape[1]
    x, y, half_width = pose.centre.real * scale, pose.centre.imag * scale, abs(pose.axis) * scale
    left, top = (
        min(max(round(c - half_width), 0), end - 1) for c, end in ((x, width), (y, height))
    )
    right, bottom = min(round(x + half_width), width), min(round(y + half_width), height)
    return left, top, max(right - left, 1), max(bottom - top, 1)


def _frame(picture: Picture, framing: Framing) -> FoundFace:
    pose = frame_pose(picture.pixels)
    return FoundFace(portrait(Patch(picture.pixels, pose), pose, 0, framing), None, -math.inf)
