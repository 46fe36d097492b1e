"""Which faces are one person, by their vectors in the built-in space.

The constants were chosen on the albums of scripts/measure/albums.py --tune.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.albums.linkage import link
from eigenfaces.faces.duplicates import duplicate_groups, miniatures
from eigenfaces.faces.framing import HEAD, FoundFace
from eigenfaces.methods.robust.face_space import built_in, unit
from eigenfaces.system.parallel import Progress, no_progress

THRESHOLD = 0.13  # a cosine, for an album of up to _SMALL_ALBUM faces
_SMALL_ALBUM = 400
_ONE_CAMERA = 0.09  # taken off the cosine of two faces from one camera, where strangers look alike
# The broadest traits, such as sex and age, count by half, or strangers gather by them.
_TRAITS, _TRAIT_DISCOUNT = 5, 0.5


class Cluster(NamedTuple):
    rows: list[int]  # of its faces
    distinct: int  # how many of them are no duplicates of the others


def cluster(
    found: Sequence[FoundFace],
    photos: Sequence[int],
    progress: Progress = no_progress,
    threshold: float = THRESHOLD,
) -> list[Cluster]:
    """Each person's faces. `photos` numbers the photo of each."""
    if not found:
        return []
    groups = duplicate_groups(
        miniatures(np.stack([f.pixels for f in found]), HEAD), [np.arange(len(found))]
    )
    vectors = [face.embedding for face in found]
    space = built_in()
    faces = space.faces(np.array(vectors, np.float32))
    camera = faces.grain / np.maximum(np.linalg.norm(faces.grain, axis=1, keepdims=True), 1)
    traits = faces.identity @ unit(space.arrays["common_traits"].T[:_TRAITS]).T
    circumstances = np.hstack(
        [faces.condition, math.sqrt(_ONE_CAMERA) * camera, math.sqrt(_TRAIT_DISCOUNT) * traits]
    )
    # The best of n chance scores grows as the root of log n.
    threshold *= math.sqrt(math.log(max(len(vectors), _SMALL_ALBUM), _SMALL_ALBUM))
    return [
        Cluster(r, len(set(groups[r])))
        for r in link(faces.identity, circumstances, photos, threshold, progress)
    ]
