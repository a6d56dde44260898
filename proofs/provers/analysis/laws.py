"""Identities that follow from the functional equations in the table.

What the field leaves of an identity is rewritten, and given to it again:

- a function is written in simpler terms, where its record has a law for those arguments;
- functions such as Γ, whose arguments move at different rates or in opposite directions, are
  brought to one rate by their multiplication and reflection formulas;
- a family such as Bessel's is brought down to its two lowest orders by its recurrence;
- a transformation such as Euler's is taken if it leaves fewer functions;
- logarithms are related to each other, and at last functions become hypergeometric series.

Each law holds off a thin set, so the choice of laws needs no check. Each step must be regular at
all integers, and the functions that it rewrites must be continuous where the statement is defined.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import sympy as sp
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis import logarithms, reductions
from beltrami.proofs.provers.analysis.boxes import replaced
from beltrami.proofs.provers.analysis.closing import PLAIN
from beltrami.proofs.provers.analysis.integers import is_never_a_pole, require_regular
from beltrami.proofs.provers.analysis.lattices import at_rationals
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.wholeness import is_whole
from beltrami.symbolic.functions import ELEMENTARY, grouped, record
from beltrami.symbolic.functions.record import Law
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import to_sympy
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import ZERO, Call, Node, Relation, call
from beltrami.symbolic.points.balls import rational
from sympy import Expr

from beltrami.errors import UnsupportedError

MOST_ROUNDS, MOST_FACTORS = 24, 12
LAWS = "functional equations"
Change = dict[Node, Node]


def proof(
    setting: Setting, relation: Relation, original: Relation | None = None
) -> list[str] | None:
    """The names of the arguments that it takes, if it is shown. It may stand for an `original`."""
    own, names = setting.narrowed({}), list[str]()
    may_jump = not _are_continuous(setting.narrowed({}), original or relation)
    # The field cannot tell where a function of an inverse function is 0.
    nested = (u for e in calls_in(relation) for part in e.parts for u in calls_in(part))
    inverses = in_other_terms([u for u in nested if u.name in ELEMENTARY])
    left, right = replaced(relation, inverses).parts
    rest = own.value(left) - own.value(right)
    if own.field.kinked_bases:
        return None
    seen = set()
    for _ in range(MOST_ROUNDS):
        require_regular(own)
        if not (rest := rest.collected()).terms:
            return names
        if (formula := own.field.formula(rest)) in seen:
            break
        seen.add(formula)
        calls = [e for e in calls_in(formula) if not (may_jump and _is_series(e))]
        for name, attempt in _changes(setting, formula, calls):
            if change := _sorted(formula) or attempt():
                names.append(name)
                break
        else:
            break
        own = setting.narrowed({})
        rest = own.value(replaced(formula, change))
    return None


def _changes(
    setting: Setting, formula: Node, calls: Sequence[Call]
) -> Iterator[tuple[str, Callable[[], Change]]]:
    yield LAWS, lambda: in_other_terms(calls) or _by_simpler_laws(setting, calls)
    yield LAWS, lambda: _transformed(setting, formula, calls)
    yield "a differential equation", lambda: reductions.elementary(setting.narrowed({}), calls)
    yield LAWS, lambda: _to_one_rate(calls) or _to_lower_orders(calls) or at_rationals(calls)
    yield "relations among logarithms", lambda: logarithms.related(setting, calls)
    yield LAWS, lambda: _to_series(calls)


def calls_in(formula: Node) -> list[Call]:
    return sorted({e for e in tree.nodes(formula) if isinstance(e, Call)}, key=repr)


def _is_series(e: Call) -> bool:
    return grouped(e.name) is not None and "regularized" not in e.name


def _are_continuous(setting: Setting, relation: Relation) -> bool:
    """At a pole of a lower parameter, a series that ends has a value which is not its limit.

    That does no harm if the statement has a gamma function that is undefined there.
    """
    gammas = [setting.value(e.parts[0]) for e in _outer_calls(relation) if e.name == "gamma"]

    def is_clear(e: Node, others: Sequence[Any]) -> bool:
        u = setting.value(e).collected()
        gaps = ((u - other).collected().rational for other in others)
        is_undefined = any(gap is not None and gap >= 0 and gap.q == 1 for gap in gaps)
        return is_undefined or is_never_a_pole(setting, u)

    for e in filter(_is_series, calls_in(relation)):
        upper, lower = e.arguments[: grouped(e.name)], e.arguments[grouped(e.name) : -1]
        if not (all(is_clear(a, ()) for a in upper) or all(is_clear(b, gammas) for b in lower)):
            return False
    return True


def _outer_calls(e: Node) -> Iterator[Call]:
    if isinstance(e, Call):
        yield e
    for part in e.parts if isinstance(e, PLAIN) else ():
        yield from _outer_calls(part)


def _sorted(formula: Node) -> Change:
    """The order of a series' parameters does not matter, but two orders make two generators."""
    kinds: dict[Any, Call] = {}
    change: Change = {}
    for e in (e for e in calls_in(formula) if grouped(e.name) is not None):
        p, (*parameters, z) = grouped(e.name), e.arguments
        key = (e.name, *sorted(parameters[:p], key=repr), *sorted(parameters[p:], key=repr), z)
        if kinds.setdefault(key, e) is not e:
            change[e] = kinds[key]
    return change


