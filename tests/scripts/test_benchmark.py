import re
import subprocess
import sys

import pytest

from scripts.benchmarks import report, timing
from scripts.benchmarks.timing import Run
from scripts.environment import ROOT


def benchmark(*arguments):
    command = [sys.executable, ROOT / "scripts/benchmark.py", "--this-python", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_tiny_row_reports_each_tool_in_one_table(shared):
    header, _, line = benchmark("--quick", "*-orl-5").stdout.splitlines()[-3:]
    assert header.startswith("| Job |")
    assert re.search(r"LBPH: [\d.]+ m?s \([\d.]+×\)", line)
    accuracies = re.findall(r"([\d.]+)%", line)
    assert len(accuracies) == 3
    assert min(map(float, accuracies)) > 80


def test_a_row_without_its_data_is_named_and_the_others_run(tmp_path):
    done = benchmark("--quick", "--shared", tmp_path, "add", "svd")
    assert done.returncode == 1
    assert re.fullmatch(r"add was not measured: .*--shared.*\n", done.stderr)
    assert "| Python: `svd`" in done.stdout


def test_a_peer_is_given_as_a_multiple_of_our_time():
    line = report.compared("job", {"ours": Run(0.5, 30e6), "peer": Run(2)}, {"peer": "90%"})
    assert line == "| job | 500 ms | 30 MB |  | peer: 2 s (4.00×), 90% |"


def test_warming_up_is_not_counted_and_a_long_run_is_made_once():
    short, long = map(Run, [9, 1, 5, 2]), map(Run, [60])
    runs = timing.in_turns({"short": short.__next__, "long": long.__next__}, 3, warm_up=True)
    assert runs == {"short": Run(2), "long": Run(60)}


def test_the_peak_is_the_programs_own():
    small, large = (timing.run([sys.executable, "-c", f"b'x' * {n}"]).peak for n in (1, 10**8))
    assert large - small == pytest.approx(10**8, rel=0.1)


def test_a_program_that_fails_is_not_timed():
    with pytest.raises(timing.RowError, match="failed: no such photo"):
        timing.run([sys.executable, "-c", "raise SystemExit('no such photo')"])
