import numpy as np
import pytest

from eigenfaces.images.sources import find_photos


@pytest.fixture(scope="session")
def protocol(shared):
    """The paths and the names of one part of a protocol."""

    def read(name, part):
        photos = find_photos(shared / "protocols" / name / f"{part}.csv").photos
        return [photo.path for photo in photos], [photo.name for photo in photos]

    return read


@pytest.fixture(scope="session")
def orl(shared):
    """The paths and the names of some photos of some ORL people."""

    def read(people, photos=range(1, 6)):
        pairs = [(person, photo) for person in people for photo in photos]
        paths = [shared / f"data/orl/s{person}/{photo}.pgm" for person, photo in pairs]
        return paths, [f"s{person}" for person, _ in pairs]

    return read


@pytest.fixture(scope="session")
def patterns():
    """Generated images and their names: each person's own pattern, and each photo's own noise."""

    def draw(people, photos=range(3)):
        images, names = [], []
        for person in people:
            pattern = np.kron(
                np.random.default_rng(person).integers(1, 225, (9, 8)), np.ones((4, 4))
            )
            for photo in photos:
                noise = np.random.default_rng([person, photo, 1]).integers(0, 30, pattern.shape)
                images.append((pattern + noise).astype(np.uint8))
                names.append(f"p{person}")
        return images, names

    return draw
