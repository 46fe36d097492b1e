import cv2
import numpy as np
import pytest

from eigenfaces import find_faces
from eigenfaces.methods.robust.face_space import built_in

MIDDLE = np.s_[30:85, 20:68]


@pytest.mark.parametrize("shift", [(2, 0), (0, 2), (-2, -2)])
def test_the_warp_undoes_most_of_a_small_shift(orl, shift):
    crops = np.stack([find_faces(path)[0].pixels for path in orl(range(1, 11), [6])[0]])
    matrix = np.column_stack([np.eye(2), shift])
    moved = np.stack([cv2.warpAffine(crop, matrix, crop.shape[::-1]) for crop in crops])
    plain, shifted = (each.astype(np.float32) for each in (crops, moved))
    warp = built_in().warp
    after = np.abs(warp.bent(plain, *MIDDLE) - warp.bent(shifted, *MIDDLE)).mean()
    assert after < 0.6 * np.abs(plain - shifted)[:, *MIDDLE].mean()
