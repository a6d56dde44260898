"""How worker processes are started."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

# A forked worker can be handed a lambda or an unevaluated formula, which pickling would not keep.
CONTEXT: Any = multiprocessing.get_context(
    "fork" if "fork" in multiprocessing.get_all_start_methods() else None
)
WORKERS = min(os.cpu_count() or 1, 8)


@contextmanager
def worker_pool() -> Iterator[ProcessPoolExecutor]:
    """Workers that leave Ctrl-C to their parent, and drop what has not begun when it stops."""
    pool = ProcessPoolExecutor(WORKERS, CONTEXT, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
