"""Models that released versions saved. Never write these files again: add new ones beside them.

Each was trained on `patterns(range(7), range(2))` at 32×36, with 10 components and no detection.
"""

import json
from pathlib import Path

import pytest

import eigenfaces

FOLDER = Path(__file__).parent / "released"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())


@pytest.mark.parametrize("file_name", ANSWERS)
def test_a_released_model_opens_whole_and_answers_as_it_did(patterns, file_name):
    model = eigenfaces.load(FOLDER / file_name)
    probes, _ = patterns([0, 3, 20], [7])
    for probe, (name, nearest, distance) in zip(probes, ANSWERS[file_name], strict=True):
        [face] = model.identify(probe)
        assert (face.name, face.candidates[0].name) == (name, nearest)
        assert face.distance == pytest.approx(distance, rel=0.01)

    model.add(*patterns([20], range(2)))
    assert len(model.gallery) == 16
    assert [model.identify(probe)[0].name for probe in probes] == ["p0", "p3", "p20"]
