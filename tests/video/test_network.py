"""`watch` against real servers on loopback: MediaMTX for RTSP, FFmpeg for HTTP, and Mosquitto."""

import json
import os
import re
import signal
import sys
import threading
from datetime import UTC, datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest

from eigenfaces.cli import main
from eigenfaces.errors import InputError
from eigenfaces.video.addresses import address_to_open, without_secrets
from eigenfaces.video.watch import frames_of
from scripts.measure.films import film, write

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "s3cret@#!"
MEDIAMTX = """
rtspAddress: 127.0.0.1:{port}
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: any, permissions: [{{action: publish}}]}}
  - {{user: admin, pass: "{password}", permissions: [{{action: read}}]}}
paths:
  door:
"""


@pytest.fixture(scope="module")
def door(scene, ffmpeg, tmp_path_factory):
    """Two seconds of s2, to be played in a loop."""
    folder = tmp_path_factory.mktemp("door")
    plain = write(film([scene(2, 0, 2)], 2, (320, 240), 10), folder / "plain.mp4", 10)
    return ffmpeg(plain, "-c:v libx264 -g 10 -bf 0", folder / "door.mp4")


@pytest.fixture
def listening(port, until):
    """Waits for a server without connecting, as FFmpeg's takes only one client."""

    def wait(server):
        sockets = psutil.Process(server.pid).net_connections
        until(lambda: any(each.laddr.port == port for each in sockets()))
        return server

    return wait


@pytest.fixture
def play(start, door):
    return partial(start, "ffmpeg", "-v", "fatal", "-re", "-stream_loop", -1, "-i", door)


@pytest.fixture
def rtsp(start, play, port, listening, until):
    """Starts the server, with the door on it."""

    def serve():
        Path("server.yml").write_text(MEDIAMTX.format(port=port, password=PASSWORD))
        with open("server.log", "w") as log:
            server = listening(start("mediamtx", "server.yml", stdout=log))
        play("-c", "copy", "-f", "rtsp", "-rtsp_transport", "tcp", f"rtsp://127.0.0.1:{port}/door")
        until(lambda: "is publishing" in Path("server.log").read_text())
        return server

    return serve


@pytest.fixture
def watch(start, model, monkeypatch):
    """Starts the command, which prints to out.txt and err.txt."""
    model.save("team.model")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTHONUNBUFFERED", "")

    def run(*arguments):
        with open("out.txt", "w") as out, open("err.txt", "w") as err:
            command = "-m", "eigenfaces", "watch", "team.model", *arguments
            return start(sys.executable, *command, stdout=out, stderr=err)

    return run


def records(path="out.txt"):
    """The whole lines so far, without what OpenCV was asked to log as it started."""
    lines = Path(path).read_text().split("\n")[:-1]
    return [json.loads(line) for line in lines if line.startswith("{")]


def latest():
    return [(event["event"], event["name"]) for event in records()[-1:]]


ARRIVED, LEFT = [("arrive", "s2")], [("leave", "s2")]


def test_rtsp_is_reconnected_when_it_drops_or_stalls(rtsp, watch, port, until, monkeypatch):
    monkeypatch.setenv("EIGENFACES_PASSWORD", PASSWORD)
    monkeypatch.setenv("OPENCV_FFMPEG_LOGLEVEL", "56")
    monkeypatch.setenv("OPENCV_LOG_LEVEL", "DEBUG")
    server, began = rtsp(), datetime.now(UTC)
    address = f"rtsp://admin:{{password}}@127.0.0.1:{port}/door"
    running = watch(address, "--events", "--csv", "log.csv", "--snapshots", "seen")
    until(lambda: latest() == ARRIVED)
    assert began < datetime.fromisoformat(records()[0]["time"]) < datetime.now(UTC)
    assert Path(records()[-1]["snapshot"]).is_file()

    server.kill()
    server.wait()
    until(lambda: latest() == LEFT)
    server = rtsp()
    until(lambda: latest() == ARRIVED)

    server.send_signal(signal.SIGSTOP)
    until(lambda: latest() == LEFT)
    until(lambda: Path("err.txt").read_text().count("picture is lost") >= 2)
    server.send_signal(signal.SIGCONT)
    until(lambda: latest() == ARRIVED)

    running.terminate()
    assert (running.wait(), latest()) == (130, LEFT)
    assert Path("log.csv").read_text().count("\ns2,") >= 3
    assert Path("err.txt").read_text().count(f"Watching rtsp://127.0.0.1:{port} from") >= 3
    written = [Path(name).read_text() for name in ("out.txt", "err.txt", "log.csv")]
    assert "s3cret" not in str([*written, *Path("seen").rglob("*")])


def test_a_wrong_password_is_one_line_without_it(rtsp, watch, port):
    rtsp()
    assert watch(f"rtsp://admin:s3cret@127.0.0.1:{port}/door?key=s3cret").wait() == 1
    [line] = Path("err.txt").read_text().splitlines()
    assert "check the address, the user and the password" in line and "s3cret" not in line


