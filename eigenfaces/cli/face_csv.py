"""The table of `identify --csv`. A later run adds to it, and changes no name that it holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from eigenfaces.records import Face
from eigenfaces.sources.boxes import same_face
from eigenfaces.system.files import FilePath, locked
from eigenfaces.tables.records import cells_of, check_records_path, read_records, write_cells

HEADER = (
    *("image", "verdict", "name", "distance", "threshold"),
    *("x", "y", "width", "height", "nearest"),
)
_ANSWER, _NUMBERS, _BOX = slice(1, 3), slice(3, 5), slice(5, 9)


def check_faces_path(path: FilePath, inputs: Iterable[FilePath]) -> None:
    check_records_path(path, HEADER, inputs, HEADER[:-1])  # as it was before `nearest`
    read_records(path, len(HEADER))


def write_faces(path: FilePath, faces: Iterable[Face]) -> tuple[int, int]:
    """Returns how many earlier rows stay: of other faces, and in spite of this run's answer."""
    with locked(path):
        check_faces_path(path, ())
        rows = read_records(path, len(HEADER))
        unmet = defaultdict(list)
        for row in rows:
            unmet[row[0]].append(row)
        contrary = 0
        for new in (cells_of(_record(face)) for face in faces):
            old = next((row for row in unmet[new[0]] if _is_same_face(row, new)), None)
            if old is None:
                rows.append(new)
                continue
            unmet[new[0]].remove(old)
            if old[_ANSWER] == new[_ANSWER] or _is_still_nameless(old):
                old[: len(new)] = new
            else:
                contrary += 1
        write_cells(path, [HEADER, *rows])
    return sum(map(len, unmet.values())), contrary


def _record(face: Face) -> tuple:
    box = face.box or (None,) * 4
    nearest = face.candidates[0].name if face.box and face.candidates else None
    return face.image, face.verdict, face.name, face.distance, face.threshold, *box, nearest


def _is_same_face(old: Sequence[str], new: Sequence[str]) -> bool:
    """A row without a box stands for its whole photo."""
    with suppress(ValueError):
        return same_face(list(map(float, old[_BOX])), list(map(float, new[_BOX])))
    return not any(old[_BOX])


def _is_still_nameless(row: Sequence[str]) -> bool:
    """Whether it was written without a name, and nobody has since given or withdrawn one."""
    verdict, name = row[_ANSWER]
    with suppress(ValueError):
        distance, threshold = map(float, row[_NUMBERS])
        if verdict == "unknown" and distance < threshold:
            return False
    return not name and verdict in ("unknown", "no_face", "unreadable")
