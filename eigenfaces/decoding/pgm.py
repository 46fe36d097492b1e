"""A short cut for 8-bit PGM, the format of most research sets. Other Netpbm files go to Pillow.

Without it, `train --method classic` on ORL takes 14% longer, and `identify` of one photo 8%.
"""

import re

import numpy as np

from eigenfaces.decoding.formats import CUT_SHORT, UnusableImage, check_size

_HEADER = re.compile(rb"P5\s+(\d{1,9})\s+(\d{1,9})\s+255(\r\n|\s)")


def read_values(data: bytes) -> np.ndarray | None:
    """uint8 (h, w), or None for a file with another header."""
    if not (header := _HEADER.match(data)):
        return None
    width, height = int(header[1]), int(header[2])
    check_size(width, height)
    spare = len(data) - header.end() - width * height
    if spare < 0:
        raise UnusableImage(CUT_SHORT)
    if spare and header[3] == b"\r\n":  # each added byte would shear the picture
        raise UnusableImage("damaged by a change of line ends; copy the file again as binary")
    return np.frombuffer(data, np.uint8, width * height, header.end()).reshape(height, width)
