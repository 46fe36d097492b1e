"""Time eigenfaces and its peers in turns on the same files, and print the table of docs/speed.md.

Needs Linux or macOS, the public data sets, and Chromium for the live camera. Run it on a quiet
machine. BLAS settings such as OPENBLAS_CORETYPE are taken as they are, and printed.

    python3 scripts/benchmark.py --list
    python3 scripts/benchmark.py --dlib ~/dlib/bin/python
    python3 scripts/benchmark.py 'default-*' math --repeats 9
"""

import argparse
import os
import sys
from pathlib import Path

import environment


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "rows",
        nargs="*",
        metavar="ROW",
        help="a row, a group or a pattern (default: all but scale)",
    )
    add("--list", action="store_true", help="print the groups and their rows")
    add("--repeats", type=int, metavar="N", help="timed runs of each tool (default: 3)")
    add("--quick", action="store_true", help="only check that rows work: small inputs, one run")
    add(
        "--cap",
        type=float,
        default=10,
        metavar="SECONDS",
        help="stop the training of OpenCV Eigen after this long (default: 10)",
    )
    add(
        "--shared",
        type=Path,
        default=environment.ROOT.parent / "shared",
        metavar="FOLDER",
        help="the folder that holds data/ and protocols/ (default: ../shared)",
    )
    add(
        "--dlib",
        type=Path,
        metavar="PYTHON",
        help="an interpreter that has the face_recognition package; without it dlib is left out",
    )
    add("--this-python", action="store_true", help="use this interpreter, and make no environment")
    options = parser.parse_args()
    if options.repeats is None:
        options.repeats = 1 if options.quick else 3
    if options.repeats < 1 or not options.cap > 0:
        parser.error("--repeats and --cap must be above 0")
    if not options.this_python:
        python = str(environment.prepare("dev") / "python")
        os.execv(python, [python, __file__, "--this-python", *sys.argv[1:]])

    from benchmarks import suite

    return suite.run(options)


if __name__ == "__main__":
    sys.exit(main())
