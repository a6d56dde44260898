"""Nested integrals of the normal, gamma and beta kinds at one point, enclosed, in any dimension.

The integrand is multiplied out into powers and logarithms of its variables, times the exponential
of a quadratic. The variables on the whole line are integrated out one at a time, by parts and by
completing the square. What is left is a product of gamma and beta integrals.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from operator import add
from typing import TYPE_CHECKING, Any

from beltrami.symbolic.functions.record import whole
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import INFINITY, ONE, ZERO, Call, Integral, Node
from beltrami.symbolic.points import linear
from beltrami.symbolic.points.derivatives import Slope, Swapped, formula_of, squared_modulus
from beltrami.symbolic.points.values import (
    DivergesError,
    UnableError,
    Value,
    conjugate,
    is_real,
    power,
)
from flint import acb, acb_series, arb, fmpq

if TYPE_CHECKING:
    from beltrami.symbolic.points.balls import Balls

MOST_PRODUCTS = 400_000
LINE, RAY, UNIT = (-INFINITY, INFINITY), (ZERO, INFINITY), (ZERO, ONE)
# For each variable x, a monomial has the exponents of those of these that its range allows.
PARTS = {LINE: ("x",), RAY: ("x", "log x"), UNIT: ("x", "log x", "1 - x", "log(1 - x)")}
Polynomial = dict[tuple[int, ...], Value]
# Fractional powers of those parts, by their places; and powers of exp(u), by the trees u.
Weight = frozenset[tuple[Any, fmpq]]
Terms = dict[Weight, Polynomial]
PLAIN: Weight = frozenset()
NOT_CLASSICAL = "a nested integral is not of the normal, gamma or beta kind"


@lru_cache(maxsize=4096)
def peeled(e: Node) -> tuple[tuple[tuple[Node, Any], ...], Node]:
    """The variables with their ranges, from the outside in, and the integrand."""
    ranges = []
    while isinstance(e, Integral) and (e.low, e.high) in PARTS:
        ranges.append((e.variable, (e.low, e.high)))
        e = e.body.inside if isinstance(e.body, Swapped) else e.body
    return tuple(ranges), e


def is_nested(e: Node) -> bool:
    return len(peeled(e)[0]) > 1


def integral(balls: Balls, e: Node) -> acb:
    ranges, body = peeled(e)
    key = (ranges, balls)
    if key not in balls.notes.grids:
        balls.notes.grids[key] = _Moments(balls, dict(ranges))
    return balls.notes.grids[key].total(body)


def _gathered(terms: Iterable[tuple[tuple[int, ...], Value]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, c in terms:
        total[monomial] = total[monomial] + c if monomial in total else c
    return {monomial: c for monomial, c in total.items() if not c == 0}  # noqa: SIM201


def _joined(*weights: Iterable[tuple[Any, fmpq]]) -> Weight:
    total: dict[Any, fmpq] = {}
    for base, k in (pair for weight in weights for pair in weight):
        total[base] = total.get(base, 0) + k
    return frozenset(pair for pair in total.items() if pair[1])


def _moved(monomial: tuple[int, ...], place: int, step: int) -> tuple[int, ...]:
    return (*monomial[:place], monomial[place] + step, *monomial[place + 1 :])


class _Moments:
    def __init__(self, balls: Balls, ranges: dict[Node, Any]) -> None:
        self.balls, self.ranges = balls, ranges
        self.places: dict[tuple[Node, str], int] = {}
        for x, span in ranges.items():
            for part in PARTS[span]:
                self.places[x, part] = len(self.places)
        self.one = (0,) * len(self.places)
        self.expanded = cache(self._expanded)
        self.integrals = cache(lambda weight: _Weighted(self, weight))

    def total(self, body: Node) -> acb:
        terms, parts = self.expanded(body), []
        for weight, polynomial in terms.items():
            try:
                weighted = self.integrals(weight)
                parts += [c * weighted.of(monomial, c) for monomial, c in polynomial.items()]
            except DivergesError:
                if len(terms) > 1:  # they may cancel
                    raise UnableError("a nested integral is not shown to converge") from None
                raise
        return sum(parts, acb(0))

    def _sum(self, parts: Iterable[Terms]) -> Terms:
        grouped: dict[Weight, list[Any]] = {}
        for weight, polynomial in (pair for part in parts for pair in part.items()):
            grouped.setdefault(weight, []).extend(polynomial.items())
        return {weight: p for weight, terms in grouped.items() if (p := _gathered(terms))}

    def _times(self, a: Terms, b: Terms) -> Terms:
        return self._sum(
            {_joined(v, w): self.product(p, q)} for v, p in a.items() for w, q in b.items()
        )

    def product(self, p: Polynomial, q: Polynomial) -> Polynomial:
        self.balls.notes.work += len(p) * len(q) // 4
        if len(p) * len(q) > MOST_PRODUCTS:
            raise UnableError("a nested integral has too many terms")
        pairs = ((s, t) for s in p.items() for t in q.items())
        return _gathered((tuple(map(add, m, n)), c * d) for (m, c), (n, d) in pairs)

    def _constant(self, c: Value) -> Terms:
        return self._sum([{PLAIN: {self.one: c}}])

    def _part(self, x: Node, part: str, k: Value = 1) -> Terms:
        return {PLAIN: {_moved(self.one, self.places[x, part], 1): k}}

    def _expanded(self, e: Node) -> Terms:
        if e.free.isdisjoint(self.ranges):
            return self._constant(self.balls(e))
        match e:
            case tree.Symbol():
                return self._part(e, "x", fmpq(1))
            case tree.Add(terms):
                return self._sum(map(self.expanded, terms))
            case tree.Mul(factors):
                values = sorted(
                    map(self.expanded, factors), key=lambda t: sum(map(len, t.values()))
                )
                return reduce(self._times, values)
            case tree.Pow(base, exponent) if exponent.free.isdisjoint(self.ranges):
                smooth = squared_modulus(base, exponent)
                return self.expanded(smooth) if smooth else self._power(base, self.balls(exponent))
            case tree.Pow(base, exponent):
                return self.expanded(tree.call("exp", exponent * tree.call("log", base)))
            case Call("exp", (u,)):
                return {frozenset([(u, fmpq(1))]): {self.one: fmpq(1)}}
            case Call("log", (u,)):
                return self._log(u)
            case Call("conjugate", (u,)):
                return {PLAIN: {m: conjugate(c) for m, c in self.polynomial(u).items()}}
            case Call("sqrt" | "re" | "im" | "Abs" as name):
                return self.expanded(instance(e, _DEFINITIONS[name]))
            case Slope():
                return self.expanded(formula_of(e))
            case linear.Determinant() | linear.InverseEntry():
                return self.expanded(e.by_minors)
            case tree.Sum() | tree.Product() if (e.low.free | e.high.free).isdisjoint(self.ranges):
                first, last = whole(self.balls(e.low)), whole(self.balls(e.high))
                if first is not None and last is not None and 0 <= last - first < 200:
                    row = (tree.applied(e.function, tree.number(k)) for k in range(first, last + 1))
                    return self.expanded(
                        (tree.Add if isinstance(e, tree.Sum) else tree.Mul)((*row,))
                    )
        raise UnableError(NOT_CLASSICAL)

    def polynomial(self, e: Node) -> Polynomial:
        terms = self.expanded(e)
        if set(terms) - {PLAIN}:
            raise UnableError(NOT_CLASSICAL)
        return terms.get(PLAIN, {})

    def _single(self, e: Node) -> tuple[Value, Weight]:
        """It as one product, after the factors 1 − x have been divided out."""
        if len(terms := self.expanded(e)) != 1:
            raise UnableError(NOT_CLASSICAL)
        ((weight, p),) = terms.items()
        for x in (x for x, span in self.ranges.items() if span == UNIT):
            at, other = self.places[x, "x"], self.places[x, "1 - x"]
            while not _gathered((_moved(m, at, -m[at]), c) for m, c in p.items()):
                top = max(m[at] for m in p)
                partial_sums = ((m, j, c) for m, c in p.items() for j in range(top - m[at]))
                p = _gathered((_moved(_moved(m, at, j), other, 1), c) for m, j, c in partial_sums)
        if len(p) != 1:
            raise UnableError(NOT_CLASSICAL)
        ((monomial, c),) = p.items()
        return c, _joined(weight, enumerate(map(fmpq, monomial)))

    def _positive(self, e: Node) -> tuple[Value, Weight]:
        c, bases = self._single(e)
        allowed = {self.places[x, part] for x, part in self.places if "log" not in part}
        allowed -= {self.places[x, "x"] for x, span in self.ranges.items() if span == LINE}
        for base, _ in bases:
            is_exp = isinstance(base, Node) and all(map(is_real, self.polynomial(base).values()))
            if not (is_exp or base in allowed):
                raise UnableError(NOT_CLASSICAL)
        return c, bases

    def _power(self, base: Node, s: Value) -> Terms:
        if (n := whole(s)) is not None and 0 <= n < 20:
            return reduce(self._times, [self.expanded(base)] * n, self._constant(fmpq(1)))
        if not isinstance(s, fmpq):
            raise UnableError(NOT_CLASSICAL)
        c, bases = self._positive(base)
        powers = {base: k * s for base, k in bases}
        floors = [int(powers.get(place, fmpq(0)).floor()) for place in range(len(self.one))]
        weight = _joined(powers.items(), ((place, -fmpq(k)) for place, k in enumerate(floors)))
        return {weight: {tuple(floors): power(c, s)}}

    def _log(self, u: Node) -> Terms:
        c, bases = self._positive(u)
        parts = [self._constant(acb(c).log())]
        for base, k in bases:
            # In PARTS, each logarithm stands just after its argument.
            logarithm = (
                self.polynomial(base)
                if isinstance(base, Node)
                else {_moved(self.one, base + 1, 1): 1}
            )
            parts.append({PLAIN: {m: k * d for m, d in logarithm.items()}})
        return self._sum(parts)


_DEFINITIONS = {
    "sqrt": "z^(1/2)",
    "re": "(z + conjugate(z))/2",
    "im": "(z - conjugate(z))/(2*I)",
    "Abs": "(z*conjugate(z))^(1/2)",
}


class _Weighted:
    """The integrals of monomials against one weight."""

    def __init__(self, moments: _Moments, weight: Weight) -> None:
        self.places, self.one, self.ranges = moments.places, moments.one, moments.ranges
        self.fractions = dict(weight)
        exponents = ((moments.polynomial(u), k) for u, k in weight if isinstance(u, Node))
        q = _gathered((m, k * c) for p, k in exponents for m, c in p.items())
        for (_, part), at in self.places.items():  # exp(k·log x) is a power
            if "log" in part and isinstance(q.get(m := _moved(self.one, at, 1)), fmpq):
                self.fractions[at - 1] = self.fractions.get(at - 1, 0) + q.pop(m)
        # For each variable on the line: its place, and the c and ℓ of its terms −c·x² + ℓ·x.
        self.gaussians: list[tuple[int, Value, Polynomial]] = []
        self.scale = acb(1)
        for at in (self.places[x, "x"] for x, span in self.ranges.items() if span == LINE):
            c = -q.pop(_moved(self.one, at, 2), fmpq(0))
            slope = {_moved(m, at, -1): q.pop(m) for m in list(q) if m[at]}
            is_linear = all(sum(m) <= 1 and min(m) >= 0 and not m[at] for m in slope)
            # An oscillation may only be a plain wave, or it would hide how the modulus grows.
            is_steady = all(0 in acb(d).imag for m, d in slope.items() if m != self.one)
            if not (is_linear and is_steady and 0 in acb(c).imag and acb(c).real > 0):
                raise UnableError(NOT_CLASSICAL)
            square = moments.product(slope, slope).items()
            q = _gathered([*q.items(), *((m, d / (4 * c)) for m, d in square)])
            self.gaussians.append((at, c, slope))
            self.scale *= (arb.pi() / acb(c)).sqrt()
        self.scale *= acb(q.pop(self.one, 0)).exp()
        # For each variable on the ray, the b and k of its term −b·xᵏ.
        self.decays = {}
        for x in (x for x, span in self.ranges.items() if span == RAY):
            own = {k: m for k in (1, 2) if (m := _moved(self.one, self.places[x, "x"], k)) in q}
            if len(own) != 1:
                raise UnableError(NOT_CLASSICAL)
            ((k, m),) = own.items()
            self.decays[x] = -acb(q.pop(m)), k
        if q or not all(b.real > 0 for b, _ in self.decays.values()):
            raise UnableError(NOT_CLASSICAL)
        self._from = cache(self._from_level)
        self._single = cache(self._of_variable)

    def of(self, monomial: tuple[int, ...], c: Value) -> acb:
        for (x, part), at in self.places.items():
            if "log" not in part and monomial[at] + self.fractions.get(at, 0) <= -1:
                # Terms in x and in 1 − x may cancel, but powers of x alone cannot.
                if self.ranges[x] == RAY and 0 not in acb(c) and UNIT not in self.ranges.values():
                    raise DivergesError("an integral diverges")
                raise UnableError("a nested integral is not shown to converge")
        return self.scale * self._from(0, monomial)

    def _from_level(self, level: int, m: tuple[int, ...]) -> Value:
        """By parts, ∫ xⁿ·exp(ℓx − cx²) = ∫ (ℓ·xⁿ⁻¹ + (n − 1)·xⁿ⁻²)·exp(ℓx − cx²)/2c."""
        if level == len(self.gaussians):
            rest = (x for x, span in self.ranges.items() if span != LINE)
            rows = ((x, *(m[self.places[x, part]] for part in PARTS[self.ranges[x]])) for x in rest)
            return math.prod((self._single(*row) for row in rows), start=fmpq(1))
        at, c, slope = self.gaussians[level]
        if not m[at]:
            return self._from(level + 1, m)
        lower = _moved(m, at, -1)
        total = sum((d * self._from(level, tuple(map(add, lower, n))) for n, d in slope.items()), 0)
        if lower[at]:
            total += lower[at] * self._from(level, _moved(lower, at, -1))
        return total / (2 * c)

    def _of_variable(self, x: Node, n: int, logs: int, other: int = 0, other_logs: int = 0) -> acb:
        """Each logarithm is a derivative by an exponent."""
        a = acb(n + 1 + self.fractions.get(self.places[x, "x"], fmpq(0)))
        if self.ranges[x] == RAY:
            rate, k = self.decays[x]
            s = acb_series([a, 1], prec=logs + 1) / k
            return _derivative(s.gamma() * (-s * rate.log()).exp() / k, logs)
        b = acb(other + 1 + self.fractions.get(self.places[x, "1 - x"], fmpq(0)))
        length = logs + other_logs + 1
        first, second, both = (acb_series([z, 1], prec=length) for z in (a, b, a + b))
        return sum(
            math.comb(logs, i)
            * math.comb(other_logs, j)
            * _derivative(first.gamma(), logs - i)
            * _derivative(second.gamma(), other_logs - j)
            * _derivative(both.rgamma(), i + j)
            for i in range(logs + 1)
            for j in range(other_logs + 1)
        )


def _derivative(series: acb_series, order: int) -> acb:
    if order >= 10:  # which is where Arb's series end by default
        raise UnableError(NOT_CLASSICAL)
    return series[order] * math.factorial(order)
