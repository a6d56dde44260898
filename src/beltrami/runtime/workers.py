"""Running functions in other processes, which can be stopped.

A worker is a fresh interpreter. A forked one would inherit the locks that other threads hold.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, LifoQueue, SimpleQueue
from typing import Any, Self, TypeVar

from beltrami.runtime.messages import GREETING, Kind, pickled, read, unsendable, write
from beltrami.runtime.serving import make_room, report
from beltrami.runtime.system import Child, after_fork, ending

__all__ = ["WORKERS", "Stopped", "Worker", "borrowed", "make_room", "report", "worker_pool"]

T = TypeVar("T")
WORKERS = min(os.cpu_count() or 1, 8)
# The least time that is allowed for starting an interpreter and for a job's imports.
START_SECONDS = 120.0

_GLANCE = 0.1
_CLOSED = "it was closed"
_MAIN = (
    "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; "
    "from beltrami.runtime.serving import serve; serve()"
)
# There is a worker for each core, so BLAS needs no threads.
_ONE_THREAD = {
    "BLIS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class Stopped(Exception):
    """A job ran out of time, or its process died. `last` is what it last passed to `report`."""

    def __init__(self, reason: str, timed_out: bool = False, last: Any = None) -> None:
        super().__init__(reason)
        self.reason, self.timed_out, self.last = reason, timed_out, last


class _InWorker(Exception):
    """The traceback of a job, shown as the cause of its exception."""


def _place() -> tuple[str, list[str]]:
    """The working directory, unless it was deleted, and where modules are found."""
    folder = os.curdir
    with suppress(OSError):
        folder = os.getcwd()
    return folder, [entry for entry in sys.path if isinstance(entry, str)]


class _Interpreter:
    """One process. A thread reads its answers, since Windows cannot wait on a pipe for a time."""

    def __init__(self, owner: object) -> None:
        self.child = Child(
            [sys.executable, "-u", "-c", _MAIN, *_place()[1]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD,
        )
        # It is also killed when its owner is forgotten, and at exit.
        self._finalizer = weakref.finalize(owner, self.child.kill)
        self._process: Any = self.child.process
        self._answers: SimpleQueue[tuple[Kind, bytes] | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def kill(self) -> None:
        self.child.kill()
        self._finalizer.detach()

    def _listen(self) -> None:
        with self._process.stdout as pipe:
            if any(line.endswith(GREETING) for line in pipe):
                for answer in read(pipe):
                    self._answers.put(answer)
        # The pipe ends a moment before the process, whose own exit status is wanted.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.child.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self._answers.put(None)

    def run(self, job: bytes, seconds: float) -> tuple[Kind, bytes]:
        """The result or the error of a job."""
        with suppress(OSError, ValueError):  # a death shows when the answer is read
            write(self._process.stdin, Kind.PLACE, pickle.dumps(_place()))
            write(self._process.stdin, Kind.JOB, job)
        limit, last = max(seconds, START_SECONDS), pickle.dumps(None)
        start, was_dead = time.monotonic(), False
        while (left := start + limit - time.monotonic()) > 0:
            try:
                answer = self._answers.get(timeout=min(left, _GLANCE))
            except Empty:
                # What it started can hold the pipe open after its death.
                if not was_dead:
                    was_dead = self._process.poll() is not None
                    continue
                answer = None
            if answer is None:
                raise Stopped(ending(self._process.returncode), last=pickle.loads(last))
            if answer[0] == Kind.STARTED:
                start, limit = time.monotonic(), seconds
            elif answer[0] == Kind.REPORT:
                last = answer[1]
            else:
                return answer
        raise Stopped(f"it ran out of time, after {limit:g} s", True, pickle.loads(last))


class Worker:
    """A process that runs one job at a time. It starts at the first call, and dies with us.

    >>> with Worker() as worker:
    ...     worker.call(lambda x: x + 1, 2, seconds=10)
    3
    """

    def __init__(self) -> None:
        self._interpreter: _Interpreter | None = None
        self._closed = False
        # One lock is held for a whole job, so `close` needs another.
        self._busy, self._changing = threading.Lock(), threading.Lock()

    def call(self, function: Callable[..., T], *arguments: Any, seconds: float) -> T:
        """The function's result, or its exception. Starting up does not count against `seconds`.

        If time runs out or the process dies it raises `Stopped`, and the next call starts anew.
        """
        try:
            job = pickled((function, arguments))
        except Exception as error:
            raise unsendable(error) from None
        with self._busy:
            try:
                kind, data = self._started().run(job, seconds)
            except BaseException as error:
                self._stop()
                if self._closed and isinstance(error, Stopped):
                    raise Stopped(_CLOSED, last=error.last) from None
                raise
        if kind == Kind.ERROR:
            raised, trace = pickle.loads(data)
            raise raised from _InWorker(trace)
        result: T = pickle.loads(data)
        return result

    def close(self) -> None:
        """End it for good, from any thread. A call under way, or a later one, raises `Stopped`."""
        self._closed = True
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _started(self) -> _Interpreter:
        with self._changing:
            if self._closed:
                raise Stopped(_CLOSED)
            if self._interpreter is None:
                self._interpreter = _Interpreter(self)
            return self._interpreter

    def _stop(self) -> None:
        with self._changing:
            if self._interpreter is not None:
                self._interpreter.kill()
                self._interpreter = None

    def _is_idle(self) -> bool:
        """Whether its process is alive and waits for a job."""
        interpreter = self._interpreter
        alive = interpreter is not None and interpreter.child.process.poll() is None
        return alive and not self._busy.locked()


# Threads only append and pop, which are atomic.
_STOCK: list[Worker] = []
after_fork(_STOCK.clear)


def _from_stock() -> Worker:
    with suppress(IndexError):
        while not (worker := _STOCK.pop())._is_idle():
            worker.close()
        return worker
    return Worker()


@contextmanager
def borrowed() -> Iterator[Worker]:
    """Lend a worker that has done its imports, if one is idle, and keep it for the next time."""
    worker, reusable = _from_stock(), False
    try:
        yield worker
        reusable = True
    except Exception:
        reusable = True
        raise
    finally:
        if reusable and worker._is_idle() and len(_STOCK) < WORKERS:
            _STOCK.append(worker)
        else:
            worker.close()


class _Pool(ThreadPoolExecutor):
    """Each thread hands its job to a worker that is free."""

    def __init__(self, workers: list[Worker]) -> None:
        super().__init__(len(workers))
        self._free: LifoQueue[Worker] = LifoQueue()
        for worker in workers:
            self._free.put(worker)

    def submit(self, function: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        return super().submit(self._run, partial(function, *arguments, **named))

    def _run(self, job: Callable[[], T]) -> T:
        worker = self._free.get()
        try:
            return worker.call(job, seconds=math.inf)
        finally:
            self._free.put(worker)


@contextmanager
def worker_pool() -> Iterator[Executor]:
    """A worker for each core. An exception drops the work that waits, and kills what runs."""
    workers = [Worker() for _ in range(WORKERS)]
    pool = _Pool(workers)
    try:
        yield pool
        pool.shutdown()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
        pool.shutdown()
