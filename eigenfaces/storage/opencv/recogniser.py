"""What the file of an EigenFaceRecognizer holds."""

import sys
from dataclasses import dataclass

import numpy as np

NO_THRESHOLD = sys.float_info.max  # OpenCV's default, with which it names everyone

TOP_NODE = "opencv_eigenfaces"
GZIP_SIGNATURE = b"\x1f\x8b"


@dataclass(frozen=True)
class Recogniser:
    """What OpenCV keeps of n images of d pixels."""

    threshold: float
    mean: np.ndarray  # (d,)
    eigenvalues: np.ndarray  # (k,), with the divisor n
    eigenvectors: np.ndarray  # (d, k)
    projections: np.ndarray  # (n, k)
    labels: list[int]  # (n,)
    names: dict[int, str]  # of some labels, or of none
