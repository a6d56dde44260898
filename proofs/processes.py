"""How worker processes are started."""

import multiprocessing
import os
from typing import Any

# A forked worker can be handed a lambda or an unevaluated formula, which pickling would not keep.
CONTEXT: Any = multiprocessing.get_context(
    "fork" if "fork" in multiprocessing.get_all_start_methods() else None
)
WORKERS = min(os.cpu_count() or 1, 8)
