"""Make the robust method's built-in face space again, and fit its model of strangers.

    python scripts/learn/face_space.py LFW ORL

The first folder holds many people, many of them photographed on several occasions. The second
holds people before one camera; only each one's first five photos are used. Any folders of labelled
faces will do. It writes eigenfaces/methods/robust/face_space.npz and score.json, in a few minutes.
"""

import argparse
import json
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from eigenfaces.faces.crops import BATCH, cut
from eigenfaces.faces.framing import FACE_SIZE, HEAD_HALF_WIDTH, HEAD_SIZE, Framing
from eigenfaces.linalg import eigh
from eigenfaces.methods.robust import face_space
from eigenfaces.methods.robust import score as strangers
from eigenfaces.methods.robust.face_space import FaceSpace, unit
from eigenfaces.methods.robust.features import (
    OUTLINE_GRID,
    PARTS,
    TEXTURE_GRID,
    Features,
    Measures,
    measure,
)
from eigenfaces.pca.principal import principal_components
from eigenfaces.sources.listing import find_photos
from eigenfaces.system.parallel import in_batches
from eigenfaces.training.gallery import Gallery
from scripts.learn import augmentation
from scripts.learn import score as fit_strangers

# Chosen on pairs and small galleries of LFW people that the space had not learned from.
COMPONENTS = {"texture": 1100, "outline": 500}
WEIGHTS = {"texture": 1.0, "outline": 0.74}
RIDGE = 0.6  # of the mean within-person variance
CONDITION_WEIGHT = 0.7  # of what spoiling does, beside how one person's photos really vary
GRAIN_RIDGE = 0.1
COMMON_TRAITS, CONDITION_DIRECTIONS = 40, 40
CONDITIONS, PHOTOS_A_CONDITION = 500, 20
HELD_OUT = 4  # one person in so many, to fit the model of strangers on
STUDIO_PHOTOS = 5
GRIDS = {"texture": (TEXTURE_GRID, FACE_SIZE), "outline": (OUTLINE_GRID, HEAD_SIZE)}
EYES_TOP, EYES_BOTTOM, EYES_SIDE = -0.55, 0.18, 0.85  # in face units


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("people", type=Path, help="a folder of labelled faces, such as LFW")
    parser.add_argument("studio", type=Path, help="the same, all from one camera, such as ORL")
    parser.add_argument("-o", "--output", type=Path, default=Path(face_space.SPACE_FILE).parent)
    options = parser.parse_args()
    people, studio = read(options.people), read(options.studio, STUDIO_PHOTOS)
    random = np.random.default_rng(0)

    # People whom a space has learned flatter it, so strangers are studied in one made without them.
    held = random.permutation(len(people.people))[people.labels] % HELD_OUT == 0
    trial_space = learn_space(people.crops[~held], people.labels[~held], random)
    unlearned = people.subset(np.flatnonzero(held))
    frames = read(options.people, detect=False)
    frames = frames.subset(np.flatnonzero(np.isin(frames.names, unlearned.people)))
    wholes = frames, read(options.studio, STUDIO_PHOTOS, detect=False)
    constants = fit_strangers.fit(trial_space, unlearned, studio, wholes, random)
    space = learn_space(people.crops, people.labels, np.random.default_rng(1))

    np.savez(options.output / Path(face_space.SPACE_FILE).name, allow_pickle=False, **space.arrays)
    text = json.dumps(constants, indent=2)
    (options.output / Path(strangers.CONSTANTS_FILE).name).write_text(text + "\n")
    print(f"Space {space.id}, from {len(people):,} photos of {len(people.people):,} people\n{text}")


def read(folder: Path, most_each: int | None = None, detect: bool = True) -> Gallery:
    """The faces of a folder; or only of each person's first few files, numbers in their order."""
    photos = sorted(find_photos(folder).photos, key=lambda p: (p.name, len(p.path), p.path))
    kept = [
        photo
        for place, photo in enumerate(photos)
        if not most_each or place < most_each or photos[place - most_each].name != photo.name
    ]
    work = partial(cut, framing=Framing(HEAD_SIZE, detect, HEAD_HALF_WIDTH))
    found = chain.from_iterable(in_batches(work, [photo.path for photo in kept], BATCH))
    names, examples, crops = zip(
        *(
            (photo.name, photo.example, faces[0].pixels)
            for photo, faces in zip(kept, found, strict=True)
            if isinstance(faces, list) and faces[0].box
        ),
        strict=True,
    )
    return Gallery(names, examples, np.stack(crops))


def measured(crops: np.ndarray) -> Measures:
    return Measures.joined(list(in_batches(measure, crops, 64)))


