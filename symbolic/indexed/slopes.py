"""Derivatives by a variable, or by an entry of an array at any indices."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from beltrami.symbolic.exact.derivation import Derivation
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.indexed.field import (
    EQUAL,
    Determinant,
    IndexedField,
    Indicator,
    Square,
    Total,
)
from beltrami.symbolic.indexed.sums import raised
from beltrami.symbolic.language.forms import Array
from flint import fmpq

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus


class Direction(NamedTuple):
    """An entry or its conjugate. In a gradient, the two places of a symmetric entry share it."""

    array: Array
    indices: tuple[Element, ...]
    is_barred: bool
    is_gradient: bool


class Slopes(Derivation):
    field: IndexedField

    def __init__(
        self, calculus: Calculus, velocity: dict[int, Element], by: Direction | None = None
    ) -> None:
        super().__init__(calculus.field, velocity, calculus.partial)
        self.calculus, self.by = calculus, by
        self.taken = self.field.indices(*by.indices) if by else frozenset()

    def _of_generator(self, g: int) -> Element:
        field, calculus, atom = self.field, self.calculus, self.field.atoms[g]
        if g in self.velocity:
            return self.velocity[g]
        inner = field.atoms[min(atom.arguments[0].generators)] if atom.head == "conjugate" else atom
        if array := field.array_of(inner):
            return self._of_entry(array, inner.arguments, is_barred=inner is not atom)
        if isinstance(atom.head, Indicator):
            return field.constant(0)
        if atom.head == "log":  # whose argument has been looked at, when it was formed
            slope = self(atom.arguments[0])
            return slope * raised(atom.arguments[0], -1)
        if not isinstance(atom.head, Total | Square):
            return super()._of_generator(g)
        own = field.bound_by(atom)
        bound = field.fresh((field.sizes[k] for k in own), self.taken | field.indices_in(g))
        places = list(map(field.atom, bound))
        slope = self(calculus.renamed(atom.arguments[0], dict(zip(own, places, strict=True))))
        if isinstance(atom.head, Total) or not slope.terms:
            return calculus.sums.over(slope, bound)
        (a, b), size, entry = places, atom.head.size, atom.arguments[0]

        def inverse(row: Element, column: Element) -> Element:
            return calculus.squares.inverse(entry, size, row, column)

        if isinstance(atom.head, Determinant):  # by Jacobi's formula
            calculus.squares.needed.append((entry, size))
            return field.generator(g) * calculus.sums.over(inverse(b, a) * slope, bound)
        _, row, column = atom.arguments
        return -calculus.sums.over(inverse(row, a) * slope * inverse(b, column), bound)

    def _of_entry(self, array: Array, place: tuple[Element, ...], *, is_barred: bool) -> Element:
        field, by = self.field, self.by
        if not by or by.array is not array or by.is_barred != is_barred:
            return field.constant(0)

        def delta(indices: tuple[Element, ...]) -> Element:
            pairs = zip(place, indices, strict=True)
            return field.product(field.indicator(EQUAL, a, b) for a, b in pairs)

        straight = delta(by.indices)
        if not (array.is_symmetric and place):
            return straight
        both = straight + delta(by.indices[::-1])
        if by.is_gradient:
            return both * field.constant(fmpq(1, 2))
        return both - straight * field.indicator(EQUAL, *by.indices)

    def _mirror(self) -> Derivation:
        by = self.by
        if by and by.array.is_hermitian:
            by = by._replace(indices=by.indices[::-1])
        elif by and by.array.kind == "complex":
            by = by._replace(is_barred=not by.is_barred)
        return Slopes(self.calculus, super()._mirror().velocity, by)
