"""Integrals by differentiating a parameter.

Let f(x, a) go to 0 at one end of the range of a, and let ∂f/∂a keep its sign. By Tonelli's theorem,
∫f dx is then the integral over a of ∫∂f/∂a dx, from that end. So it equals a smooth R(a) which goes
to 0 there too, if the field finds ∫∂f/∂a dx = ∂R/∂a.
"""

from __future__ import annotations

from beltrami.proofs.provers.analysis import laws
from beltrami.proofs.provers.analysis.boxes import Box, at
from beltrami.proofs.provers.analysis.inequalities import Goal, Prover
from beltrami.proofs.provers.analysis.limits import Approach
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ZERO, Node, Relation, Symbol
from beltrami.symbolic.points.domains import is_below

X = Symbol("x", "real", (), 8)


def proves(relation: Relation, box: Box, prover: Prover) -> bool:
    return any(
        _proves(e, other, box, prover)
        for e, other in (relation.parts, relation.parts[::-1])
        if isinstance(e, tree.Integral) and not e.low.free | e.high.free and is_below(e.low, e.high)
    )


def _proves(e: tree.Integral, closed: Node, box: Box, prover: Prover) -> bool:
    calculus, f, wide = prover.calculus, at(e.body, e.variable, X), box.narrowed(X, e.low, e.high)
    is_real = all(tree.infinite(end) or calculus.is_smooth(end, box) for end in (e.low, e.high))
    if not (is_real and calculus.is_smooth(f, wide) and calculus.is_smooth(closed, box)):
        return False

    def starts_at_zero(a: Node, side: int) -> bool:
        limits = (
            (own, Approach(calculus, own, a, side).limit(g))
            for own, g in ((wide, f), (box, closed))
        )
        return all(limit is not None and own.same(limit, ZERO) for own, limit in limits)

    for a in box.around(f).where:
        if not (starts_at_zero(a, 1) or starts_at_zero(a, -1)):
            continue
        slope = calculus.slope(f, a, wide)
        if slope is None or not any(prover.shows(Goal(g, wide, False, 2)) for g in (slope, -slope)):
            continue
        inner = tree.Integral(tree.Lambda((X,), slope), e.low, e.high)
        if (
            laws.proof(Setting(box.where), Relation("==", inner, tree.Derivative(closed, a)))
            is not None
        ):
            return True
    return False
