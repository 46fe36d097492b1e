"""The default method on real faces, in the files that users bring."""

import sys

import numpy as np
import pytest
from PIL import Image

import eigenfaces

# What a camera stores for each EXIF orientation.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.fixture
def photo(orl_folder, tmp_path, monkeypatch):
    """An uncropped new photo of s2, in a working folder with `m`, a model of s1, s2 and s3."""
    monkeypatch.chdir(tmp_path)
    known = [
        orl_folder / f"s{person}/{number}.pgm" for person in (1, 2, 3) for number in range(1, 6)
    ]
    eigenfaces.train(known, [path.parent.name for path in known]).save("m")
    scene = Image.new("L", (320, 240), 60)
    with Image.open(orl_folder / "s2/6.pgm") as face:
        scene.paste(face, (190, 30))
    return scene


def test_every_kind_of_file_gets_the_answer_of_the_plain_one(photo, command, tmp_path):
    (folder := tmp_path / "copies").mkdir()
    for orientation, turn in STORED.items():
        exif = Image.Exif()
        exif[0x0112] = orientation
        photo.transpose(turn).save(folder / f"{orientation}.JPG", exif=exif, quality=95)
    for mode, name in ("P", "palette.gif"), ("RGBA", "alpha.png"), ("CMYK", "cmyk.tif"):
        photo.convert(mode).save(folder / name)
    Image.fromarray(np.asarray(photo, np.uint16) * 16).save(folder / "12-bit.png")
    Image.fromarray(np.asarray(photo, np.float32) / 255).save(folder / "float.tif")
    photo.save(folder / "no extension", "WEBP", quality=95)
    pytest.importorskip("pillow_heif").from_pillow(photo).save(folder / "phone.heic", quality=95)
    photo.save("plain.png")

    plain, *copies = command("identify", "m", "plain.png", folder, "--json").records
    assert [copy["name"] for copy in copies] == ["s2"] * 14
    for copy in copies:
        assert copy["box"] == pytest.approx(plain["box"], abs=3)
        assert copy["distance"] == pytest.approx(plain["distance"], abs=0.05)


def test_dim_and_sideways_pictures_get_the_answer_of_the_plain_one(photo):
    model = eigenfaces.load("m")
    [plain] = model.identify(photo)
    x, y, width, height = plain.box
    for picture, box in (
        (photo.point(lambda level: round(level / 10)), plain.box),
        (photo.transpose(Image.Transpose.ROTATE_90), (y, 320 - x - width, height, width)),
        (photo.rotate(180), (320 - x - width, 240 - y - height, width, height)),
    ):
        [face] = model.identify(picture)
        assert face.name == plain.name == "s2"
        assert face.box == pytest.approx(box, abs=3)


def test_tiny_faces_are_found_and_strangers_among_them_stay_unknown(orl_folder, orl):
    rows = Image.new("L", (700, 280), 60)
    for place in range(25):
        with Image.open(orl_folder / f"s{place + 16}/6.pgm") as stranger:
            small = stranger.resize((28, 34), Image.Resampling.BOX)
        rows.paste(small, (20 + place % 10 * 64, 20 + place // 10 * 60))
    models = [eigenfaces.train(*orl(range(first, first + 3))) for first in range(1, 16, 3)]
    verdicts = [face.verdict for model in models for face in model.identify(rows)]
    assert len(verdicts) >= 120
    assert verdicts.count("unknown") >= 0.98 * len(verdicts)  # 1% may get a name, on average


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_100_megapixels_are_answered_under_a_cap_on_memory(photo, process):
    photo.resize((11600, 8700), Image.Resampling.BILINEAR).save("huge.jpg")
    cap = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))"
    threads = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}  # each reserves memory
    job = process("identify", "m", "huge.jpg", "--json", before=cap, variables=threads)
    out, err = job.communicate()
    assert '"name": "s2"' in out and not err


def test_one_photo_knows_its_person_and_no_stranger(orl_folder, photo, command):
    photo.save("Zoë.png")
    assert command("train", "Zoë.png", "-o", "m").status == 0
    strangers = [orl_folder / f"s{person}/1.pgm" for person in range(3, 13)]
    own, *others = command("identify", "m", "Zoë.png", *strangers, "--json").records
    assert own["name"] == "Zoë"
    assert [other["verdict"] for other in others] == ["unknown"] * 10
