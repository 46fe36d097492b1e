"""`watch --snapshots`: the best faces of each visit, in a folder for each person."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from PIL import Image

from eigenfaces.albums.folders import check_folder
from eigenfaces.errors import InputError
from eigenfaces.faces.duplicates import RESAVED
from eigenfaces.faces.framing import Framing
from eigenfaces.system.files import atomic_write, make_private_folder
from eigenfaces.system.path_names import safe_name
from eigenfaces.video.frames import GAP, Frame, warn
from eigenfaces.video.stills import Sample
from eigenfaces.video.track import InView
from eigenfaces.video.visits import Event

_PER_VISIT = 3


@dataclass
class _Visit:
    sample: Sample
    files: list[Path] = field(default_factory=list)


class Snapshots:
    """Each stranger's visit gets a folder of its own. Nothing of another visit is overwritten."""

    def __init__(self, folder: str, video: str, framing: Framing) -> None:
        check_folder(folder)
        self._folder, self._video = Path(folder).absolute(), Path(video).stem
        self._visits: dict[int, _Visit] = defaultdict(lambda: _Visit(Sample(framing)))
        self._seconds = 0.0

    def see(self, frame: Frame, faces: list[InView]) -> None:
        for number, visit in list(self._visits.items()):
            if self._seconds - visit.sample.end > GAP:  # it became part of another visit
                del self._visits[number]
        self._seconds = frame.seconds
        for face in faces:
            self._visits[face.id].sample.add(frame, face)

    def save(self, event: Event) -> Path | None:
        """Write the best faces so far, in place of the visit's earlier ones. Gives the first."""
        if event.id not in self._visits:
            return None
        visit = self._visits[event.id]
        try:
            self._write(visit, event)
        except (OSError, InputError) as error:
            warn(f"a snapshot was lost: {error}")
        if event.kind == "leave":
            del self._visits[event.id]
        return visit.files[0] if visit.files else None

    def _write(self, visit: _Visit, event: Event) -> None:
        time, start = event.visit.start_time, event.visit.start
        when = f"{time:%Y-%m-%d_%H-%M-%S}" if time else f"{self._video}_{start:07.1f}s"
        label = f"{when}_visit-{event.id}"
        folder = self._folder / safe_name(event.name or f"unknown_{label}")
        make_private_folder(self._folder)
        make_private_folder(folder)
        earlier, files = visit.files, []
        reusable = [path for path in earlier if path.parent == folder]
        for still in visit.sample.best(_PER_VISIT, event.name, least_difference=RESAVED):
            files.append(reusable.pop(0) if reusable else _free_path(folder, label))
            with atomic_write(files[-1], private=True) as file:
                Image.fromarray(still.pixels).save(file, "JPEG", quality=92)
        visit.files = files
        for path in set(earlier) - set(files):
            path.unlink(missing_ok=True)
        for maybe_empty in {folder, *(path.parent for path in earlier)}:
            with suppress(OSError):
                maybe_empty.rmdir()


def _free_path(folder: Path, label: str) -> Path:
    paths = (folder / f"{safe_name(label)}_{number}.jpg" for number in count(1))
    return next(path for path in paths if not path.exists())
