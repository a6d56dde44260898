"""Nothing that is started outlives its parent, however the parent ends."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from beltrami.runtime.workers import Worker, borrowed

# It starts a child, and then stays in C code that holds the GIL.
STUCK = """
import ctypes, os, pathlib, subprocess
child = subprocess.Popen(["sleep", "99"])
pathlib.Path("draft").write_text(f"{os.getpid()} {child.pid}")
os.rename("draft", "pids")
ctypes.PyDLL(None).sleep(99)
"""
WORKER = f"""
import signal
from beltrami.runtime.workers import Worker
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    Worker().call(exec, {STUCK!r}, seconds=99)
except KeyboardInterrupt:
    print("interrupted")
"""
COMMAND = f"""
import shlex, sys
from beltrami.proofs import validate
validate("log_phi", command=shlex.join([sys.executable, "-c", {STUCK!r}]), seconds=99)
"""
FORKING = """
import os, sys
from beltrami.runtime.workers import borrowed
def pid():
    with borrowed() as worker:
        return worker.call(os.getpid, seconds=10)
first = pid()
if not os.fork():
    sys.exit(pid() == first)
print(os.wait()[1], pid() == first)
"""


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def soon(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@contextmanager
def stuck(script, folder):
    """A parent whose child is stuck, and the numbers of the child and the grandchild."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=folder, start_new_session=True, **pipes) as parent:
        try:
            assert soon((folder / "pids").exists, 60)
            pids = (folder / "pids").read_text().split()
            assert all(map(is_running, pids))
            yield parent, pids
        finally:
            parent.kill()


@pytest.mark.parametrize("script", [WORKER, COMMAND], ids=["worker", "command"])
def test_all_die_when_the_parent_is_killed(script, tmp_path):
    with stuck(script, tmp_path) as (parent, pids):
        parent.kill()
        assert soon(lambda: not any(map(is_running, pids)))


def test_ctrl_c_reaches_only_the_parent(tmp_path):
    with stuck(WORKER, tmp_path) as (parent, pids):
        os.killpg(parent.pid, signal.SIGINT)
        assert parent.communicate(timeout=10) == ("interrupted\n", "")
        assert soon(lambda: not any(map(is_running, pids)))


def test_a_forgotten_worker_dies_with_what_it_started():
    pids = Worker().call(lambda: (os.getpid(), subprocess.Popen(["sleep", "99"]).pid), seconds=10)
    assert soon(lambda: not any(map(is_running, pids)))


def test_a_worker_that_died_while_idle_is_not_lent():
    with borrowed() as worker:
        pid = worker.call(os.getpid, seconds=10)
    os.kill(pid, signal.SIGKILL)
    assert soon(lambda: not is_running(pid))
    with borrowed() as worker:
        assert worker.call(os.getpid, seconds=10) != pid


def test_a_forked_copy_neither_uses_nor_kills_our_workers():
    assert subprocess.check_output([sys.executable, "-c", FORKING], timeout=60) == b"0 True\n"
