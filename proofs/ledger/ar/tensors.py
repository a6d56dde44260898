"""The tensors of a statistical model, for spectra (Section II) and for i.i.d. data (Section VI)."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra
from beltrami.proofs.ledger.ar.symbols import (
    FULL,
    UP_TO_2,
    UP_TO_3,
    S,
    T,
    alpha,
    bar,
    beta,
    g,
    gamma,
    i,
    inner,
    j,
    k,
    mixture,
    new_chapter,
    p,
    partial,
    phi,
    pi_J,
    prior,
    total,
)
from beltrami.proofs.ledger.writing import Twin, defining, eq
from beltrami.symbolic.language.notation import D, Mean, define, omega
from beltrami.symbolic.points.domains import Disc, Reals
from sympy import Abs, Expr, I, Integral, conjugate, exp, log, oo, pi

w, rate, x = sp.Symbol("w"), sp.Symbol("theta", real=True), sp.Symbol("x", positive=True)
claim = chapter = new_chapter({w: Disc(1), rate: Reals(-oo, 0)})

relative = define("S_alpha", "S_{#1}", lambda mu: partial(S, mu) / S)
claim.define(
    "relative-derivative",
    "(14)",
    "Derivatives of the spectrum, relative to it",
    defining(relative(alpha)),
    "proofs.ledger.ar.tensors:relative",
)
claim(
    "moments",
    "(15); (16); (17)",
    "The means M of relative derivatives are the means of products of scores",
    [
        eq(Mean(relative(alpha) * relative(beta)), FULL.metric(alpha, beta)),
        eq(
            Twin(2, 1) * Mean(relative(alpha) * relative(beta) * relative(gamma)),
            T(alpha, beta, gamma),
        ),
    ],
    UP_TO_2,
)
claim(
    "inverse-metric",
    "Section II; Appendix E",
    "The full metric has an inverse, and their product has trace 2p",
    [
        eq(
            total(lambda u: FULL.metric(alpha, u) * FULL.inverse(u, beta)),
            sp.KroneckerDelta(alpha, beta),
        ),
        eq(FULL.trace(FULL.metric), Twin(2, 1) * p),
    ],
    UP_TO_3,
)
claim.define(
    "connection",
    "(18)",
    "The mixture connection",
    defining(mixture(alpha, beta, gamma)),
    "proofs.ledger.ar.symbols:mixture",
)
shared = bar(k) * g(i, k) * g(j, k)
claim(
    "skewness",
    "(17)",
    "The tensor T of AR(p)",
    [eq(T(i, j, k), 0), eq(T(i, j, p + k), Twin(2, 1) * shared)],
    UP_TO_3,
    ours=True,
)
claim(
    "mixture-connection",
    "(18)",
    "The mixture connection of AR(p)",
    [
        eq(mixture(i, j, p + k), (1 + Twin(1, 0) * sp.KroneckerDelta(i, j)) * shared),
        eq(mixture(i, p + k, j), shared),
    ],
    UP_TO_3,
    ours=True,
)
claim(
    "inner-product",
    "(19)",
    "The inner product of tangent vectors is the metric",
    eq(inner(partial(S, alpha), partial(S, beta)), FULL.metric(alpha, beta)),
    UP_TO_2,
)

# The wrapped Cauchy law of an angle is an i.i.d. model with one complex parameter.
density = define("p", "p", lambda: (1 - Abs(w) ** 2) / (2 * pi * Abs(exp(I * omega) - w) ** 2))()
expected = define("E", r"E\left[#1\right]", lambda f: 2 * pi * Mean(f * density))
score, conjugate_score = D(log(density), w), D(log(density), conjugate(w))
CAUCHY = Algebra(case="the wrapped Cauchy law")
claim.define(
    "iid.moments",
    "(35); Section VI",
    "The moments K are expectations of products of derivatives of log p",
    defining(expected(score)),
    "proofs.ledger.ar.tensors:expected",
)
claim(
    "iid.metric",
    "(36)",
    "The Fisher metric of i.i.d. data is also minus the mean Hessian",
    [
        eq(expected(score**2), -expected(D(score, w))),
        eq(expected(score * conjugate_score), -expected(D(score, conjugate(w)))),
    ],
    CAUCHY,
)


def connection(weight: Expr) -> Expr:
    return expected(D(D(density, w), w) * D(density, conjugate(w)) / weight)


moments = expected(D(score, w) * conjugate_score) + expected(score**2 * conjugate_score)
claim(
    "iid.skewness",
    "(37)",
    "T of i.i.d. data is what the mixture connection has beyond Levi-Civita's, doubled",
    eq(
        expected(score**2 * conjugate_score),
        2 * (moments - Twin(1, 2) * D(expected(score * conjugate_score), w)),
    ),
    CAUCHY,
)
claim.error(
    "iid.connection",
    "(38)",
    "The mixture connection of i.i.d. data",
    eq(moments, connection(sp.S.One)),
    eq(moments, connection(density ** Twin(2, 1))),
    CAUCHY,
    note="The last expectation needs a division by p².",
)
log_partition = -log(-rate)
law = rate * x - log_partition
claim(
    "exponential-family",
    "Section VI",
    "The Fisher metric of an exponential family is the Hessian of its potential",
    eq(Integral(D(law, rate) ** 2 * exp(law), (x, 0, oo)), D(D(log_partition, rate), rate)),
    Algebra(case="the exponential law"),
)
claim.error(
    "proposed-prior",
    "Section VI",
    "The proposed prior",
    eq(prior(-1), phi**-2 * pi_J),
    eq(prior(-1), phi ** Twin(2, 1) * pi_J),
    UP_TO_3,
    note="The exponent of φ is +2.",
)
