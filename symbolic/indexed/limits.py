"""A sum between given limits, as one over the whole range of an index."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.indexed.field import EQUAL, LESS
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import normal
from beltrami.symbolic.language.tree import Node

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Scope
    from beltrami.symbolic.indexed.calculus import Calculus


def summed(
    calculus: Calculus, e: tree.Over, scope: Scope, term: Callable[[Scope], Element]
) -> Element:
    """Limits near the ends of the range add or drop terms. One at an index is an indicator."""
    field, sums, one = calculus.field, calculus.sums, calculus.field.constant(1)
    refusal = UnsupportedError(f"no method for every size takes the limits of {text(e)[:60]}")
    low, high = (calculus(end, scope).collected() for end in (e.low, e.high))
    ends = sorted(field.indices(low, high), key=repr)
    size = field.sizes[ends[0]] if ends else _nearest_size(calculus, high)
    outer = (value for x, value in scope.items() if x in e.free and isinstance(value, Element))
    (k,) = field.fresh([size], field.indices(*outer))

    def term_at(place: Element) -> Element:
        return term({**scope, e.variable: place})

    if not ends:
        first, beyond = low.rational, (high - calculus(size)).collected().rational
        if (
            first is None
            or beyond is None
            or first.q * beyond.q > 1
            or not sums.is_within(one, size)
        ):
            raise refusal
        return sums.between(term_at, k, int(first), int(beyond))
    own, weight = field.atom(k), one
    for end, edge, way in ((low, one, 1), (high, calculus(size), -1)):
        if (end - edge).collected().terms:
            # The limit is an index, and then is included, or the number next to one.
            is_included = field.as_index(end) is not None
            limit = end if is_included else (end - field.constant(way)).collected()
            if (index := field.as_index(limit)) is None or field.sizes[index] is not size:
                raise refusal
            inside = field.indicator(LESS, *(limit, own)[::way])
            weight *= inside + field.indicator(EQUAL, limit, own) if is_included else inside
    return sums.over(weight * term_at(own), [k])


def _nearest_size(calculus: Calculus, high: Element) -> Node:
    """That of an array, if one differs from the limit by a number; and otherwise the limit."""
    gaps = {n: (high - calculus(n)).collected().rational for n in calculus.array_sizes}
    near = {n: abs(gap) for n, gap in gaps.items() if gap is not None}
    return min(near, key=near.__getitem__) if near else normal(calculus.field.formula(high))
