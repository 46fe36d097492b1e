import numpy as np
import pytest

from eigenfaces.plots.canvas import to_bytes
from eigenfaces.plots.table import draw_reduced_table
from eigenfaces.tables.reading import Table


def draw(n, k, labels=()):
    scores = np.random.default_rng(0).normal(size=(n, k))
    reduced = Table(scores, [f"PC{i + 1}" for i in range(k)], list(labels))
    columns = [f"$x_{i}$" for i in range(k)]
    figure = draw_reduced_table(reduced, np.full(k, 1 / k), np.eye(k), columns)
    assert to_bytes(figure, dpi=30).startswith(b"\x89PNG")
    return scores, figure.axes[0]


def test_groups_give_colours_and_names_mark_points():
    names, groups = ["$\\bad{$", "<b>x</b>", "c", "d"], ["_a", "b", "_a", "b"]
    scores, axes = draw(4, 2, [("name", names), ("group", groups)])
    assert [text.get_text() for text in axes.texts] == names
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["_a", "b"]
    assert np.array_equal(axes.collections[1].get_offsets(), scores[1::2])


@pytest.mark.parametrize("k", [1, 70])
def test_one_component_and_many(k):
    scores, axes = draw(80, k)
    assert np.array_equal(axes.collections[0].get_offsets()[:, 0], scores[:, 0])
