"""Turning what users pass into checked arrays, and refusing what is not a number."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import OVERFLOW, Argument, Array
from numpy.typing import ArrayLike

from beltrami import errors

_SHAPES = {1: "a vector", 2: "a square matrix"}


def require(holds: Any, name: str, rule: str, values: Array | None = None) -> None:
    """Refuse the first entry at which the boolean array `holds` is false."""
    if not holds.all():
        index = np.unravel_index(np.argmin(holds), np.shape(holds))
        value = None if values is None else values[index]
        raise errors.refusal(name, rule, [int(k) for k in index], value)


def numbers(name: str, value: ArrayLike, dtype: type, axes: int = 0) -> Argument:
    """Finite numbers whose last `axes` axes form one point. A scalar is a point of size 1."""
    array = _numeric(name, value)
    is_complex = array.dtype.kind == "c"
    require(np.isfinite(array), name, errors.FINITE, array)
    if is_complex and dtype is float:
        require(array.imag == 0, name, errors.REAL, array)
        array = array.real
    if array.ndim == 0:
        array = array.reshape((1,) * axes)
    if array.ndim < axes or (axes == 2 and array.shape[-1] != array.shape[-2]):
        raise errors.refusal(name, f"has shape {array.shape}, and must end in {_SHAPES[axes]}")
    batch, core = array.shape[: array.ndim - axes], array.shape[array.ndim - axes :]
    # One memory layout, so that each kernel is compiled once.
    array = array.astype(dtype, order="C", copy=not array.flags.writeable)
    return Argument(name, array.reshape(math.prod(batch), *core), batch, is_complex)


def _numeric(name: str, value: ArrayLike) -> Array:
    if isinstance(value, np.ma.MaskedArray):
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


def finish(out: Array, name: str, *, real: bool = False) -> Any:
    """The result as users get it: a scalar for one point, and never an overflow."""
    require(np.isfinite(out), name, OVERFLOW)
    return (out.real.copy() if real else out)[()]
