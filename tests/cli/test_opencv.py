"""`import-opencv` and `export-opencv`, against OpenCV's own recogniser."""

import gzip
import os
import re
import stat
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenfaces
from eigenfaces.sources.listing import find_photos
from eigenfaces.storage.opencv import reading

LABELS = [10, 10, 2, 2, -7, -7, 10]
QUERIES = ["ada.png", "bo.png", "cy.png", "stranger.png"]


def grey(path):
    return cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)


def reopened(path):
    recogniser = cv2.face.EigenFaceRecognizer_create()
    recogniser.read(str(path))
    return recogniser


@pytest.fixture
def saved(faces, portrait):
    """Have OpenCV train on ada (10), bo (2) and cy (-7), and save."""

    def save(path="eigen.yml", create=cv2.face.EigenFaceRecognizer_create, names=(), **options):
        recogniser = create(**options)
        people = [[10, 2, -7].index(label) for label in LABELS]
        photos = [np.asarray(portrait(person, photo)) for photo, person in enumerate(people)]
        recogniser.train(photos, np.array(LABELS))
        for label, name in dict(names).items():
            recogniser.setLabelInfo(label, name)
        recogniser.write(path)
        return recogniser

    return save


@pytest.fixture
def imported(command):
    def run(path="eigen.yml", *options, size="30x36"):
        return command("import-opencv", path, "--size", size, "-o", "m", *options)

    return run


def assert_same_nearest(records, recogniser, name_of=str):
    for face in records:
        label, distance = recogniser.predict(grey(face["image"]))
        assert face["candidates"][0]["name"] == name_of(label)
        assert face["distance"] == pytest.approx(distance, rel=1e-4)


@pytest.mark.parametrize("path", ["eigen.yml", "eigen.xml", "eigen.yml.gz"])
@pytest.mark.parametrize("components", [0, 3])
def test_an_import_has_opencvs_answers_and_rejects_strangers(
    saved, imported, command, path, components
):
    recogniser = saved(path, num_components=components)
    assert "calibrated" in imported(path).err
    records = command("identify", "m", *QUERIES, "--json").records
    assert [face["name"] for face in records] == ["10", "2", "-7", None]
    assert_same_nearest(records, recogniser)


def test_both_ways_agree_with_opencv_on_all_of_orl_5(protocol_list, faces, imported, command):
    train, test = protocol_list("orl-5", "train"), protocol_list("orl-5", "test")
    photos = find_photos(train).photos
    recogniser = cv2.face.EigenFaceRecognizer_create(30)
    recogniser.train([grey(p.path) for p in photos], np.array([int(p.name[1:]) for p in photos]))
    recogniser.write("eigen.yml")
    imported(size="92x112")
    records = command("identify", "m", test, "--json").records
    assert len(records) == len(find_photos(test).photos)
    assert_same_nearest(records, recogniser)

    command("train", train, "-o", "m", "--method", "classic", "--components", 30)
    command("export-opencv", "m", "-o", "ours.yml")
    exported = reopened("ours.yml")
    records = command("identify", "m", test, "--json").records
    assert_same_nearest(records, exported, exported.getLabelInfo)
    assert exported.getEigenValues() == pytest.approx(recogniser.getEigenValues(), rel=1e-4)


def test_a_threshold_is_kept_there_and_back(saved, imported, command):
    between = np.median([saved().predict(grey(query))[1] for query in QUERIES])
    recogniser = saved(threshold=between)
    assert "kept" in imported().err
    names = [face["name"] for face in command("identify", "m", *QUERIES, "--json").records]
    labels = [recogniser.predict(grey(query))[0] for query in QUERIES]
    assert [int(name or -1) for name in names] == labels and labels.count(-1) == 2
    command("export-opencv", "m", "-o", "back.xml")
    assert [reopened("back.xml").predict(grey(query))[0] for query in QUERIES] == labels
    imported("eigen.yml", "--threshold", 123)
    assert eigenfaces.load("m").threshold == 123


