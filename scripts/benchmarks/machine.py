"""Describe the hardware and the libraries that the figures come from."""

import os
import platform
import re
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import psutil
from threadpoolctl import threadpool_info

PACKAGES = ("numpy", "scipy", "numba", "opencv-contrib-python-headless", "scikit-learn")


def describe() -> list[str]:
    import_module("numpy")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = psutil.virtual_memory().total / 2**30
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    kernels = {
        f"{pool['internal_api']} ({pool.get('architecture')}, {pool['num_threads']} threads)"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    settings = [
        f"`{name}={value}`"
        for name, value in sorted(os.environ.items())
        if name.startswith(("OPENBLAS_", "OMP_", "MKL_", "NUMBA_"))
    ]
    python = f"Python {platform.python_version()}"
    return [
        f"Hardware: {_processor()}, {cores} cores, {memory:.0f} GiB, {platform.system()}; "
        f"load {os.getloadavg()[0]:.1f} at the start",
        f"Software: {', '.join([python, versions, *sorted(kernels), *settings])}",
    ]


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else None
    return named[1] if named else platform.machine()
