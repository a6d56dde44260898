"""Sums and products up to any n, by induction.

A sum of t(k) up to n equals R(n) from the least n on, if it does so there and R(n + 1) = R(n) +
t(n + 1); and a product likewise. The field shows both. One missing value would break the chain, so
t and R must be defined at every integer of their ranges, and no divisor may depend on n.
"""

from __future__ import annotations

from collections.abc import Callable

from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.boxes import Box, at, faces
from beltrami.proofs.provers.analysis.smooth import whole_exponent
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.functions.record import whole
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.tree import ONE, Node, Relation, number
from beltrami.symbolic.points.balls import rational
from beltrami.symbolic.points.domains import Integers, Where

MOST_NEW_TERMS = 4
IsSmooth = Callable[[Node, Box], bool]


def proves(setting: Setting, relation: Relation, is_smooth: IsSmooth) -> bool:
    return any(
        _proves(setting, e, other, is_smooth)
        for e, other in (relation.parts, relation.parts[::-1])
        if isinstance(e, tree.Sum | tree.Product) and len(e.high.free) == 1 and not e.low.free
    )


def _proves(setting: Setting, e: tree.Over, closed: Node, is_smooth: IsSmooth) -> bool:
    (n,) = e.high.free
    span = setting.where.get(n)
    if n in e.function.free or not (isinstance(span, Integers) and isinstance(span.low, int)):
        return False
    least = number(span.low)
    first, last, next_last = map(_whole, (e.low, *(at(e.high, n, m) for m in (least, least + 1))))
    if first is None or last is None or next_last is None or last < first - 1:
        return False
    count = next_last - last
    if not 0 < count <= MOST_NEW_TERMS:
        return False

    plain = Setting(setting.where, [r for r in setting.assume if n not in r.free])
    where = {**setting.where, e.variable: Integers(first, tree.INFINITY)}
    if not _is_defined(e.body, e.variable, where, is_smooth):
        return False
    if not _is_defined(closed, n, setting.where, is_smooth):
        return False
    terms = (closed, *(tree.applied(e.function, e.high + k) for k in range(1, count + 1)))
    grown = tree.Add(terms) if isinstance(e, tree.Sum) else tree.Mul(terms)
    steps = [
        Relation("==", e.high, (n - least) * count + last),
        Relation("==", at(e, n, least), at(closed, n, least)),
        Relation("==", at(closed, n, n + ONE), grown),
    ]
    return all(_holds_for_each(plain, step, n) for step in steps)


def _whole(e: Node) -> int | None:
    return None if tree.infinite(e) else whole(rational(e))


def _holds_for_each(setting: Setting, relation: Relation, n: Node) -> bool:
    argument = exact.prove(setting.narrowed({}), relation, {})
    return argument is not None and all(n not in from_sympy(u).free for u in argument.conditions())


def _is_defined(e: Node, n: Node, where: Where, is_smooth: IsSmooth) -> bool:
    """At each n, once its parts without n are, and once none of those is 0."""
    if n not in e.free or e is n:
        return True
    if isinstance(e, tree.Add | tree.Mul):
        return all(_is_defined(part, n, where, is_smooth) for part in e.parts)
    if isinstance(e, tree.Pow) and (k := whole_exponent(e)) is not None and k >= 0:
        return _is_defined(e.base, n, where, is_smooth)
    if isinstance(e, tree.Pow) and n not in e.base.free:
        is_unit = exact.prove(Setting(where), Relation("==", e.base / e.base, ONE), {})
        return is_unit is not None and _is_defined(e.exponent, n, where, is_smooth)
    return all(is_smooth(tree.substituted(e, values), box) for values, box in faces(e, where))
