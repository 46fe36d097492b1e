"""Make users' text harmless to show, in a terminal or in a figure."""

import re

# Control codes, line separators, the marks that reverse the text after them, and the lone
# surrogates that stand for the bytes of a file name in another encoding.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """``text`` on one line, with each control character spelled out as Python would."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
