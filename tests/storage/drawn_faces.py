"""Faces of nobody, so that a model of them can be kept with the tests."""

import cv2
import numpy as np


def drawn_faces(orl_folder, people, photos):
    """ORL's mean face, bent and blotched in each person's own way and moved in each photo's."""
    firsts = sorted(orl_folder.glob("s*/[1-5].pgm"))
    mean = np.mean([cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in firsts], axis=0)
    sharp = (3 * mean - 2 * cv2.GaussianBlur(mean, (0, 0), 4)).astype("f4")
    rows, columns = np.indices(mean.shape, "f4")

    def field(random, sigma):
        noise = cv2.GaussianBlur(random.normal(size=mean.shape), (0, 0), sigma)
        return (noise / noise.std()).astype("f4")

    images, names = [], []
    for person in people:
        random = np.random.default_rng(person)
        bent = cv2.remap(sharp, columns + field(random, 8), rows + field(random, 8), 1, None, 1)
        face = bent + 7 * field(random, 1.8)
        for photo in photos:
            random = np.random.default_rng([person, photo, 1])
            turn = cv2.getRotationMatrix2D((46, 56), random.uniform(-5, 5), random.uniform(1, 1.1))
            turn[:, 2] += 12 + random.uniform(-3, 3, 2)
            moved = cv2.warpAffine(face + 2 * field(random, 1.5), turn, (116, 136), borderMode=1)
            images.append(moved.clip(0, 255).astype(np.uint8))
            names.append(f"p{person}")
    return images, names
