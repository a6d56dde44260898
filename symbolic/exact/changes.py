"""Changes of variable that bring an integral to one of the classical kinds.

Each change is a smooth map of one range onto another, which rises or falls throughout. Its
constants are read off the integrand, and their signs must be shown. The range is first moved to
(0, 1), (0, ∞) or the line. Then a new variable u is taken for

- the distance from a centre of the integrand, on each side of it;
- w, where the integrand has 1 + w or exp(−w), and w is a positive multiple of a power or an
  exponential of x;
- x/(1 + x), or ±log x.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.integrals import Integrator
from beltrami.symbolic.exact.residues import Contour
from beltrami.symbolic.exact.terms import A, Terms
from beltrami.symbolic.language.tree import Symbol
from beltrami.symbolic.points.domains import Reals
from flint import fmpq

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter

UNIT, HALF, LINE = (0, 1), (0, math.inf), (-math.inf, math.inf)
_DOMAINS = {UNIT: Reals(0, 1), HALF: Reals(0), LINE: Reals()}
MOST_CHANGES = 3
# A denominator may divide 1 − exp(−q·rate·x) for one of these q.
PERIODS = (1, 2, 3, 4, 6, 8, 12)


class Change(NamedTuple):
    """x as a formula in the new variable A, and in B and C. `way` is −1 if it falls."""

    formula: str
    span: tuple[float, float]
    constants: tuple[Element, ...] = ()
    way: int = 1


class Changer(Terms):
    def __init__(self, interpret: Interpreter, variable: Element, depth: int = 0) -> None:
        super().__init__(interpret, variable)
        self.depth = depth

    def integral(self, integrand: Element, low: Any, high: Any) -> Element:
        integrator = Integrator(self.interpret, self.variable)
        try:
            return integrator.integral(integrand, low, high)
        except UnsupportedError as error:
            refusal = error
        if not (integrand := integrand.rooted()).terms:
            return integrand
        span = tuple(end.rational if isinstance(end, Element) else end for end in (low, high))
        for pieces in self._changes(integrand, span, low, high):
            with suppress(UnsupportedError):
                return self.field.sum(self._after(piece, integrand) for piece in pieces).collected()
        for rate in self._rates(integrand) if span == HALF else ():
            with suppress(UnsupportedError):
                return integrator.hurwitz(integrand, rate)
        if span in (HALF, LINE) and not self.depth:
            with suppress(UnsupportedError):
                contour = Contour(self.interpret, self.variable)
                return contour.line(integrand) if span == LINE else contour.half_line(integrand)
        raise refusal

    def _after(self, change: Change, integrand: Element) -> Element:
        field, name = self.field, Symbol(f"u{self.depth}", "real", (), 0)
        u = self.interpret.ranges.shared_dummy(name, _DOMAINS[change.span], {A: integrand})
        path, speed = (self.value(change.formula, u, *change.constants, by=(k, 0)) for k in (0, 1))
        changed = (self.at(integrand, path) * speed * field.constant(change.way)).rooted()
        ends = (end if math.isinf(end) else field.constant(int(end)) for end in change.span)
        return Changer(self.interpret, u, self.depth + 1).integral(changed, *ends)

    def _changes(self, f: Element, span: Any, low: Any, high: Any) -> Iterator[list[Change]]:
        """Each list covers the range."""
        if self.depth == MOST_CHANGES:
            return
        if span not in _DOMAINS:
            yield from ([change] for change in self._to_a_standard_range(low, high))
            return
        yield from ([change] for w in self._summands(f) for change in self._taking(w, span))
        has_logs = any(
            a.head == "log" and a.arguments[0].terms == self.variable.terms for a in self._atoms(f)
        )
        if span == LINE and not self.depth:
            for centre in self._centres(f):
                yield [Change("B + A", HALF, (centre,)), Change("B - A", HALF, (centre,), -1)]
        elif span == HALF and (self.variable + self.one).collected().factors <= self._factors(f):
            yield [Change("A/(1 - A)", UNIT)]
        elif span == HALF and has_logs:
            yield [Change("exp(A)", LINE)]
        elif span == UNIT and has_logs and not self.depth:
            yield [Change("exp(-A)", HALF, way=-1)]

    def _to_a_standard_range(self, low: Any, high: Any) -> Iterator[Change]:
        if isinstance(low, Element) and isinstance(high, Element):
            if self._direction(high - low):
                yield Change("B + (C - B)*A", UNIT, (low, high))
        elif isinstance(low, Element) and high == math.inf:
            if self._direction(low) > 0:
                yield Change("B*exp(A)", HALF, (low,))
            yield Change("B + A", HALF, (low,))
        elif isinstance(high, Element) and low == -math.inf:
            yield Change("B - A", HALF, (high,), -1)

    def _taking(self, w: Element, span: Any) -> Iterator[Change]:
        """The change to u = |w|, if that is c·xᵖ or c·exp(px) and runs over a standard range."""
        field, w = self.field, w * self.field.constant(self._direction(w))
        if not w.terms or w.terms == self.variable.terms:
            return
        rate = (self.slope(w) / w).collected()
        p = rate if span == LINE else (rate * self.variable).collected()
        if not (self.is_fixed(p) and (way := self._direction(p))):
            return
        plain = field.exp(p * self.variable) if span == LINE else field.power(self.variable, p)
        if not self.is_fixed(c := self._without_x(w / plain)):
            return
        if span == LINE:
            yield Change("log(A/B)/C", HALF, (c, p), way)
        elif span == HALF or (c.rational == 1 and way > 0):
            yield Change("(A/B)^(1/C)", span, (c, p), way)

    def _without_x(self, product: Element) -> Element:
        """Exponentials may cancel only once their exponents are added up."""
        product = product.collected()
        return product if self.is_fixed(product) else self.field.exp(self.field.log(product))

    def _direction(self, element: Element) -> int:
        """±1 if it has that sign, and is neither 0 nor infinite anywhere. Otherwise 0."""
        signs, product = self.field.signs, element.collected()
        sign = signs.of(product)
        is_regular = sign and sign.strict and all(map(signs.never_zero, product.factors))
        return sign.direction if sign and is_regular else 0

    def _factors(self, element: Element) -> set[int]:
        """Those that have x and cannot be multiplied out: divisors, and those inside functions."""
        inner = (a for atom in self._atoms(element) for a in atom.arguments)
        below = {f for monomial in element.terms for f, k in monomial if k < 0}
        found = below.union(*(a.factors for a in inner))
        return {f for f in found if not self.is_fixed(self.field.factor(f))}

    def _atoms(self, element: Element) -> Iterator[Any]:
        for g in sorted(filter(self.moves, element.generators)):
            yield self.field.atoms[g]
            for argument in self.field.atoms[g].arguments:
                yield from self._atoms(argument)

    def _summands(self, element: Element) -> list[Element]:
        """The ratio of the terms of each binomial, and each exponent without a logarithm."""
        field, found = self.field, []
        for f in sorted(self._factors(element)):
            terms = by_powers(field.factor(f), self.moves)
            if len(terms) == 2 and frozenset() in terms:
                constant = terms[frozenset()]
                found.append(((field.factor(f) - constant) / constant).collected())
        for atom in self._atoms(element):
            inner = {
                field.atoms[g].head for a in atom.arguments for g in a.generators if self.moves(g)
            }
            if atom.head == "exp" and "log" not in inner and self._is_steep(atom.arguments[0]):
                found.append(atom.arguments[0])
        return list({w.key: w for w in found}.values())

    def _is_steep(self, exponent: Element) -> bool:
        """The tables have those that are linear or quadratic in x."""
        powers = self.parts(exponent)[1]
        return powers not in ({min(self.variable.factors): 1}, {min(self.variable.factors): 2})

    def _centres(self, element: Element) -> list[Element]:
        """The roots of its linear factors and the vertices of its quadratic ones, if real."""
        field, found = self.field, []
        for f in sorted(self._factors(element)):
            others = (g for g in field.degrees[f] if g != self.x)
            degree = field.degrees[f].get(self.x)
            if degree in (1, 2) and not any(map(self.moves, others)):
                *_, b, a = map(field.factorise, field.coefficients(f, self.x))
                if self._direction(a):
                    found.append((-b / a * field.constant(fmpq(1, degree))).collected())
        # A root at 0 most often comes from multiplying out, so it is tried last.
        centres = {c.key: c for c in found if c.terms and field.is_real(c)}
        return [*centres.values(), field.constant(0)]

    def _rates(self, element: Element) -> Iterator[Element]:
        """Multiples of the rate of an exponential in its denominator, or else 1."""
        field = self.field
        sums = (f for f in sorted(self._factors(element)) if field.weights[f])
        waves = [g for f in sums for g in field.degrees[f] if self.moves(g)]
        if not waves:
            yield self.one
        elif field.atoms[waves[0]].head == "exp":
            rate = (field.atoms[waves[0]].arguments[0] / self.variable).collected()
            if self.is_fixed(rate) and (way := self._direction(rate)):
                yield from (rate * field.constant(way * q) for q in PERIODS)
