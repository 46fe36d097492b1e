"""A model of ORL's s1 to s4, scenes of photos that it has not seen, and the programs of others."""

import os
import shutil
import socket
import subprocess
import time

import pytest

import eigenfaces
from scripts.measure.films import Scene

PATIENCE = 120  # seconds, which only a failure takes


@pytest.fixture(scope="session")
def model(orl):
    return eigenfaces.train(*orl(range(1, 5)))


@pytest.fixture(scope="session")
def scene(orl):
    def make(person, start, end, x=0.5, photos=(6, 7), height=0.6, speed=0):
        return Scene(f"s{person}", orl([person], photos)[0], start, end, x, height, speed)

    return make


@pytest.fixture(scope="session")
def program():
    def find(name):
        places = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
        return shutil.which(name, path=places) or pytest.skip(f"{name} was not found on PATH")

    return find


@pytest.fixture(scope="session")
def ffmpeg(program):
    """Converts a file, with options as on a command line, and gives the new one's path."""

    def convert(source, options, target, before=""):
        arguments = "-v", "error", *before.split(), "-i", source, *options.split(), target
        subprocess.run([program("ffmpeg"), *arguments], check=True, stdin=subprocess.DEVNULL)
        return target

    return convert


@pytest.fixture
def start(program, tmp_path, monkeypatch):
    """Starts a program in the test's folder, and kills it when the test is over."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    started = []

    def run(name, *arguments, **options):
        command = [program(name), *map(str, arguments)]
        started.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, text=True, **options))
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return result

    return wait
