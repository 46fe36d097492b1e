"""The table and the summary that `identify` prints."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eigenfaces.cli.output import display_width, print_table, remark
from eigenfaces.recognition.wording import distance_text, explain
from eigenfaces.records import Face
from eigenfaces.system.printable import counted, listed, printable

WIDTH = 100  # columns, unless the terminal has more
_GAP = 2
_USUAL_NEAREST, _MOST_NEAREST = 3, 10


class _Layout(NamedTuple):
    nearest: int  # how many people
    why: bool = True
    image: int = sys.maxsize  # the columns that a path may fill
    name: int = sys.maxsize


def print_faces(answers: Sequence[Sequence[Face]]) -> None:
    """A line for each face, with as much as fits."""
    faces = [face for each in answers for face in each]
    several = any(len(each) > 1 for each in answers)
    numbers = [str(n) if f.box else "" for each in answers for n, f in enumerate(each, 1)]
    cells: dict[str, list[str]] = {
        "image": [printable(face.image) for face in faces],
        "face": numbers if several else [],
        "box": [",".join(map(str, face.box or ())) for face in faces] if several else [],
        "verdict": [face.verdict for face in faces],
        "name": [printable(face.name or "") for face in faces],
        "distance": [distance_text(face.distance if face.box else None) for face in faces],
        "threshold": [distance_text(face.threshold if face.box else None) for face in faces],
        "why": [explain(face) if not face.error else "" for face in faces],
    }
    room = max(shutil.get_terminal_size().columns if sys.stdout.isatty() else 0, WIDTH)
    nearest = max(len(face.candidates) for face in faces)
    for layout in _layouts(nearest):
        columns = _columns(cells, faces, layout)
        widths = [max(map(display_width, {title, *column})) for title, column in columns.items()]
        if sum(widths) + _GAP * (len(widths) - 1) <= room:
            break
    right = [at for at, title in enumerate(columns) if title in ("face", "distance", "threshold")]
    print_table(zip(*columns.values(), strict=True), list(columns), right=right)
    if layout.image < sys.maxsize or nearest > max(layout.nearest, _USUAL_NEAREST):
        remark(f"The table is cut to {room} columns; --json and --csv are not.")


def _layouts(nearest: int) -> Iterator[_Layout]:
    """From the fullest to the narrowest."""
    for count in range(min(nearest, _MOST_NEAREST), 0, -1):
        yield _Layout(count)
        if count > _USUAL_NEAREST:  # these were asked for
            yield _Layout(count, why=False)
    yield _Layout(0)
    yield _Layout(min(nearest, 1), why=False, image=32)
    yield from (_Layout(0, False, image, 24) for image in range(64, 16, -4))
    yield _Layout(0, False, 16, 16)


def _columns(
    cells: dict[str, list[str]], faces: Sequence[Face], layout: _Layout
) -> dict[str, list[str]]:
    columns = cells | {
        "image": [_ending(path, layout.image) for path in cells["image"]],
        "name": [_ending(name[::-1], layout.name)[::-1] for name in cells["name"]],
        "why": cells["why"] if layout.why else [],
        "nearest people": [_nearest(face, layout.nearest) for face in faces],
    }
    return {title: column for title, column in columns.items() if any(column)}


def _nearest(face: Face, count: int) -> str:
    candidates = face.candidates[:count] if face.box else []
    return ", ".join(f"{printable(c.name)} {distance_text(c.distance)}" for c in candidates)


def _ending(text: str, most: int) -> str:
    """As much of the end as fits in so many columns."""
    if display_width(text) <= most:
        return text
    text = text[-most:]
    while display_width(text) >= most:
        text = text[1:]
    return f"…{text}"


def remark_on_who_was_seen(answers: Sequence[Sequence[Face]]) -> None:
    """For a batch: each person's count of photos, and then the verdicts."""
    verdicts = Counter(face.verdict for faces in answers for face in faces)
    if verdicts.total() < 2:
        return
    photos = Counter(name for faces in answers for name in {face.name for face in faces} if name)
    people = sorted(photos, key=lambda name: (-photos[name], name))
    seen = listed([f"{name} ({photos[name]:,})" for name in people]) or "nobody who is enrolled"
    remark_wrapped(f"Seen in {counted(len(answers), 'photo')}: {seen}")
    remark(", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common()))


def remark_wrapped(text: str) -> None:
    """A list, broken after its commas."""
    line, *items = text.split(", ")
    for item in items:
        if display_width(f"{line}, {item},") > WIDTH:
            remark(f"{line},")
            line = f"  {item}"
        else:
            line += f", {item}"
    remark(line)
