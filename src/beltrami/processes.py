"""How worker processes are started."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

# A forked worker can be handed a lambda or an unevaluated formula, which pickling would not keep.
CONTEXT: Any = multiprocessing.get_context(
    "fork" if "fork" in multiprocessing.get_all_start_methods() else None
)
WORKERS = min(os.cpu_count() or 1, 8)


def make_room() -> None:
    """Raise Python's own limits above what a formula within ours can need."""
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))


def start_worker() -> None:
    """Leave Ctrl-C to the parent. There is a worker for each core, so BLAS needs no threads."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)
    make_room()


@contextmanager
def worker_pool() -> Iterator[ProcessPoolExecutor]:
    """Workers that drop what has not begun when their parent stops."""
    pool = ProcessPoolExecutor(WORKERS, CONTEXT, start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
