"""What the user decided about a model's photos lasts."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eigenfaces

RELEASED = Path(__file__).parents[1] / "storage/released"


@pytest.fixture
def misfiled(orl):
    """Three people, with one of s2's photos filed under s1."""
    paths, names = orl([1, 2, 3])
    return eigenfaces.train([*paths, *orl([2], [6])[0]], [*names, "s1"])


def test_a_confirmed_photo_is_no_suspect_after_any_change(misfiled, orl, tmp_path):
    assert [each.example for each in misfiled.suspects] == ["s1/6.pgm"]
    assert misfiled.confirm_photos("s1/6.pgm") == 1
    misfiled.save(tmp_path / "m")
    model = eigenfaces.load(tmp_path / "m")
    assert not model.suspects
    model.add(*orl([4]))
    model.rename("s1", "ada")
    assert model.state.doubts.suspects
    assert not model.suspects


def test_restore_undoes_a_change_and_its_record(misfiled, tmp_path):
    misfiled.save(path := tmp_path / "m")
    saved, before = path.read_bytes(), misfiled.state
    with eigenfaces.editing(path) as model:
        model.remove("s3")
    with eigenfaces.editing(path) as model:
        model.restore(before)
    assert path.read_bytes() == saved


def test_one_person_under_a_second_name_is_learned_and_told(orl):
    model = eigenfaces.train(*orl([1, 2, 3]))
    assert not model.namesakes
    intake = model.add(orl([2], [6, 7, 8])[0], name="zoe")
    assert [photo.resembles for photo in intake.photos] == ["s2"] * 3
    assert model.namesakes == [("s2", "zoe")]
    assert model.confirm_photos(name="zoe") == 3
    assert not model.namesakes


@pytest.mark.parametrize("companions", [0, 1, 4])
def test_the_misfiled_photo_is_the_suspect_and_not_its_persons_others(orl, companions):
    paths, names = orl([2, 3, 4])
    wrong = [*orl([1], range(1, 1 + companions))[0], *orl([2], [6])[0]]
    model = eigenfaces.train([*paths, *wrong], [*names, *["s1"] * len(wrong)])
    assert not [each for each in model.suspects if each.name == "s2"]


def test_two_people_under_one_name_are_told_until_they_are_confirmed(orl):
    model = eigenfaces.train(*orl([1, 2, 6, 7]))
    assert not model.mixed
    model.rename("s6", "s2")
    assert model.mixed == ["s2"]
    model.confirm_photos(name="s2")
    assert not model.mixed


@pytest.fixture(params=["robust", "classic"])
def format_1(request, tmp_path):
    """A model whose crops no photo gives any more, its photos and their names."""
    sheet = np.asarray(Image.open(RELEASED / "drawn-faces.png")).reshape(3, 136, 7, 116)
    pairs = [(person, photo) for person in range(4) for photo in range(2)]
    path = shutil.copy(RELEASED / f"format-1-{request.param}-detect.model", tmp_path)
    return path, [sheet[photo, :, who] for who, photo in pairs], [f"p{who}" for who, _ in pairs]


def test_a_model_of_format_1_knows_its_photos_again(format_1):
    path, images, names = format_1
    assert eigenfaces.load(path).add(images, names).learned == 0
    with pytest.raises(eigenfaces.InputError, match=r"p3 \(1 photo\)"):
        eigenfaces.train([*images[:-1], images[0][::-1]], names).save(path)
    assert eigenfaces.train(images, names).save(path) == []


def test_a_person_stays_removed_from_a_model_of_format_1(format_1):
    path, images, names = format_1
    with eigenfaces.editing(path) as model:
        model.remove("p3")
        assert model.add(images, names).learned == 0
    with pytest.raises(eigenfaces.InputError, match="may have been removed: p3/"):
        eigenfaces.train(images, names).save(path)


def test_an_imported_model_can_be_renamed_and_stays_so(patterns, tmp_path):
    images, names = patterns(range(3))
    numbered = eigenfaces.train(images, [name[1] for name in names], method="classic")
    eigenfaces.export_opencv(numbered, exported := tmp_path / "m.yml")
    eigenfaces.import_opencv(exported, (32, 36)).save(path := tmp_path / "m")
    probes = patterns(range(3), [7])[0]
    before = [eigenfaces.load(path).identify(probe)[0] for probe in probes]
    with eigenfaces.editing(path) as model:
        model.rename("0", "zoe")
        model.rename("2", "ada")
    after = [eigenfaces.load(path).identify(probe)[0] for probe in probes]
    assert [face.candidates[0].name for face in after] == ["zoe", "1", "ada"]
    assert [face.distance for face in after] == pytest.approx([face.distance for face in before])
    with pytest.raises(eigenfaces.InputError, match="undo the renaming"):
        eigenfaces.import_opencv(exported, (32, 36)).save(path)
