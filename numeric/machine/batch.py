"""Compiling a kernel, and running it over broadcast batches of points."""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import DTypeLike, NDArray

from beltrami import errors
from beltrami.errors import BeltramiError

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

# A block has at most so many points, and so many numbers of any one argument.
BLOCK, BLOCK_NUMBERS = 1 << 15, 1 << 20
OVERFLOW = "is beyond the range of doubles; beltrami.numeric.reference can compute it"
_FIRST_ROWS = np.zeros((8, 1), np.intp)


def compiled(function: F, **more: Any) -> F:
    """Compile a helper of kernels on first use. It is cached as part of each kernel."""
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(**options, **more)(function))


def in_place(function: F) -> F:
    """A helper that allocates nothing, and so need not count references to its arrays."""
    return compiled(function, _nrt=False)


def inlined(function: F) -> F:
    """A helper that is `in_place`, and must not cost a call either."""
    return compiled(function, forceinline=True, _nrt=False)


@cache
def _source_hash() -> str:
    """A hash of all the source that can be compiled into a kernel."""
    numeric = Path(__file__).parent.parent
    files = [file for name in ("ar", "machine", "spd") for file in (numeric / name).rglob("*.py")]
    files = [*sorted(files), Path(errors.__file__)]  # its limits become constants of kernels
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def kernel(function: F) -> F:
    """Compile on first use a function that Python calls, and cache it on disk."""
    dispatcher = numba.njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True)(function)
    # Numba tries the package's folder, then the user's cache. With neither, it compiles each time.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
        # Numba's own stamp is of the kernel's file alone, and misses a change in a helper's.
        dispatcher._cache._cache_file._source_stamp = _source_hash()
    return cast(F, dispatcher)


def in_threads(work: Callable[[Any], Any], parts: Iterable[Any]) -> list[Any]:
    """The results of the parts, in order, from all cores."""
    parts, threads = list(parts), numba.config.NUMBA_NUM_THREADS
    if min(len(parts), threads) <= 1:
        return list(map(work, parts))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))


class Argument(NamedTuple):
    """A checked argument: its points in one row each, and the batch shape that they came in.

    The rows are the caller's own. They are converted to `dtype` a block at a time.
    """

    name: str
    rows: Array
    batch: tuple[int, ...]
    dtype: type = float

    @property
    def is_complex(self) -> bool:
        return self.rows.dtype.kind == "c"

    @property
    def size(self) -> int:
        return int(self.rows.shape[-1])

    @property
    def array(self) -> Array:
        return self.rows.reshape(self.batch + self.rows.shape[1:])

    @property
    def block(self) -> int:
        return max(1, BLOCK_NUMBERS * len(self.rows) // (self.rows.size + 1))

    def converted(self, part: Any = ...) -> Array:
        """Rows in the one memory layout that kernels are compiled for."""
        rows: Array = self.rows[part]
        return rows.astype(self.dtype, order="C", copy=not rows.flags.writeable)

    def blocks(self) -> Iterator[tuple[int, Array]]:
        step = self.block
        for start in range(0, len(self.rows), step):
            yield start, self.converted(slice(start, start + step))


def run(
    function: Callable[..., None],
    *arguments: Argument,
    dtype: DTypeLike = float,
    core: tuple[int, ...] = (),
    options: tuple[object, ...] = (),
    real: bool = False,
    block: int = BLOCK,
) -> Array:
    """Call `function(out, at, *rows, *options)` on blocks of the broadcast batch.

    Point n of a block reads row `at[k, n]` of argument k, so broadcasting copies no data. With
    `real`, only the real part is kept. A costly kernel asks for a smaller `block`.
    """
    batch = broadcast(*arguments)
    count = math.prod(batch)
    if count == 1:
        out = np.empty((1, *core), dtype)
        function(out, _FIRST_ROWS, *[argument.converted() for argument in arguments], *options)
        return (out.real.copy() if real else out).reshape(batch + core)

    out = np.empty((count, *core), float if real else dtype)
    # What fits in one block is converted once.
    small = [a.converted() if len(a.rows) <= a.block else None for a in arguments]
    block = min([block] + [a.block for a in arguments if len(a.rows) > a.block])

    def work(start: int) -> None:
        part = out[start : start + block]
        at, rows = np.empty((len(arguments), len(part)), np.intp), list(small)
        for k, argument in enumerate(arguments):
            if len(argument.rows) == count:
                at[k] = np.arange(len(part))
                rows[k] = argument.converted(slice(start, start + block))
            elif len(argument.rows) == 1:
                at[k] = 0
            else:
                own = (1,) * (len(batch) - len(argument.batch)) + argument.batch
                _row_numbers(at[k], np.array(own), np.array(batch), start)
                if rows[k] is None:
                    needed, at[k] = np.unique(at[k], return_inverse=True)
                    rows[k] = argument.converted(needed)
        result = np.empty(part.shape, dtype) if real else part
        function(result, at, *rows, *options)
        if real:
            part[...] = result.real

    in_threads(work, range(0, count, block))
    return out.reshape(batch + core)


def broadcast(*arguments: Argument) -> tuple[int, ...]:
    shapes = {argument.batch for argument in arguments}
    try:
        return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        found = ", ".join(f"{argument.name} {argument.batch}" for argument in arguments)
        raise BeltramiError(f"the batch shapes do not broadcast: {found}") from None


@kernel
def _row_numbers(at: Array, own: Array, batch: Array, start: int) -> None:
    """The rows of an argument of shape `own` at the points of `batch` from `start` on."""
    n, step = 0, int(own[-1] > 1)
    while n < len(at):
        rest, row, stride = start + n, 0, 1
        for axis in range(len(batch) - 1, -1, -1):
            row += rest % batch[axis] % own[axis] * stride
            rest, stride = rest // batch[axis], stride * own[axis]
        line = at[n : n + batch[-1] - (start + n) % batch[-1]]
        for k in range(len(line)):
            line[k] = row + k * step
        n += len(line)
