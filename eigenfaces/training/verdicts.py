"""Whether a probe is near enough to its nearest person to get their name."""

import numpy as np

from eigenfaces.methods.matching import Ranking


def verdicts(
    ranking: Ranking, calibrated: float, chosen: float | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each probe's threshold (m,), and whether it gets its nearest person's name (m,).

    A threshold that the user has `chosen` is compared with the distance alone. Rank two people or
    more, so that a tie, as when one photo is filed under two names, names neither.
    """
    distances = ranking.distances
    limits = ranking.thresholds(calibrated) if chosen is None else np.full(len(distances), chosen)
    rounding = 1e-5 * distances[:, :1] + (1e-4 * calibrated if calibrated < np.inf else 0)
    tied = (distances[:, 1:2] - distances[:, :1] <= rounding).any(axis=1)
    return limits, (distances[:, 0] < limits) & ~tied
