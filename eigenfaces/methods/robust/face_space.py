"""The built-in face space: a linear map from a crop's features to a vector that says who it is.

It is the PCA of many people's features, whitened by how one person's photos vary, so that what
changes from photo to photo counts for little. scripts/learn/face_space.py makes it.
"""

import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import ImageInput
from eigenfaces.errors import InputError, UnreadableImageError
from eigenfaces.faces.crops import cut
from eigenfaces.faces.filters import resampled
from eigenfaces.faces.framing import FACE_SIZE, HEAD, HEAD_SIZE, FoundFace, Framing
from eigenfaces.methods.robust.features import PARTS, Measures, measure
lazy from eigenfaces.methods.robust.landmarks import Warp

TRAITS = "child", "glasses", "hat"
SPACE_FILE = os.path.join(os.path.dirname(__file__), "face_space.npz")
# Features and maps are rounded to small whole numbers, whose sums of products are exact. So a
# photo's vector does not depend on the order in which BLAS adds, nor on the rest of its batch.
FEATURE_STEP = 1 / 128
# An embedding ends in the hexadecimal digits of its space's checksum. They are too small to change
# a cosine, and outlast half precision or four decimal places.
_DIGITS, _DIGIT_STEP = 8, 1 / 1024


class Faces(NamedTuple):
    """The embeddings of m photos, or the templates of m people, taken apart."""

    identity: np.ndarray  # (m, d) unit vectors in face space
    signature: np.ndarray  # (m, g) of the camera: how its blur and noise differ from the usual
    unseen: np.ndarray  # (m,) the share of the head that lies outside the photo
    unaligned: np.ndarray  # (m,) 1 for a whole frame, in which no face was looked for
    traits: np.ndarray  # (m, t) for each of TRAITS, towards 1 with it and about 0 without
    condition: np.ndarray  # (m, c) how much it shows of what blur, noise, lamps and such leave
    typicality: np.ndarray  # (m,) the spread of its cosines with all faces; 1 is usual


@dataclass(frozen=True)
class FaceSpace:
    arrays: dict[str, np.ndarray]

    def embeddings(self, heads: np.ndarray, aligned: bool = True) -> np.ndarray:
        """Float16 rows for crops (m, *HEAD_SIZE[::-1])."""
        return self.embeddings_from(measure(heads, self.warp if aligned else None), aligned)

    def embeddings_from(self, measures: Measures, aligned: bool = True) -> np.ndarray:
        identities, shares = [], []
        for name, features in measures.parts.items():
            steps = np.rint(features.centred(self.arrays[f"{name}_mean"]) / FEATURE_STEP)
            identity = (steps @ self._maps[name]) * self.arrays[f"{name}_scales"]
            shares.append(seen := features.seen.mean(axis=2))
            # What a tight crop shows of the outline is mostly the shading of the face.
            identities.append(unit(identity) * self.arrays[f"{name}_weight"] * seen**2)
        spectra = measures.spectra - self.arrays["signature_mean"]
        signatures = (spectra[:, None] @ self.arrays["signature_map"])[:, 0]
        unseen = 1 - np.mean(shares, axis=0)
        facts = unseen, np.full_like(unseen, not aligned)
        marks = np.broadcast_to(self.mark, (len(unseen), _DIGITS))
        columns = unit(np.hstack(identities)), signatures, *facts, marks
        return np.hstack(columns, dtype=np.float16)

    def faces(self, embeddings: np.ndarray) -> Faces:
        rows = np.asarray(embeddings, np.float32)
        identity, traits = rows[:, : self.dimensions], self.arrays["traits"]
        return Faces(
            identity=identity,
            signature=rows[:, self.dimensions : -_DIGITS - 2],
            unseen=rows[:, -_DIGITS - 2],
            unaligned=rows[:, -_DIGITS - 1],
            traits=identity @ traits[:-1] + traits[-1],
            condition=identity @ self.arrays["conditions"],
            typicality=np.sqrt(identity**2 @ self._variances),
        )

    @cached_property
    def dimensions(self) -> int:
        """Of the identity."""
        return len(self._variances)

    @cached_property
    def length(self) -> int:
        """Of a whole embedding."""
        return self.dimensions + len(self.arrays["signature_mean"]) + 2 + _DIGITS

    @cached_property
    def id(self) -> str:
        """A checksum, by which a model knows whether its vectors are of this space."""
        checksum = 0
        for name in sorted(self.arrays):
            checksum = zlib.crc32(self.arrays[name].ravel().data, checksum)
        return f"{checksum:0{_DIGITS}x}"

    @cached_property
    def mark(self) -> np.ndarray:
        return np.array([int(digit, 16) for digit in self.id], np.float32) * _DIGIT_STEP

    @cached_property
    def warp(self) -> Warp:
        return Warp.of(self.arrays["landmarks"], self.arrays["landmark_map"])

    @cached_property
    def _variances(self) -> np.ndarray:
        """(d,) of all faces. Each part's axes are their principal ones, so no matrix is needed."""
        return np.hstack([self.arrays[f"{name}_variances"] for name in PARTS])

    @cached_property
    def _maps(self) -> dict[str, np.ndarray]:
        return {name: self.arrays[f"{name}_map"].astype(np.float32) for name in PARTS}


