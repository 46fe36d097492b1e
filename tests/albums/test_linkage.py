import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.albums import linkage

seeds = st.integers(0, 2**32)


def album(seed, sizes, noise):
    random = np.random.default_rng(seed)
    people = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    vectors = random.normal(size=(len(sizes), 900))[people]
    vectors += noise * random.normal(size=vectors.shape)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors, sorted(np.flatnonzero(people == p).tolist() for p in range(len(sizes)))


def linked(vectors, threshold=0.2, photos=None):
    def margins(mean, size, others, sizes):
        return others @ mean - threshold

    photos = [[photo] for photo in photos or range(len(vectors))]
    return sorted(linkage.link(vectors.copy(), vectors.shape[1], photos, margins))


def plain_average_linkage(vectors, threshold):
    clusters = [[row] for row in range(len(vectors))]
    while len(clusters) > 1:
        means = np.array([vectors[rows].mean(axis=0) for rows in clusters])
        scores = np.triu(means @ means.T, 1)
        if scores.max() <= threshold:
            break
        a, b = np.unravel_index(scores.argmax(), scores.shape)
        clusters[a] += clusters.pop(b)
    return sorted(map(sorted, clusters))


@given(seeds, st.lists(st.integers(1, 40), min_size=1, max_size=8))
def test_people_who_stand_apart_are_found_whatever_their_numbers(seed, sizes):
    vectors, people = album(seed, sizes, 1.2)
    assert linked(vectors) == people


@given(seeds)
def test_it_is_average_linkage(seed):
    vectors, _ = album(seed, [5, 4, 3, 1], 2.5)
    assert linked(vectors, 0.13) == plain_average_linkage(vectors, 0.13)


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    vectors, _ = album(0, [40, 20, 9, 1, 1], 2.5)
    whole = linked(vectors, 0.12)
    monkeypatch.setattr(linkage, "_ROWS_AT_ONCE", 7)
    assert linked(vectors, 0.12) == whole and len(whole) < 40


def test_look_alikes_who_often_meet_stay_apart():
    vectors, people = album(0, [8, 8], 1.0)
    vectors += 0.8 * vectors.mean(axis=0)
    photos = np.empty(16, int)
    photos[people[0]] = photos[people[1]] = range(8)
    assert len(linked(vectors)) == 1
    assert linked(vectors, photos=photos.tolist()) == people
