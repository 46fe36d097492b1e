import os
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.system.parallel import in_batches, one_blas_thread


@given(st.integers(0, 200), st.integers(1, 40))
def test_results_come_in_order_from_batches_no_larger_than_asked(count, size):
    batches = list(in_batches(list, range(count), size))
    assert [item for batch in batches for item in batch] == list(range(count))
    assert all(1 <= len(batch) <= size for batch in batches)


def test_an_error_in_a_batch_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(in_batches(lambda batch: [1 / item for item in batch], range(-500, 500), 4))


@pytest.fixture
def blas_threads():
    """Gives the highest limit of the BLAS libraries that we control, which starts at 2."""
    libraries = one_blas_thread._libraries.select(user_api="blas")
    if not len(libraries):
        pytest.skip("this BLAS has no limit to set")
    before = libraries.limit(limits=2)
    one_blas_thread._let_any_thread_change_it()
    yield lambda: max(library["num_threads"] for library in libraries.info())
    before.restore_original_limits()
    one_blas_thread._let_any_thread_change_it()


def test_the_blas_limit_never_depends_on_timing(blas_threads, monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    for _ in range(20):
        seen = [
            {inner, blas_threads()} for inner in in_batches(lambda _: blas_threads(), "abcd", 1)
        ]
        assert seen == [{1}] * 4
        assert blas_threads() == 2


def test_another_thread_than_the_one_that_set_the_limit_can_lift_it(blas_threads):
    with ThreadPoolExecutor(1) as other:
        other.submit(one_blas_thread.__enter__).result()
        with one_blas_thread:
            other.submit(one_blas_thread.__exit__).result()
            assert blas_threads() == 1
        assert blas_threads() == 2


def forking(program):
    """Runs it in a process of its own, since the tests' has threads and does not fork."""
    if sys.platform != "linux":
        pytest.skip("only Linux forks")
    start = """
        import os, signal, threading, time
        from eigenfaces.system.parallel import in_batches
        os.process_cpu_count = lambda: 3
        def pids(work=lambda batch: os.getpid(), pure=True):
            return set(in_batches(work, list(range(100)), 7, pure=pure))
    """
    command = [sys.executable, "-c", textwrap.dedent(start) + textwrap.dedent(program)]
    return subprocess.run(command, capture_output=True, text=True, timeout=30)


def test_pure_work_runs_in_other_processes_and_comes_back_in_order():
    done = forking("""
        batches = in_batches(lambda batch: batch, list(range(100)), 7, pure=True)
        print(sum(batches, []) == list(range(100)), len(pids()) > 1, len(pids(pure=False)))
    """)
    assert (done.stdout, done.stderr) == ("True True 1\n", "")


def test_nothing_forks_while_another_thread_runs():
    done = forking("""
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        print(pids() == {os.getpid()})
    """)
    assert done.stdout == "True\n"


def test_nothing_forks_where_no_worker_could_be_waited_for():
    done = forking("""
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        print(pids() == {os.getpid()})
    """)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_a_program_keeps_its_own_workers_and_they_do_not_fork():
    done = forking("""
        import multiprocessing
        fork = multiprocessing.get_context("fork")
        ready = fork.Event()
        theirs = fork.Process(target=lambda: ready.wait() and print(len(pids())), daemon=True)
        theirs.start()
        print(len(pids()) > 1, flush=True)
        ready.set()
        theirs.join()
    """)
    assert (done.stdout, done.stderr) == ("True\n1\n", "")


def test_workers_can_use_opencv_after_the_program_has_used_its_threads():
    done = forking("""
        import cv2, numpy as np
        cv2.setNumThreads(3)
        def work(batch):
            cv2.resize(np.ones((900, 900), np.float32), (2000, 2000))
            return os.getpid()
        print(len(pids(work)) > 1, cv2.getNumThreads(), work([]) == os.getpid())
    """)
    assert (done.stdout, done.stderr) == ("True 3 True\n", "")


def test_the_signals_that_stop_workers_do_not_reach_the_programs_event_loop():
    done = forking("""
        import asyncio
        async def main():
            asyncio.get_running_loop().add_signal_handler(signal.SIGINT, print, "interrupted")
            print(len(pids()) > 1)
            await asyncio.sleep(0.1)
        asyncio.run(main())
    """)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_workers_fork_under_a_progress_bar_that_has_no_thread():
    done = forking("""
        import sys
        from eigenfaces.cli import progress
        progress.QUIET_SECONDS, sys.stderr.isatty = 0, lambda: True
        os.register_at_fork(before=lambda: print(threading.active_count(), flush=True))
        with progress.progress_bars() as report:
            for done, _ in enumerate(in_batches(len, range(100), 7, pure=True)):
                report("Counting", done, 100)
    """)
    assert done.stdout.split() == ["1"] * 3 and "Counting" in done.stderr


@pytest.mark.parametrize(
    ("failure", "error"), [("1 / 0", "ZeroDivisionError"), ("os._exit(1)", "a worker was killed")]
)
def test_a_failing_worker_is_reported_and_the_others_stop(failure, error):
    done = forking(f"pids(lambda batch: {failure} if 1 in batch else 0 in batch or time.sleep(60))")
    assert error in done.stderr.splitlines()[-1]


def test_workers_end_with_a_parent_that_is_killed():
    start = time.monotonic()
    done = forking("""
        def work(batch):
            if 1 in batch:
                os.kill(os.getppid(), signal.SIGKILL)
            return 0 in batch or time.sleep(60)
        pids(work)
    """)
    # The run ends when the last process that holds its output does.
    assert done.returncode == -9 and time.monotonic() - start < 30
