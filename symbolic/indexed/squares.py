"""Determinants and inverses of matrices of any size, each given by its entry at the slots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.indexed.field import EQUAL, LESS, Determinant, Inverse
from beltrami.symbolic.indexed.sums import raised
from beltrami.symbolic.language.tree import Node

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus


class Squares:
    def __init__(self, calculus: Calculus) -> None:
        self.calculus, self.field = calculus, calculus.field
        # The matrices whose inverses have been written, and those that a method has inverted.
        self.inverted: list[tuple[Element, Node]] = []
        self.needed: list[tuple[Element, Node]] = []
        self._seen: set[object] = set()

    def parts(self, entry: Element, size: Node) -> tuple[Element, Element, Element, Element]:
        """The matrix as a number, times diagonal matrices on either side of a core."""
        field, product = self.field, entry.collected()
        if not product.terms:
            raise ZeroDivisionError("a matrix is 0")
        row, column = field.slots(size, size)
        groups = dict.fromkeys(
            [(False, False), (True, False), (False, True), (True, True)], field.constant(1)
        )
        groups[False, False] = field.coefficient(product)
        for factor, n, _ in field.powers(product):
            own = field.indices(factor)
            groups[row in own, column in own] *= raised(factor, n)
        number, left, right, core = groups.values()
        if core.rational is not None:
            raise UnsupportedError("no method for every size takes a matrix of rank one")
        return number, left, right, core

    def at(self, entry: Element, size: Node, row: Element, column: Element) -> Element:
        return self.calculus.renamed(
            entry, dict(zip(self.field.slots(size, size), (row, column), strict=True))
        )

    def oriented(self, core: Element, size: Node) -> tuple[Element, Element, str]:
        """One of the core and its transpose, always the same; the number left over; and which."""
        field = self.field
        row, column = map(field.atom, field.slots(size, size))
        turned = self.at(core, size, column, row).collected()
        c = field.coefficient(turned)
        if turned.terms == core.terms:
            return core, c, "symmetric"
        if (turned := turned * raised(c, -1)).key in self._seen and core.key not in self._seen:
            return turned, c, "transposed"
        self._seen.add(core.key)
        return core, field.constant(1), "as it is"

    def _is_identity(self, core: Element, size: Node) -> bool:
        slots = map(self.field.atom, self.field.slots(size, size))
        return bool(core.terms == self.field.indicator(EQUAL, *slots).terms)

    def inverse(
        self, entry: Element, size: Node, row: Element, column: Element, *, is_new: bool = False
    ) -> Element:
        """It `is_new` if a formula asks for it. What that divides by is not 0, if it exists."""
        field = self.field
        number, left, right, core = self.parts(entry, size)
        scale = (
            number * self.at(left, size, column, column) * self.at(right, size, row, row)
        ).collected()
        if not scale.terms:
            raise ZeroDivisionError("a matrix is singular")
        outside = scale**-1 if is_new else raised(scale, -1)
        if self._is_identity(core, size):
            return outside * field.indicator(EQUAL, row, column)
        core, c, way = self.oriented(core, size)
        place = {"symmetric": field.in_order(row, column), "transposed": [column, row]}.get(
            way, [row, column]
        )
        if is_new:
            self.inverted.append((core, size))
        return outside * raised(c, -1) * field.atom(Inverse(size), core, *place)

    def determinant(self, entry: Element, size: Node) -> Element:
        field, calculus = self.field, self.calculus
        number, left, right, core = self.parts(entry, size)
        (k,) = field.fresh([size], field.indices(entry))
        atom = field.constant(1)
        if not self._is_identity(core, size):
            core, c, _ = self.oriented(core, size)
            number, atom = number * c, field.atom(Determinant(size), core)
            if (is_strict := calculus.generic.definiteness(core, size)) is not None:
                field.signs.not_negative[min(atom.generators)] = is_strict
        diagonal = self.at(number * left * right, size, field.atom(k), field.atom(k))
        return atom * field.exp(calculus.sums.over(calculus.logarithm(diagonal), [k]))

    def eliminated(self, core: Element, size: Node) -> Iterator[Element]:
        """The determinant of a matrix like Cauchy's, by Schur's formula and induction on the size.

        If the Schur complement of a(k, k) is a(i, j)·r(i, k)·c(j, k), then the determinant is
        ∏ₖ a(k, k) times ∏ r(i, k)·c(i, k) over i < k.
        """
        field, calculus = self.field, self.calculus
        atoms = [field.atoms[g] for g in core.generators]
        if (
            core.is_polynomial
            or any(len(field.indices_in(g)) > 1 for g in core.generators)
            or not all(a.is_variable or a.head == "conjugate" for a in atoms)
        ):
            return
        names = field.fresh([size] * 3, field.indices(core))
        i, j, k = map(field.atom, names)

        def a(row: Element, column: Element) -> Element:
            return self.at(core, size, row, column)

        with calculus.own_divisions():
            ratio = (field.constant(1) - a(i, k) * a(k, j) / a(k, k) / a(i, j)).collected()
        if ratio.terms and not any(
            {*names[:2]} <= field.indices(x) for x, _, _ in field.powers(ratio)
        ):
            scalings = calculus.logarithm(calculus.renamed(ratio, {names[1]: i}))
            above = calculus.sums.over(field.indicator(LESS, i, k) * scalings, names[:1])
            yield field.exp(calculus.sums.over(above + calculus.logarithm(a(k, k)), names[2:]))
