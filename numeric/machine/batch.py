"""Compiling a kernel, and running it over broadcast batches of points."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import DTypeLike, NDArray

from beltrami.errors import BeltramiError

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

BLOCK = 1 << 15
OVERFLOW = "is beyond the range of doubles; beltrami.numeric.reference can compute it"


def compiled(function: F) -> F:
    """Compile a helper of kernels on first use. It is cached as part of each kernel."""
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(**options)(function))


def kernel(function: F) -> F:
    """Compile on first use a function that Python calls, and cache it on disk."""
    options = {"error_model": "numpy", "cache": True, "nogil": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(**options)(function))


class Argument(NamedTuple):
    """A checked argument: its points in one row each, and the batch shape that they came in."""

    name: str
    rows: Array
    batch: tuple[int, ...]
    is_complex: bool = False

    @property
    def size(self) -> int:
        return int(self.rows.shape[-1])

    @property
    def array(self) -> Array:
        return self.rows.reshape(self.batch + self.rows.shape[1:])


def run(
    function: Callable[..., None],
    *arguments: Argument,
    dtype: DTypeLike = float,
    core: tuple[int, ...] = (),
    options: tuple[object, ...] = (),
) -> Array:
    """Call `function(out, at, *rows, *options)` on blocks of the broadcast batch.

    Point n of a block reads row `at[k, n]` of argument k, so broadcasting copies no data.
    """
    batch = _broadcast(arguments)
    count = math.prod(batch)
    out = np.empty((count, *core), dtype)
    rows = [argument.rows for argument in arguments]

    def block(start: int) -> None:
        stop = min(start + BLOCK, count)
        at = np.zeros((len(arguments), stop - start), np.intp)
        for k, argument in enumerate(arguments):
            if len(argument.rows) > 1:
                at[k] = _row_numbers(argument.batch, batch, start, stop)
        function(out[start:stop], at, *rows, *options)

    if count > BLOCK:
        with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
            list(pool.map(block, range(0, count, BLOCK)))
    else:
        block(0)
    return out.reshape(batch + core)


def _broadcast(arguments: tuple[Argument, ...]) -> tuple[int, ...]:
    shapes = {argument.batch for argument in arguments}
    try:
        return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        found = ", ".join(f"{argument.name} {argument.batch}" for argument in arguments)
        raise BeltramiError(f"the batch shapes do not broadcast: {found}") from None


def _row_numbers(own: tuple[int, ...], batch: tuple[int, ...], start: int, stop: int) -> Array:
    points = np.arange(start, stop)
    if own == batch:
        return points
    index = np.unravel_index(points, batch)[len(batch) - len(own) :]
    return np.asarray(np.ravel_multi_index(index, own, mode="clip"))
