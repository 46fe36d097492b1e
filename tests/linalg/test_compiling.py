"""When Numba is loaded, and that it changes nothing but the time."""

import subprocess
import sys

import numpy as np
from numba.core import caching

from eigenfaces.linalg import compiling, eigh_tridiagonal, qr


def test_compiled_and_interpreted_give_the_same_bits(monkeypatch):
    wilkinson = np.abs(np.arange(-15.0, 16)), np.ones(30)  # its pairs need the rotations
    results = []
    for fast in (False, True):
        monkeypatch.setattr(qr, "worth_compiling", lambda _, fast=fast: fast)
        results.append(eigh_tridiagonal(*wilkinson))
    for interpreted, compiled in zip(*results, strict=True):
        assert np.array_equal(interpreted, compiled)


def test_a_kernel_compiles_where_no_cache_can_be_written(monkeypatch):
    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    kernel = compiling.compiled(lambda x: x + 1)
    assert kernel(1) == 2
    assert kernel.stats.cache_path is None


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
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["579"], done.stderr
