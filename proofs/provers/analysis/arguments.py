"""Which of these provers shows a statement, if any."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from beltrami.proofs.provers.analysis import (
    certificates,
    constancy,
    enclosures,
    induction,
    integers,
    laws,
    moduli,
)
from beltrami.proofs.provers.analysis.antiderivatives import integrated
from beltrami.proofs.provers.analysis.boxes import Box, faces
from beltrami.proofs.provers.analysis.closing import closed
from beltrami.proofs.provers.analysis.coordinates import Case, charts
from beltrami.proofs.provers.analysis.inequalities import Prover
from beltrami.proofs.provers.analysis.kinks import smooth_cases
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.proofs.provers.matching import written_out
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.tree import Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Integers, Reals

from beltrami.errors import UnsupportedError
from beltrami.runtime.precision import working_precision

BITS, MOST_POWER, MOST_TERMS = 128, 100, 100


def arguments(setting: Setting, relation: Relation) -> list[str]:
    """The names of those that show it between them."""
    prover = Prover()
    with working_precision(BITS), suppress(UnsupportedError, ArithmeticError):
        plain = _carried_out(setting, relation)
        if enclosures.compares(plain):
            return ["enclosure"]
        if any(map(_is_a_high_power, tree.nodes(plain))):
            return []
        wide = _on_an_open_set(setting)
        if plain.sign == "==":
            found = _for_an_equation(wide, plain, prover.calculus)
            return found or _on_boxes([Case(plain, setting.where)], prover)
        for chart in charts(plain, setting.where, setting.assume):
            if found := _on_boxes(chart, prover):
                return found
        return _in_each(
            integers.cases(wide, plain), lambda own, r: _on_boxes([Case(r, own.where)], prover)
        )
    return []


def _carried_out(setting: Setting, relation: Relation) -> Relation:
    """With the field's closed forms for a model's quantities, and for slopes in an inequality."""
    field, plain = setting.field, written_out(relation)
    assert isinstance(plain, Relation)
    if not setting.for_model and (plain.sign == "==" or not tree.has(plain, tree.Derivative)):
        return plain
    sides = [setting.value(side).collected() for side in relation.parts]
    setting.require_sound()
    size = sum(len(field.factors[f]) for side in sides for f in side.factors)
    if (
        size > MOST_TERMS
        or field.kinked_bases
        or field.signs.sampled
        or any(not r.is_strict for r in setting.assume)
    ):
        raise UnsupportedError("its closed form is too long, or may not hold everywhere")
    return Relation(relation.sign, *(from_sympy(setting.write(side)) for side in sides))


def _in_each(cases: Iterable[tuple[Any, Any]], prove: Callable[[Any, Any], list[str]]) -> list[str]:
    names = []
    for case in cases:
        if not (found := prove(*case)):
            return []
        names += found
    return names


def _on_boxes(cases: Iterable[Case], prover: Prover) -> list[str]:
    pieces = (
        (tree.substituted(relation, values), box)
        for relation, where in cases
        for values, box in faces(relation, where)
    )
    with suppress(UnsupportedError, ArithmeticError):
        return _in_each(pieces, lambda relation, box: _on_a_box(relation, box, prover))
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
    }
    if names := _by_rewriting(setting, relation):
        return names
    for name, attempt in attempts.items():
        with suppress(UnsupportedError, ArithmeticError):
            if attempt():
                return [name]
    return _in_each(integers.cases(setting, relation), _by_rewriting)


def _on_an_open_set(setting: Setting) -> Setting:
    """Laws extend by continuity, which a weak assumption could leave no room for.

    The field knows an end such as π only roughly, so the ends of open ranges are assumed as well.
    """
    assume = []
    for r in setting.assume:
        if r.sign in ("<", ">", "!=") or all(
            isinstance(setting.where.get(x), Integers) for x in r.free
        ):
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
    assert isinstance(relation, Relation)
    if enclosures.compares(relation):
        return ["enclosure"]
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
    if relation.sign not in ("==", "!=") and moduli.is_complex(relation):
        return "squares of moduli" if moduli.Squares(box, prover).shows(relation) else None
    if relation.sign == "!=" or not all(calculus.is_smooth(side, box) for side in relation.parts):
        return None
    if relation.sign != "==":
        return prover.argument(relation, box)
    if box.same(*relation.parts):
        return ""
    if constancy.vanishes(relation.left - relation.right, box, calculus):
        return "a vanishing derivative"
    return "; ".join(_by_rewriting(Setting(box.where), relation)) or None
