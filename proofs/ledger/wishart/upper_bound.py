"""The bias, the variance and the rate of the estimator: Sections 4 and 6."""

from collections.abc import Callable
from itertools import product

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.wishart.symbols import (
    HALF,
    N,
    abs2,
    critical,
    h_s,
    new_chapter,
    over_cone,
    p_s,
    rho,
    rotated_power,
    rotation,
    t,
    triangle,
    w,
    w_hat,
)
from beltrami.proofs.ledger.writing import ANY, Twin, eq, le, lt
from beltrami.symbolic.points.domains import Reals
from sympy import Expr, I, Integral, Limit, Rational, gamma, log, oo, pi

q, x, T, smooth, n = sp.symbols("q x T varphi n", positive=True)
first, second, truth = sp.symbols("z_1 z_2 f")
a = sp.symbols("a_1:4", positive=True)
claim = chapter = new_chapter({q: Reals(0, 1)})
TWO_POINTS = Algebra(case="a law on two points, with n = 2 and 3")


def expected(f: Callable[[list[Expr]], Expr], count: int) -> Expr:
    """The expectation of f(sample), when each value is z₁ with chance q and otherwise z₂."""
    draws = product(((first, q), (second, 1 - q)), repeat=count)
    return sum(f([z for z, _ in draw]) * sp.Mul(*(p for _, p in draw)) for draw in draws)


def average(sample: list[Expr]) -> Expr:
    return sum(sample) / len(sample)


mean, square = q * first + (1 - q) * second, q * abs2(first) + (1 - q) * abs2(second)
claim(
    "bias-variance",
    "Section 6",
    "The mean square error is the variance plus the square of the bias",
    [
        eq(
            expected(lambda z: abs2(average(z) - truth), count),
            expected(lambda z: abs2(average(z) - mean), count) + Twin(1, -1) * abs2(mean - truth),
        )
        for count in (2, 3)
    ],
    TWO_POINTS,
)
energy = abs2(w_hat(critical(1)))
claim(
    "bias",
    "Lemma 6.1",
    "The energy beyond the cut-off is at most QT^(−φ), here for the Wishart density at m = 1",
    le(
        Integral(energy, (t[0], sp.sqrt(T), oo)),
        T**-smooth * Integral(t[0] ** (2 * smooth) * energy, (t[0], 0, oo)),
    ),
    Numeric(points=[{N: 5, T: 1, smooth: 1}, {N: 8, T: 4, smooth: Rational(3, 2)}], nodes=96),
)
claim(
    "bias.weight",
    "Lemma 6.1",
    "Beyond the cut-off, where λ = T(1 + x), the weight (λ/T)^φ is at least 1",
    le(1, (T * (1 + x)) ** smooth / T**smooth),
    Numeric(count=30),
)

double = [-2 * x for x in rho(2)]
upper = triangle(2)
claim(
    "modulus",
    "Lemma 6.2",
    "On Re s = −ρ, |p_s|² = p_(−2ρ)",
    [
        eq(abs2(p_s(critical(k), y)), p_s([-2 * x for x in rho(k)], y))
        for k in (3, 2)
        for y in [triangle(k).T * triangle(k)]
    ],
    Algebra(case="m = 2, 3"),
)
claim(
    "empirical-variance",
    "Lemma 6.2",
    "The mean square of a sample mean",
    [
        eq(
            expected(lambda z: abs2(average(z)), k),
            square / k + Rational(k - 1, k) * Twin(1, -1) * abs2(mean),
        )
        for k in (2, 3)
    ],
    TWO_POINTS,
)


def moment(point: list[Expr]) -> Expr:
    """Hr(s, I) for real s, when r is the Wishart law with the scale diag(1, 4)."""
    return over_cone(2, lambda y: w(y) * p_s(point, sp.diag(1, 2) * y * sp.diag(1, 2)))


centre = [-x for x in rho(2)]
spread = over_cone(
    2,
    lambda y: (
        w(y) * (p_s(centre, sp.diag(1, 2) * y * sp.diag(1, 2)) - sp.sqrt(2) * w_hat(centre)) ** 2
    ),
)
claim.error(
    "variance",
    "Lemma 6.2",
    "The variance of the empirical transform",
    eq(spread, moment(double) ** 2 - moment(centre) ** 2),
    eq(spread, moment(double) - Twin(1, 2) * moment(centre) ** 2),
    Algebra(case="n = 1, s = −ρ and a Wishart law with the scale diag(1, 4)"),
    depends=["modulus", "empirical-variance"],
    note="The first term is Hr(−2ρ, k) itself, as the proof has it, and not its square.",
)


def chamber(size: int, factor: Expr) -> Expr:
    """∫ w d*a over a₁ > … > a_m, in the gaps between neighbours."""
    values = [sum(a[k:size]) for k in range(size)]
    gaps = sp.Mul(*(u - v for k, u in enumerate(values) for v in values[k + 1 :]))
    constant = pi ** Rational(size**2 + size, 4) / sp.Mul(
        *(k * gamma(HALF * k) for k in range(1, size + 1))
    )
    # With N = m + 3 the integrand is a polynomial times an exponential.
    density = w(sp.diag(*values), sp.S(size + 3)) * sp.Mul(*values) ** (-HALF * (size + 1)) * gaps
    return eq(factor * constant * Integral(density, *((v, 0, oo) for v in a[:size])), 1)


