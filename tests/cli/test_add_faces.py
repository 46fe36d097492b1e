"""Which face `add` learns, of a photo with several."""

from pathlib import Path

import pytest
from PIL import Image

import eigenfaces
from eigenfaces.errors import SEVERAL_FACES


@pytest.fixture
def pose(orl, tmp_path, monkeypatch):
    """Saves a photo of two ORL people side by side, each given with their scale."""
    monkeypatch.chdir(tmp_path)
    eigenfaces.train(*orl([1, 2, 3])).save("m")

    def save(path, left, right, photo=6):
        scene = Image.new("L", (640, 400), 70)
        for middle, (person, scale) in zip((160, 480), (left, right), strict=True):
            face = Image.open(orl([person], [photo])[0][0]).resize((92 * scale, 112 * scale))
            scene.paste(face, (middle - face.width // 2, 200 - face.height // 2))
        scene.save(path)

    return save


def nearest(orl, person):
    return eigenfaces.load("m").identify(orl([person], [7])[0][0])[0].name


def test_of_two_equal_strangers_the_user_chooses(pose, command, orl):
    pose("pair.png", (5, 2), (6, 2))
    assert command("add", "m", "pair.png", "--name", "zoe").refused("several faces", "--face N")
    assert command("add", "m", "pair.png", "--name", "zoe", "--face", 3).refused("only 2")
    boxes = [face["box"] for face in command("identify", "m", "pair.png", "--json").records]
    on_the_right = 1 if boxes[0][0] > 320 else 2
    assert command("add", "m", "pair.png", "--name", "zoe", "--face", on_the_right).status == 0
    assert (nearest(orl, 5), nearest(orl, 6)) == (None, "zoe")
    assert command("add", "m", "pair.png", "pair.png", "--name", "z", "--face", 1).refused("one ")


def test_a_clearly_prominent_face_is_learned(pose, command, orl):
    pose("pair.png", (5, 1), (6, 3))
    assert command("add", "m", "pair.png", "--name", "zoe").status == 0
    assert (nearest(orl, 5), nearest(orl, 6)) == (None, "zoe")


def test_a_skipped_upload_tells_its_name_and_its_faces(pose):
    pose("pair.png", (5, 2), (6, 2))
    model, upload = eigenfaces.load("m"), Path("pair.png").read_bytes()
    assert model.choose_face(upload, "zoe") is None
    intake = model.add(
        [upload, upload], ["ed", "zoe"], file_names=["a.png", "b.png"], face=[None, 2]
    )
    assert intake.skipped == [("a.png", SEVERAL_FACES)]
    assert intake.photos[0].boxes == [face.box for face in model.identify(upload)]
    assert [photo.example for photo in model.photos("zoe")] == ["zoe/b.png"]


@pytest.mark.parametrize("method", ["robust", "classic"])
@pytest.mark.parametrize("scales", [(2, 2), (1, 3)])
def test_the_face_like_the_persons_others_is_learned_however_small(pose, orl, method, scales):
    pose("pair.png", *zip((2, 6), scales, strict=True))
    photos, names = orl([1, 2, 3])
    trained = eigenfaces.train(["pair.png", *photos], ["s2", *names], method=method, detect=True)
    added = eigenfaces.train(photos, names, method=method, detect=True).add("pair.png", name="s2")
    for outcome in trained.intake.photos[0], added.photos[0]:
        assert outcome.boxes[outcome.face - 1][0] < 320


def test_we_never_choose_someone_else_but_the_user_may(pose, command, orl):
    pose("pair.png", (5, 1), (2, 3))
    assert command("add", "m", "pair.png", "--name", "zoe").refused("--face N")
    photos, names = orl([1, 2, 3])
    assert "zoe" not in eigenfaces.train(["pair.png", *photos], ["zoe", *names]).people
    outcome = command("add", "m", "pair.png", "--name", "zoe", "--face", 1)
    assert outcome.status == 0 and "Learned as zoe, but resembling s2: zoe/pair.png" in outcome.err


def test_a_merge_of_two_people_is_told_and_one_of_one_person_is_not(pose, command, orl):
    outcome = command("add", "m", *orl([2], [6, 7, 8])[0], "--name", "zoe")
    assert "s2 and zoe look like one person" in outcome.err
    assert command("rename", "m", "zoe", "s2").err == ""
    command("add", "m", *orl([6])[0], "--name", "s6")
    assert "s2 look like two people" in command("rename", "m", "s6", "s2").err
