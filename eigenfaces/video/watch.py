"""From a video to its visits."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from eigenfaces.system.parallel import Progress, no_progress, one_blas_thread
from eigenfaces.training.state import State
from eigenfaces.video.reading import USUAL_RATE, Frame, VideoInput, frames_of
from eigenfaces.video.track import InView
from eigenfaces.video.tracking import Tracker
from eigenfaces.video.visits import Visit

OnFrame = Callable[[Frame, list[InView]], None]


def watch(
    state: State,
    video: VideoInput,
    *,
    threshold: float | None = None,
    min_face: int | None = None,
    fps: float = USUAL_RATE,
    on_frame: OnFrame | None = None,
    progress: Progress = no_progress,
) -> Iterator[Visit]:
    """Each visit, as it ends. On Ctrl-C or an error, the visits under way come first.

    `video` is a file, a camera's number, or an iterable of images (`fps` of them a second) or of
    (seconds, image) pairs. `on_frame` is called with each frame and the faces in it.
    """
    return _visits(Tracker(state, threshold, min_face), frames_of(video, fps, progress), on_frame)


def _visits(
    tracker: Tracker, frames: Generator[Frame, None, None], on_frame: OnFrame | None
) -> Iterator[Visit]:
    see = one_blas_thread(tracker.see)
    try:
        with closing(frames):
            for frame in frames:
                faces = see(frame.image, frame.seconds)
                if on_frame:
                    on_frame(frame, faces)
                yield from tracker.ended()
    except (KeyboardInterrupt, Exception):
        yield from tracker.finish()
        raise
    yield from tracker.finish()
