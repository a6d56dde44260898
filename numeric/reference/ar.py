"""Complex autoregressive processes, from definitions and proved closed forms."""

import math
from collections import Counter
from itertools import combinations, product
from typing import Any

import mpmath
from beltrami.numeric.reference import exact
from beltrami.numeric.reference.certify import DIGITS, certify, certify_all
from beltrami.numeric.reference.coefficients import expanded
from beltrami.numeric.reference.exact import ONE, Gaussian
from flint import acb, acb_mat, acb_poly, arb

from beltrami import errors


def _gaps(xi: list[Gaussian]) -> list[acb]:
    return [(ONE - a * b.conjugate()).ball() for a in xi for b in xi]


def fisher_metric(roots: Any, *, digits: int = DIGITS) -> Any:
    """The matrix g[i, j] = 1/(1 − ξᵢξ̄ⱼ), with Fisher's constant 1/2π.

    >>> mpmath.nstr(fisher_metric([0.5])[0, 0].real, 25)
    '1.333333333333333333333333'
    """
    return arma_fisher_metric(exact.in_disc("roots", roots), [], digits=digits)


def arma_fisher_metric(poles: Any, zeros: Any, *, digits: int = DIGITS) -> Any:
    """g[i, j] = cᵢcⱼ/(1 − ξᵢξ̄ⱼ) over the poles and then the zeros, with c = 1 and −1 for them.

    >>> print(arma_fisher_metric([0.5], [0])[0, 1].real)
    -1.0
    """
    xi, eta = exact.in_disc("poles", poles), exact.in_disc("zeros", zeros)
    c, metric = [1] * len(xi) + [-1] * len(eta), mpmath.matrix(len(xi + eta))

    def formula() -> list[acb]:
        return [a * b / gap for (a, b), gap in zip(product(c, c), _gaps(xi + eta), strict=True)]

    for k, entry in enumerate(certify_all(formula, digits)):
        metric[divmod(k, len(c))] = entry
    return metric


def _log_phi(xi: list[Gaussian]) -> arb:
    return sum((abs(gap).log() for gap in _gaps(xi)), arb(0))


def log_phi(roots: Any, *, digits: int = DIGITS) -> Any:
    """log φ, where φ = ∏ᵢⱼ (1 − ξᵢξ̄ⱼ).

    >>> mpmath.nstr(log_phi([2.0**-100]), 20)
    '-6.2230152778611417071e-61'
    """
    xi = exact.in_disc("roots", roots)
    return certify(lambda: _log_phi(xi), digits)


def log_kappa_prior(
    roots: Any, kappa: Any, normalized: bool = False, *, digits: int = DIGITS
) -> Any:
    """log of φ^(−κ) ∏_{i<j} |ξᵢ − ξⱼ|², over (π/(1 − κ))^p if `normalized`; −∞ at repeated roots.

    >>> mpmath.nstr(log_kappa_prior([0.5], 0, normalized=True), 20)  # −log π
    '-1.1447298858494001741'
    """
    xi, k = exact.in_disc("roots", roots), exact.real("kappa", kappa)
    if normalized and k >= 1:
        raise errors.refusal("kappa", errors.PROPER, (), kappa)
    distances = [(a - b).abs2() for a, b in combinations(xi, 2)]
    if 0 in distances:
        return mpmath.mpf("-inf")

    def formula() -> arb:
        mass = len(xi) * (arb.pi() / (1 - k)).log() if normalized else 0
        return math.prod(map(arb, distances), start=arb(1)).log() - k * _log_phi(xi) - mass

    return certify(formula, digits)


def log_jeffreys(roots: Any, *, digits: int = DIGITS) -> Any:
    """log det g = log(∏_{i<j} |ξᵢ − ξⱼ|² / φ); −∞ at repeated roots.

    >>> mpmath.nstr(log_jeffreys([0.5]), 20)  # log 4/3
    '0.28768207245178092744'
    """
    return log_kappa_prior(roots, 1, digits=digits)


def risk_gain(roots: Any, kappa: Any, *, digits: int = DIGITS) -> Any:
    """(1 − κ)p(p + 1) + (1 − κ²) Σᵢⱼ ξᵢξ̄ⱼ/(1 − ξᵢξ̄ⱼ).

    >>> mpmath.nstr(risk_gain([0.5], 0), 20)
    '2.3333333333333333333'
    """
    xi, k = exact.in_disc("roots", roots), exact.real("kappa", kappa)
    p = len(xi)
    gaps = [ONE - a * b.conjugate() for a in xi for b in xi]
    terms = [gap.real / gap.abs2() - 1 for gap in gaps]

    def formula() -> arb:
        value = (1 - k) * p * (p + 1) + (1 - k * k) * sum(map(arb, terms), arb(0))
        # The gain is rational, so where it seems to vanish, that can be decided.
        return arb((1 - k) * p * (p + 1) + (1 - k * k) * sum(terms)) if 0 in value else value

    return certify(formula, digits)


def spectral_density(roots: Any, omega: Any, *, digits: int = DIGITS) -> Any:
    """S(ω) = 1/(2π ∏ |1 − ξᵢe^(−iω)|²), for innovations of variance 1.

    >>> mpmath.nstr(spectral_density([0.5], 0), 20)  # 2/π
    '0.63661977236758134308'
    """
    return arma_spectral_density(exact.in_disc("roots", roots), [], omega, digits=digits)


