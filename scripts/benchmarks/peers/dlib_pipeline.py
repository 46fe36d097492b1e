"""dlib as the face_recognition package runs it: HOG detector, landmarks and ResNet descriptor."""

import face_recognition
import numpy as np

from scripts.benchmarks.peers import command
from scripts.benchmarks.peers.plain import load, save


def train(paths: list[str], names: list[str]) -> dict:
    return {"gallery": np.array([_descriptor(path) for path in paths]), "names": names}


def identify(model: dict, paths: list[str]) -> list[str]:
    distances = (face_recognition.face_distance(model["gallery"], _descriptor(p)) for p in paths)
    return [model["names"][each.argmin()] for each in distances]


def _descriptor(path: str) -> np.ndarray:
    """Of the face nearest to the middle, or of the whole image if none is found."""
    image = face_recognition.load_image_file(path)
    height, width = image.shape[:2]
    boxes = face_recognition.face_locations(image) or [(0, width, height, 0)]
    box = min(boxes, key=lambda b: np.hypot(b[0] + b[2] - height, b[1] + b[3] - width))
    return face_recognition.face_encodings(image, [box])[0]


if __name__ == "__main__":
    command.main(train, save, load, identify)
