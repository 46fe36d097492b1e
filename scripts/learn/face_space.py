"""Make the robust method's built-in face space again, and fit the constants of its score.

It learns from lfw, from photos 1 to 5 of each ORL person, and from the sets in learn/. It writes
eigenfaces/methods/robust/face_space.npz and score.json, in about ten minutes and 18 GB.
Rounding in BLAS changes the draws, so the constants differ somewhat between machines.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from eigenfaces.faces.framing import HEAD_SIZE, Framing
from eigenfaces.methods.robust.face_space import SPACE_FILE
from eigenfaces.methods.robust.score import CONSTANTS_FILE
from scripts.learn.landmarks import learn_landmarks, marked_faces
from scripts.learn.score import fit_score
from scripts.learn.simulation import Sources, simulate
from scripts.learn.space import learn_space
from scripts.pools import Pool, add_data_options, read_crowd, read_pool

HELD_OUT = 4  # one person in so many is kept out of each trial space
TRIALS = 2  # spaces; one holds out too few people of the smaller sets
STUDIO_PHOTOS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_options(parser)
    options = parser.parse_args()
    data, learn, random = options.shared / "data", options.more / "learn", np.random.default_rng(0)
    sets = [
        read_pool(each)
        for each in (data / "lfw", learn / "cfp", learn / "pins", learn / "bollywood")
    ]
    sets, crowd = [each.where(each.found) for each in sets], read_crowd(learn)
    people, whole = Pool.joined(sets), Framing(HEAD_SIZE, False)
    studio, studio_frames = (first_photos(read_pool(data / "orl", *way)) for way in ((), (whole,)))
    frames = read_pool(data / "lfw", whole)
    landmarks = learn_landmarks(*marked_faces(learn / "cfp", learn / "cfp-points"), random)

    # People whom a space has learned flatter it, so strangers are studied in spaces without them.
    galleries = []
    names = random.permutation(np.unique(np.concatenate([people.names, crowd.names])))
    for trial in range(TRIALS):
        held = names[trial::HELD_OUT]
        named, nameless = (each.where(~np.isin(each.names, held)) for each in (people, crowd))
        *unlearned, others, held_frames = (
            each.where(np.isin(each.names, held)) for each in (*sets, crowd, frames)
        )
        sources = Sources(unlearned, others, studio, [held_frames, studio_frames])
        galleries += simulate(learn_space(named, nameless, landmarks, random), sources, random)
    constants = json.dumps(fit_score(galleries), indent=2)
    space = learn_space(people, crowd, landmarks, random)

    np.savez(SPACE_FILE, allow_pickle=False, **space.arrays)
    Path(CONSTANTS_FILE).write_text(constants + "\n")
    print(
        f"Space {space.id}, from {len(people.names):,} photos of {people.labels.max() + 1:,} people"
    )
    print(f"and {len(crowd.names):,} faces without names\n{constants}")


def first_photos(studio: Pool) -> Pool:
    return studio.where(np.array([int(Path(path).stem) <= STUDIO_PHOTOS for path in studio.paths]))


if __name__ == "__main__":
    main()
