"""What a worker can be sent, what comes back, and how it is stopped and shared."""

import importlib.util
import math
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from beltrami.proofs import validate

from beltrami import BeltramiError
from beltrami.runtime.precision import working_precision
from beltrami.runtime.workers import WORKERS, Stopped, Worker, borrowed, report, worker_pool


@pytest.fixture
def worker():
    with Worker() as worker:
        yield worker


def double(x):
    return 2 * x


def wait_for(file):
    deadline = time.monotonic() + 60
    while not file.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def long_job(file):
    return lambda: (file.touch(), time.sleep(99))


def test_lambdas_closures_and_functions_of_a_test_module(worker):
    offset = 5
    assert worker.call(lambda x: x + offset, 1, seconds=10) == 6
    assert worker.call(double, b"x" * 10**6, seconds=10) == b"xx" * 10**6
    assert worker.call(lambda: lambda: offset, seconds=math.inf)() == 5


SCRIPT = """
import os, neighbour
from beltrami.runtime.workers import Worker
print("begun")
def noisy(x):
    print("from Python")
    os.write(1, b"from C")
    return neighbour.triple(x) + len(os.read(0, 1))
with Worker() as worker:
    print(worker.call(noisy, 1, seconds=10), worker.call(neighbour.triple, 2, seconds=10))
"""


def test_a_script_without_a_main_guard_runs_once_and_keeps_its_output(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "neighbour.py").write_text("def triple(x): return 3 * x")
    command = [sys.executable, "-W", "error", tmp_path / "script.py"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (run.stdout, run.stderr) == ("begun\n3 6\n", "from Python\nfrom C")


def test_what_is_printed_as_python_starts_does_no_harm(worker, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('hello', end='')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert worker.call(abs, -1, seconds=10) == 1


def test_a_module_that_was_loaded_by_its_path(worker, tmp_path, monkeypatch):
    (tmp_path / "apart.py").write_text("def one(): return 1\ndef two(): return one() + 1")
    spec = importlib.util.spec_from_file_location("apart", tmp_path / "apart.py")
    monkeypatch.setitem(sys.modules, "apart", module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    assert worker.call(module.two, seconds=10) == 2


def test_a_function_that_cannot_be_sent_is_refused(worker):
    class Unreadable:
        def __reduce__(self):
            return int, ("no number",)

    lock = threading.Lock()
    with pytest.raises(BeltramiError, match=r"give it as file\.py:function"):
        validate("log_phi", lambda xi: lock.locked())
    with pytest.raises(BeltramiError, match=r"give it as file\.py:function"):
        worker.call(Unreadable(), seconds=10)


def test_a_lock_that_another_thread_holds_is_free_in_the_worker(worker):
    def job():
        with working_precision(80):
            return "done"

    with working_precision(64), ThreadPoolExecutor(1) as thread:
        assert thread.submit(worker.call, job, seconds=10).result() == "done"


def test_an_exception_comes_back_and_the_process_stays(worker):
    class Awkward(Exception):
        def __init__(self, first, second):
            super().__init__(first + second)

    def awkward():
        raise Awkward("a", "b")

    pid = worker.call(os.getpid, seconds=10)
    with pytest.raises(ZeroDivisionError) as raised:
        worker.call(lambda: 1 / 0, seconds=10)
    assert "<lambda>" in str(raised.value.__cause__)
    with pytest.raises(RuntimeError, match="Awkward: ab"):
        worker.call(awkward, seconds=10)
    with pytest.raises(TypeError, match="cannot pickle"):
        worker.call(lambda: threading.Lock(), seconds=10)
    assert worker.call(os.getpid, seconds=10) == pid


def test_a_job_that_runs_out_of_time_leaves_its_last_report(worker):
    report("outside a worker this does nothing")
    with pytest.raises(Stopped, match=r"after 0\.5 s") as stopped:
        worker.call(lambda: (report(1), report([2]), time.sleep(99)), seconds=0.5)
    assert (stopped.value.timed_out, stopped.value.last) == (True, [2])
    worker.call(report, "of an earlier job", seconds=10)
    with pytest.raises(Stopped) as stopped:
        worker.call(time.sleep, 99, seconds=0.05)
    assert stopped.value.last is None


def test_reports_do_not_extend_the_time(worker):
    with pytest.raises(Stopped, match="out of time"):
        worker.call(lambda: any(map(report, range(10**12))), seconds=0.2)


def test_imports_do_not_count_against_the_time(worker, tmp_path, monkeypatch):
    worker.call(int, seconds=10)
    (tmp_path / "heavy.py").write_text("import time\ntime.sleep(0.7)\ndef one(): return 1")
    monkeypatch.syspath_prepend(tmp_path)
    assert worker.call(importlib.import_module("heavy").one, seconds=0.5) == 1


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda: signal.raise_signal(signal.SIGSEGV), "it was killed by SIGSEGV"),
        (lambda: sys.exit(3), "it exited with status 3"),
        # A forked child keeps the pipes open.
        (lambda: os._exit(4) if os.fork() else time.sleep(99), "it exited with status 4"),
    ],
)
def test_a_crash_is_named_and_the_next_call_starts_anew(worker, fault, reason):
    with pytest.raises(Stopped) as stopped:
        worker.call(lambda: (report("so far"), fault()), seconds=30)
    assert vars(stopped.value) == {"reason": reason, "timed_out": False, "last": "so far"}
    assert worker.call(abs, -1, seconds=10) == 1


