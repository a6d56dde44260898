"""From the expansion (82) of the risk to the Main Theorem: Section IV and Appendix H."""

import sympy as sp
from beltrami.proofs.claims.plans import Algebra, Numeric
from beltrami.proofs.ledger.ar import calculus, eigenfunction
from beltrami.proofs.ledger.ar.symbols import (
    FULL,
    UP_TO_2,
    T_trace,
    exponential_up,
    kappa,
    kappa1,
    kappa2,
    laplacian,
    n_xi,
    new_chapter,
    p,
    partial,
    phi,
    total,
    trace,
    xi,
)
from beltrami.proofs.ledger.writing import ANY, Twin, eq, lt
from beltrami.proofs.provers.proof import Proof
from beltrami.symbolic.language.notation import arbitrary, define
from beltrami.symbolic.models.geometry import Kahler
from beltrami.symbolic.points.domains import Reals
from sympy import Abs, Expr, Limit, conjugate, exp, log, oo

claim = chapter = new_chapter()
ratio = arbitrary("ratio", r"(\pi/\pi_J)")()

drift = define(
    "drift",
    r"g^{#1\beta}\left(\partial_\beta\log #2 + T_\beta\right)",
    lambda x, f: total(lambda y: FULL.inverse(x, y) * (partial(log(f), y) + T_trace(y))),
)
# N² times the part of (82) that depends on the prior, as a function of π/π_J.
risk = define(
    "risk",
    r"N^2 R\left(#1\right)",
    lambda f: (
        trace(
            lambda x, y: (
                (partial(log(f), x) + T_trace(x) / 2) * (partial(log(f), y) + T_trace(y) / 2)
            )
        )
        / 2
        + total(lambda x: partial(drift(x, f), x))
        + total(lambda x, y: exponential_up(x, y, x) * drift(y, f))
    ),
)


def gain(f: Expr, geometry: Kahler | None = None) -> Expr:
    """The last line of Proposition H.2, for π/π_J = f²."""
    return -2 * (geometry.laplacian if geometry else laplacian)(f) / f


claim(
    "risk-difference",
    "(82); Proposition H.2",
    "The difference of (82) between the Jeffreys prior and any other",
    eq(risk(1) - risk(ratio), Twin(1, 2) * gain(sp.sqrt(ratio))),
    UP_TO_2,
)


def first_line(f: Expr, factor: Expr) -> Expr:
    return factor * FULL.gradient_norm(log(f)) - laplacian(f) / f


claim.error(
    "risk-difference.first-line",
    "Proposition H.2",
    "The first line of Proposition H.2",
    eq(first_line(phi**2, sp.S.One), gain(phi)),
    eq(first_line(phi ** (2 * kappa), Twin(sp.S.Half, 2)), gain(phi**kappa)),
    UP_TO_2,
    note="The gradient term needs a factor 1/2. The last line, which the theorem uses, is right.",
)

