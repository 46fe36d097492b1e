import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    return lambda name: importlib.import_module(f"benchmarks.{name}")


def test_a_tiny_row_reports_each_tool_and_its_target(shared):
    command = [sys.executable, SCRIPTS / "benchmark.py", "--this-python", "--quick", "default-orl"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    ours, theirs, in_base64 = printed.splitlines()[-3:]
    assert "1.5× as fast as OpenCV LBPH" in ours
    assert ours.endswith("| not judged |")
    assert "| OpenCV LBPH |" in theirs
    for line in ours, theirs, in_base64:
        assert float(re.search(r"([\d.]+)% of 40", line)[1]) > 80


def test_a_capped_peer_gives_a_bound_and_never_a_miss(module):
    measure, results = module("measure"), module("results")
    stopped = measure.run([sys.executable, "-c", "import signal; signal.pause()"], cap=0.05)
    assert stopped.capped

    def verdict(our_seconds):
        ours = measure.Timing([measure.Run(our_seconds, 0)])
        return results.faster({"ours": ours, "peer": measure.Timing([stopped])}, 2, "peer")

    assert verdict(stopped.seconds / 4) == results.Target(
        "2× as fast as peer", "at least 4.00×", True
    )
    assert verdict(stopped.seconds).met is None


def test_a_program_that_fails_is_not_timed(module):
    measure = module("measure")
    with pytest.raises(measure.RowError, match="no such photo"):
        measure.run([sys.executable, "-c", "raise SystemExit('no such photo')"])
