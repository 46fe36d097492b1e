import os

import pytest
from PIL import Image


@pytest.fixture
def folder(patterns, tmp_path, monkeypatch):
    """The working folder, with two photos each of two people in `faces`."""
    monkeypatch.chdir(tmp_path)
    for number, (image, name) in enumerate(zip(*patterns(range(2), range(2)), strict=True)):
        os.makedirs(f"faces/{name}", exist_ok=True)
        Image.fromarray(image).save(f"faces/{name}/{number}.png")
    return tmp_path
