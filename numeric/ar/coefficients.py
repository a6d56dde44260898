"""Roots, coefficients and reflection coefficients of one process.

The coefficients are a₁ … a_p in ∏ (1 − ξᵢL) = 1 + Σ aₖLᵏ. Levinson's step aⱼ ← aⱼ + αₖ ā_{k−j}
raises the order from k − 1 to k, so αₖ is minus the partial autocorrelation at lag k.
"""

import math
from typing import Any

import numpy as np
from beltrami.numeric.ar.roots import in_disc, inside
from beltrami.numeric.machine.batch import Argument, Array, compiled, kernel, run
from beltrami.numeric.machine.inputs import all_finite, numbers, require
from beltrami.numeric.machine.twofold import abs2, conj, exact, get, put
from numpy.typing import ArrayLike

from beltrami import errors

LOST = (
    "are on the edge of the stationary region, or too near it for doubles; "
    "beltrami.numeric.reference can tell"
)


@compiled
def expand(xi: Array, a: Array) -> None:
    """Write a₀ = 1, a₁, …, a_p as twofold numbers."""
    a[:] = 0
    a[0, 0] = 1
    for k in range(len(xi)):
        for j in range(k + 1, 0, -1):
            put(a, j, get(a, j) - get(a, j - 1) * xi[k])


@compiled
def leja(xi: Array) -> Array:
    """The roots, each as far as can be from those before it, which keeps partial products small."""
    xi, distance = xi.copy(), np.ones(len(xi))
    for k in range(len(xi) - 1):
        far = k + np.argmax(distance[k:])
        xi[k], xi[far], distance[far] = xi[far], xi[k], distance[k]
        for i in range(k + 1, len(xi)):
            distance[i] *= abs(xi[i] - xi[k])
    return xi


@kernel
def _from_roots(out: Array, at: Array, roots: Array) -> None:
    p = roots.shape[1]
    a = np.empty((p + 1, 2), np.complex128)
    for n in range(len(out)):
        expand(leja(roots[at[0, n]]) if p > 16 else roots[at[0, n]], a)
        for k in range(p):
            out[n, k] = a[k + 1, 0]


def _convert(function: Any, x: Argument) -> Array:
    return run(function, x, dtype=complex, core=(x.size,), real=not x.is_complex)


def coefficients_from_roots(roots: ArrayLike) -> Any:
    """a₁ … a_p in ∏ (1 − ξᵢL) = 1 + Σ aₖLᵏ, so that Z(t) = ε(t) − Σ aₖZ(t − k).

    >>> coefficients_from_roots([0.5, -0.25])
    array([-0.25 , -0.125])
    """
    return _convert(_from_roots, in_disc("roots", roots))


