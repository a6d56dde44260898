"""Closed forms on the cone of positive definite matrices, in symbols or exact numbers."""

from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import definite, real, require, spectral
from beltrami.symbolic.language.door import legendre
from beltrami.symbolic.spd.zonal import zonal_polynomial
from sympy import Expr, Rational, S, conjugate, gamma, log, loggamma, pi

from beltrami import errors


def _tails(s: list[Expr]) -> list[Expr]:
    """sⱼ + … + s_m, for each j."""
    return [sp.Add(*s[j:]) for j in range(len(s))]


def _det(y: sp.Matrix) -> Expr:
    method = "domain-ge" if y.shape[0] > 4 and not y.free_symbols else "laplace"
    return y.det(method=method).expand()


def _exponents_and_matrix(s: Any, y: Any) -> tuple[list[Expr], sp.Matrix]:
    exponents, matrix = spectral("s", s), definite("y", y)
    errors.require_same_size("s", len(exponents), "y", matrix.rows)
    return exponents, matrix


def power_function(s: Any, y: Any) -> Expr:
    """p_s(y) = ∏ⱼ |yⱼ|^sⱼ, where yⱼ is the leading j × j block.

    >>> power_function(sp.symbols("s t"), [[2, 1], [1, 2]])
    2**s*3**t
    """
    exponents, matrix = _exponents_and_matrix(s, y)
    minors = (_det(matrix[:j, :j]) for j in range(1, matrix.rows + 1))
    return sp.Mul(*(_power(d, z) for d, z in zip(minors, exponents, strict=True)))


def _power(base: Expr, exponent: Expr) -> Expr:
    # SymPy would look for an exact root of a high degree, which takes very long.
    hard = base.is_number and exponent.is_Rational and exponent.q > 100
    return sp.exp(exponent * log(base), evaluate=False) if hard else base**exponent


def helgason_eigenvalue(s: Any) -> Expr:
    """λ_s = m(m² − 1)/48 − Σ rⱼ², with rⱼ = sⱼ + … + s_m + (m − 2j + 1)/4.

    >>> helgason_eigenvalue(sp.symbols("s t"))
    -(t - 1/4)**2 - (s + t + 1/4)**2 + 1/8
    """
    tails = _tails(spectral("s", s))
    m = len(tails)
    r = [tail + Rational(m - 2 * j + 1, 4) for j, tail in enumerate(tails, 1)]
    value = Rational(m * (m * m - 1), 48) - sp.Add(*(z**2 for z in r))
    return value.expand() if value.is_number else value


def _log_gammas(s: list[Expr], rule: str) -> Expr:
    arguments = [tail - Rational(j, 2) for j, tail in enumerate(_tails(s))]
    for z in arguments:
        require(sp.re(z).is_positive, "s", rule)
    # At a large integer, SymPy would multiply the factorial out.
    return sp.Add(*(loggamma(z, evaluate=not (z.is_Rational and z > 100)) for z in arguments))


def log_multigamma(s: Any) -> Expr:
    """log Γ_m(s) = m(m − 1)/4 · log π + Σⱼ log Γ(sⱼ + … + s_m − (j − 1)/2), principal logs.

    >>> log_multigamma([0, 2])
    log(sqrt(pi)/2) + log(pi)/2
    """
    exponents = spectral("s", s)
    m = len(exponents)
    return Rational(m * (m - 1), 4) * log(pi) + _log_gammas(exponents, errors.MULTIGAMMA)


def _half_degrees(df: Any, m: int) -> list[Expr]:
    """(0, …, 0, df/2)."""
    degrees = real("df", df)
    require((degrees - m + 1).is_positive, "df", errors.degrees_rule(m), (), df)
    return [S.Zero] * (m - 1) + [degrees / 2]


def log_wishart_transform(s: Any, df: Any) -> Expr:
    """log ŵ(s), where ŵ(s) = E conj p_s(Y) = p_s̄(2I) Γ_m(s̄ + n)/Γ_m(n), n = (0, …, 0, df/2).

    >>> sp.exp(log_wishart_transform([1], 4))
    4
    """
    exponents = [conjugate(z) for z in spectral("s", s)]
    n = _half_degrees(df, len(exponents))
    shifted = [a + b for a, b in zip(exponents, n, strict=True)]
    gammas = _log_gammas(shifted, errors.TRANSFORM) - _log_gammas(n, errors.TRANSFORM)
    return sp.Add(*_tails(exponents)) * log(2) + gammas


