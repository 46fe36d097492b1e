import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.faces.framing import Framing
from eigenfaces.settings import Settings
from eigenfaces.sources.gathering import gather
from eigenfaces.training.gallery import _gathered_in_place
from eigenfaces.training.intake import read_gallery
from eigenfaces.training.state import State


@given(st.permutations(range(12)), st.integers(0, 12))
def test_gathering_in_place_equals_indexing(order, count):
    crops = np.arange(48).reshape(12, 2, 2)
    assert np.array_equal(_gathered_in_place(crops.copy(), order[:count]), crops[order[:count]])


def test_copies_and_blanks_are_skipped_with_their_reasons(patterns):
    [first, second], _ = patterns([0], range(2))
    photos, _ = gather([first, second, first, np.zeros_like(first)], ["ada", "ada", "ada", "bo"])
    gallery, intake = read_gallery(photos, Framing((32, 36), detect=False))
    assert sorted(gallery.examples) == ["ada/image 1", "ada/image 2"]
    assert dict(intake.skipped) == {
        "ada/image 3": "the same photo as ada/image 1",
        "bo/image 4": "blank: every pixel is the same",
    }
    assert intake.missing == ["bo"]


def test_another_photo_with_a_known_label_gets_a_label_of_its_own(patterns):
    [first, second], _ = patterns([0], range(2))
    old, _ = read_gallery(gather(first, name="ada")[0], Framing((32, 36), detect=False))
    gallery, _ = read_gallery(
        gather(second, name="ada")[0],
        Framing((32, 36), detect=False),
        old=State(Settings(detect=False), old),
    )
    assert np.array_equal(gallery.crops[gallery.index_of("ada", "ada/image 1")], first)
    assert np.array_equal(gallery.crops[gallery.index_of("ada", "ada/image 1 (2)")], second)
