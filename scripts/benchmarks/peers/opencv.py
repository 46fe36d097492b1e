"""OpenCV's recognisers. The first argument is the kind: `eigen`, `lbph` or `lbph-haar`."""

import os
import sys
from functools import cache, partial
from typing import Any

import cv2
import numpy as np

from scripts.benchmarks.peers import command

DETECTION_SIDE, SMALLEST_FACE = 320, 48  # searching a shrunken copy is several times as fast


def train(paths: list[str], names: list[str], kind: str) -> Any:
    people, labels = np.unique(names, return_inverse=True)
    model = _create(kind)
    model.train([_read(path, kind) for path in paths], labels.astype(np.int32))
    for label, person in enumerate(people.tolist()):
        model.setLabelInfo(label, person)
    return model


def save(model: Any, path: str) -> None:
    model.write(f"{path}?base64" if path.endswith(".base64.yml") else path)


def load(path: str, kind: str) -> Any:
    model = _create(kind)
    model.read(path)
    return model


def identify(model: Any, paths: list[str], kind: str) -> list[str]:
    return [model.getLabelInfo(model.predict(_read(path, kind))[0]) for path in paths]


def _create(kind: str) -> Any:
    if kind == "eigen":
        return cv2.face.EigenFaceRecognizer.create(command.COMPONENTS)
    return cv2.face.LBPHFaceRecognizer.create()


def _read(path: str, kind: str) -> np.ndarray:
    image = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
    if image is None:
        raise OSError(f"cannot read {path}")
    return cv2.resize(_largest_face(image) if kind == "lbph-haar" else image, command.SIZE)


def _largest_face(image: np.ndarray) -> np.ndarray:
    """Or the whole image, if no face is found."""
    scale = min(DETECTION_SIDE / max(image.shape), 1)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    boxes = cascade().detectMultiScale(small, minSize=(SMALLEST_FACE, SMALLEST_FACE))
    if not len(boxes):
        return image
    x, y, width, height = (int(side / scale) for side in max(boxes, key=lambda box: box[2]))
    return image[y : y + height, x : x + width]


@cache
def cascade() -> Any:
    folder = os.path.join(os.path.dirname(cv2.__file__), "data")
    return cv2.CascadeClassifier(os.path.join(folder, "haarcascade_frontalface_alt2.xml"))


if __name__ == "__main__":
    fit, read, predict = (partial(step, kind=sys.argv[1]) for step in (train, load, identify))
    command.main(fit, save, read, predict)
