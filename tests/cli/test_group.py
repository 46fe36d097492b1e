"""`group`, and training on what it writes."""

import os
import shutil
import stat
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image, ImageOps

import eigenfaces


@pytest.fixture
def album(orl, tmp_path, monkeypatch):
    """Tinted photos: five of s2, four of s5 and one of s7, whose file names recur."""
    monkeypatch.chdir(tmp_path)
    for person, count in (2, 5), (5, 4), (7, 1):
        Path(f"album/s{person}").mkdir(parents=True)
        for number, path in enumerate(orl([person], range(1, count + 1))[0]):
            scene = ImageOps.expand(Image.open(path), (90, 40), 70)
            ImageOps.colorize(scene, "black", "wheat").save(f"album/s{person}/{number}.png")
    return Path("album")


def groups(outcome):
    return Counter((Path(face["image"]).parent.name, face["group"]) for face in outcome.records)


def test_each_person_gets_a_folder_that_train_takes(album, command, orl):
    outcome = command("group", album, "-o", "people", "--json")
    assert (outcome.status, list(outcome.records[0])) == (0, ["image", "box", "group"])
    assert groups(outcome) == {("s2", "person-01"): 5, ("s5", "person-02"): 4, ("s7", None): 1}
    cutouts = sorted(Path("people").glob("*/*"))
    assert len({path.name for path in cutouts}) == 9  # so folders merge without loss
    red, _, blue = Image.open(cutouts[0]).resize((1, 1)).getpixel((0, 0))
    assert red > blue
    if os.name == "posix":
        modes = {stat.S_IMODE(os.stat(p).st_mode) for p in ("people", *Path("people").rglob("*"))}
        assert modes == {0o600, 0o700}

    Path("people/person-02").rename("people/zoe")
    assert "2 people, 9 photos" in command("train", "people", "-o", "m").out
    assert eigenfaces.load("m").identify(orl([5], [5])[0][0])[0].name == "zoe"


@pytest.mark.parametrize("settings", [{}, {"size": (48, 54)}])
def test_known_people_bear_their_names_and_no_other_does(album, command, orl, settings):
    photos, _ = orl([5, 9])
    eigenfaces.train(photos, ["../x"] * 5 + ["Person-01"] * 5, **settings).save("m")
    outcome = command("group", album, "-o", "people", "--model", "m", "--json")
    assert groups(outcome) == {("s2", "person-02"): 5, ("s5", "%2E.%2Fx"): 4, ("s7", None): 1}
    assert sorted(os.listdir("people")) == ["%2E.%2Fx", "person-02"]


def test_two_faces_of_one_photo_are_two_people(album):
    twins = Image.new("RGB", (544, 192))
    for place in 0, 1:
        twins.paste(Image.open(album / f"s2/{place}.png"), (272 * place, 0))
    *_, first, second = eigenfaces.group([album / "s2", twins]).faces
    assert "person-01" in (first.group, second.group) and first.group != second.group


def test_copies_of_one_photo_make_no_group(album, command):
    shutil.copy(album / "s7/0.png", album / "s7/copy.png")
    assert "Nothing is written" in command("group", album / "s7", "-o", "people").out
    assert command("group", album / "s7", "-o", "people", "--min-photos", 1).status == 0
    assert len(os.listdir("people/person-01")) == 2


def test_a_used_folder_is_left_alone_and_a_bad_file_stops_nothing(album, command):
    (album / "empty.jpg").touch()
    outcome = command("group", album, "-o", "people")
    assert outcome.status == 1 and "empty.jpg: the file is empty" in outcome.err
    assert "10 faces in 10 photos; 9 are in 2 folders" in outcome.out
    assert command("group", album, "-o", "people").refused("not empty")
    assert len(list(Path("people").rglob("*"))) == 11


def test_a_collage_of_one_person_does_not_split_their_other_photos(orl):
    paths, _ = orl([2], range(1, 11))
    collage = Image.new("L", (400, 400), 70)
    for place, path in enumerate(paths[6:]):
        collage.paste(Image.open(path), (50 + 200 * (place % 2), 50 + 200 * (place // 2)))
    grouping = eigenfaces.group([collage, *paths[:6], *orl([5, 9])[0]])
    assert [face.group for face in grouping.faces[:4]].count("person-01") == 1
    assert [face.group for face in grouping.faces[4:10]] == ["person-01"] * 6


def test_one_named_face_does_not_name_a_group(album, orl, monkeypatch):
    def judge(state, faces, top, threshold):
        return [{"name": next(names, None), "distance": 0.1, "threshold": 0.7} for _ in faces]

    names, model = iter(["s9"]), eigenfaces.train(*orl([9]))
    monkeypatch.setattr("eigenfaces.albums.group.judge", judge)
    assert list(eigenfaces.group(sorted(album.glob("s2/*"))[:3], model=model).groups) == [
        "person-01"
    ]