claim.error(
    "chamber",
    "Section 6.2",
    "The constant b_m on the Weyl chamber",
    chamber(2, sp.S.One),
    [chamber(3, sp.S(6)), chamber(2, sp.S(2))],
    Algebra(case="the Wishart density with m = 2, 3 and N = m + 3"),
    note="b_m normalises over all of A. The chamber, which is used next, needs m!·b_m.",
)
ordered = sp.diag(a[0] + a[1] + a[2], a[1] + a[2], a[2])
claim(
    "chamber-bound",
    "(27)",
    "p_(−2ρ) is at most 1 on the chamber",
    [
        eq(p_s([-2 * x for x in rho(3)], sp.diag(*a)), a[2] / a[0]),
        le(p_s(double, ordered[1:, 1:]) ** 2, 1),
        le(p_s([-2 * x for x in rho(3)], ordered), Twin(1, HALF)),
    ],
    Algebra(case="m = 2, 3"),
)
claim(
    "uniform-bound.printed",
    "(27); Section 6.2",
    "p_(−2ρ)(k′ak) has a bound free of a, as printed; here its inverse at a quarter turn",
    lt(0, Limit(1 / rotated_power(double, sp.diag(x, 1), rotation(pi / 2)), x, oo)),
    ANY,
    correction="uniform-bound",
    note="The bound grows with a. But the mean over K is exactly 1, and with Lemma 6.2 corrected "
    "that is all that the variance needs, so the upper bound stands.",
)
claim(
    "uniform-bound",
    "(27); Section 6.2",
    "The mean of p_(−2ρ)(k′ak) over K is 1",
    eq(h_s(double, sp.diag((1 + q) ** 2, (1 - q) ** 2) * x), Twin(1, 2)),
    Algebra(case="m = 2"),
    ours=True,
)
pareto = Integral(p_s(double, sp.diag(1, x)) * x ** Rational(-3, 2) / 2, (x, 1, 1 + T))
claim(
    "moment-condition.printed",
    "(20)",
    "Every density meets the moment condition, as printed; here its inverse for X = diag(1, x)",
    lt(0, Limit(1 / pareto, T, oo)),
    ANY,
    correction="moment-condition",
    note="Here x has a Pareto law of index 1/2. A further Wishart factor smooths X and leaves the "
    "moment infinite. Only the mean of the moment over rotations is always finite.",
)
claim(
    "moment-condition",
    "(20)",
    "The Wishart factor has the moment 1, so the moment of Y, averaged over K, is 1",
    [
        eq(over_cone(k, lambda y: w(y) * p_s([-2 * x for x in rho(y.rows)], y)), Twin(1, 2))
        for k in (2, 3)
    ],
    Algebra(case="m = 2, 3"),
    depends=["uniform-bound", "convolution"],
)

# |ŵ|² for m = 1 and N = 2.
decay = pi * x / sp.sinh(pi * x)
claim(
    "transform-decay",
    "Lemma 6.3",
    "For m = 1 and N = 2, |ŵ|² = πt/sinh πt",
    eq(abs2(w_hat([I * x], sp.S(2))), decay),
    Numeric(),
)
claim(
    "variance-bound.printed",
    "Lemma 6.3",
    "The supremum of |ŵ|⁻² over the whole line is finite, as printed; here its inverse",
    lt(0, Limit(decay, x, oo)),
    ANY,
    correction="variance-bound",
    depends=["transform-decay"],
    note="It is infinite. The supremum must be over λ_s < T, as in the proof.",
)
claim(
    "variance-bound",
    "Lemma 6.3",
    "Below the cut-off, the integral of |ŵ|⁻² is at most its supremum times √T, for m = 1",
    le(
        Integral(1 / decay, (x, 0, sp.sqrt(T))),
        Twin(1, HALF / 8) * sp.sqrt(T) / decay.subs(x, sp.sqrt(T)),
    ),
    Numeric(points=[{T: 1}, {T: 25}], nodes=64),
    depends=["transform-decay"],
)


def excess(constant: Expr) -> Expr:
    """The variance bound over the bias T^(−φ) with φ = 2, at √T = constant · log n."""
    root = constant * log(n)
    return root / decay.subs(x, root) / n * root**4


claim.error(
    "rate",
    "(18); Section 6.2",
    "With T of the order of (log n)² the variance is negligible",
    eq(Limit(1 / (1 + excess(sp.S.One)), n, oo), 1),
    eq(Limit(1 / (1 + excess(1 / (Twin(2, 1) * pi))), n, oo), 1),
    Algebra(case="m = 1, N = 2, φ = 2 and √T = log n/2π"),
    depends=["transform-decay"],
    note="The constant matters: |ŵ|⁻² grows as exp(π√(mT)), so √T must stay below log n/(π√m). "
    "With such a constant the rate is (log n)^(−2φ), as stated.",
)
claim.cite(
    "upper-bound",
    "Theorem 4.1; (18)",
    "The upper bound on the risk, over the whole Sobolev class",
    "a limit theorem that is uniform over a class of functions",
    *("bias", "bias.weight", "variance", "uniform-bound", "variance-bound", "rate", "inversion"),
    note="The proof needs the corrections above, and with them the bound appears to stand.",
)
