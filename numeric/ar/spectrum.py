"""The power spectral density of AR(p)."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.ar.roots import in_disc
from beltrami.numeric.machine.batch import Array, kernel, run
from beltrami.numeric.machine.elementary import MAX_ANGLE, cis
from beltrami.numeric.machine.inputs import finish, numbers, require
from numpy.typing import ArrayLike


@kernel
def _spectrum(out: Array, at: Array, roots: Array, omegas: Array) -> None:
    for n in range(len(out)):
        xi, omega = roots[at[0, n]], omegas[at[1, n]]
        z = complex(math.cos(omega), math.sin(omega))
        product, nearest = 1.0, 4.0
        for root in xi:
            distance2 = (z.real - root.real) ** 2 + (z.imag - root.imag) ** 2
            product, nearest = product * distance2, min(nearest, distance2)
        # The rounding of e^(iω) costs up to 2e-16·p/distance, which matters near a peak.
        if nearest < (len(xi) / 100) ** 2:
            precise, product, exponent = cis(omega), 1.0, 0
            for root in xi:
                product, shift = math.frexp(product * abs((precise - root).hi) ** 2)
                exponent += shift
            product = math.ldexp(product, exponent)
        out[n] = 1 / (2 * math.pi * product)


def spectral_density(roots: ArrayLike, omega: ArrayLike) -> Any:
    """S(ω) = 1/(2π ∏ |1 − ξᵢe^(−iω)|²), for innovations of variance 1. It peaks near arg ξᵢ.

    >>> print((2 * np.pi * spectral_density([0.5j], [np.pi / 2, -np.pi / 2])).round(4))
    [4.     0.4444]
    """
    xi, w = in_disc("roots", roots), numbers("omega", omega, float)
    require(np.abs(w.array) <= MAX_ANGLE, "omega", f"must be within ±{MAX_ANGLE:.0e}", w.array)
    return finish(run(_spectrum, xi, w), "spectral_density")
