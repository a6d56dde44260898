"""Single integrals, enclosed. Arb takes the regular stretches, and expansions the ends."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import flint
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import Integral, Lambda, Node
from beltrami.symbolic.points import grid, landmarks, tails
from beltrami.symbolic.points.derivatives import Slope, chained, derivative
from beltrami.symbolic.points.expansions import Expansion, Range
from beltrami.symbolic.points.far import Far
from beltrami.symbolic.points.monomials import ZERO, Monomial
from beltrami.symbolic.points.values import (
    NAN,
    NoValueError,
    UnableError,
    Value,
    is_real,
    truth,
)
from flint import acb, arb, fmpq

if TYPE_CHECKING:
    from beltrami.symbolic.points.balls import Balls

# Evaluations that one stretch may take, for each bit of precision.
EFFORT = 150
# Stand-ins for the two ends of the real line.
LEFT, RIGHT = "-oo", "oo"


def integral(balls: Balls, e: Integral) -> acb:
    ends = [_end(balls, end) for end in (e.low, e.high)]
    if not all(isinstance(end, str) or is_real(end) for end in ends):
        return integral(balls, _straightened(e))
    low, high = ends
    if e.low is e.high or (low is high) or (_rank(high) - _rank(low)).is_zero():
        if isinstance(low, str):
            raise UnableError("the limits of an integral are the same infinity")
        return acb(0)
    if _rank(low) > _rank(high):
        return -_Integrand(balls, e).over(high, low)
    return _Integrand(balls, e).over(low, high)


def _end(balls: Balls, end: Node) -> Value:
    return {1: RIGHT, -1: LEFT}.get(tree.infinite(end)) or balls(end)


def _rank(end: Value) -> arb:
    return arb(end.replace("oo", "inf")) if isinstance(end, str) else acb(end).real


def _straightened(e: Integral) -> Integral:
    """The same over a real range, for a limit that is complex."""
    s, body = tree.fresh(e.variable, e.free | e.body.free), chained(e.body)
    if tree.infinite(e.low) or tree.infinite(e.high):
        start = e.high if tree.infinite(e.low) else e.low
        ends = (end if tree.infinite(end) else tree.ZERO for end in (e.low, e.high))
        return Integral(Lambda((s,), tree.substituted(body, {e.variable: start + s})), *ends)
    length = e.high - e.low
    along = tree.substituted(body, {e.variable: e.low + length * s}) * length
    return Integral(Lambda((s,), along), tree.ZERO, tree.ONE)


def may_swap(balls: Balls, e: tree.Over) -> bool:
    """Whether a derivative may be taken inside: the range is finite, and the integrand analytic."""
    if balls.rule.trusting or balls.rule.takes(e) or grid.is_needed(e):
        return landmarks.is_smooth(e, trusting=balls.rule.is_trusting)
    if not isinstance(e, Integral) or tree.infinite(e.low) or tree.infinite(e.high):
        return False
    low, high = balls.ball(e.low), balls.ball(e.high)
    if not (is_real(low) and is_real(high)):
        return False
    f, stretches = _Integrand(balls, e), [(low.real, high.real)]
    for _ in range(2000):
        if not stretches:
            return True
        a, b = stretches.pop()
        if not f(acb(a.union(b)), True).is_finite():
            middle = ((a + b) / 2).mid()
            stretches += [(a, middle), (middle, b)]
        if len(stretches) > 40:
            break
    return False


class _Integrand:
    def __init__(self, balls: Balls, e: Integral) -> None:
        self.balls, self.x, self.body = balls, e.variable, e.body
        self.scale = arb(1)

    def __call__(self, x: acb, analytic: bool) -> acb:
        inside = self.balls.continued(self.x, x, analytic)
        try:
            return acb(inside(self.body))
        except NoValueError:
            return NAN

    def over(self, low: Value, high: Value) -> acb:
        """It is cut where the integrand may be singular: first where that is plain to see."""
        for part in tree.nodes(self.body):
            if part.free <= self.body.free - {self.x} and _is_direct(part, self.body):
                self.balls(part)  # what is undefined throughout is not merely hard
        marks = [ZERO, *landmarks.linear_roots(self.balls, self.body, self.x)]
        value, reason = NAN, UnableError("an integral has no finite enclosure")
        try:
            value = self._in_pieces(low, marks, high)
        except UnableError as error:
            reason = error
        if not self._is_accurate(value):
            more = landmarks.scanned_roots(self.balls, self.body, self.x, _rank(low), _rank(high))
            if len(_inside(low, [*marks, *more], high)) > len(_inside(low, marks, high)):
                with suppress(UnableError):
                    second = self._in_pieces(low, [*marks, *more], high)
                    value = second if not value.rad() < second.rad() else value
        if not value.is_finite():
            raise reason
        return value

    def _is_accurate(self, value: acb) -> bool:
        size = value.abs_lower().max(self.scale)
        return bool(value.is_finite() and value.rad() <= 2**10 * self.balls.rule.tolerance * size)

    def _in_pieces(self, low: Value, marks: list[Value], high: Value) -> acb:
        pieces = list(pairwise([low, *_inside(low, marks, high), high]))
        self.scale = self._scale(pieces)
        # Each end is looked at before any stretch, since divergence makes the rest needless.
        smooth = [(self._on(a, b), a, b) for a, b in pieces]
        ends = [(f, f._end(a, b, 1), f._end(b, a, -1)) for f, a, b in smooth]
        return sum((f._piece(left, right) for f, left, right in ends), acb(0))

    def _on(self, low: Value, high: Value) -> _Integrand:
        """The integrand on one piece, where each kink or case that is linear is settled."""

        def side(u: Node) -> int:
            if not (formula := landmarks.linear_root(u, self.x)):
                return 0
            with suppress(NoValueError):
                root, rate = self.balls(formula), self.balls.ball(derivative(u, self.x))
                if is_real(root) and is_real(rate) and 0 not in rate:
                    way = 1 if rate.real > 0 else -1
                    if (not isinstance(low, str) and root == low) or _rank(root) <= _rank(low):
                        return way
                    is_end = not isinstance(high, str) and root == high
                    return -way if is_end or _rank(root) >= _rank(high) else 0
            return 0

        def smooth(e: Node) -> Node:
            if self.x not in e.free or isinstance(e, Slope | tree.Over):
                return e
            e = e.map(smooth)
            if isinstance(e, tree.When):
                ways = [side(test.left - test.right) for test in e.conditions]
                answers = [
                    truth(r.sign, way, 0) if way else None
                    for r, way in zip(e.conditions, ways, strict=True)
                ]
                if False in answers or all(answers):
                    return e.then if all(answers) else e.otherwise
            if isinstance(e, tree.Call) and (function := record(e.name)).branches:
                way = side(instance(e, function.kink))
                return instance(e, function.branches[way < 0]) if way else e
            return e

        piece = copy(self)
        piece.body = smooth(self.body)
        return piece

    def _scale(self, pieces: list[tuple[Value, Value]]) -> arb:
        """A rough size of the integral, up to 1, against which errors are small."""
        sizes = [arb(2) ** -400]
        for a, b in pieces:
            left = _rank(b) - 3 if a is LEFT else _rank(a)
            length = 3 if isinstance(a, str) or isinstance(b, str) else _rank(b) - left
            samples = (self(acb((left + length * u).mid()), False) for u in (0.03, 0.41, 0.96))
            sizes += [(abs(x) * length).upper() for x in samples if x.is_finite()]
        return min(max(sizes), arb(1))

    def _end(self, end: Value, other: Value, inward: int) -> _End:
        if isinstance(end, str):
            beyond = 0 if isinstance(other, str) else -inward * _rank(other)
            return _End(self._approaches(ZERO, -inward, False, _power_above(beyond + 8)))
        width = arb(1) if isinstance(other, str) else abs(_rank(other) - _rank(end))
        near = acb(arb(_rank(end), width.min(1).abs_upper() / 2**24))
        if self(near, True).is_finite() or not width > 0:
            return _End(iter([(acb(end), acb(0))]))
        try:
            return _End(self._approaches(end, inward, True, _power_above(8 / width.min(0.5))))
        except UnableError:
            if not self(near, False).is_finite():
                raise
            return _End(iter([(acb(end), acb(0))]))  # it is bounded, which Arb can work with

    def _approaches(
        self, end: Value, direction: int, inverted: bool, nearest: int
    ) -> Iterator[tuple[acb, acb]]:
        """Points ever closer to an end, each with the integral from there to the end."""

        def expand(span: Range) -> Expansion:
            at = tails.place(span, end, direction, inverted=inverted)
            f = Far(self.balls, self.x, at)(self.body)
            return f.scaled(fmpq(1), Monomial(fmpq(-2))) if inverted else f

        bits = flint.ctx.prec - 20 if inverted and not end == 0 else 400  # noqa: SIM201
        reach = {"nearest": nearest, "farthest": max(2**bits, nearest)}
        for t, tail in tails.expansions(self.balls, expand, whole=False, **reach):
            yield acb(end + direction * (fmpq(1, t) if inverted else fmpq(t))), tail

    def _piece(self, left: _End, right: _End) -> acb:
        middle = self._stretch(left.point, right.point)
        for end, sign in ((left, -1), (right, 1)):
            while middle.is_finite():
                size = (middle + left.tail + right.tail).abs_lower().max(self.scale)
                if end.tail.rad() <= (self.balls.rule.tolerance * size).max(middle.rad()):
                    break
                if not (closer := next(end.approaches, None)):
                    break
                point, tail = closer
                if tail.rad() < end.tail.rad():
                    step = self._stretch(end.point, point)
                    if not step.rad() < end.tail.rad():
                        break
                    middle, end.point, end.tail = middle + sign * step, point, tail
        return middle + left.tail + right.tail

    def _stretch(self, a: acb, b: acb) -> acb:
        bits, tolerance = flint.ctx.prec - self.balls.rule.spare + 40, self.balls.rule.tolerance
        return _by_arb(
            self,
            a,
            b,
            rel_tol=tolerance,
            abs_tol=tolerance * self.scale,
            eval_limit=EFFORT * bits,
            depth_limit=4 * bits,
            use_heap=True,
        )


class _End:
    """How far a piece has been integrated towards one end, and the integral over the rest."""

    def __init__(self, approaches: Iterator[tuple[acb, acb]]) -> None:
        self.approaches = approaches
        self.point, self.tail = next(approaches)


def _by_arb(f: Callable[[acb, bool], acb], a: acb, b: acb, **options: Any) -> acb:
    """An exception cannot pass through Arb, which would go on with a stale value."""
    failures: list[BaseException] = []
    returns = 0

    def guarded(x: acb, analytic: bool) -> acb:
        nonlocal returns
        try:
            value = acb(0) if failures else f(x, analytic)
        except BaseException as error:
            failures.append(error)
            value = acb(0)
        returns += 1
        return value

    # An interrupt can also land before the `try`. A cache of no size counts the calls from C.
    counted = lru_cache(maxsize=0)(guarded)
    value = acb.integral(counted, a, b, **options)
    if failures:
        raise failures[0]
    if counted.cache_info().misses != returns:
        raise UnableError("an integral was interrupted")
    return value


def _is_direct(part: Node, body: Node) -> bool:
    return isinstance(part, tree.Call | tree.Pow) and not tree.has(body, tree.When)


def _power_above(x: arb) -> int:
    """A power of 2 that is at least x, and at least 16."""
    mantissa, exponent = arb(x).max(15).upper().man_exp()
    return 1 << (int(mantissa).bit_length() + int(exponent))


def _inside(low: Value, marks: list[Value], high: Value) -> list[Value]:
    """The marks that lie strictly between the ends and apart from one another, in order."""
    kept: list[Value] = []
    for mark in sorted(marks, key=lambda mark: (float(_rank(mark)), not isinstance(mark, fmpq))):
        if _rank(kept[-1] if kept else low) < _rank(mark) < _rank(high):
            kept.append(mark)
    return kept
