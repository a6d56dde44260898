"""Roots in the unit disc, and the factors 1 − ξη̄ that every AR formula is made of."""

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, compiled, kernel
from beltrami.numeric.machine.elementary import LOG_2, log, split
from beltrami.numeric.machine.inputs import require_each, shaped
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

NO_ZEROS = Argument("zeros", np.zeros((1, 0), complex), (), complex)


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
        if not size <= 0.99 and not (size < 2 and gap(roots[k], roots[k]).hi.real > 0):
            return k
    return -1


def in_disc(name: str, value: ArrayLike) -> Argument:
    """Vectors of roots, each strictly inside the unit circle."""
    roots = shaped(name, value, complex, axes=1)
    errors.require_order(name, roots.size)
    for start, rows in roots.blocks():
        if (bad := _first_outside(rows.reshape(-1))) >= 0:
            require_each(np.isfinite, name, errors.FINITE, roots.array)
            index = np.unravel_index(start * roots.size + bad, roots.array.shape)
            raise errors.refusal(name, errors.IN_DISC, [int(k) for k in index], roots.array[index])
    return roots


def inside(z: Array) -> Array:
    """Points of the closed disc, with those that rounding has put on the circle moved in."""
    edge = 1 - 2.0**-51
    return np.asarray(z * (edge / np.maximum(np.abs(z), edge)))


@compiled
def log_gaps(xi: Array) -> Number:
    """log φ = log ∏ᵢⱼ (1 − ξᵢξ̄ⱼ), with the binary exponent carried apart."""
    product, exponent = exact(1.0), 0.0
    for i in range(len(xi)):
        for j in range(i + 1):
            factor = gap(xi[i], xi[j])
            product *= abs2(factor) if j < i else real(factor)
            if not 1e-100 < product.hi < 1e100:
                product, shift = split(product)
                exponent += shift
    return log(product) + LOG_2 * exponent
