"""Photos of two ORL people, and the two programs that photo managers use for their metadata."""

import json
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

import eigenfaces

# What turns an upright picture into the stored one, by the EXIF standard's own table.
STORING = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
SIZE, BOXES = (640, 400), [(40, 40, 184, 224), (400, 150, 184, 224)]


class Pair:
    """A photo of two people. Where they are in the stored pixels is found by turning a mask."""

    def __init__(self, orl, path, orientation=1, people=(1, 2), photo=6):
        self.path, self.sidecar, self.boxes = Path(path), Path(f"{path}.xmp"), BOXES
        scene, self.areas = Image.new("L", SIZE, 70), []

        def stored(image):
            return image.transpose(STORING[orientation]) if orientation > 1 else image

        self.size = width, height = stored(scene).size
        for person, (x, y, w, h) in zip(people, BOXES, strict=True):
            scene.paste(Image.open(orl([person], [photo])[0][0]).resize((w, h)), (x, y))
            (mask := Image.new("L", SIZE)).paste(255, (x, y, x + w, y + h))
            left, top, right, bottom = stored(mask).getbbox()
            centre = (left + right) / 2 / width, (top + bottom) / 2 / height
            self.areas.append((*centre, (right - left) / width, (bottom - top) / height))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        (exif := Image.Exif())[0x0112] = orientation
        stored(scene).save(path, exif=exif.tobytes(), quality=95)

    def regions(self, *names, kind="Face"):
        """As ExifTool's argument. None leaves a face out, and "" leaves it without a name."""
        regions = [
            f"{{Area={{X={x},Y={y},W={w},H={h},Unit=normalized}},Type={kind}"
            + f",Name={name}" * bool(name)
            + "}"
            for name, (x, y, w, h) in zip(names, self.areas, strict=True)
            if name is not None
        ]
        dimensions = "{{W={},H={},Unit=pixel}}".format(*self.size)
        return f"-RegionInfo={{AppliedToDimensions={dimensions},RegionList=[{','.join(regions)}]}}"


@pytest.fixture
def pair(orl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return partial(Pair, orl)


@pytest.fixture(scope="session")
def model(orl):
    return eigenfaces.train(*orl([1, 2, 3]))


def program(name, *first):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    return lambda *arguments: subprocess.check_output(
        [name, *first, *map(str, arguments)], text=True
    )


@pytest.fixture
def exiftool():
    return program("exiftool", "-q", "-overwrite_original")


@pytest.fixture
def exiv2():
    return program("exiv2")


@pytest.fixture
def fields():
    """What ExifTool reads in a file."""
    run = program("exiftool", "-json", "-struct", "-xmp:all", "-warning")
    return lambda path: json.loads(run(path))[0]
