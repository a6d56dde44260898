"""Which of these provers shows a statement, if any."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from beltrami.proofs.provers.analysis import (
    certificates,
    constancy,
    enclosures,
    equations,
    induction,
    integers,
    laws,
)
from beltrami.proofs.provers.analysis.antiderivatives import integrated
from beltrami.proofs.provers.analysis.boxes import Box, faces
from beltrami.proofs.provers.analysis.closing import closed
from beltrami.proofs.provers.analysis.inequalities import Prover
from beltrami.proofs.provers.analysis.kinks import smooth_cases
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.proofs.provers.matching import written_out
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Integers, Reals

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
        if plain.sign == "==" and (names := _for_an_equation(setting, plain, prover.calculus)):
            return names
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


def _for_an_equation(setting: Setting, relation: Relation, calculus: Calculus) -> list[str]:
    attempts: dict[str, Callable[[], bool]] = {
        "induction": lambda: induction.proves(setting, relation, calculus.is_smooth),
        "a telescoping certificate": lambda: certificates.proves(setting, relation, calculus),
        "a differential equation": lambda: equations.proves(setting.where, relation),
    }
    wide = _on_an_open_set(setting)
    if names := _by_rewriting(wide, relation):
        return names
    for name, attempt in attempts.items():
        with suppress(UnsupportedError, ArithmeticError):
            if attempt():
                return [name]
    for case in integers.cases(wide, relation):
        if not (found := _by_rewriting(*case)):
            return []
        names += found
    return names


def _on_an_open_set(setting: Setting) -> Setting:
    """Laws extend by continuity, which a weak assumption could leave no room for.

    The field knows an end such as π only roughly, so the ends of open ranges are assumed as well.
    """
    assume = []
    for r in setting.assume:
        if r.sign in ("<", ">", "!=") or all(isinstance(setting.where.get(x), Integers) for x in r.free):
            assume.append(r)
    for x, span in setting.where.items():
        if isinstance(span, Reals) and span.inner != span.outer and not span.closed:
            bounds = Relation(">", x, span.low), Relation("<", x, span.high)
            assume += [r for r in bounds if not tree.infinite(r.right)]
    return Setting(setting.where, assume)


def _by_rewriting(setting: Setting, relation: Relation) -> list[str]:
    with suppress(UnsupportedError, ArithmeticError):
        names: list[str] = []
        plain = closed(setting, relation, names)
        assert isinstance(plain, Relation)
        if (more := laws.proof(setting, plain, relation)) is not None:
            return names + more or [laws.LAWS]
    return []


def _on_a_box(relation: tree.Node, box: Box, prover: Prover) -> list[str]:
    plain = integrated(relation, box, prover.calculus)
    names = [] if plain is relation else ["a checked antiderivative or substitution"]
    for case, piece in smooth_cases(plain, box, prover):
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
    return "; ".join(_by_rewriting(Setting(box.where), relation)) or None
