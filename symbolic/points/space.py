"""The points at which a statement is meant: a domain for each variable, and assumptions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice, product
from random import Random
from typing import Any

from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import to_sympy
from beltrami.symbolic.language.forms import Lowest
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.derivatives import EVERYTHING, Jet, variable_of
from beltrami.symbolic.points.domains import (
    Definite,
    Domain,
    Integers,
    Point,
    Reals,
    Where,
    domain_of,
    gaussian,
    parts_of,
)
from beltrami.symbolic.points.feasible import feasible
from beltrami.symbolic.points.values import NoValueError, truth
from flint import fmpq, fmpq_mat

from beltrami.runtime.precision import working_precision

# Give up after this many points in a row break the assumptions.
FEW_MISSES, MAX_MISSES = 20, 3000


def name_of(x: Node) -> str:
    if isinstance(x, Jet):
        return f"diff({x.name}, {', '.join(x.by)})" if x.by else x.name
    return text(x)


def place(point: Point) -> str:
    return ", ".join(f"{name_of(x)} = {text(value)}" for x, value in point.items())


@dataclass(frozen=True)
class Space:
    """The variables are those of the unfolded trees in `about` and `assume`."""

    where: Where
    assume: Sequence[Relation]
    about: Sequence[Node]

    @cached_property
    def domains(self) -> dict[Node, Domain]:
        free = {x for e in (*self.about, *self.assume) for x in e.free} - {EVERYTHING}
        ordered = sorted(free, key=lambda x: (name_of(x), repr(x)))
        return {x: domain_of(x, self.where) for x in ordered}

    @property
    def has_integers(self) -> bool:
        return any(isinstance(domain, Integers) for domain in self.domains.values())

    @property
    def is_continuous(self) -> bool:
        """Whether it has a variable that is no integer."""
        return not all(isinstance(domain, Integers) for domain in self.domains.values())

    @cached_property
    def is_thin(self) -> bool:
        """Whether weak assumptions leave no room, as x² + y² ≤ 1 and x² + y² ≥ 1 do."""

        def opened(r: Relation) -> Relation:
            is_discrete = all(isinstance(self.domains.get(x), Integers) for x in r.free)
            return r if is_discrete or r.sign not in ("<=", ">=") else Relation(r.sign[0], *r.parts)

        strict = list(map(opened, self.assume))
        inside = Space(self.where, strict, self.about)
        return strict != list(self.assume) and next(inside.random(), None) is None

    def contains(self, point: Point) -> bool:
        return all(self.domains[x].contains(z) for x, z in point.items()) and self.admits(point)

    def admits(self, point: Point) -> bool:
        """Whether a point of the domains is shown to meet the assumptions."""
        if not all(_may_be(x, value) for x, value in point.items() if getattr(x, "facts", ())):
            return False
        if not self.assume:
            return True
        with working_precision(192):
            balls = Balls(point)
            try:
                return all(truth(r.sign, balls(r.left), balls(r.right)) for r in self.assume)
            except NoValueError:
                return False

    def simple(self, count: int) -> Iterator[Point]:
        """Round points, the roundest first."""
        rng, options = Random(0), [domain.simple(x) for x, domain in self.domains.items()]
        ranges = [range(len(values)) for values in options]
        if math.prod(map(len, ranges)) <= 3000:
            ranks = sorted(product(*ranges), key=sum)
        else:
            ranks = [tuple(map(rng.choice, ranges)) for _ in range(count)]
        points = (
            dict(zip(self.domains, map(list.__getitem__, options, r), strict=True)) for r in ranks
        )
        if len(ranks) == count:
            points = (self._constrained(point, rng, None) for point in points)
        yield from islice(filter(self.admits, points), count)

    def random(self, edges: int = 0, seed: int = 0) -> Iterator[Point]:
        """Points without end, some within 10^−edges of an edge, or as far out as 10^edges."""
        rng, misses = Random(seed + 1000 * edges), 0
        while misses < MAX_MISSES:
            # The assumptions may only be met in a small region, or far out.
            if misses >= FEW_MISSES and misses % 2 and self.feasible:
                point = {x: _short(z) for x, z in rng.choice(self.feasible).items()}
                is_inside = self.contains(point)
            else:
                reach = edges or (rng.choice([2, 4, 9]) if misses > 10 * FEW_MISSES else 0)
                point = self._drawn(rng, reach)
                is_inside = self.admits(point)
            misses = 0 if is_inside else misses + 1
            if is_inside:
                yield point
            if not self.domains:
                return

    def _drawn(self, rng: Random, reach: int) -> Point:
        share = rng.choice([0.5, 1]) if reach else 0
        point = {
            x: domain.draw(x, rng, reach if rng.random() < share else 0)
            for x, domain in self.domains.items()
        }
        return self._constrained(point, rng, reach)

    @cached_property
    def definite(self) -> dict[Relation, tuple[Node, ...]]:
        """The matrices of variables that are assumed to be positive definite."""
        found = {}
        for r in self.assume:
            if isinstance(r.left, Lowest) and r.sign == ">":
                variables = set(map(variable_of, r.left.entries))
                n = math.isqrt(len(r.left.entries))
                if variables <= self.domains.keys() and 2 * len(variables) == n * (n + 1):
                    found[r] = r.left.entries
        return found

    @cached_property
    def simplices(self) -> dict[Relation, list[Node]]:
        """The lists of variables from 0 to 1 whose sum is assumed to be below 1."""
        found = {}
        for r in self.assume:
            shares = [x for x in self.domains if x in r.free and self.domains[x] == Reals(0, 1)]
            rest = {tree.ONE, *(-x for x in shares)}
            if isinstance(r.left, tree.Add) and {*r.left.terms} == rest and r.parts[1] is tree.ZERO:
                found[r] = shares
        return found

    def _constrained(self, point: Point, rng: Random, reach: int | None) -> Point:
        """Points that meet these assumptions by chance are too rare."""
        for shares in self.simplices.values():
            weights = [parts_of(point[x])[0] for x in shares]
            whole = sum(weights) + rng.choice(weights)
            point |= {x: tree.number(w / whole) for x, w in zip(shares, weights, strict=True)}
        for entries in self.definite.values():
            point |= definite_entries(entries, rng, reach)
        return point

    @cached_property
    def feasible(self) -> list[dict[Node, complex]]:
        """Points in doubles that seem to meet the assumptions."""
        is_hard = any(r not in {*self.definite, *self.simplices} for r in self.assume)
        if is_hard and not any(isinstance(d, Definite) for d in self.domains.values()):
            with suppress(NoValueError, OverflowError):
                return feasible(self.domains, self.assume)
        return []


def definite_entries(entries: Sequence[Node], rng: Random, reach: int | None) -> Point:
    """L·D·L* at random, with small whole numbers if there is no `reach`."""
    n, is_complex = math.isqrt(len(entries)), any(isinstance(x, tree.Call) for x in entries)

    def drawn(domain: Reals, round_values: Sequence[int]) -> Any:
        if reach is None:
            return rng.choice(round_values)
        x: Any = domain.draw(tree.ZERO, rng, reach if rng.random() < 0.3 else 0)
        return x.value

    def lower(diagonal: int) -> Any:
        rows = [[drawn(Reals(-1, 1), (0, 1, -1, 2)) for _ in range(i)] for i in range(n)]
        return fmpq_mat([[*row, diagonal, *[0] * (n - 1 - len(row))] for row in rows])

    a, b = lower(1), lower(0) if is_complex else fmpq_mat(n, n)
    d = fmpq_mat(
        [[drawn(Reals(0), (1, 1, 2, 4)) if i == j else 0 for j in range(n)] for i in range(n)]
    )
    re = a * d * a.transpose() + b * d * b.transpose()
    im = b * d * a.transpose() - a * d * b.transpose()
    upper = ((i, j) for i in range(n) for j in range(i, n))
    return {entries[i * n + j]: gaussian(re[i, j], im[i, j]) for i, j in upper}


def _short(z: complex) -> Node:
    parts = (Fraction(part).limit_denominator(10**5) for part in (z.real, z.imag))
    return gaussian(*(fmpq(part.numerator, part.denominator) for part in parts))


@lru_cache(maxsize=4096)
def _may_be(x: tree.Symbol, value: Node) -> bool:
    """Whether a value is all that SymPy was told of a symbol, such as even or not negative."""
    number = to_sympy(value)
    return all(getattr(number, f"is_{fact}") == holds for fact, holds in x.facts)
