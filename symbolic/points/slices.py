"""Single integrals and series that lie inside a nested one, with its other variables held fixed.

That these converge does not show that the whole does, but if one does not, the whole is in doubt.
"""

from __future__ import annotations

from collections.abc import Iterator

from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Number, Over, number
from beltrami.symbolic.points.derivatives import Slope, Swapped, formula_of, is_limit

# Where a variable is held: a share of a finite range, and a distance along an endless one.
PLACES = ((number(37, 101), number(37, 41)), (number(997, 1000), number(1013, 3)))
Place = tuple[Number, Number]


def slices(e: Over) -> Iterator[Node]:
    plain = _without_derivatives(e)
    yield from dict.fromkeys(x for place in PLACES for x in _along_each_axis(plain, place))


def _without_derivatives(e: Node) -> Node:
    """What is differentiated must converge as well as its derivative."""
    if isinstance(e, Slope):
        return _without_derivatives(
            formula_of(e) + e.body if tree.has(e.body, Over) else formula_of(e)
        )
    return _without_derivatives(e.inside) if isinstance(e, Swapped) else e.map(_without_derivatives)


def _held(e: Over, place: Place) -> Node:
    """The integrand or term at one value of its variable."""
    share, distance = place
    if not isinstance(e, tree.Integral):
        distance = number(int(distance.value.ceil()))
    if tree.infinite(e.low):
        value = (tree.ZERO if tree.infinite(e.high) else e.high) + distance * tree.infinite(e.low)
    elif tree.infinite(e.high):
        value = e.low + distance * tree.infinite(e.high)
    else:
        value = e.low + (e.high - e.low) * share
    return tree.applied(e.function, value)


def _flat(e: Node, place: Place) -> Node:
    if isinstance(e, Over) and is_limit(e):
        return _flat(_held(e, place), place)
    return e.map(lambda part: _flat(part, place))


def _along_each_axis(e: Node, place: Place) -> Iterator[Node]:
    if isinstance(e, Over) and is_limit(e):
        yield type(e)(tree.Lambda(e.function.variables, _flat(e.body, place)), e.low, e.high)
        yield from _along_each_axis(_held(e, place), place)
    elif isinstance(e, Over):
        yield from _along_each_axis(tree.applied(e.function, e.low), place)
    else:
        for part in e.parts:
            yield from _along_each_axis(part, place)
