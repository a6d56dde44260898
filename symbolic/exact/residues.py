"""Integrals over the line of rational functions times waves exp(iax), by residues.

The path is closed above if a ≥ 0 and below if a ≤ 0. The arc adds nothing if the rational function
falls as 1/x², or by Jordan's lemma as 1/x if a is not 0. Each pole is shown to lie off the axis.
The terms may have poles at 0 that cancel in their sum, and the path then passes below 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.terms import Terms, require
from beltrami.symbolic.language.tree import PI, I
from flint import fmpq


class Contour(Terms):
    def half_line(self, integrand: Element) -> Element:
        require(not (self.at(integrand, -self.variable) - integrand).collected().terms)
        return self.line(integrand) * self.field.constant(fmpq(1, 2))

    def line(self, integrand: Element) -> Element:
        field, parts = self.field, []
        moving = set(filter(self.moves, integrand.generators)) - {self.x}
        require(all(map(self.is_wave, moving)))
        self._require_no_pole_at_zero(integrand)
        with self.interpret.own_divisions():
            for powers, rational in by_powers(integrand, moving.__contains__).items():
                require(not any(field.weights[f] for f, _ in powers))
                wave = Element(field, {powers: fmpq(1)})
                parts.append(self._of_a_wave(wave, rational.collected()))
        return field.sum(parts).collected()

    def _of_a_wave(self, wave: Element, rational: Element) -> Element:
        field, i = self.field, self.field.atom(I)
        if not rational.terms:
            return rational
        a = (self.slope(wave) / wave * -i).collected()
        sign: Any = field.signs.of(a)
        if sign is None:
            field.kinks |= a.factors
        require(self.is_fixed(a) and sign)
        factors = self.parts(rational)[1]
        degree = sum(k * field.degrees[f][self.x] for f, k in factors.items())
        require(degree <= (-1 if sign.strict else -2))
        field.has_slow_wave |= degree == -1
        residues = []
        for f, k in factors.items():
            for pole, side, rest in self._poles(f) if k < 0 else ():
                if side == sign.direction:
                    regular = wave * rational * field.factor(f, -k) * rest**k
                    residues.append(self.taylor(regular, pole, -k - 1))
        return field.sum(residues) * field.constant(2 * sign.direction) * field.atom(PI) * i

    def _poles(self, f: int) -> Iterator[tuple[Element, int, Element]]:
        """Each root of a factor, its side of the path, and the factor over x − root."""
        field, i = self.field, self.field.atom(I)
        *lower, lead = map(field.factorise, field.coefficients(f, self.x))
        require(len(lower) <= 2 and all(map(field.signs.never_zero, lead.factors)))
        if len(lower) == 1:
            root = (-lower[0] / lead).collected()
            sign: Any = field.signs.of((field.conjugate(root) - root) * i)
            require(not root.terms or (sign and sign.strict))
            yield root, sign.direction, lead
            return
        centre = -lower[1] / (field.constant(2) * lead)
        square = (lower[0] / lead - centre**2).collected()
        require(field.is_real(centre) and field.signs.of(square) == POSITIVE)
        height = i * field.power(square, field.constant(fmpq(1, 2)))
        yield centre + height, 1, lead * (self.variable - centre + height)
        yield centre - height, -1, lead * (self.variable - centre - height)

    def _require_no_pole_at_zero(self, integrand: Element) -> None:
        zero = self.field.constant(0)
        order = self.pole_at_zero(integrand)
        for k in range(order):
            require(not self.taylor(integrand * self.variable**order, zero, k).terms)
