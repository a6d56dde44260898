"""The gamma function: its logarithm in twofold arithmetic, and the ratio Γ(z)/Γ(z + ½)."""

import cmath
import math

import numpy as np
from beltrami.numeric.machine.batch import compiled, inlined
from beltrami.numeric.machine.elementary import LOG_2, LOG_PI, complex_log
from beltrami.numeric.machine.twofold import Number, exact
from beltrami.numeric.machine.waves import Complex, complex_root, over

LARGE = 10.0
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510, 43867 / 798)
_STIRLING = np.array([b / (2 * k * (2 * k - 1)) for k, b in enumerate(_BERNOULLI, 1)])
# Γ(w + ¾)/Γ(w + ¼) = √w·exp(−Σ E₂ₖ/(k·4^(2k+1) w^(2k))), with Euler's numbers E.
_EULER = (-1, 5, -61, 1385, -50521, 2702765, -199360981, 19391512145)
_QUARTERS = np.ones(len(_EULER) + 1)
for _n in range(1, len(_QUARTERS)):
    _terms = (_EULER[k - 1] / 4 ** (2 * k + 1) * _QUARTERS[_n - k] for k in range(1, _n + 1))
    _QUARTERS[_n] = -sum(_terms) / _n
SHIFT = 8


@compiled
def _odd_series(coefficients: Number, z: complex) -> complex:
    """Σ c_k / z^(2k+1)."""
    w, total = 1 / z, 0j
    for k in range(len(coefficients) - 1, -1, -1):
        total = total * (w * w) + coefficients[k]
    return total * w


@compiled
def _log(z: complex) -> complex:
    return complex(math.log(abs(z)), math.atan2(z.imag, z.real))


@compiled
def log_gamma(z: Number) -> Number:
    """The principal log Γ(z) for Re z > 0: to 1e-14 up to |z| = 15, and to 1e-17 beyond."""
    w = complex(z.hi)
    if abs(w.real) + abs(w.imag) >= 1.5 * LARGE:
        return (z - 0.5) * complex_log(z) - z + (LOG_2 + LOG_PI) * 0.5 + _odd_series(_STIRLING, w)
    rising, turns, side = 1 + 0j, 0.0, math.copysign(1.0, w.imag)
    while w.real**2 + w.imag**2 < LARGE**2:
        before, rising, w = rising, rising * w, w + 1
        # Each factor turns the product less than a quarter turn, always the same way.
        if side * before.imag >= 0 > side * rising.imag:
            turns += side
    stirling = (w - 0.5) * _log(w) - w + math.log(2 * math.pi) / 2 + _odd_series(_STIRLING, w)
    return exact(stirling - _log(rising) - 2j * math.pi * turns)


@inlined
def half_step(z: Number) -> Number:
    """Γ(z + ½)/Γ(z), for a `Complex` with Re z ≥ 0 and |z| < 1e17."""
    above, below = z, z + 0.5
    for k in range(1, SHIFT):
        above, below = above * (z + k), below * (z + (k + 0.5))
    w = z + (SHIFT - 0.25)
    step = over(1.0, w * w)
    series: Number = Complex(step.real * _QUARTERS[-1], step.imag * _QUARTERS[-1])
    for k in range(len(_QUARTERS) - 2, 0, -1):
        series = (series + _QUARTERS[k]) * step
    return above * over(1.0, below) * complex_root(w) * (series + 1.0)


@compiled
def half_step_ratio(z: Number) -> complex:
    """Γ(z)/Γ(z + ½) in the whole plane, and NaN at its poles."""
    w, factor = complex(z.hi), 1 + 0j
    if w.real <= 0:
        # Reflect: the ratio at z is cot(πz) times the ratio at ½ − z.
        halves = np.rint(2 * w.real)
        tangent = cmath.tan(math.pi * (z - halves / 2).hi)
        if halves % 2 == 0 and tangent == 0:
            return complex(math.nan, math.nan)
        w, factor = 0.5 - w, 1 / tangent if halves % 2 == 0 else -tangent
    if abs(w.real) + abs(w.imag) > 1e17:
        return factor / cmath.sqrt(w)
    rise = half_step(Complex(w.real, w.imag))
    return factor / complex(rise.real, rise.imag)
