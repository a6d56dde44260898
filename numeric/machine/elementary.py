"""Logarithms and the circle in twofold arithmetic, right to about 1e-30."""

import cmath
import math
from decimal import Decimal, localcontext

import numpy as np
from beltrami.numeric.machine.batch import compiled, in_place, inlined
from beltrami.numeric.machine.lanes import exponent, if_less, mantissa, nearest, take
from beltrami.numeric.machine.twofold import (
    Number,
    Twofold,
    cartesian,
    conj,
    constant,
    exact,
    get,
    imag,
    real,
    two_product,
)

STEPS = 256
MAX_ANGLE = 1e12

with localcontext(prec=50):
    _pi = Decimal("3.1415926535897932384626433832795028841971693993751")
    LOG_PI, LOG_2 = constant(_pi.ln()), constant(Decimal(2).ln())
    _THIRD = constant(1 / Decimal(3))
    _LOGS = np.array([constant((Decimal(k) / STEPS).ln()) for k in range(STEPS // 2, STEPS + 1)])
    _TAYLOR = np.array([constant(1 / Decimal(math.factorial(k))) for k in range(14)])

    # 2π/STEPS as three doubles, so that its multiples are right up to MAX_ANGLE.
    _step = 2 * _pi / STEPS
    _STEP = constant(_step)
    _STEP_TAIL = float(_step - Decimal(_STEP.hi) - Decimal(_STEP.lo))
    _sin = sum((-1) ** k * _step ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(12))
    _cos = (1 - Decimal(_sin) ** 2).sqrt()
    _CIRCLE = np.empty((STEPS, 2), complex)
    _x, _y = Decimal(1), Decimal(0)
    for _k in range(STEPS):
        _CIRCLE[_k] = np.array(constant(_x)) + 1j * np.array(constant(_y))
        _x, _y = _x * _cos - _y * _sin, _x * _sin + _y * _cos


@inlined
def split(x: Number) -> tuple[Number, Number]:
    """(m, e) with x = m·2^e and 1/2 ≤ m < 1, for x > 0. Anything else gives NaN."""
    lift = if_less(x.hi, 1e-290, 2.0**200, 1.0)  # out of the subnormal numbers
    hi = if_less(0.0, x.hi, x.hi * lift, math.nan)
    scale = mantissa(hi) / hi
    return Twofold(hi * scale, x.lo * lift * scale), exponent(hi) - exponent(lift) + 1


@in_place
def log(x: Number) -> Number:
    """log x for x > 0, as log c + 2 artanh((x − c)/(x + c)) with c from a table."""
    m, e = split(x)
    k = if_less(0.0, m.hi, nearest(m.hi * STEPS), STEPS)
    u = (m - k / STEPS) / (m + k / STEPS)
    v = u * u
    series = 1.0 + v * (_THIRD + v.hi * (1 / 5 + v.hi * (1 / 7 + v.hi / 9)))
    log_c = Twofold(take(_LOGS, 2 * k - STEPS), take(_LOGS, 2 * k - STEPS + 1))
    return LOG_2 * e + log_c + (u + u) * series


@compiled
def cis(angle: float) -> Number:
    """exp(i·angle), for |angle| ≤ MAX_ANGLE."""
    k = np.rint(angle / _STEP.hi)
    rest = angle - two_product(k, _STEP.hi) - two_product(k, _STEP.lo) - k * _STEP_TAIL
    square = rest * rest
    cos = sin = exact(0.0)
    for n in range(12, -1, -2):
        cos, sin = get(_TAYLOR, n) - square * cos, get(_TAYLOR, n + 1) - square * sin
    return get(_CIRCLE, int(k) % STEPS) * cartesian(cos, sin * rest)


@compiled
def complex_log(z: Number) -> Number:
    """The principal logarithm: turn z onto the real axis, and correct by the angle left."""
    angle = cmath.phase(z.hi)
    turned = z * conj(cis(angle))
    return cartesian(log(real(turned)), exact(angle) + imag(turned).hi / real(turned).hi)


@compiled
def exp(z: Number) -> complex:
    """exp z rounded to a complex double. A large phase costs no accuracy."""
    rest = 1 + z.lo if abs(z.lo.real) + abs(z.lo.imag) < 1e-9 else cmath.exp(z.lo)
    return complex(cmath.exp(z.hi) * rest)


@compiled
def sqrt(x: Number) -> Number:
    root = math.sqrt(x.hi)
    return x if root == 0 else exact(root) + (x - two_product(root, root)).hi / (2 * root)
