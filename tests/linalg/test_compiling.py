"""When Numba is loaded, and that it changes nothing but the time."""

import os
import subprocess
import sys

import numpy as np
import pytest

from eigenfaces.linalg import compiling, eigh_tridiagonal, qr


def test_compiled_and_interpreted_give_the_same_bits(monkeypatch):
    pytest.importorskip("numba")
    wilkinson = np.abs(np.arange(-15.0, 16)), np.ones(30)  # its pairs need the rotations
    results = []
    for fast in (False, True):
        monkeypatch.setattr(qr, "worth_compiling", lambda _, fast=fast: fast)
        results.append(eigh_tridiagonal(*wilkinson))
    for interpreted, compiled in zip(*results, strict=True):
        assert np.array_equal(interpreted, compiled)


def test_a_kernel_compiles_where_no_cache_can_be_written(monkeypatch):
    caching = pytest.importorskip("numba.core.caching")

    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    kernel = compiling.compiled(lambda x: x + 1, "(int64,)")
    assert kernel(1) == 2
    assert kernel.stats.cache_path is None


LARGE_JOB = """
import numpy as np
from eigenfaces.linalg import compiling, eigh
compiling.BREAK_EVEN = 0
print(eigh(np.array([[2.0, 1], [1, 2]]))[0].round(9).tolist())
"""


def run(script, **variables):
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
    assert not done.stderr
    return done.stdout.strip()


def test_a_large_job_runs_without_numba():
    assert run("import sys; sys.modules['numba'] = None" + LARGE_JOB) == "[1.0, 3.0]"


def test_an_empty_or_unwritable_cache_file_is_passed_over(tmp_path):
    pytest.importorskip("numba")
    run(LARGE_JOB, NUMBA_CACHE_DIR=str(tmp_path))
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert run(LARGE_JOB, NUMBA_CACHE_DIR=str(tmp_path)) == "[1.0, 3.0]"
    index.unlink()
    index.mkdir()  # root ignores modes, but cannot write to a folder
    assert run(LARGE_JOB, NUMBA_CACHE_DIR=str(tmp_path)) == "[1.0, 3.0]"


def test_training_on_hundreds_of_photos_loads_neither_numba_nor_scipy():
    script = """
import sys
import numpy as np
from eigenfaces.pca.principal import principal_components
rows = np.random.default_rng(0).random((600, 900), np.float32)
rows[:20] = rows[20:40]
print(len(principal_components(rows, dtype=np.float32).variances))
print(*{"numba", "scipy"} & set(sys.modules))
"""
    assert run(script) == "579"
