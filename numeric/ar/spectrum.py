"""The power spectral density of AR and ARMA processes."""

import math
from typing import Any

from beltrami.numeric.ar.roots import NO_ZEROS, in_disc
from beltrami.numeric.machine.batch import Argument, Array, compiled, kernel, run
from beltrami.numeric.machine.elementary import MAX_ANGLE, cis
from beltrami.numeric.machine.inputs import finish, numbers, require_each
from numpy.typing import ArrayLike


@compiled
def _gain(xi: Array, omega: float, z: complex) -> tuple[float, int]:
    """∏ |e^(iω) − ξᵢ|², as a number and a binary exponent. z is e^(iω), rounded."""
    product, nearest, exponent = 1.0, 4.0, 0
    for root in xi:
        distance2 = (z.real - root.real) ** 2 + (z.imag - root.imag) ** 2
        product, nearest = product * distance2, min(nearest, distance2)
    # The rounding of e^(iω) costs up to 2e-16·p/distance, which matters near a peak.
    if nearest < (len(xi) / 100) ** 2:
        precise, product = cis(omega), 1.0
        for root in xi:
            product, shift = math.frexp(product * abs((precise - root).hi) ** 2)
            exponent += shift
    return product, exponent


@kernel
def _spectrum(out: Array, at: Array, poles: Array, zeros: Array, omegas: Array) -> None:
    for n in range(len(out)):
        omega = omegas[at[2, n]]
        z = complex(math.cos(omega), math.sin(omega))
        above, up = _gain(zeros[at[1, n]], omega, z)
        below, down = _gain(poles[at[0, n]], omega, z)
        value = above / (2 * math.pi * below)
        out[n] = value if up == down else math.ldexp(value, up - down)


def _density(xi: Argument, eta: Argument, omega: ArrayLike) -> Array:
    w = numbers("omega", omega, float)
    require_each(
        lambda x: abs(x) <= MAX_ANGLE, "omega", f"must be within ±{MAX_ANGLE:.0e}", w.array
    )
    return run(_spectrum, xi, eta, w)


def spectral_density(roots: ArrayLike, omega: ArrayLike) -> Any:
    """S(ω) = 1/(2π ∏ |1 − ξᵢe^(−iω)|²), for innovations of variance 1. It peaks near arg ξᵢ.

    >>> print((2 * math.pi * spectral_density([0.5j], [math.pi / 2, -math.pi / 2])).round(4))
    [4.     0.4444]
    """
    return finish(_density(in_disc("roots", roots), NO_ZEROS, omega), "spectral_density")


def arma_spectral_density(poles: ArrayLike, zeros: ArrayLike, omega: ArrayLike) -> Any:
    """S(ω) = ∏ |1 − ηⱼe^(−iω)|² / (2π ∏ |1 − ξᵢe^(−iω)|²), for innovations of variance 1.

    >>> print((2 * math.pi * arma_spectral_density([0.5], [-0.5], 0)).round(12))
    9.0
    """
    out = _density(in_disc("poles", poles), in_disc("zeros", zeros), omega)
    return finish(out, "arma_spectral_density")
