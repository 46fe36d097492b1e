"""The marks in the metadata of the pictures that we write, by which they are known again."""

from eigenfaces.system.files import FilePath

DRAWN = "Drawn by eigenfaces"
ANNOTATED = "Annotated by eigenfaces from "  # and the photo's fingerprint
MARK_BYTES = 1024  # from the start of the file


def has_mark(path: FilePath, *marks: str) -> bool:
    with open(path, "rb", buffering=0) as file:
        head = file.read(MARK_BYTES)
    return any(mark.encode() in head for mark in marks)
