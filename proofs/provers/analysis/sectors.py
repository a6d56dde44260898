"""Bounds on the imaginary part of a sum of logarithms, in units of π.

The angle of u lies in (−1, 1], and in less if the sign of Re u or Im u is known. If u = λv + r for
a real λ and some r > 0, then 0, r and u are a triangle whose angles bound those of u and v at once.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import permutations
from typing import NamedTuple

from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.signs import POSITIVE, Sign
from beltrami.symbolic.language.tree import PI, Call, Node, call, number
from beltrami.symbolic.points.balls import Balls
from flint import arb, fmpq

HALF = fmpq(1, 2)


class End(NamedTuple):
    """An upper bound. Of two equal ones, that which is not `reached` is the smaller."""

    value: fmpq
    reached: bool


class Sector(NamedTuple):
    """Upper bounds on minus the angle, and on the angle."""

    below: End
    above: End

    def times(self, k: fmpq) -> Sector:
        ends = self if k > 0 else self[::-1]
        return Sector(*(End(abs(k) * end.value, end.reached) for end in ends))

    def plus(self, other: Sector) -> Sector:
        pairs = zip(self, other, strict=True)
        return Sector(*(End(a.value + b.value, a.reached and b.reached) for a, b in pairs))

    def meet(self, other: Sector) -> Sector:
        return Sector(*map(min, self, other))


def between(low: fmpq | int, high: fmpq | int, *, closed: bool) -> Sector:
    return Sector(End(-fmpq(low), closed), End(fmpq(high), closed))


PRINCIPAL = Sector(End(fmpq(1), False), End(fmpq(1), True))


class Sectors:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    def is_within_a_turn(self, terms: Mapping[Node, fmpq]) -> bool:
        """Whether the imaginary part of Σ k·term lies strictly between −2π and 2π."""
        sectors = {e: self._of(e) for e in terms}
        groups: dict[tuple[Node, ...], Sector] = {
            (e,): sector.times(terms[e]) for e, sector in sectors.items()
        }
        for f, g, joint in self._triangles(terms, sectors):
            if (f,) in groups and (g,) in groups:
                groups[f, g] = joint.meet(groups.pop((f,)).plus(groups.pop((g,))))
        return max(reduce(Sector.plus, groups.values())) < End(fmpq(2), True)

    def _sign(self, e: Node) -> Sign | None:
        return self.setting.field.signs.of(self.setting.value(e))

    def _of(self, e: Node) -> Sector:
        if not e.free:
            angle = Balls().ball(e).imag / arb.pi()
            is_known = angle.is_finite()
            low, high = (angle.lower().fmpq(), angle.upper().fmpq()) if is_known else (-9, 9)
            return between(low, high, closed=True)
        if isinstance(e, Call) and e.name == "log":
            return self._of_angle(*e.arguments)
        return Sector(*(self._bound(call("im", e) * way) for way in (-1, 1)))

    def _bound(self, y: Node) -> End:
        for h in (fmpq(0), HALF / 2, HALF, fmpq(1)):
            if (sign := self._sign(PI * number(h) - y)) and sign.direction > 0:
                return End(h, not sign.strict)
        return End(fmpq(10**9), True)

    def _of_angle(self, u: Node) -> Sector:
        setting, found = self.setting, PRINCIPAL
        if sign := self._sign(u):
            return between(*[int(sign.direction < 0)] * 2, closed=True)
        if setting.field.signs.avoids_cut(setting.value(u).collected()):
            found = between(-1, 1, closed=False)
        x, y = self._sign(call("re", u)), self._sign(call("im", u))
        if x and x.direction > 0:
            found = found.meet(between(-HALF, HALF, closed=not x.strict))
        # Below the axis the angle is negative, but on it the angle may be π.
        if y and (y.direction > 0 or y.strict or found != PRINCIPAL):
            found = found.meet(between(0, 1, closed=not y.strict).times(fmpq(y.direction)))
        return found

    def _triangles(
        self, terms: Mapping[Node, fmpq], sectors: Mapping[Node, Sector]
    ) -> Iterator[tuple[Node, Node, Sector]]:
        """Pairs of logarithms, each with a bound on the sum of their terms."""
        logs = [e for e in terms if isinstance(e, Call) and e.name == "log" and e.free]
        for f, g in permutations(logs, 2):
            if abs(terms[f]) != abs(terms[g]) or not (way := self._slope(*f.parts, *g.parts)):
                continue
            if terms[f] == terms[g] and way < 0:
                yield f, g, PRINCIPAL.times(terms[f])
            elif terms[f] != terms[g] and way > 0:
                yield f, g, PRINCIPAL.times(terms[g])
            elif terms[f] != terms[g]:
                # On the axis, the difference is ±π only if one of the two is negative.
                ends = (End(fmpq(1), sectors[e].above == PRINCIPAL.above) for e in (g, f))
                yield f, g, Sector(*ends).times(terms[f])

    def _slope(self, u: Node, v: Node) -> int:
        """The sign of λ, if u = λv + r for some r > 0. Otherwise 0."""
        own = Sectors(self.setting.narrowed({}))
        if not own.setting.value(call("im", v)).collected().terms:
            return 0
        field = own.setting.field
        ratio = own.setting.value(call("im", u) / call("im", v)).rooted()
        slope = field.formula(ratio)
        sign = own._sign(slope)
        is_fit = sign and sign.strict and own._sign(u - slope * v) == POSITIVE
        # λ must have a value everywhere, also where Im v is 0.
        is_finite = all(map(field.signs.never_zero, ratio.factors))
        return sign.direction if sign and is_fit and is_finite else 0
