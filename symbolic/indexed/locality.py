"""The zero test for sums over indices.

LOCALITY LEMMA. Let E(S) be a polynomial in sums over a set S of indices, with at most w summations
in any one term. If E(S) = 0 for all S with 1 to w + 1 members, then E(S) = 0 for all S.

Proof. Group the terms by the set T of index values that they involve: E(S) = Σ F(T) over T ⊂ S,
and F(T) = 0 if T has more than w members. By induction on its size, F(T) = ±F(∅) for each T with
up to w + 1 members, so all F vanish. ∎ The same holds modulo 2πi, and so for products.

The size n counts as the sum of 1 over S. Whatever stands inside a function is left as it is.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.indexed.field import EQUAL, LESS, Indicator, Total
from beltrami.symbolic.indexed.renaming import Guarded
from beltrami.symbolic.language.tree import Node

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus

MAX_TERMS = 1500


def is_zero(
    calculus: Calculus, element: Element, distinct: Collection[frozenset[Node]] = ()
) -> bool:
    """Free indices that are compared are taken case by case, but for the `distinct` pairs."""
    field = calculus.field
    for g in sorted(element.generators):
        atom = field.atoms[g]
        pair = (
            [field.as_index(a) for a in atom.arguments]
            if isinstance(atom.head, Indicator)
            else [None]
        )
        if None not in pair:
            cases = list(_ordered(calculus, element, *atom.arguments))
            if frozenset(pair) not in distinct:
                first, second = sorted(pair, key=repr)
                cases.append(calculus.renamed(element, {second: field.atom(first)}))  # type: ignore[dict-item]
            return all(is_zero(calculus, case, distinct) for case in cases)
    if vanishes(element):
        return True
    above = (f for f, k in next(iter(element.collected().terms), ()) if k > 0)
    return any(_is_local_zero(calculus, f) or _is_local_one(calculus, f) for f in sorted(above))


def _ordered(calculus: Calculus, element: Element, a: Element, b: Element) -> Iterator[Element]:
    field = calculus.field
    for small, large in ((a, b), (b, a)):
        known = {EQUAL: (a, b, 0), LESS: (small, large, 1)}
        values = {
            min(field.indicator(head, x, y).generators): field.constant(n)
            for head, (x, y, n) in known.items()
        }
        values[min(field.indicator(LESS, large, small).generators)] = field.constant(0)
        yield Guarded(calculus, values.get)(element)


def _widths(calculus: Calculus, polynomials: Sequence[Element]) -> dict[Node, int]:
    """For each size, the most summations in one term."""
    field, widths = calculus.field, Counter[Node]()
    for term in (term for p in polynomials for term in field.summands(p)):
        counts = Counter[Node]()
        for _, n, atom in field.powers(term):
            if atom and isinstance(atom.head, Total):
                counts.update([field.sizes[k] for k in atom.head.indices] * n)
            elif atom and atom.head in calculus.array_sizes:
                counts[atom.head] += max(n, 0)
        widths |= counts
    return widths


def _subsets(calculus: Calculus, polynomials: Sequence[Element]) -> Iterator[list[Element]] | None:
    """The polynomials with their sums over each small set of indices."""
    field, widths = calculus.field, _widths(calculus, polynomials)
    totals = [
        a.head
        for p in polynomials
        for g in p.generators
        if isinstance((a := field.atoms[g]).head, Total)
    ]
    cost = sum(math.prod(widths[field.sizes[k]] + 1 for k in total.indices) for total in totals)
    if (
        not totals
        or cost * math.prod(widths.values()) > MAX_TERMS * 4
        or max(widths.values(), default=0) > 5
    ):
        return None
    points = {
        size: [field.atom(field.index(size, f"p{n}")) for n in range(w + 1)]
        for size, w in widths.items()
    }
    field.ranks |= {min(x.generators): n for row in points.values() for n, x in enumerate(row)}

    def over(counts: dict[Node, int]) -> list[Element]:
        @cache
        def image(g: int) -> Element:
            atom = field.atoms[g]
            if atom.head in counts:
                return field.constant(counts[atom.head])
            if not isinstance(atom.head, Total):
                return field.generator(g)
            sizes = (field.sizes[k] for k in atom.head.indices)
            ranges = (points[size][: counts[size]] for size in sizes)
            places = (dict(zip(atom.head.indices, at, strict=True)) for at in product(*ranges))
            return field.sum(calculus.renamed(atom.arguments[0], place) for place in places)

        def value(term: Element) -> Element:
            factors = (
                image(min(x.generators)) ** n if atom and n > 0 else x**n
                for x, n, atom in field.powers(term)
            )
            return field.product([field.coefficient(term), *factors])

        with calculus.aside():
            return [field.sum(map(value, field.summands(p))) for p in polynomials]

    each = product(*(range(1, w + 2) for w in widths.values()))
    return (over(dict(zip(widths, counts, strict=True))) for counts in each)


def _is_local_zero(calculus: Calculus, f: int) -> bool:
    values = _subsets(calculus, [calculus.field.factor(f)])
    return values is not None and all(vanishes(value) for (value,) in values)


def _is_local_one(calculus: Calculus, f: int) -> bool:
    """For a difference of two products over indices: whether their ratio is 1."""
    field = calculus.field
    if len(terms := field.monomials(f)) != 2:
        return False
    first, second = (field.term(c, powers) for powers, c in terms)
    rest, exponents = [], []
    for term, way in ((first, 1), (-second, -1)):
        waves = [
            (atom.arguments[0], n)
            for _, n, atom in field.powers(term)
            if atom and atom.head == "exp"
        ]
        others = (x**n for x, n, atom in field.powers(term) if not (atom and atom.head == "exp"))
        rest.append(field.product([field.coefficient(term), *others]))
        exponents += [u * field.constant(way * n) for u, n in waves]
    values = _subsets(calculus, [field.sum(exponents)])
    with calculus.aside():
        return values is not None and all(
            vanishes(rest[0] * field.exp(u) - rest[1]) for (u,) in values
        )
