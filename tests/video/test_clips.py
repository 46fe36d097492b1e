"""Whom `add` learns from a clip. s1 to s4 are enrolled."""

import pytest

import eigenfaces
from eigenfaces.errors import InputError
from eigenfaces.video.clips import varied_frames
from scripts.measure.films import Scene, film, write

SIZE, RATE = (400, 200), 10


@pytest.fixture(scope="module")
def model(orl):
    return eigenfaces.train(*orl(range(1, 5)))


@pytest.fixture
def scene(orl):
    def make(person, start, end, x=0.5, photos=(6, 7), height=0.6):
        return Scene(f"s{person}", orl([person], photos)[0], start, end, x, height)

    return make


def clip(path, seconds, *scenes):
    return write(film(scenes, seconds, SIZE, RATE), path / "clip.mp4", RATE)


def test_a_clip_gives_varied_frames_of_its_subject_alone(model, scene, tmp_path):
    subject = scene(2, 0, 6, x=0.3, photos=range(6, 11))
    stills = varied_frames(clip(tmp_path, 6, subject, scene(3, 0, 2, x=0.7)), count=5)
    assert [model.identify(still.pixels)[0].name for still in stills] == ["s2"] * len(stills)
    assert len({int(still.seconds / 1.2) for still in stills}) >= 4  # of its five photos


def test_a_clip_needs_one_subject(scene, tmp_path):
    with pytest.raises(InputError, match="more than one person"):
        varied_frames(clip(tmp_path, 1, scene(2, 0, 1, x=0.3), scene(3, 0, 1, x=0.7)))
    with pytest.raises(InputError, match="no face"):
        varied_frames(clip(tmp_path, 1))
    assert varied_frames(clip(tmp_path, 4, scene(2, 0, 1), scene(2, 3, 4)))  # one, who came back


def test_a_part_of_a_clip(scene, tmp_path):
    path = clip(tmp_path, 2, scene(2, 0, 1), scene(3, 1, 2))
    assert all(still.seconds < 1 for still in varied_frames(path, end=0.9))
    assert all(still.seconds >= 1 for still in varied_frames(path, start=1))
    with pytest.raises(InputError, match="before --to"):
        varied_frames(path, start=1, end=0.5)


def test_someone_who_has_another_name_is_not_learned(model, scene, tmp_path):
    path = clip(tmp_path, 4, scene(2, 0, 3), scene(25, 3, 4))
    assert all(still.seconds >= 3 for still in varied_frames(path, state=model.state, name="zoe"))
    with pytest.raises(InputError, match="enrolled"):
        varied_frames(path, state=model.state, name="zoe", end=2.5)


def test_add_learns_a_few_frames(model, orl, tmp_path):
    path = write(
        film([Scene("a", orl([6], [1, 2, 3])[0], 0, 1)], 1, (320, 240)), tmp_path / "c.mp4"
    )
    changed = eigenfaces.Model(model.state)
    changed.add(path, name="zoe")
    labels = [photo.example for photo in changed.photos("zoe")]
    assert 2 <= len(labels) <= 8 and labels[0].startswith("zoe/c.mp4@0.")
    assert changed.identify(orl([6], [2])[0][0])[0].name == "zoe"