def test_an_old_file_without_top_node_or_threshold_is_read(saved, imported, command):
    recogniser = saved("eigen.xml")
    old = r"</?opencv_eigenfaces>|<threshold>.*</threshold>|<labelsInfo>\s*</labelsInfo>"
    text = re.sub(old, "", Path("eigen.xml").read_text())
    Path("où? 李.xml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert imported("où? 李.xml").status == 0
    assert_same_nearest(command("identify", "m", *QUERIES, "--json").records, recogniser)


def test_label_texts_become_names_and_never_merge_people(saved, imported):
    saved(names={10: "Zoë", 2: "Zoë"})
    imported()
    assert eigenfaces.load("m").people == ("-7", "Zoë (10)", "Zoë (2)")


def test_what_needs_photos_says_to_retrain_and_the_rest_works(saved, imported, command):
    saved(num_components=2)
    imported()
    for line in "add m stranger.png", "remove m 2", "show m -o crops.png --crops":
        assert command(*line.split()).refused("retrain")
    outcome = command("identify", "m", "ada.png", "--plot", "why.png")
    assert outcome.status == 0 and "retrain" in outcome.err
    for line in "info m", "show m -o space.png", "verify m ada.png bo.png":
        assert command(*line.split()).status == 0


@pytest.mark.parametrize("photos", [1, 3])
def test_an_import_of_one_person_rejects_strangers(faces, imported, command, photos):
    recogniser = cv2.face.EigenFaceRecognizer_create()
    recogniser.train([grey(f"faces/ada/{n}.png") for n in range(photos)], np.ones(photos, int))
    recogniser.write("eigen.yml")
    imported()
    records = command("identify", "m", *QUERIES, "--json").records
    assert [face["name"] for face in records] == ["1", None, None, None]
    assert command("show", "m", "-o", "space.png").status == 0


def test_a_file_that_cannot_be_imported_is_explained(saved, imported, monkeypatch):
    saved("lbph.yml", cv2.face.LBPHFaceRecognizer_create, grid_x=1, grid_y=1)
    saved("fisher.yml", cv2.face.FisherFaceRecognizer_create)
    saved()
    text = Path("eigen.yml").read_bytes()
    Path("cut.yml").write_bytes(text[: len(text) // 2])
    Path("cut.gz").write_bytes(gzip.compress(text)[:900])
    Path("nan.yml").write_bytes(re.sub(rb"data: \[ [^,]+", b"data: [ .nan", text, count=1))
    Path("vast.yml").write_bytes(text.replace(b"rows: 1080", b"rows: 2000000000"))
    Path("headless.yml").write_bytes(text.replace(b"cols", b"c0ls"))  # crashes `FileNode.mat`
    Path("empty.yml").touch()
    for path, cause in [
        ("lbph.yml", "an LBPH model"),
        ("fisher.yml", "a Fisherfaces model"),
        ("cut.yml", "cut short"),
        ("cut.gz", "cut short"),
        ("nan.yml", "not finite"),
        ("vast.yml", "damaged"),
        ("headless.yml", "not whole"),
        ("empty.yml", "is empty"),
        ("ada.png", "not YAML or XML"),
        ("gone.yml", "no such file"),
    ]:
        assert imported(path).refused(path, cause)
    assert imported(size="92x112").refused("1,080 pixels", "30x36")
    monkeypatch.setattr(reading, "MAX_OPENCV_BYTES", 1000)
    assert imported().refused("limit")
    assert not Path("m").exists()


@pytest.fixture(scope="module")
def tiny_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("opencv") / "tiny.yml"
    recogniser = cv2.face.EigenFaceRecognizer_create(2)
    photos = np.random.default_rng(0).integers(0, 256, (4, 2, 2), np.uint8)
    recogniser.train(list(photos), np.arange(4))
    recogniser.setLabelInfo(1, "ada")
    recogniser.write(str(path))
    return path, re.split(r"(\s+)", path.read_text())


PIECES = ["", "0", "-1", "3", "1e300", ".nan", "-.inf", "x", "[", "]", "-", "u", '"2d"', "9" * 12]


@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(PIECES)), min_size=1, max_size=3))
def test_any_damage_gives_a_working_model_or_one_line(tiny_file, changes):
    path, words = tiny_file[0], tiny_file[1].copy()
    for place, piece in changes:
        words[place % len(words)] = piece
    path.write_text("".join(words))
    try:
        model = eigenfaces.import_opencv(path, (2, 2))
    except eigenfaces.InputError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
    else:
        assert np.isfinite(model.identify(np.eye(2, dtype=np.uint8))[0].distance)


@pytest.mark.parametrize("path", ["ours.yml", "ours.XML", "ours.yaml.gz"])
def test_an_export_gives_opencv_our_answers_and_names(team, command, portrait, path):
    names = ["'a'", '"b"', "true", "[Zoë: 李 <&>", "12"]
    for person, name in enumerate(names, 20):
        portrait(person, 0, "one.png")
        command("add", team, "one.png", "--name", name)
    Path(path).touch()
    for _ in range(2):  # the second replaces the first
        outcome = command("export-opencv", team, "-o", path)
        assert outcome.status == 0 and "nearest label" in outcome.err
    assert os.name != "posix" or stat.S_IMODE(os.stat(path).st_mode) == 0o600
    exported = reopened(path)
    assert exported.getThreshold() == sys.float_info.max
    records = command("identify", team, *QUERIES, "--json").records
    assert_same_nearest(records, exported, lambda label: exported.getLabelInfo(label).strip())
    assert eigenfaces.import_opencv(path, (30, 36)).people == eigenfaces.load(team).people


def test_an_export_takes_a_threshold(team, command):
    command("export-opencv", team, "-o", "ours.yml", "--threshold", 250.5)
    assert reopened("ours.yml").getThreshold() == 250.5


def test_an_export_needs_classic_eigenfaces_and_replaces_nothing_else(team, command, train_classic):
    Path("settings.yml").write_text("mine: 1\n")
    for output in "settings.yml", str(team):
        before = Path(output).read_bytes()
        assert command("export-opencv", team, "-o", output).refused(output, "left alone")
        assert Path(output).read_bytes() == before
    assert command("export-opencv", team, "-o", "ours.txt").refused(".yml")
    train_classic("--method", "fisher")
    assert command("export-opencv", team, "-o", "ours.yml").refused("--method classic")
    train_classic(source="ada.png")
    assert command("export-opencv", team, "-o", "ours.yml").refused("no eigenfaces")


def test_an_import_does_not_destroy_added_faces_unasked(saved, imported, command):
    saved()
    assert command("train", "faces", "-o", "m", "--method", "classic").status == 0
    assert command("add", "m", "stranger.png", "--name", "dee").status == 0
    assert "--replace" in imported().err
    assert "dee" in command("info", "m").out
    assert imported("eigen.yml", "--replace").status == 0
