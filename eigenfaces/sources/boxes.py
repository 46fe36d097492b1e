"""Whether two boxes, each x, y, width and height, are drawn round one face."""

from collections.abc import Sequence

# Programs box anything from the eyes and mouth to the whole head: sides that differ about twofold.
_LEAST_OVERLAP = 0.15


def overlap(a: Sequence[float], b: Sequence[float]) -> float:
    """Their intersection over their union."""
    width, height = (
        max(min(a[at] + a[at + 2], b[at] + b[at + 2]) - max(a[at], b[at]), 0) for at in (0, 1)
    )
    shared = width * height
    return shared and shared / (a[2] * a[3] + b[2] * b[3] - shared)


def same_face(a: Sequence[float], b: Sequence[float]) -> bool:
    """Each holds the other's centre, which a neighbour's box does not."""
    centred = all(
        abs(2 * (a[at] - b[at]) + a[at + 2] - b[at + 2]) < min(a[at + 2], b[at + 2])
        for at in (0, 1)
    )
    return centred and overlap(a, b) >= _LEAST_OVERLAP
