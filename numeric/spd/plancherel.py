"""Harish-Chandra's c-function, and the Plancherel measure that comes from it."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Array, kernel, run
from beltrami.numeric.machine.elementary import LOG_2, LOG_PI, exp, log
from beltrami.numeric.machine.gamma import half_step_ratio, log_gamma
from beltrami.numeric.machine.inputs import finish, numbers
from beltrami.numeric.machine.twofold import exact, real
from beltrami.numeric.spd.matrices import spectral
from numpy.typing import ArrayLike

from beltrami import errors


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
                size = abs(product.real) + abs(product.imag)
                if size > 1e-300 and not 1e-30 < size < 1e30:
                    shift = math.frexp(size)[1]
                    product, exponent = product * math.ldexp(1.0, -shift), exponent + shift
        out[n] = complex(math.ldexp(product.real, exponent), math.ldexp(product.imag, exponent))


def c_function(s: ArrayLike) -> Any:
    """c_m(s) = ∏ B(½, sᵢ + … + sⱼ + (j − i + 1)/2) / B(½, (j − i + 1)/2) over 1 ≤ i ≤ j < m.

    It is continued to all s but its poles, and does not depend on s_m.

    >>> print(c_function([0.5, 0]).round(12))  # 2/π
    0.636619772368
    """
    exponents = spectral("s", s)
    out = run(_c_function, exponents, dtype=complex, real=not exponents.is_complex)
    return finish(out, "c_function", nan=("s", errors.C_POLE))


@kernel
def _plancherel(out: Array, at: Array, b: Array) -> None:
    m = b.shape[1]
    constant = LOG_PI * (-m * (m + 1) / 4) - LOG_2 * float(m)
    for j in range(1, m + 1):
        constant -= real(log_gamma(exact(complex(j / 2)))) + log(exact(float(j)))
    power = int(constant.hi / LOG_2.hi)
    factor = exp((constant - LOG_2 * float(power)) * (1 + 0j)).real
    for n in range(len(out)):
        product, exponent = factor, power
        for i in range(m - 1):
            z = exact(0.0)
            for j in range(i, m - 1):
                z += b[at[0, n], j]
                for term in (abs(z.hi), math.tanh(math.pi * abs(z.hi)) if abs(z.hi) < 6.1 else 1.0):
                    product *= term
                    if not 1e-5 < product < 1e5:
                        product, shift = math.frexp(product)
                        exponent += shift
        out[n] = math.ldexp(product, exponent)


def plancherel_density(b: ArrayLike) -> Any:
    """The density of d*s = ω_m |c_m(s)|⁻² ds against db, at s = −ρ + ib.

    It is ∏ z tanh(πz) over z = bᵢ + … + bⱼ with i ≤ j < m, divided by
    2^m π^(m(m+1)/4) m! ∏ⱼ Γ(j/2). For m = 2 that is b₁ tanh(πb₁)/8π².

    >>> print((8 * np.pi**2 * plancherel_density([20, 0])).round(12))
    20.0
    """
    heights = numbers("b", b, float, axes=1)
    errors.require_order("b", heights.size, least=1)
    return finish(run(_plancherel, heights), "plancherel_density")
