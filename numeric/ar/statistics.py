"""The sufficient statistics Dⱼₖ = Σ z(t + j) conj z(t + k), over t from 1 to N − j − k.

For N ≥ p the likelihood's exponent is z*Σ⁻¹z = Σⱼₖ āⱼaₖDⱼₖ, with a₀ = 1. A sum whose end lies
before its start counts backwards.
"""

import numpy as np
from beltrami.numeric.machine.batch import Array, compiled
from beltrami.numeric.machine.lanes import WIDTH, load
from beltrami.numeric.machine.twofold import (
    Number,
    Twofold,
    abs2,
    cartesian,
    conj,
    exact,
    get,
    imag,
    put,
    put_lanes,
    real,
    two_product,
)


@compiled
def _lagged(x: Array, shift: int, work: Array) -> tuple[Number, Number]:
    """Σ x[k + shift]·x[k] over the even k, and over the odd k."""
    count = max(len(x) - shift, 0)
    whole, even, odd = count - count % WIDTH, exact(0.0), exact(0.0)
    if whole:
        total = two_product(load(x, shift), load(x, 0))
        for k in range(WIDTH, whole, WIDTH):
            total += two_product(load(x, k + shift), load(x, k))
        put_lanes(work, 0, total)
        for k in range(0, WIDTH, 2):
            even += Twofold(work[0, 0, k], work[0, 1, k])
            odd += Twofold(work[0, 0, k + 1], work[0, 1, k + 1])
    for k in range(whole, count):
        even, odd = odd, even + two_product(x[k + shift], x[k])
    return (odd, even) if count % 2 else (even, odd)


@compiled
def lag_products(z: Array, d: Array) -> None:
    """Write Dⱼₖ as twofold entry j(p + 1) + k of `d`."""
    size, last = int(np.sqrt(len(d))), len(z) - 1
    x, work, minus = z.view(np.float64), np.empty((1, 2, WIDTH)), exact(0.0)
    for lag in range(size):
        # Real and imaginary parts alternate in x.
        first, second = _lagged(x, 2 * lag, work)
        plus, following = _lagged(x, 2 * lag + 1, work)
        total = cartesian(first + second, plus - minus if lag else exact(0.0))
        minus = following
        for k in range(size - lag):
            put(d, (k + lag) * size + k, total)
            put(d, k * size + k + lag, conj(total))
            if k + lag + 1 < size:
                total -= exact(z[k + lag]) * z[k].conjugate()
                total -= exact(z[last - k]) * z[last - k - lag].conjugate()


@compiled
def quadratic_form(d: Array, a: Array) -> Number:
    """Σⱼₖ āⱼaₖDⱼₖ, from twofold numbers."""
    total = exact(0.0)
    for j in range(len(a)):
        below = exact(0j)
        for k in range(j):
            below += get(a, k) * get(d, j * len(a) + k)
        total += abs2(get(a, j)) * real(get(d, j * (len(a) + 1)))
        total += (real(get(a, j)) * real(below) + imag(get(a, j)) * imag(below)) * 2.0
    return total
