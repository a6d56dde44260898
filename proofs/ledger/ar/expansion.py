"""The expansion of the predictive spectrum, and its parts G and H: Appendices E and F."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.ar.symbols import (
    FULL,
    UP_TO_2,
    G,
    H,
    S,
    T_trace,
    alpha,
    bar,
    beta,
    d,
    dbar,
    gamma,
    ginv,
    i,
    inner,
    j,
    kappa,
    new_chapter,
    over,
    p,
    partial,
    pi_J,
    prior,
    third,
    total,
    trace,
    xi,
)
from beltrami.proofs.ledger.writing import Twin, defining, eq, le
from beltrami.symbolic.language.notation import At, D, Mean, arbitrary, define, omega
from beltrami.symbolic.points.domains import Disc
from sympy import Abs, Expr, I, Integral, Lambda, Limit, Rational, conjugate, exp, log, oo, pi

eta = sp.IndexedBase("eta")
claim = chapter = new_chapter({eta: Disc(1)})
any_prior = arbitrary("pi", r"\pi")()

claim.define(
    "parallel-part.general",
    "(21)",
    "The parallel part",
    defining(G(any_prior)),
    "proofs.ledger.ar.symbols:G",
)
claim.define(
    "orthogonal-part", "(22)", "The orthogonal part", defining(H), "proofs.ledger.ar.symbols:H"
)
claim(
    "orthogonality",
    "(21); (22); Section II",
    "H is orthogonal to the model, and so to G for every prior",
    [eq(inner(partial(S, alpha), H), 0), eq(inner(G(prior(kappa)), Twin(H, G(prior(0)))), 0)],
    UP_TO_2,
)
claim(
    "orthogonal-part.value",
    "(22); (33)",
    "H = pS, so the gain in (33) is p²/(2N²)",
    [eq(H, p * S), eq(inner(H, H), p ** Twin(2, 1))],
    UP_TO_2,
    ours=True,
)

outward = over(bar(j) * dbar(S, j), j)
claim.error(
    "parallel-part",
    "(34)",
    "The parallel part G for the κ-prior",
    eq(G(prior(kappa)), -2 * (kappa + 1) * outward),
    eq(G(prior(kappa)), 2 * (kappa + Twin(1, -1)) * sp.re(outward, evaluate=False)),
    UP_TO_2,
    note="The sign is wrong and the real part is missing. G still vanishes at κ = −1.",
)
middle = 2 * over(ginv(i, j) * (d(log(prior(kappa) / pi_J), i) + T_trace(i) / 2) * dbar(S, j), i, j)
claim.error(
    "parallel-part.middle",
    "(34)",
    "The middle term of (34)",
    eq(G(prior(kappa)), middle),
    eq(G(prior(kappa)), sp.re(middle, evaluate=False)),
    UP_TO_2,
    note="The two halves of the sum over Greek indices are conjugate, and not equal.",
)

# The divergence from the spectrum with roots η. Its logarithm has mean 0.
truth = S.unfolded.xreplace({xi: eta})
divergence = define("KL", r"D_{\mathrm{KL}}(S_\eta \| S_\xi)", lambda: Mean(truth / S) - 1)()


def at_truth(*by: Expr) -> Expr:
    f = divergence
    for index in by:
        f = partial(f, index)
    return At(f, Lambda(i, (eta[i], xi[i])), p)


claim(
    "divergence.expansion",
    "(68)",
    "The derivatives of the divergence at the truth, up to the third",
    [
        eq(at_truth(alpha), 0),
        eq(at_truth(alpha, beta), Twin(1, 2) * FULL.metric(alpha, beta)),
        eq(at_truth(alpha, beta, gamma), -third(alpha, beta, gamma)),
    ],
    UP_TO_2,
)

up = FULL.inverse
fourth = define(
    "I",
    "I^{#1#2#3#4}",
    lambda w, x, y, z: up(w, x) * up(y, z) + up(w, y) * up(x, z) + up(w, z) * up(x, y),
)
skew_shift = define(
    "shift", r"L I^{#1}", lambda w: total(lambda x, y, z: third(x, y, z) * fourth(w, x, y, z))
)
B = define(
    "B",
    "B_{#1}",
    lambda pi: (
        total(lambda w: skew_shift(w) * partial(S, w)) / 6
        + trace(lambda x, y: partial(log(pi), y) * partial(S, x) + partial(partial(S, x), y) / 2)
    ),
)
claim.define(
    "laplace.terms",
    "(77); (78); (80)",
    "The term B, with L and I at their limits by (60), (61) and (64)",
    defining(B(any_prior)),
    "proofs.ledger.ar.expansion:B",
)
claim(
    "laplace.parts",
    "(79); (80); Appendix F",
    "B splits into G and H, for any prior",
    eq(B(any_prior), G(any_prior) + Twin(1, -1) * H),
    UP_TO_2,
)

# A log-likelihood N·f with its maximum at 0, and a prior, neither of them symmetric.
w, step = sp.symbols("theta lambda")
x, y = sp.symbols("x y", real=True)
size = sp.Symbol("N", positive=True)
shape = define(
    "f",
    r"f\left(#1\right)",
    lambda t: -t * conjugate(t) + (t + conjugate(t)) ** 3 / 6 - (t * conjugate(t)) ** 2,
)
tilt = define(
    "log_pi", r"\log\pi\left(#1\right)", lambda t: I * (t - conjugate(t)) - t * conjugate(t)
)
along = define(
    "along",
    r"\tilde\lambda^\alpha\partial_\alpha #1",
    lambda f: step * D(f, w) + conjugate(step) * D(f, conjugate(w)),
)


def at_maximum(f: Expr) -> Expr:
    return At(f, Lambda(i, (w, 0)), 1)


root = sp.sqrt(size)
cubic = at_maximum(along(along(along(shape(w)))) / Twin(6, 3) + along(tilt(w)))
rest = size * shape(step / root) + tilt(step / root) - at_maximum(along(along(shape(w)))) / 2
claim(
    "laplace.taylor",
    "(72); (73)",
    "The term of order N^(−1/2) in the log-posterior is A",
    eq(Limit(root * rest, size, oo), cubic),
    Algebra(case="a quartic log-likelihood"),
)

moved = x + I * y


def posterior_mean(f: Expr, log_density: Expr) -> Expr:
    """(71), with λ̃ = x + iy."""
    plane = ((x, -oo, oo), (y, -oo, oo))
    return Integral(f * exp(log_density), *plane) / Integral(exp(log_density), *plane)


# Here J = 1, and the third derivatives of f are all 1, so L I/6 = 1 and ∂ log π I = −i.
quartic = size * shape(moved / root) + tilt(moved / root)
LARGE = [{size: 10**4}, {size: 10**6}]
claim(
    "laplace.moments",
    "(71); (74); (75); (76)",
    "The first two posterior moments, for the quartic log-likelihood",
    [
        le(Abs(root * posterior_mean(moved, quartic) - (1 - Twin(I, -I))), 100 / size),
        le(Abs(posterior_mean(Abs(moved) ** 2, quartic) - 1), 100 / size),
    ],
    Numeric(points=LARGE, nodes=128),
    note="The integral in (71) is printed without dθ.",
)

# At order 1 the log-likelihood is −N|ξ − ξ̂|²/(1 − |ξ̂|²) when the statistics equal their means.
near = xi[1] + moved / root
log_posterior = -(Abs(moved) ** 2) / (1 - Abs(xi[1]) ** 2) - kappa * log(1 - Abs(near) ** 2)
predictive = posterior_mean(1 / (2 * pi * Abs(1 - near * exp(-I * omega)) ** 2), log_posterior)
claim(
    "expansion.order-1",
    "(20); (70); (79)",
    "The predictive spectrum of AR(1) exceeds the plug-in by (G + H)/N, up to O(N⁻²)",
    le(Abs(size * (predictive - S) - G(prior(kappa)) - Twin(1, 0) * H), 100 / size),
    Numeric(
        4,
        sizes={p: [1]},
        points=[{size: 10**5, xi[1]: Rational(1, 2) + I / 4, kappa: k, omega: 1} for k in (0, -1)],
        nodes=128,
    ),
)
claim.cite(
    "expansion",
    "(20); (70); (74); (79)",
    "The expansion of the predictive spectrum, with its remainder in probability",
    "a limit theorem: no computation bounds the remainder of Laplace's method for all models",
    "laplace.taylor",
    "laplace.moments",
    "laplace.parts",
    "expansion.order-1",
    note="It assumes that the predictive spectrum exists, which for AR(p) needs κ < 1.",
)
