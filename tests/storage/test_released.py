"""Models that released versions saved. Never write these files again: add new ones beside them.

Those with "detect" in their names were trained on `drawn_faces(range(4), range(2))`, and the
others on `patterns(range(7), range(2))` at 32×36, with 10 components and no detection.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces.storage.archive import Archive, write_archive

FOLDER = Path(__file__).parent / "released"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())


def drawn_faces(people, photos):
    """Nobody's faces: ORL's mean (Olivetti Research Laboratory), bent and blotched for each person
    (a column of the sheet) and moved for each photo (a row)."""
    sheet = np.asarray(Image.open(FOLDER / "drawn-faces.png")).reshape(3, 136, 7, 116)
    pairs = [(person, photo) for person in people for photo in photos]
    return [sheet[photo, :, person] for person, photo in pairs], [f"p{p}" for p, _ in pairs]


@pytest.mark.parametrize("file_name", ANSWERS)
def test_a_released_model_opens_whole_and_answers_as_it_did(patterns, file_name):
    model = eigenfaces.load(FOLDER / file_name)
    probes, _ = patterns([0, 3, 20], [7])
    for probe, (name, nearest, distance) in zip(probes, ANSWERS[file_name], strict=True):
        [face] = model.identify(probe)
        assert face.name == name
        if not model.state.method.features:  # the others may be learned again, in a newer space
            assert face.candidates[0].name == nearest
            assert face.distance == pytest.approx(distance, rel=0.01)

    model.add(*patterns([20], range(2)))
    assert len(model.gallery) == 16
    assert [model.identify(probe)[0].name for probe in probes] == ["p0", "p3", "p20"]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*-detect*.model")), ids=lambda path: path.name)
def test_crops_of_an_earlier_alignment_still_match(path, tmp_path):
    model = eigenfaces.load(path)
    with np.load(path) as saved:
        assert model.gallery.crops.shape == saved["crops"].shape
        assert (
            np.array_equal(model.gallery.crops, saved["crops"]) or not model.state.method.features
        )
    probes, names = drawn_faces(range(4), [2])
    known = [model.identify(probe)[0] for probe in probes]
    assert [face.candidates[0].name for face in known] == names
    assert sum(face.name is not None for face in known) >= 3  # as when they were saved
    assert not any(model.identify(x)[0].name for x in drawn_faces([5, 6], [2])[0])

    made_by = model.state.made_by
    model.add(*drawn_faces([4], range(2)))
    model.save(tmp_path / "model")
    again = eigenfaces.load(tmp_path / "model")
    assert again.state.made_by == made_by
    assert (again.state.framing, len(again.gallery)) == (model.state.framing, 10)


def test_a_model_of_another_face_space_is_learned_again(orl, tmp_path):
    model = eigenfaces.train(*orl([1, 2]))
    model.save(tmp_path / "model")
    whole = Archive(tmp_path / "model")
    arrays = {name: whole[name] for name in whole.names}
    header = whole.header | {"made_by": {"face_space": "another", "alignment": "another"}}
    write_archive(tmp_path / "model", header, arrays | {"templates": arrays["templates"][::-1]})
    loaded = eigenfaces.load(tmp_path / "model")
    assert loaded.identify(orl([2], [6])[0][0])[0].name == "s2"
    assert loaded.state.made_by == model.state.made_by | {"alignment": "another"}


def test_a_released_model_keeps_what_was_decided(patterns):
    """It was trained on p0 to p3. Then p4 was added, p0 removed, p1 renamed and p2 confirmed."""
    model = eigenfaces.load(FOLDER / "format-3-decisions.model")
    assert [photo.name for photo in model.photos() if photo.added] == ["p4"]
    assert {name for name, _ in model.state.decisions.confirmed} == {"p2"}
    assert model.add(*patterns(range(4), range(2))).learned == 0
    assert model.people == ("ada", "p2", "p3", "p4")
