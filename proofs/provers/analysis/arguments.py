"""Which of these provers shows a statement, if any."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from beltrami.proofs.provers.analysis import (
    certificates,
    enclosures,
    induction,
    integers,
    laws,
    moduli,
    recurrences,
)
from beltrami.proofs.provers.analysis.boxes import replaced
from beltrami.proofs.provers.analysis.closing import closed
from beltrami.proofs.provers.analysis.coordinates import Case, charts
from beltrami.proofs.provers.analysis.inequalities import Prover
from beltrami.proofs.provers.analysis.routes import by_rewriting, in_each, on_boxes
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.proofs.provers.matching import written_out
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.terms import require
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.functions import ELEMENTARY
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
        if plain.sign != "==":
            return _for_an_inequality(setting, plain, prover)
        found = _for_an_equation(_on_an_open_set(setting), plain, prover.calculus)
        return found or on_boxes([Case(plain, setting.where)], prover)
    return []


def _carried_out(setting: Setting, relation: Relation) -> Relation:
    """With the field's closed forms for a model's quantities, and for slopes in an inequality."""
    field, plain = setting.field, written_out(relation)
    assert isinstance(plain, Relation)
    if not setting.for_model and (plain.sign == "==" or not tree.has(plain, tree.Derivative)):
        return plain
    sides = [setting.value(side).collected() for side in relation.parts]
    setting.require_sound()
    require(sum(len(field.factors[f]) for side in sides for f in side.factors) <= MOST_TERMS)
    require(not field.kinked_bases and not field.signs.sampled)
    require(all(r.is_open for r in setting.assume))
    forms = [from_sympy(setting.write(side)) for side in sides]
    # SymPy has written them, and may have changed them.
    require(all(vanishes(setting.value(e) - side) for e, side in zip(forms, sides, strict=True)))
    return Relation(relation.sign, *forms)


def _for_an_inequality(setting: Setting, relation: Relation, prover: Prover) -> list[str]:
    wide, names = _on_an_open_set(setting), list[str]()
    if relation.sign != "!=" and moduli.squared(wide, relation):
        return ["squares of moduli"]
    plain: Any = closed(wide, relation, names)
    if plain is not relation:
        sums = [e for e in laws.calls_in(plain) if e.name not in ELEMENTARY]
        plain = replaced(plain, laws.in_other_terms(sums))
    for chart in charts(plain, setting.where, setting.assume):
        if found := on_boxes(chart, prover):
            return names + found
    cases = integers.cases(wide, plain)
    found = in_each(cases, lambda own, case: on_boxes([Case(case, own.where)], prover))
    return found and names + found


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
        "a shared recurrence": lambda: recurrences.proves(setting, relation),
    }
    if names := by_rewriting(setting, relation):
        return names
    for name, attempt in attempts.items():
        with suppress(UnsupportedError, ArithmeticError):
            if attempt():
                return [name]
    return in_each(integers.cases(setting, relation), by_rewriting)


def _on_an_open_set(setting: Setting) -> Setting:
    """Laws extend by continuity, which a weak assumption could leave no room for.

    The field knows an end such as π only roughly, so the ends of open ranges are assumed as well.
    """
    assume = []
    for r in setting.assume:
        if r.is_open or all(isinstance(setting.where.get(x), Integers) for x in r.free):
            assume.append(r)
    for x, span in setting.where.items():
        if isinstance(span, Reals) and span.inner != span.outer and not span.closed:
            bounds = Relation(">", x, span.low), Relation("<", x, span.high)
            assume += [r for r in bounds if not tree.infinite(r.right)]
    return Setting(setting.where, assume)
