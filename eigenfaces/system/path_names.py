"""Any name as one part of a path, and back."""

import hashlib
import os
import re

_LONGEST_NAME = 200  # bytes, which leaves room for a suffix within any file system's 255
# What some file system forbids or drops, what hides a file, and what would read as an escape.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|\A\.|[. ]\Z|%(?=[0-9A-F]{2})'
    r"|(?i:\A(?=(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|\Z)).)"
)


def safe_name(name: str) -> str:
    """`name` as one part of a path. Different names stay different: "../x" gives "%2E.%2Fx"."""
    safe = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name)
    encoded = os.fsencode(safe)
    if len(encoded) <= _LONGEST_NAME:
        return safe
    start = encoded[: _LONGEST_NAME - 9].decode(errors="ignore")
    return f"{start}-{hashlib.sha256(encoded).hexdigest()[:8]}"


def original_name(part: str) -> str:
    """The name that `safe_name` turns into `part`; or else `part`, as someone typed it."""
    name = re.sub("%([0-7][0-9A-F])", lambda found: chr(int(found[1], 16)), part)
    return name if name == part or safe_name(name) == part else part
