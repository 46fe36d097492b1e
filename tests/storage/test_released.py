"""Models that released versions saved. Never write these files again: add new ones beside them.

Those with "detect" in their names were trained on `drawn_faces(orl, range(4), range(2))`, and the
others on `patterns(range(7), range(2))` at 32×36, with 10 components and no detection.
"""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

import eigenfaces
from eigenfaces.storage.archive import Archive, write_archive

FOLDER = Path(__file__).parent / "released"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())


def drawn_faces(orl_folder, people, photos):
    """Nobody's faces: ORL's mean, bent and blotched in each person's own way and moved in each photo's."""
    firsts = sorted(orl_folder.glob("s*/[1-5].pgm"))
    mean = np.mean([cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in firsts], axis=0)
    sharp = (3 * mean - 2 * cv2.GaussianBlur(mean, (0, 0), 4)).astype("f4")
    rows, columns = np.indices(mean.shape, "f4")

    def field(random, sigma):
        noise = cv2.GaussianBlur(random.normal(size=mean.shape), (0, 0), sigma)
        return (noise / noise.std()).astype("f4")

    images, names = [], []
    for person in people:
        random = np.random.default_rng(person)
        bent = cv2.remap(sharp, columns + field(random, 8), rows + field(random, 8), 1, None, 1)
        face = bent + 7 * field(random, 1.8)
        for photo in photos:
            random = np.random.default_rng([person, photo, 1])
            turn = cv2.getRotationMatrix2D((46, 56), random.uniform(-5, 5), random.uniform(1, 1.1))
            turn[:, 2] += 12 + random.uniform(-3, 3, 2)
            moved = cv2.warpAffine(face + 2 * field(random, 1.5), turn, (116, 136), borderMode=1)
            images.append(moved.clip(0, 255).astype(np.uint8))
            names.append(f"p{person}")
    return images, names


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
def test_crops_of_an_earlier_alignment_still_match(orl_folder, path, tmp_path):
    model = eigenfaces.load(path)
    with np.load(path) as saved:
        assert np.array_equal(model.gallery.crops, saved["crops"])
    probes, names = drawn_faces(orl_folder, range(4), [7])
    known = [model.identify(probe)[0] for probe in probes]
    assert [face.candidates[0].name for face in known] == names
    assert sum(face.name is not None for face in known) >= 3  # as when they were saved
    assert not any(model.identify(x)[0].name for x in drawn_faces(orl_folder, [20, 21], [7])[0])

    made_by = model.state.made_by
    model.add(*drawn_faces(orl_folder, [20], range(2)))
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
