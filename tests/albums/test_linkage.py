import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.albums import linkage
from eigenfaces.albums.linkage import link

seeds = st.integers(0, 2**32)


def album(seed, sizes, noise, shared=0.0):
    random = np.random.default_rng(seed)
    people = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    vectors = random.normal(size=(len(sizes), 900))[people] + shared * random.normal(size=900)
    vectors += noise * random.normal(size=vectors.shape)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors, sorted(np.flatnonzero(people == p).tolist() for p in range(len(sizes)))


def linked(vectors, threshold=0.2, photos=None, circumstances=None):
    circumstances = np.zeros((len(vectors), 1)) if circumstances is None else circumstances
    return sorted(link(vectors.copy(), circumstances, photos or range(len(vectors)), threshold))


@given(seeds, st.lists(st.integers(1, 40), min_size=1, max_size=8))
def test_people_who_stand_apart_are_found_whatever_their_numbers(seed, sizes):
    vectors, people = album(seed, sizes, 1.2)
    assert linked(vectors) == people


def test_copies_do_not_change_the_people():
    vectors, people = album(0, [12, 8, 1], 1.6)
    thrice = [[face + 21 * copy for copy in range(3) for face in own] for own in people]
    assert linked(np.tile(vectors, (3, 1))) == thrice


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    vectors, _ = album(0, [40, 20, 9, 1, 1], 2.5)
    whole = linked(vectors)
    monkeypatch.setattr(linkage, "_ROWS_AT_ONCE", 7)
    assert linked(vectors) == whole and len(whole) < 40


@given(seeds)
def test_close_knit_people_stay_apart_though_their_score_passes(seed):
    vectors, people = album(seed, [10] * 4, 0.9, shared=0.55)
    assert linked(vectors, 0.15) == people


def test_shared_circumstances_do_not_count_as_likeness():
    vectors, strangers = album(0, [1] * 6, 0, shared=0.6)
    assert linked(vectors) != strangers
    assert linked(vectors, circumstances=np.full((6, 1), 0.5)) == strangers


@given(st.lists(st.integers(0, 9), min_size=20, max_size=20))
def test_two_faces_of_one_photo_are_never_one_person(photos):
    for cluster in linked(album(0, [20], 0.1)[0], photos=photos):
        assert len({photos[face] for face in cluster}) == len(cluster)
