"""Harmonic analysis on positive definite matrices, from definitions and proved closed forms."""

import math
from collections.abc import Callable
from itertools import accumulate, combinations
from typing import Any

from beltrami.numeric.reference import exact
from beltrami.numeric.reference.certify import DIGITS, certify
from beltrami.numeric.reference.exact import ZERO, Gaussian
from beltrami.numeric.reference.spherical import spherical
from flint import acb, arb, fmpq, fmpq_mat

from beltrami import errors

HALF = fmpq(1, 2)


def _certify_at(s: list[Gaussian], formula: Callable[[], acb], digits: int) -> Any:
    """A function that is real for real s."""
    return certify(formula if any(z.imag for z in s) else lambda: formula().real, digits)


def _tails(s: list[Gaussian]) -> list[Gaussian]:
    """sⱼ + … + s_m, for each j."""
    return list(accumulate(s[::-1]))[::-1]


def _shifted(s: list[Gaussian]) -> list[Gaussian]:
    """rⱼ = sⱼ + … + s_m + (m − 2j + 1)/4, for each j."""
    return [t + Gaussian(fmpq(len(s) - 2 * j + 1, 4)) for j, t in enumerate(_tails(s), 1)]


def power_function(s: Any, y: Any, *, digits: int = DIGITS) -> Any:
    """p_s(y) = ∏ⱼ |yⱼ|^sⱼ, where yⱼ is the leading j × j block.

    >>> print(power_function([1, 2], [[2, 1], [1, 2]]))
    18.0
    """
    exponents, (_, minors) = exact.spectral("s", s), exact.definite("y", y)
    errors.require_same_size("s", len(exponents), "y", len(minors))
    pairs = list(zip(minors, exponents, strict=True))
    return _certify_at(exponents, lambda: math.prod(acb(d) ** z.ball() for d, z in pairs), digits)


def helgason_eigenvalue(s: Any, *, digits: int = DIGITS) -> Any:
    """λ_s = m(m² − 1)/48 − Σ rⱼ², with rⱼ = sⱼ + … + s_m + (m − 2j + 1)/4.

    >>> print(helgason_eigenvalue([-0.5, 0.25]))
    0.125
    """
    exponents = exact.spectral("s", s)
    m = len(exponents)
    r = _shifted(exponents)
    value = Gaussian(fmpq(m * (m * m - 1), 48)) - sum((z * z for z in r), ZERO)
    return _certify_at(exponents, value.ball, digits)


def _gamma_arguments(s: list[Gaussian]) -> list[Gaussian]:
    return [tail - Gaussian(j * HALF) for j, tail in enumerate(_tails(s))]


def _log_multigamma(s: list[Gaussian]) -> acb:
    m = len(s)
    return arb.pi().log() * fmpq(m * (m - 1), 4) + sum(
        z.ball().lgamma() for z in _gamma_arguments(s)
    )


def log_multigamma(s: Any, *, digits: int = DIGITS) -> Any:
    """log Γ_m(s) = m(m − 1)/4 · log π + Σⱼ log Γ(sⱼ + … + s_m − (j − 1)/2), principal logs.

    >>> print(log_multigamma([0, 0, 2]))
    1.59631259113886
    """
    exponents = exact.spectral("s", s)
    if any(z.real <= 0 for z in _gamma_arguments(exponents)):
        raise errors.refusal("s", errors.MULTIGAMMA)
    return _certify_at(exponents, lambda: _log_multigamma(exponents), digits)


def _half_degrees(df: Any, m: int) -> list[Gaussian]:
    """(0, …, 0, df/2)."""
    degrees = exact.real("df", df)
    if degrees <= m - 1:
        raise errors.refusal("df", errors.degrees_rule(m), (), df)
    return [ZERO] * (m - 1) + [Gaussian(degrees / 2)]


def log_wishart_transform(s: Any, df: Any, *, digits: int = DIGITS) -> Any:
    """log ŵ(s), where ŵ(s) = E conj p_s(Y) = p_s̄(2I) Γ_m(s̄ + n)/Γ_m(n), n = (0, …, 0, df/2).

    >>> print(log_wishart_transform([1], 4))  # log 4
    1.38629436111989
    """
    exponents = [z.conjugate() for z in exact.spectral("s", s)]
    n = _half_degrees(df, len(exponents))
    shifted = [a + b for a, b in zip(exponents, n, strict=True)]
    above, below = _gamma_arguments(shifted), _gamma_arguments(n)
    if any(z.real <= 0 for z in above):
        raise errors.refusal("s", errors.TRANSFORM)

    def formula() -> acb:
        # ŵ is exactly 1 where the gammas are only permuted, as at s = 0.
        gammas = sum((z.ball().lgamma() for z in above), acb(0))
        gammas -= sum(z.ball().lgamma() for z in below)
        same = sorted(z.parts for z in above) == sorted(z.parts for z in below)
        return sum(_tails(exponents), ZERO).ball() * arb(2).log() + (0 if same else gammas)

    return _certify_at(exponents, formula, digits)


