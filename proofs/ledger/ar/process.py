"""Complex normal vectors, ARMA processes and their spectra: Sections I and II."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.ar.symbols import (
    SIGMA,
    UP_TO_3,
    N,
    S,
    autocovariance,
    i,
    new_chapter,
    p,
    phi,
    xi,
)
from beltrami.proofs.ledger.writing import ANY, Twin, defining, eq, le, lt
from beltrami.symbolic.language.notation import Det, Mean, define, omega
from beltrami.symbolic.points.domains import Disc, Reals
from sympy import Abs, Expr, I, Integral, Rational, conjugate, exp, im, log, oo, pi, re

from beltrami import symbolic

a, b, c = sp.symbols("a b c")
u, v, w, variance = sp.symbols("u v w sigma^2", positive=True)
x, y = sp.symbols("x_1:3", real=True), sp.symbols("y_1:3", real=True)
claim = chapter = new_chapter({a: Disc(1), b: Disc(1), c: Disc(1), w: Reals(0, 1)})
lag = exp(-I * omega)


def ar1(root: Expr) -> Expr:
    return 1 / (2 * pi * Abs(1 - root * lag) ** 2)


def covariance(spectrum: Expr, h: int) -> Expr:
    return 2 * pi * Mean(spectrum / lag**h)


h = sp.Symbol("h", integer=True)
claim(
    "spectrum",
    "(1)",
    "The spectrum of AR(1) is the Fourier series of its autocovariances",
    eq(
        ar1(a),
        (2 * re(sp.Sum((a * Twin(lag, 1 / lag)) ** h, (h, 0, oo)), evaluate=False) - 1)
        / (2 * pi * (1 - Abs(a) ** 2)),
    ),
    Algebra(case="p = 1"),
)
claim(
    "autocovariance",
    "(1); (11)",
    "The closed form of the autocovariances is the transform of the spectrum",
    [
        eq(
            covariance(4 * pi**2 * ar1(a) * ar1(b) * ar1(c), n),
            symbolic.autocovariance([a, b, c], n),
        )
        for n in (0, -2, 5, 1)
    ],
    Algebra(case="p = 3 and lags −2, 0, 1, 5"),
    ours=True,
)
claim(
    "covariance-hermitian",
    "(11)",
    "The covariance matrix is Hermitian",
    eq(conjugate(autocovariance(i)), autocovariance(Twin(-1, 1) * i)),
    UP_TO_3,
)

loss = define("loss", r"d\left(#1, #2\right)", lambda s1, s2: -log(s1 / s2) - 1 + s1 / s2)
claim.define(
    "divergence",
    "(3)",
    "The Kullback–Leibler divergence of two spectra is the mean of d(S₁, S₂)",
    defining(loss(u, v)),
    "symbolic:kl_divergence",
)
claim(
    "divergence.closed-form",
    "(3)",
    "The closed form of the divergence is its integral",
    eq(
        Integral(loss(2 * pi * ar1(a) * ar1(b), ar1(c)).unfolded, (omega, -pi, pi)) / (2 * pi),
        symbolic.kl_divergence([a, b], [c]),
    ),
    Numeric(10, points=[{a: I / 2, b: Rational(1, 3), c: (1 + I) / 3}], nodes=128),
    ours=True,
)
claim(
    "divergence.sign",
    "Appendix B",
    "The divergence is not negative",
    le(0, loss(u, v)),
    Numeric(count=40),
)
claim(
    "divergence.series",
    "(58)",
    "The Taylor series of the loss",
    eq(
        sp.Limit(
            (loss(1, 1 + u) - (u**2 / 2 - 2 * u**3 / 3 + 3 * u**4 / 4 - 4 * u**5 / 5)) / u**6, u, 0
        ),
        Rational(5, 6),
    ),
    ANY,
)
s = sp.Symbol("s", positive=True)
claim(
    "bayes-optimal",
    "(7); Appendix B",
    "The excess loss of v over u is affine in the truth s, and is d(u, v) at s = u",
    eq(loss(s, v) - loss(s, u), loss(u, v) + (s - u) * (1 / v - Twin(1, -1) / u)),
    ANY,
    note="So the posterior mean (4) minimises the Bayes risk. The integrals over ℂᵖ are over ℂᴺ.",
)
claim(
    "predictive-covariance",
    "(6)",
    "The autocovariances of a mixture of spectra are the mixture of theirs",
    eq(
        covariance(w * ar1(a) + (1 - w) * ar1(b), 2),
        w * a**2 / (1 - Abs(a) ** 2) + (1 - w) * Twin(b, conjugate(b)) ** 2 / (1 - Abs(b) ** 2),
    ),
    Algebra(case="a posterior on two points, at lag 2"),
)

z = sp.Matrix([x[0] + I * y[0], x[1] + I * y[1]])
sigma = sp.Matrix([[1, c], [conjugate(c), 1]])
normal = exp(-(z.H * sigma.adjugate() * z)[0] / sigma.det()) / (pi**2 * sigma.det())


def expected(f: Expr) -> Expr:
    return Integral(f * normal, *((part, -oo, oo) for part in (*x, *y)))


TWO = Algebra(case="N = 2 with unit variances")
claim(
    "complex-normal",
    "(9)",
    "The complex normal density has mass 1 and covariance Σ",
    [eq(expected(1), 1), eq(expected(z[0] * conjugate(z[1])), Twin(c, conjugate(c)))],
    TWO,
)
claim(
    "real-covariance",
    "(10)",
    "The covariances of the real and imaginary parts",
    [eq(expected(x[0] * x[1]), re(c) / 2), eq(expected(x[0] * y[1]), -im(c) / 2)],
    TWO,
)

arma = variance / (2 * pi) * Abs(1 + b * lag) ** 2 / Abs(1 + a * lag) ** 2
claim(
    "arma-spectrum",
    "(12); (13)",
    "The spectrum (13) has the autocovariances that the recursion (12) demands",
    [
        eq(covariance(arma, 0) + a * covariance(arma, -1), variance * (1 + b * conjugate(b - a))),
        eq(covariance(arma, 1) + a * covariance(arma, 0), variance * b),
        eq(covariance(arma, 2) + Twin(a, -a) * covariance(arma, 1), 0),
    ],
    Algebra(case="ARMA(1, 1)"),
)
claim.define(
    "ar-spectrum",
    "(23)",
    "The spectrum of AR(p) in its roots",
    defining(S),
    "symbolic:spectral_density",
)
claim.define(
    "parameter-space",
    "(24)",
    "The roots lie in the unit disc and are distinct",
    lt(Abs(xi[i]), 1),
    "symbolic.ar.definitions:DISCS",
    note="The roots must differ for i ≠ j, and not for all i and j.",
)
claim.define("phi", "(27)", "The eigenfunction", defining(phi), "symbolic:log_phi")
claim(
    "phi.positive",
    "(27); Section V",
    "φ is real and positive",
    lt(0, phi),
    Algebra({p: range(1, 6)}),
)
claim(
    "phi.maximum",
    "(27); Section V",
    "φ is greatest at white noise",
    le(phi, 1),
    Numeric(sizes={p: (1, 2, 3, 4)}),
)
claim(
    "determinant",
    "Section V; Appendix G",
    "det Σ = 1/φ for N ≥ p",
    [eq(Det(SIGMA, p), 1 / phi), eq(Det(SIGMA, p + 1), phi ** Twin(-1, 1))],
    Algebra({p: (1, 2)}, deep=[3]),
)
claim(
    "determinant.increasing",
    "Appendix G",
    "det Σ does not fall as N grows",
    le(Det(SIGMA, N), Det(SIGMA, N + Twin(1, -1))),
    Numeric(6, sizes={p: [2], N: (1, 2)}, nodes=1000),
)
