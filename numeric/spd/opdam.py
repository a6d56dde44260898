"""The spherical function of any size, from the differential equation of Opdam's function G.

Let y(t) = I + t·diag(c), and let G_w(t) be G at the eigenvalues of y(t) in the order w. Cherednik's
operators have G as an eigenfunction, which along this path says, with (ij) a transposition,

    t G′ = Σⱼ [κⱼ cⱼt G − ½ Σ_{i<j} (G − (ij)G)] / (1 + cⱼt),    G(0) = 1,

where κⱼ = s_{m+1−j} + … + s_m. Then h_s is the mean of the m! values G_w. Nothing is divided by a
difference of eigenvalues, and no other solution outgrows the one at Re s, so errors stay small
beside h at Re s.
"""

import math
from functools import cache
from itertools import permutations

import numpy as np
from beltrami.numeric.machine.batch import Array, compiled

TERMS = 64
# A step goes this share of the way to the singular point t = 0, and turns G by so many radians.
REACH, TURN = 0.4, 4.0


@cache
def symmetric_group(m: int) -> tuple[Array, Array, Array]:
    """The orders w; the number of w(ij) at [w, j, i]; and (n + ½ Σ (1 − (ij)))⁻¹ for each n > 0."""
    orders = list(permutations(range(m)))
    swaps, jumps = np.zeros((len(orders), m, m), np.intp), np.zeros((len(orders),) * 2)
    for w, order in enumerate(orders):
        for j in range(m):
            for i in range(j):
                other = list(order)
                other[i], other[j] = order[j], order[i]
                swaps[w, j, i] = orders.index(tuple(other))
                jumps[w, [w, swaps[w, j, i]]] += 0.5, -0.5
    shifts = np.arange(1, TERMS + 1)[:, None, None] * np.eye(len(orders))
    return np.array(orders, np.intp), swaps, np.linalg.inv(shifts + jumps)


@compiled
def _step(
    g: Array, kappa: Array, c: Array, t: float, h: float, group: tuple[Array, Array, Array]
) -> None:
    """Advance G from t to t + h by its Taylor series, whose terms follow from the two before."""
    orders, swaps, resolvents = group
    size, m = orders.shape
    # The terms of G, of the m quotients, and of their sum t G′.
    term, before, slope = g.copy(), np.zeros_like(g), np.zeros_like(g)
    quotient, inverse = np.zeros((size, m), np.complex128), 1 / (1 + c * t)
    for n in range(TERMS):
        # At t = 0 the equation fixes a term only implicitly, so it is first tried as zero.
        for attempt in range(2 if t == 0 and n else 1):
            trial = t == 0 and n > 0 and attempt == 0
            for w in range(size):
                along, total = t * term[w] + h * before[w], 0j
                for j in range(m):
                    k, jump = orders[w, j], 0j
                    for i in range(j):
                        jump += term[w] - term[swaps[w, j, i]]
                    drift = kappa[j] * along - h * quotient[w, j]
                    value = complex(
                        (c[k] * drift.real - 0.5 * jump.real) * inverse[k],
                        (c[k] * drift.imag - 0.5 * jump.imag) * inverse[k],
                    )
                    total += value
                    if not trial:
                        quotient[w, j] = value
                slope[w] = total
            for w in range(size if trial else 0):
                for v in range(size):
                    term[w] += resolvents[n - 1, w, v] * slope[v]
        largest = 0.0
        for w in range(size):
            g[w] += term[w] if n else 0
            largest += abs(term[w].real) + abs(term[w].imag)
            before[w] = term[w]
            term[w] = (slope[w] - n * term[w]) * (h / (t * (n + 1))) if t else 0j
        if largest < 1e-15 and n > 2:
            break


@compiled
def opdam_mean(kappa: Array, c: Array, group: tuple[Array, Array, Array]) -> tuple[complex, int]:
    """h_s(I + diag c) for c ≥ 0, as a mantissa and a binary exponent."""
    g, exponent = np.ones(len(group[0]), np.complex128), 0
    t, widest, speed = 0.0, c.max(), np.abs(kappa).max()
    while t < 1 and widest > 0:
        # With Σκ near 0, the phase moves no faster than this.
        rate = speed * np.sum(c / (1 + c * t)) / 2 + 1e-300
        h = min(REACH * (t if t else 1 / widest), TURN / rate, 1 - t)
        h = (t + h) - t
        _step(g, kappa, c, t, h, group)
        shift = math.frexp(np.sum(np.abs(g.real) + np.abs(g.imag)))[1]
        g *= math.ldexp(1.0, -shift)
        t, exponent = t + h, exponent + shift
    return complex(g.mean()), exponent
