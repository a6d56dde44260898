"""Timing, the table, and GSL in a C loop."""

import ctypes
import subprocess
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

GSL_LOOP = """
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_legendre.h>
void loop(long n, const double *t, const double *x, double *out) {
    gsl_set_error_handler_off();
    for (long i = 0; i < n; i++) out[i] = gsl_sf_conicalP_0(t[i], x[i]);
}
"""


@cache
def _gsl():
    with TemporaryDirectory() as folder:
        library = Path(folder, "loop.so")
        command = ["cc", "-O2", "-shared", "-fPIC", "-xc", "-", "-lgsl", "-lm", "-o", library]
        subprocess.run(command, input=GSL_LOOP, text=True, check=True)
        loop = ctypes.CDLL(library).loop
    loop.argtypes = [ctypes.c_long, *[np.ctypeslib.ndpointer(float, flags="C")] * 3]
    return loop


def gsl_conical(t, x):
    t, x = map(np.ascontiguousarray, np.broadcast_arrays(t, x))
    out = np.empty(t.shape)
    _gsl()(out.size, t, x, out)
    return out


def timed(*calls, seconds=1.0):
    """The least time of each call and its result. They take turns, so that drift hits all alike."""
    best, results, start = [np.inf] * len(calls), [None] * len(calls), time.perf_counter()
    rounds = 0
    while rounds < 2 or time.perf_counter() - start < seconds:
        rounds += 1
        for k, call in enumerate(calls):
            if rounds == 1 or best[k] < 20:
                before = time.perf_counter()
                results[k] = call()
                best[k] = min(best[k], time.perf_counter() - before)
    return best, results


def duration(seconds):
    unit, size = next(
        x for x in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)) if seconds >= x[1]
    )
    return f"{seconds / (size or 1e-9):.3g} {unit}"


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
