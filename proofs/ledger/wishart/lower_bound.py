"""The lemmas of the lower bound, for m = 2: Sections 7.2 to 7.5."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.wishart.polar import boost, distance, v1
from beltrami.proofs.ledger.wishart.symbols import (
    HALF,
    W_POLAR,
    N,
    abs2,
    det,
    mass,
    new_chapter,
    over_polar,
    t,
    u1,
    u2,
    w_hat,
)
from beltrami.proofs.ledger.writing import ANY, Twin, eq, le, lt
from beltrami.symbolic.points.domains import Reals
from sympy import Expr, I, Integral, Limit, Rational, cosh, exp, log, oo, pi, sinh

delta, b, x, beta, smooth, m0, n, epsilon = sp.symbols(
    "delta b x beta varphi m_0 n epsilon", positive=True
)
zeta, xi, big = sp.symbols("zeta xi lambda", positive=True)
claim = chapter = new_chapter(
    {delta: Reals(1, oo), b: Reals(1, oo), xi: Reals(0, 1), n: Reals(1, oo)}
)
GAUSSIAN = Algebra(case="ψ₂ = exp(−u₂²); the factor ψ₁ is common to both sides")

# With x = 1/cosh u₁. The density p_b is Laplace's, for which c_b = b/2.
radial_mass = 4 * pi * Integral(x ** (b - 2), (x, 0, 1))
claim.error(
    "base-density",
    "Section 7.2",
    "The constant that makes f⁰ a density",
    eq(b / 2 * (b - 1) / (2 * pi) * radial_mass, 1),
    eq((b - 1) / (Twin(4, 2) * pi) * radial_mass, 1),
    ANY,
    note="p_b is already a density, so C_b = (b − 1)/4π. The printed constant gives the mass 2c_b. "
    "The rate is not affected.",
)
y = exp(u2) * boost(u1)
claim(
    "scaling",
    "Section 7.2",
    "The scaling multiplies u₂ by δ",
    eq((det(y) ** ((delta - 1) / 2) * y)[0, 0], exp(Twin(delta, 1) * u2 + u1)),
    ANY,
    note="The next display is printed with ψ on the left, for ψ^δ.",
)


def along(f: Expr) -> Expr:
    return Integral(f, (u2, -oo, oo))


psi, scaled = exp(-(u2**2)), exp(-((delta * u2) ** 2))
claim.error(
    "scaled-norm",
    "Lemma 7.3",
    "The norm of the scaled function",
    eq(sp.sqrt(along(scaled**2)), sp.sqrt(along(psi**2)) / delta),
    eq(sp.sqrt(along(scaled**2)), sp.sqrt(along(psi**2)) / delta ** Twin(HALF, 2)),
    GAUSSIAN,
    note="The power is −1/2, as Section 4 has it. The rest of the proof uses the right one.",
)
claim(
    "scaled-transform",
    "Lemma 7.3",
    "The Laplace transform of the scaled function",
    eq(along(scaled * exp(-I * beta * u2)), along(psi * exp(-I * beta * u2 / delta)) / delta),
    GAUSSIAN,
)
claim(
    "separation",
    "Section 4",
    "The two densities are δ^(−2φ) apart",
    eq(
        along((delta ** (HALF - smooth) * scaled) ** 2),
        delta ** (-Twin(2, 1) * smooth) * along(psi**2),
    ),
    GAUSSIAN,
)
eigenvalue = (t[0] ** 2 + beta**2 + HALF / 2) / 2
claim(
    "scaled-smoothness",
    "Lemma 7.4",
    "Scaling multiplies the eigenvalue by at most δ²",
    le(eigenvalue.subs(beta, delta * beta), delta ** Twin(2, 1) * eigenvalue),
    ANY,
    depends=["polar.eigenvalue"],
)


def energy(height: Expr, df: Expr) -> Expr:
    """|ŵ|² at Im s₁ = height and Im(s₁ + 2s₂) = β."""
    return abs2(w_hat([I * height - HALF, HALF / 2 + I * (beta - height) / 2], df))


# The same at Im s₁ = 0 and N = 5/2, up to its value at β = 0.
decay = (pi * beta / 2 / sinh(pi * beta / 2)) ** 2
FIVE_HALVES = Rational(5, 2)
claim(
    "transform-decay.size-2",
    "Lemma 7.5",
    "For N = 5/2, |ŵ|² is greatest at Im s₁ = 0, where it falls as β²exp(−πβ)",
    [
        le(energy(t[0], FIVE_HALVES), energy(sp.S.Zero, FIVE_HALVES)),
        eq(energy(sp.S.Zero, FIVE_HALVES), decay * energy(sp.S.Zero, FIVE_HALVES).subs(beta, 0)),
    ],
    Numeric(),
)
# By (P2) the transform of ψ^δ lies in δ < β < 2δ, so ‖ψ^δ * w‖² lies between decay/δ at the two.
least, most = (decay.subs(beta, k * delta) / delta for k in (2, 1))
claim.error(
    "smoothed-norm",
    "Lemma 7.5",
    "The decay of the smoothed perturbation",
    lt(0, Limit(delta * exp(-3 * pi * delta) / least, delta, oo)),
    eq(
        Limit(most / (delta ** (2 * FIVE_HALVES - 4) * exp(-pi * delta)), delta, oo), Twin(pi**2, 1)
    ),
    Algebra(case="N = 5/2"),
    depends=["transform-decay.size-2"],
    note="The bound is C δ^(2N−4) exp(−πδ), and the printed one is below the least possible value. "
    "So 3π must be π in Proposition 7.2, which only changes its constants.",
)
tail = over_polar(W_POLAR, HALF, (0, 2))
inner = 4 * pi * Integral(exp((N - 1) * u2 - exp(u2) * cosh(HALF)), (u2, 0, 2))
claim.error(
    "tail-mass",
    "Lemma 7.6",
    "The Wishart mass of a strip",
    eq(tail, inner),
    eq(tail, inner / mass(2)),
    Numeric(8, points=[{N: 3}, {N: 5}], nodes=200),
    note="The constant of (3) is missing. Only orders of size are used later.",
)
claim(
    "lower-tail.step",
    "Lemma 7.7",
    "cosh R ≤ exp(u₁ + v₁), which bounds f⁰ from below inside the convolution",
    le(distance, exp(u1 + Twin(v1, -v1))),
    Numeric(count=30),
    depends=["polar.distance"],
)
claim(
    "upper-tail.step",
    "(34)",
    "Inside the convolution, ψ₁(R) is at most a multiple of cosh^(−m₀)(u₁ − v₁)",
    le(distance**-m0, cosh(u1 - Twin(v1, -v1)) ** -m0),
    Numeric(count=30),
    depends=["polar.distance"],
)
claim(
    "tail.negative",
    "Lemma 7.8",
    "The exponent on the side v₂ < 0",
    eq(exp(u2) * cosh(u2 + zeta), (exp(zeta) * exp(2 * u2) + Twin(1, -1) * exp(-zeta)) / 2),
    ANY,
)
positive = (exp(zeta) + exp(2 * u2 - zeta)) / 2
claim.error(
    "tail.positive",
    "Lemma 7.8",
    "The exponent on the side v₂ ≥ 0",
    eq(exp(u2 / 2) * cosh(zeta - u2), positive),
    eq(exp(u2) * cosh(zeta - u2), positive),
    ANY,
    note="The factor is exp(u₂), as in the integral that follows.",
)
# ∫ t exp(−t) dt over t > λ, for N = 3.
far = Integral((big + x) * exp(-big - x), (x, 0, oo))
claim.error(
    "tail.far",
    "Lemma 7.8",
    "The order of I₁⁺",
    lt(0, Limit(exp(-big) / far, big, oo)),
    eq(Limit(big * exp(-big) / far, big, oo), 1),
    Algebra(case="N = 3"),
    note="It is of order λ^(N−2) exp(−λ). That is still far below the λ^(−(N−1)/2) that is needed.",
)
# With t = exp(u₂), I₂⁺ = exp(−λ/2) ∫ t^(N−2) exp(−t²/2λ) dt over 1 < t < λ. For N = 3:
near = exp(-big / 2) * big * (exp(-1 / (2 * big)) - exp(-big / 2))
claim(
    "tail.near.value",
    "Lemma 7.8",
    "The value of I₂⁺ for N = 3",
    eq(Integral(exp(2 * u2 - exp(u2) * cosh(log(big) - u2)), (u2, 0, log(big))), near),
    Numeric(points=[{big: 2}, {big: 10}]),
)
claim.error(
    "tail.near",
    "Lemma 7.8",
    "The order of I₂⁺",
    lt(0, Limit(exp(-big) / near, big, oo)),
    eq(Limit(big * exp(-big / 2) / near, big, oo), 1),
    Algebra(case="N = 3"),
    depends=["tail.near.value"],
    note="It is of order exp(−λ/2) times a power of λ, which is still small enough.",
)
claim.error(
    "tail.cosh",
    "Lemma 7.8",
    "The bound on a power of cosh",
    le((exp(xi * v1) / 2) ** -m0, 2**-m0 * exp(-(N - 1) * (1 - xi) * v1 / 2)),
    le((exp(xi * v1) / 2) ** -m0, 2**m0 * exp(-(N - 1) * (1 - xi) * v1 / 2)),
    Numeric(points=[{m0: 2, xi: HALF, v1: 1, N: 3}, {m0: 9, xi: HALF / 2, v1: 7, N: 5}]),
    assume=[lt((N - 1) * (1 - xi) / 2, m0 * xi)],
    note="The constant is 2^m₀. Only its being constant is used.",
)
claim.cite(
    "tails",
    "Lemma 7.7; Lemma 7.8; (34)",
    "The tail bounds, with their unspecified constants",
    "asymptotic bounds that hold for constants that are not given",
    *("lower-tail.step", "upper-tail.step", "tail-mass", "tail.negative", "tail.positive"),
    *("tail.far", "tail.near", "tail.cosh"),
)
claim.error(
    "choice-of-delta",
    "Section 7.5",
    "The choice of δ that makes exp(−εδ) equal to 1/n",
    eq(exp(-epsilon * (epsilon / log(n))), 1 / n),
    eq(exp(-epsilon * (log(n) / epsilon)), n ** Twin(-1, 1)),
    ANY,
    note="δ = (log n)/ε, as Section 4 announces. The printed δ tends to 0.",
)
claim.cite(
    "perturbation",
    "Section 7.2",
    "No function but 0 meets both (P2) and (P4)",
    "an argument about all functions: by (P4) the transform of ψ₂ is analytic in a strip, and by "
    "(P2) it vanishes on an interval",
    ours=True,
)
claim.cite(
    "lower-bound",
    "Theorem 4.1; (19); (21); Proposition 7.2",
    "The lower bound on the risk of any estimator",
    "a limit theorem over all estimators; its proof has a gap, though the theorem may stand",
    *(
        "perturbation",
        "separation",
        "scaled-smoothness",
        "smoothed-norm",
        "tails",
        "choice-of-delta",
    ),
    gap=True,
    note="Proposition 7.2 needs a perturbation that is both band-limited, by (P2), and "
    "exponentially decaying, by (P4). There is none but 0. We know of no repair, "
    "and of no counterexample.",
)
