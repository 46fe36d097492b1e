import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces import InputError, ModelFileError
from eigenfaces.storage.archive import Archive, write_archive
from eigenfaces.training.decisions import Decisions

each_method = pytest.mark.parametrize("method", ["robust", "classic", "fisher"])


def train(photos, method, **settings):
    return eigenfaces.train(*photos, method=method, detect=False, **settings)


def outcomes(model, images):
    faces = [faces[0] for faces in model.identify_many(images)]
    return [(face.name, face.threshold, [c.distance for c in face.candidates]) for face in faces]


@each_method
def test_known_people_are_named_and_others_are_not(patterns, method):
    model = train(patterns(range(8)), method)
    images, names = patterns(range(8), [7])
    assert [model.identify(image)[0].name for image in images] == names
    assert {model.identify(image)[0].verdict for image in patterns(range(20, 30), [0])[0]} == {
        "unknown"
    }


@each_method
def test_people_who_differ_plainly_are_expected_to_be_told_apart(patterns, method):
    images, names = patterns(range(8))
    # Noisier, or the default method would take each person's three for copies of one photo.
    noise = np.random.default_rng(0).normal(0, 25, np.shape(images))
    photos = list((images + noise).clip(0, 255).astype(np.uint8)), names
    assert train(photos, method).estimate.accuracy == 1


@each_method
@pytest.mark.parametrize("people", [2, 8])
def test_flat_grey_and_noise_never_get_a_name(patterns, method, people):
    model = train(patterns(range(people)), method, false_accept=0.9)
    noise = np.random.default_rng(0).integers(0, 256, (10, 36, 32), np.uint8)
    for image in *noise, *(np.full((36, 32), level, np.uint8) for level in (0, 128, 255)):
        assert model.identify(image)[0].name is None


@each_method
def test_adding_and_removing_give_what_training_gives(patterns, method):
    probes = patterns(range(10), [7])[0]
    model = train(patterns([0, 1, 2, 9]), method)
    model.add(*patterns(range(3, 8)))
    model.add(patterns([2], [4])[0][0], name="p2")
    assert model.remove("p9") == 3
    (images, names), (extra, _) = patterns(range(8)), patterns([2], [4])
    assert outcomes(model, probes) == outcomes(
        train((images + extra, [*names, "p2"]), method), probes
    )


@each_method
def test_nothing_of_a_removed_person_stays_in_the_file(patterns, method, tmp_path):
    model = train(patterns(range(4)), method)
    model.remove("p3")
    model.save(tmp_path / "removed")
    assert b'"p3' not in (tmp_path / "removed").read_bytes()
    assert model.state.decisions == Decisions(removed=model.state.decisions.removed)
    model.restore(replace(model.state, decisions=Decisions()))
    model.save(tmp_path / "removed")
    train(patterns(range(3)), method).save(tmp_path / "never")
    assert (tmp_path / "removed").read_bytes() == (tmp_path / "never").read_bytes()


@each_method
def test_the_order_of_the_photos_does_not_matter(patterns, method):
    images, names = patterns(range(5))
    forward, backward = train((images, names), method), train((images[::-1], names[::-1]), method)
    assert np.array_equal(*(m.state.matcher.space.components for m in (forward, backward)))
    assert forward.threshold == backward.threshold


@each_method
def test_a_saved_or_copied_model_gives_the_same_answers(patterns, method, tmp_path):
    model, probes = train(patterns(range(7)), method), patterns(range(9), [7])[0]
    model.save(tmp_path / "model")
    loaded = eigenfaces.load(tmp_path / "model")
    for other in loaded, copy.deepcopy(loaded), pickle.loads(pickle.dumps(loaded)):
        assert outcomes(other, probes) == outcomes(model, probes)
        assert other.info() == model.info()


@each_method
@pytest.mark.parametrize("copies", [1, 3])
def test_one_photo_in_all_matches_itself_and_no_stranger(patterns, method, copies):
    [photo], _ = patterns([0], [0])
    model = train(([photo] * copies, ["ada"] * copies), method)
    assert model.identify(photo)[0].name == "ada"
    assert not any(model.identify(image)[0].name for image in patterns(range(1, 9), [0])[0])


@each_method
def test_one_picture_under_every_name_says_what_to_add(patterns, method):
    with pytest.raises(InputError, match="same picture; add photos"):
        train((patterns([0], [0])[0] * 3, ["ada", "bo", "cy"]), method)


def test_a_model_may_be_emptied_and_filled_again(patterns, tmp_path):
    model = train(patterns([0]), "robust")
    model.remove("p0")
    model.save(tmp_path / "model")
    [photo], _ = patterns([1], [7])
    assert model.identify(photo)[0].candidates == []
    with eigenfaces.editing(tmp_path / "model") as edited:
        edited.add(*patterns([1]))
    assert eigenfaces.load(tmp_path / "model").identify(photo)[0].name == "p1"


@each_method
def test_anyone_can_be_removed_whoever_is_left(patterns, method):
    model = train(patterns(range(3)), method)
    model.remove(np.array(["p1", "p2"]))
    assert model.identify(patterns([0], [7])[0][0])[0].name == "p0"


def test_a_failed_change_leaves_the_model_as_it_was(patterns):
    model = train(patterns(range(2)), "fisher")
    with pytest.raises(InputError, match="nobody is enrolled as 'ada'"):
        model.remove("ada")
    with pytest.raises(InputError, match="not an image"):
        model.add(b"notes", name="ada")
    assert model.people == ("p0", "p1")


def test_every_kind_of_image_gives_the_same_answer(orl, tmp_path):
    model = eigenfaces.train(*orl([1, 2, 3]))
    [path], _ = orl([2], [8])
    grey = Image.open(path)
    colour = np.array(grey.convert("RGB"))
    kinds = [path, str(path), path.read_bytes(), grey, colour, colour[..., ::-1], colour / 255]
    assert len({model.identify(kind)[0].distance for kind in kinds}) == 1


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        ([], {}, "need labels"),
        ([["a"]], {}, "3 images and 1 labels"),
        ([["a", None, "b"]], {}, "image 2 has the label None"),
        ([[1, 2, 3]], {"method": "deep"}, "one of robust, classic, fisher"),
        ([[1, 2, 3]], {"false_accept": 5}, "between 0 and 1"),
        ([[1, 2, 3]], {"size": (10**5, 10**5)}, "outside the limits"),
        ([[1, 2, 3]], {"method": "classic", "min_eigenvalue": 1e30}, "lower it"),
    ],
)
def test_wrong_arguments_name_the_cause(patterns, arguments, settings, words):
    with pytest.raises(InputError, match=words):
        eigenfaces.train(patterns(range(3), [0])[0], *arguments, **settings)


@each_method
@pytest.mark.parametrize("array", ["mean", "components", "scores", "crops"])
def test_arrays_that_do_not_fit_each_other_are_damage(patterns, method, array, tmp_path):
    train(patterns(range(3)), method).save(tmp_path / "model")
    whole = Archive(tmp_path / "model")
    arrays = {name: whole[name] for name in whole.names}
    write_archive(tmp_path / "model", whole.header, arrays | {array: arrays[array][:-1]})
    with pytest.raises(ModelFileError, match="damaged"):
        eigenfaces.load(tmp_path / "model").remove("p0")