@kernel
def _step_up(out: Array, at: Array, reflections: Array) -> None:
    p = reflections.shape[1]
    a = np.empty((p, 2), np.complex128)
    for n in range(len(out)):
        for k in range(p):
            alpha = reflections[at[0, n], k]
            for j in range((k + 1) // 2):
                x, y = get(a, j), get(a, k - 1 - j)
                put(a, j, x + conj(y) * alpha)
                put(a, k - 1 - j, y + conj(x) * alpha)
            put(a, k, exact(alpha))
        for k in range(p):
            out[n, k] = a[k, 0]


def coefficients_from_reflections(reflections: ArrayLike) -> Any:
    """a₁ … a_p by Levinson's steps aⱼ ← aⱼ + αₖ ā_{k−j}, aₖ = αₖ, for |αₖ| < 1.

    >>> coefficients_from_reflections([0.5, 0.25])
    array([0.625, 0.25 ])
    """
    return _convert(_step_up, in_disc("reflections", reflections))


@compiled
def step_down(a: Array, reflections: Array, tolerance: float) -> float:
    """Undo Levinson's steps on twofold a₁ … a_p, and give log φ = Σ k log(1 − |αₖ|²).

    That is NaN outside the stationary region, and −∞ where rounding may leave the matter open,
    or an α off by more than the tolerance.
    """
    error, log_phi = 0.0, 0.0
    for k in range(len(a) - 1, -1, -1):
        alpha = get(a, k)
        gap, largest, reflections[k] = 1.0 - abs2(alpha), 0.0, alpha.hi
        if not gap.hi > 2 * error:
            return -math.inf if gap.hi > -2 * error else math.nan
        if error > tolerance:
            return -math.inf
        for j in range((k + 1) // 2):
            x, y = get(a, j), get(a, k - 1 - j)
            put(a, j, (x - alpha * conj(y)) / gap)
            put(a, k - 1 - j, (y - alpha * conj(x)) / gap)
            largest = max(largest, abs(x.hi.real) + abs(x.hi.imag), abs(y.hi.real) + abs(y.hi.imag))
        error = (error + 1e-31 * largest) * (1 + math.sqrt(1 - gap.hi)) / gap.hi
        log_phi += (k + 1) * math.log(gap.hi)
    return log_phi


@kernel
def _step_down(out: Array, at: Array, coefficients: Array) -> None:
    a = np.zeros((coefficients.shape[1], 2), np.complex128)
    for n in range(len(out)):
        for k in range(len(a)):
            put(a, k, exact(coefficients[at[0, n], k]))
        log_phi = step_down(a, out[n], 1e-15)
        if not math.isfinite(log_phi):
            out[n, 0] = log_phi


def reflections_from_coefficients(coefficients: ArrayLike) -> Any:
    """α₁ … α_p of a stationary process, by undoing Levinson's steps. The last is a_p.

    >>> reflections_from_coefficients([0.625, 0.25])
    array([0.5 , 0.25])
    """
    a = numbers("coefficients", coefficients, complex, axes=1)
    errors.require_order("coefficients", a.size)
    out = _convert(_step_down, a)
    if not all_finite(out):
        require(~np.isnan(out[..., 0]), "coefficients", errors.STABLE)
        require(np.isfinite(out[..., 0]), "coefficients", LOST)
    return out


def roots_from_reflections(reflections: ArrayLike) -> Any:
    """The roots, largest first, as eigenvalues of the lattice filter's matrix, a contraction.

    They are exact for a matrix within rounding of it, and always inside the unit circle.

    >>> roots_from_reflections([-2 / 7, -0.125]).real.round(12)
    array([ 0.5 , -0.25])
    """
    checked = in_disc("reflections", reflections)
    p, out = checked.size, np.empty(checked.rows.shape, complex)
    step = max(1, 10**6 // (p * p + 1))
    for start in range(0, len(out), step):
        alpha = checked.converted(slice(start, start + step))
        c = np.sqrt(np.maximum((1 - abs(alpha)) * (1 + abs(alpha)), 0))
        # The normalised lattice takes the backward errors b at one time to those at the next.
        lattice, forward = np.zeros((len(alpha), p, p), complex), np.zeros_like(alpha)
        for k in range(p - 1, -1, -1):
            a, b = alpha[:, k, None], np.eye(p)[k]
            if k + 1 < p:
                lattice[:, k + 1] = a.conj() * forward + c[:, k, None] * b
            forward = c[:, k, None] * forward - a * b
        lattice[:, :1] = forward[:, None]
        roots = np.linalg.eigvals(lattice)
        out[start : start + step] = inside(np.take_along_axis(roots, np.argsort(-abs(roots)), -1))
    return out.reshape(*checked.batch, p)


def roots_from_coefficients(coefficients: ArrayLike) -> Any:
    """The roots ξᵢ of a stationary process, largest first. A k-fold root keeps 16/k digits.

    >>> roots_from_coefficients([-0.25, -0.125]).real.round(12)
    array([ 0.5 , -0.25])
    """
    return roots_from_reflections(inside(reflections_from_coefficients(coefficients)))