ANYWHERE, f = calculus.HERMITIAN, calculus.f
curvature, slope = ANYWHERE.laplacian(f) / f, ANYWHERE.gradient_norm(log(f))
claim(
    "risk-difference.two-priors",
    "Proposition H.3; Theorem IV.1",
    "The N⁻² term between two κ-priors, for any metric and any positive function",
    eq(
        gain(f ** ((1 - kappa2) / 2), ANYWHERE) - gain(f ** ((1 - kappa1) / 2), ANYWHERE),
        -(kappa1 - kappa2) * curvature
        + (kappa1 - kappa2) * (kappa1 + Twin(1, -1) * kappa2) * slope,
    ),
    Algebra({p: (1, 2)}, Proof(p, nonzero=[f])),
)
half = (1 - kappa) / 2
claim.error(
    "risk-difference.proof",
    "Proposition H.3",
    "The first display in the proof of Proposition H.3",
    eq(gain(phi**half), (1 - kappa) * laplacian(phi) / phi + (kappa**2 - 1) * n_xi),
    eq(gain(phi**half), -(1 - kappa) * laplacian(phi) / phi + (1 - kappa**2) * n_xi),
    UP_TO_2,
    note="Both signs are reversed. The proposition itself is right.",
)
r1, r2, jeffreys = sp.symbols("R_1 R_2 R_J", positive=True)
claim.error(
    "risk-difference.telescope",
    "Proposition H.3",
    "The second display in the proof of Proposition H.3",
    eq(r1 - r2, -(jeffreys - r1) - (jeffreys - r2)),
    eq(r1 - r2, -(jeffreys - r1) + (jeffreys - r2)),
    ANY,
    note="The second term is added, and not subtracted.",
)
claim(
    "constant-gain",
    "(8); Section IV",
    "At κ = −1 the N⁻² term is the constant 2p(p + 1)",
    eq(gain(phi), 2 * p * (p + Twin(1, 0))),
    Algebra(
        {p: (1, 2)},
        Proof(
            p,
            conclusion=[[("eigenfunction", lambda h: -2 * h() / phi)]],
            given={"eigenfunction": (eigenfunction.eigenfunction, 0)},
            nonzero=[phi],
        ),
    ),
)
DOMINANT = {kappa: Reals(-1, 1)}
claim(
    "dominance",
    "Corollary IV.1",
    "The N⁻² term is positive for −1 < κ < 1",
    lt(0, (1 - kappa) * p * (p + 1) + (1 - kappa**2) * n_xi),
    Numeric(sizes={p: (1, 2, 3, 4)}),
    where=DOMINANT,
)
limit = 2 * (1 - kappa) + (1 - kappa**2) * Abs(xi[1]) ** 2 / (1 - Abs(xi[1]) ** 2)
claim(
    "order-1-limit",
    "(39); Section VII",
    "The limit Q at order 1, and its sign",
    [lt(0, limit), eq(gain(phi**half), limit)],
    Algebra({p: [1]}),
    where=DOMINANT,
)

# A complex normal mean under a normal prior of variance τ, where the risk has a closed form.
mean, (size, tau) = sp.Symbol("theta"), sp.symbols("N tau", positive=True)


def normal_risk(precision: Expr) -> Expr:
    variance = 1 / (size + precision)
    error = variance**2 * (size + precision**2 * mean * conjugate(mean))
    return log(1 + variance) + (1 + error) / (1 + variance) - 1


claim(
    "iid.risk-difference",
    "Section VI; Proposition H.2",
    "For i.i.d. data, the exact risk difference has the N⁻² term of Proposition H.2",
    eq(
        Limit(size**2 * (normal_risk(sp.S.Zero) - normal_risk(1 / tau)), size, oo),
        gain(exp(-mean * conjugate(mean) / (Twin(2, 1) * tau)), Kahler.of([mean], [[1]])),
    ),
    Algebra(case="a complex normal mean with a normal prior"),
)

ASYMPTOTIC = "a limit theorem: no computation bounds its remainder"
claim.cite(
    "plug-in-risk",
    "(69)",
    "The risk of the plug-in is p/N + O(N⁻²)",
    ASYMPTOTIC,
    "divergence.expansion",
    "inverse-metric",
    "plug-in-risk.simulated",
)
claim.cite(
    "plug-in-gain",
    "(33); Proposition I.2",
    "A prior with G = 0 gains ‖H‖²/(2N²) over the plug-in",
    "an imported limit theorem",
    "orthogonal-part.value",
    "parallel-shift",
    "plug-in-gain.simulated",
)
claim.cite(
    "risk-expansion",
    "(82); Proposition H.1",
    "The risk of a predictive spectrum, up to O(N^(−5/2))",
    ASYMPTOTIC,
    "expansion",
    "iid.risk-difference",
    note="Whether the last T_β has a factor 1/2 only changes C.",
)
claim.cite(
    "main-theorem",
    "Theorem IV.1; Corollary IV.1; (8); (39); Proposition H.2; Proposition H.3",
    "The Main Theorem, with its remainder",
    ASYMPTOTIC,
    "risk-expansion",
    "risk-difference",
    "risk-difference.two-priors",
    "risk-gain",
    "main-theorem.simulated",
    note="The theorem assumes that both predictive spectra exist. For AR(p) that of the Jeffreys "
    "prior does not, so (8), (39) and the corollary need that prior truncated. The comparison "
    "of two priors with κ < 1 is not affected.",
)
claim.cite(
    "figures",
    "Section VII",
    "The intervals of dominance in Figures 2 to 4",
    "they compare with the Jeffreys prior, so they depend on a truncation that is not stated",
    "order-1-limit",
    "truncation.simulated",
)
