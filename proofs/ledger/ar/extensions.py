"""Beyond the paper: reflection coefficients, curvature, real AR(p) and ARMA."""

from itertools import combinations

import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.ar.symbols import (
    FULL,
    UP_TO_2,
    bar,
    i,
    j,
    kappa,
    n_xi,
    new_chapter,
    p,
    xi,
)
from beltrami.proofs.ledger.writing import ANY, Twin, eq
from beltrami.symbolic.ar.definitions import ROOTS
from beltrami.symbolic.language.notation import D, Det, Mean, Pick, define, omega
from beltrami.symbolic.models.geometry import Kahler, Riemannian
from beltrami.symbolic.points.domains import Disc, Reals
from sympy import Abs, Expr, I, Integral, Lambda, Product, conjugate, exp, log, oo, pi, re

from beltrami import symbolic

reflection, x = sp.IndexedBase("alpha"), sp.IndexedBase("x", real=True)
claim = chapter = new_chapter({reflection: Disc(1), x: Reals(-1, 1)})
ORDERS = Algebra(case="p = 1, 2, 3")


def family(base: sp.IndexedBase, order: int) -> list[Expr]:
    return [base[k + 1] for k in range(order)]


def coefficients(order: int) -> list[Expr]:
    return list(symbolic.coefficients_from_roots(family(xi, order)))


def step_up(order: int) -> list[Expr]:
    return list(symbolic.coefficients_from_reflections(family(reflection, order)))


def step_down(a: list[Expr]) -> list[Expr]:
    return list(symbolic.reflections_from_coefficients(a))


def jacobian(values: list[Expr], variables: list[Expr]) -> Expr:
    """The real Jacobian of a map between complex vectors."""
    rows, columns = ([*side, *map(conjugate, side)] for side in (values, variables))
    return Det(Lambda((i, j), D(Pick(i, *rows), Pick(j, *columns))), len(rows))


def gaps(alphas: list[Expr], shift: Expr) -> Expr:
    return sp.Mul(*((1 - a * conjugate(a)) ** (k - shift) for k, a in enumerate(alphas, 1)))


claim(
    "reflection.phi",
    "(27)",
    "φ = ∏ (1 − |αₖ|²)ᵏ in the reflection coefficients",
    [
        eq(exp(symbolic.log_phi(family(xi, n))), gaps(step_down(coefficients(n)), Twin(0, 1)))
        for n in (1, 2, 3)
    ],
    ORDERS,
    ours=True,
)
claim(
    "reflection.jacobian",
    "Appendix G",
    "The Jacobian from reflection to AR coefficients is ∏ (1 − |αₖ|²)^(k−1)",
    [
        eq(jacobian(step_up(n), family(reflection, n)), gaps(family(reflection, n), Twin(1, 0)))
        for n in (1, 2, 3)
    ],
    ORDERS,
    ours=True,
)
claim(
    "roots.jacobian",
    "Appendix G",
    "The Jacobian from roots to coefficients is the flat prior, ∏ |ξᵢ − ξⱼ|²",
    [
        eq(
            jacobian(coefficients(n), family(xi, n)),
            exp(symbolic.log_kappa_prior(family(xi, n), 0)),
        )
        for n in (1, 2, 3)
    ],
    ORDERS,
    ours=True,
)
u, k = sp.symbols("u k", positive=True)
claim(
    "reflection.beta",
    "Appendix G",
    "Under the κ-prior u = |αₖ|² is Beta(1, k(1 − κ)), and p! times these give the mass",
    eq(pi * Integral((1 - u) ** (k - 1 - kappa * k), (u, 0, 1)), pi / (k * (1 - Twin(kappa, 0)))),
    ANY,
    where={kappa: Reals(-oo, 1)},
    depends=["reflection.phi", "reflection.jacobian", "roots.jacobian"],
    ours=True,
)

