"""Find the faces of a picture."""

from collections.abc import Sequence

import numpy as np

from eigenfaces.images.align import Patch, Pose
from eigenfaces.images.crops import Crop, Size
from eigenfaces.images.decode import Picture
from eigenfaces.images.detect import scan


def crop_faces(
    pictures: Sequence[Picture], size: Size, every_face: bool, min_face: int | None
) -> list[list[Crop]]:
    out = []
    for picture in pictures:
        h, w = picture.pixels.shape
        k = picture.size[0] / w
        squares = sorted(scan(picture.pixels, max(min(h, w) * 0.15, 30)), key=lambda s: -s.side)
        crops = []
        for s in squares if every_face else squares[:1]:
            pose = Pose(complex(s.x, s.y), s.side / 2)
            view = Patch(picture.pixels, pose).view(pose, size, 0.72)
            box = tuple(round(v * k) for v in (s.x - s.side / 2, s.y - s.side / 2, s.side, s.side))
            crops.append(Crop(view.clip(0, 255).astype(np.uint8), box))
        if not crops:
            pose = Pose(complex(w / 2, 0.41 * h), 0.72 * w)
            view = Patch(picture.pixels, pose).view(pose, size, 0.72)
            crops.append(Crop(view.clip(0, 255).astype(np.uint8), None))
        out.append(crops)
    return out
