"""The package as users get it: from a wheel and from a git URL, away from the checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts}


def as_wheel(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    return str(next(source.glob("dist/*.whl")))


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=ada", "-c", "user.email=ada@example.com"]
    for arguments in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-nm", "Test"]:
        run("git", *identity, *arguments, cwd=source)
    return f"git+{source.as_uri()}"


class Installation:
    """A new environment that borrows our dependencies, so that nothing is downloaded."""

    def __init__(self, folder, requirement):
        venv.create(folder, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
        self.programs = Path(paths["scripts"])
        self.package = Path(paths["purelib"], "eigenfaces")
        self.variables = os.environ | {
            "PYTHONPATH": "",
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",  # as a notebook sets it
            "XDG_CACHE_HOME": str(folder / "cache"),
            "MPLCONFIGDIR": matplotlib.get_cachedir(),
        }
        self.variables.pop("NUMBA_CACHE_DIR", None)
        (self.package.parent / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
        offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
        self("python", "-m", "pip", "install", "-I", "--no-compile", *offline, requirement)

    def __call__(self, program, *arguments):
        return run(self.programs / program, *arguments, cwd=self.programs, env=self.variables)


@pytest.fixture(scope="module", params=[as_wheel, as_git_url])
def installed(request, tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(ROOT / name, source)
    no_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "eigenfaces", source / "eigenfaces", ignore=no_caches)
    installation = Installation(tmp_path_factory.mktemp("environment"), request.param(source))
    shutil.rmtree(source, ignore_errors=True)
    folders = [Path(folder) for folder, _, _ in os.walk(installation.package)]
    for folder in folders:
        (folder / "__pycache__").touch()  # root ignores modes, but cannot write below a file
        folder.chmod(0o555)
    yield installation
    for folder in folders:
        folder.chmod(0o755)


def check_commands(installed, source, query, person, folder, *options):
    model, figure = folder / "team.model", folder / "eigenfaces.png"
    installed("eigenfaces", "train", source, "-o", model, *options)
    answer = installed("eigenfaces", "identify", model, query, "--json").splitlines()[0]
    assert json.loads(answer)["candidates"][0]["name"] == person
    installed("eigenfaces", "show", model, "-o", figure)
    with Image.open(figure) as picture:
        assert np.asarray(picture.convert("L")).std() > 10
    assert files_in(installed.package) == files_in(ROOT / "eigenfaces")


def test_the_whole_package_and_nothing_else_is_installed(installed):
    found = installed("python", "-c", "import eigenfaces; print(eigenfaces.__file__)")
    assert Path(found.strip()).parent.samefile(installed.package)
    assert files_in(installed.package) == files_in(ROOT / "eigenfaces")
    names = {path.name.partition("-")[0] for path in installed.package.parent.iterdir()}
    assert names == {"eigenfaces", "borrowed.pth"}


def test_the_classic_method_works_on_generated_pictures(installed, tmp_path):
    random = np.random.default_rng(0)
    for person in "ada", "bo", "cy":
        (tmp_path / "faces" / person).mkdir(parents=True)
        pattern = np.kron(random.integers(0, 200, (8, 8)), np.ones((6, 5), int))
        for path in *(f"faces/{person}/{n}.png" for n in range(4)), f"{person}.png":
            pixels = pattern + random.integers(0, 40, pattern.shape)
            Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / path)
    faces, query = tmp_path / "faces", tmp_path / "bo.png"
    check_commands(installed, faces, query, "bo", tmp_path, "--method", "classic")


def test_the_default_method_works_on_faces(installed, protocol_list, orl_folder, tmp_path):
    source = protocol_list("orl-household", "train")
    check_commands(installed, source, orl_folder / "s2/7.pgm", "s2", tmp_path)
