"""Time eigenfaces and its peers in turns on the same files, and print the table of docs/speed.md.

Needs Linux or macOS, and the public data sets. Run it on a quiet machine.

    python3 scripts/benchmark.py --list
    python3 scripts/benchmark.py --dlib ~/dlib/bin/python
    python3 scripts/benchmark.py 'default-*' math --repeats 9
"""

import argparse
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # nothing is installed yet
from scripts import environment


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="a row, group or pattern (default: all but scale)")
    add("--list", action="store_true", help="print the groups and their rows")
    add("--repeats", type=int, default=3, metavar="N", help="timed runs of each tool (default: 3)")
    add("--quick", action="store_true", help="only check that rows work: small inputs, one run")
    add(
        "--shared",
        type=Path,
        default=environment.ROOT.parent / "shared",
        metavar="FOLDER",
        help="the folder that holds data/ and protocols/ (default: ../shared)",
    )
    add("--dlib", type=Path, metavar="PYTHON", help="add dlib, by a Python with face_recognition")
    add("--this-python", action="store_true", help="use this interpreter, and make no environment")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be above 0")
    if not options.this_python:
        python = str(environment.prepare("dev") / "python")
        os.execv(python, [python, __file__, "--this-python", *sys.argv[1:]])

    from scripts.benchmarks import suite

    return suite.run(options)


if __name__ == "__main__":
    sys.exit(main())
