"""The error measure: |got − ref| / (eps · (|ref| + Σ|xᵢ ∂f/∂xᵢ| + amplitude)).

A score of 1 is what rounding the inputs and the result to doubles may cost by itself, so correct
code scores low also where the function is ill-conditioned or passes through zero.
"""

from typing import Any

import numpy as np
from beltrami.proofs.catalogue.quantity import Point, Quantity

from beltrami.errors import BeltramiError

EPS = float(np.finfo(float).eps)
# Towards zero, and less than the distance from any regime to the edge of its domain.
STEP = 2.0**-46


def _nudges(x: Any, axes: int) -> Any:
    """Copies of an argument, each with one real number in it moved by STEP of itself."""
    basis = np.eye(x.size).reshape(-1, *x.shape)
    if axes == 2:  # the two halves of a symmetric matrix move together
        basis = np.maximum(basis, basis.mT)[np.triu(np.ones(x.shape, bool)).ravel()]
    moves = np.concatenate([basis * x.real, basis * 1j * x.imag])
    return x - STEP * (moves if np.iscomplexobj(x) else moves.real)


def sensitivity(entry: Quantity, point: Point) -> Any:
    """Σ|xᵢ ∂f/∂xᵢ| over all real inputs, by differences. One or two digits are enough."""
    total: Any = 0.0
    for k, (argument, x) in enumerate(zip(entry.arguments, point, strict=False)):
        if argument.kind in ("real", "complex") and np.size(x):
            try:
                moved = entry.fast(
                    *point[:k], _nudges(np.asarray(x), argument.axes), *point[k + 1 :]
                )
                total += np.abs(moved - entry.fast(*point)).sum(axis=0) / STEP
            except BeltramiError:
                continue  # no allowance is made for an input that cannot be moved
    return total


def score(entry: Quantity, point: Point, got: Any, expected: Any) -> float:
    """The largest score of an entry of `got`, which has the shape of `expected`.

    >>> from beltrami.proofs.catalogue import quantity
    >>> round(score(quantity("helgason_eigenvalue"), ([1.0],), -1 - 30 * EPS, -1.0))
    10
    """
    if np.array_equal(got, expected):
        return 0.0
    if not (np.isfinite(got).all() and np.isfinite(expected).all()):
        return np.inf
    size = np.abs(expected) + sensitivity(entry, point) + entry.amplitude(*point)
    with np.errstate(over="ignore"):
        return float(np.max(np.abs(got - expected) / np.maximum(EPS * size, 5e-324)))
