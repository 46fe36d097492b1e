"""The contracts are in pyproject.toml."""

import shutil
import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def lint(folder):
    program = Path(sysconfig.get_path("scripts"), "lint-imports")
    return subprocess.run([program, "--no-cache"], cwd=folder, capture_output=True, text=True)


def test_imports_run_one_way():
    done = lint(ROOT)
    assert done.returncode == 0, done.stdout


def test_a_lazy_import_upwards_is_caught(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(ROOT / "eigenfaces", tmp_path / "eigenfaces")
    (tmp_path / "eigenfaces/plots/late.py").write_text("lazy import eigenfaces.model\n")
    done = lint(tmp_path)
    assert done.returncode == 1 and "eigenfaces.plots.late -> eigenfaces.model" in done.stdout
