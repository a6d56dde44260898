"""Points worth trying along lines, found in doubles: kinks, cuts and poles, the pieces between
them, and the places where the sides of an inequality meet. They prove nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, pairwise, product
from typing import Any

import numpy as np
from beltrami.proofs.witnesses.candidates import Candidate, Kind
from beltrami.proofs.witnesses.doubles import doubles, exact, grid, quietly
from beltrami.symbolic.functions import ELEMENTARY
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Number, Relation, number
from beltrami.symbolic.points import landmarks
from beltrami.symbolic.points.derivatives import Slope
from beltrami.symbolic.points.domains import Disc, Point, Reals, gaussian, parts_of
from beltrami.symbolic.points.grid import axes, screening
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.values import NoValueError
from flint import fmpq

# Between kinks that are no farther out than this, a statement must be evaluated for it to pass.
ORDINARY = 30


@dataclass(frozen=True)
class Line:
    """Through a point, along the real or the imaginary part of one variable."""

    base: Point
    x: Node
    imaginary: bool

    @cached_property
    def _base(self) -> dict[Node, Any]:
        return doubles(self.base)

    def values(self, u: Node, t: Any) -> Any:
        z = self._base[self.x]
        moved = z.real + 1j * t if self.imaginary else t + 1j * z.imag if z.imag else t
        return screening(self._base | {self.x: moved})(u)

    def at(self, t: Node) -> Point:
        a, b = parts_of(self.base[self.x])
        if isinstance(t, Number):
            z = gaussian(a, t.value) if self.imaginary else gaussian(t.value, b)
        elif self.imaginary:
            z = number(a) + t * tree.I if a else t * tree.I
        else:
            z = t + gaussian(fmpq(0), b) if b else t
        return self.base | {self.x: z}


def lines(space: Space, bases: Sequence[Point]) -> Iterator[Line]:
    for base, (x, domain) in product(bases, space.domains.items()):
        if isinstance(domain, Reals | Disc):
            yield Line(base, x, imaginary=False)
        if isinstance(domain, Disc):
            yield Line(base, x, imaginary=True)


def _watched(relation: Relation, space: Space) -> list[Node]:
    parts = [u for side in relation.parts for u in landmarks.watched(side)]
    # An integral changes its form where a kink or pole of its integrand enters the range.
    for e in (e for e in tree.nodes(relation) if isinstance(e, tree.Integral)):
        places = [x for x in (e.low, e.high, tree.ZERO) if not tree.infinite(x)]
        moving = (
            u for u in landmarks.watched(e.body) if e.variable in u.free and not tree.has(u, Slope)
        )
        parts += [tree.substituted(u, {e.variable: x}) for u in moving for x in places]
    return [u for u in dict.fromkeys(parts) if u.free <= space.domains.keys()]


@quietly
def across_kinks(relation: Relation, space: Space) -> Iterator[Candidate]:
    """A few points on each side of each kink, cut and pole."""
    if parts := _watched(relation, space):
        for line in lines(space, list(islice(space.random(), 1))):
            yield from _around_zeros(line, parts, grid(relation, space, line.x), [1])


@quietly
def along_lines(relation: Relation, space: Space) -> Iterator[Candidate]:
    """More of them, also at the edges of the assumptions, and where an inequality is tight."""
    parts = _watched(relation, space) + [r.excess for r in space.assume if r.sign != "!="]
    for line in lines(space, [*islice(space.random(), 1), *space.simple(1)]):
        points = grid(relation, space, line.x)
        if relation.sign != "==" and line.x in relation.free and axes(relation) < 2:
            with suppress(NoValueError):
                yield from _where_tight(line, relation, points)
            yield from _around_zeros(line, [relation.excess], points, [2, 8])
        yield from _around_zeros(line, parts, points, [2, 8])


def _around_zeros(
    line: Line, parts: list[Node], points: Any, offsets: Sequence[int]
) -> Iterator[Candidate]:
    """At the zeros of the parts, between them, and 10^−offset to either side."""
    most, found = 4 * len(offsets), set()
    for u in (u for u in parts if line.x in u.free and axes(u) < 2):
        with suppress(NoValueError):
            zeros = landmarks.zeros(partial(line.values, u), points, most)
            found |= {float(f"{t:.12g}") if abs(t) > 1e-14 else 0.0 for t in zeros}
    edges = {points[0], points[-1]} if found else set()
    for a, b in pairwise(sorted(found | {t for t in edges if abs(t) < 1e11})):
        if b - a > 1e-6 * abs(a):
            is_ordinary = max(abs(a), abs(b)) < ORDINARY and {a, b} <= found
            kind = Kind.CORE if is_ordinary else Kind.FAR
            yield Candidate(
                line.at(
                    number(
                        exact(0.45 * a + 0.55 * b, 3 + int(np.log10((abs(a) + abs(b)) / (b - a))))
                    )
                ),
                kind,
            )
    for t in sorted(found, key=abs)[:most]:
        yield from (Candidate(line.at(e), Kind.FAR) for e in islice(landmarks.recognised(t), 1))
        for k, way in product(offsets, (1, -1)):
            step = way * exact(abs(t) or 1, 0) / 10**k
            yield Candidate(line.at(number(exact(t, k + 2) + step)), Kind.FAR)


def _where_tight(line: Line, relation: Relation, points: Any) -> Iterator[Candidate]:
    excess = partial(line.values, relation.excess)
    for t in landmarks.minima(lambda t: np.real(excess(t)), points, 6):
        yield Candidate(line.at(number(exact(t))), Kind.FAR)
    for t in landmarks.zeros(excess, points, 8) if relation.is_strict else ():
        for guess in (*landmarks.recognised(t), *islice(landmarks.recognised(t, 1e-3), 2)):
            yield Candidate(line.at(guess), Kind.FAR)
        yield Candidate(line.at(number(exact(t))), Kind.TOUCH)


@quietly
def at_own_numbers(relation: Relation, space: Space) -> Iterator[Candidate]:
    """Each variable at each number that the statement mentions."""
    numbers = [e.value for e in tree.nodes(relation) if isinstance(e, Number)]
    for base in islice(space.random(), 1):
        for n, x, sign in product(numbers, base, (1, -1)):
            yield Candidate(base | {x: number(sign * n)}, Kind.FAR)


@quietly
def at_whole_arguments(relation: Relation, space: Space) -> Iterator[Candidate]:
    """Where an argument of a special function is a small integer, and so may be exceptional."""
    calls = (e for e in tree.nodes(relation) if isinstance(e, tree.Call))
    arguments = dict.fromkeys(a for e in calls if e.name not in ELEMENTARY for a in e.arguments)
    for base in islice(space.random(), 1):
        usable = (u for u in arguments if u.free <= base.keys())
        for u, x, n in product(usable, base, (-1, 0, -2, 1)):
            if root := landmarks.linear_root(u - n, x):
                with suppress(NoValueError):
                    value = gaussian(*parts_of(tree.substituted(root, base)))
                    yield Candidate(base | {x: value}, Kind.FAR)
