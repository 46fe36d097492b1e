import json

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces import InputError, distances, find_faces, verify
from eigenfaces.cli import main

BLANK = np.full((200, 200), 90, np.uint8)


@pytest.fixture(scope="module")
def paths(orl):
    """Two photos of one person, and one of another."""
    return orl([2], [6, 7])[0] + orl([5], [6])[0]


def test_faces_come_with_the_most_prominent_first(paths):
    picture = Image.new("L", (500, 300), 70)
    picture.paste(Image.open(paths[0]), (20, 20))
    picture.paste(Image.open(paths[2]).resize((184, 224)), (200, 40))
    large, small = find_faces(picture)
    assert large.box[0] > small.box[0] + small.box[2] and min(large.score, small.score) > 2
    assert (large.embedding.ndim, large.embedding.dtype) == (1, np.float32)
    assert verify(large, paths[2]) and verify(small, paths[1]) and not verify(large, small)
    assert len(find_faces(picture, min_face=150)) == 1


def test_no_face_is_an_empty_list_and_a_bad_file_an_error(paths, tmp_path):
    assert find_faces(BLANK) == []
    answer = verify(BLANK, paths[0])
    assert (answer.verdict, answer.distance, answer.boxes[0]) == ("no_face", None, None)
    with pytest.raises(eigenfaces.UnreadableImageError, match="missing"):
        find_faces(tmp_path / "missing.jpg")


def test_images_faces_embeddings_and_a_model_give_one_distance(paths, orl):
    faces = [find_faces(path)[0] for path in paths]
    table = distances([face.embedding for face in faces], faces[1:])
    assert table.shape == (3, 2) and table[1, 0] < 0.01
    for a, b in paths[:2], faces[:2], (faces[0].embedding, faces[1].embedding.tolist()):
        assert verify(a, b).distance == pytest.approx(table[0, 0], abs=1e-5)
    by_model = eigenfaces.train(*orl([9])).verify(*paths[:2])
    assert by_model.distance == pytest.approx(table[0, 0], abs=1e-5)
    assert by_model.threshold == verify(*paths[:2]).threshold < table[0, 1]
    assert not verify(*paths[:2], threshold=0)
    assert distances([], faces).shape == (0, 3)
    assert distances(faces[0].embedding, faces).shape == (1, 3)


@pytest.mark.parametrize(
    "stored",
    [
        lambda e: e.astype(np.float16),
        lambda e: json.loads(json.dumps(e.astype(float).round(4).tolist())),
    ],
)
def test_an_embedding_outlasts_a_database(paths, stored):
    first, second = (find_faces(path)[0].embedding for path in paths[:2])
    assert verify(stored(first), second).distance == pytest.approx(
        verify(first, second).distance, abs=0.01
    )


@pytest.mark.parametrize(
    "other",
    [
        lambda e: np.append(e[:-8], np.roll(e[-8:], 1)),
        lambda e: e[:128],
        lambda e: np.where(np.arange(len(e)) == 0, np.nan, e),
        lambda e: ["a"] * len(e),
    ],
    ids=["another space", "another length", "not a number", "text"],
)
def test_an_embedding_of_another_face_space_is_refused(paths, other):
    ours = find_faces(paths[0])[0].embedding
    for compare in verify, lambda a, b: distances([a], [b]):
        with pytest.raises(InputError, match="make it again with find_faces"):
            compare(other(ours), ours)


def test_the_command_needs_no_model(paths, capsys):
    for other, same in (paths[1], True), (paths[2], False):
        assert main(["verify", str(paths[0]), str(other), "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["same"] is same


def test_saving_over_another_model_keeps_its_added_faces(orl, tmp_path):
    first = eigenfaces.train(*orl([1]))
    first.add(*orl([2]))
    first.save(path := tmp_path / "model")
    second = eigenfaces.train(*orl([1]))
    with pytest.raises(InputError, match=r"s2 \(5 photos\)"):
        second.save(path)
    assert eigenfaces.load(path).people == ("s1", "s2")
    second.save(path, replace=True)
    assert eigenfaces.load(path).people == ("s1",)
