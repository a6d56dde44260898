"""The power function and its eigenvalue."""

from typing import Any

from beltrami.numeric.machine.batch import Array, kernel, run
from beltrami.numeric.machine.elementary import exp, log
from beltrami.numeric.machine.inputs import finish
from beltrami.numeric.machine.lanes import WIDTH
from beltrami.numeric.machine.twofold import cartesian, exact, get_lanes, put_lanes
from beltrami.numeric.spd.matrices import (
    factored,
    lane,
    require_definite,
    spectral,
    square,
    workspace,
)
from numpy.typing import ArrayLike

from beltrami import errors


@kernel
def _power(out: Array, at: Array, s: Array, y: Array) -> None:
    m = s.shape[1]
    symmetric, ldl = workspace(m), workspace(m)
    for n in range(len(out)):
        if n % WIDTH == 0:
            factored(y, at[1], n, symmetric, ldl)
            log_minor = log(get_lanes(ldl, 0))
            put_lanes(ldl, 0, log_minor)
            for j in range(1, m):
                log_minor += log(get_lanes(ldl, j * m + j))
                put_lanes(ldl, j * m + j, log_minor)
        x = phase = exact(0.0)
        for j in range(m):
            x += lane(ldl, j * m + j, n) * s[at[0, n], j].real
            phase += lane(ldl, j * m + j, n) * s[at[0, n], j].imag
        out[n] = exp(cartesian(x, phase))


def power_function(s: ArrayLike, y: ArrayLike) -> Any:
    """p_s(y) = ∏ⱼ |yⱼ|^sⱼ, where yⱼ is the leading j × j block. It is real for real s.

    >>> print(power_function([1, 2], [[2, 1], [1, 2]]).round(12))
    18.0
    """
    exponents, matrices = spectral("s", s), square("y", y)
    errors.require_same_size("s", exponents.size, "y", matrices.size)
    out = run(_power, exponents, matrices, dtype=complex, real=not exponents.is_complex)
    require_definite(out, matrices)
    return finish(out, "power_function")


@kernel
def _eigenvalue(out: Array, at: Array, s: Array) -> None:
    m = s.shape[1]
    for n in range(len(out)):
        tail = total = exact(0j)
        # The constant m(m² − 1)/48 is the sum of the squares at s = 0, so it cancels exactly.
        for j in range(m, 0, -1):
            tail += s[at[0, n], j - 1]
            total -= tail * (tail + (m - 2 * j + 1) / 2)
        out[n] = total.hi


def helgason_eigenvalue(s: ArrayLike) -> Any:
    """λ_s = m(m² − 1)/48 − Σ rⱼ², with rⱼ = sⱼ + … + s_m + (m − 2j + 1)/4.

    It satisfies Δp_s = λ_s p_s for Δ = −tr((y ∂/∂y)²), and is positive on Re s = −ρ.

    >>> print(helgason_eigenvalue([-0.5, 0.25]))
    0.125
    """
    exponents = spectral("s", s)
    out = run(_eigenvalue, exponents, dtype=complex, real=not exponents.is_complex)
    return finish(out, "helgason_eigenvalue")
