"""An inequality with |u|, a maximum or a minimum of smooth functions, as smooth inequalities.

Such a function is continuous, and equals one of its two branches at each point. If the sign of u is
known, so is the branch. If u is a variable, its range is cut at 0. Otherwise both branches must do.
"""

from __future__ import annotations

from collections.abc import Iterator

from beltrami.proofs.provers.analysis.boxes import Box, at, replaced
from beltrami.proofs.provers.analysis.inequalities import Goal, Prover
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import formula, instance
from beltrami.symbolic.language.tree import ZERO, Node


def smooth_cases(e: Node, box: Box, prover: Prover) -> Iterator[tuple[Node, Box]]:
    """Any kink that is of another kind stays in them."""
    kinked = (f for f in tree.nodes(e) if _is_a_crease(f, box, prover))
    f = next(kinked, None)
    if not isinstance(f, tree.Call) or tree.has(e, tree.Lambda | tree.Derivative):
        yield e, box
        return
    u = instance(f, record(f.name).kink)
    above, below = (replaced(e, {f: instance(f, text)}) for text in record(f.name).branches)
    if u in box.where and box.where[u].contains(ZERO):
        span = box.where[u]
        cases = [
            (above, box.narrowed(u, ZERO, span.high)),
            (below, box.narrowed(u, span.low, ZERO)),
            (at(above, u, ZERO), box),
        ]
    elif prover.shows(Goal(u, box, False, 2)):
        cases = [(above, box)]
    elif prover.shows(Goal(-u, box, False, 2)):
        cases = [(below, box)]
    else:
        cases = [(above, box), (below, box)]
    for case, piece in cases:
        yield from smooth_cases(case, piece, prover)


def _is_a_crease(f: Node, box: Box, prover: Prover) -> bool:
    """Functions that jump have constant branches."""
    if not isinstance(f, tree.Call) or not (branches := record(f.name).branches):
        return False
    is_continuous = all(formula(f.name, text).body.free for text in branches)
    return is_continuous and all(prover.calculus.is_smooth(u, box) for u in f.arguments)
