"""Spherical functions: to full accuracy up to m = 4, and estimated for any size."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, broadcast, kernel, run
from beltrami.numeric.machine.elementary import LOG_2, exp, log, sqrt
from beltrami.numeric.machine.inputs import Estimate, finish, require, whole
from beltrami.numeric.machine.lanes import WIDTH
from beltrami.numeric.machine.twofold import exact, get, put, put_lanes, two_sum
from beltrami.numeric.spd.eigenvalues import diagonalise
from beltrami.numeric.spd.legendre import hyperbolic
from beltrami.numeric.spd.matrices import (
    factored,
    lane,
    log_det,
    require_definite,
    spectral,
    square,
    workspace,
)
from beltrami.numeric.spd.opdam import Group, opdam_mean, symmetric_group
from beltrami.numeric.spd.power import power_function
from numpy.typing import ArrayLike

from beltrami import errors

# The work is proportional to the phase, which is the spread of s times log(condition number).
MAX_PHASE = 1e5
TOO_FAST = f"oscillates too fast: |s| log(condition number) must be below {MAX_PHASE:.0e} for m > 2"
FEW_DRAWS = "rests on under 100 of its draws, too few for an error bar: take more draws"


@kernel
def _legendre(out: Array, at: Array, s: Array, ys: Array) -> None:
    symmetric, ldl = workspace(2), workspace(2)
    for n in range(len(out)):
        if n % WIDTH == 0:
            factored(ys, at[1], n, symmetric, ldl)
        first, second, slope = lane(ldl, 0, n), lane(ldl, 3, n), lane(ldl, 2, n)
        out[n] = math.nan
        if second.hi > 0:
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


@kernel
def _opdam(out: Array, at: Array, s: Array, ys: Array, floor: float, group: Group) -> None:
    m = s.shape[1]
    y, ldl, factors = workspace(m), workspace(m), np.empty((WIDTH, 2), np.complex128)
    for start in range(0, len(out), WIDTH):
        factored(ys, at[1], start, y, ldl)
        diagonalise(y, m)
        put_lanes(ldl, 0, log_det(ldl, m))
        kappa, c = np.zeros((m, 2, WIDTH)), np.zeros((m, WIDTH))
        for n in range(min(WIDTH, len(out) - start)):
            least, tail, degree = lane(y, 0, n), exact(0j), exact(0j)
            for j in range(m):
                least = lane(y, j * m + j, n) if (lane(y, j * m + j, n) - least).hi < 0 else least
                tail += s[at[0, start + n], m - 1 - j]
                degree += tail
            # h is homogeneous, and a power of the determinant comes out, which centres κ on zero.
            power, tail, speed, widest = degree / float(m), exact(0j), 0.0, 0.0
            for j in range(m):
                tail += s[at[0, start + n], m - 1 - j]
                z, c[j, n] = (tail - power).hi, ((lane(y, j * m + j, n) - least) / least).hi
                kappa[j, 0, n], kappa[j, 1, n] = z.real, z.imag
                speed, widest = max(speed, abs(z)), max(widest, c[j, n])
            put(factors, n, lane(ldl, 0, n) * power)
            if not (
                least.hi > 0
                and lane(ldl, 0, n).hi < math.inf
                and speed * math.log1p(widest) < MAX_PHASE
            ):
                c[:, n], kappa[:, :, n], factors[n, 0] = 0, 0, math.nan
        means = opdam_mean(kappa, c, floor, group)
        for n in range(min(WIDTH, len(out) - start)):
            half = exp((get(factors, n) + LOG_2 * means[2, n]) * 0.5)
            out[start + n] = half * complex(means[0, n], means[1, n]) * half


def by_opdam(s: Argument, y: Argument, floor: float = 1e-16) -> Array:
    options = floor, symmetric_group(y.size)
    return run(_opdam, s, y, dtype=complex, options=options, real=not s.is_complex, block=1024)


def spherical_function(s: ArrayLike, y: ArrayLike) -> Any:
    """h_s(y), the mean of p_s(k′yk) over orthogonal k, for m ≤ 4. It is real for real s.

    For m = 2 it is |y|^(s₁/2 + s₂) P_s₁(tr y / (2√|y|)), with P the Legendre function.

    >>> print(spherical_function([1, 0, 0], np.diag([1, 2, 6])).round(12))  # tr y/3
    3.0
    """
    exponents, matrices = spectral("s", s), square("y", y)
    m, real = matrices.size, not exponents.is_complex
    errors.require_same_size("s", exponents.size, "y", m)
    if m == 1:
        return power_function(s, y)
    if m > errors.MAX_SPHERICAL:
        raise errors.refusal("y", errors.SMALL_SPHERICAL)
    if m == 2:
        out = run(_legendre, exponents, matrices, dtype=complex, real=real, block=4096)
    else:
        out = by_opdam(exponents, matrices)
    require_definite(out, matrices)
    return finish(
        out, "spherical_function", nan=None if m == 2 else ("spherical_function", TOO_FAST)
    )


def estimate_spherical_function(
    s: ArrayLike, y: ArrayLike, rng: np.random.Generator, draws: int = 100_000
) -> Estimate:
    """h_s(y) for any m, as the mean of p_s(k′yk) over random orthogonal k, with its standard error.

    Where a few draws carry the mean, that error would be too small, and the call is refused.

    >>> y = np.diag([1, 2, 3, 4, 5])
    >>> h, error = estimate_spherical_function([1, 0, 0, 0, 0], y, np.random.default_rng(0))
    >>> bool(abs(h - 3) < 3 * error < 0.01)
    True
    """
    exponents, matrices = spectral("s", s), square("y", y)
    m, draws = matrices.size, whole("draws", draws, 1000, 10**9)
    errors.require_same_size("s", exponents.size, "y", m)
    require_definite(None, matrices)
    batch = broadcast(exponents, matrices)
    root = np.linalg.cholesky((matrices.array + matrices.array.mT) / 2).mT[..., None, :, :]
    tails = np.cumsum(exponents.array[..., ::-1], axis=-1)[..., None, ::-1]
    # Values are taken relative to |y|^(mean of the tails), so that their powers stay in range.
    logs = 2 * np.log(root.diagonal(axis1=-2, axis2=-1)).mean(-1, keepdims=True)
    step, sums = max(1, 10**6 // (math.prod(batch) * m * m + 1)), np.zeros((4, *batch), complex)
    with np.errstate(all="ignore"):
        for start in range(0, draws, step):
            k = np.linalg.qr(rng.normal(size=(min(step, draws - start), m, m))).Q
            pivots = np.diagonal(np.linalg.qr(root @ k, "r"), 0, -2, -1) ** 2
            values = np.exp(((np.log(pivots) - logs) * tails).sum(-1))
            if start == 0:
                centre = values[..., :1]
            terms = [values - centre, abs(values - centre) ** 2, abs(values) ** 2, abs(values) ** 4]
            sums += np.sum(terms, axis=-1)
        mean, scale = sums[0] / draws, np.exp(logs * tails.sum(-1, keepdims=True))[..., 0, 0]
        error = np.sqrt(np.maximum(sums[1].real / draws - abs(mean) ** 2, 0) / (draws - 1))
        # The effective number of draws behind the variance.
        require(sums[2].real ** 2 / sums[3].real > 100, "the estimate", FEW_DRAWS)
        value = (mean + centre[..., 0]) * scale
    value = np.asarray(value if exponents.is_complex else value.real)
    return Estimate(finish(value, "the estimate"), (error * abs(scale) + 1e-14 * abs(value))[()])
