"""Learn the arrays of eigenfaces/methods/robust/face_space.py, for `face_space.py`."""

from functools import partial

import numpy as np

from eigenfaces.linalg import eigh
from eigenfaces.methods.robust.face_space import TRAITS, FaceSpace, unit
from eigenfaces.methods.robust.features import PARTS, Features, Measures, measure
from eigenfaces.methods.robust.landmarks import Warp
from eigenfaces.system.parallel import in_batches
from scripts.learn import augmentation
from scripts.learn.landmarks import ridge_regression
from scripts.pools import CHILDREN, Pool

# Chosen on small galleries of people whom the space had not learned from. None is critical.
COMPONENTS = {"texture": 1500, "outline": 500}
DIMENSIONS = sum(COMPONENTS.values())
WEIGHTS = {"texture": 1.0, "outline": 0.58}
RIDGE = 0.2  # of the mean within-person variance
CONDITION_WEIGHT = 0.6  # of what synthetic conditions do, beside how one person's photos vary
CROWD_WEIGHT = 0.25  # in the PCA, of the faces that have no names
USUAL_PHOTOS = 10  # a person with n more counts as √(10 n), or a few would rule the scatter
SIGNATURE_RIDGE, TRAIT_RIDGE = 0.1, 2.0
CONDITIONS, PHOTOS_A_CONDITION, CONDITION_DIRECTIONS = 600, 12, 40
# Of the named faces, about the share that wear each. A few are labelled, and the rest are found.
WEARERS, ROUNDS = {"glasses": 0.06, "hat": 0.03}, 3


def learn_space(
    people: Pool, crowd: Pool, landmarks: dict[str, np.ndarray], random: np.random.Generator
) -> FaceSpace:
    """From `people`, sorted by name, and a `crowd` of all ages and origins that has no names."""
    labels = people.labels
    weights = np.minimum(np.sqrt(USUAL_PHOTOS / np.bincount(labels)), 1)[labels].astype("f4")
    rows = random.choice(len(labels), (CONDITIONS, PHOTOS_A_CONDITION), p=weights / weights.sum())
    measured = partial(measure_all, warp=Warp.of(landmarks["landmarks"], landmarks["landmark_map"]))
    named, others = measured(people.crops), measured(crowd.crops)
    augmented = measured(augmentation.each_alike(people.crops, rows, random))

    arrays = landmarks | signature_map(np.vstack([named.spectra, others.spectra[::2]]))
    for name in PARTS:
        features = named.parts[name], others.parts[name], augmented.parts[name]
        learned = part_map(name, *features, labels, weights, rows)
        arrays |= {f"{name}_{key}": np.asarray(value) for key, value in learned.items()}

    identities = [
        FaceSpace(arrays).embeddings_from(each)[:, :DIMENSIONS].astype(np.float32)
        for each in (named, others, augmented)
    ]
    variances = np.hstack([arrays[f"{name}_variances"] for name in PARTS])
    for name in PARTS:  # so that a usual face's typicality is 1
        arrays[f"{name}_variances"] /= variances @ variances / variances.sum()
    arrays["conditions"] = condition_map(identities[2].reshape(*rows.shape, -1), variances)
    is_child = np.isin(crowd.groups[:, 0], CHILDREN)
    traits = [ridge_regression(identities[1], is_child[:, None], TRAIT_RIDGE)]
    traits += [wearing(identities[0], people, trait) for trait in TRAITS[1:]]
    return FaceSpace(arrays | {"traits": np.hstack(traits)})


def measure_all(crops: np.ndarray, warp: Warp | None) -> Measures:
    return Measures.joined(list(in_batches(partial(measure, warp=warp), crops, 64)))


