import pickle

import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score

from eigenfaces.errors import InputError
from eigenfaces.estimators.base import NotFittedError
from eigenfaces.estimators.classifier import FaceClassifier

RANDOM = np.random.default_rng(0)
PEOPLE = np.repeat([0, 1, 2], 4)
PATTERNS = RANDOM.integers(30, 220, (4, 12, 10))
IMAGES = (PATTERNS[PEOPLE] + RANDOM.integers(-9, 9, (12, 12, 10))).astype(np.uint8)
STRANGER = PATTERNS[3].astype(np.uint8)
COLOUR = np.stack([IMAGES] * 3, axis=-1)


@pytest.mark.parametrize(
    ("x", "shape"),
    [
        (IMAGES, None),
        (IMAGES / 255, None),
        (IMAGES.astype(np.float32), None),
        (COLOUR / np.float32(255), None),
        (IMAGES.reshape(12, -1) / 255, (12, 10)),
        (COLOUR.reshape(12, -1).tolist(), (12, 10, 3)),
        ([Image.fromarray(image) for image in IMAGES], None),
    ],
)
def test_every_form_of_image_gives_the_same_model(x, shape):
    classifier = FaceClassifier("classic", image_shape=shape)
    assert cross_val_score(classifier, x, PEOPLE, cv=2, error_score="raise").tolist() == [1, 1]
    crops = classifier.fit(x, PEOPLE).model_.gallery.crops
    assert sorted(map(bytes, crops)) == sorted(map(bytes, IMAGES))


@pytest.mark.parametrize(
    "classes",
    [
        np.array([10, 2, -1], np.int8),
        np.array([0.1, 2, 3], np.float32),
        np.array(["Zoe\u0308", " bo", "007"]),
        np.array(["a", "b", "c"], object),
    ],
)
def test_labels_keep_their_type(classes):
    y = classes[PEOPLE]
    classifier = FaceClassifier("classic").fit(IMAGES[::2], y[::2])
    predicted = pickle.loads(pickle.dumps(classifier)).predict(IMAGES[1::2])
    assert predicted.dtype == y.dtype and predicted.tolist() == y[1::2].tolist()


def test_a_stranger_gets_the_nearest_person_unless_there_is_a_label_for_unknown():
    classifier, probes = FaceClassifier("classic").fit(IMAGES, PEOPLE), [IMAGES[4], STRANGER]
    assert classifier.predict(probes)[1] in PEOPLE
    for unknown in -1, "nobody":
        assert classifier.set_params(unknown=unknown).predict(probes).tolist() == [1, unknown]


def test_grid_search_passes_settings_on():
    grid = {"method": ["classic", "fisher"], "components": [2]}
    search = GridSearchCV(FaceClassifier(), grid, cv=2, scoring="accuracy", error_score="raise")
    assert is_classifier(search) and search.fit(IMAGES, PEOPLE).best_score_ == 1
    assert search.best_estimator_.model_.settings.components == 2
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_).predict(IMAGES)


def test_images_that_were_not_learned_are_reported():
    with pytest.warns(UserWarning, match="1 of 13 images were not learned.*blank"):
        FaceClassifier("classic").fit([*IMAGES, np.zeros((12, 10))], [*PEOPLE, 0])


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (IMAGES.reshape(12, -1), PEOPLE, "image_shape"),
        (IMAGES, PEOPLE[1:], "12 images and 11 labels"),
        (IMAGES[:2], ["a", None], "missing label"),
        (IMAGES[:2], ["a", "a "], "differ only"),
        ("faces/", PEOPLE, "eigenfaces.train"),
    ],
)
def test_refusals(x, y, message):
    with pytest.raises(InputError, match=message):
        FaceClassifier("classic").fit(x, y)


def test_an_unreadable_image_gets_no_label():
    with pytest.raises(InputError, match=r"X\[1\].*NaN"):
        FaceClassifier("classic").fit(IMAGES, PEOPLE).predict([STRANGER, STRANGER * np.nan])


def test_the_default_method_on_real_faces(orl_folder):
    folders = sorted(path for path in orl_folder.iterdir() if path.is_dir())[:4]
    x = np.array([Image.open(f / f"{i}.pgm") for f in folders for i in range(1, 7)]) / 255
    assert cross_val_score(FaceClassifier(), x, np.repeat(range(4), 6), cv=2).mean() > 0.9
