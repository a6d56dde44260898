"""Products of open real intervals, and the formulas that SymPy proposes on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, product

import mpmath
import sympy as sp
from beltrami.proofs.provers.exact import holds
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Node, Relation, Symbol
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Integers, Point, Reals, Where, domain_of
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.values import NoValueError
from sympy import Expr

from beltrami.errors import UnsupportedError
from beltrami.runtime.timer import at_most

MOST_VARIABLES, PROPOSAL_SECONDS = 4, 2.0


@dataclass(frozen=True)
class Box:
    sides: tuple[tuple[Node, Reals], ...] = ()

    @cached_property
    def where(self) -> dict[Node, Reals]:
        return dict(self.sides)

    def narrowed(self, x: Node, low: Node, high: Node) -> Box:
        return Box(tuple((self.where | {x: Reals(low, high)}).items()))

    def around(self, f: Node) -> Box:
        """Without the variables that f does not have."""
        return Box(tuple((x, span) for x, span in self.sides if x in f.free))

    def without(self, x: Node) -> Box:
        return Box(tuple(side for side in self.sides if side[0] is not x))

    def certifies(self, relation: Relation) -> bool:
        """Whether the field shows it, off a thin set."""
        with suppress(UnsupportedError, ArithmeticError):
            return holds(Setting(self.where), relation, {})
        return False

    def same(self, f: Node, g: Node) -> bool:
        """Smooth functions that agree off a thin set agree everywhere."""
        return f is g or self.certifies(Relation("==", f, g))

    @cached_property
    def _points(self) -> list[Point]:
        space = Space(self.where, [], list(self.where))
        return [*chain(space.simple(5), islice(space.random(), 12), islice(space.random(2), 8))]

    def directions(self, f: Node) -> set[int]:
        """The signs ±1 that f is seen to take."""
        found = set()
        for point in self._points:
            with suppress(NoValueError):
                value = Balls(point).ball(f).real
                found.add(int(value > 0) - int(value < 0))
        return found - {0}

    def proposed(self, change: Callable[..., list[Expr]], *formulas: Node) -> list[Node]:
        """What SymPy makes of the formulas. None of it is to be believed."""
        twins = {
            x: from_sympy(sp.Symbol(f"v{k}", real=True, positive=_is_positive(span) or None))
            for k, (x, span) in enumerate(self.sides)
        }
        originals = {y: x for x, y in twins.items()}
        found = proposed(change, *(tree.substituted(f, twins) for f in formulas))
        return [tree.substituted(f, originals) for f in found]


def proposed(change: Callable[..., list[Expr]], *formulas: Node) -> list[Node]:
    # SymPy signals that it cannot do something by exceptions of every class. If it is stopped,
    # it may leave mpmath's precision raised.
    with mpmath.workprec(mpmath.mp.prec), at_most(PROPOSAL_SECONDS), suppress(Exception):
        return [from_sympy(e) for e in change(*(to_sympy(f).doit() for f in formulas))]
    return []


def _is_positive(span: Reals) -> bool:
    low = span.outer[0]
    return low is not None and low >= 0


def faces(e: Node, where: Where) -> Iterator[tuple[dict[Node, Node], Box]]:
    """Open boxes that cover the domain, each with what to put for the variables of a formula.

    A range of integers is widened to the closed interval that has its ends.
    """
    variables = sorted(e.free, key=repr)
    if len(variables) > MOST_VARIABLES or not all(isinstance(x, Symbol) for x in variables):
        raise UnsupportedError(f"the argument is for up to {MOST_VARIABLES} real variables")
    spans = [_interval(x, where) for x in variables]
    reals = [Symbol(f"x{k}", "real", (), 0) for k in range(len(variables))]
    for places in product(*([x, *span.ends] for x, span in zip(reals, spans, strict=True))):
        sides = zip(places, spans, strict=True)
        box = Box(tuple((x, Reals(span.low, span.high)) for x, span in sides if x in reals))
        yield dict(zip(variables, places, strict=True)), box


def _interval(x: Node, where: Where) -> Reals:
    span = domain_of(x, where)
    if isinstance(span, Integers) and span.count > 1:
        low = -tree.INFINITY if math.isinf(span.low) else tree.number(span.low)
        high = tree.INFINITY if math.isinf(span.high) else tree.number(span.high)
        return Reals(low, high, closed=True)
    if not isinstance(span, Reals):
        raise UnsupportedError(f"{text(x)} does not range over an interval")
    return span


def at(f: Node, x: Node, place: Node) -> Node:
    return tree.substituted(f, {x: place})


def replaced(e: Node, images: Mapping[Node, Node]) -> Node:
    """With other formulas for some of its parts, outside of what binds a variable."""
    if e in images or isinstance(e, tree.Lambda):
        return images.get(e, e)
    return e.map(lambda part: replaced(part, images))
