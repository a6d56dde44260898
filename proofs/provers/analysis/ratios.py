"""Series and products whose terms change by a rational ratio.

A rational function of k is c·Π(k + a)/Π(k + b). Its product over 0 ≤ k < n is a quotient of gamma
functions, and so is its infinite product if c = 1 and Σa = Σb. A series with that ratio of terms is
a multiple of ₚF_q(a; b; c), which converges if p ≤ q, or p = q + 1 and |c| < 1; and for |c| = 1 if
Re(Σb − Σa) > 0, or > −1 at c = −1. If the ratio is constant, a finite sum is geometric.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from beltrami.proofs.provers.analysis.boxes import at
from beltrami.proofs.provers.analysis.integers import is_never_a_pole, require_regular
from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.terms import Terms, require
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ONE, ZERO, Call, Node, call
from flint import fmpq

MOST_FACTORS = 24


class Ratio(NamedTuple):
    c: Element
    above: list[Element]
    below: list[Element]


class Ratios(Terms):
    """For one term, in an index that runs over the integers from 0."""

    def __init__(self, setting: Setting, k: Node, term: Node) -> None:
        super().__init__(setting.interpret, setting.value(k))
        self.setting, self.k, self.term = setting, k, term

    def finite_product(self, count: Node) -> Node:
        field, (c, above, below) = self.field, self._factored(self.term)

        def rising(a: Element) -> Node:
            """From its other end if a is near a pole, as k − n is for k < n."""
            x = field.formula(a)
            is_rising = min(self._free_part(a).terms.values(), default=-1) > 0
            if is_rising or is_never_a_pole(self.setting, a):
                return call("gamma", x + count) / call("gamma", x)
            return tree.MINUS_ONE**count * call("gamma", ONE - x) / call("gamma", ONE - x - count)

        quotient = _product(map(rising, above)) / _product(map(rising, below))
        return field.formula(c) ** count * quotient

    def infinite_product(self) -> Node:
        field, (c, above, below) = self.field, self._factored(self.term)
        require(c.rational == 1 and len(above) == len(below))
        require(not (field.sum(above) - field.sum(below)).collected().terms)

        def gamma(a: Element) -> Node:
            return call("gamma", field.formula(a))

        return _product(map(gamma, below)) / _product(map(gamma, above))

    def series(self) -> Node:
        field = self.field
        c, above, below = self._factored(at(self.term, self.k, self.k + 1) / self.term)
        ones = [b for b in below if b.rational == 1]
        if ones:
            below.remove(ones[0])
        else:
            above.append(self.one)
        require(len(above) <= len(below) + 1)
        if len(above) > len(below):
            self._require_convergence(c, field.sum(below) - field.sum(above))
        arguments = tuple(map(field.formula, (*above, *below, c)))
        return at(self.term, self.k, ZERO) * Call(f"hyper_{len(above)}_{len(below)}", arguments)

    def geometric(self, count: Node) -> Node:
        field, parts = self.field, []
        for powers, c in by_powers(self.setting.value(self.term), self.moves).items():
            wave = Element(field, {powers: fmpq(1)})
            require(all(map(self.is_wave, wave.generators)))
            ratio = (self.at(wave, self.variable + self.one) / wave).rooted()
            require(self.is_fixed(ratio))
            first, last = (at(field.formula(wave), self.k, k) for k in (ZERO, count))
            if ratio.rational == 1:
                parts.append(field.formula(c) * first * count)
            else:
                parts.append(field.formula(c) * (first - last) / (ONE - field.formula(ratio)))
        require_regular(self.setting)
        return tree.Add((ZERO, *parts))

    def _require_convergence(self, c: Element, excess: Element) -> None:
        margin = (self.one - c * self.field.conjugate(c)).collected()
        sign = self.field.signs.of(margin)
        require(sign and sign.direction > 0)
        if not (sign and sign.strict):
            self.require_positive(excess + self.one if c.rational == -1 else excess)

    def _free_part(self, a: Element) -> Element:
        """The first of its terms that has a variable which is no integer."""
        field = self.field
        terms = (u for u in field.summands(a) if not all(map(field.is_integer, field.variables(u))))
        return next(terms, field.constant(0))

    def _factored(self, e: Node) -> Ratio:
        """Where a coefficient of k is 0, a parameter is infinite and the sum may jump."""
        field, value = self.field, self.setting.value(e).rooted()
        require(value.terms)
        c, factors = self.parts(value)
        above, below = list[Element](), list[Element]()
        for f, n in factors.items():
            require(field.degrees[f].get(self.x) == 1 and abs(n) <= MOST_FACTORS)
            constant, slope = map(field.factorise, field.coefficients(f, self.x))
            require(self.is_fixed(constant) and self.is_fixed(slope))
            require(all(map(field.signs.never_zero, slope.factors)))
            (above if n > 0 else below).extend([(constant / slope).collected()] * abs(n))
            c *= slope**n
        require_regular(self.setting)
        return Ratio(c.rooted(), above, below)


def _product(factors: Iterable[Node]) -> Node:
    return tree.Mul((ONE, *factors))