claim(
    "ricci",
    "Section III",
    "The Ricci form",
    eq(ROOTS.ricci(i, j), -1 / (1 - xi[i] * bar(j)) ** Twin(2, 1)),
    Algebra({p: range(1, 6)}),
    ours=True,
)
claim(
    "scalar-curvature",
    "Section III",
    "The scalar curvature is −p(p + 1) − 2n",
    eq(ROOTS.scalar_curvature(), -p * (p + 1) - Twin(2, 1) * n_xi),
    Algebra({p: range(1, 6)}),
    ours=True,
)
claim(
    "scalar-curvature.riemann",
    "Section III",
    "Riemann's formula for the curvature of ds² = 2g dξ dξ̄ gives the same",
    eq(FULL.scalar_curvature(), ROOTS.scalar_curvature()),
    UP_TO_2,
    ours=True,
)

lag = exp(-I * omega)
real_spectrum = define(
    "S", "S", lambda: 1 / (2 * pi * Product(Abs(1 - x[i] * lag) ** 2, (i, 1, p)))
)()
REAL = Riemannian(
    lambda i: x[i],
    p,
    lambda i, j: Mean(D(log(real_spectrum), x[i]) * D(log(real_spectrum), x[j])) / 2,
)
psi = Product(1 - x[i] * x[j], (i, 1, j - 1), (j, 1, p))
claim.error(
    "real-eigenvalue",
    "Section V",
    "The eigenvalue for real AR(p)",
    eq(REAL.laplacian(psi), -p * (p - 1) * psi),
    eq(REAL.laplacian(psi), -p * (p - 1) / Twin(2, 4) * psi),
    Algebra({p: (2, 3)}),
    assume=[sp.Ne(x[1], x[2])],  # so that the witness is not where the metric is singular
    note="In the Fisher metric of a real process, whose constant is 1/4π, the eigenvalue of "
    "∏ (1 − ξᵢξⱼ) over i < j is half of that.",
)


def arma(poles: int, zeros: int) -> tuple[Kahler, list[tuple[Expr, int]]]:
    """The geometry of ARMA in its roots, and each root with +1 for a pole or −1 for a zero."""
    roots = [(root, 1 if n < poles else -1) for n, root in enumerate(family(xi, poles + zeros))]
    spectrum = log(sp.Mul(*(Abs(1 - root * lag) ** (-2 * sign) for root, sign in roots)))
    geometry = Kahler(
        lambda i: xi[i], len(roots), lambda i, j: Mean(D(spectrum, xi[i]) * D(spectrum, bar(j)))
    )
    return geometry, roots


def arma_phi(poles: int, zeros: int) -> Expr:
    geometry, roots = arma(poles, zeros)
    f = sp.Mul(*((1 - a * conjugate(b)) ** (c * d) for a, c in roots for b, d in roots))
    m = len(roots)
    cross = sum(
        a * conjugate(b) / (1 - a * conjugate(b))
        for (a, c), (b, d) in combinations(roots, 2)
        if c != d
    )
    return eq(geometry.laplacian(f) / f, -m * (m + 1) - Twin(8, 4) * re(cross, evaluate=False))


def arma_eigenfunction(poles: int) -> Expr:
    geometry, _ = arma(poles, 1)
    *roots, zero = family(xi, poles + 1)
    f = exp(symbolic.log_phi(roots)) / sp.Mul(*(Abs(root - zero) ** 2 for root in roots))
    return eq(geometry.laplacian(f), -poles * (poles - Twin(1, -1)) * f)


claim(
    "arma.phi",
    "Section III",
    "For ARMA the counterpart of φ is no eigenfunction",
    [arma_phi(*orders) for orders in ((1, 1), (2, 1), (2, 2))],
    Algebra(case="ARMA(1, 1), (2, 1) and (2, 2)"),
    ours=True,
)
claim(
    "arma.eigenfunction",
    "Section III",
    "ARMA(p, 1) has an eigenfunction, which is singular at common roots",
    [arma_eigenfunction(poles) for poles in (1, 2, 3)],
    ORDERS,
    ours=True,
)
