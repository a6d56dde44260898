"""Which of these provers shows a statement, if any."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from beltrami.proofs.provers.analysis import (
    angles,
    certificates,
    constancy,
    enclosures,
    equations,
    induction,
    laws,
    series,
)
from beltrami.proofs.provers.analysis.antiderivatives import integrated
from beltrami.proofs.provers.analysis.boxes import Box, faces
from beltrami.proofs.provers.analysis.inequalities import Prover
from beltrami.proofs.provers.analysis.kinks import smooth_cases
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.proofs.provers.matching import written_out
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Relation
from beltrami.symbolic.points.balls import Balls

from beltrami.errors import UnsupportedError
from beltrami.runtime.precision import working_precision

BITS, MOST_POWER = 128, 100


def arguments(setting: Setting, relation: Relation) -> list[str]:
    """The names of those that show it between them. Those on boxes use no assumptions."""
    plain, prover = written_out(relation), Prover()
    assert isinstance(plain, Relation)
    with working_precision(BITS), suppress(UnsupportedError, ArithmeticError):
        if enclosures.compares(plain):
            return ["enclosure"]
        if any(map(_is_a_high_power, tree.nodes(plain))):
            return []
        if plain.sign == "==" and (name := _for_an_equation(setting, plain, prover.calculus)):
            return [name]
        found = []
        for values, box in faces(plain, setting.where):
            if not (names := _on_a_box(tree.substituted(plain, values), box, prover)):
                return []
            found += names
        return found
    return []


def _is_a_high_power(e: tree.Node) -> bool:
    """Multiplying it out could fill the memory, in a call that no time limit stops."""
    if not isinstance(e, tree.Pow) or not e.base.free:
        return False
    terms = (e.exponent, *e.exponent.parts)
    numbers = (Balls().ball(u) for u in terms if not u.free)
    return any(abs(n) > MOST_POWER for n in numbers)


def _for_an_equation(setting: Setting, relation: Relation, calculus: Calculus) -> str | None:
    def by_laws(r: tree.Node) -> bool:
        assert isinstance(r, Relation)
        strict = [assumption for assumption in setting.assume if assumption.is_strict]
        return laws.proves(Setting(setting.where, strict), r)

    def by_fractions() -> bool:
        closed = series.summed(relation, setting.where)
        return closed is not relation and by_laws(closed)

    attempts: dict[str, Callable[[], bool]] = {
        "induction": lambda: induction.proves(setting, relation, calculus.is_smooth),
        "a telescoping certificate": lambda: certificates.proves(setting, relation, calculus),
        "functional equations": lambda: by_laws(relation),
        "partial fractions": by_fractions,
        "exponentials of angles": lambda: angles.proves(relation),
        "a differential equation": lambda: equations.proves(setting.where, relation),
    }
    for name, attempt in attempts.items():
        with suppress(UnsupportedError, ArithmeticError):
            if attempt():
                return name
    return None


def _on_a_box(relation: tree.Node, box: Box, prover: Prover) -> list[str]:
    closed = integrated(relation, box, prover.calculus)
    names = [] if closed is relation else ["a checked antiderivative or substitution"]
    for case, piece in smooth_cases(closed, box, prover):
        assert isinstance(case, Relation)
        if (way := _for_smooth_sides(case, piece, prover)) is None:
            return []
        names += [way] if way else []
    return names or ["the branches of its kinks"]


def _for_smooth_sides(relation: Relation, box: Box, prover: Prover) -> str | None:
    """No name is given to what the field does alone."""
    calculus = prover.calculus
    if relation.sign == "!=" or not all(calculus.is_smooth(side, box) for side in relation.parts):
        return None
    if relation.sign != "==":
        return prover.argument(relation, box)
    if box.same(*relation.parts):
        return ""
    if constancy.vanishes(relation.left - relation.right, box, calculus):
        return "a vanishing derivative"
    return _for_an_equation(Setting(box.where), relation, calculus)
