"""Complex numbers, logarithms and the circle without a branch, so that they also run in lanes."""

import math
import operator
from typing import Any, NamedTuple

import numpy as np
from beltrami.numeric.machine.batch import Array, inlined, kernel
from beltrami.numeric.machine.lanes import exponent, fma, load, mantissa, nearest, root, store
from beltrami.numeric.machine.twofold import Number
from numba.extending import overload

_ARTANH = 2 / np.arange(1, 21, 2)
_SIN = np.array([(-1) ** k / math.factorial(2 * k + 1) for k in range(11)])
_COS = np.array([(-1) ** k / math.factorial(2 * k) for k in range(11)])


class Complex(NamedTuple):
    """Two of them multiply with *, and one adds a real number on its right with +."""

    real: Any
    imag: Any


def _is_complex(kind: Any) -> bool:
    return getattr(kind, "instance_class", None) is Complex


def _times(a: Number, b: Number) -> Number:
    return Complex(fma(a.real, b.real, -a.imag * b.imag), fma(a.real, b.imag, a.imag * b.real))


def _plus(a: Number, b: Number) -> Number:
    return Complex(a.real + b, a.imag)


_INLINE = {"strict": False, "jit_options": {"forceinline": True}}
overload(operator.mul, **_INLINE)(
    lambda a, b: _times if _is_complex(a) and _is_complex(b) else None
)
overload(operator.add, **_INLINE)(lambda a, b: _plus if _is_complex(a) else None)


@inlined
def plus(a: Number, b: Number, scale: Number) -> Number:
    """a + scale·b, for a real scale."""
    return Complex(fma(scale, b.real, a.real), fma(scale, b.imag, a.imag))


@inlined
def times(scale: Number, z: Number) -> Number:
    return Complex(scale * z.real, scale * z.imag)


@inlined
def norm(z: Number) -> Number:
    """|z|²."""
    return fma(z.real, z.real, z.imag * z.imag)


@inlined
def get_complex(z: Array, k: int, n: int) -> Number:
    """Entry k at the points from n on, of an array of shape (entries, 2, points)."""
    return Complex(load(z, 2 * k * z.shape[2] + n), load(z, (2 * k + 1) * z.shape[2] + n))


@inlined
def put_complex(z: Array, k: int, n: int, value: Number) -> None:
    store(z, 2 * k * z.shape[2] + n, value.real)
    store(z, (2 * k + 1) * z.shape[2] + n, value.imag)


@inlined
def over(a: Number, z: Number) -> Number:
    """a/z for a real a."""
    scale = a / norm(z)
    return Complex(z.real * scale, -z.imag * scale)


@inlined
def complex_root(z: Number) -> Number:
    """√z for Re z > 0."""
    x = root((root(norm(z)) + z.real) * 0.5)
    return Complex(x, 0.5 * z.imag / x)


@inlined
def polynomial(coefficients: Array, x: Number) -> Number:
    total = fma(coefficients[-1], x, coefficients[-2])
    for k in range(len(coefficients) - 3, -1, -1):
        total = fma(total, x, coefficients[k])
    return total


@inlined
def log1p_twice(x: Number) -> Number:
    """log(1 + 2x) for x ≥ 0, which cannot overflow."""
    half = 0.5 + x
    e = exponent(half * math.sqrt(0.5))
    m = mantissa(half) * (exponent(half) - e + 1)  # half/2^e, between √½ and √2
    u = (m - 1) / (m + 1)
    return fma(e + 1, math.log(2), fma(u, polynomial(_ARTANH, u * u), (x - (half - 0.5)) / half))


@inlined
def turned(turns: Number) -> Number:
    """exp(2πi·turns), as the square of the half angle's."""
    angle = math.pi * (turns - nearest(turns))
    half: Number = Complex(polynomial(_COS, angle * angle), angle * polynomial(_SIN, angle * angle))
    return half * half


@kernel
def _waves(turns: Array, x: Array, out: Array) -> None:
    for k in range(len(turns)):
        for j in range(len(x)):
            z = turned(turns[k] * x[j])
            out[k, j] = complex(z.real, z.imag)


def waves(frequencies: Array, x: Array) -> Array:
    """e^(i·frequency·x), with the points x on a new last axis. It is far faster than `np.exp`."""
    out = np.empty((frequencies.size, len(x)), complex)
    _waves(frequencies.ravel() / (2 * math.pi), np.array(x, float), out)
    return out.reshape(*frequencies.shape, len(x))