def arma_spectral_density(poles: Any, zeros: Any, omega: Any, *, digits: int = DIGITS) -> Any:
    """S(ω) = ∏ |1 − ηⱼe^(−iω)|² / (2π ∏ |1 − ξᵢe^(−iω)|²), for innovations of variance 1.

    >>> mpmath.nstr(arma_spectral_density([0.5], [0.5], 1), 20)  # 1/2π
    '0.15915494309189533577'
    """
    xi, eta = exact.in_disc("poles", poles), exact.in_disc("zeros", zeros)
    w = exact.real("omega", omega)

    def gain(roots: list[Gaussian]) -> arb:
        z = acb(0, -arb(w)).exp()
        return math.prod((abs(1 - root.ball() * z) ** 2 for root in roots), start=arb(1))

    return certify(lambda: gain(eta) / (2 * arb.pi() * gain(xi)), digits)


def _covariances(a: list[acb], count: int) -> list[acb]:
    """γ₀ to γ_p and on to γ_count, from the Yule–Walker equations Σₖ aₖγ(h − k) = [h = 0].

    The unknowns are γ(−p), …, γ(p), so the conjugate equations come in as well.
    """
    p = len(a) - 1
    system, right = acb_mat(2 * p + 1, 2 * p + 1), acb_mat(2 * p + 1, 1)
    for h in range(p + 1):
        for k in range(p + 1):
            system[p + h, p + h - k] = a[k]
            if h:
                system[p - h, p - h + k] = a[k].conjugate()
    right[p, 0] = 1
    gamma: list[acb] = system.solve(right, nonstop=True, algorithm="lu").entries()[p:]
    while len(gamma) <= count:
        gamma.append(-sum((a[k] * gamma[-k] for k in range(1, p + 1)), acb(0)))
    return gamma


def _hermitian(gamma: list[acb], h: int) -> acb:
    return gamma[h] if h >= 0 else gamma[-h].conjugate()


def autocovariance(roots: Any, lag: Any, *, digits: int = DIGITS) -> Any:
    """γ = E[Z(t + lag) conj Z(t)], for innovations of variance 1.

    >>> mpmath.nstr(autocovariance([0.5j], 1), 20)
    '(0.0 + 0.66666666666666666667j)'
    """
    coefficients, h = expanded(exact.in_disc("roots", roots)), exact.real("lag", lag)
    if h.denominator != 1 or abs(h) > errors.MAX_LAG:
        raise errors.refusal("lag", errors.INTEGER, (), lag)

    def formula() -> acb:
        a = [c.ball() for c in coefficients]
        # γ obeys the AR recurrence, so γ(h) = Σ cₖγ(k), where Σ cₖxᵏ ≡ x^h modulo x·Σ aₖx^(p−k).
        modulus, power = acb_poly([0, *a[::-1]]), acb_poly([1])
        for bit in f"{abs(int(h.numerator)):b}":
            power = (power * power * acb_poly([0, 1] if bit == "1" else [1])) % modulus
        terms = zip(power.coeffs(), _covariances(a, 0), strict=False)
        value = sum((c * gamma for c, gamma in terms), acb(0))
        return acb(value.real) if h == 0 else value if h > 0 else value.conjugate()

    return certify(formula, digits)


def kl_divergence(roots: Any, other: Any, *, digits: int = DIGITS) -> Any:
    """The mean over the circle of S₁/S₂ − 1 − log(S₁/S₂), where S₁ has `roots`.

    The logarithm has mean 0, and S₁/S₂ has mean Σⱼₖ bⱼb̄ₖγ(k − j), with b the coefficients of
    the second process and γ the autocovariances of the first.

    >>> mpmath.nstr(kl_divergence([0.5], []), 20)
    '0.33333333333333333333'
    """
    xi, eta = exact.in_disc("roots", roots), exact.in_disc("other", other)
    # Common roots cancel in S₁/S₂, and equal spectra then give exactly 0.
    poles, zeros = (Counter(z for z in side if z.abs2()) for side in (xi, eta))
    a, b = (expanded(list(side.elements())) for side in (poles - zeros, zeros - poles))

    def formula() -> arb:
        gamma, weights = _covariances([c.ball() for c in a], len(b)), [c.ball() for c in b]
        pairs = ((j, k) for j in range(len(b)) for k in range(len(b)))
        terms = (weights[j] * weights[k].conjugate() * _hermitian(gamma, k - j) for j, k in pairs)
        return sum(terms, acb(0)).real - 1

    return certify(formula, digits)


def log_likelihood(roots: Any, series: Any, *, digits: int = DIGITS) -> Any:
    """−N log π − log det Σ − z*Σ⁻¹z, for a stationary series z of any length N.

    The first p values are scored by that formula. Each later one, given its past, is complex
    normal with variance 1 about its prediction.

    >>> mpmath.nstr(log_likelihood([0.5], [1, 0.5 + 1j]), 20)
    '-4.3271418441505812757'
    """
    coefficients = expanded(exact.in_disc("roots", roots))
    values = exact.vector("series", series)
    if not values:
        raise errors.refusal("series", "must not be empty")
    n = min(len(values), len(coefficients) - 1)

    def formula() -> arb:
        a, z = [c.ball() for c in coefficients], [value.ball() for value in values]
        gamma = _covariances(a, 0)
        sigma = acb_mat(n, n, [_hermitian(gamma, s - t) for s in range(n) for t in range(n)])
        head = acb_mat(n, 1, z[:n])
        solved = sigma.solve(head, nonstop=True).entries()
        squares = sum((x.conjugate() * w for x, w in zip(z, solved, strict=False)), acb(0))
        innovations = (acb_poly(a) * acb_poly(z)).coeffs()[n : len(z)]
        squares += sum((e * e.conjugate() for e in innovations), acb(0))
        return -len(z) * arb.pi().log() - sigma.det().real.log() - squares.real

    return certify(formula, digits)
