"""The exact Gaussian likelihood of AR(p).

Its exponent is a quadratic form in the coefficients, or, where that cancels, a sum of squares.
With wₖ the series filtered by (1 − ξ₁L)…(1 − ξₖL), the innovations are w_p(t) for t > p. The
first p values have a density of their own, whose exponent is Σₖ (1 − |ξₖ|²)|uₖ|², where uₖ is
∏_{j>k}(L − ξ̄ⱼ) wₖ₋₁ at time p. This is the Takenaka–Malmquist basis.
"""

import math
from typing import Any

import numpy as np
from beltrami.numeric.ar.coefficients import expand
from beltrami.numeric.ar.roots import gap, in_disc, log_gaps
from beltrami.numeric.ar.statistics import lag_products, quadratic_form
from beltrami.numeric.machine.batch import Array, compiled, kernel, run
from beltrami.numeric.machine.elementary import LOG_PI, log, sqrt
from beltrami.numeric.machine.inputs import finish, numbers, require
from beltrami.numeric.machine.twofold import Number, abs2, conj, exact, get, put, real
from numpy.typing import ArrayLike

from beltrami import errors

# How much of a vector's square length orthogonalising may cancel and still leave 14 digits.
CANCELLATION = 1e-24
WINDOW = 4096
TOO_SHORT = (
    "cannot be computed in doubles: the series is shorter than the order, and the covariance "
    "is too ill-conditioned; beltrami.numeric.reference can compute it"
)


@compiled
def _whiten(xi: Array, w: Array) -> None:
    """Replace a series of length ≥ p by independent standard values, in place."""
    p = len(xi)
    head = np.zeros((p, 2), np.complex128)
    for k in range(p):
        for t in range(k, p):
            put(head, t, get(w, t))
        for j in range(k + 1, p):
            for t in range(p - 1, j - 1, -1):
                put(head, t, get(head, t - 1) - get(head, t) * xi[j].conjugate())
        for t in range(len(w) - 1, k, -1):
            put(w, t, get(w, t) - get(w, t - 1) * xi[k])
        put(w, k, get(head, p - 1) * sqrt(real(gap(xi[k], xi[k]))))


@compiled
def _norm2(w: Array) -> Number:
    total = exact(0.0)
    for t in range(len(w)):
        total += abs2(get(w, t))
    return total


@compiled
def _filtered_squares(xi: Array, z: Array) -> Number:
    """z*Σ⁻¹z, in windows that overlap by p values."""
    p, total = len(xi), exact(0.0)
    for start in range(0, max(len(z) - p, 1), WINDOW):
        part = z[start : start + p + WINDOW]
        w = np.zeros((len(part), 2), np.complex128)
        for t in range(len(part)):
            w[t, 0] = part[t]
        _whiten(xi, w)
        total += _norm2(w[p if start else 0 :])
    return total


@kernel
def _likelihood(out: Array, at: Array, roots: Array, series: Array) -> None:
    p, length, row = roots.shape[1], series.shape[1], -1
    a, d = np.empty((p + 1, 2), np.complex128), np.empty(((p + 1) ** 2, 2), np.complex128)
    for n in range(len(out)):
        xi, z = roots[at[0, n]], series[at[1, n]]
        if at[1, n] != row:
            row = at[1, n]
            lag_products(z, d)
        expand(xi, a)
        squares, reach = quadratic_form(d, a), 1.0
        for root in xi:
            reach *= 1 + math.sqrt(root.real**2 + root.imag**2)
        # Σ āⱼaₖDⱼₖ reads the series once for all roots, but it cancels near the circle.
        if not 1e-16 * math.sqrt(length) * reach**2 * d[0, 0].real < max(squares.hi, 1):
            squares = _filtered_squares(xi, z)
        out[n] = (log_gaps(xi) - LOG_PI * float(length) - squares).hi


@kernel
def _short_likelihood(out: Array, at: Array, roots: Array, series: Array) -> None:
    """Integrate out the values up to time p that are missing, by Gram–Schmidt."""
    p, length = roots.shape[1], series.shape[1]
    missing = p - length
    for n in range(len(out)):
        xi, w = roots[at[0, n]], np.zeros((missing + 1, p, 2), np.complex128)
        for t in range(p):
            w[missing if t < length else t - length, t, 0] = (
                series[at[1, n], t] if t < length else 1
            )
        value = log_gaps(xi) - LOG_PI * float(length)
        for a in range(missing + 1):
            _whiten(xi, w[a])
            before = _norm2(w[a])
            for b in range(a):
                inner = exact(0j)
                for t in range(p):
                    inner += get(w[a], t) * conj(get(w[b], t))
                inner = inner / _norm2(w[b])
                for t in range(p):
                    put(w[a], t, get(w[a], t) - inner * get(w[b], t))
            after = _norm2(w[a])
            if (after.hi if a < missing else max(after.hi, 1)) < CANCELLATION * before.hi:
                value = exact(math.nan)
                break
            value -= log(after) if a < missing else after
        out[n] = value.hi


def log_likelihood(roots: ArrayLike, series: ArrayLike) -> Any:
    """−N log π − log det Σ − z*Σ⁻¹z, for a stationary series z of any length N.

    The innovations are circular complex normal, with variance 1.

    >>> print(log_likelihood([0.5], [1, 0.5 + 1j]).round(4))
    -4.3271
    """
    xi, z = in_disc("roots", roots), numbers("series", series, complex, axes=1)
    if z.size == 0:
        raise errors.refusal("series", "must not be empty")
    if z.size >= xi.size:
        return finish(run(_likelihood, xi, z), "log_likelihood")
    out = run(_short_likelihood, xi, z)
    require(np.isfinite(out), "log_likelihood", TOO_SHORT)
    return out[()]
