"""The plain variables that stand for a vector or matrix of known size."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, cast

from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.forms import Array, Expected, Lowest
from beltrami.symbolic.language.tree import (
    ONE,
    PI,
    ZERO,
    Add,
    I,
    Integral,
    Lambda,
    Mul,
    Node,
    Relation,
    Sum,
    Symbol,
    call,
    infinite,
    number,
)
from beltrami.symbolic.points.derivatives import product, total
from beltrami.symbolic.points.domains import Disc, Domain, Integers, Reals
from beltrami.symbolic.sized import matrices
from beltrami.symbolic.sized.declared import Dependent, kind_of
from beltrami.symbolic.sized.matrices import Matrix, each, table

Range = Domain | Dependent


@dataclass
class Chart:
    """Makes up the variables behind an array, and collects their domains and constraints.

    Entry (1, 2) of S is called S_12.
    """

    name: str
    serial: int
    where: dict[Node, Range] = field(default_factory=dict)
    assume: list[Relation] = field(default_factory=list)
    # What a density is multiplied by, in these variables.
    jacobian: list[Node] = field(default_factory=list)

    def variable(self, domain: Range, *place: int, part: str = "") -> Node:
        digits = ("_" if max(place, default=0) > 8 else "").join(str(k + 1) for k in place)
        name = "_".join(filter(None, [part, self.name, digits]))
        x = Symbol(name, kind_of(domain), (), self.serial)
        self.where[x] = domain
        return x

    def of_variable(self, x: Array, domain: Range, rows: int, columns: int) -> Matrix:
        """Its entries, as far as they are free."""
        if x.is_unitary:
            return self._unitary(domain, rows)
        if x.structure == "simplex":
            free = [self.variable(Reals(0, 1), i) for i in range(rows - 1)]
            last = Add((ONE, *(-p for p in free)))
            self.assume.append(Relation(">", last, ZERO))
            return table(rows, 1, lambda i, _: [*free, last][i])

        def entry(i: int, j: int) -> Node:
            if not (x.is_symmetric or x.is_hermitian):
                return self.variable(domain, *([i] if x.structure == "vector" else [i, j]))
            if i == j:
                return self.variable(Reals(0) if x.is_definite else Reals(), i, i)
            return self.variable(domain, i, j) if i < j else matrices.bar(entry(j, i))

        matrix = table(rows, columns, entry)
        if x.is_definite and rows > 1:
            self.assume.append(Relation(">", Lowest(tuple(matrix.flat)), ZERO))
        return matrix

    def _unitary(self, domain: Range, m: int) -> Matrix:
        """Cayley's 2(1 + K)⁻¹ − 1 for skew K, which is dense; if real, with a reflection or not."""
        is_complex = isinstance(domain, Disc)

        def shifted(i: int, j: int) -> Node:
            if i == j:
                return ONE + I * self.variable(Reals(), i, i, part="skew") if is_complex else ONE
            above = self.variable(domain, min(i, j), max(i, j), part="skew")
            return above if i < j else -matrices.bar(above)

        inverse = matrices.inverse(table(m, m, shifted))
        turn = each(lambda a, b: number(2) * a - b, inverse, matrices.eye(m))
        if not is_complex:
            sign = ONE - number(2) * self.variable(Integers(0, 1), part="reflects")
            turn[0] = [sign * entry for entry in turn[0]]
        return turn

    def of_sample(self, x: Node, domain: Range, rows: int, columns: int) -> Matrix:
        """An outcome, in variables that each range over an interval. The first is outermost."""
        structure = x.structure if isinstance(x, Array) else ""
        if structure in ("spd", "hpd"):
            return self._cholesky(domain, rows)
        if structure == "simplex":
            sticks = list(self._sticks(rows))
            return table(rows, 1, lambda i, _: sticks[i])

        def entry(i: int, j: int) -> Node:
            if structure in ("symmetric", "hermitian") and i >= j:
                return self._number(Reals(), i, i) if i == j else matrices.bar(entry(j, i))
            return self._number(domain, *{"": [], "vector": [i]}.get(structure, [i, j]))

        return table(rows, columns, entry)

    def _number(self, domain: Range, *place: int) -> Node:
        if domain == Disc():
            x, y = (self.variable(Reals(), *place, part=part) for part in ("re", "im"))
            return x + I * y
        if kind_of(domain) == "complex":
            radius = domain.radius if isinstance(domain, Disc) else cast(Dependent, domain).ends[0]
            r = radius * self.variable(Reals(0, 1), *place, part="modulus")
            self.jacobian += [radius, r]
            angle = self.variable(Reals(-PI, PI), *place, part="arg")
            return r * call("exp", I * angle)
        if not isinstance(domain, Dependent) or domain.word == "integer":
            return self.variable(domain, *place)
        low, high = domain.ends
        if infinite(low) or infinite(high):
            beyond = self.variable(Reals(0), *place, part="excess")
            return high - beyond if infinite(low) else low + beyond
        self.jacobian.append(length := high if low is ZERO else high - low)
        return total([low, length * self.variable(Reals(0, 1), *place, part="share")])

    def _sticks(self, m: int) -> Iterator[Node]:
        rest: Node = ONE
        for i in range(m - 1):
            share = self.variable(Reals(0, 1), i, part="share")
            self.jacobian.append(rest)
            yield product(rest, share)
            rest = product(rest, ONE - share)
        yield rest

    def _cholesky(self, domain: Range, m: int) -> Matrix:
        """T·T* for lower triangular T, whose Jacobian is ∏ 2·tⱼⱼ^(β(m − j) + 1)."""
        beta = 2 if isinstance(domain, Disc) else 1
        pivots = [self.variable(Reals(0), j, j, part="root") for j in range(m)]
        self.jacobian += [
            Mul((number(2), t ** (beta * (m - j) + 1))) for j, t in enumerate(pivots, 1)
        ]
        t = table(m, m, lambda i, j: pivots[i] if i == j else ZERO)
        for j, i in combinations(range(m), 2):
            t[i, j] = self._number(domain, i, j)
        return matrices.times(t, matrices.adjoint(t))


def over(f: Node, ranges: Mapping[Any, Any]) -> Node:
    """The integral or sum over all of the variables, of which the first is outermost."""
    for x, span in reversed(list(ranges.items())):
        ends = span.ends if isinstance(span, Dependent) else map(from_sympy, (span.low, span.high))
        f = (Sum if x.kind == "integer" else Integral)(Lambda((x,), f), *ends)
    return f


def expected(f: Node, ranges: Mapping[Any, Any]) -> Node:
    """The same for an expectation. Finite sums go outside, where their terms cannot cancel."""

    def is_endless(x: Any) -> bool:
        return x.kind != "integer" or getattr(ranges[x], "count", 0) == math.inf

    return Expected(over(f, {x: ranges[x] for x in sorted(ranges, key=is_endless)}), len(ranges))
