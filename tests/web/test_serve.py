"""The command itself."""

import os
import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest

from eigenfaces.cli import main

pytest.importorskip("starlette")


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_it_prints_its_address_listens_on_loopback_and_ends_quietly(team, picture):
    command = [sys.executable, "-m", "eigenfaces", "serve", team, "--port", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell may ignore it
    ) as server:
        try:
            url = server.stdout.readline().strip()
            [listener] = psutil.Process(server.pid).net_connections()
            assert url == f"http://127.0.0.1:{listener.laddr.port}/"
            assert listener.laddr.ip == "127.0.0.1"
            with socket.create_connection(listener.laddr) as upload:  # given up half-way
                upload.sendall(
                    b"POST /api/identify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nP5"
                )
            answer = httpx.post(f"{url}api/identify", content=picture("bo"), trust_env=False)
            assert answer.json()[0]["name"] == "bo"
            server.send_signal(signal.SIGINT)
            output, remarks = server.communicate(timeout=30)
        finally:
            server.kill()
    assert (output, len(remarks.splitlines())) == ("", 1)


def refusal(capsys, *arguments):
    assert main(["serve", *map(str, arguments)]) == 1
    output, remarks = capsys.readouterr()
    assert (output, len(remarks.splitlines())) == ("", 1)
    return remarks


def test_a_taken_port_is_named(team, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: already in use" in refusal(capsys, team, "--port", port)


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
