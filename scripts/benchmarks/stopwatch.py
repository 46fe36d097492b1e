"""`stopwatch.py PROGRAM...` runs a program, and ends stderr with its seconds and peak bytes.

It is a small process of its own, because the kernel's record of a child's peak memory starts
at the size of its parent.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(1)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"\n{seconds} {peak}", file=sys.stderr)
