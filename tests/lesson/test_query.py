"""Steps 7 and 8 with the user's own photo."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces import InputError, explain
from eigenfaces.cli import main


@pytest.fixture
def photos(orl):
    return orl(range(1, 4), range(1, 5))


def test_the_query_is_followed_and_changes_nothing_else(photos, orl):
    [path], _ = orl([2], [9])
    lesson, plain = explain(*photos, query=path), explain(*photos).workings
    work, gallery = lesson.workings, lesson.workings.photos.gallery
    model = eigenfaces.train(gallery.crops, gallery.names, method="classic")
    assert work.weights == pytest.approx(model.project(path), abs=0.05)
    assert [(gallery.names[row], pytest.approx(far, 1e-4)) for row, far in work.neighbours] == [
        (each.name, each.distance) for each in model.identify(path)[0].candidates
    ]
    for name, place in ("7b-rebuilt", -1), ("8b-neighbours", 0):
        shown = lesson.figures[name].axes[0].images[place].get_array()
        assert np.array_equal(shown, Image.open(path))
    assert np.array_equal(work.nearest, plain.nearest) and work.right_by_k == plain.right_by_k
    assert "your photo has no label" in lesson.html and "9.pgm" in lesson.html
    assert str(path.parent) not in lesson.html and lesson.notes == []


def test_a_learned_photo_is_said_to_find_itself(photos):
    crop = explain(*photos).workings.photos.gallery.crops[4]
    lesson = explain(*photos, query=crop)
    assert lesson.workings.neighbours[0] == (4, pytest.approx(0, abs=1e-6))
    assert "has found itself" in lesson.html and "no label" not in lesson.html


def test_several_faces_or_none_are_pointed_out(photos, orl):
    pair = np.hstack([np.pad(Image.open(path), 40, "edge") for path in orl([1, 2], [9])[0]])
    ramp = Image.linear_gradient("L")
    for query, detect, words in [
        (pair, True, "shows 2 faces"),
        (pair, False, "not a close-up of one face"),
        (ramp, False, "No face was found"),
    ]:
        [note] = explain(*photos, query=query, detect=detect).notes
        assert words in note
    with pytest.raises(InputError, match="no face was found"):
        explain(*photos, query=ramp, detect=True)
    with pytest.raises(InputError, match="one image"):
        explain(*photos, query=photos[0])


@pytest.mark.parametrize("query", ["gone.png", "notes.jpg", "blank.png", "faces"])
def test_a_bad_query_gets_one_line_and_nothing_is_written(folder, capsys, query):
    Path("notes.jpg").write_text("no picture")
    Image.new("L", (40, 40), 90).save("blank.png")
    assert main(["explain", "faces", "-o", "new.html", "--data", "new.npz", "--query", query]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert f"{query}: " in line and not list(folder.glob("new.*"))