def wishart_logpdf(
    y: Any, df: Any, scale: Any = None, measure: str = "lebesgue", *, digits: int = DIGITS
) -> Any:
    """log of |Σ⁻¹y|^(df/2) exp(−tr(Σ⁻¹y)/2) / (2^(df·m/2) Γ_m(df/2)), times |y|^(−(m+1)/2).

    With `measure="invariant"` the last factor is left out.

    >>> print(wishart_logpdf([[2]], 2))  # −1 − log 2
    -1.69314718055995
    """
    errors.require_known("measure", measure, errors.MEASURES)
    matrix, minors = exact.definite("y", y)
    m = len(minors)
    sigma = fmpq_mat(matrix**0) if scale is None else exact.definite("scale", scale)[0]
    errors.require_same_size("scale", sigma.nrows(), "y", m)
    n, ratio = _half_degrees(df, m), sigma.solve(matrix)
    determinant, trace = ratio.det() / 2**m, sum(ratio[j, j] for j in range(m))

    def formula() -> arb:
        invariant = n[-1].real * arb(determinant).log() - trace / 2 - _log_multigamma(n).real
        return invariant - (0 if measure == "invariant" else arb(minors[-1]).log() * (m + 1) / 2)

    return certify(formula, digits)


def c_function(s: Any, *, digits: int = DIGITS) -> Any:
    """c_m(s) = ∏ B(½, sᵢ + … + sⱼ + (j − i + 1)/2) / B(½, (j − i + 1)/2) over 1 ≤ i ≤ j < m.

    >>> print(c_function([0.5, 0]))  # 2/π
    0.636619772367581
    """
    exponents = exact.spectral("s", s)
    m = len(exponents)
    offsets = {(i, j): Gaussian((j - i + 1) * HALF) for j in range(m - 1) for i in range(j + 1)}
    pairs = [(sum(exponents[i : j + 1], z), z) for (i, j), z in offsets.items()]
    if any(z.imag == 0 and z.real <= 0 and z.real.denominator == 1 for z, _ in pairs):
        raise errors.refusal("s", errors.C_POLE)

    def beta(z: Gaussian) -> acb:
        return acb(HALF).gamma() * z.ball().gamma() * (z + Gaussian(HALF)).ball().rgamma()

    return _certify_at(
        exponents, lambda: math.prod((beta(a) / beta(b) for a, b in pairs), start=acb(1)), digits
    )


def plancherel_density(b: Any, *, digits: int = DIGITS) -> Any:
    """The density of d*s = ω_m |c_m(s)|⁻² ds against db, at s = −ρ + ib.

    >>> print(plancherel_density([3]))  # 1/2π
    0.159154943091895
    """
    heights = [exact.real("b", z, [k]) for k, z in enumerate(exact.spectral("b", b))]
    m = len(heights)

    def formula() -> arb:
        omega = math.prod(arb(j * HALF).gamma() / j for j in range(1, m + 1)) / (2 * arb.pi()) ** m
        density = omega / arb.pi() ** fmpq(m * (m + 1), 4)
        for i, j in combinations(range(m), 2):
            z, offset = acb(0, sum(heights[i:j])), arb((j - i) * HALF)
            density *= (
                abs((z + HALF).gamma() * z.rgamma()) * offset.gamma() / (offset + HALF).gamma()
            ) ** 2
        return density

    return certify(formula, digits)


def _legendre(degree: Gaussian, x: arb) -> acb:
    """₂F₁(−ν, ν + 1; 1; (1 − x)/2). Its limiting cases need to know which sums are integers."""
    nu, twice = degree.ball(), degree.real * 2
    integer = degree.imag == 0 and twice.denominator == 1
    return acb((1 - x) / 2).hypgeom_2f1(-nu, nu + 1, 1, ab=integer, abc=True)


def conical_p(t: Any, x: Any, *, digits: int = DIGITS) -> Any:
    """The Legendre function P of degree −½ + it, ₂F₁(½ − it, ½ + it; 1; (1 − x)/2), for x > −1.

    >>> print(conical_p(20, 1 + 1e-8))
    0.999997998751018
    """
    degree, point = Gaussian(-HALF, exact.real("t", t)), exact.real("x", x)
    if point <= -1:
        raise errors.refusal("x", errors.ABOVE_MINUS_ONE, (), x)
    return certify(lambda: _legendre(degree, arb(point)).real, digits)


def spherical_function(s: Any, y: Any, *, digits: int = DIGITS) -> Any:
    """h_s(y), the mean of p_s(k′yk) over orthogonal k, for m ≤ 4.

    For m = 2 that mean is Laplace's integral, and h_s = |y|^(s₁/2 + s₂) P_s₁(tr y / (2√|y|)).

    >>> print(spherical_function([1, 0], [[3, 1], [1, 2]]))
    2.5
    """
    exponents, (matrix, minors) = exact.spectral("s", s), exact.definite("y", y)
    errors.require_same_size("s", len(exponents), "y", len(minors))
    if len(minors) == 1:
        return power_function(s, y, digits=digits)
    if len(minors) > errors.MAX_SPHERICAL:
        raise errors.refusal("y", errors.SMALL_SPHERICAL)
    if len(minors) > 2:
        r = _shifted(exponents)
        return _certify_at(
            exponents, lambda: spherical([z.ball() for z in r], matrix, digits), digits
        )
    (s1, s2), determinant = exponents, minors[1]
    cosh2 = (matrix[0, 0] + matrix[1, 1]) ** 2 / (4 * determinant)

    def formula() -> acb:
        return acb(determinant) ** (s1.ball() / 2 + s2.ball()) * _legendre(s1, arb(cosh2).sqrt())

    return _certify_at(exponents, formula, digits)