@cache
def built_in() -> FaceSpace:
    with np.load(SPACE_FILE) as arrays:
        return FaceSpace(dict(arrays))


def embeddings_of(crops: np.ndarray, framing: Framing) -> np.ndarray:
    """(m, length) the embeddings of a few crops (m, height, width), however framed."""
    return built_in().embeddings(as_heads(crops, framing), framing.detect)


def embedded(faces: Sequence[FoundFace], framing: Framing) -> list[FoundFace]:
    """A few faces, each with its embedding."""
    embeddings = embeddings_of(np.stack([face.pixels for face in faces]), framing) if faces else ()
    return [replace(face, embedding=each) for face, each in zip(faces, embeddings, strict=True)]


def cut_and_embed(
    images: Sequence[ImageInput], framing: Framing, min_face: int | None = None
) -> list[list[FoundFace] | UnreadableImageError]:
    """As `cut`, and each crop has its embedding."""
    found = cut(images, framing, min_face)
    done = iter(embedded([f for each in found if isinstance(each, list) for f in each], framing))
    return [[next(done) for _ in each] if isinstance(each, list) else each for each in found]


def checked_embeddings(rows: Sequence) -> np.ndarray:
    """(m, length) of a caller's embeddings, which must be of the built-in space."""
    space = built_in()
    try:
        values = np.array(rows, np.float32).reshape(len(rows), space.length)
        is_ours = np.all(np.abs(values[:, -_DIGITS:] - space.mark) < _DIGIT_STEP / 2)
    except TypeError, ValueError:
        is_ours = np.False_
    if not (is_ours and np.isfinite(values).all()):
        raise InputError(
            f"an embedding was not made in this release's face space ({space.id}, "
            f"{space.length:,} numbers), or was changed since; make it again with find_faces"
        )
    return values


def mean_embedding(embeddings: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """(length,) what some photos (m, length) of one person show together."""
    mean = np.average(embeddings.astype(np.float32), axis=0, weights=weights).astype(np.float32)
    identity = slice(built_in().dimensions)
    mean[identity] = unit(mean[None, identity])[0]
    return mean


def unit(rows: np.ndarray) -> np.ndarray:
    """Rows (m, d) at length 1, or 0."""
    return rows / np.maximum(np.sqrt(np.vecdot(rows, rows)), 1e-20)[:, None]


def as_heads(crops: np.ndarray, framing: Framing) -> np.ndarray:
    """At the scale of HEAD_SIZE, cut or padded to it."""
    if not framing.detect:
        # Unaligned, it is better described coarsely, so all of it goes where the face would be.
        frames = resampled(np.maximum(crops, 1), FACE_SIZE)  # here 0 is black, and is seen
        left, top = np.subtract(HEAD_SIZE, FACE_SIZE) // 2
        return np.pad(frames, [(0, 0), (top, top), (left, left)], "edge")
    scale = HEAD_SIZE[0] / HEAD.half_width / (framing.size[0] / framing.half_width)
    width, height = (2 * max(round(side * scale / 2), 1) for side in framing.size)
    if framing.size == (width, height) == HEAD_SIZE:
        return crops
    scaled = resampled(crops, (width, height)) * (resampled(crops == 0, (width, height)) < 0.01)
    left, top = (HEAD_SIZE[0] - width) // 2, (HEAD_SIZE[1] - height) // 2
    padded = np.pad(scaled, [(0, 0), (max(top, 0),) * 2, (max(left, 0),) * 2])
    return padded[:, max(-top, 0) :, max(-left, 0) :][:, : HEAD_SIZE[1], : HEAD_SIZE[0]]
