"""The ``eigenfaces`` command. Each subcommand is a module with ``configure`` and ``run``."""

import argparse
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn
lazy from importlib.metadata import version

from eigenfaces.errors import EigenfacesError
from eigenfaces.system.signals import Terminated, on_ending, raise_terminated
lazy from eigenfaces.cli.output import remark
lazy from eigenfaces.system.files import cause_of

TASKS = {
    "recognise people": {
        "train": "learn the people in a folder or a list of photos",
        "identify": "say who is in each photo",
        "verify": "say whether two photos show one person",
        "group": "sort the faces of an unlabelled album by person",
        "watch": "follow the faces in a video or a camera, and report visits",
        "serve": "open a local page, for photos or a live camera",
    },
    "change a model": {
        "add": "add photos or people to a model",
        "photos": "list the photos that a model learned",
        "remove": "remove people, or single photos, from a model",
        "rename": "rename a person, or merge two",
        "confirm": "say that doubted photos are rightly labelled",
    },
    "check a model": {
        "info": "check a model file and say what it holds",
        "repair": "learn a damaged model again from the faces in it",
        "evaluate": "measure how well it works on your people, and write a report",
    },
    "study the method": {
        "explain": "write a lesson: the whole method at work on your photos",
        "show": "draw the mean face, the eigenfaces and the variance curve",
        "reconstruct": "draw a face rebuilt from more and more eigenfaces",
        "math": "eigenvalues, SVD, pseudo-inverse and PCA of your own matrices",
    },
    "work with OpenCV": {
        "import-opencv": "turn an OpenCV EigenFaceRecognizer file into a model",
        "export-opencv": "write a classic model for OpenCV's EigenFaceRecognizer",
    },
}
COMMANDS = {name: summary for task in TASKS.values() for name, summary in task.items()}

DONE, FAILED = 0, 1  # argparse gives 2 for wrong usage
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE

_DESCRIPTION = """Recognise faces with eigenfaces: no GPU, no neural network, no download.
Its linear face space was learned from public photos, mostly of famous adults.
It names children, relatives and everyday photos less often than news photos."""

_EXAMPLE = """example:
  eigenfaces train faces/ -o team.model
  eigenfaces identify team.model new.jpg
"""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. Without ``arguments``, be the whole process."""
    if arguments is not None:
        return _run(arguments)
    # Idle OpenBLAS threads spin for 2**28 cycles, on the cores that are reading the photos.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    os.environ.pop("MPLBACKEND", None)  # a notebook's may not be installed, and we open no window
    # Once glibc has freed so large a block, it reuses each batch's memory instead of handing it
    # back to the system. That is 7% of `train` on ORL.
    bytes(24 << 20)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # any name on any terminal
    if hasattr(signal, "SIGCHLD"):  # if it is ignored, no worker can be waited for
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    on_ending(raise_terminated)
    status = _run(sys.argv[1:])
    if status != DONE:
        _drop_unwritable_output()
    gc.freeze()  # spares the interpreter a search of every object as it exits
    return status


def _run(arguments: Sequence[str]) -> int:
    try:
        options = _parse(arguments)
        status = options.run(options)
        print(end="", flush=True)
        return status
    except Terminated as ending:
        return ending.status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except (EigenfacesError, OSError, MemoryError) as error:
        remark(f"eigenfaces: {_one_line(error)}")
        return FAILED


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    style: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter}
    parser = _Parser(prog="eigenfaces", description=_overview(), **style)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(
        prog="eigenfaces",
        metavar="COMMAND",
        required=True,
        help="one of the above; each has its own --help",
    )
    # Only the command that was asked for is set up: start-up is most of a small job.
    if arguments and (name := arguments[0]) in COMMANDS:
        module = import_module(f"eigenfaces.cli.{name.replace('-', '_')}")
        command = commands.add_parser(name, description=module.__doc__, **style)
        module.configure(command)
        command.set_defaults(run=module.run)
    else:
        for name in COMMANDS:
            commands.add_parser(name)
    if not arguments:
        parser.exit(2, parser.format_help())
    return parser.parse_args(arguments)


def _overview() -> str:
    """The top of ``--help``. It lists the commands itself, since argparse cannot group them."""
    width = max(map(len, COMMANDS))
    tasks = (
        "\n".join([f"{task}:", *(f"  {name:{width}}  {does}" for name, does in commands.items())])
        for task, commands in TASKS.items()
    )
    return "\n\n".join([_DESCRIPTION, *tasks, _EXAMPLE])


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(re.sub(r"\w+://\S+", "ADDRESS", message))  # it may hold a password


class _Version(argparse.Action):
    """Looks the version up only when asked: importlib.metadata is slow to import."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"eigenfaces {version('eigenfaces')}")
        parser.exit()


def _one_line(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; give it fewer or smaller inputs, or close other programs"
    if isinstance(error, OSError):
        return f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error)
    return str(error)


def _drop_unwritable_output() -> None:
    """Python would try it again as it exits, and print the error a second time."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
