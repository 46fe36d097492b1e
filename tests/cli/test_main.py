"""What every command shares: help, exit statuses, and how the process starts and ends."""

import os
import signal
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from eigenfaces.cli import COMMANDS, TASKS, info

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example(command, name):
    outcome = command(name, "--help")
    assert outcome.status == 0
    assert f"  eigenfaces {name} " in outcome.out.partition("example")[2]


def test_the_help_lists_each_command_once_under_its_task(command):
    text = command("--help").out
    sections = {lines[0]: lines[1:] for lines in map(str.splitlines, text.split("\n\n"))}
    for task, commands in TASKS.items():
        assert [line.split()[0] for line in sections[f"{task}:"]] == list(commands)
    assert all(text.count(summary) == 1 for summary in COMMANDS.values())
    assert max(map(len, text.splitlines())) <= 80


def test_the_help_loads_no_command(process):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    modules = process("--help", before=listing).communicate()[0].splitlines()[-1].split()
    assert "eigenfaces.cli" in modules
    assert not [name for name in modules if name.startswith(("eigenfaces.cli.", "numpy"))]


def test_the_version_is_the_installed_one(command):
    assert command("--version") == (0, f"eigenfaces {version('eigenfaces')}\n", "")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("", "identify"),
        ("trian", "train"),
        ("train faces", "-o"),
        ("train faces -o m --size 92", "92x112"),
        ("train faces -o m --size 1x1", "limits"),
        ("train faces -o m --false-accept 5", "0.01"),
        ("train faces -o m --components 5 --variance 0.9", "not allowed"),
        ("identify m q --top 0", "1 or more"),
        ("identify m q --threshold nan", "0 or more"),
        ("verify q", "B"),
    ],
)
def test_wrong_usage_has_status_2(command, line, hint):
    outcome = command(*line.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert hint in outcome.err


@pytest.mark.parametrize(
    ("error", "words"),
    [(MemoryError(), "out of memory"), (OSError(5, "Input/output error", "a\nb"), r"a\nb: input")],
)
def test_a_fault_of_the_system_is_one_line(command, monkeypatch, error, words):
    def fail(_):
        raise error

    monkeypatch.setattr(info, "run", fail)
    assert command("info", "team.model").refused(words)


@posix_only
def test_ctrl_c_ends_quietly_and_writes_nothing(faces, process):
    os.mkfifo("slow.csv")
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    training = process("train", "slow.csv", "-o", "team.model", before=handler)
    with open("slow.csv", "w"):  # returns once the command is reading
        training.send_signal(signal.SIGINT)
        assert training.communicate() == ("", "")
    assert training.returncode == 130
    assert not list(Path().glob("*team.model*"))


@posix_only
@pytest.mark.parametrize("photos", [1, 100])  # less than the buffer holds, and more
def test_a_closed_pipe_ends_quietly(team, process, photos):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as pipe:
        run = process("identify", team, *["ada.png"] * photos, "--json", stdout=pipe)
    assert (run.communicate()[1], run.returncode) == ("", 141)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_fails_with_one_line(team, process):
    with open("/dev/full", "w") as full:
        run = process("info", team, stdout=full)
    assert (run.communicate()[1], run.returncode) == ("eigenfaces: no space left on device\n", 1)


def test_an_ascii_terminal_gets_escapes(faces, train_classic, process):
    (faces / "ada").rename(faces / "李")
    train_classic()
    run = process("identify", "team.model", "ada.png", variables={"PYTHONIOENCODING": "ascii"})
    assert r"\u674e" in run.communicate()[0]
    assert run.returncode == 0


def test_one_classic_answer_loads_no_heavy_library(team, portrait, process):
    portrait(0, 9, "ada.pgm")
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    answer, modules = process("identify", team, "ada.pgm", "--json", before=listing).stdout
    assert '"name": "ada"' in answer
    heavy = {"PIL", "cv2", "matplotlib", "numba", "scipy", "tqdm", "importlib.metadata"}
    assert not heavy.intersection(modules.split())
