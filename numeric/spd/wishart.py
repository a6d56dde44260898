"""The multivariate gamma function, and the Wishart density and transform built on it."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.machine.batch import Argument, Array, compiled, kernel, run
from beltrami.numeric.machine.elementary import LOG_2, LOG_PI, log
from beltrami.numeric.machine.gamma import log_gamma
from beltrami.numeric.machine.inputs import finish, numbers, require
from beltrami.numeric.machine.twofold import Number, conj, exact, get, put, real
from beltrami.numeric.spd.matrices import factor, require_definite, spectral, symmetric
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
    out = run(_multigamma, exponents, dtype=complex)
    require(~np.isnan(out), "s", errors.MULTIGAMMA)
    return finish(out, "log_multigamma", real=not exponents.is_complex)


def _degrees(df: ArrayLike, m: int) -> Argument:
    degrees = numbers("df", df, float)
    require(degrees.array > m - 1, "df", errors.degrees_rule(m), degrees.array)
    require(degrees.array <= MAX_DF, "df", f"must be at most {MAX_DF:.0e}", degrees.array)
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
    out = run(_transform, exponents, _degrees(df, exponents.size), dtype=complex)
    require(~np.isnan(out), "s", errors.TRANSFORM)
    return finish(out, "log_wishart_transform", real=not exponents.is_complex)


@compiled
def _log_det(ldl: Array, m: int) -> Number:
    product, total = exact(1.0), exact(0.0)
    for j in range(m):
        pivot = get(ldl, j * m + j)
        if 1e-200 < product.hi * pivot.hi < 1e200:
            product *= pivot
        else:
            total += log(pivot)
    return total + log(product)


@compiled
def _trace(scale: Array, y: Array, m: int, column: Array) -> Number:
    """tr(Σ⁻¹y) from the two factorisations, as a sum of squares."""
    total = exact(0.0)
    for j in range(m):
        for i in range(j, m):
            entry = get(y, i * m + j) if i > j else exact(1.0)
            for k in range(j, i):
                entry -= get(scale, i * m + k) * get(column, k)
            put(column, i, entry)
            total += entry * get(y, j * m + j) / get(scale, i * m + i) * entry
    return total


@kernel
def _logpdf(out: Array, at: Array, y: Array, dfs: Array, scales: Array, offset: float) -> None:
    m = y.shape[1]
    ldl, scale, column = np.empty((m * m, 2)), np.empty((m * m, 2)), np.empty((m, 2))
    df, row, definite = math.nan, -1, False
    log_mass = log_scale = exact(0.0)
    for n in range(len(out)):
        if dfs[at[1, n]] != df:
            df = dfs[at[1, n]]
            log_mass = _log_mass(m, df)
        if at[2, n] != row:
            row = at[2, n]
            definite = factor(scales[row], scale)
            log_scale = _log_det(scale, m)
        out[n] = math.nan
        if definite and factor(y[at[0, n]], ldl):
            log_y = _log_det(ldl, m)
            twice = (log_y - log_scale) * df - log_y * offset - _trace(scale, ldl, m, column)
            out[n] = (twice * 0.5 - log_mass).hi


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
    matrices = symmetric("y", y)
    m = matrices.size
    scales = Argument("scale", np.eye(m)[None], ()) if scale is None else symmetric("scale", scale)
    errors.require_same_size("scale", scales.size, "y", m)
    offset = m + 1.0 if measure == "lebesgue" else 0.0
    out = run(_logpdf, matrices, _degrees(df, m), scales, options=(offset,))
    require_definite(out, matrices, scales)
    return finish(out, "wishart_logpdf")
