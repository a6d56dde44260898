"""The central chain of the AR paper, proved for every order: from the spectrum to the risk gain."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.ar.symbols import (
    S,
    bar,
    d,
    dbar,
    discriminant,
    g,
    ginv,
    gradient_norm,
    i,
    j,
    k,
    kappa,
    l,
    laplacian,
    n_xi,
    new_chapter,
    over,
    p,
    phi,
    pi_J,
    xi,
)
from beltrami.proofs.ledger.writing import Twin, eq
from beltrami.proofs.provers import lemmas
from beltrami.proofs.provers.kernel import Use
from beltrami.proofs.provers.lemmas import rewrite
from beltrami.proofs.provers.proof import Proof
from beltrami.proofs.witnesses.modular import RandomPoints, phi_laplacian
from beltrami.symbolic.language.notation import D, Det, Mean, omega
from sympy import I, Lambda, exp, log, pi

claim = chapter = new_chapter()
SMALL = {p: (1, 2, 3)}
z = exp(I * omega)


def cauchy(i: sp.Expr, j: sp.Expr) -> sp.Expr:
    return 1 / (1 - xi[i] * bar(j))


filter_gain = 1 / (2 * pi * S.unfolded)
scores = claim(
    "scores",
    "(23); (25)",
    "The derivatives of log S",
    [
        eq(d(log(S), i), 1 / (z - xi[i])),
        eq(dbar(log(S), i), Twin(z, 1 / z) / (1 - bar(i) * z)),
    ],
    Algebra(
        SMALL,
        Proof(
            p,
            [
                lemmas.product_rule("holomorphic", filter_gain, xi[i], [i]),
                lemmas.product_rule("conjugate", filter_gain, bar(i), [i]),
            ],
            [
                [("holomorphic", lambda h: -h(i) / filter_gain)],
                [("conjugate", lambda h: -h(i) / filter_gain)],
            ],
            nonzero=[S],
        ),
    ),
)
SCORES = {"score": (scores, 0), "conjugate score": (scores, 1)}

metric = claim(
    "metric",
    "(25)",
    "The Fisher metric, from the spectrum by (16)",
    eq(g(i, j), 1 / (1 - xi[Twin(i, j)] * bar(j))),
    Algebra(
        {p: range(1, 7)},
        Proof(
            p,
            conclusion=[
                [
                    ("score", lambda h: Mean(h(i) * dbar(log(S), j))),
                    ("conjugate score", lambda h: Mean(h(j) / (z - xi[i]))),
                ]
            ],
            given=SCORES,
        ),
    ),
)
METRIC = {"metric": (metric, 0)}

claim(
    "hermitian",
    "(25); (49)",
    "The metric is Hermitian: its pure components vanish",
    [
        eq(Mean(d(log(S), i) * d(log(S), j)), Twin(0, g(i, j))),
        eq(Mean(dbar(log(S), i) * dbar(log(S), j)), 0),
        eq(g(i, j), sp.conjugate(g(j, i))),
    ],
    Algebra(
        SMALL,
        Proof(
            p,
            [
                rewrite(
                    "symmetry",
                    g(i, j),
                    sp.conjugate(g(j, i)),
                    [i, j],
                    ("metric", lambda h: h(i, j) - sp.conjugate(h(j, i))),
                )
            ],
            [
                [("score", lambda h: Mean(h(i) * h(j)))],
                [("conjugate score", lambda h: Mean(h(i) * h(j)))],
                [("symmetry", lambda h: h(i, j))],
            ],
            given=SCORES | METRIC,
        ),
    ),
)

kahler = claim(
    "kahler",
    "(52); Section III",
    "The metric is Kähler",
    [eq(d(g(j, k), i), d(g(i, k), j)), eq(dbar(g(j, k), i), dbar(g(j, Twin(i, j)), k))],
    Algebra(
        SMALL,
        Proof(
            p,
            conclusion=[
                [("metric", lambda h: d(h(j, k), i) - d(h(i, k), j))],
                [("metric", lambda h: dbar(h(j, k), i) - dbar(h(j, i), k))],
            ],
            given=METRIC,
            hidden=[g],
        ),
    ),
)

claim(
    "potential",
    "Section VI",
    "A Kähler potential is a sum of dilogarithms",
    eq(g(i, j), d(dbar(over(sp.polylog(Twin(2, 1), xi[k] * bar(l), evaluate=False), k, l), j), i)),
    Algebra({p: range(1, 5)}),
    ours=True,
)

cauchy_matrix = Det(Lambda((i, j), cauchy(i, j)), p)
jeffreys = claim(
    "jeffreys",
    "(26)",
    "The Jeffreys prior is a Cauchy determinant",
    eq(pi_J, discriminant / phi ** Twin(1, 2)),
    Algebra(
        {p: range(1, 7)},
        Proof(
            p,
            [
                lemmas.elimination(
                    "eliminated",
                    cauchy_matrix,
                    row=lambda i, n: (xi[i] - xi[n]) * cauchy(i, n),
                    column=lambda j, n: (bar(j) - bar(n)) * cauchy(n, j),
                ),
                lemmas.regroup("Cauchy", "eliminated", discriminant / phi),
            ],
            [[("metric", lambda h: Det(Lambda((i, j), h(i, j)), p)), ("Cauchy", lambda h: h())]],
            given=METRIC,
            hidden=[g],
            nonzero=[phi],
        ),
    ),
    note="The first product is printed up to q, for p.",
)

PHI_RULES = [
    lemmas.product_rule("dφ", phi, xi[i], [i]),
    lemmas.product_rule("d̄φ", phi, bar(i), [i]),
]
gradient = claim(
    "gradient",
    "(29); (30); Lemma V.1",
    "The gradient of log φ",
    [
        eq(d(log(phi), i), -over(g(i, j) * bar(j), j)),
        eq(dbar(log(phi), j), -over(Twin(g(i, j), g(j, i)) * xi[i], i)),
    ],
    Algebra(
        SMALL,
        Proof(
            p,
            PHI_RULES,
            [
                [("dφ", lambda h: h(i) / phi), ("metric", lambda h: over(h(i, j) * bar(j), j))],
                [("d̄φ", lambda h: h(j) / phi), ("metric", lambda h: over(h(i, j) * xi[i], i))],
            ],
            given=METRIC,
            hidden=[g],
            nonzero=[phi],
        ),
    ),
)

length = over(xi[i] * bar(j) * g(i, j), i, j)


def radial_uses(x: sp.Expr, mark: str) -> list[Use]:
    """How Σ x ∂ log π_J is found, for x = ξᵢ or its conjugate."""
    return [
        ("Jeffreys", lambda h: over(x * D(log(h()), x), i)),
        (f"{mark}V", lambda h: over(x * h(i), i) / discriminant),
        (f"{mark}φ", lambda h: -over(x * h(i), i) / phi),
        ("metric", lambda h: -over(xi[i] * bar(j) * h(i, j), i, j)),
    ]


radial = claim(
    "radial",
    "(31); Lemma V.1",
    "The radial derivative of log π_J",
    [
        eq(over(xi[i] * d(log(pi_J), i), i), p * (p - 1) / 2 + length),
        eq(over(bar(i) * dbar(log(pi_J), i), i), p * (p - Twin(1, -1)) / 2 + length),
    ],
    Algebra(
        SMALL,
        Proof(
            p,
            [
                *PHI_RULES,
                lemmas.product_rule("dV", discriminant, xi[i], [i]),
                lemmas.product_rule("d̄V", discriminant, bar(i), [i]),
            ],
            [radial_uses(xi[i], "d"), radial_uses(bar(i), "d̄")],
            given=METRIC | {"Jeffreys": (jeffreys, 0)},
            hidden=[g],
            nonzero=[phi, pi_J, discriminant],
        ),
    ),
)

GRADIENT = {"(29)": (gradient, 0), "(30)": (gradient, 1)}
inverse_law = lemmas.inverse_law("inverse", pi_J, left=False)
norm = claim(
    "gradient-norm",
    "Corollary IV.1",
    "The squared length of the gradient of log φ",
    eq(gradient_norm(log(phi)), Twin(1, 2) * n_xi),
    Algebra(
        SMALL,
        Proof(
            p,
            [
                inverse_law,
                rewrite(
                    "raised",
                    over(ginv(i, j) * dbar(log(phi), j), j),
                    -xi[i],
                    [i],
                    ("(30)", lambda h: over(ginv(i, j) * h(j), j)),
                    ("inverse", lambda h: -over(xi[k] * h(k, i), k)),
                ),
            ],
            [
                [
                    ("raised", lambda h: over(d(log(phi), i) * h(i), i)),
                    ("(29)", lambda h: -over(xi[i] * h(i), i)),
                    ("metric", lambda h: over(xi[i] * bar(j) * h(i, j), i, j)),
                ]
            ],
            given=GRADIENT | METRIC,
            hidden=[g],
            nonzero=[phi, pi_J],
        ),
    ),
    ours=True,
)

LAPLACIAN_RATIO = laplacian(phi) / phi
EIGENFUNCTION = eq(laplacian(phi), -p * (p + Twin(1, -1)) * phi)
eigenfunction = claim(
    "eigenfunction",
    "(32); Proposition V.1",
    "φ is an eigenfunction of the Laplacian",
    EIGENFUNCTION,
    Algebra(
        SMALL,
        Proof(
            p,
            [
                rewrite(
                    "Hessian",
                    d(dbar(log(phi), j), i),
                    -g(i, j) - over(xi[k] * d(g(i, j), k), k),
                    [i, j],
                    ("(30)", lambda h: d(h(j), i)),
                    ("Kähler", lambda h: -over(xi[k] * h(i, k, j), k)),
                ),
                inverse_law,
                lemmas.jacobi("Jacobi", pi_J, xi[k], [k]),
                rewrite(
                    "Δ log φ",
                    laplacian(log(phi)),
                    -p * (p + 1) - 2 * n_xi,
                    [],
                    ("Hessian", lambda h: 2 * over(ginv(i, j) * h(i, j), i, j)),
                    ("inverse", lambda h: -2 * over(h(i, i), i)),
                    ("Jacobi", lambda h: 2 * over(xi[k] * h(k), k)),
                    ("(31)", lambda h: -2 * h()),
                    ("metric", lambda h: -2 * over(xi[i] * bar(j) * h(i, j), i, j)),
                ),
            ],
            [[("Δ log φ", lambda h: phi * h()), ("norm", lambda h: 2 * phi * h())]],
            given={
                "(30)": (gradient, 1),
                "(31)": (radial, 0),
                "Kähler": (kahler, 0),
                "norm": (norm, 0),
            }
            | METRIC,
            hidden=[g],
            nonzero=[phi, pi_J],
        ),
    ),
)

claim(
    "eigenfunction.direct",
    "(32); Proposition V.1",
    "φ is an eigenfunction, by direct computation from the spectrum",
    EIGENFUNCTION,
    Algebra({p: range(1, 7)}, deep=range(7, 11)),
)

claim(
    "eigenfunction.random",
    "(32); Proposition V.1",
    "φ is an eigenfunction, at random points of order 100",
    eq(LAPLACIAN_RATIO, -p * (p + Twin(1, -1))),
    RandomPoints(p, 100, phi_laplacian),
    depends=["metric"],
)

half = (1 - kappa) / 2
risk_gain = claim(
    "risk-gain",
    "Corollary IV.1; Proposition H.3",
    "The N⁻² term of the risk gain of the κ-prior, as Proposition H.2 gives it",
    eq(
        -2 * laplacian(phi**half) / phi**half,
        (1 - kappa) * p * (p + 1) + (1 - kappa ** Twin(2, 1)) * n_xi,
    ),
    Algebra(
        SMALL,
        Proof(
            p,
            conclusion=[
                [
                    ("eigenfunction", lambda h: -2 * half * h() / phi),
                    ("norm", lambda h: -4 * half * (half - 1) * h()),
                ]
            ],
            given={"eigenfunction": (eigenfunction, 0), "norm": (norm, 0)},
            hidden=[g],
            nonzero=[phi],
        ),
    ),
)
