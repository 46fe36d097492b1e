"""Frames and their times from files, mock cameras and streams, and the videos that we write."""

import os
import struct

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.errors import InputError
from eigenfaces.video.containers import is_cut_short
from eigenfaces.video.frames import VideoWarning
from eigenfaces.video.reading import file_frames
from eigenfaces.video.recording import check_video_path, recording
from eigenfaces.video.watch import frames_of
from scripts.measure.films import write

pytestmark = pytest.mark.filterwarnings("error::eigenfaces.video.frames.VideoWarning")

FORMATS = [("mp4", "mp4v"), ("avi", "MJPG"), ("mkv", "mp4v")]


def pictures(count=50):
    """Noisy BGR frames, 96 by 64, whose top left corner is red."""
    frames = np.random.default_rng(0).integers(0, 60, (count, 64, 96, 3), np.uint8)
    frames[:, :16, :16] = 0, 0, 255
    return list(frames)


def times(video, **options):
    return [frame.seconds for frame in frames_of(video, **options)]


def steady(count, rate=25):
    return pytest.approx([index / rate for index in range(count)], abs=1e-3)


@pytest.fixture
def clip(tmp_path):
    return write(pictures(), tmp_path / "clip.mp4")


@pytest.mark.parametrize(("extension", "codec"), FORMATS)
def test_a_file_gives_every_frame_in_colour_with_its_time(tmp_path, extension, codec):
    path = write(pictures(), tmp_path / f"clip.{extension}", 10, codec)
    reports = []
    frames = list(frames_of(path, progress=lambda *report: reports.append(report)))
    assert [frame.seconds for frame in frames] == steady(50, 10)
    assert frames[0].image.shape == (64, 96)
    assert frames[0].original[8, 8].tolist() == pytest.approx([255, 0, 0], abs=20)
    assert reports[-1] == ("Watching", 50, 50)


@pytest.mark.parametrize(
    ("matrix", "shape", "corner"),
    [
        ((0, 1, -1, 0), (96, 64), (8, -8)),  # a quarter turn clockwise, as a phone held upright
        ((-1, 0, 0, -1), (64, 96), (-8, -8)),
        ((0, -1, 1, 0), (96, 64), (-8, 8)),
    ],
)
def test_a_phone_video_is_upright(clip, matrix, shape, corner):
    data = bytearray(clip.read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, a, b, 0, c, d)
    clip.write_bytes(data)
    frame = next(frames_of(clip))
    assert frame.image.shape == shape
    assert frame.original[corner][0] > 200


def test_times_are_right_at_a_variable_rate(clip):
    data = bytearray(clip.read_bytes())
    table = data.rindex(b"stts") + 8
    _, _, tick = struct.unpack_from(">3I", data, table)
    data[table : table + 12] = struct.pack(">5I", 2, 40, tick // 2, 10, 3 * tick)
    for part in b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stts":
        at = data.rindex(part) - 4
        struct.pack_into(">I", data, at, struct.unpack_from(">I", data, at)[0] + 8)
    clip.write_bytes(data)
    expected = [0.02 * index for index in range(40)] + [0.8 + 0.12 * index for index in range(10)]
    assert times(clip) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("extension", "codec"), FORMATS[1:])
