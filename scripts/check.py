"""Run every check: ruff, mypy and pytest, in an environment that this script makes.

Other arguments go to pytest, for example:

    python3 scripts/check.py -k eigh
    python3 scripts/check.py --lowest
"""

import argparse
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # nothing is installed yet
from scripts import environment

# From photos to names, by the library and by the commands.
MAIN_JOB = [f"tests/{part}" for part in ("decoding", "faces", "storage", "cli", "test_model.py")]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--require-all",
        action="store_true",
        help="fail, rather than skip, a test that lacks its data or a browser",
    )
    parser.add_argument(
        "--lowest",
        action="store_true",
        help="test only the main job, without extras and on the lowest declared versions",
    )
    options, for_pytest = parser.parse_known_args()
    if options.require_all:
        for_pytest.append("--require-all")
    pytest = ["pytest", "--numprocesses", "2", "--dist", "loadfile", *for_pytest]
    if options.lowest:
        programs, checks = environment.prepare_lowest(), [[*pytest, *MAIN_JOB]]
    else:
        programs = environment.prepare("dev")
        checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], pytest]
    failed = []
    for check in checks:
        print(f"\n$ {' '.join(check)}", flush=True)
        if subprocess.run([programs / "python", "-m", *check], cwd=environment.ROOT).returncode:
            failed.append(" ".join(check[:2]) if check[0] == "ruff" else check[0])
    print(f"\nFailed: {', '.join(failed)}" if failed else "\nAll checks passed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
