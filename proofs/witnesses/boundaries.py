"""Exact points at which a weak assumption holds with equality, and which it claims expressly."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product

from beltrami.proofs.witnesses.candidates import Candidate, Kind
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ONE, Call, I, Node, Relation, number
from beltrami.symbolic.points.domains import Disc, Point, Reals, gaussian, parts_of
from beltrami.symbolic.points.space import Space

MOST_ASSUMPTIONS = 6
DIRECTIONS = (ONE, -ONE, I, (I * 4 + 3) / 5)


def of_assumptions(space: Space) -> Iterator[Candidate]:
    """For those with a variable, its modulus or one of its parts alone on one side."""
    for r in [r for r in space.assume if r.sign in ("<=", ">=")][:MOST_ASSUMPTIONS]:
        others = replace(
            space, assume=[s for s in space.assume if s is not r], about=[*space.domains]
        )
        for point in chain(space.simple(1), islice(space.random(seed=4), 2)):
            moved = (point | {x: value} for x, value in _solutions(r, point, space))
            yield from (Candidate(p, Kind.EDGE) for p in moved if others.contains(p))


def _solutions(r: Relation, point: Point, space: Space) -> Iterator[tuple[Node, Node]]:
    for (side, other), x in product((r.parts, r.parts[::-1]), space.domains):
        if x in other.free or not isinstance(space.domains[x], Disc | Reals):
            continue
        a, b = (number(part) for part in parts_of(point[x]))
        bound = tree.substituted(other, point)
        if side is x:
            yield x, bound
        elif isinstance(side, Call) and side.arguments == (x,):
            values = {
                "re": [bound, bound + I * b],
                "im": [I * bound, a + I * bound],
                "Abs": [bound * way for way in DIRECTIONS],
            }
            yield from ((x, _plain(z)) for z in values.get(side.name, ()))


def _plain(z: Node) -> Node:
    """As it is best shown, if it is made of fractions."""

    def is_rational(e: Node) -> bool:
        is_quotient = isinstance(e, tree.Pow) and e.exponent is tree.MINUS_ONE
        return is_quotient or e is I or isinstance(e, tree.Number | tree.Add | tree.Mul)

    return gaussian(*parts_of(z)) if all(map(is_rational, tree.nodes(z))) else z
