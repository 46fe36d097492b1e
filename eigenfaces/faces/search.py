"""Find the faces of pictures: guess, align each guess, and keep those that pass the face test."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import Picture
from eigenfaces.faces import proposals
from eigenfaces.faces.align import Patch, Pose, align, looks, predicted, prior, with_sizes
from eigenfaces.faces.framing import Box, Crop, Framing
from eigenfaces.faces.portrait import portrait
from eigenfaces.faces.proposals import Proposal

_SMALL, _SMALLEST = 1 / 10, 1 / 40  # of the shorter side: looked for always, and if need be
_FEWEST_PIXELS = 36, 24  # the same in pixels, for small pictures
_LONGEST_SCAN = 3000  # in faces end to end, which bounds the work on a very narrow picture
_LARGEST_VIDEO, _CLEAR_FACE = 1080, 90  # pixels
# Scores of the frame: it ends the search; it does if the cascade sees nothing; it is worth a retry.
_PLAINLY, _LIKELY, _HARDLY = 3.0, 1.3, -1.0


class Sighting(NamedTuple):
    patch: Patch
    pose: Pose
    yaw: float  # radians
    score: float  # log odds that this is a face
    passed: bool


Search = Generator[list[Proposal], list[Sighting], list[Sighting]]


def crop_faces(
    pictures: Sequence[Picture], framing: Framing, every_face: bool, min_face: int | None
) -> list[list[Crop]]:
    """Each picture's faces, the most prominent first; or its frame, without a box."""
    return [
        [
            Crop(
                portrait(face.patch, face.pose, face.yaw, framing),
                _box(face.pose, picture) if face.passed else None,
            )
            for face in faces
        ]
        for picture, faces in zip(pictures, find_faces(pictures, every_face, min_face), strict=True)
    ]


def find_faces(
    pictures: Sequence[Picture], every_face: bool, min_face: int | None
) -> list[list[Sighting]]:
    """Run the pictures' searches in step, so that their guesses are aligned in batches."""
    searches = [_search(picture.pixels, every_face, min_face) for picture in pictures]
    guesses = {index: next(search) for index, search in enumerate(searches)}
    faces: list[list[Sighting]] = [[] for _ in pictures]
    while guesses:
        tried = [(pictures[index].pixels, each) for index in guesses for each in guesses[index]]
        sightings = iter(_examine(tried))
        for index, asked in list(guesses.items()):
            try:
                guesses[index] = searches[index].send([next(sightings) for _ in asked])
            except StopIteration as finished:
                faces[index] = finished.value
                del guesses[index]
    return faces


def _search(pixels: np.ndarray, every_face: bool, min_face: int | None) -> Search:
    """Yields guesses, is sent what came of them, and returns the faces, most prominent first."""
    faces = yield from _look_around(pixels, every_face, min_face)
    faces = faces if every_face else faces[:1]
    # Once more, from where they now stand, so that the first guess leaves no trace in the crop.
    needs = [-np.inf if face.passed else _last_resort(face, pixels) for face in faces]
    return (yield [Proposal(face.pose, need) for face, need in zip(faces, needs, strict=True)])


def _last_resort(face: Sighting, pixels: np.ndarray) -> float:
    """The score that will do when nothing else was found. The best of many guesses scores well by
    chance, but only one guess fills the frame."""
    if face.score == -np.inf:  # smaller than was asked for
        return np.finfo(float).max
    return 0.2 if abs(face.pose.axis) > 0.6 * min(pixels.shape) else 2.0


