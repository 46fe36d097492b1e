from dataclasses import replace

import pytest

import eigenfaces
from eigenfaces import InputError
from eigenfaces.sources.names import one_spelling
from eigenfaces.training.gallery import Gallery


@pytest.fixture
def train(patterns):
    def train(*names):
        images, _ = patterns(range(len(names)), [0])
        return eigenfaces.train(images, names, method="classic")

    return train


@pytest.mark.parametrize("typed", ["ada king", "ADA_KING", " Ada__King "])
def test_another_spelling_is_the_enrolled_person(train, patterns, typed):
    model = train("Ada King", "bo")
    [outcome] = model.add(patterns([0], [1])[0], name=typed).photos
    assert (outcome.name, outcome.example) == ("Ada King", "Ada King/image 1 (2)")
    assert len(model.photos(typed)) == model.remove(typed) == 2


def test_training_keeps_the_commonest_spelling(train):
    assert train("CY", "cy", "Cy", "cy", "Zoë", "zoe").people == ("Zoë", "cy", "zoe")


def test_renaming_can_change_the_capitals_alone(train):
    model = train("cy", "bo")
    assert model.rename("cy", "Cy") == "Cy"
    assert model.people == ("Cy", "bo")


def test_a_model_that_holds_two_spellings_keeps_both_until_they_are_merged(
    train, patterns, tmp_path
):
    model = train("Cy", "di")
    both = Gallery(["Cy", "cy"], ["Cy/1", "cy/1"], model.gallery.crops)
    eigenfaces.Model(replace(model.state, gallery=both)).save(tmp_path / "m")
    model, (photos, _) = eigenfaces.load(tmp_path / "m"), patterns([0, 1], [1])
    model.add(photos, ["Cy", "cy"])
    assert model.info()["people"] == {"Cy": 2, "cy": 2}
    with pytest.raises(InputError, match="may be 'Cy' or 'cy'"):
        model.add(photos, name="CY")
    model.rename("cy", "Cy")
    assert model.info()["people"] == {"Cy": 4}


def test_full_width_letters_make_no_second_person():
    assert one_spelling(["Ａｄａ　Ｋｉｎｇ", "ada＿king"], ["Ada King"]) == ["Ada King"] * 2
