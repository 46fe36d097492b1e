"""The score and the templates, on made-up embeddings where the right answer is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.methods.robust import score
from eigenfaces.methods.robust.face_space import TRAITS, built_in, unit
from eigenfaces.methods.robust.templates import DISCOUNT, people_of, templates_of
from eigenfaces.pca.principal import principal_components

seeds = st.integers(0, 2**32 - 1)
SPACE = built_in()
D = SPACE.dimensions


def embeddings(seed, counts, noise=1.5, shared=0.0):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(counts)), counts)
    identities = random.normal(size=(len(counts), D))[labels] + shared * random.normal(size=D)
    rows = np.zeros((len(labels), SPACE.length), np.float32)
    rows[:, :D] = unit(identities + noise * random.normal(size=identities.shape))
    return rows, labels


def templates(rows, labels, weights=None):
    weights = np.ones(len(rows)) if weights is None else weights
    return templates_of(rows, labels, weights, principal_components(rows[:, :D]))


@given(seeds)
def test_a_pair_has_one_score_whichever_comes_first(seed):
    rows, _ = embeddings(seed, [2, 2, 1])
    rows[:, D:-9] = np.random.default_rng(seed).normal(0, 0.3, rows[:, D:-9].shape)
    scores = score.pair_scores(rows, rows)
    off = ~np.eye(len(rows), dtype=bool)
    assert np.allclose(scores[off], scores.T[off], atol=1e-4)
    assert np.allclose(score.pair_scores(rows[:1], rows[1:2]), scores[0, 1], atol=1e-4)


def test_distances_run_from_0_for_the_same_face_to_1_for_a_stranger():
    rows, _ = embeddings(0, [2] + [1] * 200)
    distances = score.pair_distances(rows[:1], rows)[0]
    assert distances[0] < 1e-4 < distances[1] < score.threshold(0.01, 1) < distances[2:].min()
    assert np.median(distances[2:]) == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("cue", ["typicality", "signature", "condition", "unseen", "child", "hat"])
def test_what_strangers_may_share_lowers_the_score_only_if_both_have_it(cue):
    plain = SPACE.faces(embeddings(0, [2])[0])
    plain = plain._replace(traits=0 * plain.traits, condition=0 * plain.condition)
    if cue in TRAITS:
        marked = plain._replace(traits=np.eye(len(TRAITS))[[TRAITS.index(cue)] * 2])
    else:
        marked = plain._replace(**{cue: getattr(plain, cue) + 0.5})

    def z(probes, known):
        return score.z_scores(probes, score.People.alone(known), 1)[0, 1]

    assert z(marked, marked) < 0.9 * z(plain, plain)
    assert cue == "typicality" or z(marked, plain) == pytest.approx(z(plain, plain))


@pytest.mark.parametrize("sign", [{"within": np.array([0.6, 0.6])}, {"between": 0.06}])
def test_signs_of_one_camera_or_one_family_lower_the_score(sign):
    faces = SPACE.faces(embeddings(0, [2])[0])
    people = score.People.alone(faces)
    plain, warned = (score.z_scores(faces, p, 1)[0, 1] for p in (people, people._replace(**sign)))
    assert warned < 0.9 * plain


@pytest.mark.parametrize("people", [1, 3, 50])
@pytest.mark.parametrize("rate", [0.002, 0.01, 0.05])
def test_the_threshold_lets_in_the_rate_of_normal_scores(people, rate):
    nearest = score.distances(np.random.default_rng(0).normal(size=(100_000, people)).max(axis=1))
    assert np.mean(nearest < score.threshold(rate, people)) == pytest.approx(rate, rel=0.2)


@given(seeds, st.lists(st.integers(1, 4), min_size=2, max_size=4))
def test_templates_equal_the_plain_formula(seed, counts):
    rows, labels = embeddings(seed, counts, shared=0.5)
    photos = rows[:, :D].astype(float)
    means = np.array([photos[labels == person].mean(axis=0) for person in range(len(counts))])
    spanning = np.vstack([photos - means[labels], unit(means)])
    # (I + c AᵀA)⁻¹ by Woodbury's identity, as the matrix itself is large.
    inner = np.linalg.inv(np.eye(len(spanning)) / DISCOUNT + spanning @ spanning.T)
    expected = unit(means - means @ spanning.T @ inner @ spanning)
    assert np.allclose(templates(rows, labels)[0][:, :D], expected, atol=2e-4)


def test_similarities_are_mean_cosines_within_and_between():
    rows, labels = embeddings(0, [4, 1], shared=0.5)
    photos = rows[:, :D]
    (within, between), (alone, _) = templates(rows, labels)[1]
    assert within == pytest.approx((photos[:4] @ photos[:4].T)[np.triu_indices(4, 1)].mean(), 1e-3)
    assert between == pytest.approx(unit(photos[:4].mean(axis=0)[None])[0] @ photos[4], 1e-3)
    assert alone == 0


def test_duplicates_count_as_one_photo():
    rows, labels = embeddings(0, [3, 2])
    again = [0, 0, 0, 1, 2, 3, 4]
    weighted = templates(rows[again], labels[again], np.array([1 / 3] * 3 + [1] * 4))
    for plain, repeated in zip(templates(rows, labels), weighted, strict=True):
        assert np.allclose(plain, repeated, atol=2e-4)


def test_adaptation_discounts_what_the_people_share():
    rows, labels = embeddings(0, [3] * 8 + [1] * 40, shared=0.7)
    adapted, similarities = templates(rows[:24], labels[:24])
    strangers, means = rows[24:, :D], unit(rows[:24, :D].reshape(8, 3, D).mean(axis=1))
    assert (strangers @ adapted[:, :D].T).mean() < 0.6 * (strangers @ means.T).mean()
    people = people_of(SPACE.faces(adapted), similarities, np.full(8, 3))
    assert people.between > 0.1 and np.all(people.undiscounted < 0.7)
