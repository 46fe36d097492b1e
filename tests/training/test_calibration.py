import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import eigenfaces
from eigenfaces.methods import METHODS
from eigenfaces.methods.tails import threshold_for
from eigenfaces.settings import Settings
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.state import learn


@pytest.mark.parametrize("rate", [0.001, 0.01, 0.05, 0.3])
@pytest.mark.parametrize("count", [100, 5000])
def test_a_threshold_lets_in_about_the_rate_asked_for(rate, count):
    random = np.random.default_rng(0)

    def nearest_of_thirty(size):
        return random.normal(1, 0.05, (size, 30)).min(axis=1)

    thresholds = [threshold_for(nearest_of_thirty(count), rate) for _ in range(40)]
    let_in = np.mean(nearest_of_thirty(50_000)[:, None] < thresholds)
    assert 0.15 * rate < let_in < 1.3 * rate


@given(st.lists(st.floats(1e-3, 1e6), min_size=1), st.floats(1e-6, 0.99), st.floats(0.01, 100))
def test_a_threshold_has_the_unit_of_the_distances(distances, rate, unit):
    threshold = threshold_for(np.array(distances), rate)
    assert 0 <= threshold <= max(distances)
    assert threshold_for(unit * np.array(distances), rate) == pytest.approx(unit * threshold)


@pytest.mark.parametrize("method", ["robust", "classic", "fisher"])
@pytest.mark.parametrize("people", [2, 12])
def test_a_lower_rate_gives_a_lower_threshold(orl, method, people):
    photos = orl(range(1, people + 1), [1, 2, 3])
    strict, loose = (eigenfaces.train(*photos, method=method, false_accept=r) for r in (1e-4, 0.1))
    assert strict.threshold < loose.threshold


def test_the_threshold_holds_for_a_thousand_people(shared):
    folders = sorted((shared / "data/lfw-test").iterdir())
    paths = [min(folder.iterdir()) for folder in folders if folder.is_dir()]
    model = eigenfaces.train(paths[:1000], [path.parent.name for path in paths[:1000]])
    named = [faces[0].name is not None for faces in model.identify_many(paths[1000:])]
    assert len(model.people) > 950
    assert np.mean(named) <= 0.02


@pytest.mark.parametrize("people", [3, 7, 15])
def test_a_mislabelled_photo_is_named_and_does_not_spoil_the_threshold(orl, people):
    paths, names = orl(range(1, people + 1))
    clean = eigenfaces.train(paths, names)
    model = eigenfaces.train(paths + orl([2], [8])[0], [*names, "s1"])
    assert clean.suspects == []
    assert [(s.example, s.looks_like) for s in model.suspects] == [("s1/8.pgm", "s2")]
    assert model.threshold == pytest.approx(clean.threshold, abs=0.04)


@pytest.mark.parametrize("method", ["robust", "classic"])
def test_sharing_a_lossless_pca_equals_fitting_without_the_held_out(patterns, method):
    images, names = patterns(range(6), range(4))
    settings, labels = Settings(method, (32, 36), detect=False), Gallery(names, names, None).labels
    vectors = METHODS[method].all_vectors(np.stack(images), settings.framing())
    kept, held = np.arange(16), np.arange(16, 24)
    fit = METHODS[method].matcher.fit
    shared = fit(vectors, labels, settings.choice_of_k(24)).restricted(kept).rank(vectors[held], 1)
    apart = fit(vectors[kept], labels[kept], settings.choice_of_k(24)).rank(vectors[held], 1)
    assert np.array_equal(shared.photos, apart.photos)
    assert np.allclose(shared.total_distances, apart.total_distances, rtol=2e-3)


def test_the_estimate_is_not_fooled_by_names_that_mean_nothing(patterns):
    images, _ = patterns(range(80), [0])
    names = sorted(f"p{number % 10}" for number in range(80))
    state = learn(
        Gallery(names, list(map(str, range(80))), np.stack(images)), Settings(detect=False)
    )
    assert state.estimate.accuracy < 0.3


def test_a_photo_of_nobody_enrolled_is_reported(orl):
    paths, names = orl([2, 3, 4])
    model = eigenfaces.train(paths + orl([30], [8])[0], [*names, "s2"])
    assert [(s.example, s.looks_like) for s in model.suspects] == [("s2/8.pgm", None)]


def test_folders_that_are_no_people_are_noticed(orl):
    paths, names = orl(range(1, 7), [1, 2, 3])
    assert not eigenfaces.train(paths, names).estimate.incoherent
    assert eigenfaces.train(paths, ["spring", "summer", "autumn"] * 6).estimate.incoherent


def test_edited_copies_neither_raise_the_estimate_nor_cost_names(protocol):
    paths, names = protocol("lfw-test-photos", "train")
    images = [np.asarray(Image.open(path)) for path in paths[:280]]
    chosen = [row for row in range(280) if row % 7 < 3]
    images, names = [images[row] for row in chosen], [names[row] for row in chosen]
    brighter = [(255 * (image / 255) ** 0.7).astype(np.uint8)[3:, 2:] for image in images]
    plain, edited = eigenfaces.train(images, names), eigenfaces.train(images + brighter, names * 2)
    assert edited.estimate.known_accepted == pytest.approx(plain.estimate.known_accepted, abs=0.07)
    new = [paths[row] for row in range(280) if row % 7 >= 3]
    named = [np.mean([bool(f[0].name) for f in m.identify_many(new)]) for m in (plain, edited)]
    assert named[1] == pytest.approx(named[0], abs=0.07)


def test_the_estimate_is_what_new_photos_get_on_average(protocol):
    paths, names = (
        np.reshape(each[:280], (40, 7)) for each in protocol("lfw-test-photos", "train")
    )
    errors = []
    for shift in range(7):  # so that each photo is learned, and tested, as often as any other
        order = np.roll(range(7), shift)
        model = eigenfaces.train(list(paths[:, order[:3]].flat), list(names[:, :3].flat))
        named = [bool(faces[0].name) for faces in model.identify_many(paths[:, order[3:]].flat)]
        errors.append(model.estimate.known_accepted - np.mean(named))
    assert abs(np.mean(errors)) < 0.05


def test_people_with_one_photo_count_in_the_estimate(protocol):
    paths, names = protocol("lfw-test-photos", "train")
    rows = [row for row in range(len(paths)) if row < 140 or row % 7 == 0]
    several = eigenfaces.train(paths[:140], names[:140]).estimate
    mixed = eigenfaces.train([paths[row] for row in rows], [names[row] for row in rows]).estimate
    assert mixed.known_accepted < several.known_accepted - 0.1
    assert eigenfaces.train(paths[:8], names[:8]).estimate.known_accepted is None
