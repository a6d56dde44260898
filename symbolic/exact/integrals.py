"""Exact integrals and series of the classical kinds: Gauss, gamma, beta, powers and Poisson.

An integrand is multiplied out into terms x^α (1 − x)^β logʲx logᵏ(1 − x) exp(bx + cx²). Each must
be shown to converge on the whole domain, so that they may be integrated one by one.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, reduce
from typing import TYPE_CHECKING, Any

from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.exponentials import merged
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.writing import written
from beltrami.symbolic.functions import ELEMENTARY
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.language.tree import Node, Symbol
from beltrami.symbolic.points.derivatives import derivative
from flint import fmpq, fmpz

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter

A, B, C = (Symbol(name, "complex", (), -1) for name in "ABC")
REFUSAL = "no exact method is known for this integral or sum"
# ∫ exp(Bx − Cx²) dx over the line, ∫ x^(A−1) exp(−Bx^C) dx over x > 0, and Euler's beta integral.
GAUSS, EULER, BETA = "sqrt(pi/C)*exp(B^2/(4*C))", "gamma(A/C)/(C*B^(A/C))", "beta(A, B)"


@dataclass(frozen=True)
class Shape:
    """The part of a term that depends on x. `factorials` counts the divisions by x!."""

    alpha: Element
    beta: Element
    linear: Element
    square: Element
    logs: tuple[int, int]
    factorials: int


@cache
def _formula(text: str, by_a: int = 0, by_b: int = 0) -> Node:
    """Each derivative by an exponent brings a logarithm into the integral."""
    return reduce(
        derivative, [A] * by_a + [B] * by_b, Parser({"A": A, "B": B, "C": C}).expression(text)
    )


class Integrator:
    def __init__(self, interpret: Interpreter, variable: Element) -> None:
        self.interpret, self.field, self.variable = interpret, interpret.field, variable
        (self.x,) = variable.generators
        self.complement = (self.field.constant(1) - variable).collected()

    def integral(self, integrand: Element, low: Any, high: Any) -> Element:
        parts = (c * self._integral(shape, low, high) for shape, c in self._shapes(integrand))
        return merged(self.field, self.field.sum(parts)).collected()

    def series(self, term: Element, first: int) -> Element:
        """The sum from `first` to infinity."""
        field, parts = self.field, []
        self._require(0 <= first < 100)
        self._require_each_term(first)
        for shape, c in self._shapes(term):
            n, ratio = self._whole(shape.alpha), field.exp(shape.linear)
            if shape.beta.terms or shape.square.terms or any(shape.logs):
                raise UnsupportedError(REFUSAL)
            if shape.factorials != 1:
                self._require(not shape.factorials)
                self._require_positive(field.constant(1) - ratio * field.conjugate(ratio))
            head = field.sum(
                field.constant(fmpq(k**n, math.factorial(k) ** shape.factorials)) * ratio**k
                for k in range(first)
            )
            parts.append(c * (self._moment(n, ratio, shape.factorials) - head))
        return field.sum(parts).collected()

    def _require_each_term(self, first: int) -> None:
        """A factor or a function that has cancelled may still make one term undefined."""
        field = self.field
        moving = {g for g in range(field.size) if field.depends_on(g, self.x)}
        for f in sorted(field.divisors):
            if not moving.isdisjoint(field.degrees[f]):
                self._require(field.signs.never_zero(f) or (first and f in self.variable.factors))
        for g in moving:
            if field.atoms[g].arguments and field.atoms[g].head not in ELEMENTARY:
                self._require(field.signs.is_finite(field.generator(g)))

    def binomial_sum(self, term: Element, last: Element) -> Element:
        """Σ kⁿzᵏ/(k!·(N − k)!) from 0 to N, where k·(k − 1)···(k − j + 1) for kⁿ would give
        zʲ·(1 + z)^(N − j)/(N − j)!."""
        field, one, parts = self.field, self.field.constant(1), []
        ends = field.summands(last)
        self._require(all(map(field.is_integer, last.generators)) and last.is_polynomial)
        self._require(all(c.q == 1 for end in ends for c in end.terms.values()))
        rest = field.atom("gamma", last - self.variable + one)
        self._require_each_term(0)
        for shape, c in self._shapes((term * rest).collected()):
            self._require(shape.factorials == 1 and not any(shape.logs))
            self._require(not shape.beta.terms and not shape.square.terms)
            n, z = self._whole(shape.alpha), field.exp(shape.linear)
            self._require_positive(one + z)
            whole = field.power(one + z, last) / self.interpret(
                _formula("gamma(A)"), {A: last + one}
            )
            for j in range(n + 1):
                falling = field.product(last - field.constant(k) for k in range(j))
                weight = field.constant(fmpz.stirling_s2(n, j)) * (z / (one + z)) ** j
                parts.append(c * whole * falling * weight)
        return field.sum(parts).collected()

    def _moment(self, n: int, z: Element, factorials: int) -> Element:
        """Σ kⁿzᵏ/k!, or the same without the factorial, with kⁿ written in falling powers."""
        field, rest = self.field, self.field.constant(1) - z

        def falling(j: int) -> Element:
            if factorials:
                return z**j * field.exp(z)
            return z**j * field.constant(math.factorial(j)) / rest ** (j + 1)

        return field.sum(field.constant(fmpz.stirling_s2(n, j)) * falling(j) for j in range(n + 1))

    def _gauss(self, n: int, b: Element, c: Element) -> Element:
        """∫ xⁿ exp(bx − cx²) dx over the line, by parts."""
        field = self.field
        before, moment = field.constant(0), self.interpret(_formula(GAUSS), {B: b, C: c})
        for k in range(n):
            following = (b * moment + field.constant(k) * before) / (field.constant(2) * c)
            before, moment = moment, following.collected()
        return moment

    def _integral(self, shape: Shape, low: Any, high: Any) -> Element:
        field, one = self.field, self.field.constant(1)
        ends = [end.rational if isinstance(end, Element) else end for end in (low, high)]
        a, b = shape.alpha + one, shape.beta + one
        has_rate = shape.linear.terms or shape.square.terms
        self._require(not shape.factorials)
        if ends == [0, 1] and not has_rate:
            self._require_positive(a, b)
            return self.interpret(_formula(BETA, *shape.logs), {A: a, B: b})
        self._require(not shape.beta.terms and not shape.logs[1])
        if ends == [-math.inf, math.inf]:
            self._require(not shape.logs[0])
            self._require_positive(-shape.square)
            return self._gauss(self._whole(shape.alpha), shape.linear, -shape.square)
        if ends == [0, math.inf]:
            self._require(not (shape.linear.terms and shape.square.terms))
            rate = -(shape.linear + shape.square)
            self._require_positive(a, rate)
            degree = 2 if shape.square.terms else 1
            return self.interpret(_formula(EULER, shape.logs[0]), {A: a, B: rate, C: degree})
        self._require(not has_rate and not shape.logs[0])
        self._require(isinstance(low, Element) and isinstance(high, Element))
        # A power has an antiderivative on any interval if it is whole, and otherwise right of 0.
        n = shape.alpha.rational
        if n is None or n < 0 or n.denominator != 1:
            self._require_positive(low, high)
        if n == -1:
            return field.log(high) - field.log(low)
        self.interpret.require_for_each_integer(a.collected().factors)
        return (field.power(high, a) - field.power(low, a)) / a

    def _require(self, holds: object) -> None:
        if not holds:
            raise UnsupportedError(REFUSAL)

    def _require_positive(self, *values: Element) -> None:
        for value in values:
            if self.field.signs.of(value + self.field.conjugate(value)) != POSITIVE:
                shown = written(value)
                raise UnsupportedError(f"the exact method needs {shown} > 0, which is not shown")

    def _whole(self, alpha: Element) -> int:
        n = alpha.rational
        if n is None or n < 0 or n.denominator != 1:
            raise UnsupportedError(REFUSAL)
        return int(n.numerator)

    def _parts(self, term: Element) -> tuple[Element, dict[int, int]]:
        """A single product as its part without x, and the exponents of its other factors."""
        field, ((monomial, c),) = self.field, term.terms.items()
        moving = {
            f: k for f, k in monomial if any(field.depends_on(g, self.x) for g in field.degrees[f])
        }
        return Element(field, {frozenset(p for p in monomial if p[0] not in moving): c}), moving

    def _shapes(self, integrand: Element) -> list[tuple[Shape, Element]]:
        found = []
        for powers, c in by_powers(integrand, lambda g: self.field.depends_on(g, self.x)).items():
            if (coefficient := c.collected()).terms:
                shape, sign = self._shape(dict(powers))
                found.append((shape, coefficient * sign))
        return found

    def _kind(self, f: int) -> str:
        """Which of the few known functions of x a factor is."""
        field = self.field
        factor, rest = field.factor(f), self.complement
        g = field.as_generator(factor)
        if g == self.x or factor.terms == (-rest).terms:
            return "x" if g == self.x else "x-1"
        if g is None:
            raise UnsupportedError(REFUSAL)
        head, arguments = field.atoms[g].head, [a.terms for a in field.atoms[g].arguments]
        successor = (self.variable + field.constant(1)).collected()
        known = {"x": [self.variable.terms], "1-x": [rest.terms], "x+1": [successor.terms]}
        inner = next((name for name, terms in known.items() if terms == arguments), "?")
        return "exp" if head == "exp" else f"{head}({inner})"

    def _shape(self, moving: dict[int, int]) -> tuple[Shape, Element]:
        field, zero = self.field, self.field.constant(0)
        powers = dict.fromkeys(("x", "x-1", "log(x)", "log(1-x)", "gamma(x+1)"), 0)
        rates = dict.fromkeys((("log(x)", 1), ("log(1-x)", 1), ("x", 1), ("x", 2)), zero)
        for f, k in moving.items():
            if (kind := self._kind(f)) != "exp":
                self._require(kind in powers)
                powers[kind] += k
                continue
            (g,) = field.degrees[f]
            rate, inner = self._parts(field.atoms[g].arguments[0])
            self._require(len(inner) == 1)
            ((h, degree),) = inner.items()
            self._require((self._kind(h), degree) in rates)
            rates[self._kind(h), degree] += rate * field.constant(k)
        logs = powers["log(x)"], powers["log(1-x)"]
        self._require(min(logs) >= 0)
        alpha, beta, linear, square = (rate.collected() for rate in rates.values())
        alpha, beta = alpha + field.constant(powers["x"]), beta + field.constant(powers["x-1"])
        shape = Shape(
            alpha.collected(), beta.collected(), linear, square, logs, -powers["gamma(x+1)"]
        )
        return shape, field.constant(fmpq(-1) ** powers["x-1"])
