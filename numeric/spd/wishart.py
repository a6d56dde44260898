"""The multivariate gamma function, and the Wishart density and transform built on it."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, compiled, in_place, kernel, run
from beltrami.numeric.machine.elementary import LOG_2, LOG_PI
from beltrami.numeric.machine.gamma import log_gamma
from beltrami.numeric.machine.inputs import finish, numbers, require_each
from beltrami.numeric.machine.lanes import WIDTH, load, store
from beltrami.numeric.machine.twofold import (
    Number,
    Twofold,
    conj,
    exact,
    get_lanes,
    put_lanes,
    real,
)
from beltrami.numeric.spd.matrices import (
    factored,
    log_det,
    require_definite,
    spectral,
    square,
    workspace,
)
from numpy.typing import ArrayLike

from beltrami import errors

# Terms of size df·log df cancel, and twofold arithmetic leaves 14 digits up to here.
MAX_DF = 1e14


@compiled
def _log_laplace(s: Array, shift: float, log_base: Number) -> Number:
    """log ∫ p_s(y)|y|^shift exp(−tr y/base) d*y, or NaN where it diverges."""
    m = len(s)
    tail, total = exact(complex(shift)), LOG_PI * complex(m * (m - 1) / 4)
    for j in range(m - 1, -1, -1):
        tail += s[j]
        z = tail - j / 2
        if not z.hi.real > 0:
            return exact(complex(math.nan))
        total += log_gamma(z) + tail * log_base
    return total


@compiled
def _log_mass(m: int, df: float) -> Number:
    """log of 2^(df·m/2) Γ_m(0, …, 0, df/2)."""
    return real(_log_laplace(np.zeros(m, np.complex128), df / 2, LOG_2))


@kernel
def _multigamma(out: Array, at: Array, s: Array) -> None:
    for n in range(len(out)):
        out[n] = _log_laplace(s[at[0, n]], 0.0, exact(0.0)).hi


def log_multigamma(s: ArrayLike) -> Any:
    """log Γ_m(s) = m(m − 1)/4 · log π + Σⱼ log Γ(sⱼ + … + s_m − (j − 1)/2), principal logs.

    The familiar Γ_m(a) is Γ_m(0, …, 0, a). Each argument of Γ must have positive real part.

    >>> print(log_multigamma([0, 0, 2]).round(12))
    1.596312591139
    """
    exponents = spectral("s", s)
    out = run(_multigamma, exponents, dtype=complex, real=not exponents.is_complex)
    return finish(out, "log_multigamma", nan=("s", errors.MULTIGAMMA))


def _degrees(df: ArrayLike, m: int) -> Argument:
    degrees = numbers("df", df, float)
    require_each(lambda df: df > m - 1, "df", errors.degrees_rule(m), degrees.array)
    require_each(lambda df: df <= MAX_DF, "df", f"must be at most {MAX_DF:.0e}", degrees.array)
    return degrees


@kernel
def _transform(out: Array, at: Array, s: Array, dfs: Array) -> None:
    df, log_mass = math.nan, exact(0.0)
    for n in range(len(out)):
        if dfs[at[1, n]] != df:
            df = dfs[at[1, n]]
            log_mass = _log_mass(s.shape[1], df)
        out[n] = conj(_log_laplace(s[at[0, n]], df / 2, LOG_2) - log_mass).hi


def log_wishart_transform(s: ArrayLike, df: ArrayLike) -> Any:
    """log ŵ(s), where ŵ(s) = E conj p_s(Y) for a standard Wishart matrix Y.

    With tⱼ = conj(sⱼ + … + s_m) and aⱼ = (df − j + 1)/2, it is the sum over j of
    tⱼ log 2 + log Γ(aⱼ + tⱼ) − log Γ(aⱼ).

    >>> print(np.exp(log_wishart_transform([1], df=4)).round(12))
    4.0
    """
    exponents = spectral("s", s)
    degrees = _degrees(df, exponents.size)
    out = run(_transform, exponents, degrees, dtype=complex, real=not exponents.is_complex)
    return finish(out, "log_wishart_transform", nan=("s", errors.TRANSFORM))


@in_place
def _invert(ldl: Array, m: int, inverse: Array) -> None:
    """The lower triangle of (L D L′)⁻¹, from its last row up, by Σ⁻¹L = (D L′)⁻¹."""
    for j in range(m - 1, -1, -1):
        for i in range(m - 1, j - 1, -1):
            entry = (1.0 if i == j else 0.0) / get_lanes(ldl, j * m + j)
            for k in range(j + 1, m):
                entry -= get_lanes(inverse, max(i, k) * m + min(i, k)) * get_lanes(ldl, k * m + j)
            put_lanes(inverse, i * m + j, entry)


@kernel
def _logpdf(out: Array, at: Array, y: Array, dfs: Array, scales: Array, offset: float) -> None:
    m, rows = y.shape[1], at[0]
    symmetric, ldl, inverse = workspace(m), workspace(m), workspace(m)
    degrees, log_mass, log_scale = np.zeros(WIDTH), workspace(1), workspace(1)
    df, mass, values = math.nan, exact(0.0), np.empty(len(out) + WIDTH)
    for start in range(0, len(out), WIDTH):
        count = min(WIDTH, len(out) - start)
        for k in range(count if start == 0 or len(dfs) > 1 else 0):
            if dfs[at[1, start + k]] != df:
                df = dfs[at[1, start + k]]
                mass = _log_mass(m, df)
            degrees[k], log_mass[0, 0, k], log_mass[0, 1, k] = df, mass.hi, mass.lo
        if start == 0 or len(scales) > 1:
            factored(scales, at[2], start, symmetric, ldl)
            put_lanes(log_scale, 0, log_det(ldl, m))
            _invert(ldl, m, inverse)
        factored(y, rows, start, symmetric, ldl)
        log_y = log_det(ldl, m)
        twice = (log_y - get_lanes(log_scale, 0)) * load(degrees, 0) - log_y * offset
        for i in range(m):
            for j in range(i + 1):  # less tr(Σ⁻¹y)
                term = get_lanes(inverse, i * m + j) * get_lanes(symmetric, i * m + j)
                twice -= term if i == j else Twofold(2 * term.hi, 2 * term.lo)
        store(values, start, (twice * 0.5 - get_lanes(log_mass, 0)).hi)
    for n in range(len(out)):
        out[n] = values[n]


def wishart_logpdf(
    y: ArrayLike, df: ArrayLike, scale: ArrayLike | None = None, measure: str = "lebesgue"
) -> Any:
    """log of |Σ⁻¹y|^(df/2) exp(−tr(Σ⁻¹y)/2) / (2^(df·m/2) Γ_m(df/2)), times |y|^(−(m+1)/2).

    That is the density against Lebesgue measure, as in SciPy. With `measure="invariant"` the last
    factor is left out. The scale Σ is the identity by default.

    >>> print(wishart_logpdf([[2, 1], [1, 2]], df=5).round(10))
    -5.2241714275
    """
    errors.require_known("measure", measure, errors.MEASURES)
    matrices = square("y", y)
    m = matrices.size
    scales = Argument("scale", np.eye(m)[None], ()) if scale is None else square("scale", scale)
    errors.require_same_size("scale", scales.size, "y", m)
    offset = m + 1.0 if measure == "lebesgue" else 0.0
    out = run(_logpdf, matrices, _degrees(df, m), scales, options=(offset,))
    require_definite(out, matrices, scales)
    return finish(out, "wishart_logpdf")
