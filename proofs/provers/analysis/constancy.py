"""A smooth function is 0 on a box if its slope in one variable is, and it is 0 on one section."""

from __future__ import annotations

from contextlib import suppress

from beltrami.proofs.provers.analysis import laws
from beltrami.proofs.provers.analysis.boxes import Box, at
from beltrami.proofs.provers.analysis.limits import Approach
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ZERO, Node, Relation, number

from beltrami.errors import UnsupportedError

PLACES = (ZERO, number(1), number(-1), number(1, 2), number(2), number(-2))


def vanishes(f: Node, box: Box, calculus: Calculus) -> bool:
    """The function must be smooth."""
    if _is_zero(f, box):
        return True
    for x, span in box.around(f).sides:
        if _is_zero(tree.Derivative(f, x), box):
            inside = [at(f, x, place) for place in PLACES if span.contains(place)]
            ends = [Approach(calculus, box, x, side).limit(f) for side in (1, -1)]
            return any(vanishes(g, box, calculus) for g in (*inside, *ends) if g is not None)
    return False


def _is_zero(f: Node, box: Box) -> bool:
    with suppress(UnsupportedError, ArithmeticError):
        return (
            box.same(f, ZERO) or laws.proof(Setting(box.where), Relation("==", f, ZERO)) is not None
        )
    return False
