"""Learn the face test of eigenfaces/faces/detection.py, for `prior.py`.

It is a logistic regression, and it learns from what it will be shown: proposals, once alignment has
made the best of them.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from sklearn.linear_model import LogisticRegression

from eigenfaces.faces.align import FINE, ROUGH, align
from eigenfaces.faces.detection import USUAL_VOTES, evidence
from eigenfaces.faces.patch import Patch, Pose, resized
from eigenfaces.faces.prior import Prior
from eigenfaces.faces.proposals import Proposal, scan
from eigenfaces.faces.search import SMALLEST_PIXELS, frame_pose
from scripts.learn.alignment import Faces, perturbed, varied

NON_FACES = 40_000
_CHUNK = 500

Example = tuple[
    np.ndarray, Proposal, Pose | None
]  # a picture, a proposal, and the face that is there


def learn_face_test(
    faces: Faces, backgrounds: Iterator[np.ndarray], prior: Prior, random: np.random.Generator
) -> Prior:
    """`backgrounds` is an endless supply of pictures with no upright face."""
    examples = [
        *_on_faces(faces, prior, random),
        *_on_faces(varied(faces, random), prior, random),
        *_on_faces(varied(faces, random), prior, random),
        *islice(_on_backgrounds(backgrounds, prior, random), NON_FACES),
    ]
    chunks = [_aligned(examples[i : i + _CHUNK], prior) for i in range(0, len(examples), _CHUNK)]
    rough, fine, is_face, weights = map(np.concatenate, zip(*chunks, strict=True))
    del chunks
    tests = {}
    for name, inputs in ("rough_test", rough), ("fine_test", fine):
        fit = LogisticRegression(C=3, tol=3e-5, max_iter=200).fit(inputs, is_face, weights)
        tests[name] = np.append(fit.coef_, fit.intercept_)
    return tests


def _on_faces(faces: Faces, prior: Prior, random: np.random.Generator) -> Iterator[Example]:
    """The cascade's proposals on and inside each face, or else one that is nearly right."""
    for photo, pose in zip(faces.photos, faces.poses, strict=True):
        proposals = scan(
            photo, max(pose.side * random.uniform(0.35, 0.7), SMALLEST_PIXELS), [0], prior
        )
        proposals = [
            each for each in proposals if abs(each.pose.centre - pose.centre) < pose.side / 2
        ]
        if not proposals or random.random() < 0.15:
            votes = int(random.choice([1, USUAL_VOTES]))
            proposals.append(Proposal(perturbed([pose], 0.1, random)[0], votes))
        if random.random() < 0.15:
            proposals.append(Proposal(frame_pose(photo), USUAL_VOTES))
        yield from ((photo, proposal, pose) for proposal in proposals)


def _on_backgrounds(
    backgrounds: Iterator[np.ndarray], prior: Prior, random: np.random.Generator
) -> Iterator[Example]:
    for picture in backgrounds:
        scale = 2 ** random.uniform(-1.3, 0)
        small = resized(picture, (round(picture.shape[1] * scale), round(picture.shape[0] * scale)))
        yield from (
            (small, proposal, None) for proposal in scan(small, SMALLEST_PIXELS, [0], prior)[:6]
        )
        if random.random() < 0.1:
            side = random.integers(min(picture.shape) // 4, min(picture.shape))
            top, left = random.integers(0, np.subtract(picture.shape, side))
            part = picture[top : top + side, left : left + side]
            yield part, Proposal(frame_pose(part), USUAL_VOTES), None


def _aligned(examples: list[Example], prior: Prior) -> list[np.ndarray]:
    """For each clear case: the rough and the fine evidence, whether it is a face, its weight."""
    pictures, proposals, truths = zip(*examples, strict=True)
    poses, votes = (
        [proposal.pose for proposal in proposals],
        np.array([proposal.votes for proposal in proposals]),
    )
    results = []
    for steps in ROUGH, FINE:
        poses, yaws, seen = align(
            list(map(Patch, pictures, poses, strict=True)), poses, steps, prior
        )
        results.append(evidence(seen, yaws, votes))
    errors = np.array(
        [true.distance(pose) if true else np.inf for pose, true in zip(poses, truths, strict=True)]
    )
    is_face = errors < 0.2
    weights = np.where(is_face, np.minimum(0.7 + 6 * yaws**2, 4), 1)  # turned faces are rare
    return [each[is_face | (errors > 0.5)] for each in (*results, is_face, weights)]