def part_map(
    name: str,
    named: Features,
    crowd: Features,
    augmented: Features,
    labels: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
) -> dict:
    """PCA, and then whitening by the within-person scatter, as one matrix of bytes.

    The `augmented` features are those of the `rows` (conditions, photos) of the `named` ones.
    """
    seen = np.vstack([named.seen, crowd.seen])
    mean = sum((each.values * each.seen).sum(axis=0) for each in (named, crowd)) / seen.sum(axis=0)
    photos, others = named.centred(mean.ravel()), crowd.centred(mean.ravel())
    counts = np.bincount(labels)[labels]
    within = scatter(photos - means_of(photos, labels)[labels], weights)
    within *= weights.sum() / (weights @ (1 - 1 / counts))
    total = (1 - CROWD_WEIGHT) * scatter(photos, weights) + CROWD_WEIGHT * scatter(others)
    # What each condition does to faces in general. It is to count as one person's variation.
    before = Features(named.values[rows.ravel()], augmented.seen).centred(mean.ravel())
    conditions = scatter(
        (augmented.centred(mean.ravel()) - before).reshape(*rows.shape, -1).mean(1)
    )

    basis = leading(total + conditions, COMPONENTS[name])
    variation = basis.T @ (within + CONDITION_WEIGHT * conditions) @ basis
    identity = basis @ whitening(variation, RIDGE * np.trace(within) / len(within))
    # Any rotation of that serves as well. This one leaves the coordinates of faces uncorrelated.
    spread = (scatter(unit(photos @ identity), weights) + scatter(unit(others @ identity))) / 2
    axes = leading(spread, COMPONENTS[name])

    linear_map = identity @ axes
    scales = np.abs(linear_map).max(axis=0) / 127
    return {
        "mean": mean.ravel(),
        "map": np.rint(linear_map / scales).astype(np.int8),
        "scales": scales.astype(np.float32),
        "weight": np.float32(WEIGHTS[name]),
        "variances": WEIGHTS[name] ** 2 * np.vecdot(axes.T @ spread, axes.T).astype(np.float32),
    }


def signature_map(spectra: np.ndarray) -> dict[str, np.ndarray]:
    """Takes spectra (n, bands) to vectors of about unit length, with no favoured direction."""
    covariance = np.cov(spectra.T)
    linear_map = whitening(covariance, SIGNATURE_RIDGE * np.trace(covariance) / len(covariance))
    linear_map /= np.sqrt(np.trace(linear_map.T @ covariance @ linear_map))
    return {"signature_mean": spectra.mean(axis=0), "signature_map": linear_map.astype(np.float32)}


def condition_map(identities: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """(d, c) the directions in which conditions move faces most, beside how far faces differ there
    anyway. The `identities` (conditions, photos, d) are under one condition in each row."""
    spreads = np.sqrt(variances / variances.sum())
    directions = leading(scatter(identities.mean(axis=1) / spreads), CONDITION_DIRECTIONS)
    return directions / spreads[:, None] / np.float32(CONDITION_DIRECTIONS**0.5)


def wearing(identities: np.ndarray, people: Pool, trait: str) -> np.ndarray:
    """(d + 1, 1) a ridge regression on the labelled wearers, and then on those whom it finds."""
    wears = people.wearing(trait)
    for _ in range(ROUNDS):
        linear_map = ridge_regression(identities, wears[:, None], TRAIT_RIDGE)
        scores = identities @ linear_map[:-1, 0]
        wears = scores > np.quantile(scores, 1 - WEARERS[trait])
    return linear_map


def scatter(rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """(d, d) the weighted mean of the squares and products of rows (n, d)."""
    weights = np.ones(len(rows), np.float32) if weights is None else weights
    rows = rows * np.sqrt(weights / weights.sum())[:, None]
    return rows.T @ rows


def leading(matrix: np.ndarray, count: int) -> np.ndarray:
    """(d, count) the eigenvectors with the largest eigenvalues."""
    return eigh(matrix.astype(np.float64))[1][:, : -count - 1 : -1].astype(np.float32)


def whitening(matrix: np.ndarray, ridge: float) -> np.ndarray:
    """W such that Wᵀ(matrix + ridge·I)W = I."""
    damped = matrix.astype(np.float64) + ridge * np.eye(len(matrix))
    return np.linalg.inv(np.linalg.cholesky(damped)).T.astype(np.float32)


def means_of(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(people, d) of rows (n, d) that are sorted by their labels."""
    _, starts, counts = np.unique(labels, return_index=True, return_counts=True)
    return np.add.reduceat(rows, starts) / counts[:, None].astype(rows.dtype)
