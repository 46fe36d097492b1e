"""Follow the faces in a video or a camera, and report visits: who, from when to when.

A visit gets a name when more than half of its frames do. Ctrl-C stops
watching, and keeps all that was seen until then. It is not fit to open a lock.

To keep a camera's password off the command line, write {password} in its
address, and set the environment variable EIGENFACES_PASSWORD.

example:
  eigenfaces watch team.model door.mp4 --annotate seen.mp4
  eigenfaces watch team.model 0 --csv visits.csv
  eigenfaces watch team.model 'rtsp://admin:{password}@door.local/live' --events
"""

import argparse
import math
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from eigenfaces.cli.components import non_negative, positive_integer
from eigenfaces.cli.output import remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.watch_report import Report
from eigenfaces.decoding.decode import decode_colour
from eigenfaces.errors import InputError
from eigenfaces.model import Model, load
from eigenfaces.system.files import check_distinct
from eigenfaces.system.parallel import no_progress
from eigenfaces.video.addresses import is_address, without_secrets
from eigenfaces.video.frames import GAP, Frame, VideoWarning
from eigenfaces.video.track import InView
from eigenfaces.video.visits import Event
from eigenfaces.video.watch import OnFrame
lazy from eigenfaces.albums.annotation import draw_faces
lazy from eigenfaces.cli.watch_snapshots import Snapshots
lazy from eigenfaces.video.recording import check_video_path, recording


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument(
        "video",
        type=lambda text: int(text) if text.isdecimal() and not os.path.isfile(text) else text,
        metavar="VIDEO_OR_CAMERA",
        help="a video file, a camera's number (0 is the first), or an rtsp:// or http:// address",
    )
    printed = parser.add_mutually_exclusive_group()
    printed.add_argument("--json", action="store_true", help="print one JSON record for each visit")
    printed.add_argument(
        "--events", action="store_true", help="print one JSON record as someone arrives or leaves"
    )
    parser.add_argument(
        "--csv", metavar="FILE", help="write the visits as a table; a camera's are added to it"
    )
    parser.add_argument(
        "--snapshots", metavar="FOLDER", help="keep each visit's best faces, as `add` takes them"
    )
    parser.add_argument(
        "--annotate", metavar="VIDEO", help="write a copy with boxes and names (.mp4, .mov or .avi)"
    )
    parser.add_argument(
        "--threshold",
        type=non_negative,
        metavar="D",
        help="name a frame's face if its distance is below D (default: 5%% below the model's)",
    )
    parser.add_argument(
        "--min-face",
        type=positive_integer,
        metavar="PIXELS",
        help="look for faces down to this width (default: as identify does)",
    )


def run(options: argparse.Namespace) -> int:
    for path in options.model, options.csv, options.snapshots, options.annotate:
        if is_address(path):  # any other message would show its password
            raise InputError(f"{without_secrets(path)}: an address goes straight after the model")
    model = load(options.model)
    if not model.settings.detect:
        remark("This model takes each whole frame for one face. To find faces: train --detect")
    camera = _camera_name(options.video)
    with _remarking_faults(at_once=bool(camera)) as faults:
        _watch(model, options, camera)
    return 1 if faults else 0


def _camera_name(video: str | int) -> str | None:
    if isinstance(video, int):
        return f"camera {video}"
    return without_secrets(video) if is_address(video) else None


def _watch(model: Model, options: argparse.Namespace, camera: str | None) -> None:
    inputs = [options.model, str(options.video)]
    check_distinct(options.csv, options.annotate, options.snapshots)
    report, snapshots = Report(options, bool(camera), inputs), None
    if options.annotate:
        _check_annotated(options, bool(camera), inputs)
    if options.snapshots:
        snapshots = Snapshots(options.snapshots, camera or options.video, model.state.framing)
    stop, latest = threading.Event(), -math.inf

    def on_frame(frame: Frame, faces: list[InView]) -> None:
        nonlocal latest
        if camera and frame.seconds - latest > GAP:
            remark(f"Watching {camera} from {time.strftime('%F %T')}. Ctrl-C stops.")
        latest = frame.seconds
        report.tick(frame.seconds)
        if snapshots:
            snapshots.see(frame, faces)
        if annotate:
            annotate(frame, faces)

    def on_event(event: Event) -> None:
        report.add(event, snapshots.save(event) if snapshots else None)
        if report.failure:
            stop.set()

    def on_signal(*_: object) -> None:
        """Stop between two frames, so that no row is lost halfway; at once if asked twice."""
        if latest < 0 or stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    with _handling_signals(on_signal):
        try:
            with ExitStack() as stack:
                annotate = options.annotate and stack.enter_context(_annotating(options.annotate))
                scrolling = camera or ((options.json or options.events) and sys.stdout.isatty())
                for _ in model.watch(
                    options.video,
                    threshold=options.threshold,
                    min_face=options.min_face,
                    on_frame=on_frame,
                    on_event=on_event,
                    stop=stop,
                    progress=no_progress if scrolling else stack.enter_context(progress_bars()),
                ):
                    pass
        finally:
            if latest >= 0:
                report.close()
    if stop.is_set():
        raise report.failure or KeyboardInterrupt


def _check_annotated(options: argparse.Namespace, is_live: bool, inputs: list[str]) -> None:
    check_video_path(options.annotate, inputs)
    if is_live and os.path.isfile(options.annotate) and os.path.getsize(options.annotate):
        raise InputError(
            f"{options.annotate}: exists, and a camera's recording cannot be made again; "
            "choose another name"
        )


@contextmanager
def _annotating(path: str) -> Iterator[OnFrame]:
    def annotate(frame: Frame, faces: list[InView]) -> None:
        drawn = draw_faces(decode_colour(frame.original), [(face.box, face.name) for face in faces])
        write(drawn, frame.seconds, frame.rate)

    with recording(path) as write:
        yield annotate


@contextmanager
def _handling_signals(handler: Callable[..., None]) -> Iterator[None]:
    """Service managers send SIGTERM, and a closed terminal SIGHUP, unless `nohup` ignores it."""
    with ExitStack() as stack:
        for name in "SIGINT", "SIGTERM", "SIGHUP":
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def _remarking_faults(at_once: bool) -> Iterator[set[str]]:
    """A camera's are told as they happen, and a file's after its table."""
    faults: set[str] = set()

    def show(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        if category is VideoWarning:
            faults.add(str(message))
        if at_once or category is not VideoWarning:
            with suppress(OSError):  # the terminal may be gone
                remark(f"eigenfaces: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", VideoWarning)
        warnings.showwarning = show
        yield faults
    for fault in () if at_once else sorted(faults):
        remark(f"eigenfaces: {fault}")