def wishart_logpdf(y: Any, df: Any, scale: Any = None, measure: str = "lebesgue") -> Expr:
    """log of |Σ⁻¹y|^(df/2) exp(−tr(Σ⁻¹y)/2) / (2^(df·m/2) Γ_m(df/2)), times |y|^(−(m+1)/2).

    With `measure="invariant"` the last factor is left out.

    >>> wishart_logpdf([[sp.Symbol("y")]], 2)
    -y/2 - log(2)
    """
    errors.require_known("measure", measure, errors.MEASURES)
    matrix = definite("y", y)
    m = matrix.rows
    sigma = sp.eye(m) if scale is None else definite("scale", scale)
    errors.require_same_size("scale", sigma.rows, "y", m)
    n = _half_degrees(df, m)
    power = n[-1] - (Rational(m + 1, 2) if measure == "lebesgue" else 0)
    inverse = sigma.adjugate() / _det(sigma) if sigma.free_symbols else sigma.inv()
    trace = sp.together((inverse * matrix).trace())
    mass = n[-1] * (m * log(2) + log(_det(sigma))) + log_multigamma(n)
    return power * log(_det(matrix)) - trace / 2 - mass


def c_function(s: Any) -> Expr:
    """c_m(s) = ∏ B(½, sᵢ + … + sⱼ + (j − i + 1)/2) / B(½, (j − i + 1)/2) over 1 ≤ i ≤ j < m.

    >>> c_function(sp.symbols("s t"))
    gamma(s + 1/2)/(sqrt(pi)*gamma(s + 1))
    """
    exponents, factors = spectral("s", s), []
    for j in range(len(exponents) - 1):
        for i in range(j + 1):
            offset = Rational(j - i + 1, 2)
            z = sp.Add(*exponents[i : j + 1]) + offset
            require(not (z.is_integer and z.is_nonpositive), "s", errors.C_POLE)
            factors.append(gamma(z) / gamma(z + S.Half) * gamma(offset + S.Half) / gamma(offset))
    return sp.Mul(*factors)


def plancherel_density(b: Any) -> Expr:
    """The density of d*s = ω_m |c_m(s)|⁻² ds against db, at s = −ρ + ib.

    >>> plancherel_density(sp.symbols("t b"))
    t*tanh(pi*t)/(8*pi**2)
    """
    heights = [real("b", z, [k]) for k, z in enumerate(spectral("b", b))]
    m = len(heights)
    sums = (sp.Add(*heights[i:j]) for j in range(m) for i in range(j))
    volume = sp.Mul(
        *(2 * j * pi ** Rational(j, 2) * gamma(Rational(j, 2)) for j in range(1, m + 1))
    )
    return sp.Mul(*(z * sp.tanh(pi * z) for z in sums)) / volume


def conical_p(t: Any, x: Any) -> Expr:
    """The Legendre function P of degree −½ + it, ₂F₁(½ − it, ½ + it; 1; (1 − x)/2), for x > −1.

    >>> conical_p(0, sp.Symbol("x"))
    hyper((1/2, 1/2), (1,), 1/2 - x/2)
    """
    point = real("x", x)
    require((point + 1).is_positive, "x", errors.ABOVE_MINUS_ONE, (), x)
    return legendre(sp.I * real("t", t) - S.Half, point)


def _over_rotations(s: list[Expr], y: sp.Matrix) -> Expr:
    """The mean of the powers of the first m − 1 minors of k′yk, in Euler's angles of SO(m)."""
    m, k, weight, limits = y.rows, sp.eye(y.rows), S.One, []
    for column in range(m - 1):
        for row in range(m - 2, column - 1, -1):
            angle, power = sp.Symbol(f"theta_{column + 1}{row + 1}", real=True), m - 2 - row
            k *= sp.rot_givens(row, row + 1, angle, m)
            mass = sp.beta(S.Half, Rational(power + 1, 2)).rewrite(gamma)
            weight *= sp.sin(angle) ** power / mass
            limits.append((angle, 0, pi))
    turned = k.T * y * k
    minors = (turned[:j, :j].det(method="laplace") for j in range(1, m))
    return sp.Integral(weight * sp.Mul(*(d**z for d, z in zip(minors, s, strict=True))), *limits)


def spherical_function(s: Any, y: Any) -> Expr:
    """h_s(y), the mean of p_s(k′yk) over orthogonal k, for m ≤ 4.

    For m = 2 it is |y|^(s₁/2 + s₂) P_s₁(tr y / (2√|y|)), with P the Legendre function. Beyond that
    it is a zonal polynomial where s₁ … s_{m−1} are natural numbers, and otherwise an integral.

    >>> spherical_function([1, 0], [[3, 1], [1, 2]])
    5/2
    """
    exponents, matrix = _exponents_and_matrix(s, y)
    require(matrix.rows <= errors.MAX_SPHERICAL, "y", errors.SMALL_SPHERICAL)
    if matrix.rows == 1:
        return power_function(exponents, matrix)
    if matrix.rows > 2:
        *leading, last = exponents
        if all(z.is_Integer and 0 <= z <= 8 for z in leading):
            kappa = _tails(leading)
            mean = zonal_polynomial(kappa, matrix) / zonal_polynomial(kappa, sp.eye(matrix.rows))
        else:
            mean = _over_rotations(leading, matrix)
        return _power(_det(matrix), last) * mean
    (s1, s2), d = exponents, _det(matrix)
    return _power(d, s1 / 2 + s2) * legendre(s1, matrix.trace() / (2 * sp.sqrt(d)))
