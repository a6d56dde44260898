"""The estimator, and what computing it needs: Sections 4 and 5, and results of our own."""

from collections.abc import Sequence

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.wishart.inversion import norm2
from beltrami.proofs.ledger.wishart.special import shc
from beltrami.proofs.ledger.wishart.symbols import (
    HALF,
    N,
    abs2,
    det,
    new_chapter,
    over_cone,
    over_rotations,
    rotated_power,
    theta,
    w,
    w_hat,
)
from beltrami.proofs.ledger.wishart.upper_bound import (
    TWO_POINTS,
    average,
    expected,
    mean,
    q,
    square,
)
from beltrami.proofs.ledger.writing import Twin, eq
from beltrami.symbolic.points.domains import Reals
from sympy import Expr, I, Integral, Matrix, Rational, conjugate, cos, exp, log, oo, pi, sin

from beltrami import symbolic

height, beta, a1, a2 = sp.symbols("t beta a_1 a_2", positive=True)
multiplier = sp.Symbol("w")
claim = chapter = new_chapter({q: Reals(0, 1)})
ON_LINE = [I * height - HALF, HALF / 2 + I * (beta - height) / 2]


def relative(sample: Matrix, y: Matrix) -> tuple[Expr, Expr]:
    """cosh u₁ and u₂ of y, seen from a sample."""
    shift = log(det(y) / det(sample)) / 2
    return (sample.inv() * y).trace() / 2 * exp(-shift), shift


FIT = "numeric.spd.mixture.fit:WishartMixtureFit"
claim.define(
    "empirical-transform", "(16)", "The empirical transform", [], f"{FIT}.empirical_transform"
)
claim.define("estimator", "(17)", "The estimator of the mixing density", [], f"{FIT}.density")
claim.define(
    "eigenvalue-estimator",
    "(22)",
    "The estimator of the density of the eigenvalues",
    [],
    f"{FIT}.eigenvalue_density",
    note="It is a density against d*a. In M(T), f^D(x) is printed for f^D(a).",
)

sample, point = Matrix([[2, 1], [1, 3]]), Matrix([[1, -HALF], [-HALF, 4]])
distance, shift = relative(sample, point)
claim(
    "kernel",
    "(17)",
    "The mean over K in (17) is h_s of y seen from the sample, so (17) is a kernel sum",
    eq(
        over_rotations(
            lambda k: (
                rotated_power(list(map(conjugate, ON_LINE)), sample, k)
                * rotated_power(ON_LINE, point, k)
            )
        ),
        symbolic.conical_p(height, distance) * exp(Twin(I, -I) * beta * shift),
    ),
    Numeric(10, points=[{height: 2, beta: 1}, {height: HALF, beta: 3}], nodes=200),
    ours=True,
)
claim(
    "quadrant",
    "(22); Section 5.1",
    "On the quadrant t, β > 0, d*s = t tanh(πt) dt dβ/4π²",
    eq(
        Integral(
            abs2(w_hat(ON_LINE)) * height * sp.tanh(pi * height), (height, 0, oo), (beta, 0, oo)
        ),
        Twin(4, 2) * pi**2 * norm2(2),
    ),
    Numeric(8, points=[{N: 5}], nodes=160),
    depends=["norm"],
    ours=True,
)
claim(
    "eigenvalue-density",
    "(22); Section 5.1",
    "The Lebesgue density of a₁ > a₂ is π(a₁ − a₂)(a₁a₂)^(−3/2) times the invariant one",
    eq(
        Integral(
            pi * a1 * ((a1 + a2) * a2) ** Rational(-3, 2) * w(sp.diag(a1 + a2, a2), sp.S(7)),
            (a1, 0, oo),
            (a2, 0, oo),
        ),
        1,
    ),
    Algebra(case="the Wishart law with N = 7, in the gap and the smaller eigenvalue"),
    ours=True,
)


