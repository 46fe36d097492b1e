import gc
import weakref

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces import InputError
from eigenfaces.recognition import projection


@pytest.mark.parametrize("method", ["classic", "fisher", "robust"])
def test_a_learned_photo_has_its_scores_and_is_rebuilt_ever_better(patterns, method):
    model = eigenfaces.train(*patterns(range(3)), method=method, detect=False)
    space, crop = model.pixel_space(), model.gallery.crops[4]
    assert model.project(crop) == pytest.approx(space.scores[4], abs=0.05)
    faces = [model.reconstruct(crop, k) for k in range(len(space.variances) + 1)]
    assert np.array_equal(faces[0], space.mean.reshape(crop.shape))
    assert np.array_equal(faces[-1], model.reconstruct(crop))
    errors = [np.linalg.norm(face - crop) for face in faces]
    assert errors == sorted(errors, reverse=True) and errors[-1] < errors[0] / 5


@pytest.mark.parametrize(("k", "words"), [(-1, "from 0 up"), (2.5, "whole"), (9, "has 8 eigen")])
def test_an_impossible_k_is_refused(patterns, k, words):
    images, names = patterns(range(3))
    with pytest.raises(InputError, match=words):
        eigenfaces.train(images, names, method="classic").reconstruct(images[0], k)


def test_more_than_the_usual_number_of_eigenfaces_are_worked_out_on_request(patterns, monkeypatch):
    monkeypatch.setattr(projection, "COMPONENTS", 2)
    model = eigenfaces.train(*patterns(range(3)), detect=False)
    crop = model.gallery.crops[0]
    assert model.reconstruct(crop, 8) == pytest.approx(crop, abs=0.1)


def test_what_has_no_coordinates_is_refused(orl, tmp_path):
    model = eigenfaces.train(*orl([1, 2]))
    Image.linear_gradient("L").save(tmp_path / "wall.png")
    for call in model.project, model.reconstruct:
        with pytest.raises(InputError, match=r"wall\.png: no face"):
            call(tmp_path / "wall.png")
        with pytest.raises(eigenfaces.UnreadableImageError):
            call(tmp_path / "gone.png")
    with pytest.raises(InputError, match="empty"):
        eigenfaces.Model.empty().project(tmp_path / "wall.png")


def test_the_pixels_pca_is_kept_until_the_gallery_changes(patterns):
    model = eigenfaces.train(*patterns(range(3)), detect=False)
    assert model.pixel_space() is model.pixel_space()
    old = weakref.ref(model.pixel_space())
    model.remove("p0")
    gc.collect()
    assert len(model.pixel_space().scores) == 6 and old() is None
