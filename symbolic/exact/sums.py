"""Exact moments of the geometric, Poisson, binomial and negative binomial laws.

A power kⁿ is written in the falling powers k(k − 1)···(k − j + 1), each of which shifts the sum.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.terms import Terms, require, whole
from beltrami.symbolic.exact.wholeness import is_whole
from beltrami.symbolic.functions import ELEMENTARY
from flint import fmpq, fmpz

# The sums of Bᵏ/k! times Γ(A + k), and times Γ(A + k)·ψ′(A + k).
NEWTON = "gamma(A)/(1 - B)^A"
FISHER = f"{NEWTON}*(trigamma(A) - B*hyper([1, 1, 1], [2, A + 1], B)/A)"


class Summer(Terms):
    def series(self, term: Element, first: int) -> Element:
        """The sum from `first` to infinity."""
        field, parts = self.field, []
        require(0 <= first < 100)
        if not first and (r := self._rising_from(term)):
            return self._negative_binomial(term, r)
        self._require_each_term(first)
        for shape, c in self.shapes(term):
            require(shape.is_exponential and shape.factorials in (0, 1))
            n, z = whole(shape.alpha), field.exp(shape.linear)
            if not shape.factorials:
                self._require_in_the_disc(z)
            head = field.sum(
                field.constant(fmpq(k**n, math.factorial(k) ** shape.factorials)) * z**k
                for k in range(first)
            )
            shifted = partial(self._poisson if shape.factorials else self._geometric, z)
            parts.append(c * (self._moment(n, z, shifted) - head))
        return field.sum(parts).collected()

    def binomial_sum(self, term: Element, last: Element) -> Element:
        """Σ kⁿzᵏ/(k!·(N − k)!) from 0 to N."""
        field, one, parts = self.field, self.one, []
        require(is_whole(field, last.collected()))
        self.require_positive(last + one)
        rest = field.atom("gamma", last - self.variable + one)
        self._require_each_term(0)
        for shape, c in self.shapes((term * rest).collected()):
            require(shape.is_exponential and shape.factorials == 1)
            n, z = whole(shape.alpha), field.exp(shape.linear)
            if n:
                self.require_positive(one + z)
            parts.append(c * self._moment(n, z, partial(self._binomial, z, last)))
        return field.sum(parts).collected()

    def _negative_binomial(self, term: Element, r: Element) -> Element:
        """With Γ(r + k) as a factor, and powers of ψ(r + k) up to the second."""
        field, place, parts = self.field, r + self.variable, []
        gamma, psi = field.atom("gamma", place), field.atom("polygamma", field.constant(0), place)
        self.require_positive(r)
        self._require_each_term(0, known=psi)
        for powers, factor in by_powers(term / gamma, psi.generators.__contains__).items():
            order = dict(powers).get(min(psi.factors), 0)
            require(0 <= order <= 2 and len(powers) == min(order, 1))
            for shape, c in self.shapes(factor.collected()):
                require(shape.is_exponential and shape.factorials == 1)
                self._require_in_the_disc(z := field.exp(shape.linear))
                shifted = partial(self._newton, z, r, order)
                parts.append(c * self._moment(whole(shape.alpha), z, shifted))
        return field.sum(parts).collected()

    def _rising_from(self, term: Element) -> Element | None:
        """r, if the term has Γ(r + k) and r is not 1."""
        for g in sorted(term.generators):
            if self.field.atoms[g].head == "gamma" and self.moves(g):
                r = (self.field.atoms[g].arguments[0] - self.variable).collected()
                if self.is_fixed(r) and r.rational != 1:
                    return r
        return None

    def _moment(self, n: int, z: Element, shifted: Callable[[int], Element]) -> Element:
        """`shifted(j)` is the j-th derivative by z of the sum without kⁿ."""
        field = self.field
        weights = ((j, field.constant(fmpz.stirling_s2(n, j))) for j in range(n + 1))
        return field.sum(weight * z**j * shifted(j) for j, weight in weights if weight.terms)

    def _poisson(self, z: Element, _: int) -> Element:
        return self.field.exp(z)

    def _geometric(self, z: Element, j: int) -> Element:
        return self.field.constant(math.factorial(j)) / (self.one - z) ** (j + 1)

    def _binomial(self, z: Element, last: Element, j: int) -> Element:
        falling = self.field.product(last - self.field.constant(k) for k in range(j))
        return falling * self.value("(1 + B)^A/gamma(A + 1)", last, z) / (self.one + z) ** j

    def _newton(self, z: Element, r: Element, order: int, j: int) -> Element:
        """By Γ′ = Γψ and Γ″ = Γψ² + Γψ′."""
        a = r + self.field.constant(j)
        slope = self.value(NEWTON, a, z, by=(order, 0))
        return slope - self.value(FISHER, a, z) if order == 2 else slope

    def _require_in_the_disc(self, z: Element) -> None:
        self.require_positive(self.one - z * self.field.conjugate(z))

    def _require_each_term(self, first: int, known: Element | None = None) -> None:
        """A factor or a function that has cancelled may still make one term undefined."""
        field = self.field
        moving = set(filter(self.moves, range(field.size)))
        for f in sorted(field.divisors):
            # The base of zᵏ is a divisor in its own right.
            is_power = not field.weights[f] and self.is_wave(*field.degrees[f])
            if not moving.isdisjoint(field.degrees[f]) and not is_power:
                require(field.signs.never_zero(f) or (first and f in self.variable.factors))
        for g in moving - (known.generators if known else set()):
            if field.atoms[g].arguments and field.atoms[g].head not in ELEMENTARY:
                require(field.signs.is_finite(field.generator(g)))
