"""The c-function, and the inversion and Plancherel formulas that it enters: Section 3.3."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.wishart.special import conical
from beltrami.proofs.ledger.wishart.symbols import (
    HALF,
    W_POLAR,
    N,
    abs2,
    critical,
    h_s,
    mass,
    new_chapter,
    over_cone,
    over_spectrum,
    p_s,
    t,
    u1,
    u2,
    w,
    w_hat,
)
from beltrami.proofs.ledger.writing import Twin, eq
from sympy import Expr, I, Rational, exp, pi

from beltrami import symbolic

claim = chapter = new_chapter()
x, n = sp.Symbol("x", positive=True), sp.Symbol("n", integer=True)


def norm2(size: int) -> Expr:
    return mass(size, 2 * N) / (2 ** (N * size) * mass(size) ** 2)


def plancherel(size: int, *, printed: bool = False) -> Expr:
    return eq(over_spectrum(size, abs2(w_hat(critical(size))), printed=printed), norm2(size))


claim(
    "norm",
    "(13)",
    "The square norm of the Wishart density",
    [eq(over_cone(size, lambda y: w(y) ** 2), norm2(size)) for size in (3, 2, 1)],
    Algebra(case="m = 1, 2, 3"),
    depends=["triangular-coordinates"],
)
FINE = Numeric(8, points=[{N: 5}, {N: Rational(7, 2)}], nodes=160)
claim.error(
    "c-function",
    "(9); (10); (13)",
    "Plancherel's formula for the Wishart density at m = 2, with the c-function",
    plancherel(2, printed=True),
    plancherel(2),
    FINE,
    depends=["norm"],
    note="The product must run over i ≤ j: as printed it is empty for m = 2. The constant (10) is "
    "then right. The stated domain leaves out Re s = −ρ, where c is meant by continuation.",
)
claim(
    "c-function.growth",
    "(9)",
    "The corrected c-function gives the size of h_s far out: h_s(a)/p_s(a) → c(s) as a₁/a₂ → ∞",
    [
        eq(sp.Limit(h_s([k, 0], sp.diag(x, 1)) / x**k, x, sp.oo), symbolic.c_function([k, 0]))
        for k in (3, 2, 1)
    ],
    Algebra(case="m = 2 and s₁ = 1, 2, 3"),
    ours=True,
)
claim(
    "plancherel.size-1",
    "(10); (13)",
    "Plancherel's formula for the Wishart density at m = 1",
    plancherel(1),
    FINE,
    depends=["norm"],
)
THREE_AXES = Numeric(5, points=[{N: 4, x: 2}], nodes=120)
claim(
    "plancherel.size-3",
    "(9); (10); (13)",
    "Plancherel's formula for the Wishart density at m = 3",
    plancherel(3),
    THREE_AXES,
    depends=["norm"],
)


def at_scalar(size: int) -> Expr:
    """At y = xI the spherical function is the power function."""
    y, point = x * sp.eye(size), critical(size)
    return eq(over_spectrum(size, w_hat(point) * p_s(point, y)), w(y))


claim(
    "inversion.size-1",
    "(12)",
    "The inversion formula returns the Wishart density at m = 1",
    at_scalar(1),
    Numeric(8, points=[{N: 5, x: HALF}, {N: 3, x: 4}], nodes=160),
)
spherical = conical(t[0] - t[1], sp.cosh(u1)) * exp(I * (t[0] + t[1]) * u2)
claim(
    "inversion.size-2",
    "(12)",
    "The inversion formula returns the Wishart density at m = 2",
    eq(over_spectrum(2, w_hat(critical(2)) * spherical), W_POLAR),
    Numeric(7, points=[{N: 5, u1: HALF, u2: 1}, {N: 4, u1: 1, u2: HALF}], nodes=200),
    depends=["polar.spherical"],
)
claim(
    "inversion.size-3",
    "(12)",
    "The inversion formula returns the Wishart density at m = 3, at a scalar matrix",
    at_scalar(3),
    THREE_AXES,
)
claim(
    "plancherel-density",
    "(9); Section 6.2",
    "For m = 2, |c|⁻² = πt tanh πt, which is of order √T below the cut-off",
    eq(
        1 / abs2(symbolic.c_function([I * t[0] - HALF, 0])), pi * t[0] * sp.tanh(Twin(pi, 1) * t[0])
    ),
    Numeric(),
)
claim.cite(
    "inversion",
    "(12); (13)",
    "Inversion and Plancherel's formula, for all test functions and sizes",
    "an imported theorem about a whole space of functions",
    *("c-function", "plancherel.size-1", "plancherel.size-3"),
    *("inversion.size-1", "inversion.size-2", "inversion.size-3", "kernel"),
    note="The transform is referred to as (8), for (7).",
)
