"""What commands say about the files that they passed over."""

import argparse
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from eigenfaces.cli.output import remark
from eigenfaces.errors import NO_FACE, SEVERAL_FACES, InputError
from eigenfaces.system.printable import counted, listed
lazy from eigenfaces.training.outcomes import Intake, NoUsablePhotoError

MOST_LISTED = 10  # more files than this are counted by cause

_ADVICE = {
    NO_FACE: "train --no-detect takes whole images",
    SEVERAL_FACES: "add it with --face N, as `identify` numbers them",
}
_PARTICULARS = r"(?<=the same photo) as .*| \(.*\)|\d[\d,×]* "  # what differs within one cause


def add_skipped_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--list-skipped",
        action="store_true",
        help=f"name every skipped file (more than {MOST_LISTED} are counted by cause)",
    )


def remark_on_skipped(
    skipped: Sequence[tuple[str, str]], in_full: bool = False, heading: str = "Skipped"
) -> None:
    """Each file with its reason, or if they are many, a line for each cause."""
    if not skipped:
        return
    if in_full or len(skipped) <= MOST_LISTED:
        remark(f"{heading} {counted(len(skipped), 'file')}:")
        for path, reason in skipped:
            remark(f"  {path}: {reason}{_advice(reason)}")
        return
    causes = defaultdict(list)
    for path, reason in skipped:
        causes[re.sub(_PARTICULARS, "", reason)].append((path, reason))
    remark(f"{heading} {counted(len(skipped), 'file')} (--list-skipped names them all):")
    for (path, reason), *others in sorted(causes.values(), key=len, reverse=True):
        more = f" and {len(others):,} more" * bool(others)
        remark(f"  {path}{more}: {reason}{_advice(reason)}")


def remark_on_intake(intake: Intake, in_full: bool = False) -> None:
    """The files that were not learned, and the people who were lost with them."""
    remark_on_skipped(intake.skipped, in_full)
    if intake.missing:
        people = ", ".join(intake.missing) if in_full else listed(intake.missing)
        remark(f"Not enrolled, because none of their photos could be used: {people}")


@contextmanager
def advising() -> Iterator[None]:
    """Around training: a warning is one line, and a refusal names the option that helps."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: remark(str(message))
            yield
    except NoUsablePhotoError as error:
        advice = "".join(_advice(photo.reason) for photo in error.intake.photos[:1])
        raise InputError(f"{error}{advice}") from error


def _advice(reason: str) -> str:
    return f" ({_ADVICE[reason]})" if reason in _ADVICE else ""