def test_a_cut_file_gives_what_it_holds_and_says_so(tmp_path, extension, codec):
    path = write(pictures(), tmp_path / f"clip.{extension}", codec=codec)
    os.truncate(path, path.stat().st_size * 6 // 10)
    with pytest.warns(VideoWarning, match=r"cut short; only its first 1\.\d seconds"):
        seconds = times(path)
    assert 24 < len(seconds) < 35
    assert seconds == steady(len(seconds))


def test_an_mp4_cut_before_its_index_is_refused(clip):
    os.truncate(clip, clip.stat().st_size // 2)
    with pytest.raises(InputError, match="cut short, and none of it can be played"):
        times(clip)


def test_a_damaged_frame_does_not_end_the_video(tmp_path):
    path = write(pictures(), tmp_path / "clip.avi", codec="MJPG")
    data = bytearray(path.read_bytes())
    start = data.index(b"\xff\xd8", len(data) // 2)
    end = data.index(b"\xff\xd9", start)
    data[start:end] = bytes(end - start)
    path.write_bytes(data)
    with pytest.warns(VideoWarning, match="damaged after"):
        seconds = times(path)
    assert (len(seconds), seconds[-1]) == (49, pytest.approx(1.96))


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return [write(pictures(5), folder / f"a.{name}", codec=codec) for name, codec in FORMATS]


@given(st.integers(0, 2), st.floats(0.02, 0.999))
def test_a_cut_anywhere_is_noticed(whole_files, which, share):
    whole = whole_files[which]
    data, cut = whole.read_bytes(), whole.with_name("cut")
    cut.write_bytes(data[: int(share * len(data))])
    assert is_cut_short(cut)
    assert not is_cut_short(whole)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "is empty"),
        (b"\x89PNG\r\n", "use `eigenfaces identify`"),
        (b"ffconcat version 1.0\nfile clip.mp4\n", "not a video in a known format"),
        (b"\0\0\0\x10ftypisom\0\0\0\0", "no frame that OpenCV can decode"),
    ],
)
def test_what_is_no_video_is_named(clip, content, cause):
    path = clip.with_name("other.mp4")
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        times(path)


def test_an_address_or_a_folder_never_reaches_opencv(tmp_path, monkeypatch):
    monkeypatch.delattr(cv2, "VideoCapture")
    with pytest.raises(InputError, match="not opened; give an rtsp"):
        times(f"file://{tmp_path}/clip.mp4")
    with pytest.raises(InputError, match="not a file"):
        times(tmp_path)
    with pytest.raises(InputError, match="rtsp://door: an address, where a video file"):
        file_frames("rtsp://ann:secret@door/live")


def test_odd_file_names(clip, monkeypatch):
    monkeypatch.chdir(clip.parent)
    for name in "12:30 é 李.mp4", "concat:a.mp4", "50%d.mp4", "0":
        clip = clip.rename(name)
        assert len(times(name)) == 50
    with pytest.raises(InputError, match="UTF-8"):
        times(clip.rename(os.fsdecode(b"\xff.mp4")))


def test_a_stream_has_a_rate_or_its_own_times():
    assert times(iter(pictures(3)), fps=2) == [0, 0.5, 1]
    assert times(zip([3, 3.5, 9], pictures(3), strict=True)) == [3, 3.5, 9]
    with pytest.raises(InputError, match="fps"):
        times([], fps=0)
    for no_video in 1.5, pictures(1)[0]:
        with pytest.raises(InputError, match="a video is"):
            times(no_video)


@pytest.mark.parametrize("name", ["out.mp4", "out.AVI", "out.mov"])
def test_a_recording_keeps_every_frame_and_its_time_but_no_gap(tmp_path, name):
    with recording(tmp_path / name) as add:
        for seconds, level in (0, 0), (0.01, 50), (0.5, 100), (3600, 150), (3600.2, 200):
            add(np.full((64, 96, 3), level, np.uint8), seconds, 10.0004)
    levels = [frame.image.mean() for frame in frames_of(tmp_path / name)]
    assert levels == pytest.approx([0, 50, 50, 50, 50, 100, 150, 150, 200], abs=6)
    assert os.listdir(tmp_path) == [name]
    assert (tmp_path / name).stat().st_mode & 0o077 == 0


def test_a_recording_replaces_only_a_recording(clip):
    ours = clip.with_name("ours.mp4")
    with recording(ours) as add:
        add(pictures(1)[0], 0, 25)
    check_video_path(ours, [clip])
    for path, inputs, cause in [
        (clip, [], "left alone"),
        (ours, [ours], "also an input"),
        (clip.with_name("a.gif"), [], "must end in"),
    ]:
        with pytest.raises(InputError, match=cause):
            check_video_path(path, inputs)


def test_a_recording_that_fails_is_reported(tmp_path):
    with pytest.raises(InputError, match="not written"), recording(tmp_path / "out.mp4") as add:
        add(np.zeros((2, 10_000, 3), np.uint8), 0, 25)  # wider than the codec allows
    assert os.listdir(tmp_path) == []
