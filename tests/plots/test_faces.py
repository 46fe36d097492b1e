"""The figures of faces show the model's own numbers."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

import eigenfaces
from eigenfaces.plots import crops, matches
from eigenfaces.plots.canvas import to_bytes
from eigenfaces.plots.face_space import draw_face_space
from eigenfaces.plots.reconstruction import component_counts, draw_reconstruction
from eigenfaces.plots.tiles import shortened
from eigenfaces.records import Suspect
from eigenfaces.training.suspects import Doubts

NAMES = ["$x^{2$", "<b>x</b>", "李"] * 3
PHOTOS = np.random.default_rng(0).integers(0, 256, (9, 12, 10), np.uint8)


@pytest.fixture
def model():
    return eigenfaces.train(PHOTOS, NAMES, method="classic")


def pictures_in(figure):
    return [np.asarray(image.get_array()) for axes in figure.axes for image in axes.images]


def words_in(figure):
    return "\n".join(text.get_text() for text in figure.findobj(Text))


def test_face_space_shows_the_mean_the_eigenfaces_and_their_variance(model):
    figure = draw_face_space(model)
    mean, *shown = pictures_in(figure)
    centred = (PHOTOS - PHOTOS.mean(axis=0)).reshape(9, -1)
    _, s, vt = np.linalg.svd(centred, full_matrices=False)
    assert mean == pytest.approx(PHOTOS.mean(axis=0))
    assert np.abs(np.vecdot(np.reshape(shown, (8, -1)), vt[:8])) == pytest.approx(1, abs=1e-4)
    spectrum, kept = (axes.lines[0].get_ydata() for axes in figure.axes[-2:])
    assert spectrum == pytest.approx(s[:8] ** 2 / 8, 1e-4)
    assert kept[1:] == pytest.approx(np.cumsum(s[:8] ** 2) / np.sum(s**2), 1e-4)
    assert "another space" not in words_in(figure)


@pytest.mark.parametrize("method", ["fisher", "robust"])
def test_a_figure_says_when_matching_used_another_space(method):
    model = eigenfaces.train(PHOTOS, NAMES, method=method, detect=False)
    for figure in draw_face_space(model), draw_reconstruction(model, model.gallery.crops[0]):
        assert "another space" in words_in(figure)


def test_a_learned_photo_is_rebuilt_ever_better_and_at_last_exactly(model):
    *rebuilt, original = pictures_in(draw_reconstruction(model, PHOTOS[0]))
    errors = [np.linalg.norm(picture - original) for picture in rebuilt]
    assert errors == sorted(errors, reverse=True) and errors[-1] < 0.01 < errors[-2]


def test_component_counts_end_at_k():
    assert component_counts(0) == [0]
    assert component_counts(10) == [0, 1, 2, 5, 10]
    assert component_counts(64) == [0, 1, 2, 5, 10, 20, 50, 64]


def test_matches_show_the_nearest_photos_for_a_bounded_number_of_faces(
    model, tmp_path, monkeypatch
):
    monkeypatch.setattr(matches, "MOST_FACES", 1)
    Image.fromarray(PHOTOS[3]).save(tmp_path / "query.png")
    answers = list(model.identify_many([tmp_path / "gone.png", *[tmp_path / "query.png"] * 2]))
    figure = matches.draw_matches(model, answers)
    photo, probe, nearest, *others = pictures_in(figure)
    assert all(np.array_equal(each, PHOTOS[3]) for each in (photo, probe, nearest))
    face, bars = answers[1][0], figure.axes[-1]
    assert len(others) == 2
    assert [bar.get_width() for bar in bars.patches] == [each.distance for each in face.candidates]
    assert bars.lines[0].get_xdata()[0] == face.threshold
    assert "first 1 of 2 faces" in words_in(figure)
    assert b"<!-- $x^{2$ -->" in to_bytes(figure, "svg")


def test_matches_say_why_the_threshold_is_not_the_models(tmp_path):
    model = eigenfaces.train(PHOTOS, NAMES, method="classic", components=4)
    Image.fromarray(PHOTOS[3] ^ 31).save(tmp_path / "query.png")
    for chosen in None, 5:
        answers = [model.identify(tmp_path / "query.png", threshold=chosen)]
        words = words_in(matches.draw_matches(model, answers, chosen=chosen))
        assert ("what is left of" in words) == (chosen is None)


def test_crops_are_bounded_and_suspects_are_framed(model, monkeypatch):
    monkeypatch.setattr(crops, "MOST_CROPS", 4)
    suspect = Suspect(NAMES[0], f"{NAMES[0]}/image 4", NAMES[1], False)
    model.state = replace(model.state, doubts=Doubts([suspect]))
    figure = crops.draw_crops(model)
    assert np.array_equal(pictures_in(figure), PHOTOS[[0, 3, 6, 1]])
    [frame] = figure.axes[0].patches
    assert frame.get_x() == figure.axes[0].images[1].get_extent()[0]
    assert "first 4 of 9" in words_in(figure)


def test_long_labels_keep_both_ends():
    assert shortened("Ada_King_0001.jpg", 11) == "Ada_K…1.jpg"
    assert shortened("ada", 3) == "ada"
