"""The field of functions with indices.

An index stands for any integer from 1 to its size. Entries of arrays, indicators, sums over
indices, and determinants and entries of inverse matrices are further atoms. As always, treating
atoms as independent can miss a zero but cannot invent one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Atom, Field
from beltrami.symbolic.exact.writing import written
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.forms import Array
from beltrami.symbolic.language.tree import ONE, ZERO, Lambda, Node, Relation, Symbol
from beltrami.symbolic.points.domains import Integers, Where

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus


@dataclass(frozen=True)
class Indicator:
    """1 if its two integer arguments are related by the sign, and otherwise 0.

    A product with an indicator is 0 where that is, even if another factor is undefined there.
    """

    sign: str


@dataclass(frozen=True)
class Hermitian:
    """An entry of a Hermitian matrix. Its conjugate is the entry across the diagonal."""

    array: Array


@dataclass(frozen=True)
class Total:
    """The sum of its argument, which is a single product, over these indices."""

    indices: tuple[Symbol, ...]


@dataclass(frozen=True)
class Square:
    """Its first argument is the entry of a matrix, at the `slots` of its size."""

    size: Node


class Inverse(Square):
    """Its other arguments are a row and a column of the inverse."""


class Determinant(Square):
    pass


EQUAL, LESS = Indicator("=="), Indicator("<")
SLOTS = ("row", "column")


class IndexedField(Field):
    calculus: Calculus

    def __init__(self, where: Where) -> None:
        super().__init__(where)
        # The size of each index, and the array of each family of entries.
        self.sizes: dict[Symbol, Node] = {}
        self.arrays: dict[Symbol, Array] = {}
        # Indices that are known to be distinct and in this order.
        self.ranks: dict[int, int] = {}
        self._numbering: dict[Node, int] = {}
        self.indices_in = cache(self._indices_in)
        self.below = cache(self._below)

    def index(self, size: Node, name: str) -> Symbol:
        serial = self._numbering.setdefault(size, -1 - len(self._numbering))
        k = Symbol(name, "integer", (), serial)
        self.sizes[k], self.where[k] = size, Integers(1, tree.INFINITY)
        return k

    def slots(self, rows: Node, columns: Node) -> tuple[Symbol, Symbol]:
        return self.index(rows, SLOTS[0]), self.index(columns, SLOTS[1])

    def fresh(self, sizes: Iterable[Node], taken: Collection[Node]) -> list[Symbol]:
        """The first indices of these sizes that are not taken."""
        found: list[Symbol] = []
        for size in sizes:
            names = (self.index(size, f"k{n}") for n in count(1))
            found.append(next(k for k in names if k not in taken and k not in found))
        return found

    def as_index(self, element: Element) -> Symbol | None:
        g = self.as_generator(element)
        return head if g is not None and (head := self.atoms[g].head) in self.sizes else None

    def indices(self, *elements: Element) -> frozenset[Symbol]:
        """Those that are free in them."""
        return frozenset().union(*(self.indices_in(g) for e in elements for g in e.generators))

    def _indices_in(self, g: int) -> frozenset[Symbol]:
        atom = self.atoms[g]
        if atom.head in self.sizes:
            return frozenset([atom.head])
        first = self.indices(*atom.arguments[:1]).difference(self.bound_by(atom))
        return first | self.indices(*atom.arguments[1:])

    def bound_by(self, atom: Atom) -> tuple[Symbol, ...]:
        """The indices that it binds in its first argument."""
        if isinstance(atom.head, Square):
            return self.slots(atom.head.size, atom.head.size)
        return atom.head.indices if isinstance(atom.head, Total) else ()

    def _below(self, g: int) -> frozenset[int]:
        """A generator and all that lie inside it."""
        return frozenset([g]).union(*map(self.inside, self.atoms[g].arguments))

    def inside(self, element: Element) -> frozenset[int]:
        return frozenset().union(*map(self.below, element.generators))

    def powers(self, product: Element) -> Iterator[tuple[Element, int, Atom | None]]:
        """The factors of one product with their exponents, and the atom of each that is one."""
        for f, k in sorted(next(iter(product.terms))):
            atom = None if self.weights[f] else self.atoms[min(self.degrees[f])]
            yield self.factor(f), k, atom

    def coefficient(self, product: Element) -> Element:
        return self.constant(next(iter(product.terms.values())))

    def each_term(self, element: Element) -> list[Element]:
        return [Element(self, {monomial: c}) for monomial, c in element.terms.items()]

    def array_of(self, atom: Atom) -> Array | None:
        """The array of which it is an entry."""
        return atom.head.array if isinstance(atom.head, Hermitian) else self.arrays.get(atom.head)

    def entry(self, array: Array, *indices: Element) -> Element:
        if array.is_hermitian and indices:
            return self.atom(Hermitian(array), *indices)
        family = Symbol(array.name, array.kind, (), array.serial)
        return self.atom(family, *(self.in_order(*indices) if array.is_symmetric else indices))

    def in_order(self, *elements: Element) -> list[Element]:
        """In any order that is always the same."""
        return sorted(
            elements, key=lambda e: sorted((sorted(m), c) for m, c in e.collected().terms.items())
        )

    def indicator(self, head: Indicator, a: Element, b: Element) -> Element:
        gap = (b - a).collected().rational
        first, second = (self.ranks.get(self.as_generator(x)) for x in (a, b))  # type: ignore[arg-type]
        if first is not None and second is not None:
            gap = second - first
        if gap is not None:
            return self.constant(int(gap == 0 if head is EQUAL else gap > 0))
        return self.atom(head, *(self.in_order(a, b) if head is EQUAL else (a, b)))

    def _conjugate_atom(self, g: int) -> Element:
        atom = self.atoms[g]
        if isinstance(atom.head, Hermitian):
            return self.atom(atom.head, *reversed(atom.arguments))
        if isinstance(atom.head, Indicator):
            return self.generator(g)
        if isinstance(atom.head, Total | Square):
            first, *others = atom.arguments
            if (mirrored := self.conjugate(first)).terms == first.terms:
                return self.generator(g)
            return self.calculus.formed(atom, [mirrored, *others])
        return super()._conjugate_atom(g)

    def atom_formula(self, g: int) -> Node:
        atom = self.atoms[g]
        if isinstance(atom.head, str | forms.Unknown):
            return super().atom_formula(g)
        head, arguments = atom.head, tuple(from_sympy(written(a)) for a in atom.arguments)
        if array := self.array_of(atom):
            return forms.Cell(array, arguments) if arguments else array
        if isinstance(head, Indicator):
            return tree.When((Relation(head.sign, *arguments),), ONE, ZERO)
        if isinstance(head, Total):
            (body,) = arguments
            for k in head.indices:
                body = tree.Sum(Lambda((k,), body), ONE, self.sizes[k])
            return body
        if isinstance(head, Square):
            matrix = forms.Table(head.size, head.size, Lambda(self.bound_by(atom), arguments[0]))
            if isinstance(head, Determinant):
                return forms.operation("det", matrix)
            return forms.Cell(forms.operation("inv", matrix), arguments[1:])
        return super().atom_formula(g)
