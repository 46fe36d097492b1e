"""What the user decided about a model's photos lasts."""

import pytest

import eigenfaces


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
