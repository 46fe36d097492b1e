"""Make the project's own virtual environment, in `.venv`, with nothing but Python and pip."""

from __future__ import annotations  # so that an old Python gets as far as the message

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TEST_TOOLS = ("pytest", "pytest-xdist", "hypothesis")


def prepare(extra: str = "") -> Path:
    """Install the project, editable and with that extra, and return the folder of its programs."""
    return _install(ROOT / ".venv", extra or "base", f".[{extra}]" if extra else ".")


def prepare_lowest() -> Path:
    """The same in `.venv-lowest`: no extra, and each dependency at its lowest declared version.

    NumPy is the newest instead, since Numba holds it back in `.venv`.
    """
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = [each.replace(">=", "==") for each in project["dependencies"] if "numpy" not in each]
    return _install(ROOT / ".venv-lowest", "lowest", ".", *pins, *TEST_TOOLS)


def _install(folder: Path, label: str, project: str, *others: str) -> Path:
    """Does nothing if that was done before for this `pyproject.toml` and this place."""
    if sys.version_info < (3, 15):  # this runs before pip can check
        sys.exit(f"eigenfaces needs Python 3.15 or newer, and this is {sys.version.split()[0]}")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    python = programs / ("python.exe" if os.name == "nt" else "python")
    stamp = folder / f"installed-{label}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return programs
    print(f"Installing into {folder}; the first time, this takes a minute or two", file=sys.stderr)
    if not _succeeds(python, "-m", "pip", "--version"):
        _create(folder, python)
    _pip_install([python, "-m", "pip"], "--editable", project, *others)
    stamp.write_text(wanted)
    return programs


def _create(folder: Path, python: Path) -> None:
    if _succeeds(sys.executable, "-m", "venv", folder):
        return
    # Debian's Python cannot put pip into a new environment, but a pip outside it can.
    if not _succeeds(sys.executable, "-m", "venv", "--without-pip", folder):
        sys.exit(f"Could not create {folder}; `python3 -m venv {folder}` shows why")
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
