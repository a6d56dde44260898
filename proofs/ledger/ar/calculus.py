"""Wirtinger calculus and Kähler manifolds in general: Appendix A."""

from collections.abc import Callable

import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.ar.symbols import (
    FULL,
    UP_TO_2,
    UP_TO_3,
    a,
    alpha,
    g,
    i,
    j,
    k,
    new_chapter,
    over,
    p,
    partial,
    pi_J,
    theta,
    total,
    xi,
)
from beltrami.proofs.ledger.writing import Twin, eq, le
from beltrami.proofs.provers.proof import Proof
from beltrami.symbolic.language.notation import At, D, When, arbitrary, define
from beltrami.symbolic.models.geometry import Kahler, Riemannian
from beltrami.symbolic.points.domains import Disc
from sympy import I, Lambda, conjugate, im, log, re

z, w = sp.symbols("z w")
x, y = sp.symbols("x y", real=True)
step, coefficient = sp.IndexedBase("lambda"), sp.IndexedBase("c")
claim = chapter = new_chapter({step: Disc(), coefficient: Disc()})
f, potential = arbitrary("f", "f")(), arbitrary("K", r"\mathcal{K}")()


def polynomial(name: str, first: int) -> sp.Expr:
    """A general polynomial of degree 2 in its argument and of degree 1 in the conjugate."""
    powers = [(u, v) for u in range(3) for v in range(2)]
    return define(
        name,
        name + r"\left(#1\right)",
        lambda t: sum(
            coefficient[first + n] * t**u * conjugate(t) ** v for n, (u, v) in enumerate(powers)
        ),
    )


F, G = polynomial("f", 1), polynomial("g", 7)
POLYNOMIALS = Algebra(case="general polynomials of degree 3 in one complex variable")


def at(e: sp.Expr, value: sp.Expr) -> sp.Expr:
    return At(e, Lambda(k, (w, value)), 1)


flat = F(x + I * y)
claim(
    "wirtinger",
    "(40)",
    "Treating z and z̄ as independent gives Wirtinger's derivatives",
    [
        eq(at(D(F(w), w), x + I * y), (D(flat, x) - I * D(flat, y)) / 2),
        eq(at(D(F(w), conjugate(w)), x + I * y), (D(flat, x) + Twin(I, -I) * D(flat, y)) / 2),
    ],
    POLYNOMIALS,
)
for name, label, by in (("chain-rule", "(41)", z), ("chain-rule.conjugate", "(42)", conjugate(z))):
    claim(
        name,
        label,
        "The chain rule",
        eq(
            D(F(G(z)), by),
            D(G(z), by) * at(D(F(w), w), G(z))
            + Twin(1, 0) * D(conjugate(G(z)), by) * at(D(F(w), conjugate(w)), G(z)),
        ),
        POLYNOMIALS,
    )
claim(
    "summation-rule",
    "(43)",
    "A complex direction in real coordinates",
    eq(
        at(z * D(F(w), w) + conjugate(z) * D(F(w), conjugate(w)), x + I * y),
        re(z) * D(flat, x) + Twin(1, -1) * im(z) * D(flat, y),
    ),
    POLYNOMIALS,
)

direction = define(
    "lambda", r"\lambda^{#1}", lambda mu: When(mu <= p, step[mu], conjugate(step[mu - p]))
)
square = total(lambda u, v: FULL.metric(u, v) * direction(u) * direction(v))
claim(
    "line-element",
    "(50)",
    "The line element of a Hermitian metric, for AR(p)",
    eq(square, Twin(2, 1) * over(g(i, j) * step[i] * conjugate(step[j]), i, j)),
    UP_TO_3,
)
claim(
    "positive-metric",
    "(44); Section III",
    "No leading minor of the metric is negative, and by (26) none is 0 if the roots differ",
    le(0, pi_J),
    Algebra({p: range(1, 6)}),
)
raised = define(
    "raised",
    r"\partial^{#1} #2",
    lambda mu, f: total(lambda v: FULL.inverse(mu, v) * partial(f, v)),
)
claim.define(
    "raised-derivative",
    "(45); (46); (48)",
    "Derivatives with raised indices",
    eq(raised(alpha, f), raised(alpha, f).unfolded),
    "proofs.ledger.ar.calculus:raised",
    note="In (48) the inverse metrics stand outside all the derivatives.",
)
claim(
    "derivatives-commute",
    "(47)",
    "Repeated derivatives do not depend on their order",
    eq(D(D(F(G(z)), z), conjugate(z)), D(D(F(G(z)), conjugate(z)), z)),
    POLYNOMIALS,
)
claim.error(
    "jeffreys-full",
    "Section II; (51)",
    "The Jeffreys prior as the root of the full determinant",
    eq(pi_J**2, FULL.determinant()),
    eq(pi_J**2, Twin(-1, 1) ** p * FULL.determinant()),
    UP_TO_3,
    note="In complex coordinates the full determinant has the sign (−1)ᵖ, so its modulus is meant.",
)

HERMITIAN = Kahler(lambda i: xi[i], p, arbitrary("h", r"g_{#1\overline{#2}}"))


def jacobi(by: Callable[..., sp.Expr]) -> sp.Expr:
    traced = HERMITIAN.trace(lambda u, v: by(HERMITIAN.metric(u, v), k))
    return eq(traced, by(log(HERMITIAN.volume()), k))


claim(
    "jacobi",
    "(51)",
    "Jacobi's formula, for any metric",
    [jacobi(HERMITIAN.d), jacobi(HERMITIAN.dbar)],
    UP_TO_3,
)

KAHLER = Kahler(lambda i: xi[i], p, lambda i, j: D(D(potential, xi[i]), conjugate(xi[j])))
claim(
    "potential-is-kahler",
    "(52); Section VI",
    "Any metric that has a potential is Kähler",
    eq(KAHLER.d(KAHLER.metric(j, k), i), KAHLER.d(KAHLER.metric(i, k), j)),
    Algebra({p: (1, 2)}, Proof(p)),
)
REAL = Riemannian(
    theta,
    2 * p,
    lambda u, v: When(
        (u <= p) & (v > p) | (u > p) & (v <= p), partial(partial(potential, u), v), 0
    ),
)
claim(
    "kahler-laplacian",
    "(53)",
    "For any potential, the Laplace–Beltrami operator has no first-order term",
    [
        eq(REAL.laplacian(f), REAL.trace(lambda u, v: partial(partial(f, u), v))),
        eq(REAL.laplacian(f), KAHLER.laplacian(f)),
    ],
    UP_TO_2,
)
claim(
    "laplacian-of-power",
    "(54)",
    "The Laplacian of a power, for any metric and any function",
    eq(
        HERMITIAN.laplacian(f**a) / f**a,
        a * HERMITIAN.laplacian(f) / f
        + 2 * a * (a - Twin(1, -1)) * HERMITIAN.gradient_norm(log(f)),
    ),
    Algebra({p: (1, 2)}, Proof(p, nonzero=[f])),
)
