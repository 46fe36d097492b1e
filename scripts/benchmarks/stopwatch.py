"""`stopwatch.py REPORT CAP PROGRAM...` writes the program's seconds, peak bytes and exit status.

It is a small process of its own, because the kernel's record of a child's peak memory starts
at the size of its parent. A CAP of 0 means no limit on the time.
"""

import os
import signal
import sys
import time

if __name__ == "__main__":
    report, cap, *command = sys.argv[1:]
    start = time.perf_counter()
    child = os.posix_spawn(command[0], command, os.environ)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, float(cap))
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - start
    signal.setitimer(signal.ITIMER_REAL, 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(report, "w") as file:
        print(seconds, peak, os.waitstatus_to_exitcode(status), file=file)
