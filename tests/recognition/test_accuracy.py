"""The public protocols, with default settings."""

import cv2
import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

import eigenfaces


def answers(model, paths):
    return [faces[0] for faces in model.identify_many(paths)]


def rank1(faces, names):
    return np.mean([face.candidates[0].name for face in faces] == np.array(names))


@pytest.mark.parametrize(
    ("name", "least_rank1", "least_named"),
    [
        ("orl-5", 0.985, None),
        ("orl-1", 0.97, None),
        ("yaleb-light", 0.98, None),
        ("orl-open", 0.98, 0.88),
        ("orl-household", 0.98, 0.85),
        ("faces96-approach", 0.985, 0.88),
        ("lfw-test-photos", 0.96, 0.78),
    ],
)
def test_the_default_method(protocol, name, least_rank1, least_named):
    model = eigenfaces.train(*protocol(name, "train"))
    paths, names = protocol(name, "test")
    known = answers(model, paths)
    assert rank1(known, names) >= least_rank1
    assert np.mean([face.verdict == "no_face" for face in known]) < 0.01
    if least_named:
        assert np.mean([face.name for face in known] == np.array(names)) >= least_named
        strangers = answers(model, protocol(name, "strangers")[0])
        assert np.mean([face.name is not None for face in strangers]) <= 0.02


@pytest.mark.parametrize("method", ["classic", "fisher"])
@pytest.mark.parametrize("name", ["orl-open", "orl-household", "faces96-approach"])
def test_pixel_methods_keep_strangers_out(protocol, method, name):
    model = eigenfaces.train(*protocol(name, "train"), method=method, size=(92, 112))
    strangers = answers(model, protocol(name, "strangers")[0])
    assert np.mean([face.name is not None for face in strangers]) <= 0.02
    paths, names = protocol(name, "test")
    given = [(face.name, name) for face, name in zip(answers(model, paths), names, strict=True)]
    assert np.mean([answer == truth for answer, truth in given]) >= 0.1
    assert np.mean([answer not in (truth, None) for answer, truth in given]) <= 0.01


def test_a_lone_person_is_told_from_strangers(orl):
    named, let_in = [], []
    for person in range(1, 7):
        model = eigenfaces.train(*orl([person]))
        named += [bool(face.name) for face in answers(model, orl([person], range(6, 11))[0])]
        let_in += [bool(face.name) for face in answers(model, orl(range(11, 41), [6])[0])]
    assert np.mean(named) >= 0.8
    assert np.mean(let_in) <= 0.02


def test_verify_on_people_who_are_not_enrolled(orl):
    model = eigenfaces.train(*orl(range(1, 11)))
    first, second = (orl(range(11, 41), [photo])[0] for photo in (6, 7))
    pairs = zip(
        first * 3, second + orl(range(11, 41), [8])[0] + orl(range(11, 41), [9])[0], strict=True
    )
    assert np.mean([model.verify(a, b).same for a, b in pairs]) >= 0.6
    others = [
        model.verify(a, second[i - shift]) for i, a in enumerate(first) for shift in (1, 2, 3)
    ]
    assert np.mean(list(map(bool, others))) <= 0.02


def test_crops_and_whole_photos_match_each_other(protocol):
    paths, names = protocol("faces96-approach", "train")
    whole = eigenfaces.train(paths[:60], names[:60])
    tight = []
    for path in paths[:60]:
        x, y, width, height = whole.identify(path)[0].box
        pixels = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
        tight.append(pixels[y + height // 6 : y + height, x + width // 7 : x + width - width // 7])
    assert rank1(answers(whole, tight), names[:60]) >= 0.95
    assert rank1(answers(eigenfaces.train(tight, names[:60]), paths[:60]), names[:60]) >= 0.95


def pixels_of(paths):
    return np.array([cv2.imread(path, cv2.IMREAD_GRAYSCALE) for path in paths])


def test_classic_finds_the_neighbours_of_exact_pca(protocol):
    (train, names), (test, _) = protocol("orl-5", "train"), protocol("orl-5", "test")
    gallery, probes = (
        pixels_of(paths).reshape(len(paths), -1).astype(float) for paths in (train, test)
    )
    pca = PCA(50, svd_solver="full").fit(gallery)
    search = NearestNeighbors(n_neighbors=1).fit(pca.transform(gallery))
    distances, rows = search.kneighbors(pca.transform(probes))

    faces = answers(eigenfaces.train(train, names, method="classic", components=50), test)
    for face, row in zip(faces, rows[:, 0], strict=True):
        assert train[row].replace("\\", "/").endswith("/" + face.candidates[0].example)
    assert np.allclose([face.distance for face in faces], distances[:, 0], rtol=1e-3)


@pytest.mark.parametrize("name", ["orl-5", "yaleb-light"])
def test_fisher_is_as_accurate_as_opencv(protocol, name):
    (train, names), (test, truth) = protocol(name, "train"), protocol(name, "test")
    people, labels = np.unique(names, return_inverse=True)
    peer = cv2.face.FisherFaceRecognizer_create()
    peer.train(list(pixels_of(train)), labels)
    theirs = np.mean(people[[peer.predict(image)[0] for image in pixels_of(test)]] == truth)
    assert rank1(answers(eigenfaces.train(train, names, method="fisher"), test), truth) >= theirs
