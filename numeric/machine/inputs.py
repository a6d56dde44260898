"""Turning what users pass into checked arrays, and refusing what is not a number."""

import cmath
import math
from collections.abc import Callable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from beltrami.numeric.machine.batch import BLOCK_NUMBERS, OVERFLOW, Argument, Array
from numpy.typing import ArrayLike

from beltrami import errors

Size = int | tuple[int, ...]
MAX_DRAWN = 10**8
_SHAPES = {1: "a vector", 2: "a square matrix"}


class Estimate(NamedTuple):
    value: Any
    standard_error: Any


def require(holds: Any, name: str, rule: str, values: Array | None = None) -> None:
    """Refuse the first entry at which the boolean array `holds` is false."""
    if np.count_nonzero(holds) < holds.size:
        index = np.unravel_index(np.argmin(holds), np.shape(holds))
        value = None if values is None else values[index]
        raise errors.refusal(name, rule, [int(k) for k in index], value)


def require_each(test: Callable[[Any], Any], name: str, rule: str, values: Array) -> None:
    """Refuse the first entry that fails a test, without a mask as large as a large array."""
    if values.ndim == 0:
        parts = [] if test(values.item()) else [values]
    elif values.size <= BLOCK_NUMBERS:
        parts = [values]
    else:
        parts = np.array_split(values, min(len(values), values.size // BLOCK_NUMBERS))
    for part in parts:
        if np.count_nonzero(test(part)) < part.size:
            require(test(values), name, rule, values)


def shaped(name: str, value: ArrayLike, dtype: type, axes: int = 0) -> Argument:
    """Numbers whose last `axes` axes form one point. A scalar is a point of size 1."""
    array = _numeric(name, value)
    if dtype is float and array.dtype.kind == "c":
        require_each(np.isfinite, name, errors.FINITE, array)
        require_each(lambda z: z.imag == 0, name, errors.REAL, array)
        array = array.real
    if array.ndim == 0:
        array = array.reshape((1,) * axes)
    if array.ndim < axes or (axes == 2 and array.shape[-1] != array.shape[-2]):
        raise errors.refusal(name, f"has shape {array.shape}, and must end in {_SHAPES[axes]}")
    batch, core = array.shape[: array.ndim - axes], array.shape[array.ndim - axes :]
    return Argument(name, array.reshape(math.prod(batch), *core), batch, dtype)


def numbers(name: str, value: ArrayLike, dtype: type, axes: int = 0) -> Argument:
    """As `shaped`, and all finite."""
    argument = shaped(name, value, dtype, axes)
    if not all_finite(argument.rows):
        require_each(np.isfinite, name, errors.FINITE, argument.array)
    return argument


def number(
    name: str, value: Any, rule: str = "", holds: Callable[[float], bool] | None = None
) -> float:
    """One finite real number, which obeys a rule."""
    argument = numbers(name, value, float)
    if argument.batch:
        raise errors.refusal(name, "must be one number")
    if holds and not holds(float(argument.rows[0])):
        raise errors.refusal(name, rule, (), value)
    return float(argument.rows[0])


def whole(name: str, value: Any, least: int, most: int) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise errors.refusal(name, f"must be an integer from {least} to {most:,}", (), value)
    return int(value)


def sample_shape(rng: Any, size: Size, each: int) -> tuple[int, ...]:
    """The batch shape of random draws that have `each` numbers."""
    if not isinstance(rng, np.random.Generator):
        raise errors.refusal("rng", "must be a Generator, such as numpy.random.default_rng(0)")
    sizes = size if isinstance(size, tuple | list) else [size]
    shape = tuple(whole("size", n, 0, MAX_DRAWN) for n in sizes)
    if math.prod(shape) * each > MAX_DRAWN:
        raise errors.refusal("size", f"asks for more than {MAX_DRAWN:.0e} numbers")
    return shape


def _numeric(name: str, value: ArrayLike) -> Array:
    if hasattr(value, "mask") and isinstance(value, np.ma.MaskedArray):
        require(~np.ma.getmaskarray(value), name, "is masked, and " + errors.FINITE)
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O":
            array = np.real_if_close(array.astype(complex), tol=math.ulp(0))
    except (ValueError, TypeError, OverflowError):
        array = np.asarray(None)
    if array.dtype.kind not in "iufc":
        raise errors.refusal(name, "must be numbers in a rectangular array")
    return array


def all_finite(array: Array) -> bool:
    if array.size == 1:
        return cmath.isfinite(array.item())
    if array.size <= BLOCK_NUMBERS:
        return bool(np.count_nonzero(np.isfinite(array)) == array.size)
    pieces = min(len(array), array.size // BLOCK_NUMBERS + 1)
    return all(map(all_finite, np.array_split(array, pieces) if pieces > 1 else array))


def finish(out: Array, name: str, nan: tuple[str, str] | None = None) -> Any:
    """The result as users get it: a scalar for one point, and never an overflow.

    `nan` is the argument and the rule whose breach the kernel marks with NaN.
    """
    if not all_finite(out):
        if nan:
            require(~np.isnan(out), *nan)
        require(np.isfinite(out), name, OVERFLOW)
    return out[()]
