"""Derivatives of the log-likelihood, their moments as traces, and their limits: Appendix D."""

from collections.abc import Callable
from itertools import permutations

import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.ar.symbols import (
    FULL,
    SIGMA,
    N,
    T,
    alpha,
    beta,
    gamma,
    mixture,
    new_chapter,
    p,
    s,
    t,
    theta,
    third,
)
from beltrami.proofs.ledger.writing import Twin, eq
from beltrami.symbolic.language.notation import At, D, Det, InverseAt, Pick, define
from beltrami.symbolic.points.domains import Disc, Reals
from sympy import Expr, I, Lambda, Sum, conjugate, log

z, x = sp.IndexedBase("z"), sp.IndexedBase("theta", real=True)
claim = chapter = new_chapter({z: Disc(), x: Reals(-sp.S.Half, sp.S.Half)})
u = sp.Symbol("u", integer=True, positive=True)


class Family:
    """Covariance matrices Σ(θ), and the products Σ_{αβ,γ} = Σ⁻¹(∂∂Σ) Σ⁻¹(∂Σ) of the paper."""

    def __init__(self, matrix: Expr, size: Expr, coordinate: Callable[[Expr], Expr]) -> None:
        self.matrix, self.size, self.coordinate = matrix, size, coordinate

        def relative(row: Expr, column: Expr, *by: Expr) -> Expr:
            derivative = self.d(matrix(u, column), *by)
            return Sum(InverseAt(matrix, size, row, u) * derivative, (u, 1, size))

        self.factors = [
            define("Sigma1", r"(\Sigma_{#3})_{#1#2}", lambda r, c, a: relative(r, c, a)),
            define("Sigma2", r"(\Sigma_{#3#4})_{#1#2}", lambda r, c, a, b: relative(r, c, a, b)),
            define(
                "Sigma3", r"(\Sigma_{#3#4#5})_{#1#2}", lambda r, c, a, b, e: relative(r, c, a, b, e)
            ),
        ]

    def d(self, f: Expr, *by: Expr) -> Expr:
        for index in by:
            f = D(f, self.coordinate(index))
        return f

    def _chain(self, groups: tuple[tuple[Expr, ...], ...], closing: Callable[..., Expr]) -> Expr:
        k = sp.symbols(f"k_:{len(groups) + 1}", cls=sp.Dummy)
        terms = (self.factors[len(by) - 1](k[n], k[n + 1], *by) for n, by in enumerate(groups))
        return Sum(sp.Mul(*terms) * closing(k[0], k[-1]), *((j, 1, self.size) for j in k))

    def tr(self, *groups: tuple[Expr, ...]) -> Expr:
        return self._chain(groups, sp.KroneckerDelta)

    def form(self, *groups: tuple[Expr, ...]) -> Expr:
        """z* Σ_… Σ⁻¹ z."""

        def solved(k: Expr) -> Expr:
            return Sum(InverseAt(self.matrix, self.size, k, u) * z[u], (u, 1, self.size))

        return self._chain(groups, lambda first, last: conjugate(z[first]) * solved(last))

    def moments(self, a: Expr, b: Expr, c: Expr) -> list[Expr]:
        """The five right sides of Appendix D."""
        tr = self.tr
        cycles = tr((a,), (b,), (c,)) + tr((c,), (b,), (a,))
        mixed = tr((a, b), (c,)) + tr((b, c), (a,)) + tr((c, a), (b,))
        second = tr((a,), (b,))
        return [-second, 2 * cycles - mixed, second, tr((a, b), (c,)) - cycles, cycles]


