"""Fit the constants of eigenfaces/methods/robust/score.py, for `face_space.py`.

Galleries of many shapes are drawn from three kinds of photos: ordinary ones, the same under one
made-up condition, and those of a real studio. Everyone who is not enrolled is a stranger.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from eigenfaces.faces.framing import HEAD_SIZE, Framing
from eigenfaces.methods.robust import score as strangers
from eigenfaces.methods.robust.face_space import FaceSpace, as_heads
from eigenfaces.methods.robust.matcher import ROBUST, RobustMatcher
from eigenfaces.methods.robust.score import weighted
from eigenfaces.system.parallel import in_batches
from eigenfaces.training.gallery import Gallery
from scripts.learn import augmentation

SIZES = (1, 1, 2, 3, 3, 5, 8, 12, 20)  # people
PHOTOS = (1, 1, 2, 3, 5, 5, 10)  # at most, of each
GALLERIES, CONDITIONS = 300, 40  # of each real kind, and made-up ones
SPOILED_PEOPLE, SPOILED_PHOTOS = 30, 5
STRANGERS = 150  # a gallery
COMPARISONS = 600  # a gallery, so that small ones count as much as large ones
TAIL, NORMAL_TAIL = 0.005, 2.576  # where the spread is fitted, and how far out that is if normal
# One studio cannot show how others differ, and photos of one sitting match with room to spare. So
# these allowances are raised, until small galleries from other cameras keep to twice the rate.
CAUTION = {"undiscounted setting": 1.7, "unaligned": 1.25}
RATES = (0.3, 0.1, 0.03, 0.01, 0.003)
MEAN_CUES = ("constant", "typicality", "minority", "undiscounted setting", "kinship")
SPREAD_CUES = ("constant", "typicality", "setting", "undiscounted setting")
# Real photos show too little of these cues, so each is fitted on made-up conditions of its own.
MADE_UP: dict[tuple[str, ...], dict] = {
    ("condition", "condition in a sitting"): {
        spoiler: chance
        for spoiler, chance in augmentation.CHANCES.items()
        if spoiler not in (augmentation.glasses, augmentation.scissors)
    },
    ("glasses",): {augmentation.glasses: 1},
    ("unseen",): {augmentation.scissors: 1},
}


class Draw(NamedTuple):
    """The comparisons of m strangers with the N people of one gallery."""

    likeness: np.ndarray  # (m, N)
    cues: dict[str, np.ndarray]  # each (m, N)


def fit(
    space: FaceSpace,
    people: Gallery,
    studio: Gallery,
    wholes: Iterable[Gallery],
    random: np.random.Generator,
) -> dict:
    """`people` and `studio` hold no one whom the space has learned. `wholes` are their
    photos as whole frames."""

    def vectors(crops: np.ndarray, aligned: bool = True) -> np.ndarray:
        return np.vstack(list(in_batches(partial(space.vectors, aligned=aligned), crops, 64)))

    ordinary = vectors(people.crops)
    news = list(draws(space, ordinary, people.labels, GALLERIES, random))
    # Strangers are often of the gallery's own kind. The commonest trait, mostly sex, makes two.
    kind = (np.bincount(people.labels, space.faces(ordinary).minority) > 0)[people.labels]
    for rows in kind, ~kind:
        news += draws(space, ordinary[rows], people.labels[rows], GALLERIES // 2, random)
    real = [*news, *draws(space, vectors(studio.crops), studio.labels, GALLERIES, random)]
    unaligned: list[Draw] = []
    for source in wholes:
        frames = vectors(as_heads(source.crops, Framing(HEAD_SIZE, False)), aligned=False)
        unaligned += draws(space, frames, source.labels, GALLERIES // 3, random)

    constants = fit_moments(sample(real, random))
    for cues, chances in MADE_UP.items():
        made_up: list[Draw] = []
        for source in (people, studio) * (CONDITIONS * len(cues) // 2):
            rows = photos_of(source.labels, SPOILED_PEOPLE, SPOILED_PHOTOS, random)
            crops = augmentation.each_alike(source.crops, rows[None], random, chances)
            made_up += draws(space, vectors(crops), source.labels[rows], 4, random)
        extend(constants, sample(made_up, random), cues)
    extend(constants, sample(unaligned, random), ("unaligned",))
    for moment, (cue, factor) in product(constants.values(), CAUTION.items()):
        moment[cue] = round(factor * moment[cue], 5)
    count = people.labels.max() + 1
    large = draws(space, ordinary, people.labels, 12, random, (count // 10, count // 2))
    constants["tail"] = fit_tail([*news, *large], constants)
    return constants


def draws(
    space: FaceSpace,
    vectors: np.ndarray,
    labels: np.ndarray,
    count: int,
    random: np.random.Generator,
    sizes: tuple[int, ...] = SIZES,
) -> Iterator[Draw]:
    for _ in range(count):
        size = min(random.choice(sizes), len(set(labels)) * 2 // 3)
        rows = photos_of(labels, size, random.choice(PHOTOS), random)
        enrolled = np.unique(labels[rows], return_inverse=True)[1]
        choice = {"components": ROBUST.components(len(rows))}
        people = RobustMatcher.fit_in(space, vectors[rows], enrolled, choice).people_in(space)
        others = random.permutation(np.flatnonzero(~np.isin(labels, labels[rows])))
        probes = space.faces(vectors[others[: max(STRANGERS, 2 * size)]])
        likeness = strangers.likeness(probes, people)
        cues = strangers.cues(probes, people)
        yield Draw(likeness, {name: np.broadcast_to(c, likeness.shape) for name, c in cues.items()})


def photos_of(
    labels: np.ndarray, people: int, most: int, random: np.random.Generator
) -> np.ndarray:
    """Sorted rows: at most so many photos each of so many people, if possible of those who have."""
    names, counts = np.unique(labels, return_counts=True)
    chances = np.minimum(counts / most, 1) ** 4
    chosen = random.choice(names, min(people, len(names)), replace=False, p=chances / chances.sum())
    return np.sort(
        np.hstack([random.permutation(np.flatnonzero(labels == p))[:most] for p in chosen])
    )


def sample(all_draws: list[Draw], random: np.random.Generator) -> Draw:
    """As many comparisons from each gallery, in one line."""
    picks = [(draw, random.integers(draw.likeness.size, size=COMPARISONS)) for draw in all_draws]
    return Draw(
        np.hstack([draw.likeness.ravel()[pick] for draw, pick in picks]),
        {
            name: np.hstack([draw.cues[name].ravel()[pick] for draw, pick in picks])
            for name in all_draws[0].cues
        },
    )


def fit_moments(real: Draw) -> dict:
    """The mean by least squares, and the spread by quantile regression of the upper tail."""
    mean = regress(real.likeness, real, MEAN_CUES, squared)
    excess = real.likeness - weighted(real.cues, mean)
    spread = regress(excess / NORMAL_TAIL, real, SPREAD_CUES, pinball)
    return {"mean": mean, "spread": spread}


def extend(constants: dict, unusual: Draw, cues: tuple[str, ...]) -> None:
    """Add to both moments what these cues need, in photos of a kind that the real ones lack."""
    excess = unusual.likeness - weighted(unusual.cues, constants["mean"])
    constants["mean"] |= (more := regress(excess, unusual, cues, squared))
    excess = (excess - weighted(unusual.cues, more)) / NORMAL_TAIL
    excess -= weighted(unusual.cues, constants["spread"])
    constants["spread"] |= regress(excess, unusual, cues, pinball)


def squared(errors: np.ndarray) -> tuple[float, np.ndarray]:
    """The penalty and its slopes, as for the next."""
    return errors @ errors, 2 * errors


def pinball(errors: np.ndarray) -> tuple[float, np.ndarray]:
    slopes = (errors > 0) - TAIL
    return errors @ slopes, slopes


def regress(
    targets: np.ndarray,
    draw: Draw,
    cues: tuple[str, ...],
    penalty: Callable[[np.ndarray], tuple[float, np.ndarray]],
) -> dict[str, float]:
    """The weights of least penalty. No cue may make a stranger seem farther off."""
    inputs = np.column_stack([draw.cues[name] for name in cues]).astype(np.float64)
    scales = np.sqrt(np.mean(inputs**2, axis=0)) + 1e-9
    inputs /= scales

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slopes = penalty(targets - inputs @ weights)
        return total, -slopes @ inputs

    bounds = [(None if name == "constant" else 0, None) for name in cues]
    weights = minimize(loss, np.full(len(cues), 0.01), jac=True, bounds=bounds).x / scales
    return dict(zip(cues, weights.round(5).tolist(), strict=True))


def fit_tail(all_draws: list[Draw], constants: dict) -> list[float]:
    """A parabola from the surprise that a normal tail would give a rate, to the one observed."""
    nearest: dict[int, list[np.ndarray]] = {}
    for likeness, cues in all_draws:
        surprises = strangers.surprise(likeness, cues, constants)
        nearest.setdefault(likeness.shape[1], []).append(surprises.max(axis=1))
    normal, observed = np.array(
        [
            (strangers.normal_surprise(rate, people), np.quantile(np.hstack(each), 1 - rate))
            for people, each in nearest.items()
            for rate in RATES
        ]
    ).T
    powers = np.vander(normal, 3)
    return np.linalg.solve(powers.T @ powers, powers.T @ observed).round(4).tolist()
