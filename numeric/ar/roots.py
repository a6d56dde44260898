"""Roots in the unit disc, and the factors 1 − ξη̄ that every AR formula is made of."""

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, compiled, kernel
from beltrami.numeric.machine.elementary import LOG_2, log, split
from beltrami.numeric.machine.inputs import numbers
from beltrami.numeric.machine.twofold import (
    Number,
    abs2,
    cartesian,
    exact,
    real,
    two_product,
    two_sum,
)
from numpy.typing import ArrayLike

from beltrami import errors


@compiled
def gap(xi: complex, eta: complex) -> Number:
    """1 − ξη̄, to full relative accuracy however near the circle the two lie."""
    p, q = two_product(xi.real, eta.real), two_product(xi.imag, eta.imag)
    x = two_sum(1.0, -p.hi) - q.hi - two_sum(p.lo, q.lo)
    return cartesian(x, two_product(xi.real, eta.imag) - two_product(xi.imag, eta.real))


@kernel
def _first_outside(roots: Array) -> int:
    for k in range(len(roots)):
        size = roots[k].real ** 2 + roots[k].imag ** 2
        if size > 0.99 and not (size < 2 and gap(roots[k], roots[k]).hi.real > 0):
            return k
    return -1


def in_disc(name: str, value: ArrayLike) -> Argument:
    """Vectors of roots, each strictly inside the unit circle."""
    roots = numbers(name, value, complex, axes=1)
    errors.require_order(name, roots.size)
    bad = _first_outside(roots.rows.reshape(-1))
    if bad >= 0:
        index = np.unravel_index(bad, roots.array.shape)
        shown = roots.array[index] if roots.is_complex else roots.array[index].real
        raise errors.refusal(name, errors.IN_DISC, [int(k) for k in index], shown)
    return roots


@compiled
def log_gaps(xi: Array) -> Number:
    """log φ = log ∏ᵢⱼ (1 − ξᵢξ̄ⱼ), with the binary exponent carried apart."""
    product, exponent = exact(1.0), 0
    for i in range(len(xi)):
        for j in range(i + 1):
            factor = gap(xi[i], xi[j])
            product *= abs2(factor) if j < i else real(factor)
            if not 1e-100 < product.hi < 1e100:
                product, shift = split(product)
                exponent += shift
    return log(product) + LOG_2 * float(exponent)
