"""An integrand or summand, multiplied out into terms that tables of integrals have.

A term is a coefficient times x^α (1 − x)^β logʲx logᵏ(1 − x) exp(ax + bx² + c/x), perhaps over x!.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, reduce
from typing import TYPE_CHECKING

from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.derivation import Derivation
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.substitution import Substitution
from beltrami.symbolic.exact.writing import written
from beltrami.symbolic.language.parser import Parser
from beltrami.symbolic.language.tree import Node, Symbol
from beltrami.symbolic.points.derivatives import derivative
from flint import fmpq

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter

A, B, C = (Symbol(name, "complex", (), -1) for name in "ABC")
REFUSAL = "no exact method is known for this integral or sum"
MOST_ORDER = 16


@dataclass(frozen=True)
class Shape:
    """The part of a term that depends on x. `factorials` counts the divisions by x!."""

    alpha: Element
    beta: Element
    linear: Element
    square: Element
    inverse: Element
    logs: tuple[int, int]
    factorials: int

    @property
    def is_exponential(self) -> bool:
        """Whether it is x^α exp(ax), apart from factorials."""
        return not (self.beta.terms or self.square.terms or self.inverse.terms or any(self.logs))


@cache
def _formula(text: str, by_a: int, by_b: int) -> Node:
    formula = Parser({"A": A, "B": B, "C": C}).expression(text)
    return reduce(derivative, [A] * by_a + [B] * by_b, formula)


def require(holds: object) -> None:
    if not holds:
        raise UnsupportedError(REFUSAL)


def whole(alpha: Element) -> int:
    n = alpha.rational
    if n is None or n < 0 or n.denominator != 1:
        raise UnsupportedError(REFUSAL)
    return int(n.numerator)


class Terms:
    def __init__(self, interpret: Interpreter, variable: Element) -> None:
        self.interpret, self.field, self.variable = interpret, interpret.field, variable
        (self.x,) = variable.generators
        self.one = self.field.constant(1)

    def moves(self, g: int) -> bool:
        return self.field.depends_on(g, self.x)

    def is_fixed(self, element: Element) -> bool:
        return not any(map(self.moves, element.generators))

    def value(self, text: str, *values: Element, by: tuple[int, int] = (0, 0)) -> Element:
        """A formula in A, B and C. Each derivative `by` A or B brings a logarithm into its sum."""
        return self.interpret(_formula(text, *by), dict(zip((A, B, C), values, strict=False)))

    def slope(self, f: Element) -> Element:
        return Derivation(self.field, {self.x: self.one}, self.interpret.partial)(f).collected()

    def at(self, f: Element, place: Element) -> Element:
        return Substitution(self.interpret, {self.x: place.collected()}.get)(f)

    def taylor(self, f: Element, place: Element, k: int) -> Element:
        """The k-th coefficient of its series there."""
        require(k < MOST_ORDER)
        for _ in range(k):
            f = self.slope(f)
        try:
            value = self.at(f, place)
        except ZeroDivisionError:
            raise UnsupportedError(REFUSAL) from None
        return (value * self.field.constant(fmpq(1, math.factorial(k)))).collected()

    def pole_at_zero(self, product: Element) -> int:
        """The power of x by which it is divided."""
        return max(-self.parts(product)[1].get(min(self.variable.factors), 0), 0)

    def require_positive(self, *values: Element) -> None:
        """In their real parts."""
        for value in values:
            if self.field.signs.of(value + self.field.conjugate(value)) != POSITIVE:
                shown = written(value)
                raise UnsupportedError(f"the exact method needs {shown} > 0, which is not shown")

    def parts(self, term: Element) -> tuple[Element, dict[int, int]]:
        """A single product as its part without x, and the exponents of its other factors."""
        field, ((monomial, c),) = self.field, term.terms.items()
        moving = {f: k for f, k in monomial if any(map(self.moves, field.degrees[f]))}
        return Element(field, {frozenset(p for p in monomial if p[0] not in moving): c}), moving

    def is_wave(self, g: int) -> bool:
        """Whether a generator is exp(ax) for a fixed a."""
        atom, linear = self.field.atoms[g], {min(self.variable.factors): 1}
        return atom.head == "exp" and self.parts(atom.arguments[0])[1] == linear

    def shapes(self, integrand: Element) -> list[tuple[Shape, Element]]:
        found = []
        for powers, c in by_powers(integrand, self.moves).items():
            if (coefficient := c.collected()).terms:
                shape, sign = self._shape(dict(powers))
                found.append((shape, coefficient * sign))
        return found

    def _kind(self, f: int) -> str:
        """Which of the few known functions of x a factor is."""
        field = self.field
        factor, rest = field.factor(f), (self.one - self.variable).collected()
        g = field.as_generator(factor)
        if g == self.x or factor.terms == (-rest).terms:
            return "x" if g == self.x else "x-1"
        if g is None:
            raise UnsupportedError(REFUSAL)
        head, arguments = field.atoms[g].head, [a.terms for a in field.atoms[g].arguments]
        successor = (self.variable + self.one).collected()
        known = {"x": [self.variable.terms], "1-x": [rest.terms], "x+1": [successor.terms]}
        inner = next((name for name, terms in known.items() if terms == arguments), "?")
        return "exp" if head == "exp" else f"{head}({inner})"

    def _shape(self, moving: dict[int, int]) -> tuple[Shape, Element]:
        field, zero = self.field, self.field.constant(0)
        powers = dict.fromkeys(("x", "x-1", "log(x)", "log(1-x)", "gamma(x+1)"), 0)
        exponents = ("log(x)", 1), ("log(1-x)", 1), ("x", 1), ("x", 2), ("x", -1)
        rates = dict.fromkeys(exponents, zero)
        for f, k in moving.items():
            if (kind := self._kind(f)) != "exp":
                require(kind in powers)
                powers[kind] += k
                continue
            (g,) = field.degrees[f]
            rate, inner = self.parts(field.atoms[g].arguments[0])
            require(len(inner) == 1)
            ((h, degree),) = inner.items()
            require((self._kind(h), degree) in rates)
            rates[self._kind(h), degree] += rate * field.constant(k)
        logs = powers["log(x)"], powers["log(1-x)"]
        require(min(logs) >= 0)
        rates["log(x)", 1] += field.constant(powers["x"])
        rates["log(1-x)", 1] += field.constant(powers["x-1"])
        alpha, beta, linear, square, inverse = (rate.collected() for rate in rates.values())
        shape = Shape(alpha, beta, linear, square, inverse, logs, -powers["gamma(x+1)"])
        return shape, field.constant(fmpq(-1) ** powers["x-1"])
