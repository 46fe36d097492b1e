"""Strangers who are near for a reason other than their face."""

import cv2
import numpy as np
import pytest

import eigenfaces


def noise(image, mean, spread):
    """Seeded by the image, so that no test depends on those before it."""
    return np.random.default_rng(image.ravel()).normal(mean, spread, image.shape)


DEGRADATIONS = {
    "blurred": lambda image: cv2.GaussianBlur(image, (0, 0), 3),
    "shaken": lambda image: cv2.blur(image, (13, 1)),
    "dark and noisy": lambda image: (0.1 * image + noise(image, 8, 3)).clip(0).astype("u1"),
}


def read(paths):
    return [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths]


def share_named(model, images):
    return np.mean([faces[0].name is not None for faces in model.identify_many(images)])


@pytest.mark.parametrize("people", [1, 10])
@pytest.mark.parametrize("degraded", DEGRADATIONS.values(), ids=DEGRADATIONS)
def test_poor_photos_do_not_match_each_other(orl, degraded, people):
    paths, names = orl(range(1, people + 1), [1, 2, 3])
    images = read(paths)
    model = eigenfaces.train([*map(degraded, images[:3]), *images[3:]], names)
    strangers = list(map(degraded, read(orl(range(11, 41), [1, 2])[0])))
    assert share_named(model, strangers) <= 0.04
    assert sum(map(bool, map(model.verify, strangers[::2], strangers[3::2], strict=False))) <= 1


def test_sharing_one_persons_framing_and_light_is_not_enough(orl, protocol):
    paths, names = orl(range(1, 21))
    tight, who = protocol("yaleb-light", "train")
    own = who.count(who[0])
    model = eigenfaces.train(paths + tight[1:own], names + who[1:own])
    assert model.identify(tight[0])[0].name == who[0]
    assert share_named(model, tight[own:]) <= 0.04


@pytest.mark.parametrize("method", ["classic", "fisher"])
def test_dim_photos_do_not_match_each_other(orl, method):
    paths, names = orl([1, 2, 3])
    images = read(paths)
    model = eigenfaces.train(
        [image // 3 for image in images[:5]] + images[5:], names, method=method
    )
    strangers = [image // 3 for image in read(orl(range(11, 31), [1])[0])]
    assert share_named(model, strangers) == 0
    assert not any(map(model.verify, strangers, strangers[1:], strict=False))


@pytest.mark.parametrize("method", ["robust", "classic", "fisher"])
def test_one_folder_under_two_names_names_neither(orl, method):
    paths, _ = orl([1])
    model = eigenfaces.train(paths * 2, ["ada"] * 5 + ["bo"] * 5, method=method)
    assert share_named(model, orl([1, 2, 3], range(1, 11))[0]) == 0
    assert len(model.suspects) == 10


@pytest.mark.parametrize("people", [6, 10])
def test_a_near_copy_under_another_name_leaves_the_thresholds_usable(orl, people):
    paths, names = orl(range(1, people + 1), [1])
    images = read(paths)
    copy = (images[0] + noise(images[0], 0, 1)).clip(0, 255).astype("u1")
    clean, model = (
        eigenfaces.train(images, names),
        eigenfaces.train([*images, copy], [*names, "zoe"]),
    )
    assert model.threshold == pytest.approx(clean.threshold, abs=0.05)
    assert model.state.verify_threshold == pytest.approx(clean.state.verify_threshold, abs=0.05)


def test_a_stream_that_reuses_its_buffer_is_answered_frame_by_frame(patterns):
    images, names = patterns(range(4), [0])
    given = []

    def frames():
        buffer = np.empty_like(images[0])
        for image in images:
            buffer[:] = image
            given.append(image)
            yield buffer

    model = eigenfaces.train(frames(), np.array(names)[:, None], detect=False)
    given.clear()
    answered = [(faces[0].name, len(given)) for faces in model.identify_many(frames())]
    assert answered == [("p0", 1), ("p1", 2), ("p2", 3), ("p3", 4)]


def in_heavy_glasses(model, image):
    x, y, width, _ = model.identify(image)[0].box
    image, unit = image.copy(), width / 2
    for side in -1, 1:
        corners = np.array([[side * 0.08, -0.38], [side * 0.66, 0.02]]) * unit + (
            x + unit,
            y + unit,
        )
        cv2.rectangle(image, *map(tuple, corners.round().astype(int).tolist()), 15, 3)
    return image


def test_the_glasses_are_not_the_person(orl):
    plain = eigenfaces.train(*orl([3]))
    wearing = [in_heavy_glasses(plain, image) for image in read(orl([5], range(1, 11))[0])]
    others = [in_heavy_glasses(plain, image) for image in read(orl(range(11, 41), [6, 7])[0])]
    model = eigenfaces.train(wearing[:5], name="s5")
    own, strangers = (
        [faces[0].distance for faces in model.identify_many(images)]
        for images in (wearing[5:], others)
    )
    assert max(own) < min(strangers) and min(own) < model.threshold
    assert share_named(model, others) <= 0.02


def test_a_second_person_costs_the_first_no_names_and_lets_no_one_in(protocol):
    (paths, names), (new, truth) = (protocol("lfw-test-photos", p) for p in ("train", "test"))
    strangers = protocol("lfw-test-photos", "strangers")[0][:100]
    alone, together, let_in = [], [], []
    for start in range(0, 56, 7):
        own = [path for path, name in zip(new, truth, strict=True) if name == names[start]]
        model = eigenfaces.train(paths[start : start + 7], name=names[start])
        alone.append(share_named(model, own))
        model.add(paths[-1 - start], name=names[-1 - start])
        together.append(share_named(model, own))
        let_in.append(share_named(model, strangers))
    assert np.mean(together) >= max(np.mean(alone) - 0.05, 0.85)
    assert np.mean(let_in) <= 0.025
