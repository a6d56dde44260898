"""The power function is an eigenfunction of the Laplacian, for every size."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.wishart.symbols import (
    HALF,
    a,
    b,
    c,
    j,
    m,
    minor,
    new_chapter,
    power,
    r,
    s,
    tail,
    y,
)
from beltrami.proofs.ledger.writing import Twin, eq
from beltrami.proofs.provers import lemmas
from beltrami.proofs.provers.lemmas import rewrite
from beltrami.proofs.provers.proof import Proof
from beltrami.proofs.witnesses.modular import RandomPoints, power_laplacian
from beltrami.symbolic.language.notation import D, InverseAt, When, define
from beltrami.symbolic.spd.definitions import euler, laplacian
from sympy import KroneckerDelta, Sum, log

claim = chapter = new_chapter()

# M(j) = y ∂/∂y log|yⱼ| is the identity on the leading block, and zero to the right of it.
M = define("M", "M^{#1}_{#2#3}", lambda j, a, b: euler(a, b, log(minor(j))))
matrix = minor(j).unfolded.args[0]
weight = (1 + KroneckerDelta(c, b)) / 2


def slope(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return Sum(s[j] * M(j, a, b), (j, 1, m))


def when(condition: sp.Expr, value: sp.Expr) -> sp.Expr:
    return When(condition, value, 0)


straddles = (a <= j) & (j < b)
steps = [
    lemmas.definition("M", M(j, a, b)),
    lemmas.jacobi("Jacobi", minor(j), y(c, b), [j, c, b]),
    lemmas.inverse_law("right inverse", minor(j), left=False),
    lemmas.inverse_law("left inverse", minor(j), left=True),
    rewrite(
        "gradient",
        weight * D(log(minor(j)), y(c, b)),
        when((c <= j) & (b <= j), (InverseAt(matrix, j, c, b) + InverseAt(matrix, j, b, c)) / 2),
        [j, c, b],
        ("Jacobi", lambda h: weight * h(j, c, b)),
    ),
    rewrite(
        "blocks",
        M(j, a, b),
        When(b > j, 0, When(a <= j, KroneckerDelta(a, b), M(j, a, b))),
        [j, a, b],
        ("M", lambda h: when((b > j) | (a <= j), h(j, a, b))),
        ("gradient", lambda h: when((b > j) | (a <= j), Sum(y(a, c) * h(j, c, b), (c, 1, m)))),
        ("right inverse", lambda h: h(j, a, b) / 2),
        ("left inverse", lambda h: h(j, b, a) / 2),
    ),
    rewrite(
        "commutator",
        euler(a, b, M(j, b, a)) - euler(b, a, M(j, a, b)),
        (M(j, a, a) - M(j, b, b)) / 2,
        [j, a, b],
        ("M", lambda h: euler(a, b, h(j, b, a)) - euler(b, a, h(j, a, b))),
        ("M", lambda h: (h(j, b, b) - h(j, a, a)) / 2),
    ),
    rewrite(
        "second derivative",
        euler(a, b, M(j, b, a)),
        when(straddles, HALF),
        [j, a, b],
        ("commutator", lambda h: when(straddles, h(j, a, b))),
        (
            "blocks",
            lambda h: when(straddles, euler(b, a, h(j, a, b)) + (h(j, a, a) - h(j, b, b)) / 2),
        ),
        ("blocks", lambda h: When(straddles, 0, euler(a, b, h(j, b, a)))),
    ),
    lemmas.product_rule("product rule", power, y(c, b), [c, b]),
    rewrite(
        "first order",
        euler(a, b, power),
        power * slope(a, b),
        [a, b],
        ("product rule", lambda h: Sum(y(a, c) * weight * h(c, b), (c, 1, m))),
        ("M", lambda h: -power * Sum(s[j] * h(j, a, b), (j, 1, m))),
    ),
    rewrite(
        "second order",
        euler(a, b, euler(b, a, power)),
        power
        * (KroneckerDelta(a, b) * tail(a) ** 2 + Sum(s[j] * when(straddles, HALF), (j, 1, m))),
        [a, b],
        ("first order", lambda h: euler(a, b, h(b, a)) + h(a, b) * slope(b, a)),
        (
            "blocks",
            lambda h: power * Sum(s[j] * h(j, a, b), (j, 1, m)) * Sum(s[j] * h(j, b, a), (j, 1, m)),
        ),
        ("second derivative", lambda h: power * Sum(s[j] * h(j, a, b), (j, 1, m))),
    ),
]

LAMBDA = -Sum(r(j) ** 2, (j, 1, m)) + m * (m**2 - 1) / Twin(48, 24)
EIGENVALUE = eq(laplacian(power), LAMBDA * power)
claim(
    "eigenvalue",
    "(14); Section 3.4",
    "The power function is an eigenfunction of the Laplacian",
    EIGENVALUE,
    Algebra(
        {m: (1, 2, 3)},
        Proof(
            m,
            steps,
            [[("second order", lambda h: -Sum(h(a, b), (b, 1, m), (a, 1, m)))]],
            hidden=[M],
            nonzero=[minor(j)],
        ),
    ),
)
claim(
    "eigenvalue.direct",
    "(14); Section 3.4",
    "The power function is an eigenfunction, by direct computation in the entries of y",
    EIGENVALUE,
    Algebra({m: range(1, 7)}, deep=range(7, 10)),
)
claim(
    "eigenvalue.random",
    "(14); Section 3.4",
    "The power function is an eigenfunction, at random points of size 30",
    eq(laplacian(power) / power, LAMBDA),
    RandomPoints(m, 30, power_laplacian),
)
