"""The two routes to a proof: rewriting an equation, and calculus on boxes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from beltrami.proofs.provers.analysis import (
    constancy,
    enclosures,
    laws,
    moduli,
    parameters,
)
from beltrami.proofs.provers.analysis.antiderivatives import integrated
from beltrami.proofs.provers.analysis.boxes import Box, faces
from beltrami.proofs.provers.analysis.closing import closed
from beltrami.proofs.provers.analysis.coordinates import Case
from beltrami.proofs.provers.analysis.inequalities import Prover
from beltrami.proofs.provers.analysis.kinks import smooth_cases
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Relation

from beltrami.errors import UnsupportedError


def in_each(cases: Iterable[tuple[Any, Any]], prove: Callable[[Any, Any], list[str]]) -> list[str]:
    """The names of the arguments for all cases, or none if one of them is not shown."""
    names = []
    for case in cases:
        if not (found := prove(*case)):
            return []
        names += found
    return names


def by_rewriting(setting: Setting, relation: Relation) -> list[str]:
    with suppress(UnsupportedError, ArithmeticError):
        names: list[str] = []
        plain = closed(setting, relation, names)
        assert isinstance(plain, Relation)
        if (more := laws.proof(setting, plain, relation)) is not None:
            return names + more or [laws.LAWS]
    return []


def on_boxes(cases: Iterable[Case], prover: Prover) -> list[str]:
    pieces = (
        (tree.substituted(relation, values), box)
        for relation, where in cases
        for values, box in faces(relation, where)
    )
    with suppress(UnsupportedError, ArithmeticError):
        return in_each(pieces, lambda relation, box: _on_a_box(relation, box, prover))
    return []


def _on_a_box(relation: Relation, box: Box, prover: Prover) -> list[str]:
    if enclosures.compares(relation):
        return ["enclosure"]
    with suppress(UnsupportedError, ArithmeticError):
        if relation.sign == "==" and parameters.proves(relation, box, prover):
            return ["differentiating a parameter"]
        # Squaring loses nothing, whereas each branch of a kink would have to hold everywhere.
        if moduli.is_complex(relation) and (names := _by_squares(relation, box, prover)):
            return names
    plain = integrated(relation, box, prover.calculus)
    names = [] if plain is relation else ["a checked antiderivative or substitution"]
    found = in_each(
        smooth_cases(plain, box, prover), lambda case, piece: _for_its_branches(case, piece, prover)
    )
    return found and (names + [name for name in found if name] or ["the branches of its kinks"])


def _for_its_branches(relation: Relation, box: Box, prover: Prover) -> list[str]:
    """What the field does alone has an empty name."""
    calculus = prover.calculus
    if relation.sign == "!=" or not all(calculus.is_smooth(side, box) for side in relation.parts):
        return _by_squares(relation, box, prover)
    if relation.sign != "==":
        return list(filter(None, [prover.argument(relation, box)]))
    if box.same(*relation.parts):
        return [""]
    if names := by_rewriting(Setting(box.where), relation):
        return names
    is_constant = constancy.vanishes(relation.left - relation.right, box, calculus)
    return ["a vanishing derivative"] if is_constant else []


def _by_squares(relation: Relation, box: Box, prover: Prover) -> list[str]:
    is_shown = relation.sign not in ("==", "!=") and moduli.Squares(box, prover).shows(relation)
    return ["squares of moduli"] if is_shown else []
