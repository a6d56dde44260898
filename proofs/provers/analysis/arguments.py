"""Which of these provers shows a statement, if any."""

from __future__ import annotations

from contextlib import suppress

from beltrami.proofs.provers.analysis import constancy, enclosures, induction
from beltrami.proofs.provers.analysis.antiderivatives import integrated
from beltrami.proofs.provers.analysis.boxes import Box, faces
from beltrami.proofs.provers.analysis.inequalities import Prover
from beltrami.proofs.provers.matching import written_out
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Relation

from beltrami.errors import UnsupportedError
from beltrami.runtime.precision import working_precision

BITS = 128


def arguments(setting: Setting, relation: Relation) -> list[str]:
    """The names of those that show it between them. Only induction uses the assumptions."""
    plain, prover = written_out(relation), Prover()
    assert isinstance(plain, Relation)
    with working_precision(BITS), suppress(UnsupportedError, ArithmeticError):
        if enclosures.compares(plain):
            return ["enclosure"]
        if plain.sign == "==" and induction.proves(setting, plain, prover.calculus.is_smooth):
            return ["induction"]
        found = []
        for values, box in faces(plain, setting.where):
            if not (names := _on_a_box(tree.substituted(plain, values), box, prover)):
                return []
            found += names
        return found
    return []


def _on_a_box(relation: tree.Node, box: Box, prover: Prover) -> list[str]:
    calculus = prover.calculus
    closed = integrated(relation, box, calculus)
    assert isinstance(closed, Relation)
    names = [] if closed is relation else ["a checked antiderivative"]
    if closed.sign == "!=" or not all(calculus.is_smooth(side, box) for side in closed.parts):
        return []
    if closed.sign != "==":
        return [*names, way] if (way := prover.argument(closed, box)) else []
    if box.same(*closed.parts):
        return names or ["an exact identity"]
    is_zero = constancy.vanishes(closed.left - closed.right, box, calculus)
    return [*names, "a vanishing derivative"] if is_zero else []
