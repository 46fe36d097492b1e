"""Files as cameras and phones write them, made by FFmpeg: s2 for a second, and then s3."""

import os

import cv2
import numpy as np
import pytest

from eigenfaces.cli import main
from eigenfaces.errors import InputError
from eigenfaces.video.containers import is_cut_short
from eigenfaces.video.frames import VideoWarning
from eigenfaces.video.reading import file_frames
from scripts.measure.films import film, write

pytestmark = pytest.mark.filterwarnings("error::eigenfaces.video.frames.VideoWarning")

VISITS = [("s2", 0, 0.96), ("s3", 1, 1.96)]


@pytest.fixture(scope="module")
def door(scene, tmp_path_factory):
    pictures = film([scene(2, 0, 1), scene(3, 1, 2)], 2, (320, 240))
    return write(pictures, tmp_path_factory.mktemp("door") / "door.avi", codec="MJPG")


@pytest.fixture
def annotated(model, tmp_path):
    def frames(video):
        model.save(tmp_path / "m")
        assert main(["watch", f"{tmp_path}/m", str(video), "--annotate", f"{tmp_path}/a.mp4"]) == 0
        return list(file_frames(tmp_path / "a.mp4"))

    return frames


def spans(visits):
    return [(visit.name, visit.start, visit.end) for visit in visits]


@pytest.mark.parametrize(
    ("options", "name", "shape"),
    [
        ("-s 160x240 -aspect 4:3", "cctv.mp4", (240, 320)),
        ("-s 320x120 -aspect 4:3", "field.mkv", (240, 320)),
        ("-s 720x576 -aspect 4:3 -pix_fmt yuv420p -c:v dvvideo", "dv.avi", (576, 768)),
        ("-vf scale=240:240,setfield=tff -flags +ilme+ildct -c:v libx264", "avchd.mts", (240, 320)),
    ],
)
def test_pixels_that_are_not_square(model, door, ffmpeg, annotated, tmp_path, options, name, shape):
    video = ffmpeg(door, f"-aspect 4:3 {options}", tmp_path / name)
    if name.startswith(("dv", "avchd")) and cv2.__version__.startswith(("4.13.", "4.14.")):
        with pytest.raises(InputError, match="interlaced"):
            list(model.watch(video))
    else:
        assert spans(model.watch(video)) == VISITS
        assert annotated(video)[0].image.shape == shape


def test_blank_frames_do_not_pass_for_an_empty_room(tmp_path, monkeypatch):
    video = write([np.zeros((64, 96, 3), np.uint8)] * 5, tmp_path / "blank.avi", codec="MJPG")
    for is_faulty, cause in (False, "every frame is black"), (True, "interlaced"):
        monkeypatch.setattr("eigenfaces.video.capture._DROPS_INTERLACED", is_faulty)
        with pytest.raises(InputError, match=cause):
            list(file_frames(video))


@pytest.mark.parametrize(
    ("codec", "part", "whole"),
    [
        ("libx264", "ts", "mp4"),
        ("libx265 -x265-params log-level=none", "ts", "ts"),
        ("mpeg2video -q:v 2", "ts", "ts"),
        ("mpeg4 -q:v 2", "ts", "ts"),
        ("mjpeg -q:v 2", "mkv", "mkv"),
        ("libvpx -b:v 1M", "webm", "webm"),
        ("libvpx-vp9 -b:v 1M -deadline realtime", "webm", "webm"),
    ],
)
def test_a_turn_to_portrait(model, door, ffmpeg, annotated, tmp_path, codec, part, whole):
    options = f"-pix_fmt {'yuvj420p' if 'jpeg' in codec else 'yuv420p'} -c:v {codec}"
    ffmpeg(door, f"-t 1 {options}", tmp_path / f"a.{part}")
    ffmpeg(door, f"-vf crop=160:240 {options}", tmp_path / f"b.{part}", before="-ss 1")
    (parts := tmp_path / "parts.txt").write_text(f"file a.{part}\nfile b.{part}\n")
    video = ffmpeg(parts, "-c copy", tmp_path / f"turn.{whole}", before="-f concat")
    shapes = [frame.image.shape for frame in file_frames(video)]
    assert shapes == [(240, 320)] * 25 + [(240, 160)] * 25
    assert spans(model.watch(video)) == VISITS
    assert [frame.image.shape for frame in annotated(video)] == [(240, 320)] * 50


@pytest.mark.parametrize("extension", ["mp4", "mkv", "ts"])
def test_an_hours_gap(model, door, ffmpeg, annotated, tmp_path, extension):
    options = "-vf setpts=PTS+gte(N\\,10)*3600/TB -vsync passthrough -c:v libx264 -bf 0"
    video = ffmpeg(door, options, tmp_path / f"gap.{extension}")
    assert spans(model.watch(video)) == [
        ("s2", 0, 0.36),
        ("s2", 3600.4, 3600.96),
        ("s3", 3601, 3601.96),
    ]
    assert [frame.seconds for frame in annotated(video)] == pytest.approx(np.arange(50) / 25)


@pytest.mark.parametrize("name", ["a.ts", "a.m2ts", "a.mpg", "a.vob"])
def test_a_cut_mpeg_stream_is_noticed(door, ffmpeg, tmp_path, name):
    video = ffmpeg(door, "-q:v 2", tmp_path / name)
    assert not is_cut_short(video)
    os.truncate(video, 10 * 2048 * 3 + 1000)
    with pytest.warns(VideoWarning, match="cut short"):
        assert 0 < len(list(file_frames(video))) < 50
