"""Deciding exactly whether a sum of products is the zero function.

A small sum is expanded. A large one is taken apart by Liouville's theorem: a rational function
of x with simple poles and no growth is zero if all its residues and one of its values are.
Each of these is again a sum of products, in one variable fewer.
"""

import math
from collections import Counter
from functools import partial

from beltrami.symbolic.exact.factored import Element, Polynomial, Ring
from flint import fmpq

EXPAND_BELOW = math.log(500)


def vanishes(element: Element, expand_below: float = EXPAND_BELOW) -> bool:
    """True only if the element is zero. False means that it is not zero in the generators."""
    if not element.terms:
        return True
    large = element.expansion_cost() > expand_below
    if large and element.generators.isdisjoint(element.ring.relations):
        for form in (_without_usual_factors(element), element):
            for x in sorted(form.generators):
                if (parts := _residues_and_value(form, x)) is not None:
                    return all(vanishes(part, expand_below) for part in parts)
    return not element.numerator()[0]


def _without_usual_factors(element: Element) -> Element:
    """Divide by each power that most terms have, such as φ in Δφ + Kφ."""
    counts = Counter(pair for monomial in element.terms for pair in monomial)
    usual = frozenset((f, -k) for (f, k), n in counts.items() if 2 * n > len(element.terms))
    return element * Element(element.ring, {usual: fmpq(1)}) if usual else element


def _residues_and_value(element: Element, x: int) -> list[Element] | None:
    """None unless every term is bounded as x → ∞ and has only simple, rational poles in x."""
    ring = element.ring
    degree = {f: ring.degrees[f][x] for f in element.factors if x in ring.degrees[f]}
    residues: dict[int, dict[frozenset[tuple[int, int]], fmpq]] = {}
    for monomial, c in element.terms.items():
        own = [(f, k) for f, k in monomial if f in degree]
        if sum(k * degree[f] for f, k in own) > 0:
            return None
        for f, k in own:
            if k < 0:
                if (k, degree[f]) != (-1, 1):
                    return None
                residues.setdefault(f, {})[monomial - {(f, k)}] = c
    parts, one = [], ring.context.constant(1)
    try:
        for f, terms in residues.items():
            b, a = ring.coefficients(f, x)
            parts.append(Element(ring, terms).map_factors(partial(_at, ring, x, -b, a)))
        # Any point that is not a pole will do.
        return [*parts, element.map_factors(partial(_at, ring, x, one * (2 * x + 1009), one))]
    except ZeroDivisionError:
        return None


def _at(ring: Ring, x: int, above: Polynomial, below: Polynomial, f: int) -> Element:
    """Factor f at x = above/below."""
    d = ring.degrees[f].get(x, 0)
    if not d:
        return ring.factor(f)
    terms = (c * above**k * below ** (d - k) for k, c in enumerate(ring.coefficients(f, x)))
    return ring.factorise(sum(terms)) * ring.factorise(below) ** -d
