"""Known equations among atoms. Each is solved for one atom, which is then put in everywhere."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.indexed.field import Indicator, Square
from beltrami.symbolic.indexed.renaming import Guarded
from beltrami.symbolic.indexed.sums import raised

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus

MAX_ROUNDS = 12


class Equations:
    def __init__(self, calculus: Calculus) -> None:
        self.calculus, self.field = calculus, calculus.field
        self.solved: dict[int, Element] = {}
        self.bulk = cache(self._bulk)

    def reduced(self, element: Element) -> Element:
        field = self.field

        def image(g: int) -> Element | None:
            # An inverse keeps its form, or the rules that were found for it would not apply.
            is_kept = isinstance(field.atoms[g].head, Square) or field.below(g).isdisjoint(
                self.solved
            )
            return self.solved.get(g, field.generator(g) if is_kept else None)

        for _ in range(MAX_ROUNDS):
            with self.calculus.aside():
                element, before = Guarded(self.calculus, image)(element), element
            if element.terms == before.terms:
                break
        return element

    def _bulk(self, g: int) -> int:
        """Large atoms are replaced by small ones."""
        inner = (
            self.bulk(h) * abs(k)
            for a in self.field.atoms[g].arguments
            for m in a.terms
            for f, k in m
            for h in self.field.degrees[f]
        )
        return 1 + sum(inner)

    def define(self, g: int, value: Element) -> None:
        if g in self.solved or g in self.field.inside(value := self.reduced(value)):
            self.add(self.field.generator(g) - value)
        else:
            self.solved[g] = value

    def add(self, zero: Element) -> None:
        field = self.field
        with suppress(UnsupportedError):
            above = self.reduced(zero).numerator()[0] if zero.terms else None
            common = self.reduced(zero).numerator()[1] if zero.terms else frozenset()
            doubtful = [
                field.factor(f)
                for f, k in common
                if k > 0 and not self.calculus.generic.plainly_thin(f)
            ]
            if above:
                product = field.product([field.factorise(above), *doubtful])
                self.solved.update(next(self._solutions(product), {}))

    def _solutions(self, product: Element) -> Iterator[dict[int, Element]]:
        field, generic = self.field, self.calculus.generic
        factors = sorted(product.factors)
        doubtful = [f for f in factors if not generic.plainly_thin(f)]
        if len(doubtful) != 1:
            return
        (f,) = doubtful
        generators = set(field.degrees[f])
        nested = {h for g in generators for h in field.below(g) - {g}}
        for g in sorted(generators - nested, key=lambda g: (self.bulk(g), g), reverse=True):
            atom = field.atoms[g]
            is_fixed = atom.is_variable or not atom.arguments or isinstance(atom.head, Indicator)
            if field.degrees[f][g] == 1 and not is_fixed and g not in field.relations:
                rest, slope = map(field.factorise, field.coefficients(f, g))
                if generic.may_divide(slope):
                    yield {g: -rest * raised(slope, -1)}
