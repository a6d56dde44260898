"""Closed forms for complex autoregressive processes, in symbols or exact numbers."""

from collections import Counter
from itertools import combinations, pairwise
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import in_disc, real, require, tidy, vector
from sympy import Abs, Expr, I, conjugate, log, pi

from beltrami import errors


def _abs2(z: Expr) -> Expr:
    # Never Abs(z)**2 for a number: SymPy may judge it real from a few digits, and give z**2.
    return sp.expand(z * conjugate(z)) if z.is_number else Abs(z, evaluate=False) ** 2


def _phi(xi: list[Expr]) -> Expr:
    pairs = (_abs2(1 - a * conjugate(b)) for a, b in combinations(xi, 2))
    return sp.Mul(*(1 - _abs2(a) for a in xi), *pairs)


def _discriminant(xi: list[Expr]) -> Expr:
    return sp.Mul(*(_abs2(a - b) for a, b in combinations(xi, 2)))


def fisher_metric(roots: Any) -> sp.Matrix:
    """The matrix g[i, j] = 1/(1 − ξᵢξ̄ⱼ), with Fisher's constant 1/2π.

    >>> fisher_metric([sp.Rational(1, 2)])
    Matrix([[4/3]])
    """
    return arma_fisher_metric(in_disc("roots", roots), [])


def arma_fisher_metric(poles: Any, zeros: Any) -> sp.Matrix:
    """g[i, j] = cᵢcⱼ/(1 − ξᵢξ̄ⱼ) over the poles and then the zeros, with c = 1 and −1 for them.

    >>> arma_fisher_metric(sp.symbols("a,"), sp.symbols("b,"))[0, 1]
    -1/(-a*conjugate(b) + 1)
    """
    signed = [(1, a) for a in in_disc("poles", poles)] + [(-1, a) for a in in_disc("zeros", zeros)]
    entries = [tidy(c * d / (1 - a * conjugate(b))) for c, a in signed for d, b in signed]
    return sp.Matrix(len(signed), len(signed), entries)


def log_phi(roots: Any) -> Expr:
    """log φ, where φ = ∏ᵢⱼ (1 − ξᵢξ̄ⱼ).

    >>> log_phi(sp.symbols("a,"))
    log(1 - Abs(a)**2)
    """
    return log(_phi(in_disc("roots", roots)))


def log_jeffreys(roots: Any) -> Expr:
    """log det g = log(∏_{i<j} |ξᵢ − ξⱼ|² / φ); −∞ at a repeated root.

    >>> log_jeffreys([0, sp.I / 2])
    -log(3)
    """
    xi = in_disc("roots", roots)
    return -sp.oo if _discriminant(xi) == 0 else log(_discriminant(xi) / _phi(xi))


def log_kappa_prior(roots: Any, kappa: Any, normalized: bool = False) -> Expr:
    """log of φ^(−κ) ∏_{i<j} |ξᵢ − ξⱼ|², over (π/(1 − κ))^p if `normalized`.

    >>> log_kappa_prior(sp.symbols("a,"), -1, normalized=True)
    log(1 - Abs(a)**2) - log(pi/2)
    """
    xi, k = in_disc("roots", roots), real("kappa", kappa)
    require(not normalized or (1 - k).is_positive, "kappa", errors.PROPER, (), kappa)
    if _discriminant(xi) == 0:
        return -sp.oo
    mass = len(xi) * log(pi / (1 - k)) if normalized else 0
    return log(_discriminant(xi)) - k * log(_phi(xi)) - mass


def risk_gain(roots: Any, kappa: Any) -> Expr:
    """(1 − κ)p(p + 1) + (1 − κ²) Σᵢⱼ ξᵢξ̄ⱼ/(1 − ξᵢξ̄ⱼ).

    >>> risk_gain(sp.symbols("a b"), -1)
    12
    """
    xi, k = in_disc("roots", roots), real("kappa", kappa)
    products = (a * conjugate(b) for a in xi for b in xi)
    norm = sp.Add(*(tidy(z / (1 - z)) for z in products))
    constant = sp.Mul(len(xi) * (len(xi) + 1), 1 - k, evaluate=k.is_number)
    return constant + (1 - k**2) * norm


def spectral_density(roots: Any, omega: Any) -> Expr:
    """S(ω) = 1/(2π ∏ |1 − ξᵢe^(−iω)|²), for innovations of variance 1.

    >>> spectral_density([sp.Rational(1, 2)], 0)
    2/pi
    """
    return 1 / (2 * pi * _gain(in_disc("roots", roots), real("omega", omega)))


def _gain(roots: list[Expr], w: Expr) -> Expr:
    gains = (
        1 + _abs2(a) - 2 * (sp.re(a) * sp.cos(w) + sp.im(a) * sp.sin(w))
        if a.is_number
        else Abs(1 - a * sp.exp(-I * w), evaluate=False) ** 2
        for a in roots
    )
    return sp.Mul(*gains)


