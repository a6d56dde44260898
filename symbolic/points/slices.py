"""Single integrals and series that lie inside a nested one, with its other variables held fixed.

That these converge does not show that the whole does, but if one does not, the whole is in doubt.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Number, Over, number
from beltrami.symbolic.points.derivatives import Slope, Swapped, formula_of, is_limit
from scipy import optimize

# Where a variable is held: a share of a finite range, and a distance along an endless one.
PLACES = ((number(37, 101), number(37, 41)), (number(997, 1000), number(1013, 3)))
Place = tuple[Number, Number]
Doubles = Callable[[Node, dict[Node, Any]], Any]
# How far along an endless range a pole is sought.
FAR = 1e4


def slices(e: Over) -> Iterator[Node]:
    plain = _without_derivatives(e)
    yield from dict.fromkeys(x for place in PLACES for x in _along_each_axis(plain, place))


def has_an_inner_pole(e: Over, value: Doubles) -> bool:
    """Whether a divisor is 0 well inside the range. Slices miss a pole at a single point.

    `value` evaluates a formula in doubles, given values of the variables of integration.
    """
    ranges: dict[Node, tuple[Node, Node]] = {}
    for part in tree.nodes(e):
        if isinstance(part, tree.Integral) and (part.low.free | part.high.free) <= e.free:
            ranges[part.variable] = part.low, part.high
    powers = (part for part in tree.nodes(e) if isinstance(part, tree.Pow))
    for u in {part.base for part in powers if tree.is_negated(part.exponent)}:
        own = sorted(u.free - e.free, key=repr)
        if len(own) > 1 and ranges.keys() >= {*own} and not tree.has(u, Over):
            ends = [sorted(_end(end, value) for end in ranges[x]) for x in own]
            if _vanishes_inside(partial(_at, value, u, own), ends):
                return True
    return False


def _at(value: Doubles, u: Node, variables: list[Node], place: Any) -> Any:
    return value(u, dict(zip(variables, place, strict=True)))


def _end(end: Node, value: Doubles) -> float:
    return tree.infinite(end) * FAR if tree.infinite(end) else float(np.real(value(end, {})))


def _vanishes_inside(u: Callable[[Any], Any], ends: list[list[float]]) -> bool:
    low, high = np.array(ends).T
    margin = np.minimum(high - low, 1) / 100
    low, high = low + margin, high - margin
    start, bounds = np.clip(0.37, low, high), list(zip(low, high, strict=True))

    def size(at: Any) -> float:
        return float(np.abs(u(at)))

    with np.errstate(all="ignore"):
        least = optimize.minimize(size, start, method="Nelder-Mead", bounds=bounds, tol=1e-12)
        is_inside = np.all((low < least.x) & (least.x < high))
        return bool(is_inside and least.fun < 1e-9 * size(least.x + margin))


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
