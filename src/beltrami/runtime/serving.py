"""What runs inside a worker. It imports little, since every new worker waits for it."""

import gc
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from typing import IO

from beltrami.runtime.messages import GREETING, Kind, pickled, read, unsendable, write

_parent: IO[bytes] | None = None


def make_room() -> None:
    """Raise Python's own limits above what a formula within ours can need."""
    sys.set_int_max_str_digits(0)
    # Trees, polynomials and compilers make millions of small objects, and few of them in cycles.
    gc.set_threshold(100_000, 20, 100)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))


def report(value: object) -> None:
    """Tell the parent how far a job has come, in case it is stopped. Elsewhere, do nothing."""
    if _parent is not None:
        write(_parent, Kind.REPORT, pickled(value))


def _failure(error: BaseException) -> bytes:
    """An exception and its traceback, or a stand-in for one that pickling does not bring back."""
    trace = "".join(traceback.format_exception(error))
    try:
        pickle.loads(data := pickled((error, trace)))
    except Exception:
        return pickled((RuntimeError(f"{type(error).__name__}: {error}"), trace))
    return data


def _answer(job: bytes, parent: IO[bytes]) -> tuple[Kind, bytes]:
    try:
        function, arguments = pickle.loads(job)
    except Exception as error:
        return Kind.ERROR, _failure(unsendable(error))
    write(parent, Kind.STARTED)
    try:
        return Kind.RESULT, pickled(function(*arguments))
    except SystemExit:
        raise  # it ends the worker, and must not end the parent
    except BaseException as error:
        return Kind.ERROR, _failure(error)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the standard streams for the parent. A job reads nothing, and prints to stderr."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


def serve() -> None:
    """Run jobs until the parent closes the pipe."""
    global _parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    make_room()
    jobs, _parent = _take_pipes()
    followed = list(sys.path)
    with suppress(BrokenPipeError):
        _parent.write(GREETING)
        for kind, data in read(jobs):
            if kind == Kind.JOB:
                write(_parent, *_answer(data, _parent))
                continue
            folder, path = pickle.loads(data)
            with suppress(OSError):
                os.chdir(folder)
            if path != followed:  # otherwise what jobs have added stays
                sys.path[:] = followed = path
