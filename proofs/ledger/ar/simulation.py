"""The risk (2) by simulation: the paper's limits, its Figures 2 to 4, and more of their kind."""

from functools import cache
from typing import Any

import sympy as sp
from beltrami.proofs.claims.plans import Numeric
from beltrami.proofs.ledger.ar.symbols import new_chapter
from beltrami.proofs.ledger.writing import Twin, eq, lt
from beltrami.symbolic.language.notation import computed
from sympy import I, Rational

from beltrami import numeric, symbolic

claim = chapter = new_chapter()
size = sp.Symbol("N", positive=True)
ESTIMATORS = -1, 0, "plug-in", (1, 0.99), (1, 0.9999)


@cache
def _risks(length: float, *roots: complex) -> Any:
    return numeric.simulate_risk(roots, int(length), ESTIMATORS, replications=1)


def _gain(name: str, tex: str, over: Any, order: int = 1) -> Any:
    """N² times what κ = −1 gains over an estimator, as a function of N and the roots."""
    roots = ", ".join(f"#{k + 2}" for k in range(order))
    template = rf"N^2\left[R({tex}) - R(\hat S^{{(-1)}})\right]_{{\xi = {roots}}}"
    return computed(name, template, lambda *x: _risks(*x).gain(-1, over), simulated=True)


def _at(length: int) -> Numeric:
    return Numeric(0.5, points=[{size: length}], nodes=1)


PLUG_IN, FLAT, JEFFREYS = r"S_{\hat\xi}", r"\hat S^{(0)}", r"\hat S_J^{|\xi| < %s}"
plug_in = computed(
    "R_plug_in",
    rf"R({PLUG_IN} \mid \xi = #2)",
    lambda *x: _risks(*x).risk("plug-in"),
    simulated=True,
)
over_plug_in, over_flat = _gain("Z_plug_in", PLUG_IN, "plug-in"), _gain("Z_flat", FLAT, 0)
cut_at_2, cut_at_4 = (
    _gain(f"Z_cut_{n}", JEFFREYS % x[1], x) for n, x in zip((2, 4), ESTIMATORS[3:], strict=True)
)
root, sharp = Rational(1, 4), Rational(9, 10)

claim.define(
    "risk",
    "(2)",
    "The risk is the mean divergence from the true spectrum",
    [],
    "numeric:simulate_risk",
)
claim(
    "plug-in-risk.simulated",
    "(69)",
    "The risk of the plug-in is 1/N for AR(1)",
    eq(size * plug_in(size, root), Twin(1, 2)),
    _at(1000),
)
claim(
    "plug-in-gain.simulated",
    "(33)",
    "The prior with κ = −1 gains 1/(2N²) over the plug-in for AR(1)",
    eq(over_plug_in(size, root), Twin(sp.S.Half, 1)),
    _at(1000),
)
claim(
    "main-theorem.simulated",
    "Theorem IV.1",
    "The prior with κ = −1 gains (2 − n)/N² over κ = 0 for AR(1), which needs no truncation",
    eq(over_flat(size, root), Twin(2, 4) - root**2 / (1 - root**2)),
    _at(1000),
)
claim(
    "flat-prior.simulated",
    "Section VII",
    "Neither of κ = −1 and κ = 0 dominates the other: the flat prior wins near the circle",
    [lt(0, over_flat(size, root)), lt(Twin(1, -1) * over_flat(size, sharp), 0)],
    _at(30),
    ours=True,
)
claim(
    "truncation.simulated",
    "Section VII",
    "At N = 30 and ξ = 0.9, the truncation decides whether κ = −1 beats the Jeffreys prior",
    [lt(cut_at_2(size, sharp), 0), lt(0, Twin(1, -1) * cut_at_4(size, sharp))],
    _at(30),
    ours=True,
)
for roots in ([sp.S.Half, -3 * I / 10], [sp.S.Half, -3 * I / 10, -Rational(2, 5)]):
    p = len(roots)
    claim(
        f"limits.order-{p}.simulated",
        "(8); (33); Theorem IV.1",
        f"At order {p}, the gains over the truncated Jeffreys prior, κ = 0 and the plug-in",
        [
            eq(
                _gain("Z_cut", JEFFREYS % 0.99, (1, 0.99), p)(size, *roots),
                2 * p * (p + Twin(1, 0)),
            ),
            eq(
                _gain("Z_flat", FLAT, 0, p)(size, *roots),
                2 * p * (p + 1) - symbolic.risk_gain(roots, 0),
            ),
            lt(0, _gain("Z_plug_in", PLUG_IN, "plug-in", p)(size, *roots)),
        ],
        _at(2000),
        ours=True,
    )