def _look_around(pixels: np.ndarray, every_face: bool, min_face: int | None) -> Search:
    side = min(pixels.shape)
    floor = max(pixels.shape) / _LONGEST_SCAN
    small = max(min_face or max(side * _SMALL, _FEWEST_PIXELS[0]), 16, floor)
    large = max(side * proposals.LARGE, small)

    # Trying the frame itself is cheaper than any scan.
    [frame] = yield [Proposal(proposals.tight_crop(pixels), _PLAINLY)]
    if _PLAINLY > frame.score > _HARDLY:
        [frame] = yield [Proposal(frame.pose, _PLAINLY)]
    if min_face and 2.2 * abs(frame.pose.axis) < min_face:
        frame = frame._replace(score=-np.inf, passed=False)
    no_room_for_more = max(pixels.shape) < 2.7 * abs(frame.pose.axis)
    if frame.passed and no_room_for_more:
        return [frame]

    faces = _passed([frame, *(yield proposals.upright(pixels, large))])
    if not faces and frame.score > _LIKELY and no_room_for_more:
        return [frame]
    doubtful = [frame]
    # A turned face in the middle must not lose its place to a bystander who faces the camera.
    if all(_off_centre(face.pose, pixels) > 0.4 for face in faces):
        doubtful += yield proposals.difficult(pixels, large)
        faces = _passed(faces + doubtful)

    unbeatable = any(_prominence(face.pose, pixels) > 1.1 * large for face in faces)
    if small < large and (every_face or not unbeatable):
        rest = _blanked(pixels, faces)
        faces += _passed((yield proposals.upright(rest, small, 1.1 * large)))
        # This search is dear: too dear for every frame of a video, but not beside a large photo.
        if (not faces or side > _LARGEST_VIDEO) and (clear := max(small, _CLEAR_FACE)) < large:
            guesses = proposals.difficult(_blanked(rest, faces), clear, 1.1 * large)
            faces += _passed((yield guesses))
    smallest = max(side * _SMALLEST, _FEWEST_PIXELS[1], floor)
    if not faces and not min_face and smallest < small:
        faces = _passed((yield proposals.upright(pixels, smallest, 1.1 * small)))
    if not faces:
        return [max(doubtful, key=lambda face: face.score - _last_resort(face, pixels))]
    return sorted(_distinct(faces), key=lambda face: -_prominence(face.pose, pixels))


def _blanked(pixels: np.ndarray, faces: list[Sighting]) -> np.ndarray:
    """With these faces painted out: the cascade passes quickly over flat ground."""
    rest = pixels.copy()
    for face in faces:
        x, y, reach = face.pose.centre.real, face.pose.centre.imag, 0.9 * abs(face.pose.axis)
        top, left = max(int(y - reach), 0), max(int(x - reach), 0)
        rest[top : max(int(y + reach), 0), left : max(int(x + reach), 0)] = 128
    return rest


def _examine(guesses: Sequence[tuple[np.ndarray, Proposal]]) -> list[Sighting]:
    if not guesses:
        return []
    patches = [Patch(pixels, guess.pose) for pixels, guess in guesses]
    poses = align(patches, [guess.pose for _, guess in guesses], prior()["steps"])
    seen = looks(patches, poses)
    yaws = predicted(seen, prior()["yaw"]).ravel().tolist()
    scores = predicted(with_sizes(seen), prior()["face_test"]).ravel().tolist()
    passed = [score >= guess.needs for score, (_, guess) in zip(scores, guesses, strict=True)]
    return list(map(Sighting, patches, poses, yaws, scores, passed))


def _passed(sightings: list[Sighting]) -> list[Sighting]:
    return _distinct([sighting for sighting in sightings if sighting.passed])


def _distinct(faces: list[Sighting]) -> list[Sighting]:
    """Of those that overlap, the most like a face."""
    kept: list[Sighting] = []
    for face in sorted(faces, key=lambda face: -face.score):
        centre, axis = face.pose
        if all(
            abs(centre - other.pose.centre) > 0.9 * max(abs(axis), abs(other.pose.axis))
            for other in kept
        ):
            kept.append(face)
    return kept


def _prominence(pose: Pose, pixels: np.ndarray) -> float:
    """The face's side, counted in full in the middle of the picture and by half in a corner."""
    return 2 * abs(pose.axis) * (1 - 0.5 * _off_centre(pose, pixels))


def _off_centre(pose: Pose, pixels: np.ndarray) -> float:
    """0 in the middle of the picture, 1 in a corner."""
    middle = complex(*pixels.shape[::-1]) / 2
    return abs(pose.centre - middle) / abs(middle)


def _box(pose: Pose, picture: Picture) -> Box:
    """The face's square in the full image, cut to the frame."""
    width, height = picture.size
    scale = width / picture.pixels.shape[1]
    x, y, reach = pose.centre.real * scale, pose.centre.imag * scale, abs(pose.axis) * scale
    left, top = (min(max(round(c - reach), 0), end - 1) for c, end in ((x, width), (y, height)))
    right, bottom = min(round(x + reach), width), min(round(y + reach), height)
    return left, top, max(right - left, 1), max(bottom - top, 1)
