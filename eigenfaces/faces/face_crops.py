"""From the faces that are found in a picture to their crops and boxes."""

from collections.abc import Sequence

from eigenfaces.decoding.decode import Picture
from eigenfaces.faces.detection import Detection
from eigenfaces.faces.framing import Box, Crop, Framing
from eigenfaces.faces.patch import Patch, Pose
from eigenfaces.faces.portrait import portrait
from eigenfaces.faces.search import find_faces, frame_pose


def crop_faces(
    pictures: Sequence[Picture], framing: Framing, every_face: bool, min_face: int | None
) -> list[list[Crop]]:
    """Each picture's faces, the most prominent first; or its frame, without a box."""
    found = find_faces([picture.pixels for picture in pictures], min_face)
    return [
        [crop_of(face, picture, framing) for face in faces[: None if every_face else 1]]
        or [_frame(picture, framing)]
        for picture, faces in zip(pictures, found, strict=True)
    ]


def crop_of(face: Detection, picture: Picture, framing: Framing) -> Crop:
    return Crop(portrait(face.patch, face.pose, face.yaw, framing), box_of(face.pose, picture))


def box_of(pose: Pose, picture: Picture) -> Box:
    """The face's square in the full image, cut to the frame."""
    width, height = picture.size
    scale = width / picture.pixels.shape[1]
    x, y, reach = pose.centre.real * scale, pose.centre.imag * scale, abs(pose.axis) * scale
    left, top = (min(max(round(c - reach), 0), end - 1) for c, end in ((x, width), (y, height)))
    right, bottom = min(round(x + reach), width), min(round(y + reach), height)
    return left, top, max(right - left, 1), max(bottom - top, 1)


def _frame(picture: Picture, framing: Framing) -> Crop:
    pose = frame_pose(picture.pixels)
    return Crop(portrait(Patch(picture.pixels, pose), pose, 0, framing), None)
