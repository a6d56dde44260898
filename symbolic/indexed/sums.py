"""Sums over indices, in a normal form.

A term is multiplied out, what does not depend on the index is taken outside, and a Kronecker delta
is summed away. What is left is one atom, which takes in the sums that it is tied to. Its indices
are named by their roles, so that sums which differ only in those names are the same atom.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from typing import TYPE_CHECKING, Any

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.indexed.field import EQUAL, Indicator, Square, Total
from beltrami.symbolic.language.tree import Node, Symbol
from flint import fmpq

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus

MAX_SHIFT, MAX_INDICES = 8, 16


class Sums:
    def __init__(self, calculus: Calculus) -> None:
        self.calculus, self.field = calculus, calculus.field
        self._shapes: dict[Any, int] = {}
        self._done: dict[Any, Element] = {}

    def over(self, term: Element, indices: Sequence[Symbol]) -> Element:
        """Each index runs from 1 to its size."""
        for k in indices:
            parts = (fixed * self._of_product(moving, k) for fixed, moving in self._split(term, k))
            term = self.field.sum(parts)
        return term

    def _split(self, element: Element, k: Symbol) -> Iterator[tuple[Element, Element]]:
        """Its terms, multiplied out as far as they depend on k: the part without k and the rest."""
        field = self.field
        for term in field.each_term(element):
            moving = [(x, n) for x, n, _ in field.powers(term) if k in field.indices(x)]
            for part in self.multiplied_out(field.product(raised(x, n) for x, n in moving)):
                own = field.product(
                    raised(x, n) for x, n, _ in field.powers(part) if k in field.indices(x)
                )
                others = (
                    raised(x, n)
                    for e in (term, part)
                    for x, n, _ in field.powers(e)
                    if k not in field.indices(x)
                )
                yield (
                    field.product([field.coefficient(term), field.coefficient(part), *others]),
                    own,
                )

    def multiplied_out(self, product: Element) -> list[Element]:
        """With u/(1 − u) written as 1/(1 − u) − 1, so that few sums are linearly dependent."""
        field, ((monomial, c),) = self.field, product.terms.items()
        above = Element(field, {frozenset(p for p in monomial if p[1] > 0): c}).expanded()
        pieces = [(above, dict(p for p in monomial if p[1] < 0))]
        for f, n in sorted(monomial):
            _, *others = field.monomials(f)
            is_plain = len(field.degrees[f]) == 1 or [powers for powers, _ in others] == [{}]
            if n < 0 and field.weights[f] and is_plain:
                divided = []
                for polynomial, below in pieces:
                    for power in range(n, 0):
                        polynomial, rest = divmod(polynomial, field.factors[f])
                        divided.append((rest, below | {f: power}))
                    divided.append((polynomial, {h: k for h, k in below.items() if h != f}))
                pieces = divided
        return [
            field.factorise(field.context.term(d, powers))
            * Element(field, {frozenset(below.items()): fmpq(1)})
            for polynomial, below in pieces
            for powers, d in polynomial.terms()
        ]

    def _of_product(self, product: Element, k: Symbol) -> Element:
        if (key := (product.key, k)) not in self._done:
            self._done[key] = self._summed(product, k)
        return self._done[key]

    def _summed(self, product: Element, k: Symbol) -> Element:
        field, calculus = self.field, self.calculus
        if product.rational is not None:
            return calculus(field.sizes[k])
        for _, n, atom in field.powers(product):
            if atom and atom.head is EQUAL and n > 0:
                for own, other in permutations(atom.arguments):
                    if field.as_index(own) is k and self.is_within(other, field.sizes[k]):
                        return calculus.renamed(product, {k: other})
        if shift := self._shift(product, k):
            step = field.constant(shift)

            def term(place: Element) -> Element:
                return calculus.renamed(product, {k: place - step})

            return self.between(term, k, 1 + shift, shift)
        kernel, bound = self.opened(product, lambda _: True)
        self._require_diagonals(kernel, k)
        return self.atom(kernel, [k, *bound])

    def is_within(self, place: Element, size: Node) -> bool:
        field = self.field
        if (k := field.as_index(place)) is not None:
            return field.sizes[k] is size
        coefficients = (c for term in field.summands(place) for c in term.terms.values())
        is_whole = place.is_polynomial and all(map(field.is_integer, place.generators))
        if not (is_whole and all(c.q == 1 for c in coefficients)):
            return False
        room = self.calculus(size) - place + field.constant(1)
        return not field.indices(place) and all(
            field.signs.of(x + field.constant(fmpq(-1, 2))) == POSITIVE for x in (place, room)
        )

    def _shift(self, product: Element, k: Symbol) -> int:
        """The least c of the entries x[k + c], if only entries and powers of k depend on k."""
        field, own, offsets = self.field, self.field.atom(k), list[Any]()
        for g in (g for g in field.inside(product) if k in field.indices_in(g)):
            atom = field.atoms[g]
            if field.array_of(atom):
                offsets += [
                    (a - own).collected().rational for a in atom.arguments if k in field.indices(a)
                ]
            elif isinstance(atom.head, Total | Square | Indicator) or any(
                own.generators & a.generators for a in atom.arguments
            ):
                return 0
        if not offsets or None in offsets or abs(least := min(offsets)) > MAX_SHIFT:
            return 0
        return int(least)

    def between(
        self, term: Callable[[Element], Element], k: Symbol, first: int, beyond: int
    ) -> Element:
        """The sum of the terms from `first` to the size of k plus `beyond`."""
        field, size = self.field, self.calculus(self.field.sizes[k])
        if max(abs(first), abs(beyond)) > 2 * MAX_SHIFT:
            raise UnsupportedError("a sum is too far from the range of its entries")
        more = [
            *map(field.constant, range(first, 1)),
            *(size + field.constant(j + 1) for j in range(beyond)),
        ]
        fewer = [
            *map(field.constant, range(1, first)),
            *(size - field.constant(j) for j in range(-beyond)),
        ]
        return (
            self.over(term(field.atom(k)), [k])
            + field.sum(map(term, more))
            - field.sum(map(term, fewer))
        )

    def opened(
        self, product: Element, wanted: Callable[[int], bool]
    ) -> tuple[Element, list[Symbol]]:
        """The product with the kernels in place of the wanted sums, and their new indices."""
        field = self.field
        taken, bound, factors = set(field.indices(product)), [], [field.coefficient(product)]
        for factor, n, atom in field.powers(product):
            if not (
                atom and isinstance(atom.head, Total) and n > 0 and wanted(min(factor.generators))
            ):
                factors.append(raised(factor, n))
                continue
            for _ in range(n):
                names = field.fresh((field.sizes[k] for k in atom.head.indices), taken)
                values = dict(zip(atom.head.indices, map(field.atom, names), strict=True))
                factors.append(self.calculus.renamed(atom.arguments[0], values))
                taken.update(names)
                bound += names
                if len(bound) > MAX_INDICES:
                    raise UnsupportedError("a sum has too many indices")
        return field.product(factors), bound

    def _require_diagonals(self, kernel: Element, k: Symbol) -> None:
        """A term such as 1/(xᵢ − xₖ) must have an indicator that leaves out k = i."""
        field = self.field
        if kernel.is_polynomial and not any(
            isinstance(field.atoms[g].head, str) and field.atoms[g].head != "conjugate"
            for g in kernel.generators
        ):
            return
        for other in field.indices(kernel) - {k}:
            if field.sizes[other] is field.sizes[k]:
                self.calculus.renamed(kernel, {k: field.atom(other)})

    def atom(self, kernel: Element, bound: Sequence[Symbol]) -> Element:
        field = self.field
        order = self._by_roles(kernel, bound)
        names = field.fresh((field.sizes[k] for k in order), field.indices(kernel) - {*bound})
        kernel = self.calculus.renamed(
            kernel, dict(zip(order, map(field.atom, names), strict=True))
        ).collected()
        if not kernel.terms:
            return kernel
        c = field.coefficient(kernel)
        total = field.atom(Total(tuple(names)), kernel * raised(c, -1))
        if (sign := field.signs.of(kernel * raised(c, -1))) and sign.direction > 0:
            field.signs.not_negative[min(total.generators)] = sign.strict
        return c * total

    def _by_roles(self, kernel: Element, bound: Sequence[Symbol]) -> list[Symbol]:
        """Indices get colours from the factors that they stand in, until all are told apart."""
        field = self.field
        factors = [(self._readings(x, bound), n) for x, n, _ in field.powers(kernel)]
        colours: dict[Symbol, Any] = {k: field.index(field.sizes[k], "row").serial for k in bound}
        while True:
            for _ in bound:
                seen: dict[Symbol, list[Any]] = {k: [] for k in bound}
                for readings, n in factors:
                    for shape, row in readings:
                        for place, k in enumerate(row):
                            seen[k].append((shape, n, place, [colours[j] for j in row]))
                marks = {k: (colours[k], sorted(seen[k])) for k in bound}
                ranked = sorted(marks.values())
                colours = {k: ranked.index(marks[k]) for k in bound}
            order = sorted(bound, key=colours.__getitem__)
            tied = next((a for a, b in combinations(order, 2) if colours[a] == colours[b]), None)
            if tied is None:
                return order
            colours[tied] -= 0.5

    def _readings(
        self, factor: Element, bound: Sequence[Symbol]
    ) -> list[tuple[int, tuple[Symbol, ...]]]:
        """The factor as a numbered shape, applied to its indices in some order."""
        field = self.field
        own = [k for k in bound if k in field.indices(factor)]
        found = []
        for row in permutations(own) if len(own) < 4 else [tuple(own)]:
            slots = {
                k: field.atom(field.index(field.sizes[k], f"slot{n}")) for n, k in enumerate(row)
            }
            shape = frozenset(self.calculus.renamed(factor, slots).terms)
            found.append((self._shapes.setdefault(shape, len(self._shapes)), row))
        least = min(number for number, _ in found)
        return [reading for reading in found if reading[0] == least]


def raised(product: Element, n: int) -> Element:
    """A power of a single product that is there already, and so is no new divisor."""
    return Element(
        product.ring, {frozenset((f, k * n) for f, k in m): c**n for m, c in product.terms.items()}
    )
