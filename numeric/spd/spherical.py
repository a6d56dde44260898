"""Spherical functions, and Harish-Chandra's c-function, which gives their size at infinity."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Array, kernel, run
from beltrami.numeric.machine.elementary import LOG_2, exp, log, sqrt
from beltrami.numeric.machine.gamma import half_step_ratio
from beltrami.numeric.machine.inputs import finish, numbers, require
from beltrami.numeric.machine.twofold import exact, get, two_sum
from beltrami.numeric.spd.legendre import circular, hyperbolic
from beltrami.numeric.spd.matrices import factor, require_definite, spectral, symmetric
from beltrami.numeric.spd.power import power_function
from numpy.typing import ArrayLike

from beltrami import errors


@kernel
def _conical(out: Array, at: Array, ts: Array, xs: Array) -> None:
    for n in range(len(out)):
        t, x = abs(ts[at[0, n]]), xs[at[1, n]]
        if x < 1:
            out[n] = circular(t, x)
            continue
        if x < 1e100:
            u = log(x + sqrt(two_sum(x, -1.0) * two_sum(x, 1.0)))
        else:
            u = log(exact(x)) + LOG_2
        out[n] = 1.0 if x == 1 else hyperbolic(exact(1j * t), u, exact(0j)).real


def conical_p(t: ArrayLike, x: ArrayLike) -> Any:
    """The Legendre function P of degree −½ + it, ₂F₁(½ − it, ½ + it; 1; (1 − x)/2), for x > −1.

    >>> print(conical_p([0, 20], [2, 1 + 1e-8]).round(12))
    [0.9012863 0.999998 ]
    """
    degree, point = numbers("t", t, float), numbers("x", x, float)
    require(point.array > -1, "x", errors.ABOVE_MINUS_ONE, point.array)
    require(np.abs(degree.array) <= 1e12, "t", "must be within ±1e+12", degree.array)
    return finish(run(_conical, degree, point), "conical_p")


@kernel
def _spherical(out: Array, at: Array, s: Array, ys: Array) -> None:
    ldl = np.empty((4, 2))
    for n in range(len(out)):
        out[n] = math.nan
        if factor(ys[at[1, n]], ldl):
            first, second, slope = get(ldl, 0), get(ldl, 3), get(ldl, 2)
            # With y scaled to determinant 1, its larger eigenvalue is e^u.
            a = sqrt(first) / sqrt(second)
            b, d = slope * a, slope * a * slope + 1.0 / a
            unit = max(a.hi, d.hi)
            half_gap, b = (a - d) / unit * 0.5, b / unit
            u = log((a + d) * 0.5 + sqrt(half_gap * half_gap + b * b) * unit)
            s1, s2 = s[at[0, n], 0], s[at[0, n], 1]
            log_factor = (log(first) + log(second)) * two_sum(s1 / 2, s2)
            mu = two_sum(s1, 0.5 + 0j)
            out[n] = hyperbolic(mu, u, log_factor) if u.hi > 0 else exp(log_factor)


def spherical_function(s: ArrayLike, y: ArrayLike) -> Any:
    """h_s(y), the mean of p_s(k′yk) over orthogonal k, for m = 1 and 2. It is real for real s.

    For m = 2 it is |y|^(s₁/2 + s₂) P_s₁(tr y / (2√|y|)), with P the Legendre function.

    >>> print(spherical_function([1, 0], [[3, 1], [1, 2]]).round(12))
    2.5
    """
    exponents, matrices = spectral("s", s), symmetric("y", y)
    errors.require_same_size("s", exponents.size, "y", matrices.size)
    if matrices.size == 1:
        return power_function(s, y)
    if matrices.size > 2:
        raise errors.refusal("y", errors.SMALL_SPHERICAL)
    out = run(_spherical, exponents, matrices, dtype=complex)
    require_definite(out, matrices)
    return finish(out, "spherical_function", real=not exponents.is_complex)


@kernel
def _c_function(out: Array, at: Array, s: Array) -> None:
    m = s.shape[1]
    at_zero = np.empty(m, np.complex128)
    for k in range(m):
        at_zero[k] = half_step_ratio(exact(complex((k + 1) / 2)))
    for n in range(len(out)):
        product, exponent = 1 + 0j, 0
        for i in range(m - 1):
            z = exact(0j)
            for j in range(i, m - 1):
                z = z + s[at[0, n], j] + 0.5
                product *= half_step_ratio(z) / at_zero[j - i]
                shift = math.frexp(abs(product))[1] if abs(product) > 1e-300 else 0
                product, exponent = product * math.ldexp(1.0, -shift), exponent + shift
        out[n] = complex(math.ldexp(product.real, exponent), math.ldexp(product.imag, exponent))


def c_function(s: ArrayLike) -> Any:
    """c_m(s) = ∏ B(½, sᵢ + … + sⱼ + (j − i + 1)/2) / B(½, (j − i + 1)/2) over 1 ≤ i ≤ j < m.

    It is continued to all s but its poles, and does not depend on s_m.

    >>> print(c_function([0.5, 0]).round(12))  # 2/π
    0.636619772368
    """
    exponents = spectral("s", s)
    out = run(_c_function, exponents, dtype=complex)
    require(~np.isnan(out), "s", errors.C_POLE)
    return finish(out, "c_function", real=not exponents.is_complex)
