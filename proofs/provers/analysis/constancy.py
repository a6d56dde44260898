"""A smooth function is 0 on a box if its slope in one variable is, and it is 0 on one section."""

from __future__ import annotations

from beltrami.proofs.provers.analysis.boxes import Box, at
from beltrami.proofs.provers.analysis.limits import Approach
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ZERO, Node, number

PLACES = (ZERO, number(1), number(-1), number(1, 2), number(2), number(-2))


def vanishes(f: Node, box: Box, calculus: Calculus) -> bool:
    """The function must be smooth."""
    if box.same(f, ZERO):
        return True
    for x, span in box.around(f).sides:
        if box.same(tree.Derivative(f, x), ZERO):
            inside = [at(f, x, place) for place in PLACES if span.contains(place)]
            ends = [Approach(calculus, box, x, side).limit(f) for side in (1, -1)]
            return any(vanishes(g, box, calculus) for g in (*inside, *ends) if g is not None)
    return False
