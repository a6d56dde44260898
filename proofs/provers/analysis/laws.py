"""Identities that follow from the functional equations in the table.

What the field leaves of an identity is rewritten, and given to it again:

- functions such as Γ, whose arguments move at different rates or in opposite directions, are
  brought to one rate by their multiplication and reflection formulas;
- a family such as Bessel's is brought down to its two lowest orders by its recurrence;
- values at rational points are written in simpler terms.

Each law holds wherever its sides are defined, so the choice of laws needs no check. That set must
leave no value of an integer out, so no new pole or divisor may depend on an integer.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import sympy as sp
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.boxes import replaced
from beltrami.proofs.provers.analysis.lattices import at_rationals
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import to_sympy
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import ZERO, Call, Node, Relation
from beltrami.symbolic.points.balls import rational
from beltrami.symbolic.points.domains import Where
from sympy import Expr

from beltrami.errors import UnsupportedError

MOST_ROUNDS, MOST_FACTORS = 12, 12


def proves(setting: Setting, relation: Relation) -> bool:
    rest = rewritten(setting, setting.value(relation.left) - setting.value(relation.right))
    if setting.field.kinked_bases:
        return False
    return exact.holds(setting, Relation("==", setting.field.formula(rest.collected()), ZERO), {})


def rewritten(setting: Setting, rest: Element) -> Element:
    given = setting.conditions()
    for _ in range(MOST_ROUNDS):
        formula = setting.field.formula(rest.collected())
        if (change := next(filter(None, _changes(formula, setting.where)), None)) is None:
            break
        rest = setting.value(replaced(formula, change))
    new = [u for u in setting.conditions() if u not in given]
    if any(x.is_integer for u in new for x in u.free_symbols):
        raise UnsupportedError("a law divides by what may be 0 at an integer")
    return rest


def _changes(formula: Node, where: Where) -> Iterator[dict[Node, Node]]:
    calls = sorted({e for e in tree.nodes(formula) if isinstance(e, Call)}, key=repr)
    yield _in_other_terms(calls)
    yield _to_one_rate(calls)
    yield _to_lower_orders(calls, where)
    yield at_rationals(calls)


def _in_other_terms(calls: Sequence[Call]) -> dict[Node, Node]:
    texts = {e: record(e.name).alternative(*map(_number, e.arguments)) for e in calls}
    return {e: instance(e, text) for e, text in texts.items() if text}


def _number(e: Node) -> Any:
    return None if e.free else rational(e)


@cache
def _moving_part(e: Node) -> Expr:
    return sp.expand(to_sympy(e)).as_independent(sp.Symbol, as_Add=True)[1]


def _has_integer(e: Node) -> bool:
    return any(getattr(x, "kind", "integer") == "integer" for x in e.free)


def _to_one_rate(calls: Sequence[Call]) -> dict[Node, Node]:
    moving = [e for e in calls if record(e.name).multiplication and e.arguments[-1].free]
    moving = [e for e in moving if not _has_integer(e)]
    found: dict[Node, Node] = {}
    for e in moving:
        own = _moving_part(e.arguments[-1])
        ratios = [sp.cancel(_moving_part(other.arguments[-1]) / own) for other in moving]
        ratios = [r for r in ratios if r.is_Rational]
        function, numbers = record(e.name), list(map(_number, e.arguments))
        m = math.lcm(*(int(r.q) for r in ratios))
        if own.could_extract_minus_sign() and any(r < 0 for r in ratios):
            text = function.complement(*numbers)
        else:
            text = function.multiplication(m, *numbers) if 1 < m <= MOST_FACTORS else None
        if text:
            found[e] = instance(e, text)
    return found


def _to_lower_orders(calls: Sequence[Call], where: Where) -> dict[Node, Node]:
    family = [e for e in calls if record(e.name).lowering]
    found: dict[Node, Node] = {}
    for e in family:
        function = record(e.name)
        order = to_sympy(e.arguments[-2])
        others = [to_sympy(other.arguments[-2]) for other in family if other.name == e.name]
        gaps = [sp.expand(order - other) for other in (*others, -sp.S.Half)]
        # At a pole of a lower parameter, a series that ends has a value which breaks the law.
        margins = (instance(e, f"re({b}) - 2") for b in function.provided)
        is_clear = (exact.holds(Setting(where), Relation(">", u, ZERO), {}) for u in margins)
        if any(gap.is_Integer and gap >= 2 for gap in gaps) and all(is_clear):
            found[e] = instance(e, function.lowering)
    return found
