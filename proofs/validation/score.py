"""The error measure: |got − ref| / (eps · (|ref| + Σ|xᵢ ∂f/∂xᵢ| + amplitude)).

A score of 1 is what rounding the inputs and the result to doubles may cost by itself, so correct
code scores low also where the function is ill-conditioned or passes through zero.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import Point, Quantity
from beltrami.proofs.validation.targets import Fault

from beltrami.errors import BeltramiError

EPS = float(np.finfo(float).eps)
# Three digits more than rounding must cost. Sound textbook formulas stay well below it.
LIMIT = 1000.0
# Towards zero, and less than the distance from any regime to the edge of its domain.
STEP = 2.0**-46


def _nudges(x: Any, axes: int) -> Any:
    """Copies of an argument, each with one real number in it moved by STEP of itself."""
    if not axes and not np.iscomplexobj(x):
        return x[None] * (1 - STEP)
    basis = np.eye(x.size).reshape(-1, *x.shape)
    if axes == 2:  # the two halves of a symmetric matrix move together
        basis = np.maximum(basis, basis.mT)[np.triu(np.ones(x.shape, bool)).ravel()]
    moves = np.concatenate([basis * x.real, basis * 1j * x.imag])
    return x - STEP * (moves if np.iscomplexobj(x) else moves.real)


def sensitivity(entry: Quantity, point: Point) -> Any:
    """Σ|xᵢ ∂f/∂xᵢ| over all real inputs, by differences. One or two digits are enough."""
    total: Any = 0.0
    value = None
    for k, (argument, x) in enumerate(zip(entry.arguments, point, strict=False)):
        if argument.kind in ("real", "complex") and np.size(x):
            try:
                moved = entry.fast(
                    *point[:k], _nudges(np.asarray(x), argument.axes), *point[k + 1 :]
                )
                value = entry.fast(*point) if value is None else value
                total += np.abs(moved - value).sum(axis=0) / STEP
            except BeltramiError:
                continue  # no allowance is made for an input that cannot be moved
    return total


@dataclass(frozen=True)
class Case:
    """One point. `error` and `envelope` are relative to the value, or a larger amplitude."""

    point: Point
    got: Any
    expected: Any
    score: float
    error: float = math.inf
    envelope: float = math.nan

    @property
    def passed(self) -> bool:
        return self.score <= LIMIT

    @property
    def digits(self) -> float:
        """How many digits are right, up to the 16 of a double."""
        return min(16.0, max(0.0, -math.log10(self.error + 1e-300)))


@dataclass(frozen=True)
class Precision:
    """The unit roundoff that the code claims, and that of inputs that a table has rounded."""

    eps: float = EPS
    inputs: float = 0.0


def tolerance(entry: Quantity, point: Point, expected: Any) -> float:
    """The largest error that passes in doubles, for the entry of the result where it is largest."""
    if not np.isfinite(expected).all():
        return 0.0
    size = np.abs(expected) + sensitivity(entry, point) + entry.amplitude(*point)
    return float(LIMIT * EPS * np.max(size))


def judge(
    entry: Quantity, point: Point, got: Any, precision: Precision, printing: float = 0.0
) -> Case:
    """Score an array or a fault. `printing` is how far rounding for a table may have moved it.

    >>> from beltrami.proofs.catalogue import quantity
    >>> got = np.array(-1 - 30 * EPS)
    >>> round(judge(quantity("helgason_eigenvalue"), ([1.0],), got, Precision()).score)
    10
    """
    expected = entry.expected(point)
    if not isinstance(got, Fault) and got.shape != expected.shape:
        single = got.size == expected.size == 1
        got = (
            got.reshape(expected.shape)
            if single
            else Fault(f"it gave shape {got.shape}, for {expected.shape}")
        )
    if isinstance(got, Fault):
        return Case(point, got, expected, math.inf)
    if np.array_equal(got, expected):
        return Case(point, got, expected, 0.0, 0.0)
    if not (np.isfinite(got).all() and np.isfinite(expected).all()):
        return Case(point, got, expected, math.inf)
    amplitude, moved = entry.amplitude(*point), sensitivity(entry, point)
    with np.errstate(over="ignore"):
        unit = np.maximum(precision.eps * (np.abs(expected) + moved + amplitude), 5e-324)
        error, size = np.abs(got - expected), np.maximum(np.abs(expected), max(amplitude, 5e-324))
        score = np.maximum(error - printing - precision.inputs * moved, 0) / unit
        return Case(
            point, got, expected, *(float(np.max(x)) for x in (score, error / size, unit / size))
        )
