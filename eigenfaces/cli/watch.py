"""Follow the faces in a video or a camera, and report visits: who, from when to when.

A visit gets a name when more than half of its frames do. Ctrl-C stops
watching, and keeps all that was seen until then.

example:
  eigenfaces watch team.model door.mp4 --annotate seen.mp4
  eigenfaces watch team.model 0 --csv visits.csv
"""

import argparse
import os
import signal
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, fields

from eigenfaces.cli.components import non_negative, positive_integer
from eigenfaces.cli.output import print_json, print_line, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.decoding.decode import decode_colour
from eigenfaces.errors import InputError
from eigenfaces.model import Model, load
from eigenfaces.recognition.wording import distance_text
from eigenfaces.system.parallel import no_progress
from eigenfaces.system.printable import counted
from eigenfaces.video.reading import Frame, VideoWarning
from eigenfaces.video.track import InView
from eigenfaces.video.visits import Visit
from eigenfaces.video.watch import OnFrame

_COLUMNS = [field.name for field in fields(Visit)]
_ROW = "{:>10}  {:>10}  {:>7}  {:>8}  {}"  # fixed, since a camera's rows come one at a time


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument(
        "video",
        type=lambda text: int(text) if text.isdecimal() and not os.path.isfile(text) else text,
        metavar="VIDEO_OR_CAMERA",
        help="a video file, or a camera's number (0 is the first)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON record for each visit")
    parser.add_argument("--csv", metavar="FILE", help="write the visits as a table")
    parser.add_argument(
        "--annotate", metavar="VIDEO", help="write a copy with boxes and names (.mp4, .mov or .avi)"
    )
    parser.add_argument(
        "--threshold",
        type=non_negative,
        metavar="D",
        help="name a frame's face if its distance is below D (default: set at training)",
    )
    parser.add_argument(
        "--min-face",
        type=positive_integer,
        metavar="PIXELS",
        help="look for faces down to this width (default: as identify does)",
    )


def run(options: argparse.Namespace) -> int:
    model = load(options.model)
    _check_outputs(options)
    if not model.settings.detect:
        remark("This model takes each whole frame for one face. To find faces: train --detect")
    with warnings.catch_warnings(record=True) as faults, _stopped_as_by_ctrl_c():
        warnings.simplefilter("always", VideoWarning)
        _watch(model, options)
    for fault in faults:
        remark(f"eigenfaces: {fault.message}")
    return 1 if any(fault.category is VideoWarning for fault in faults) else 0


def _check_outputs(options: argparse.Namespace) -> None:
    inputs = [options.model, str(options.video)]
    if options.csv:
        from eigenfaces.tables.records import check_records_path

        check_records_path(options.csv, _COLUMNS, inputs)
    if options.annotate:
        from eigenfaces.video.recording import check_video_path

        check_video_path(options.annotate, inputs)
        if options.csv and os.path.realpath(options.csv) == os.path.realpath(options.annotate):
            raise InputError(f"{options.csv}: is named for both --csv and --annotate")


def _watch(model: Model, options: argparse.Namespace) -> None:
    """A camera's visits are reported as they end. A file's table waits, to be in order of time."""
    is_live = isinstance(options.video, int)
    visits: list[Visit] = []
    watched = False

    def on_frame(frame: Frame, faces: list[InView]) -> None:
        nonlocal watched
        if is_live and not watched:
            remark(f"Watching camera {options.video} from {time.strftime('%F %T')}. Ctrl-C stops.")
        watched = True
        if annotate:
            annotate(frame, faces)

    try:
        with ExitStack() as stack:
            annotate = options.annotate and stack.enter_context(_annotating(options.annotate))
            scrolling = is_live or (options.json and sys.stdout.isatty())
            for visit in model.watch(
                options.video,
                threshold=options.threshold,
                min_face=options.min_face,
                on_frame=on_frame,
                progress=no_progress if scrolling else stack.enter_context(progress_bars()),
            ):
                visits.append(visit)
                if is_live:
                    _write_csv(visits, options.csv)  # so that a power cut loses little
                if is_live or options.json:
                    _print(visit, len(visits) == 1, options.json)
    finally:
        if watched:
            _write_csv(visits, options.csv)
            if not is_live and not options.json:
                for index, visit in enumerate(_in_order(visits)):
                    _print(visit, index == 0, False)
            if not options.json:
                remark(_summary(visits))


@contextmanager
def _annotating(path: str) -> Iterator[OnFrame]:
    from eigenfaces.albums.annotation import draw_faces
    from eigenfaces.video.recording import recording

    def annotate(frame: Frame, faces: list[InView]) -> None:
        drawn = draw_faces(decode_colour(frame.original), [(face.box, face.name) for face in faces])
        write(drawn, frame.seconds, frame.rate)

    with recording(path) as write:
        yield annotate


@contextmanager
def _stopped_as_by_ctrl_c() -> Iterator[None]:
    """`kill`, `timeout` and service managers send SIGTERM."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _in_order(visits: list[Visit]) -> list[Visit]:
    return sorted(visits, key=lambda visit: visit.start)


def _write_csv(visits: list[Visit], path: str | None) -> None:
    if path:
        from eigenfaces.tables.records import write_records

        write_records(path, _COLUMNS, map(astuple, _in_order(visits)))


def _print(visit: Visit, is_first: bool, as_json: bool) -> None:
    if as_json:
        print_json(visit.to_json())
    else:
        if is_first:
            print_line(_ROW.format("start", "end", "frames", "distance", "name"))
        times, name = map(_clock, (visit.start, visit.end)), visit.name or "(unknown)"
        print_line(_ROW.format(*times, visit.frames, distance_text(visit.distance), name))
    sys.stdout.flush()


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


def _summary(visits: list[Visit]) -> str:
    if not visits:
        return "No face was seen."
    names = Counter(visit.name for visit in visits)
    unknown = names.pop(None, 0)
    known = f"{len(visits) - unknown:,} by {counted(len(names), 'known person', 'known people')}"
    return f"{counted(len(visits), 'visit')}: {known}, {unknown:,} unknown."