def _applies(setting: Setting, e: Call, law: Law) -> bool:
    tests = [Relation("==", instance(e, x), instance(e, value)) for x, value in law.at.items()]
    tests += [Relation(">", call("re", instance(e, u)), ZERO) for u in law.positive]
    with suppress(UnsupportedError, ArithmeticError):
        own = setting.narrowed({})
        orders = (own.value(instance(e, n)).collected() for n in law.whole)
        # A fixed order has laws of its own.
        are_whole = all(n.rational is None and is_whole(own.field, n) for n in orders)
        distances = (own.value(instance(e, u)).collected() for u in law.off_cut)
        is_off_cut = all(u.terms and own.field.signs.avoids_cut(u) for u in distances)
        return are_whole and is_off_cut and all(exact.holds(own, test, {}) for test in tests)
    return False


def _by_simpler_laws(setting: Setting, calls: Sequence[Call]) -> Change:
    laws = ((e, law) for e in calls for law in reversed(record(e.name).laws) if law.simpler)
    return {e: instance(e, law.formula) for e, law in laws if _applies(setting, e, law)}


def _transformed(setting: Setting, formula: Node, calls: Sequence[Call]) -> Change:
    def count(f: Node, name: str) -> int:
        return sum(e.name == name for e in calls_in(replaced(f, _sorted(f))))

    laws = [(e, law) for e in calls for law in record(e.name).laws if not law.simpler]
    for e, law in laws:
        if count(formula, e.name) > 1 and _applies(setting, e, law):
            change: Change = {e: instance(e, law.formula)}
            with suppress(UnsupportedError, ArithmeticError):
                own = setting.narrowed({})
                after = own.field.formula(own.value(replaced(formula, change)).collected())
                if count(after, e.name) < count(formula, e.name):
                    return change
    return {}


def in_other_terms(calls: Sequence[Call]) -> Change:
    texts = {e: record(e.name).alternative(*map(_number, e.arguments)) for e in calls}
    return {e: instance(e, text) for e, text in texts.items() if text}


def _number(e: Node) -> Any:
    return None if e.free else rational(e)


@cache
def _moving_part(e: Node) -> Expr:
    return sp.expand(to_sympy(e)).as_independent(sp.Symbol, as_Add=True)[1]


def _to_one_rate(calls: Sequence[Call]) -> Change:
    moving = [e for e in calls if record(e.name).multiplication and e.arguments[-1].free]
    found: Change = {}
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


def _to_lower_orders(calls: Sequence[Call]) -> Change:
    family = [e for e in calls if record(e.name).lowering]
    found: Change = {}
    for e in family:
        order = to_sympy(e.arguments[-2])
        others = [to_sympy(other.arguments[-2]) for other in family if other.name == e.name]
        gaps = [sp.expand(order - other) for other in (*others, -sp.S.Half)]
        if any(gap.is_Integer and gap >= 2 for gap in gaps):
            found[e] = instance(e, record(e.name).lowering)
    return found


def _to_series(calls: Sequence[Call]) -> Change:
    texts = {e: record(e.name).series for e in calls}
    return {e: instance(e, text) for e, text in texts.items() if text}
