"""Make eigenfaces/faces/prior.npz again: the alignment, the cascade and the face test.

They are learned from Labeled Faces in the Wild (Huang, Ramesh, Berg and Learned-Miller, 2007), from
the first five photos of each ORL person (Olivetti Research Laboratory), and from made-up variations
of both. The present prior gives the first poses, so the standard face stays where it is.
Takes about ten minutes. If the alignment changes, the face space must be made again.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from eigenfaces.decoding.decode import decode
from eigenfaces.faces.detection import refine
from eigenfaces.faces.patch import Pose
from eigenfaces.faces.prior import PRIOR_FILE, prior
from eigenfaces.faces.search import detect, frame_pose
from scripts.environment import ROOT
from scripts.learn import synthetic
from scripts.learn.alignment import Faces, congealed, learn_steps
from scripts.learn.cascade import learn_cascade
from scripts.learn.face_test import learn_face_test

LFW_POSE = Pose(125 + 125j, 55 + 0j)  # its photos are cut about the face
_MADE_UP = (synthetic.clutter, synthetic.masonry, synthetic.speckle, synthetic.speckle)
PARTS = ("alignment", "cascade", "test")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data", help="lfw, orl")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="keep the others")
    parser.add_argument("-o", "--output", type=Path, default=PRIOR_FILE)
    options = parser.parse_args()
    lfw = sorted(options.data.glob("lfw/*/*.jpg"))
    orl = sorted(options.data.glob("orl/s*/[1-5].pgm"))
    faces = first_poses(lfw, orl)
    learned = dict(prior())
    if "alignment" in options.parts:
        random = np.random.default_rng(0)
        people = np.unique([path.parent.name for path in lfw + orl], return_inverse=True)[1]
        faces = congealed(faces, people, random)
        learned |= learn_steps(faces, random)
    if "cascade" in options.parts:
        random = np.random.default_rng(1)
        learned |= learn_cascade(faces, backgrounds(faces.photos[: len(lfw)], random), random)
    if "test" in options.parts:
        random = np.random.default_rng(2)
        supply = backgrounds(faces.photos[: len(lfw)], random)
        learned |= learn_face_test(faces, supply, learned, random)
    save(learned, options.output)


def first_poses(lfw: list[Path], orl: list[Path]) -> Faces:
    photos = [decode(path).pixels for path in lfw + orl]
    poses, yaws = [], []
    for index, photo in enumerate(photos):
        if index < len(lfw):
            [face] = refine(photo, [LFW_POSE])
        else:
            [face, *_] = detect([photo])[0] or refine(photo, [frame_pose(photo)])
        poses.append(face.pose)
        yaws.append(face.yaw)
    return Faces(photos, poses, np.array(yaws))


def backgrounds(photos: list[np.ndarray], random: np.random.Generator) -> Iterator[np.ndarray]:
    """Pictures with no upright face, without end. A photo's background may hold bystanders whom
    nobody marked, so photos are laid on their side or upside down."""
    while True:
        if random.random() < 0.08:
            yield _MADE_UP[random.integers(len(_MADE_UP))](200, random)
        else:
            turned = np.rot90(photos[random.integers(len(photos))], int(random.integers(1, 4)))
            yield np.ascontiguousarray(turned[:, :: random.choice([1, -1])])


def save(arrays: dict[str, np.ndarray], path: Path) -> None:
    """Half precision serves the linear maps."""
    halved = {
        name: a.astype(np.float16) if a.dtype.kind == "f" else a for name, a in arrays.items()
    }
    np.savez_compressed(path, allow_pickle=False, **halved)


if __name__ == "__main__":
    main()