def test_another_thread_can_close_it_for_good(worker, tmp_path):
    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(worker.call, long_job(tmp_path / "begun"), seconds=99)
        wait_for(tmp_path / "begun")
        worker.close()
        assert job.exception(10).reason == "it was closed"
    with pytest.raises(Stopped, match="it was closed"):
        worker.call(int, seconds=10)


def test_a_worker_imports_little_and_has_room_and_one_blas_thread(worker):
    def threads():
        import numpy as np
        from threadpoolctl import threadpool_info

        np.linalg.inv(np.eye(2))
        return {library["num_threads"] for library in threadpool_info()}

    worker.call(exec, "import beltrami.proofs.validation.targets", seconds=60)
    modules = worker.call(lambda: set(sys.modules), seconds=10)
    assert not modules & {"sympy", "scipy", "numba", "mpmath", "beltrami.proofs.catalogue"}
    assert worker.call(threads, seconds=60) == {1}
    assert worker.call(lambda: len(str(10**5000)), seconds=10) == 5001


def ask_borrowed(function):
    with borrowed() as worker:
        return worker.call(function, seconds=10)


def test_a_borrowed_worker_outlasts_its_thread_and_follows_the_directory(tmp_path, monkeypatch):
    with ThreadPoolExecutor(1) as thread:
        pid = thread.submit(ask_borrowed, os.getpid).result()
    monkeypatch.chdir(tmp_path)
    assert ask_borrowed(lambda: (os.getpid(), os.getcwd())) == (pid, os.getcwd())
    with borrowed() as first, borrowed() as second:
        assert first.call(os.getpid, seconds=10) != second.call(os.getpid, seconds=10)


def test_a_borrowed_worker_is_kept_after_an_error_but_not_after_ctrl_c():
    pid = ask_borrowed(os.getpid)
    with pytest.raises(ZeroDivisionError):
        ask_borrowed(lambda: 1 / 0)
    assert ask_borrowed(os.getpid) == pid
    with pytest.raises(KeyboardInterrupt), borrowed():
        raise KeyboardInterrupt
    assert ask_borrowed(os.getpid) != pid


def test_a_borrowed_worker_that_is_left_busy_is_closed(tmp_path):
    with ThreadPoolExecutor(1) as thread:
        with borrowed() as worker:
            job = thread.submit(worker.call, long_job(tmp_path / "begun"), seconds=99)
            wait_for(tmp_path / "begun")
        assert isinstance(job.exception(10), Stopped)


def test_a_pool_finishes_its_work():
    with worker_pool() as pool:
        jobs = [pool.submit(int, str(k), base=16) for k in range(10, 20)]
    assert [job.result() for job in jobs] == list(range(16, 26))


def test_an_exception_kills_and_drops_the_work_of_a_pool(tmp_path):
    jobs = []

    def interrupted():
        with worker_pool() as pool:
            jobs.extend(pool.submit(long_job(tmp_path / str(k))) for k in range(WORKERS + 1))
            wait_for(tmp_path / "0")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert isinstance(jobs[0].exception(0), Stopped)
    assert jobs[-1].cancelled()
