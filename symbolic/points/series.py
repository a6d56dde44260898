"""Sums and products. An endless one is its first terms, and a tail that is shown to converge."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from beltrami.symbolic.functions.record import whole
from beltrami.symbolic.language import tree
from beltrami.symbolic.points import tails
from beltrami.symbolic.points.expansions import Expansion, Range
from beltrami.symbolic.points.far import Far
from beltrami.symbolic.points.values import DivergesError, UnableError, UndefinedError, Value
from flint import acb, fmpq

if TYPE_CHECKING:
    from beltrami.symbolic.points.balls import Balls

MOST_TERMS, MOST_EXACT = 10**5, 200
# A sum goes on in balls once its bits times the terms to come pass this.
MOST_WORK = 10**6


def total(balls: Balls, e: tree.Over) -> Value:
    below, above = tree.infinite(e.low), tree.infinite(e.high)
    if below > 0 or above < 0:
        raise UnableError("the limits of a sum are reversed")
    if below and above:
        return _joined(e, _endless(balls, e, 0, 1), _endless(balls, e, -1, -1))
    if below or above:
        return _endless(balls, e, _end(balls, e.high if below else e.low), below or above)
    first, last = _end(balls, e.low), _end(balls, e.high)
    if last < first - 1:
        raise UndefinedError(f"the range from {first} to {last} is reversed")
    if last - first > min(MOST_TERMS, balls.notes.most_work / 8):
        raise UnableError(f"the range from {first} to {last} is too long")
    # With exact indices, the terms of a long sum would grow to thousands of digits.
    value, kind = _joined(e), fmpq if last - first <= MOST_EXACT else acb
    for k in range(first, last + 1):
        value = _joined(e, value, balls.within(e.variable, kind(k))(e.body))
        if isinstance(value, fmpq):
            balls.notes.work += value.height_bits() // 400
            value = acb(value) if value.height_bits() * (last - k) > MOST_WORK else value
    return value


def _joined(e: tree.Over, *parts: Value) -> Value:
    return sum(parts, fmpq(0)) if isinstance(e, tree.Sum) else math.prod(parts, start=fmpq(1))


def _end(balls: Balls, end: tree.Node) -> int:
    if (n := whole(balls(end))) is None:
        is_known = not balls.ball(end).contains_integer()
        raise (UndefinedError if is_known else UnableError)("a limit of a sum is no integer")
    return n


def _endless(balls: Balls, e: tree.Over, first: int, direction: int) -> acb:
    """Over the indices first, first + direction, and so on."""
    is_sum, offset = isinstance(e, tree.Sum), direction * first

    def expand(span: Range) -> Expansion:
        index = tails.place(span, fmpq(0), direction, inverted=False)
        term = Far(balls, e.variable, index)(e.body)
        return term if is_sum else term.log()

    def term(t: int) -> Value:
        return balls.within(e.variable, acb(direction * t))(e.body)

    # An undefined term is a better reason than any that the tail gives.
    head, reached = _joined(e, *map(term, range(offset, offset + 4))), offset + 4
    reach = {"nearest": max(16, reached), "farthest": max(offset, 0) + MOST_TERMS}
    if offset < -MOST_TERMS:
        raise UnableError("a series starts too far out")
    best = None
    try:
        for start, tail in tails.expansions(balls, expand, whole=True, **reach):
            for t in range(reached, start):
                head = _joined(e, head, term(t))
            reached, value = start, _joined(e, head, tail if is_sum else tail.exp())
            best = value if best is None or value.rad() < best.rad() else best
            scale = value.abs_lower() if is_sum else 1
            if tail.rad() <= balls.rule.tolerance * scale or tail.rad() < acb(head).rad():
                break
    except DivergesError:
        if is_sum:
            raise
        raise UnableError("a product does not converge to a number other than 0") from None
    return best
