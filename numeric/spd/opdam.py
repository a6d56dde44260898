"""The spherical function of any size, from the differential equation of Opdam's function G.

Let y(t) = I + t·diag(c), and let G_w(t) be G at the eigenvalues of y(t) in the order w. Cherednik's
operators have G as an eigenfunction, which along this path says, with (ij) a transposition,

    t G′ = Σⱼ [κⱼ cⱼt G − ½ Σ_{i<j} (G − (ij)G)] / (1 + cⱼt),    G(0) = 1,

where κⱼ = s_{m+1−j} + … + s_m. Then h_s is the mean of the m! values G_w. Nothing is divided by a
difference of eigenvalues, and no other solution outgrows the one at Re s, so errors stay small
beside h at Re s.
"""

from functools import cache
from itertools import permutations

import numpy as np
from beltrami.numeric.machine.batch import Array, compiled, in_place
from beltrami.numeric.machine.lanes import (
    WIDTH,
    exponent,
    fma,
    if_less,
    larger,
    load,
    mantissa,
    root,
    store,
    total_of,
)
from beltrami.numeric.machine.twofold import Number
from beltrami.numeric.machine.waves import Complex, get_complex, norm, plus, put_complex, times

Group = tuple[Array, Array, Array]
TERMS = 64
# A step goes this share of the way to the singular point t = 0, and turns G by so many radians.
REACH, TURN = 0.4, 4.0


@cache
def symmetric_group(m: int) -> Group:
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


@in_place
def _step(
    work: Array, c: Array, t: Number, h: Number, first: bool, floor: float, group: Group
) -> None:
    """Advance G from t to t + h by its Taylor series, whose terms follow from the two before.

    `work` holds κ, and for each order: G, its last two terms, the term of t G′ and its m parts.
    """
    orders, swaps, resolvents = group
    size, m = orders.shape
    g, term, before, slope, parts = m, m + size, m + 2 * size, m + 3 * size, m + 4 * size
    zero, busy = Complex(0 * t, 0 * t), 0 * t + 1
    for k in range(m):
        store(c, (m + k) * WIDTH, 1 / fma(load(c, k * WIDTH), t, 1.0))
    work[before:] = 0
    for w in range(size):
        put_complex(work, term + w, 0, get_complex(work, g + w, 0))
    for n in range(TERMS):
        # At t = 0 the equation fixes a term only implicitly, so it is first tried as zero.
        for trial in range(1 if first and n else 0, -1, -1):
            for w in range(size):
                this = get_complex(work, term + w, 0)
                along, total = plus(times(t, this), get_complex(work, before + w, 0), h), zero
                for j in range(m):
                    k, jump = orders[w, j], times(-0.5 * j, this)
                    for i in range(j):
                        jump = plus(jump, get_complex(work, term + swaps[w, j, i], 0), 0.5)
                    drift = plus(
                        get_complex(work, j, 0) * along, get_complex(work, parts + w * m + j, 0), -h
                    )
                    part = times(load(c, (m + k) * WIDTH), plus(jump, drift, load(c, k * WIDTH)))
                    total = plus(total, part, 1.0)
                    if not trial:
                        put_complex(work, parts + w * m + j, 0, part)
                put_complex(work, slope + w, 0, total)
            for w in range(size * trial):
                total = zero
                for v in range(size):
                    total = plus(total, get_complex(work, slope + v, 0), resolvents[n - 1, w, v])
                put_complex(work, term + w, 0, total)
        squares, ratio = 0 * t, 0 * t if first else h / (t * (n + 1))
        for w in range(size):
            this = get_complex(work, term + w, 0)
            put_complex(work, g + w, 0, plus(get_complex(work, g + w, 0), this, busy * min(n, 1)))
            put_complex(work, before + w, 0, this)
            put_complex(
                work, term + w, 0, times(ratio, plus(get_complex(work, slope + w, 0), this, -n))
            )
            squares += norm(this)
        # A lane that has converged takes no more terms, so its value does not depend on the others.
        busy = if_less(floor**2, squares, busy, 0.0) if n > 2 else busy
        if not total_of(busy):
            break


@compiled
def opdam_mean(kappa: Array, c: Array, floor: float, group: Group) -> Array:
    """h_s(I + diag c) for c ≥ 0, in each lane: a real and an imaginary part, and a binary exponent.

    The shapes are (m, 2, WIDTH) and (m, WIDTH), and series are cut where their terms reach `floor`.
    """
    size, m = group[0].shape
    work = np.zeros((m + (4 + m) * size, 2, WIDTH))
    shifts = np.zeros((2 * m, WIDTH))
    out = np.empty((3, WIDTH))
    for k in range(m * WIDTH):
        j, n = divmod(k, WIDTH)
        work[j, 0, n], work[j, 1, n], shifts[j, n] = kappa[j, 0, n], kappa[j, 1, n], c[j, n]
    t = power = widest = speed = load(shifts, m * WIDTH)
    for j in range(m):
        widest = larger(widest, load(c, j * WIDTH))
        speed = larger(speed, root(norm(get_complex(kappa, j, 0))))
    for w in range(size):
        put_complex(work, m + w, 0, Complex(t + 1, t))
    first = True
    while total_of(1 - t) > 0:
        rate = 0 * t
        for j in range(m):
            rate += load(c, j * WIDTH) / fma(load(c, j * WIDTH), t, 1.0)
        # With Σκ = 0, the phase moves no faster than speed·rate/2.
        h = 1 / larger(widest / REACH if first else 1 / (REACH * t), speed * rate / (2 * TURN))
        end = if_less(t + h, 1.0, t + h, 1.0)
        _step(work, shifts, t, end - t, first, floor, group)
        squares = 0 * t
        for w in range(size):
            squares += norm(get_complex(work, m + w, 0))
        length = root(squares)
        for w in range(size):
            put_complex(
                work, m + w, 0, times(mantissa(length) / length, get_complex(work, m + w, 0))
            )
        t, power, first = end, power + exponent(length), False
    mean = Complex(0 * t, 0 * t)
    for w in range(size):
        mean = plus(mean, get_complex(work, m + w, 0), 1 / size)
    store(out, 0, mean.real)
    store(out, WIDTH, mean.imag)
    store(out, 2 * WIDTH, power)
    return out
