"""The Gram trick (Turk and Pentland, 1991): eigenfaces from an n×n matrix, not a d×d one."""

from collections.abc import Callable

import numpy as np

from eigenfaces.linalg.spectrum import Spectrum
from eigenfaces.pca.centred import CentredRows


def gram_trick(
    x: CentredRows, how_many: Callable[[np.ndarray], int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The leading eigenvectors of XᵀX (d, d), found from the far smaller XXᵀ (n, n).

    If XXᵀu = λu, then XᵀX(Xᵀu) = λ(Xᵀu), and Xᵀu has the length √λ. `how_many` chooses k from
    the eigenvalues. Returns these (k,), the eigenfaces (k, d) and each row's coordinates (n, k).
    """
    gram = x.gram()  # form XXᵀ: the dot product of each photo with each other

    spectrum = Spectrum(gram)  # solve it, by Householder reduction and QR iteration
    k = how_many(spectrum.values)
    values, u = spectrum.values[:k], spectrum.vectors(k)

    lengths = np.sqrt(values).astype(x.dtype)
    eigenfaces = x.combine((u / lengths).T)  # map back: each is Xᵀu/√λ, a mix of the photos
    return values, eigenfaces, u * lengths
