"""Tensorial Hermite polynomials: Appendix C. The metric is not Hermitian, as the paper allows."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.ar.symbols import alpha, beta, delta, gamma, new_chapter, p
from beltrami.proofs.ledger.writing import Twin, eq
from beltrami.symbolic.language.notation import Pick, define
from beltrami.symbolic.models.geometry import Riemannian
from beltrami.symbolic.points.domains import Reals
from sympy import Abs, Expr, I, Integral, conjugate, exp, oo, pi

z = sp.Symbol("lambda")
x, y = sp.symbols("x y", real=True)
c, g = sp.Symbol("c", real=True), sp.Symbol("g", positive=True)
claim = chapter = new_chapter({c: Reals(-1, 1)})
# By a rotation and a scaling, any positive metric on ℂ has this form.
ONE = Algebra({p: [1]})
METRIC = Riemannian.of([z, conjugate(z)], [[c, 1], [1, c]])
up, total = METRIC.inverse, METRIC.total


def part(index: Expr, point: Expr) -> Expr:
    return Pick(index, point, conjugate(point))


def weight(point: Expr) -> Expr:
    return exp(-(c * point**2 + c * conjugate(point) ** 2) / 2 - point * conjugate(point))


def hermite(point: Expr, *indices: Expr) -> Expr:
    product = sp.Mul(*(part(index, point) for index in indices))
    return product - up(*indices) if len(indices) == 2 else product


def expected(f: Expr) -> Expr:
    return Integral(f * weight(point), (x, -oo, oo), (y, -oo, oo)) / mass


raised = define(
    "raised", r"\partial^{#1} #2", lambda mu, f: total(lambda v: up(mu, v) * METRIC.d(f, v))
)
point = x + I * y
mass = define("G", "G", lambda: Integral(weight(point), (x, -oo, oo), (y, -oo, oo)))()
claim(
    "hermite.mass",
    "Appendix C",
    "For a Hermitian metric the normalising factor is πᵖ times the determinant of its inverse",
    eq(Integral(exp(-g * Abs(point) ** 2), (x, -oo, oo), (y, -oo, oo)), pi * g ** Twin(-1, 1)),
    Algebra(case="p = 1"),
)
claim(
    "hermite",
    "(59)",
    "The first two Hermite polynomials",
    [
        eq(-raised(alpha, weight(z)), hermite(z, alpha) * weight(z)),
        eq(raised(alpha, raised(beta, weight(z))), hermite(z, alpha, beta) * weight(z)),
    ],
    ONE,
    note="The sign is printed as (−1)ᵏ, for (−1)ᵃ.",
)
crossed = up(alpha, gamma) * up(beta, delta) + up(beta, gamma) * up(alpha, delta)
claim(
    "hermite.orthogonal",
    "Appendix C",
    "Hermite polynomials of degrees up to 2 are orthogonal, with the norms stated",
    [
        eq(expected(hermite(point, alpha, beta)), 0),
        eq(expected(hermite(point, alpha, beta) * hermite(point, gamma)), 0),
        eq(expected(hermite(point, alpha, beta) * hermite(point, gamma, delta)), crossed),
    ],
    ONE,
)
claim(
    "hermite.second-moment",
    "(60)",
    "The second moments",
    eq(expected(part(alpha, point) * part(beta, point)), up(alpha, beta)),
    ONE,
)
claim(
    "hermite.fourth-moment",
    "(61)",
    "The fourth moments",
    eq(
        expected(sp.Mul(*(part(index, point) for index in (alpha, beta, gamma, delta)))),
        crossed + Twin(1, -1) * up(alpha, beta) * up(gamma, delta),
    ),
    ONE,
    note="The left side is printed with α₃ and α₄, for β₁ and β₂.",
)
