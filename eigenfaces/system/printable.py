"""Text to show in a terminal or a figure: users' own made harmless, counts and lists."""

import re
import shlex
import sys
from collections.abc import Sequence

# Control codes, line separators, the marks that reverse the text after them, and the lone
# surrogates that stand for the bytes of a file name in another encoding.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """``text`` on one line, with each control character spelled out as Python would."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def quoted(argument: str) -> str:
    """As this system's shell takes it, for a command that we propose."""
    if sys.platform != "win32":
        return shlex.quote(argument)
    if re.fullmatch(r"[\w.:/\\-]+", argument):
        return argument
    # Backslashes before the closing mark would escape it.
    return '"' + re.sub(r"\\+\Z", r"\g<0>\g<0>", argument).replace('"', '""') + '"'


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """A count with its noun: "1 photo", "1,200 photos"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(items: Sequence[str], most: int = 20) -> str:
    """The first few, and a count of the rest: "ada, bo and 3 more"."""
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)
