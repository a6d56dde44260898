"""The Fisher metric of AR(p) in its roots, and the priors and risks that come from it."""

import math
from typing import Any

import numpy as np
from beltrami.numeric.ar.roots import NO_ZEROS, gap, in_disc, log_gaps
from beltrami.numeric.machine.batch import OVERFLOW, Array, compiled, kernel, run
from beltrami.numeric.machine.elementary import LOG_2, LOG_PI, log, split
from beltrami.numeric.machine.inputs import finish, numbers, require, require_each
from beltrami.numeric.machine.twofold import Number, Twofold, abs2, exact, real, two_sum
from numpy.typing import ArrayLike

from beltrami import errors


@kernel
def _metric(out: Array, at: Array, poles: Array, zeros: Array) -> None:
    p = poles.shape[1]
    xi = np.empty(p + zeros.shape[1], np.complex128)
    for n in range(len(out)):
        for i in range(len(xi)):
            xi[i] = poles[at[0, n], i] if i < p else zeros[at[1, n], i - p]
            for j in range(i + 1):
                d = gap(xi[i], xi[j]).hi
                scale = (-1 if j < p <= i else 1) / (d.real**2 + d.imag**2)
                out[n, j, i] = complex(d.real * scale, d.imag * scale)
                out[n, i, j] = complex(d.real * scale, 0.0 - d.imag * scale)


def fisher_metric(roots: ArrayLike) -> Any:
    """The matrix g[i, j] = 1/(1 − ξᵢξ̄ⱼ), with Fisher's constant 1/2π.

    >>> fisher_metric([0.5, 0.5j]).round(4)
    array([[1.3333+0.j    , 0.9412-0.2353j],
           [0.9412+0.2353j, 1.3333+0.j    ]])
    """
    xi = in_disc("roots", roots)
    return run(_metric, xi, NO_ZEROS, dtype=complex, core=(xi.size, xi.size))


def arma_fisher_metric(poles: ArrayLike, zeros: ArrayLike) -> Any:
    """g[i, j] = cᵢcⱼ/(1 − ξᵢξ̄ⱼ) over the poles and then the zeros, with c = 1 and −1 for them.

    >>> arma_fisher_metric([0.5], [0]).real.round(4)
    array([[ 1.3333, -1.    ],
           [-1.    ,  1.    ]])
    """
    xi, eta = in_disc("poles", poles), in_disc("zeros", zeros)
    return run(_metric, xi, eta, dtype=complex, core=(xi.size + eta.size,) * 2)


@kernel
def _log_phi(out: Array, at: Array, roots: Array) -> None:
    for n in range(len(out)):
        # Rounding may leave 1e-32 above the maximum of φ, which is 1.
        out[n] = min(log_gaps(roots[at[0, n]]).hi, 0.0)


def log_phi(roots: ArrayLike) -> Any:
    """log φ, where φ = ∏ᵢⱼ (1 − ξᵢξ̄ⱼ) is the eigenfunction of the Laplacian.

    >>> print(np.exp(log_phi([0.5])))
    0.75
    """
    return run(_log_phi, in_disc("roots", roots))[()]


@compiled
def _log_discriminant(xi: Array) -> Number:
    """log ∏_{i<j} |ξᵢ − ξⱼ|², or −∞ at a repeated root."""
    product, exponent = exact(1.0), 0.0
    for i in range(len(xi)):
        for j in range(i):
            d = two_sum(xi[i], -xi[j])
            if d.hi == 0:
                return Twofold(-math.inf, 0.0)
            while abs(d.hi.real) + abs(d.hi.imag) < 2.0**-200:  # its square could underflow
                d, exponent = d * 2.0**200, exponent - 400
            product *= abs2(d)
            if not 1e-100 < product.hi < 1e100:
                product, shift = split(product)
                exponent += shift
    return log(product) + LOG_2 * exponent


@kernel
def _log_prior(out: Array, at: Array, roots: Array, kappas: Array, normalized: bool) -> None:
    for n in range(len(out)):
        xi, kappa = roots[at[0, n]], kappas[at[1, n]]
        discriminant = _log_discriminant(xi)
        value = discriminant - log_gaps(xi) * kappa
        if normalized:
            value -= (LOG_PI - log(two_sum(1.0, -kappa))) * float(len(xi))
        out[n] = -math.inf if discriminant.hi == -math.inf else value.hi


def log_kappa_prior(roots: ArrayLike, kappa: ArrayLike, normalized: bool = False) -> Any:
    """log of φ^(−κ) ∏_{i<j} |ξᵢ − ξⱼ|², a density in the roots; −∞ at a repeated root.

    With `normalized`, it is divided by its mass (π/(1 − κ))^p over the p discs, for κ < 1.

    >>> print(np.exp(log_kappa_prior([0.5], kappa=[-1, 0, 1])).round(4))
    [0.75   1.     1.3333]
    """
    xi, k = in_disc("roots", roots), numbers("kappa", kappa, float)
    if normalized:
        require_each(lambda kappa: kappa < 1, "kappa", errors.PROPER, k.array)
    out = run(_log_prior, xi, k, options=(bool(normalized),))
    require(out < np.inf, "log_kappa_prior", OVERFLOW)
    return out[()]


def log_jeffreys(roots: ArrayLike) -> Any:
    """log det g = log(∏_{i<j} |ξᵢ − ξⱼ|² / φ), the κ-prior at κ = 1; −∞ at a repeated root.

    >>> print(log_jeffreys([[0.5, -0.5], [0.5, 0.5]]).round(4))
    [0.1291   -inf]
    """
    return log_kappa_prior(roots, 1.0)


@kernel
def _risk_gain(out: Array, at: Array, roots: Array, kappas: Array) -> None:
    for n in range(len(out)):
        xi, kappa = roots[at[0, n]], kappas[at[1, n]]
        p, norm = len(xi), exact(0.0)
        for i in range(p):
            for j in range(i + 1):
                d = gap(xi[i], xi[j])
                norm += (real(d) / abs2(d) - 1.0) * (1.0 if i == j else 2.0)
        out[n] = (two_sum(1.0, -kappa) * (two_sum(1.0, kappa) * norm + float(p * (p + 1)))).hi


def risk_gain(roots: ArrayLike, kappa: ArrayLike) -> Any:
    """(1 − κ)p(p + 1) + (1 − κ²) Σᵢⱼ ξᵢξ̄ⱼ/(1 − ξᵢξ̄ⱼ).

    This is the N⁻² term of the risk under the Jeffreys prior less the risk under the κ-prior.

    >>> print(risk_gain([0.3, 0.8j], kappa=-1))
    12.0
    """
    out = run(_risk_gain, in_disc("roots", roots), numbers("kappa", kappa, float))
    return finish(out, "risk_gain")
