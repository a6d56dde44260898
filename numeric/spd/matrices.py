"""Symmetric matrices: their checks, and their triangular factors, eight at a time."""

import math

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, compiled, in_place, inlined, kernel, run
from beltrami.numeric.machine.elementary import LOG_2, log, split
from beltrami.numeric.machine.inputs import all_finite, numbers, require, shaped
from beltrami.numeric.machine.lanes import WIDTH, collect, if_less, modulus, root
from beltrami.numeric.machine.twofold import Number, Twofold, exact, get_lanes, put_lanes, two_sum
from numpy.typing import ArrayLike

from beltrami import errors

ASYMMETRY = errors.ASYMMETRY
# A pivot this far below its diagonal entry is lost in twofold rounding.
SINGULAR = 1e-26


def square(name: str, value: ArrayLike) -> Argument:
    """Real matrices. A kernel gives NaN for a bad one, and `require_definite` then says why."""
    y = shaped(name, value, float, axes=2)
    errors.require_order(name, y.size, least=1)
    return y


def spectral(name: str, value: ArrayLike) -> Argument:
    """Vectors s of complex exponents."""
    s = numbers(name, value, complex, axes=1)
    errors.require_order(name, s.size, least=1)
    return s


def orthogonal(name: str, value: ArrayLike | None, m: int) -> Argument:
    """Matrices k of size m with k′k = I. None is the identity."""
    k = numbers(name, np.eye(m) if value is None else value, float, axes=2)
    errors.require_same_size(name, k.size, "m", m)
    error = np.abs(k.array.mT @ k.array - np.eye(m)).max(axis=(-1, -2))
    require(error < 1e-10, name, "must be orthogonal")
    return k


@compiled
def workspace(m: int) -> Array:
    """Room for an m × m matrix of twofold numbers in each lane."""
    return np.empty((m * m, 2, WIDTH))


@inlined
def gather(y: Array, rows: Array, start: int, work: Array) -> None:
    """Put the symmetric parts of eight matrices in the lower triangle, with NaN for asymmetry."""
    m = y.shape[1]
    for i in range(m):
        diagonal = collect(y, rows, start, m * m, i * m + i)
        put_lanes(work, i * m + i, exact(diagonal))
        for j in range(i):
            a = collect(y, rows, start, m * m, i * m + j)
            b = collect(y, rows, start, m * m, j * m + i)
            size = root(modulus(diagonal)) * root(modulus(get_lanes(work, j * m + j).hi))
            a = if_less(ASYMMETRY * size, modulus(a - b), math.nan, a)
            put_lanes(work, i * m + j, two_sum(0.5 * a, 0.5 * b))


@inlined
def factor(symmetric: Array, m: int, ldl: Array) -> None:
    """y = L D L′ with unit lower triangular L. The last pivot is NaN unless y is positive definite.

    Entry i·m + j of `ldl` holds L below the diagonal, D on it and D L′ above it.
    """
    for j in range(m):
        for i in range(j, m):
            entry = get_lanes(symmetric, i * m + j)
            for k in range(j):
                entry -= get_lanes(ldl, k * m + i) * get_lanes(ldl, j * m + k)
            put_lanes(ldl, j * m + i, entry)
        pivot = get_lanes(ldl, j * m + j)
        least = SINGULAR * modulus(get_lanes(symmetric, j * m + j).hi)
        pivot = Twofold(if_less(least, pivot.hi, pivot.hi, math.nan), pivot.lo)
        put_lanes(ldl, j * m + j, pivot)
        for i in range(j + 1, m):
            put_lanes(ldl, i * m + j, get_lanes(ldl, j * m + i) / pivot)


@in_place
def factored(y: Array, rows: Array, start: int, symmetric: Array, ldl: Array) -> None:
    gather(y, rows, start, symmetric)
    factor(symmetric, y.shape[1], ldl)


@in_place
def log_det(ldl: Array, m: int) -> Number:
    product, exponent = split(get_lanes(ldl, 0))
    for j in range(1, m):
        mantissa, shift = split(get_lanes(ldl, j * m + j))
        product, exponent = product * mantissa, exponent + shift
    return log(product) + LOG_2 * exponent


@inlined
def lane(work: Array, k: int, n: int) -> Number:
    """Entry k in the lane of point n."""
    return Twofold(work[k, 0, n % WIDTH], work[k, 1, n % WIDTH])


@kernel
def _definite(out: Array, at: Array, y: Array) -> None:
    m = y.shape[1]
    symmetric, ldl = workspace(m), workspace(m)
    for n in range(len(out)):
        if n % WIDTH == 0:
            factored(y, at[0], n, symmetric, ldl)
        out[n] = lane(ldl, m * m - 1, n).hi > 0


def require_symmetric(y: Argument) -> None:
    array = numbers(y.name, y.array, float, axes=2).array
    size = np.sqrt(np.abs(array.diagonal(axis1=-2, axis2=-1)))
    allowed = ASYMMETRY * size[..., None] * size[..., None, :]
    require(np.abs(array / 2 - array.mT / 2) <= allowed / 2, y.name, errors.SYMMETRIC, array)


def require_definite(out: Array | None, *matrices: Argument) -> None:
    """Name the first matrix that is not positive definite, unless `out` shows that all are."""
    if out is None or not (out.size and all_finite(out)):
        for y in matrices:
            if not (definite := run(_definite, y, dtype=bool)).all():
                require_symmetric(y)
                require(definite, y.name, errors.DEFINITE)
