"""Our eigensolver (Householder reduction, then QR iteration) and the SVD that is built on it."""

from eigenfaces.linalg.singular import low_rank, pinv, svd
from eigenfaces.linalg.symmetric import eigh, eigh_tridiagonal, qr_steps, top_eigh, tridiagonalize

__all__ = [
    "eigh",
    "eigh_tridiagonal",
    "low_rank",
    "pinv",
    "qr_steps",
    "svd",
    "top_eigh",
    "tridiagonalize",
]
