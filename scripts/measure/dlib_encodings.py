"""`dlib_encodings.py < PATHS > FILE.npy`, for an interpreter that has `face_recognition`.

A row for each photo: the encoding of its most prominent face, or NaN if dlib finds none.
"""

import sys

import face_recognition
import numpy as np


def encoding(path: str) -> np.ndarray:
    image = face_recognition.load_image_file(path)
    height, width = image.shape[:2]

    def prominence(box: tuple[int, int, int, int]) -> float:
        top, right, bottom, left = box
        off_centre = np.hypot(top + bottom - height, left + right - width) / np.hypot(height, width)
        return (right - left) * (1 - off_centre / 2)

    if not (boxes := face_recognition.face_locations(image)):
        return np.full(128, np.nan)
    return face_recognition.face_encodings(image, [max(boxes, key=prominence)])[0]


if __name__ == "__main__":
    np.save(sys.stdout.buffer, np.array([encoding(path) for path in sys.stdin.read().splitlines()]))