def criterion(values: list[Expr]) -> Expr:
    n = len(values)
    return (2 * average(list(map(abs2, values))) - (n + Twin(1, 0)) * abs2(average(values))) / (
        n - 1
    )


claim(
    "criterion",
    "Section 5.1",
    "The integrand (2S − (n + 1)|r̂|²)/(n − 1) of M₀ is unbiased for that of M",
    [
        eq(expected(criterion, n), expected(lambda z: abs2(average(z)), n) - 2 * abs2(mean))
        for n in (2, 3)
    ],
    TWO_POINTS,
    ours=True,
)
claim(
    "mise",
    "Section 5.1",
    "The integrand of the variance in the MISE, which therefore needs no simulation",
    [
        eq(
            expected(lambda z: abs2((average(z) - mean) / multiplier), n),
            (square / abs2(multiplier) - Twin(1, 0) * abs2(mean / multiplier)) / n,
        )
        for n in (2, 3)
    ],
    TWO_POINTS,
    ours=True,
)
claim(
    "weekly-scale",
    "Section 5.3",
    "A Wishart matrix has the mean Nσ, so a sample covariance must be multiplied by N",
    [
        eq(over_cone(2, lambda y: w(y) * y[0, 1]), 0),
        eq(over_cone(2, lambda y: w(y) * y[1, 1]), Twin(N, 1)),
    ],
    Algebra(case="m = 2"),
    depends=["triangular-coordinates"],
    ours=True,
)

x, angles = sp.symbols("x_1:4", real=True), sp.symbols("alpha_1:4", real=True)


def recursion(r: Sequence[Expr], logs: Sequence[Expr]) -> Expr:
    """F_r at the log-eigenvalues, by compressing them to the complement of a random direction."""
    size = len(r)
    if size == 1:
        return exp(r[0] * logs[0])
    if size == 2:
        squares = [cos(theta) ** 2, sin(theta) ** 2]
        limits = [(theta, -pi, pi)]
        measure = 1 / (2 * pi)
    else:
        z, turn = angles[:2]
        squares = [z**2, (1 - z**2) * cos(turn) ** 2, (1 - z**2) * sin(turn) ** 2]
        limits, measure = [(z, 0, 1), (turn, -pi, pi)], 1 / (2 * pi)
    # The compressed eigenvalues are the roots of Σ vⱼ² ∏_{k≠j} (ν − xₖ).
    removed = sum(v * value for v, value in zip(squares, logs, strict=True))
    nu = [sum(logs) - removed]
    if size == 3:
        middle = nu[0] / 2
        root = sp.sqrt(
            middle**2 - sum(v * logs[n - 1] * logs[n - 2] for n, v in enumerate(squares))
        )
        nu = [middle + root, middle - root]
    within = shc((nu[0] - nu[-1]) / 2) if size == 3 else 1
    between = sp.Mul(*(shc((u - value) / 2) ** -HALF for u in nu for value in logs))
    return Integral(
        measure * exp(r[-1] * removed) * recursion(r[:-1], nu) * within * between, *limits
    )


def shifted(point: Sequence[Expr]) -> list[Expr]:
    return [sum(point[n:]) + Rational(len(point) - 2 * n - 1, 4) for n in range(len(point))]


values = [exp(v) for v in x]
AT_LOGS = Numeric(8, points=[{x[0]: 1, x[1]: Rational(-1, 3), x[2]: -1}], nodes=64)
wave = [1 + 2 * I, HALF - I]
claim(
    "spherical-recursion",
    "(6)",
    "The recursion for h_s in log-eigenvalues, at m = 2 and for two zonal polynomials at m = 3",
    [
        eq(recursion(shifted([1, 0, 0]), x), sum(values) / 3),
        eq(recursion(shifted([0, 1, 0]), x), sum(values[n] * values[n - 1] for n in range(3)) / 3),
        eq(
            recursion(shifted(wave), x[:2]), symbolic.spherical_function(wave, sp.diag(*values[:2]))
        ),
    ],
    AT_LOGS,
    ours=True,
)
