import numpy as np
import pytest
from PIL import Image


def _pattern(random, size):
    coarse = Image.fromarray(random.normal(size=(6, 5)).astype(np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


@pytest.fixture
def people(tmp_path):
    """Writes a folder of smooth patterns. A name decides the person, and the folder the photos."""

    def write(folder, names, photos=4, variation=15, size=(32, 40)):
        for name in names:
            look = _pattern(np.random.default_rng(list(name.encode())), size)
            random = np.random.default_rng(list(f"{folder}/{name}".encode()))
            (tmp_path / folder / name).mkdir(parents=True, exist_ok=True)
            for number in range(photos):
                pixels = (128 + 35 * look + variation * _pattern(random, size)).clip(0, 255)
                picture = Image.fromarray(pixels.astype(np.uint8))
                picture.save(tmp_path / folder / name / f"{number}.png")
        return tmp_path / folder

    return write
