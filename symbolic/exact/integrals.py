"""Exact integrals of the classical kinds: Gauss's, Euler's, Macdonald's, Hurwitz's, and powers.

Each term must be shown to converge on the whole domain, so that they may be integrated one by one.
"""

from __future__ import annotations

import math
from typing import Any

from beltrami.symbolic.exact.exponentials import merged
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.terms import REFUSAL, Shape, Terms, require, whole
from beltrami.symbolic.language.tree import I

from beltrami.errors import UnsupportedError

# Euler's beta integral, and ∫ exp(Bx − Cx²) dx over the line and over x > 0.
BETA, GAUSS = "beta(A, B)", "sqrt(pi/C)*exp(B^2/(4*C))"
HALF_GAUSS = f"{GAUSS}*erfc(-B/(2*sqrt(C)))/2"
# Over x > 0, ∫ x^(A−1) dx times exp(−Bx^C), exp(−Bx − C/x), and exp(−BCx)/(1 − exp(−Cx)).
EULER = "gamma(A/C)/(C*B^(A/C))"
MACDONALD = "2*(C/B)^(A/2)*besselk(A, 2*sqrt(B*C))"
HURWITZ = "gamma(A)*zeta(A, B)/C^A"
# The last has poles at A = 1 and 0. For each: the constant term of its Laurent series in A, and the
# coefficients of 1/x and 1/x² in the integrand.
AT_POLES = {
    1: ("-(digamma(B) + EulerGamma + log(C))/C", "1/C", "0"),
    0: ("loggamma(B) - log(2*pi)/2 - (EulerGamma + log(C))*(1/2 - B)", "1/2 - B", "1/C"),
}


class Integrator(Terms):
    def integral(self, integrand: Element, low: Any, high: Any) -> Element:
        parts = (c * self._integral(shape, low, high) for shape, c in self.shapes(integrand))
        return merged(self.field, self.field.sum(parts)).collected()

    def hurwitz(self, integrand: Element, rate: Element) -> Element:
        """Over x > 0, if 1 − exp(−rate·x) clears its denominator. The rate must be positive.

        If the terms' poles at x = 0 cancel, their integrals times x^ε may be continued to ε = 0.
        """
        field = self.field
        cleared = (integrand * (self.one - field.exp(-rate * self.variable))).collected()
        rows = []
        for shape, c in self.shapes(cleared):
            require(shape.is_exponential and not shape.factorials)
            a, b = (shape.alpha + self.one).collected(), -shape.linear / rate
            self.require_positive(b)
            if a.rational in (0, 1):
                texts = AT_POLES[whole(a)]
            else:
                self.require_positive(shape.alpha)
                texts = HURWITZ, "0", "0"
            rows.append([c * self.value(text, a, b, rate) for text in texts])
        total, *poles = (field.sum(row[k] for row in rows).collected() for k in range(3))
        require(not any(pole.terms for pole in poles))
        return total

    def _integral(self, shape: Shape, low: Any, high: Any) -> Element:
        ends = [end.rational if isinstance(end, Element) else end for end in (low, high)]
        a, b = shape.alpha + self.one, shape.beta + self.one
        has_rate = shape.linear.terms or shape.square.terms or shape.inverse.terms
        require(not shape.factorials)
        if ends == [0, 1] and not has_rate:
            self.require_positive(a, b)
            return self.value(BETA, a, b, by=shape.logs)
        require(not shape.beta.terms and not shape.logs[1])
        if ends == [-math.inf, math.inf]:
            return self._gauss(shape, GAUSS)
        if ends == [0, math.inf]:
            return self._from_zero(shape)
        if shape.is_exponential and shape.linear.terms and isinstance(low, Element):
            return self._incomplete(a, -shape.linear, low, high)
        require(not has_rate and not shape.logs[0])
        if not (isinstance(low, Element) and isinstance(high, Element)):
            raise UnsupportedError(REFUSAL)
        return self._power(shape.alpha, low, high)

    def _gauss(self, shape: Shape, first: str) -> Element:
        """∫ xⁿ exp(bx − cx²) dx by parts. The end at 0 adds to the first step."""
        field, b, c = self.field, shape.linear, -shape.square
        require(not shape.logs[0] and not shape.inverse.terms)
        self.require_positive(c)
        rest, moment = field.constant(int(first == HALF_GAUSS)), self.value(first, self.one, b, c)
        for k in range(whole(shape.alpha)):
            following = (b * moment + rest) / (field.constant(2) * c)
            rest, moment = field.constant(k + 1) * moment, following.collected()
        return moment

    def _from_zero(self, shape: Shape) -> Element:
        field, a, rate = self.field, shape.alpha + self.one, -(shape.linear + shape.square)
        if shape.linear.terms and shape.square.terms:
            return self._gauss(shape, HALF_GAUSS)
        if shape.inverse.terms:
            require(not shape.square.terms and not shape.logs[0])
            self.require_positive(rate, -shape.inverse)
            return self.value(MACDONALD, a, rate, -shape.inverse)
        degree = field.constant(2 if shape.square.terms else 1)
        frequency = field.signs.of(rate * field.atom(I))
        # A wave converges by Dirichlet's test, if its amplitude falls.
        is_wave = frequency is not None and frequency.strict
        self.require_positive(a, degree - a if is_wave else rate)
        field.has_slow_wave |= is_wave
        return self.value(EULER, a, rate, degree, by=shape.logs)

    def _incomplete(self, a: Element, rate: Element, low: Element, high: Any) -> Element:
        """∫ x^(a−1) exp(−rate·x) dx for a positive rate, from 0 or from a positive number."""
        ends = [end for end in (low, high) if isinstance(end, Element) and end.terms]
        require(
            all(self.field.signs.of(u) == POSITIVE for u in (rate, *ends)) and high != -math.inf
        )
        require(low.terms or ends)
        if isinstance(high, Element) and not (low.terms and high.terms):
            self.require_positive(a)

        def beyond(end: Any) -> Element:
            if not isinstance(end, Element):
                return self.field.constant(0)
            return self.value("uppergamma(A, B*C)/B^A", a, rate, end)

        return beyond(low) - beyond(high)

    def _power(self, alpha: Element, low: Element, high: Element) -> Element:
        """It has an antiderivative on any interval if it is whole, and otherwise right of 0."""
        field, n, a = self.field, alpha.rational, alpha + self.one
        if n is None or n < 0 or n.denominator != 1:
            self.require_positive(low, high)
        if n == -1:
            return field.log(high) - field.log(low)
        self.interpret.require_for_each_integer(a.collected().factors)
        return (field.power(high, a) - field.power(low, a)) / a
