"""The command itself."""

import io
import os
import queue
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
import pytest
from PIL import Image

from eigenfaces.cli import main

pytest.importorskip("starlette")
resource = pytest.importorskip("resource")


@contextmanager
def serving(model, token=""):
    """The command's process, with few files to open, the address that it prints, and a client."""

    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell may ignore it
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    with subprocess.Popen(
        [sys.executable, "-m", "eigenfaces", "serve", model, "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"EIGENFACES_TOKEN": token},
        preexec_fn=prepare,
    ) as server:
        try:
            url = httpx.URL(server.stdout.readline().strip())
            with httpx.Client(
                base_url=url.copy_with(query=None),
                headers={"Authorization": f"Bearer {url.params['token']}"},
                trust_env=False,
                timeout=120,
            ) as client:
                yield server, url, client
        finally:
            server.kill()


def test_it_prints_its_address_listens_on_loopback_and_ends_quietly(team, picture):
    with serving(team, token="fixed") as (server, url, client):
        [listener] = psutil.Process(server.pid).net_connections()
        assert url == f"http://127.0.0.1:{listener.laddr.port}/?token=fixed"
        assert listener.laddr.ip == "127.0.0.1"
        with socket.create_connection(listener.laddr) as upload:  # given up half-way
            upload.sendall(
                b"POST /api/identify HTTP/1.1\r\nHost: localhost\r\n"
                b"Authorization: Bearer fixed\r\nContent-Length: 9\r\n\r\nP5"
            )
        assert client.post("/api/identify", content=picture("bo")).json()[0]["name"] == "bo"
        server.send_signal(signal.SIGINT)
        output, remarks = server.communicate(timeout=30)
    assert (output, len(remarks.splitlines())) == ("", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory from /proc")
def test_many_large_photos_take_little_memory_and_few_files(team, picture):
    photo = io.BytesIO()
    Image.new("RGB", (4000, 3000), "teal").save(photo, "png", compress_level=1)
    padded = [("photo", picture("dee", number) + bytes(2**20)) for number in range(70)]
    with serving(team) as (server, _, client), ThreadPoolExecutor(16) as pool:
        jobs = [
            pool.submit(client.post, "/api/preview", content=photo.getvalue()) for _ in range(16)
        ]
        assert all(job.result().is_success for job in jobs)
        answer = client.post("/api/people", data={"name": "dee"}, files=padded)
        assert answer.json()["learned"] == 70
        with open(f"/proc/{server.pid}/status") as status:
            [peak] = [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
    assert peak < 700_000  # kB


def test_each_start_has_a_long_token_of_its_own(monkeypatch):
    from eigenfaces.web.server import choose_token

    monkeypatch.delenv("EIGENFACES_TOKEN", raising=False)
    first, second = choose_token(), choose_token()
    assert first != second
    assert len(first) >= 32


def test_the_browser_is_given_a_private_file_and_not_the_token(client, page, tmp_path, monkeypatch):
    from eigenfaces.web.browser import open_privately

    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setenv("HOME", str(tmp_path))
    open_privately(client.address)
    [signpost] = tmp_path.glob("*.html")
    assert opened.get(timeout=30) == signpost.as_uri()
    assert signpost.stat().st_mode & 0o077 == 0
    page.goto(signpost.as_uri(), wait_until="commit")
    page.get_by_text("3 people · 12 photos").wait_for()


def refusal(capsys, *arguments):
    assert main(["serve", *map(str, arguments)]) == 1
    output, remarks = capsys.readouterr()
    assert (output, len(remarks.splitlines())) == ("", 1)
    return remarks


def test_a_taken_port_is_named(team, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: already in use" in refusal(capsys, team, "--port", port)


def test_a_token_that_no_header_can_hold_is_refused(team, capsys, monkeypatch):
    monkeypatch.setenv("EIGENFACES_TOKEN", "two words")
    assert "EIGENFACES_TOKEN must be" in refusal(capsys, team, "--port", 0)


def test_a_missing_extra_is_named(team, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[web]"' in refusal(capsys, team, "--port", 0)


def test_a_path_that_cannot_be_a_model_is_refused_at_the_start(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("keep me")
    assert "not a model" in refusal(capsys, tmp_path / "notes.txt", "--port", 0)
    assert "a folder" in refusal(capsys, tmp_path, "--port", 0)
    assert "folder does not exist" in refusal(capsys, tmp_path / "no/new.model", "--port", 0)


@pytest.mark.parametrize("port", ["65536", "-1", "http"])
def test_a_bad_port_is_wrong_usage(port):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "team.model", "--port", port])
