import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.faces.filters import blur, local_contrast
from eigenfaces.methods import features
from eigenfaces.methods.features import HEIGHT, WIDTH, gabor_features, mirrored, widened

seeds = st.integers(0, 2**32 - 1)


def textures(seed, count=1, shape=(HEIGHT, WIDTH)):
    noise = blur(np.random.default_rng(seed).normal(size=(count, *shape)).astype("f4"), 1.0)
    return (128 + 30 * noise / noise.std()).clip(1, 255).astype(np.uint8)


def gap(a, b):
    return np.linalg.norm(a.astype(float) - b)


@given(seeds, st.sampled_from(features.WAVELENGTHS))
def test_separable_filters_equal_plain_gabor_filters(seed, wavelength):
    image = local_contrast(textures(seed).astype("f4"))
    pooled = np.empty((1, features.DIRECTIONS, *features.GRID), "f4")
    features._pooled_magnitudes(image, wavelength, pooled)

    *_, pool_rows, pool_columns = features._filters(wavelength)
    down = features.gaussian_matrix(pool_rows.shape[1], HEIGHT, wavelength / 2)
    across = features.gaussian_matrix(len(pool_columns), WIDTH, wavelength / 2)
    y, x = np.indices((HEIGHT, WIDTH))
    for direction in range(features.DIRECTIONS):
        angle = np.pi * direction / features.DIRECTIONS
        wave = np.exp(2j * np.pi / wavelength * (x * np.cos(angle) + y * np.sin(angle)))
        magnitude = np.abs(down @ (image[0] * wave) @ across.T)
        assert np.allclose(pooled[0, direction], pool_rows @ magnitude @ pool_columns, atol=1e-5)


@given(seeds)
def test_mirroring_a_vector_is_mirroring_its_crop(seed):
    crops = textures(seed)
    assert np.allclose(mirrored(gabor_features(crops)), gabor_features(crops[..., ::-1]), atol=1e-3)


@given(seeds, st.integers(1, 19))
def test_a_vector_does_not_depend_on_its_batch(seed, row):
    crops = textures(seed, 20)
    assert np.array_equal(gabor_features(crops)[row], gabor_features(crops[row : row + 1])[0])


@given(seeds, st.floats(0.3, 1))
def test_light_from_one_side_changes_little(seed, darkest):
    face, other = textures(seed, 2)
    lit = np.ceil(face * np.linspace(darkest, 1, WIDTH)).astype(np.uint8)
    own, relit, stranger = gabor_features(np.stack([face, lit, other]))
    assert gap(own, relit) < 0.2 * gap(own, stranger)


def test_widening_a_vector_brings_it_nearer_to_that_of_a_wider_crop():
    crop = textures(0)
    columns = (np.arange(WIDTH) - 31.5) / 1.12 + 31.5
    wider = np.array([[np.interp(columns, np.arange(WIDTH), row) for row in crop[0]]], np.uint8)
    vector, target = gabor_features(crop), gabor_features(wider)
    assert gap(widened(vector), target) < 0.9 * gap(vector, target)


def test_crops_of_another_size_give_much_the_same_vector():
    face, other = textures(1, 2)
    doubled = gabor_features(np.kron(face, np.ones((2, 2), np.uint8))[None])
    own, stranger = gabor_features(np.stack([face, other]))
    assert gap(own, doubled) < 0.4 * gap(own, stranger)


def test_blank_and_unseen_crops_give_finite_vectors():
    crops = np.stack([np.full((HEIGHT, WIDTH), level, np.uint8) for level in (0, 1, 128, 255)])
    assert np.abs(gabor_features(crops)).max() < 0.01
