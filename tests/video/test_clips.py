"""Whom `add` learns from a clip. s1 to s4 are enrolled."""

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces.errors import InputError
from eigenfaces.video.clips import varied_frames
from scripts.measure.films import Scene, film, write

SIZE, RATE = (400, 200), 10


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


def with_portrait(orl, pictures, shake=0):
    """A large photo of s30 hangs on the left of the wall, and the camera may shake."""
    photo = np.asarray(Image.open(orl([30], [1])[0][0]).resize((138, 168)))
    for number, picture in enumerate(pictures):
        picture[16:184, 10:148] = photo[..., None]
        yield np.roll(picture, round(shake * np.sin(number / 3)), axis=1)


@pytest.mark.parametrize("shake", [0, 8])
def test_a_portrait_is_not_learned(model, scene, orl, tmp_path, shake):
    pictures = film([scene(2, 2, 4, x=0.7, photos=range(6, 11))], 4, SIZE, RATE)
    stills = varied_frames(write(with_portrait(orl, pictures, shake), tmp_path / "c.mp4", RATE))
    assert {model.identify(still.pixels)[0].name for still in stills} == {"s2"}


def test_a_portrait_is_not_learned_for_want_of_anyone_else(model, scene, orl, tmp_path):
    pictures = film([scene(2, 2, 4, x=0.7)], 4, SIZE, RATE)
    path = write(with_portrait(orl, pictures), tmp_path / "c.mp4", RATE)
    with pytest.raises(InputError, match="never moves"):
        varied_frames(path, end=1.5)
    with pytest.raises(InputError, match="shows only s2"):
        varied_frames(path, state=model.state, name="zoe")


def test_an_enrolled_person_is_known_among_visitors(model, scene, tmp_path):
    path = clip(tmp_path, 4, scene(25, 0, 3), scene(2, 3, 4))
    assert all(still.seconds >= 3 for still in varied_frames(path, state=model.state, name="S2"))
