"""Arithmetic in mpmath that tells rounding noise from small numbers, or declines to answer.

Every honest value must be of moderate size. So a real or imaginary part that is within the noise
of a whole number is that number, which puts values exactly on their cuts, zeros and poles. A value
that is neither moderate nor noise ends the evaluation with `Unsure`.
"""

import math
import operator
from dataclasses import dataclass
from functools import cache, lru_cache

from mpmath import fp, mp
from mpmath.libmp import NoConvergence


class Unsure(Exception):
    """The oracle has no opinion: rounding or a convention could decide the value."""


class Undefined(Exception):
    """The formula divides by zero, or takes log(0) or sign(0)."""


class Diverges(Exception):
    """An integral or a series does not converge."""


@dataclass(frozen=True, eq=False)
class Precision:
    context: object
    bits: int
    noise: object
    small: object
    large: object
    growth: float  # the largest exponent of e that is still moderate
    step: object  # of a difference quotient
    slack: object  # by which two values may differ and still count as alike


# Doubles only pick out suspects, and never raise an alarm.
DOUBLES = Precision(fp, 53, 1e-12, 0, 1e9, 20, 1e-4, 1e-2)


@cache
def precise(bits):
    shares = (-2 / 3, -1 / 6, 1 / 6, -3 / 4, -1 / 2)
    noise, small, large, step, slack = (mp.ldexp(1, int(bits * share)) for share in shares)
    return Precision(mp, bits, noise, small, large, bits / 9, step, slack)


@cache
def finer(p):
    """The precision for the inside of a difference quotient, where powers of the step occur."""
    if p is DOUBLES:
        return p
    inner = precise(3 * p.bits)
    noise = mp.ldexp(1, -8 * p.bits // 3)
    return Precision(mp, inner.bits, noise, p.step**3, p.large, p.growth, inner.step, inner.slack)


def _clean_part(x, p):
    if not x:
        return x
    size = abs(x)
    if not size < p.large:
        raise Unsure
    whole = round(x) if p is DOUBLES else mp.nint(x)
    if abs(x - whole) < p.noise:
        return p.context.mpf(whole)
    if size < p.small:
        raise Unsure
    return x


def clean(z, p):
    real, imag = _clean_part(z.real, p), _clean_part(z.imag, p)
    return p.context.mpc(real, imag) if imag else real


def real(x):
    if x.imag:
        raise Unsure
    return x.real


def whole(x, most=200):
    if real(x) != int(x) or abs(x) > most:
        raise Unsure
    return int(x)


def nonzero(z, otherwise=Undefined):
    if not z:
        raise otherwise
    return z


def _is_pole(z):
    return not z.imag and z <= 0 and z == int(z)


def _power(base, exponent):
    if not base:
        if exponent.imag and exponent.real <= 0:
            raise Unsure
        if exponent.real < 0:
            raise Undefined
        return base if exponent else base + 1
    if abs(exponent) > 2000:
        raise Unsure
    is_whole = not exponent.imag and exponent == int(exponent)
    return nonzero(base ** (int(exponent) if is_whole else exponent), Unsure)


def _circle(k, a, b):
    """The mean of z^k/((z - a)(z - b)) over the unit circle for k >= 1, by residues."""
    k = whole(k)
    if min(abs(abs(a) - 1), abs(abs(b) - 1)) < 1e-9:
        raise Unsure
    if abs(a) < 1 and abs(b) < 1:
        return sum((a**j * b ** (k - 2 - j) for j in range(k - 1)), 0 * a)
    return sum((u ** (k - 1) / (u - v) for u, v in ((a, b), (b, a)) if abs(u) < 1), 0 * a)


def _binomial(n, k):
    if _is_pole(-k):
        return mp.fprod((n - j) / (j + 1) for j in range(whole(k)))
    if _is_pole(n + 1):
        raise Unsure
    return mp.binomial(n, k)


def _beta(a, b):
    if _is_pole(a) or _is_pole(b) or _is_pole(a + b):
        raise Unsure
    return mp.beta(a, b)


def _legendre(n, z):
    n = whole(n)
    before, now = 0, mp.one
    for j in range(max(n, -n - 1)):
        before, now = now, ((2 * j + 1) * z * now - j * before) / (j + 1)
    return now


def _zeta(context, s, a=1):
    if s == 1 or a.real <= 0:
        raise Unsure
    return context.zeta(s, a)


def _polygamma(context, order, z):
    if _is_pole(z) or whole(order) < 0:
        raise Unsure
    return mp.polygamma(int(order), z)


def _polylog(context, order, z):
    if z == 1 and whole(order) <= 1:
        raise Unsure
    return context.polylog(whole(order), z)


ALGEBRAIC = {
    "Add": operator.add,
    "Sub": operator.sub,
    "USub": operator.neg,
    "Mult": operator.mul,
    "Div": lambda a, b: a / nonzero(b),
    "Pow": _power,
    "Abs": abs,
    "re": lambda z: z.real,
    "im": lambda z: z.imag,
    "conjugate": lambda z: z.conjugate(),
    "sign": lambda z: z / abs(nonzero(z)),
    "Max": lambda *xs: max(map(real, xs)),
    "Min": lambda *xs: min(map(real, xs)),
    "circle": _circle,
}
# These have the same branches in mpmath's doubles as in its multiple precision.
ELEMENTARY = {"exp", "log", "sqrt", "arg", "sin", "cos", "tan", "sinh", "cosh", "tanh"}
INVERSE = {"asin", "acos", "atan", "asinh", "acosh", "atanh"}
SPECIAL = {name: getattr(mp, name) for name in ("gamma", "loggamma", "factorial", "erf", "erfc")}
SPECIAL |= {"binomial": _binomial, "beta": _beta, "legendre": _legendre}
COSTLY = {"zeta": _zeta, "polygamma": _polygamma, "polylog": _polylog}
# A tiny result of these is no noise.
NO_CANCELLATION = {"Mult", "Div", "Pow", "exp", "gamma", "factorial", "beta"}


def _exponent(name, z):
    """How far, in powers of e, a function at z may be from 1 or how close to its limit."""
    if name in ("exp", "sinh", "cosh", "tanh"):
        return abs(z.real)
    if name in ("sin", "cos", "tan"):
        return abs(z.imag)
    if name in ("erf", "erfc"):
        return abs(z) ** 2
    return abs(z) if name in SPECIAL or name in COSTLY else 0


@lru_cache(maxsize=100_000)
def _transcendental(name, p, *args):
    if any(_exponent(name, z) > p.growth for z in args):
        raise Unsure
    if name in ("log", "arg"):
        nonzero(args[0], Undefined if name == "log" else Unsure)
    if name in ELEMENTARY:
        return getattr(p.context, name)(*args)
    if (name in COSTLY and p.bits > 800) or (name in SPECIAL and p.bits > 2000):
        raise Unsure  # it would take seconds
    if name in COSTLY:
        value = COSTLY[name](p.context, *args)
    else:
        value = (getattr(mp, name) if name in INVERSE else SPECIAL[name])(*args)
    return complex(value) if p is DOUBLES else mp.convert(value)


def apply(name, args, p):
    """The clean value of an operator or a function, with principal branches."""
    try:
        value = ALGEBRAIC[name](*args) if name in ALGEBRAIC else _transcendental(name, p, *args)
    except (ArithmeticError, ValueError, NoConvergence) as error:
        raise Unsure from error
    if p is DOUBLES and type(value) is float and 1e-9 < math.fabs(value) % 1 < 1 - 1e-9:
        return value
    if name in NO_CANCELLATION and 0 < abs(value) < p.small:
        raise Unsure
    return clean(value, p)
