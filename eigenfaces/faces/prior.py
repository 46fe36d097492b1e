"""What is known of faces in general, and nothing of who is who. scripts/learn/prior.py makes it."""

import os
from functools import cache

import numpy as np

PRIOR_FILE = os.path.join(os.path.dirname(__file__), "prior.npz")

Prior = dict[str, np.ndarray]


@cache
def prior() -> Prior:
    """The cascade's tables, and linear maps from a descriptor, each with its intercept last."""
    with np.load(PRIOR_FILE) as file:
        arrays = dict(file)
    return {
        name: a.astype(np.float32) if a.dtype == np.float16 else a for name, a in arrays.items()
    }
