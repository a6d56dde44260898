"""A time limit on one attempt, so that the next one still gets its turn."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class _OutOfTime(BaseException):
    """No handler of ordinary errors, here or in SymPy, may catch it."""


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Leave a block after a time, where the system has timers. The runner's limit stands anyway."""

    def stop(*_: object) -> None:
        raise _OutOfTime

    if not hasattr(signal, "setitimer"):
        yield
        return
    # A limit inside another must not outlast it, nor cancel it.
    outer, start = signal.getitimer(signal.ITIMER_REAL)[0], time.monotonic()
    previous = signal.signal(signal.SIGALRM, stop)
    with suppress(_OutOfTime):
        try:
            signal.setitimer(signal.ITIMER_REAL, min(seconds, outer or seconds))
            yield
        finally:
            signal.setitimer(
                signal.ITIMER_REAL, outer and max(outer - time.monotonic() + start, 1e-3)
            )
            signal.signal(signal.SIGALRM, previous)
