"""An element, multiplied out only as far as it depends on some variables."""

from collections.abc import Callable
from typing import Any

from beltrami.symbolic.exact.factored import Element, Monomial, Polynomial, Ring
from flint import fmpq


def by_powers(element: Element, moves: Callable[[int], bool]) -> dict[Monomial, Element]:
    """The coefficient of each product of the generators that move, and denominators with them."""
    ring, found = element.ring, dict[Monomial, list[Element]]()
    for monomial, c in element.terms.items():
        moving = frozenset(p for p in monomial if any(map(moves, ring.degrees[p[0]])))
        above = frozenset(p for p in moving if p[1] > 0)
        fixed, below = (Element(ring, {m: fmpq(1)}) for m in (monomial - moving, moving - above))
        generators = [g for g in Element(ring, {above: c}).generators if moves(g)]
        polynomial = Element(ring, {above: c}).expanded()
        # A relation, such as that of a root, may have brought in others.
        generators += [
            g for g in range(ring.size) if ring.relations and moves(g) and g not in generators
        ]
        places = {ring.context.nvars() - 1 - g: g for g in generators}
        groups: dict[Any, dict[Any, fmpq]] = {}
        for powers, d in polynomial.terms():
            own = tuple((g, int(powers[k])) for k, g in places.items() if powers[k])
            groups.setdefault(own, {})[
                tuple(0 if k in places else n for k, n in enumerate(powers))
            ] = d
        for own, terms in groups.items():
            (key,) = (ring.term(fmpq(1), dict(own)) * below).terms
            found.setdefault(key, []).append(fixed * _whole(ring, ring.context.from_dict(terms)))
    return {key: ring.sum(parts) for key, parts in found.items()}


def _whole(ring: Ring, polynomial: Polynomial) -> Element:
    """It is soon to be added to others, and so a long one is not worth splitting."""
    if len(polynomial) < 20:
        return ring.factorise(polynomial)
    lead = polynomial.leading_coefficient()
    return ring.constant(lead) * ring.factor(ring.intern(polynomial / lead))