def arma_spectral_density(poles: Any, zeros: Any, omega: Any) -> Expr:
    """S(ω) = ∏ |1 − ηⱼe^(−iω)|² / (2π ∏ |1 − ξᵢe^(−iω)|²), for innovations of variance 1.

    >>> arma_spectral_density([0.5], [-0.5], 0)
    9/(2*pi)
    """
    xi, eta, w = in_disc("poles", poles), in_disc("zeros", zeros), real("omega", omega)
    return _gain(eta, w) / (2 * pi * _gain(xi, w))


def _residues(f: Expr, z: Expr, poles: list[Expr]) -> Expr:
    """The sum of the residues of f(z)/∏(z − pole), for f that is analytic at the poles."""
    terms = []
    for pole, order in Counter(poles).items():
        rest = f / sp.Mul(*(z - other for other in poles if other != pole))
        terms.append(tidy(rest.diff(z, order - 1).subs(z, pole)) / sp.factorial(order - 1))
    return sp.Add(*terms)


def _covariance(xi: list[Expr], lag: Expr) -> Expr:
    """The mean of z^lag/∏|1 − ξ/z|² over the circle, for lag ≥ 0."""
    z = sp.Dummy("z")
    outside = sp.Mul(*(1 - conjugate(a) * z for a in xi))
    return _residues(z ** (len(xi) - 1 + lag) / outside, z, xi) if xi else sp.KroneckerDelta(lag, 0)


def autocovariance(roots: Any, lag: Any) -> Expr:
    """γ = E[Z(t + lag) conj Z(t)] = Σᵢ ξᵢ^(p−1+lag)/(∏_{k≠i}(ξᵢ − ξₖ) ∏ₖ(1 − ξᵢξ̄ₖ)) for lag ≥ 0.

    Roots that are written alike count as one root of higher order.

    >>> autocovariance(sp.symbols("a,"), 2)
    a**2/(-a*conjugate(a) + 1)
    """
    xi, h = in_disc("roots", roots), real("lag", lag)
    require(h.is_integer, "lag", errors.INTEGER, (), lag)
    xi = [a for a in xi if a != 0]
    if h.is_nonnegative:
        return _covariance(xi, h)
    backwards = _covariance([conjugate(a) for a in xi], -h)
    return (
        backwards
        if h.is_negative
        else sp.Piecewise((_covariance(xi, h), h >= 0), (backwards, True))
    )


def kl_divergence(roots: Any, other: Any) -> Expr:
    """The mean over the circle of S₁/S₂ − 1 − log(S₁/S₂), where S₁ has `roots`, by residues.

    >>> kl_divergence([sp.Rational(1, 2)], [])
    1/3
    """
    xi, eta, z = in_disc("roots", roots), in_disc("other", other), sp.Dummy("z")
    # S₁/S₂ − 1 has the mean of |B/A − 1|², with A and B monic of one degree.
    p = max(len(xi), len(eta))
    xi, eta = (side + [sp.S.Zero] * (p - len(side)) for side in (xi, eta))
    difference = sp.Mul(*(z - b for b in eta)) - sp.Mul(*(z - a for a in xi))
    a, b = (sp.Mul(*(1 - conjugate(root) * z for root in side)) for side in (xi, eta))
    # b − a vanishes at 0, which has to be cancelled if 0 may be a root.
    mirrored = sp.expand((b - a) / z) if p < 3 or 0 in xi else (b - a) / z
    return _residues(difference * mirrored / a, z, xi)


def _filtered(roots: list[Expr], z: list[Expr]) -> list[Expr]:
    """∏ (1 − ξL) applied to a series, at the times where that needs no earlier value."""
    for root in roots:
        z = [tidy(now - root * before) for before, now in pairwise(z)]
    return z


def log_likelihood(roots: Any, series: Any) -> Expr:
    """−N log π − log det Σ − z*Σ⁻¹z, for a stationary series z of any length N.

    For N ≥ p, det Σ = 1/φ and the form is a sum of squares.

    >>> log_likelihood(sp.symbols("a,"), sp.symbols("z,"))
    -(1 - Abs(a)**2)*Abs(z)**2 + log(1 - Abs(a)**2) - log(pi)
    """
    xi, z = in_disc("roots", roots), vector("series", series)
    require(len(z) > 0, "series", "must not be empty")
    p, n = len(xi), len(z)
    if n < p:
        sigma = sp.Matrix(n, n, lambda s, t: autocovariance(xi, s - t))
        form = (sp.Matrix(z).H * sigma.adjugate() * sp.Matrix(z))[0] / sigma.det()
        return -n * log(pi) - log(tidy(sigma.det())) - tidy(form)
    squares = [_abs2(e) for e in _filtered(xi, z)]
    for k, root in enumerate(xi):
        later = [conjugate(a) for a in xi[k + 1 :]]
        (u,) = _filtered(later, _filtered(xi[:k], z[:p])[::-1])
        squares.append((1 - _abs2(root)) * _abs2(u))
    return -n * log(pi) + log(_phi(xi)) - sp.Add(*squares)
