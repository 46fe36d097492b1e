"""Time one Python call after warming it up, and print the seconds and a word on its result.

Each tool has a process of its own, so that no other library's BLAS threads spin beside it.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

SPELL = 1.0  # seconds of warming up, and then of timing; at least one call each


class Call(NamedTuple):
    work: Callable[[], Any]
    judge: Callable[[Any], str]  # says how good the result of `work` is
    items: int = 1  # the time is given for one of these


def _repeat(work: Callable[[], Any], spell: float) -> tuple[float, Any]:
    times: list[float] = []
    while not times or sum(times) < spell:
        result = None  # or two results would count towards the peak memory
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


if __name__ == "__main__":
    module, function, arguments, quick = json.loads(sys.argv[1])
    call = getattr(import_module(module), function)(*arguments)
    if not quick:
        _repeat(call.work, SPELL)
    seconds, result = _repeat(call.work, 0 if quick else SPELL)
    print(json.dumps([seconds / call.items, call.judge(result)]))
