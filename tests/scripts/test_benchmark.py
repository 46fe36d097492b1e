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


def test_a_tiny_row_reports_each_tool_in_one_table(shared):
    command = [sys.executable, SCRIPTS / "benchmark.py", "--this-python", "--quick", "*-orl-5"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    header, _, line = printed.splitlines()[-3:]
    assert header.startswith("| Job |")
    assert re.search(r"LBPH: [\d.]+ m?s \([\d.]+×\)", line)
    accuracies = re.findall(r"([\d.]+)%", line)
    assert len(accuracies) == 3
    assert min(map(float, accuracies)) > 80


def test_a_capped_peer_gives_a_bound(module):
    measure, results = module("measure"), module("results")
    stopped = measure.run([sys.executable, "-c", "import signal; signal.pause()"], cap=0.05)
    ours = measure.Timing([measure.Run(stopped.seconds / 4, 0)])
    line = results.compared("job", {"ours": ours, "peer": measure.Timing([stopped])})
    assert re.fullmatch(r"peer: over .* \(4.00×\)", line.others)


def test_a_program_that_fails_is_not_timed(module):
    measure = module("measure")
    with pytest.raises(measure.RowError, match="no such photo"):
        measure.run([sys.executable, "-c", "raise SystemExit('no such photo')"])
