"""The working precision of ball arithmetic, which python-flint keeps in one global."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import flint

_LOCK = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Hold the precision against other threads, and restore it afterwards."""
    with _LOCK, flint.ctx.workprec(bits):
        yield
