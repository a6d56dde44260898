"""Positive definite matrices: their checks and their triangular factors."""

import math

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, compiled, kernel, run
from beltrami.numeric.machine.inputs import numbers, require
from beltrami.numeric.machine.twofold import get, put, two_sum
from numpy.typing import ArrayLike

from beltrami import errors

ASYMMETRY = errors.ASYMMETRY
# A pivot this far below its diagonal entry is lost in twofold rounding.
SINGULAR = 1e-26


@kernel
def _first_asymmetry(y: Array) -> int:
    m = y.shape[1]
    for n in range(len(y)):
        for i in range(m):
            for j in range(i + 1, m):
                if y[n, i, j] != y[n, j, i]:
                    scale = math.sqrt(abs(y[n, i, i])) * math.sqrt(abs(y[n, j, j]))
                    if abs(y[n, i, j] - y[n, j, i]) > ASYMMETRY * scale:
                        return int((n * m + i) * m + j)
    return -1


def symmetric(name: str, value: ArrayLike) -> Argument:
    """Real symmetric matrices. Whether they are definite shows when they are factored."""
    y = numbers(name, value, float, axes=2)
    errors.require_order(name, y.size, least=1)
    bad = _first_asymmetry(y.rows)
    if bad >= 0:
        index = np.unravel_index(bad, y.array.shape)
        raise errors.refusal(name, errors.SYMMETRIC, [int(k) for k in index], y.array[index])
    return y


def spectral(name: str, value: ArrayLike) -> Argument:
    """Vectors s of complex exponents."""
    s = numbers(name, value, complex, axes=1)
    errors.require_order(name, s.size, least=1)
    return s


@compiled
def factor(y: Array, ldl: Array) -> bool:
    """y = L D L′ with unit lower triangular L, or False if y is not positive definite.

    Entry i·m + j of `ldl` holds L below the diagonal, D on it and D L′ above it.
    """
    m = len(y)
    for i in range(m):
        for j in range(i + 1):
            entry = two_sum(y[i, j] / 2, y[j, i] / 2)
            for k in range(j):
                entry -= get(ldl, k * m + i) * get(ldl, j * m + k)
            put(ldl, j * m + i, entry)
            if j < i:
                put(ldl, i * m + j, entry / get(ldl, j * m + j))
            elif not entry.hi > SINGULAR * abs(y[i, i]):
                return False
    return True


@kernel
def _definite(out: Array, at: Array, y: Array) -> None:
    ldl = np.empty((y.shape[1] ** 2, 2))
    for n in range(len(out)):
        out[n] = factor(y[at[0, n]], ldl)


def require_definite(out: Array, *matrices: Argument) -> None:
    """Name the first matrix that is not positive definite, if a kernel marked one with NaN."""
    if np.isnan(out).any():
        for y in matrices:
            require(run(_definite, y, dtype=bool), y.name, errors.DEFINITE)
