"""Learn the face test of eigenfaces/faces/sighting.py, for `make_prior.py`.

It is a logistic regression, and it learns from what it will be shown: guesses, after alignment has
made the best of them.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from learn_alignment import Faces, perturbed, varied
from sklearn.linear_model import LogisticRegression

from eigenfaces.faces.align import FINE, ROUGH, align
from eigenfaces.faces.detect import Detector, Guess
from eigenfaces.faces.patch import Patch, Pose, resized
from eigenfaces.faces.prior import Prior
from eigenfaces.faces.search import SMALLEST_PIXELS, frame_pose
from eigenfaces.faces.sighting import USUAL_VOTES, evidence

NON_FACES = 40_000
_CHUNK = 500

Example = tuple[np.ndarray, Guess, Pose | None]  # a picture, a guess, and the face that is there


def learn_face_test(
    faces: Faces, backgrounds: Iterator[np.ndarray], prior: Prior, random: np.random.Generator
) -> Prior:
    """`backgrounds` is an endless supply of pictures with no upright face."""
    detector = Detector(prior)
    examples = [
        *_on_faces(faces, detector, random),
        *_on_faces(varied(faces, random), detector, random),
        *_on_faces(varied(faces, random), detector, random),
        *islice(_on_backgrounds(backgrounds, detector, random), NON_FACES),
    ]
    chunks = [_aligned(examples[i : i + _CHUNK], prior) for i in range(0, len(examples), _CHUNK)]
    rough, fine, errors = map(np.concatenate, zip(*chunks, strict=True))
    clear = (errors < 0.15) | (errors > 0.5)
    tests = {}
    for name, inputs in ("rough_test", rough), ("fine_test", fine):
        fit = LogisticRegression(C=3, max_iter=300).fit(inputs[clear], errors[clear] < 0.15)
        tests[name] = np.append(fit.coef_, fit.intercept_)
    return tests


def _on_faces(faces: Faces, detector: Detector, random: np.random.Generator) -> Iterator[Example]:
    """The cascade's guesses on and inside each face, or else one that is nearly right."""
    for photo, pose in zip(faces.photos, faces.poses, strict=True):
        guesses = detector.scan(photo, max(pose.side * random.uniform(0.35, 0.7), SMALLEST_PIXELS))
        guesses = [each for each in guesses if abs(each.pose.centre - pose.centre) < pose.side / 2]
        if not guesses or random.random() < 0.15:
            votes = int(random.choice([1, USUAL_VOTES]))
            guesses.append(Guess(perturbed([pose], 0.1, random)[0], votes))
        if random.random() < 0.15:
            guesses.append(Guess(frame_pose(photo), USUAL_VOTES))
        yield from ((photo, guess, pose) for guess in guesses)


def _on_backgrounds(
    backgrounds: Iterator[np.ndarray], detector: Detector, random: np.random.Generator
) -> Iterator[Example]:
    for picture in backgrounds:
        scale = 2 ** random.uniform(-1.3, 0)
        small = resized(picture, (round(picture.shape[1] * scale), round(picture.shape[0] * scale)))
        yield from ((small, guess, None) for guess in detector.scan(small, SMALLEST_PIXELS)[:6])
        if random.random() < 0.1:
            side = random.integers(min(picture.shape) // 4, min(picture.shape))
            top, left = random.integers(0, np.subtract(picture.shape, side))
            part = picture[top : top + side, left : left + side]
            yield part, Guess(frame_pose(part), USUAL_VOTES), None


def _aligned(examples: list[Example], prior: Prior) -> list[np.ndarray]:
    """The evidence after rough and after fine alignment, and how far from the face each ended."""
    pictures, guesses, truths = zip(*examples, strict=True)
    poses, votes = [guess.pose for guess in guesses], np.array([guess.votes for guess in guesses])
    results = []
    for steps in ROUGH, FINE:
        poses, _, seen = align(list(map(Patch, pictures, poses)), poses, steps, prior)
        results.append(evidence(seen, votes))
    errors = [
        max(abs(pose.centre - true.centre), abs(pose.axis - true.axis)) / abs(true.axis)
        if true
        else np.inf
        for pose, true in zip(poses, truths, strict=True)
    ]
    return [*results, np.array(errors)]
