"""A time limit on one attempt, so that the next one still gets its turn."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any
from weakref import WeakSet

_RETRY, _AGAIN = 0.001, 0.1


class _OutOfTime(BaseException):
    """No handler of ordinary errors, here or in SymPy, may catch it."""


def _quietly(lost: Any, usual: Callable[[Any], object] = sys.unraisablehook) -> None:
    if lost.exc_type is not _OutOfTime:
        usual(lost)


sys.unraisablehook = _quietly


class _Open(threading.local):
    """The limits that a thread is inside."""

    def __init__(self) -> None:
        self.limits: WeakSet[_Limit] = WeakSet()

    def ends_by(self, moment: float) -> bool:
        return any(limit.deadline <= moment for limit in self.limits)


_OPEN = _Open()


class _Limit:
    def __init__(self, seconds: float) -> None:
        self._seconds = min(seconds, threading.TIMEOUT_MAX)
        self._left = threading.Event()
        self._watcher: threading.Thread | None = None

    def __enter__(self) -> None:
        self.deadline = time.monotonic() + self._seconds
        is_first = not _OPEN.ends_by(self.deadline)
        _OPEN.limits.add(self)
        if is_first:  # otherwise an outer limit ends this block too
            thread = threading.get_ident()
            self._watcher = threading.Thread(target=self._watch, args=[thread], daemon=True)
            self._watcher.start()

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        try:
            _OPEN.limits.discard(self)
            self._left.set()
            if self._watcher:
                self._watcher.join()
        except _OutOfTime:  # it was on its way as the block ended
            _OPEN.limits.discard(self)
            if _OPEN.ends_by(time.monotonic()):
                raise
        while isinstance(error, SystemError):  # which is how it comes out of a callback from C
            error = error.__cause__
        return isinstance(error, _OutOfTime) and not _OPEN.ends_by(time.monotonic())

    def _watch(self, thread: int) -> None:
        while not self._left.wait(max(self.deadline - time.monotonic(), _RETRY)):
            if time.monotonic() >= self.deadline and not _is_at_an_edge(thread):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(_OutOfTime)
                )
                # If it lands in a finaliser it is lost, and is then sent again.
                self._left.wait(_AGAIN)


def _is_at_an_edge(thread: int) -> bool:
    """Whether a thread is entering or leaving a limit, where no block would catch an exception."""
    edges = _Limit.__enter__.__code__, _Limit.__exit__.__code__
    stack = traceback.walk_stack(sys._current_frames().get(thread))
    return any(frame.f_code in edges for frame, _ in stack)


def at_most(seconds: float) -> AbstractContextManager[None, bool]:
    """Leave a block silently after a time, in any thread. Limits may be nested.

    Only Python code is interrupted. One long call into C is for a worker's own limit to stop.

    >>> with at_most(0.01):
    ...     while True:
    ...         pass
    """
    return _Limit(seconds)
