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

from eigenfaces.faces.filters import resampled
from eigenfaces.faces.framing import FACE_SIZE, HEAD_HALF_WIDTH, HEAD_SIZE, FoundFace, Framing
from eigenfaces.methods.robust.features import MARGINS, PARTS, Measures, measure

SPACE_FILE = os.path.join(os.path.dirname(__file__), "face_space.npz")
# Features and maps are rounded to small whole numbers, whose sums of products are exact. So a
# photo's vector does not depend on the order in which BLAS adds, nor on the rest of its batch.
FEATURE_STEP = 1 / 128


class Faces(NamedTuple):
    """What is known of m photos, or of the templates of m people."""

    identity: np.ndarray  # (m, d) unit vectors in face space
    eyes: np.ndarray  # (m, e) those of its coordinates that come from around the eyes
    grain: np.ndarray  # (m, g) how the camera differs from those that the space learned from
    unseen: np.ndarray  # (m,) the share of the head that lies outside the photo
    unaligned: np.ndarray  # (m,) 1 for a whole frame, in which no face was looked for
    typicality: np.ndarray  # (m,) how much it leans on what many people have; 0 ± 1 among faces
    minority: np.ndarray  # (m,) about 1 on the rarer side of the commonest trait: mostly women
    condition: np.ndarray  # (m, c) how much it leans on what blur, noise, lamps and such leave
    glasses: np.ndarray  # (m,) about 0 without any, and 1 with heavy frames


@dataclass(frozen=True)
class FaceSpace:
    arrays: dict[str, np.ndarray]

    def vectors(self, heads: np.ndarray, aligned: bool = True) -> np.ndarray:
        """Float16 rows of identity, grain, glasses, unseen and unaligned, for heads."""
        return self.vectors_of(measure(heads), aligned)

    def vectors_of(self, measures: Measures, aligned: bool = True) -> np.ndarray:
        parts, spectra = measures
        pieces, shares = [], []
        for name, features in parts.items():
            steps = np.rint(features.centred(self.arrays[f"{name}_mean"]) / FEATURE_STEP)
            piece = unit((steps @ self._maps[name]) * self.arrays[f"{name}_scales"])
            shares.append(seen := features.seen.mean(axis=2))
            # What a tight crop shows of the outline is mostly the shading of the face.
            pieces.append(piece * self.arrays[f"{name}_weight"] * seen**2)
        grains = ((spectra - self.arrays["grain_mean"])[:, None] @ self.arrays["grain_map"])[:, 0]
        unseen = 1 - np.mean(shares, axis=0)
        identity = unit(np.hstack(pieces))
        glasses = np.vecdot(identity, self.arrays["glasses"])[:, None]
        unaligned = np.full_like(unseen, not aligned)
        return np.hstack([identity, grains, glasses, unseen, unaligned], dtype=np.float16)

    def faces(self, vectors: np.ndarray) -> Faces:
        """Such rows taken apart, with what follows from them."""
        vectors = np.asarray(vectors, np.float32)
        identity = vectors[:, : self.dimensions]
        traits = identity @ self.arrays["common_traits"]
        return Faces(
            identity=identity,
            eyes=identity[:, self.arrays["eyes"]],
            grain=vectors[:, self.dimensions : -3],
            glasses=vectors[:, -3],
            unseen=vectors[:, -2],
            unaligned=vectors[:, -1],
            minority=traits[:, 0] / self.arrays["minority_trait"],
            typicality=np.linalg.norm(traits, axis=1) - self.arrays["usual_leaning"],
            condition=identity @ self.arrays["conditions"],
        )

    @cached_property
    def dimensions(self) -> int:
        return sum(len(self.arrays[f"{name}_scales"]) for name in PARTS)

    @cached_property
    def id(self) -> str:
        """A checksum, by which a model knows whether its vectors are of this space."""
        checksum = 0
        for name in sorted(self.arrays):
            checksum = zlib.crc32(self.arrays[name].ravel().data, checksum)
        return f"{checksum:08x}"

    @cached_property
    def _maps(self) -> dict[str, np.ndarray]:
        return {name: self.arrays[f"{name}_map"].astype(np.float32) for name in PARTS}


@cache
def built_in() -> FaceSpace:
    with np.load(SPACE_FILE) as arrays:
        return FaceSpace(dict(arrays))


def embeddings_of(crops: np.ndarray, framing: Framing) -> np.ndarray:
    """(m, length) the embeddings of a few crops (m, height, width), however framed."""
    return built_in().vectors(as_heads(crops, framing), framing.detect)


def embedded(faces: Sequence[FoundFace], framing: Framing) -> list[FoundFace]:
    """A few faces, each with its embedding."""
    embeddings = embeddings_of(np.stack([face.pixels for face in faces]), framing) if faces else ()
    return [replace(face, embedding=each) for face, each in zip(faces, embeddings, strict=True)]


def checked_embeddings(rows: Sequence) -> np.ndarray:
    """(m, length) of a caller's embeddings, which must be of the built-in space."""
    return np.asarray(rows, np.float32)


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
        return np.pad(frames, [(0, 0), *((margin, margin) for margin in MARGINS[::-1])], "edge")
    scale = HEAD_SIZE[0] / HEAD_HALF_WIDTH / (framing.size[0] / framing.half_width)
    width, height = (2 * max(round(side * scale / 2), 1) for side in framing.size)
    if framing.size == (width, height) == HEAD_SIZE:
        return crops
    scaled = resampled(crops, (width, height)) * (resampled(crops == 0, (width, height)) < 0.01)
    left, top = (HEAD_SIZE[0] - width) // 2, (HEAD_SIZE[1] - height) // 2
    padded = np.pad(scaled, [(0, 0), (max(top, 0),) * 2, (max(left, 0),) * 2])
    return padded[:, max(-top, 0) :, max(-left, 0) :][:, : HEAD_SIZE[1], : HEAD_SIZE[0]]
