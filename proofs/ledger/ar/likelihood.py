"""The exact likelihood and Whittle's approximation: Appendix B."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.ar.symbols import SIGMA, N, new_chapter, p, s, t, xi
from beltrami.proofs.ledger.writing import Twin, eq
from beltrami.symbolic.language.notation import Det, InverseAt, When, define
from beltrami.symbolic.points.domains import Disc
from sympy import Abs, Expr, I, Lambda, Limit, Rational, Sum, conjugate, exp, log, oo, pi

from beltrami import symbolic

z, (a, b) = sp.IndexedBase("z"), sp.symbols("a b")
n, h = sp.symbols("n h", integer=True, positive=True)
claim = chapter = new_chapter({z: Disc(), a: Disc(1), b: Disc(1)})
chapter.indices |= {s: N, t: N}


def gaussian(length: Expr | int) -> Expr:
    """(56)."""
    form = conjugate(z[s]) * InverseAt(SIGMA, length, s, t) * z[t]
    return -length * log(pi) - log(Det(SIGMA, length)) - Sum(form, (t, 1, length), (s, 1, length))


def by_statistics(order: int, length: int) -> Expr:
    """The likelihood through the statistics Dⱼₖ, in which the data enter once."""
    roots = [xi[k + 1] for k in range(order)]
    coefficients = [1, *symbolic.coefficients_from_roots(roots)]
    form = sum(
        conjugate(u) * v * Sum(z[n + j] * conjugate(z[n + k]), (n, 1, length - j - k))
        for j, u in enumerate(coefficients)
        for k, v in enumerate(coefficients)
    )
    return -length * log(pi) + symbolic.log_phi(roots) - Twin(1, -1) * form


claim.define(
    "likelihood",
    "(56)",
    "The log-likelihood",
    eq(sp.Symbol("l"), gaussian(N)),
    "symbolic:log_likelihood",
)
for order, lengths in ((1, (1, 3)), (2, (2, 3))):
    roots = [xi[k + 1] for k in range(order)]
    claim(
        f"likelihood.order-{order}",
        "(56)",
        "The likelihood is a sum of squares",
        [
            eq(gaussian(k), symbolic.log_likelihood(roots, [z[j + 1] for j in range(k)]))
            for k in lengths
        ],
        Algebra({p: [order]}, case=f"N = {lengths[0]}, {lengths[1]}"),
        ours=True,
    )
claim(
    "likelihood.statistics",
    "(56)",
    "For N ≥ 2p the data enter the likelihood through (p + 1)² sums",
    eq(gaussian(4), by_statistics(2, 4)),
    Algebra({p: [2]}, case="N = 4"),
    ours=True,
)

fourier = define("U", "U_{#1#2}", lambda s, t: exp(2 * pi * I * s * t / N) / sp.sqrt(N))
shift = define(
    "W", "W_{#1#2}", lambda s, t: sp.KroneckerDelta(t, s + 1) + sp.KroneckerDelta(t + N, s + 1)
)
# Λ of AR(1), at the n-th root of unity.
symbol = define("Lambda", r"\Lambda_{#1}", lambda n: 1 / Abs(1 - a * exp(-2 * pi * I * n / N)) ** 2)
claim(
    "circulant",
    "Appendix B",
    "The Fourier matrix is unitary and diagonalises the shift",
    [
        eq(Sum(fourier(s, n) * conjugate(fourier(t, n)), (n, 1, N)) - sp.KroneckerDelta(s, t), 0),
        eq(
            Sum(shift(s, n) * fourier(n, t), (n, 1, N)),
            fourier(s, t) * exp(Twin(2, -2) * pi * I * t / N),
        ),
    ],
    Numeric(sizes={N: (2, 3, 5)}),
)


def wrapped(root: Expr, lag: Expr, length: Expr) -> Expr:
    """Σₖ γ(lag + kN) for AR(1), with 0 ≤ lag < N."""
    back = conjugate(root)
    terms = root**lag / (1 - root**length) + back ** (length - lag) / (1 - back**length)
    return terms / (1 - root * back)


claim(
    "circulant.entries",
    "(55)",
    "The entries of Λ(W) are the autocovariances wrapped round, for AR(1)",
    eq(
        Sum(fourier(s, n) * symbol(n) * conjugate(fourier(1, n)), (n, 1, N)),
        wrapped(Twin(a, conjugate(a)), s - 1, N),
    ),
    Numeric(sizes={N: (1, 3, 4)}, count=3),
)
half = Rational(1, 2)
claim.error(
    "circulant.approximation",
    "(55)",
    "The entries of Λ(W) approach those of Σ",
    eq(Limit(wrapped(half, n - 1, n) - half ** (n - 1) * 4 / 3, n, oo), 0),
    eq(Limit(wrapped(half, Twin(2, n - 1), n) - half**2 * 4 / 3, n, oo), 0),
    Algebra(case="AR(1) with ξ = 1/2, at lag 2"),
    note="That holds for fixed s − t. In the corners Λ(W) has γ(∓1), where Σ is nearly 0. "
    "These entries are few, so (57) is not affected.",
)

periodogram = Abs(Sum(conjugate(fourier(h, n)) * z[h], (h, 1, N))) ** 2 / (2 * pi)
spectrum = symbol(n) / (2 * pi)
whittle = -N * log(2 * pi**2) - Sum(log(spectrum) + periodogram / spectrum, (n, 1, N))
circular = Sum(Abs(z[h] - a * When(h > 1, z[h - 1], z[N])) ** 2, (h, 1, N))
claim(
    "whittle",
    "(57)",
    "Whittle's likelihood is that of the process on a circle, for AR(1), with C = −log 2π²",
    eq(whittle, -N * log(pi) + Twin(1, -1) * log(Abs(1 - a**N) ** 2) - circular),
    Numeric(sizes={N: (1, 2, 3, 5)}, count=3),
)
claim(
    "whittle.error",
    "(57)",
    "Whittle's quadratic form differs from the exact one at the two ends only",
    eq(
        Sum(conjugate(z[s]) * InverseAt(SIGMA, N, s, t) * z[t], (t, 1, N), (s, 1, N)),
        circular.subs(a, xi[1])
        + (1 - Abs(xi[1]) ** 2) * Abs(z[1]) ** 2
        - Twin(1, 0) * Abs(z[1] - xi[1] * z[N]) ** 2,
    ),
    Algebra({p: [1], N: range(1, 6)}),
    ours=True,
)


def covariance(root: Expr) -> Expr:
    entry = When(s >= t, root ** (s - t), conjugate(root) ** (t - s))
    return Lambda((s, t), entry / (1 - Abs(root) ** 2))


def divergence(length: Expr) -> Expr:
    """Of two normal laws."""
    ratio = Sum(
        InverseAt(covariance(b), length, s, t) * covariance(a)(t, s), (s, 1, length), (t, 1, length)
    )
    return ratio - length - log(Det(covariance(a), length) / Det(covariance(b), length))


claim(
    "divergence.rate",
    "Appendix B",
    "Each further observation adds the divergence of the spectra to that of the laws",
    eq(divergence(N + 1) - divergence(N), symbolic.kl_divergence([a], [b])),
    Algebra({N: range(1, 5)}, case="AR(1)"),
)
