"""The conical function P of degree −½ + it. Above x = 1 it runs on eight points at once."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Array, inlined, kernel, run
from beltrami.numeric.machine.gamma import half_step
from beltrami.numeric.machine.inputs import finish, numbers, require_each
from beltrami.numeric.machine.lanes import WIDTH, fma, if_less, load, root, store
from beltrami.numeric.machine.twofold import Number
from beltrami.numeric.machine.waves import Complex, log1p_twice, over, turned
from beltrami.numeric.spd.legendre import circular
from numpy.typing import ArrayLike

from beltrami import errors

MAX_T = 1e12
# Points are sorted into queues, by their method and the number of terms that it needs there.
TERMS, BATCH = (13, 56, 16, 6), 504
_HALVES = (np.arange(max(TERMS) + 2) - 0.5) ** 2
_EVEN = 2.0 * np.arange(len(_HALVES))
_RATIOS = _HALVES / np.maximum(_EVEN / 2, 1)


@inlined
def _queue(t: float, x: float) -> int:
    phase2 = t * t * (x - 1) * (x + 1)  # (t sinh u)²
    far = (x > 1.8) | (phase2 > 24**2)
    return 2 * far + (x > 12) + ((x > 1.02) | (phase2 > 3**2)) * (1 - far) if x >= 1 else 4


@inlined
def _near(t: Number, x: Number, terms: int) -> Number:
    """P by Miller's recurrence in the order, from `terms` down to 0.

    The Fourier coefficients of (x + √(x² − 1) cos φ)^(−½+it) obey a recurrence, the mean is P,
    and their squares sum to the mean of 1/(x + √(x² − 1) cos φ), which is 1.
    """
    tanh2 = (x - 1) * (x + 1) / (x * x)
    phase2, above = t * t * tanh2, 0.0 * x
    this = squares = above + 1.0
    for m in range(terms, 0, -1):
        coupling = fma(_HALVES[np.uintp(m)], tanh2, phase2)
        this, above = fma(_EVEN[np.uintp(m)], this, -above), this * coupling
        tail = coupling * squares
        squares = fma(this, this, tail)
    return this / root(squares + tail)


@inlined
def _far(t: Number, x: Number, terms: int) -> Number:
    """P = 2 Im[Γ(1 + it)/Γ(½ + it) e^(itu) ₂F₁(½, ½; 1 − it; 1/(1 − e^(2u)))]/(t √(2π sinh u))."""
    t = if_less(t, 1e-20, 1e-20, t)  # P is even in t, so this changes no digit
    sinh = root(x - 1) * root(x + 1)
    u, w = log1p_twice(0.5 * (x - 1) + 0.5 * sinh), -0.5 / (sinh * (x + sinh))
    series = Complex(0.0 * x + 1.0, 0.0 * x)
    for k in range(terms, 0, -1):
        series = series * over(w * _RATIOS[np.uintp(k)], Complex(float(k), -t)) + 1.0
    wave = half_step(Complex(0.0 * x + 0.5, t)) * turned(t * u * (0.5 / math.pi)) * series
    return wave.imag * math.sqrt(2 / math.pi) / (t * root(sinh))


@kernel
def _conical(out: Array, at: Array, ts: Array, xs: Array) -> None:
    t, x, values = np.zeros(BATCH), np.zeros(BATCH), np.zeros(BATCH)
    queues, places = np.empty(BATCH, np.uint8), np.empty(BATCH + 1, np.uintp)
    for start in range(0, len(out), BATCH):
        part, t_at, x_at = out[start : start + BATCH], at[0, start:], at[1, start:]
        for n in range(len(part)):
            queues[n] = _queue(ts[np.uintp(t_at[n])], xs[np.uintp(x_at[n])])
        for queue in range(5):
            count = np.uintp(0)
            for n in range(len(part)):
                places[count] = n
                count += np.uintp(queues[n] == queue)
            for k in range(count):
                t[k], x[k] = abs(ts[np.uintp(t_at[places[k]])]), xs[np.uintp(x_at[places[k]])]
            if queue == 4:
                for k in range(count):
                    values[k] = circular(t[k], x[k])
            else:
                for j in range(0, np.intp(count), WIDTH):
                    a, b, terms = load(t, j), load(x, j), TERMS[queue]
                    store(values, j, _near(a, b, terms) if queue < 2 else _far(a, b, terms))
            for k in range(count):
                part[places[k]] = values[k]


def conical_p(t: ArrayLike, x: ArrayLike) -> Any:
    """The Legendre function P of degree −½ + it, ₂F₁(½ − it, ½ + it; 1; (1 − x)/2), for x > −1.

    >>> print(conical_p([0, 20], [2, 1 + 1e-8]).round(12))
    [0.9012863 0.999998 ]
    """
    degree, point = numbers("t", t, float), numbers("x", x, float)
    require_each(lambda x: x > -1, "x", errors.ABOVE_MINUS_ONE, point.array)
    require_each(lambda t: abs(t) <= MAX_T, "t", f"must be within ±{MAX_T:.0e}", degree.array)
    return finish(run(_conical, degree, point), "conical_p")
