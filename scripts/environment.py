"""Make the project's own virtual environment, `.venv`, with nothing but Python and pip."""

from __future__ import annotations  # so that an old Python gets as far as the message

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PROGRAMS = FOLDER / ("Scripts" if os.name == "nt" else "bin")


def prepare(extra: str = "") -> Path:
    """Install the project, editable and with that extra, and return the folder of its programs.

    Does nothing if that was done before for this `pyproject.toml` and this place.
    """
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can check)
        sys.exit(f"eigenfaces needs Python 3.11 or newer, and this is {sys.version.split()[0]}")
    python = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
    stamp = FOLDER / f"installed-{extra or 'base'}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return PROGRAMS
    print(f"Installing into {FOLDER}; the first time, this takes a minute or two", file=sys.stderr)
    if not _succeeds(python, "-m", "pip", "--version"):
        _create(python)
    _pip_install([python, "-m", "pip"], "--editable", f".[{extra}]" if extra else ".")
    stamp.write_text(wanted)
    return PROGRAMS


def _create(python: Path) -> None:
    if _succeeds(sys.executable, "-m", "venv", FOLDER):
        return
    # Debian's Python cannot put pip into a new environment, but a pip outside it can.
    if not _succeeds(sys.executable, "-m", "venv", "--without-pip", FOLDER):
        sys.exit(f"Could not create {FOLDER}; `python3 -m venv {FOLDER}` shows why")
    _pip_install([sys.executable, "-m", "pip", "--python", python], "pip")


def _pip_install(pip: list[str | Path], *arguments: str) -> None:
    command = [*pip, "install", "--quiet", "--disable-pip-version-check", *arguments]
    if subprocess.run(command, cwd=ROOT).returncode:
        sys.exit("pip could not install the project; its messages are above")


def _succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False
