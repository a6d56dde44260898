"""Child processes that cannot outlive this one. All that differs between systems is here."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from weakref import WeakSet

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _SUSPENDED, _KILL_ON_CLOSE, _EXTENDED_LIMITS, _ALL_ACCESS = 0x4, 0x2000, 9, 0x1FFFFF
    # A group of its own gets no Ctrl-C. It starts suspended, to start nothing outside its job.
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | _SUSPENDED}
    _KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
    _KERNEL.CreateJobObjectW.restype = _KERNEL.OpenProcess.restype = wintypes.HANDLE

    class _BasicLimits(ctypes.Structure):
        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
        )

    class _Limits(ctypes.Structure):
        _fields_ = (
            ("basic", _BasicLimits),
            ("traffic", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    def _checked(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

    class _Guard:
        """A job object. Windows kills what is in it when its handle closes, as at our death."""

        def __init__(self) -> None:
            self._job = wintypes.HANDLE(_checked(_KERNEL.CreateJobObjectW(None, None)))
            limits = _Limits(_BasicLimits(flags=_KILL_ON_CLOSE))
            _checked(
                _KERNEL.SetInformationJobObject(
                    self._job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
                )
            )

        def watch(self, pid: int) -> None:
            process = wintypes.HANDLE(_checked(_KERNEL.OpenProcess(_ALL_ACCESS, False, pid)))
            try:
                _checked(_KERNEL.AssignProcessToJobObject(self._job, process))
                ctypes.WinDLL("ntdll").NtResumeProcess(process)
            finally:
                _KERNEL.CloseHandle(process)

        def kill(self) -> None:
            _KERNEL.CloseHandle(self._job)

    def after_fork(action: Callable[[], None]) -> None:
        """Windows does not fork."""

else:
    # A session of its own gets no Ctrl-C, and holds all that the child starts.
    _APART: dict[str, Any] = {"start_new_session": True}
    _WATCH = 'read group || exit; read nothing; kill -s KILL -- "-$group"'

    class _Guard:
        """A shell that kills a process group when its input ends, as it does at our death.

        Unlike a thread in the child it needs no GIL. Unlike Linux's signal on a parent's death, it
        reaches grandchildren and is not tied to the thread that started the child.
        """

        def __init__(self) -> None:
            self._group = 0
            self._shell: Any = subprocess.Popen(
                ["/bin/sh", "-c", _WATCH],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                **_APART,
            )
            _LIFELINES.add(self._shell.stdin)

        def watch(self, pid: int) -> None:
            self._group = pid
            self._shell.stdin.write(b"%d\n" % pid)

        def kill(self) -> None:
            if self._group:
                with suppress(OSError):
                    os.killpg(self._group, signal.SIGKILL)
            self._shell.kill()
            self._shell.wait()
            self._shell.stdin.close()

    def after_fork(action: Callable[[], None]) -> None:
        """Have a copy of this process do something first, should the user's program fork one."""
        os.register_at_fork(after_in_child=action)

    def _drop_lifelines() -> None:
        """A copy that held these pipes open would hide our death from the guards."""
        for pipe in _LIFELINES:
            pipe.close()

    _LIFELINES: WeakSet[Any] = WeakSet()
    after_fork(_drop_lifelines)


class Child:
    """A program that dies, with all that it started, at `kill` or when this process does.

    The options are those of `subprocess.Popen`.
    """

    def __init__(self, words: Sequence[str], **options: Any) -> None:
        self._owner, self._lock, self._killed = os.getpid(), threading.Lock(), False
        self._guard = _Guard()
        try:
            self.process: subprocess.Popen[bytes] = subprocess.Popen(words, **_APART, **options)
            self._guard.watch(self.process.pid)
        except BaseException:
            self._guard.kill()
            raise

    def kill(self) -> None:
        """Any thread may call it, any number of times. In a forked copy it does nothing."""
        if os.getpid() != self._owner:
            return
        with self._lock:
            if not self._killed:
                self._killed = True
                self._guard.kill()
            self.process.wait()


def ending(status: int) -> str:
    """How a process ended, in words.

    >>> ending(3), ending(-11)
    ('it exited with status 3', 'it was killed by SIGSEGV')
    """
    if status < 0:
        names = {known.value: known.name for known in signal.Signals}
        return f"it was killed by {names.get(-status, f'signal {-status}')}"
    if status >= 0xC0000000:  # how Windows tells of a fault
        return f"it crashed with status {status:#x}"
    return f"it exited with status {status}"
