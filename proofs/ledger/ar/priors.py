"""The κ-priors, their mass, and when the predictive spectrum exists: Section V and Appendix G."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.ar.symbols import (
    SIGMA,
    UP_TO_2,
    UP_TO_3,
    S,
    autocovariance,
    bar,
    discriminant,
    i,
    j,
    kappa,
    new_chapter,
    p,
    phi,
    pi_J,
    prior,
    xi,
)
from beltrami.proofs.ledger.writing import ANY, Twin, defining, eq, le, lt
from beltrami.symbolic.language.notation import Det, Mean, define
from beltrami.symbolic.points.domains import Disc, Reals
from sympy import Abs, Expr, I, Integral, Limit, conjugate, exp, log, oo, pi

from beltrami import symbolic

a, b, z = sp.symbols("a b z")
u, cut = sp.symbols("u epsilon", positive=True)
claim = chapter = new_chapter({a: Disc(1), b: Disc(1), cut: Reals(0, 1)})
PROPER = {kappa: Reals(-oo, 1)}

claim(
    "kappa-prior",
    "(28)",
    "The κ-prior in the roots",
    eq(prior(kappa), phi ** Twin(-kappa, kappa) * discriminant),
    Algebra({p: range(1, 5)}),
    note="The last product is printed up to q, for p.",
)
claim(
    "kappa-prior.examples",
    "Section V; Section VII",
    "The known special cases: ψ of AR(2), and at order 1 the inverse of the Jeffreys prior",
    [
        eq(exp(symbolic.log_kappa_prior([a], -1)), exp(-symbolic.log_jeffreys([a]))),
        eq(
            exp(symbolic.log_kappa_prior([a, b], 0) - symbolic.log_jeffreys([a, b])),
            (1 - a * conjugate(b)) * (1 - b * conjugate(a)) * (1 - Abs(a) ** 2) * (1 - Abs(b) ** 2),
        ),
    ],
    ANY,
    note="ψ is the ratio of the prior with κ = 0 to the Jeffreys prior.",
)


def vanishing_at_edge(other: Expr) -> Expr:
    """1/(1 + π_J) of AR(2), as one root tends to 1."""
    return Limit(1 / (1 + exp(symbolic.log_jeffreys([1 - cut, other]))), cut, 0)


claim.error(
    "jeffreys-at-boundary",
    "Section III",
    "The Jeffreys prior diverges at the boundary",
    eq(vanishing_at_edge(1 - cut - cut**3), 0),
    eq(vanishing_at_edge(Twin(sp.S.Half, 1 - cut - cut**3)), 0),
    Algebra(case="AR(2), with the other root at 1/2"),
    note="It diverges where one root reaches the circle, but can tend to 0 where two meet there.",
)
claim(
    "disc-identity",
    "Appendix G",
    "Two roots are closer than |1 − ξᵢξ̄ⱼ|",
    [
        eq(Abs(1 - a * conjugate(b)) ** 2 - Abs(a - b) ** 2, (1 - Abs(a) ** 2) * (1 - Abs(b) ** 2)),
        lt(Abs(a - b) ** 2, Twin(1, 0) * Abs(1 - a * conjugate(b)) ** 2),
    ],
    ANY,
)
pair = Abs(xi[i] - xi[j]) ** 2
claim(
    "prior-regrouped",
    "Appendix G",
    "The prior, regrouped for the bound on its mass",
    eq(
        prior(kappa),
        sp.Product((1 - Abs(xi[i]) ** 2) ** -kappa, (i, 1, p))
        * sp.Product(
            (pair / Abs(1 - xi[i] * bar(j)) ** 2) ** kappa * pair ** (1 - Twin(kappa, 0)),
            (i, 1, j - 1),
            (j, 1, p),
        ),
    ),
    UP_TO_3,
)
claim(
    "mass.order-1",
    "Appendix G",
    "The mass of the κ-prior at order 1, with u = |ξ|²",
    eq(pi * Integral((1 - u) ** -kappa, (u, 0, 1)), pi / (Twin(1, 2) - kappa)),
    ANY,
    where=PROPER,
)


def mass(order: int, power: int) -> Expr:
    """The integral of the prior with κ = −power over the discs, in polar coordinates."""
    radii, angles = sp.symbols(f"r_:{order}", positive=True), sp.symbols(f"t_:{order}", real=True)
    roots = [r * exp(I * t) for r, t in zip(radii, angles, strict=True)]
    density = exp(symbolic.log_kappa_prior(roots, -power)) * sp.Mul(*radii)
    return Integral(density, *((t, -pi, pi) for t in angles), *((r, 0, 1) for r in radii))


claim(
    "mass",
    "Appendix G",
    "The mass of the κ-prior is (π/(1 − κ))ᵖ, within the paper's bound",
    [eq(mass(3, 0), pi**3), eq(mass(2, 1), (pi / 2) ** 2), eq(mass(2, 0), pi ** Twin(2, 1))],
    Algebra(case="κ = 0 at p = 2, 3 and κ = −1 at p = 2"),
    ours=True,
)
claim(
    "improper",
    "Appendix G; Section V",
    "The Jeffreys prior is improper: its mass on |ξ|² < 1 − ε grows without bound",
    eq(pi * Integral(1 / u, (u, cut, 1)), pi * log(1 / cut)),
    Algebra(case="p = 1, with u = 1 − |ξ|²"),
    note="Larger κ only adds mass. The sectors Vᵢ are printed with N for p.",
)
claim(
    "posterior",
    "(81); Appendix G",
    "The determinant of the likelihood lowers κ by 1",
    eq(prior(kappa) / Det(SIGMA, p), prior(kappa - Twin(1, -1))),
    UP_TO_2,
)
claim(
    "posterior.bounded",
    "Appendix G",
    "The likelihood is at most φ/πᴺ, so the posterior is proper for κ < 2",
    le(
        symbolic.log_likelihood([a, b], [z, 1, I]), symbolic.log_phi([a, b]) - Twin(3, 30) * log(pi)
    ),
    Numeric(count=20),
)

# One observation z = 0 at order 1. The posterior is then a function of u = 1 − |ξ|² alone, so the
# predictive spectrum is flat, and S may be replaced by its mean 1/(2πu) over the angle of ξ.
posterior = define(
    "posterior",
    r"\pi^{(#2)}\left(#1 \mid z\right)",
    lambda x, kappa, low: x ** (1 - kappa) / Integral(u ** (1 - kappa), (u, low, 1)),
)
predictive = define(
    "predictive",
    r"\hat S^{(#1)}_{u > #2}",
    lambda kappa, low: Integral(posterior(u, kappa, low) / (2 * pi * u), (u, low, 1)),
)
claim.define(
    "bayes-rule",
    "(5)",
    "The posterior, here for p = N = 1 and z = 0, in u = 1 − |ξ|² > ε",
    defining(posterior(u, kappa, cut)),
    "numeric.ar.prediction.fitted:ARFit.draws",
)
claim.define(
    "predictive-spectrum",
    "(4)",
    "The predictive spectrum, here for p = N = 1 and z = 0",
    defining(predictive(kappa, cut)),
    "numeric.ar.prediction.fitted:ARFit.spectrum",
)
claim(
    "existence.printed",
    "Section V; Appendix G",
    "The predictive spectrum is finite for κ < 2, as printed; here its inverse at κ = 1",
    lt(0, Limit(1 / predictive(1, cut), cut, 0)),
    ANY,
    correction="existence",
    note="κ < 2 makes the posterior proper, but S is unbounded, and its mean is finite only for "
    "κ < 1. Under the Jeffreys prior it grows as log(1/ε) with the truncation |ξ|² < 1 − ε.",
)
claim(
    "existence",
    "Section V; Appendix G",
    "The predictive spectrum is finite for κ < 1",
    eq(predictive(kappa, 0), (2 - kappa) / (2 * pi * (Twin(1, 3) - kappa))),
    Algebra(case="p = N = 1 and z = 0"),
    where=PROPER,
)
claim(
    "existence.bound",
    "Appendix G",
    "The variance is at most 1/φ, so for κ < 1 the predictive variance is finite at any order",
    le(autocovariance(0), Twin(1, sp.S.Half) / phi),
    Numeric(8, sizes={p: (1, 2, 3)}, nodes=1000),
    ours=True,
)
claim(
    "spectrum-variance",
    "Appendix G",
    "At κ = −1 the mean square of S against the posterior has the weight 1/φ, so it is infinite",
    eq(4 * pi**2 * Mean(S**2) * phi * prior(-1), (1 + Twin(1, -1) * Abs(xi[1]) ** 2) * pi_J),
    Algebra({p: [1]}),
    ours=True,
)