def learn_space(crops: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> FaceSpace:
    labels = np.unique(labels, return_inverse=True)[1]
    rows = random.integers(len(crops), size=(CONDITIONS, PHOTOS_A_CONDITION))
    clean, spoiled = measured(crops), measured(augmentation.each_alike(crops, rows, random))
    arrays = grain_map(clean.spectra)
    for name in PARTS:
        learned = part_map(clean.parts[name], labels, spoiled.parts[name], rows, name)
        learned["weight"] = np.float32(WEIGHTS[name])
        arrays |= {f"{name}_{key}": np.asarray(value) for key, value in learned.items()}

    arrays["eyes"] = np.flatnonzero(np.hstack([arrays.pop(f"{name}_eyes") for name in PARTS]))
    arrays["glasses"] = np.zeros(sum(COMPONENTS.values()), np.float32)  # until it is known
    space = FaceSpace(arrays)
    photos, conditions = (
        space.vectors_of(each)[:, : space.dimensions].astype(np.float32)
        for each in (clean, spoiled)
    )
    arrays |= common_traits(photos, labels)
    shifts = conditions.reshape(*rows.shape, -1).mean(axis=1)
    shifts[:, arrays["eyes"]] = 0  # glasses are dealt with apart
    found = principal_components(shifts, components=CONDITION_DIRECTIONS, center=False)
    arrays["conditions"] = np.ascontiguousarray(found.components.T, np.float32)
    bespectacled = augmentation.each_alike(crops, rows[:, :2], random, {augmentation.glasses: 1})
    shift = space.vectors(bespectacled)[:, : space.dimensions].mean(axis=0, dtype=np.float32)
    arrays["glasses"] = shift / (shift @ shift)
    return space


def part_map(
    clean: Features, labels: np.ndarray, spoiled: Features, rows: np.ndarray, name: str
) -> dict:
    """PCA, and then whitening by the within-person scatter, as one matrix of bytes."""
    mean = ((clean.values * clean.seen).sum(axis=0) / clean.seen.sum(axis=0)).ravel()
    photos = clean.centred(mean)
    deviations = photos - means_of(photos, labels)[labels]
    deviations /= np.sqrt(len(photos) - labels.max() - 1, dtype=np.float32)
    # What each condition does to faces in general. It is to count as one person's variation.
    before = Features(clean.values[rows.ravel()], spoiled.seen).centred(mean)
    shifts = (spoiled.centred(mean) - before).reshape(*rows.shape, -1).mean(axis=1)
    shifts /= len(shifts) ** 0.5

    table = np.vstack([photos / len(photos) ** 0.5, shifts])
    basis = principal_components(table, components=COMPONENTS[name], center=False, dtype=np.float32)
    variation = np.vstack([deviations, CONDITION_WEIGHT**0.5 * shifts]) @ basis.components.T
    ridge = RIDGE * np.vdot(deviations, deviations) / len(mean)
    linear_map = basis.components.T @ whitening(variation.T @ variation, ridge)
    # Any rotation of the result serves as well. This one puts first what comes from the eyes.
    around_eyes = np.tile(eye_cells(name), clean.values.shape[1])
    from_eyes = photos[:, around_eyes] @ linear_map[around_eyes]
    from_rest = photos @ linear_map - from_eyes
    _, rotation = eigh(from_rest.T @ from_rest - from_eyes.T @ from_eyes)
    linear_map = linear_map @ rotation
    eyes = np.std(from_eyes @ rotation, axis=0) > np.std(from_rest @ rotation, axis=0)
    scales = np.abs(linear_map).max(axis=0) / 127
    rounded = np.rint(linear_map / scales).astype(np.int8)
    return {"mean": mean, "map": rounded, "scales": scales.astype(np.float32), "eyes": eyes}


def eye_cells(name: str) -> np.ndarray:
    """Which cells of a part's half map a pair of glasses may touch."""
    (rows, columns), (width, height) = GRIDS[name]
    y, x = np.indices((rows, columns // 2)) + 0.5
    y, x = (
        (y / rows - 0.5) * height / augmentation.UNIT,
        (0.5 - x / columns) * width / augmentation.UNIT,
    )
    return ((y > EYES_TOP) & (y < EYES_BOTTOM) & (x < EYES_SIDE)).ravel()


def grain_map(spectra: np.ndarray) -> dict[str, np.ndarray]:
    """Takes spectra (n, bands) to vectors of about unit length, with no favoured direction."""
    covariance = np.cov(spectra.T)
    linear_map = whitening(covariance, GRAIN_RIDGE * np.trace(covariance) / len(covariance))
    linear_map /= np.sqrt(np.trace(linear_map.T @ covariance @ linear_map))
    return {"grain_mean": spectra.mean(axis=0), "grain_map": linear_map.astype(np.float32)}


def common_traits(photos: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    """The few directions along which most people differ, such as those of sex and of age."""
    people = unit(means_of(photos, labels))
    found = principal_components(people, components=COMMON_TRAITS, center=False, dtype=np.float32)
    traits = found.components.T * found.variances**0.75
    leanings = np.linalg.norm(photos @ traits, axis=1)
    first = people @ traits[:, 0] / leanings.std()
    rarer_side = min(first[first > 0], first[first < 0], key=len)
    return {
        "minority_trait": np.array(rarer_side.mean(), np.float32),
        "common_traits": np.ascontiguousarray(traits / leanings.std(), np.float32),
        "usual_leaning": np.array(leanings.mean() / leanings.std(), np.float32),
    }


def whitening(scatter: np.ndarray, ridge: float) -> np.ndarray:
    """W such that Wᵀ(scatter + ridge·I)W = I."""
    values, vectors = eigh(scatter.astype(np.float64))
    return vectors / np.sqrt(values + ridge)


def means_of(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(people, d) of rows (n, d) that are sorted by their labels."""
    _, starts, counts = np.unique(labels, return_index=True, return_counts=True)
    return np.add.reduceat(rows, starts) / counts[:, None].astype(rows.dtype)


if __name__ == "__main__":
    main()