# Three parameters whose derivatives do not commute, so that the order of the factors matters.
corner = x[2] + I * x[3]
entries = (2 + x[1], corner, conjugate(corner), 2 + x[1] * x[2] * x[3])
MATRIX = Lambda((s, t), Pick(2 * s + t - 2, *entries))
TWO = Family(MATRIX, sp.S(2), lambda k: x[k])
GENERIC = Algebra(case="N = 2 and a family with three parameters")
tr, form, d = TWO.tr, TWO.form, TWO.d
a, b, c = map(sp.S, (1, 2, 3))
likelihood = define("l", "l", lambda: -2 * log(sp.pi) - log(Det(MATRIX, 2)) - form())()
second = form((a, b)) - form((a,), (b,)) - form((b,), (a,)) - tr((a, b))
cubic = (
    sum(form((e,), (f,), (g,)) for e, f, g in permutations((a, b, c)))
    - sum(form((e,), (f, g)) + form((f, g), (e,)) for e, f, g in ((a, b, c), (b, c, a), (c, a, b)))
    + form((a, b, c))
    - (tr((a,), (b,), (c,)) + tr((a,), (c,), (b,)) + tr((a, b, c)))
    + Twin(1, -1) * (tr((a,), (b, c)) + tr((b,), (a, c)) + tr((c,), (a, b)))
)
for name, by, printed in (
    ("first", (a,), form((a,)) - Twin(1, -1) * tr((a,))),
    ("second", (a, b), second + Twin(1, -1) * tr((a,), (b,))),
    ("third", (a, b, c), cubic),
):
    title = f"The {name} derivative of the log-likelihood"
    claim(f"score.{name}", "Appendix D", title, eq(d(likelihood, *by), printed), GENERIC)

# Wick's theorem: E f = exp(Σ Σ_st ∂/∂z_s ∂/∂z̄_t) f at z = 0. Three terms reach degree 6.
contraction = define(
    "contraction",
    r"\mathcal{L}#1",
    lambda f: Sum(MATRIX(s, t) * D(D(f, z[s]), conjugate(z[t])), (s, 1, 2), (t, 1, 2)),
)
expected = define(
    "E",
    r"E\left[#1\right]",
    lambda f: At(
        f + contraction(f + contraction(f + contraction(f) / 3) / 2), Lambda(u, (z[u], 0)), 2
    ),
)
claim(
    "score.mean",
    "(62); Proposition D.2; Appendix D",
    "The score has mean 0",
    eq(expected(d(likelihood, a)), Twin(0, 1)),
    GENERIC,
)

PATTERNS = {
    "hessian": ((a, b),),
    "third": ((a, b, c),),
    "score-square": ((a,), (b,)),
    "hessian-score": ((a, b), (c,)),
    "score-cube": ((a,), (b,), (c,)),
}
for (name, groups), traces in zip(PATTERNS.items(), TWO.moments(a, b, c), strict=True):
    moment = expected(sp.Mul(*(d(likelihood, *by) for by in groups)))
    claim.error(
        f"trace.{name}",
        "Appendix D",
        f"The mean of {' '.join('∂' * len(by) + 'l' for by in groups)} as a trace",
        eq(moment / 2, traces),
        eq(moment / 2, traces / Twin(2, 4)),
        GENERIC,
        note="The right side needs the factor 1/N that the left side has.",
    )

skew = T(alpha, beta, gamma)
LIMITS = {
    "(63)": -FULL.metric(alpha, beta),
    "(64)": third(alpha, beta, gamma),
    "(65)": FULL.metric(alpha, beta),
    "(66)": mixture(alpha, beta, gamma) - skew,
    "(67)": skew,
}
longer, shorter = (Family(SIGMA, n, theta).moments(alpha, beta, gamma) for n in (N + 1, N))
for name, (label, limit), more, less in zip(PATTERNS, LIMITS.items(), longer, shorter, strict=True):
    claim(
        f"trace-limit.{name}",
        f"{label}; Proposition D.2",
        "Each further observation adds exactly the limit to the moment, so the error is O(1/N)",
        eq(more - less, limit + Twin(0, 1)),
        Algebra({p: [1], N: (1, 2)}),
        depends=[f"trace.{name}"],
    )
claim.cite(
    "trace-limit",
    "Proposition D.1",
    "Traces of products of Toeplitz matrices tend to means over the circle",
    "an imported limit theorem, for all spectra of two infinite-dimensional classes",
    *(f"trace-limit.{name}" for name in PATTERNS),
    note="The exponent in the entries of Σ(F) is printed without ω.",
)
