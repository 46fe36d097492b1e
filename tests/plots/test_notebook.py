"""What a notebook shows of a model, an evaluation and a figure."""

import numpy as np
import pytest

import eigenfaces
from eigenfaces import InputError, plots
from eigenfaces.plots import notebook


def test_a_model_shows_its_people_as_text(patterns, page, monkeypatch):
    monkeypatch.setattr(notebook, "MOST_PEOPLE", 2)
    images, _ = patterns(range(3))
    model = eigenfaces.train(images, ["<i>a</i>"] * 4 + ["b"] + ["c"] * 4, method="classic")
    page.set_content(model._repr_html_())
    words = " ".join(page.inner_text("body").split())
    assert "9 photos of 3 people" in words and "<i>a</i> 4 photos b 1 photo And 1 more" in words
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [32, 32]
    assert "nobody enrolled" in eigenfaces.Model.empty()._repr_html_()


def test_an_evaluation_shows_its_rates_and_its_curves(orl):
    result = eigenfaces.evaluate(*orl([1, 2, 3]), method="classic", curves=True)
    assert all(cell in result._repr_html_() for row in result.table() for cell in row)
    figure = plots.draw_curves(result)
    for axes, points in zip(figure.axes, result.curves.values(), strict=True):
        assert np.array_equal(axes.lines[0].get_xydata()[: len(points)], points)
    with pytest.raises(InputError, match="curves=True"):
        plots.draw_curves(eigenfaces.evaluate(*orl([1, 2]), method="classic"))


@pytest.mark.parametrize("a", [[[7]], np.zeros((3, 3)), np.ones((150, 150)), np.eye(3) + 1e300])
def test_the_solver_is_drawn_for_any_matrix_and_displays_itself(a):
    assert plots.draw_convergence(a)._repr_png_().startswith(b"\x89PNG")
