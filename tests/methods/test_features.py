import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.faces.filters import blur, local_contrast
from eigenfaces.faces.framing import (
    FACE_HALF_WIDTH,
    FACE_SIZE,
    HEAD,
    HEAD_HALF_WIDTH,
    HEAD_SIZE,
    Framing,
)
from eigenfaces.methods.robust import features
from eigenfaces.methods.robust.face_space import built_in, embeddings_of

seeds = st.integers(0, 2**32 - 1)


def textures(seed, count=1, size=HEAD_SIZE):
    noise = blur(np.random.default_rng(seed).normal(size=(count, *size[::-1])).astype("f4"), 1.5)
    return (128 + 30 * noise / noise.std()).clip(1, 255).astype(np.uint8)


def identities(crops, framing=HEAD):
    return built_in().faces(embeddings_of(np.stack(crops), framing)).identity


def gap(a, b):
    return np.linalg.norm(a - b)


@given(seeds, st.sampled_from(features.WAVELENGTHS))
def test_separable_filters_equal_plain_gabor_filters(seed, wavelength):
    image = local_contrast(textures(seed, size=features.TEXTURE_SIZE).astype("f4"))
    [pooled] = features._gabor_magnitudes(image, wavelength)

    stride = 2 if wavelength < 7 else 4
    across, down = (
        features.gaussian_matrix(n // stride, n, wavelength / 2) for n in image.shape[:0:-1]
    )
    y, x = np.indices(image.shape[1:])
    for kind in range(features.ORIENTATIONS):
        angle = np.pi * kind / features.ORIENTATIONS
        wave = np.exp(2j * np.pi / wavelength * (x * np.cos(angle) + y * np.sin(angle)))
        plain = np.abs(down @ (image[0] * wave) @ across.T)
        expected = features._pooled(plain, features.TEXTURE_GRID, stride)
        assert np.allclose(pooled[kind], expected, atol=1e-5)


@given(seeds, st.sampled_from(features.PARTS), st.integers(0, 30))
def test_a_mirror_image_has_the_same_features(seed, part, hidden):
    crops = textures(seed)
    crops[..., :hidden] = 0
    plain, mirrored = (
        features.measure(each, built_in().warp).parts[part] for each in (crops, crops[..., ::-1])
    )
    assert np.allclose(
        plain.centred(0 * plain.values), mirrored.centred(0 * plain.values), atol=2e-3
    )


@given(seeds, st.integers(1, 11))
def test_a_vector_does_not_depend_on_its_batch(seed, row):
    crops = textures(seed, 12)
    assert np.array_equal(embeddings_of(crops, HEAD)[row], embeddings_of(crops[[row]], HEAD)[0])


@given(seeds, st.floats(0.3, 1))
def test_light_from_one_side_changes_little(seed, darkest):
    face, other = textures(seed, 2)
    lit = np.ceil(face * np.linspace(darkest, 1, HEAD_SIZE[0])).astype(np.uint8)
    own, relit, stranger = identities([face, lit, other])
    assert gap(own, relit) < 0.3 * gap(own, stranger)


@pytest.mark.parametrize(
    ("reframed", "framing"),
    [
        (
            lambda crop: np.kron(crop, np.ones((2, 2), "u1")),
            Framing((176, 208), True, HEAD_HALF_WIDTH),
        ),
        (lambda crop: crop[16:-16, 12:-12], Framing(FACE_SIZE, True, FACE_HALF_WIDTH)),
        (lambda crop: np.pad(crop, ((9, 9), (0, 0))), Framing((88, 122), True, HEAD_HALF_WIDTH)),
    ],
)
def test_crops_of_another_framing_give_much_the_same_vector(reframed, framing):
    face, other = textures(1, 2)
    own, stranger = identities([face, other])
    assert gap(own, identities([reframed(face)], framing)[0]) < 0.6 * gap(own, stranger)


def test_blank_and_unseen_crops_give_finite_vectors():
    crops = np.stack([np.full(HEAD_SIZE[::-1], level, np.uint8) for level in (0, 1, 128, 255)])
    assert np.isfinite(embeddings_of(crops, HEAD)).all()
