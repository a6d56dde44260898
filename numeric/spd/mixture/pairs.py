"""The estimator (17) as a kernel sum: the mean of K_T at each point, as each sample sees it.

K_T is tabulated at even steps of the shape and the size, and read by Lagrange's formula on eight
nodes along each axis.
"""

import math

import numpy as np
from beltrami.numeric.machine.batch import Array, in_place, in_threads, inlined, kernel
from beltrami.numeric.machine.lanes import WIDTH, fma, load, root, store, total_of
from beltrami.numeric.machine.twofold import Number
from beltrami.numeric.machine.waves import log1p_twice

# The nodes lie at −3 … 4, and column k of this matrix holds the polynomial of node k.
MARGIN = WIDTH // 2 - 1
_LAGRANGE = np.linalg.inv(np.vander(np.arange(WIDTH) - MARGIN - 0.5, increasing=True))


@inlined
def _weights(lagrange: Array, x: float) -> Number:
    """For a point at x − ½ from the middle of its cell."""
    total = load(lagrange, (WIDTH - 1) * WIDTH)
    for k in range(WIDTH - 2, -1, -1):
        total = fma(total, x, load(lagrange, k * WIDTH))
    return total


@inlined
def _largest_root(a: float, b: float) -> float:
    """Of x³ − ax² + bx − 1, whose roots are positive."""
    spread = math.sqrt(max(1 - 3 * b / a**2, 1e-30))
    cosine = (1 - 4.5 * b / a**2 + 13.5 / a**3) / spread**3
    return a / 3 * (1 + 2 * spread * math.cos(math.acos(min(max(cosine, -1.0), 1.0)) / 3))


@in_place
def _gaps(y: Array, samples: Array, out: Array) -> None:
    """Those of L⁻¹yL′⁻¹, for each sample L L′. Both come as Cholesky's factor and its inverse."""
    m, count = y.shape[1], samples.shape[3]
    if m == 2:
        for n in range(0, count, WIDTH):
            # L⁻¹ times y's factor is (p, 0; q, 1/p), and sinh²(gap/4) = ((p − 1/p)² + q²)/4.
            a = load(samples, 4 * count + n)
            b = load(samples, 6 * count + n)
            d = load(samples, 7 * count + n)
            p, q = fma(a, y[0, 0, 0], -y[0, 1, 1] * d), fma(b, y[0, 0, 0], y[0, 1, 0] * d)
            sinh2 = 0.25 * fma(p, p, q * q)
            store(out, n, 2 * log1p_twice(sinh2 + root(fma(sinh2, sinh2, sinh2))))
    for n in range(count if m == 3 else 0):
        trace = inverse_trace = 0.0
        for i in range(3):
            for j in range(i + 1):
                forward = backward = 0.0
                for k in range(j, i + 1):
                    forward += samples[1, i, k, n] * y[0, k, j]
                    backward += y[1, i, k] * samples[0, k, j, n]
                trace, inverse_trace = trace + forward**2, inverse_trace + backward**2
        top = math.log(_largest_root(trace, inverse_trace))
        bottom = math.log(_largest_root(inverse_trace, trace))
        out[0, n], out[1, n] = 2 * top - bottom, 2 * bottom - top


@kernel
def _sums(
    out: Array,
    ys: Array,
    y_places: Array,
    samples: Array,
    places: Array,
    table: Array,
    step: float,
    lagrange: Array,
) -> None:
    m, (_, width, length) = ys.shape[2], table.shape
    gaps, across, along = np.zeros((2, samples.shape[3])), np.ones(WIDTH), np.ones(WIDTH)
    for point in range(len(ys)):
        _gaps(ys[point], samples, gaps)
        first = second = 0.0
        for n in range(len(places)):
            x, a, b = y_places[point] - places[n], gaps[0, n] / step, gaps[1, n] / step
            k, i, j = int(x), int(a), int(b)
            start, total = (j * width + i) * length + k, 0 * load(across, 0)
            if m > 1:
                store(along, 0, _weights(lagrange, a - i - 0.5))
            if m > 2:
                store(across, 0, _weights(lagrange, b - j - 0.5))
            for plane in range(WIDTH if m > 2 else 1):
                line = along[0] * load(table, start + plane * width * length)
                if m > 1:
                    for row in range(1, WIDTH):
                        line = fma(
                            along[row], load(table, start + (plane * width + row) * length), line
                        )
                total = fma(across[plane], line, total)
            value = total_of(total * _weights(lagrange, x - k - 0.5))
            first, second = first + value, second + value * value
        out[point, 0], out[point, 1] = first, second


def _factors(y: Array, v: Array) -> Array:
    """Cholesky's factor at determinant 1 and its inverse, at [point, which, row, column]."""
    lower = np.linalg.cholesky((y / 2 + y.mT / 2) * np.exp(-v)[:, None, None])
    return np.stack([lower, np.tril(np.linalg.inv(lower))], axis=1)


def kernel_sums(
    y: Array,
    v: Array,
    samples: Array,
    sizes: Array,
    table: Array,
    steps: tuple[float, float],
    low: float,
) -> Array:
    """Σⱼ K and Σⱼ K² at each y, of size v.

    The table is at [second gap, first gap, size], with the `steps` of gaps and sizes. Its node
    MARGIN is at a gap of 0, and at the size `low`.
    """
    order = np.argsort(sizes)  # so that neighbours read the same part of the table
    padded = np.resize(order, -(-len(order) // WIDTH) * WIDTH)
    seen = np.ascontiguousarray(np.moveaxis(_factors(samples[padded], sizes[padded]), 0, -1))
    out, ys, block = np.empty((len(y), 2)), _factors(y, v), max(1, 10**6 // len(sizes))
    places = sizes[order] / steps[1]
    y_places = (v - low) / steps[1]
    table = np.ascontiguousarray(table)

    def work(start: int) -> None:
        part = slice(start, start + block)
        _sums(out[part], ys[part], y_places[part], seen, places, table, steps[0], _LAGRANGE)

    in_threads(work, range(0, len(y), block))
    return out
