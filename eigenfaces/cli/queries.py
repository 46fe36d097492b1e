"""From the QUERY arguments of a command to its images."""

import argparse
from collections.abc import Sequence

from eigenfaces.cli.components import positive_integer
from eigenfaces.cli.output import remark
from eigenfaces.cli.skipped import MOST_LISTED, remark_on_skipped
from eigenfaces.errors import InputError
from eigenfaces.sources.listing import find_queries

QUERY_HELP = "an image, a folder or a list"


def add_min_face_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--min-face",
        type=positive_integer,
        metavar="PIXELS",
        help="look for faces down to this width (default: by the size of the photo)",
    )


def images_of(queries: Sequence[str], list_skipped: bool) -> tuple[list[str], bool]:
    """The images, and whether every query gave some. One bad query does not stop the others."""
    images, skipped, all_found = [], [], True
    for query in queries:
        try:
            listing = find_queries(query)
        except InputError as error:
            remark(f"eigenfaces: {error}")
            all_found = False
            continue
        images += [photo.path for photo in listing.photos]
        skipped += listing.skipped
    remark_on_skipped(skipped, list_skipped)
    return images, all_found


def remark_on_unreadable(unreadable: Sequence[tuple[str, str]], list_skipped: bool) -> None:
    if len(unreadable) > MOST_LISTED:
        remark_on_skipped(unreadable, list_skipped, "Could not read")
    else:
        for path, reason in unreadable:
            remark(f"eigenfaces: {path}: {reason}")