@pytest.mark.parametrize("form", ["-f mpjpeg -q:v 3", "-f mpegts -c copy"])
def test_http_is_reconnected(play, watch, port, listening, until, form):
    address = f"http://127.0.0.1:{port}/door"
    server = listening(play(*form.split(), "-listen", 1, address))
    watch(address, "--events")
    until(lambda: latest() == ARRIVED)
    server.kill()
    server.wait()
    until(lambda: latest() == LEFT)
    play(*form.split(), "-listen", 1, address)
    until(lambda: latest() == ARRIVED)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The address at which the test's folder is served, and the paths that were asked for."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    asked = []

    class Files(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_playlist_opens_no_address(site, door, ffmpeg, tmp_path):
    address, asked = site
    ffmpeg(door, "-c copy", tmp_path / "part.ts")
    entry = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{address}/part.ts\n#EXT-X-ENDLIST\n"
    (tmp_path / "list.m3u8").write_text(entry)
    with pytest.raises(InputError, match="not a video"):
        list(frames_of(tmp_path / "list.m3u8"))
    with pytest.raises(InputError, match="not a page or a playlist"):
        list(frames_of(f"{address}/list.m3u8"))
    assert asked == ["/list.m3u8"]
    assert "OPENCV_FFMPEG_CAPTURE_OPTIONS" not in os.environ


def test_a_recording_at_an_address_is_not_played_for_ever(site, door, ffmpeg, tmp_path):
    ffmpeg(door, "-c copy -movflags faststart", tmp_path / "old.mp4")
    with pytest.raises(InputError, match="a recording, not a live stream"):
        list(frames_of(f"{site[0]}/old.mp4"))


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rtsp://ann:s3cret@door.local:554/live", "rtsp://door.local:554"),
        ("rtsp://ann:s3@cret@[::1]/live", "rtsp://[::1]"),
        ("rtsp://door/user=ann&password=s3cret", "rtsp://door"),
        ("http://door?user=ann&pwd=s3cret", "http://door"),
        ("http://door/?pwd=s3@cret", "http://..."),
        ("rtsp://ann:12/cret@door/", "rtsp://..."),
        ("rtsp://ann:s3cret", "rtsp://..."),
    ],
)
def test_no_part_of_a_password_is_shown(address, shown):
    assert without_secrets(address) == shown


def test_a_password_from_the_environment_is_escaped(monkeypatch):
    address = "RTSP://ann:{password}@door/?pwd={password}"
    monkeypatch.delenv("EIGENFACES_PASSWORD", raising=False)
    with pytest.raises(InputError, match="set EIGENFACES_PASSWORD"):
        address_to_open(address)
    monkeypatch.setenv("EIGENFACES_PASSWORD", "a/b@")
    assert address_to_open(address) == "rtsp://ann:a%2Fb%40@door/?pwd=a%2Fb%40"


def test_the_recipe_for_home_assistant(rtsp, start, model, port, until, monkeypatch, tmp_path):
    """The page's own lines, with the two servers on loopback."""
    page = (ROOT / "docs/video.md").read_text("utf-8")
    [recipe] = re.findall(r"^eigenfaces watch [^`]*mosquitto_pub .*", page, re.MULTILINE)[:1]
    rtsp()
    socket = tmp_path.parent / "broker"  # a socket's path must be short
    Path("broker.conf").write_text(
        f"user {psutil.Process().username()}\nlistener 0 {socket}\nallow_anonymous true\n"
        "log_type subscribe\nlog_dest file broker.log\n"
    )
    start("mosquitto", "-c", "broker.conf")
    until(socket.exists)
    with open("heard.txt", "w") as heard:
        start("mosquitto_sub", "--unix", socket, "-t", "eigenfaces/door", stdout=heard)
    until(lambda: "eigenfaces/door" in Path("broker.log").read_text())
    model.save("team.model")
    recipe = recipe.replace("door.local/live", f"127.0.0.1:{port}/door")
    recipe = recipe.replace("-h homeassistant.local", f"--unix {socket}")
    assert ".local" not in recipe
    monkeypatch.setenv("EIGENFACES_PASSWORD", PASSWORD)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = recipe.replace("eigenfaces watch", f"{sys.executable} -m eigenfaces watch", 1)
    shell = start("sh", "-c", command, start_new_session=True)
    try:
        first = until(lambda: records("heard.txt"))[0]
    finally:
        os.killpg(shell.pid, signal.SIGKILL)
    assert (first["event"], first["name"]) == ("arrive", "s2")


def test_a_mistyped_command_does_not_repeat_a_password(capsys):
    with pytest.raises(SystemExit):
        main(["watch", "a.model", "0", "rtsp://ann:s3cret@door/live"])
    remarks = capsys.readouterr().err
    assert "unrecognized arguments: ADDRESS" in remarks and "s3cret" not in remarks
