"""Where variables live, and points there at which to look for a witness."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

import sympy as sp
from sympy import Expr, I, Rational, oo
from sympy.core.evalf import pure_complex

from beltrami.errors import BeltramiError

Point = dict[Expr, Expr]
CLOSENESS = (1, 2, 3, 4, 6, 9, 15, 30)
# Towards infinity only to this power of ten, since special functions take very long far out.
FARTHEST = 6


def _unit(rng: Random, edge: int) -> Expr:
    """A rational in (0, 1), as near an end as 10^−edge if `edge` is not 0."""
    if not edge:
        return Rational(rng.randrange(1, 97), 97)
    near = Rational(rng.randrange(1, 10), 10 ** rng.choice([k for k in CLOSENESS if k <= edge]))
    return rng.choice([near, 1 - near, 1 - near])


@dataclass(frozen=True)
class Disc:
    """The open disc |z| < radius, which is the whole plane by default."""

    radius: Expr = oo

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", sp.sympify(self.radius, strict=True))
        if not self.radius.is_extended_positive:
            raise BeltramiError(f"the domain {self} is empty")

    def __str__(self) -> str:
        return "complex" if self.radius == oo else f"disc({self.radius})"

    def includes(self, other: Domain) -> bool:
        return isinstance(other, Disc) and bool(other.radius <= self.radius)

    def contains(self, z: Expr) -> bool:
        x, y = pure_complex(z, or_real=True) or z.as_real_imag()
        return bool((self.radius**2 - x * x - y * y).is_extended_positive)

    def simple(self, _: Expr) -> list[Expr]:
        r = 2 if self.radius == oo else self.radius
        return [r * z for z in (Rational(1, 2), I / 2, -Rational(1, 3), sp.S.Zero, (1 + I) / 3)]

    def draw(self, _: Expr, rng: Random, edge: int) -> Expr:
        u = _unit(rng, min(edge, FARTHEST) if self.radius == oo else edge)
        # A rational point of the circle; sometimes on an axis, where branch cuts lie.
        t = rng.choice([0, 1]) if edge and rng.random() < 0.2 else _unit(rng, 0)
        size = (u / (1 - u) if self.radius == oo else u * self.radius) / (1 + t * t)
        x, y = size * (1 - t * t), size * 2 * t
        x, y = rng.choice([(x, y), (-x, -y), (-y, x), (y, -x)])
        return x + I * y


@dataclass(frozen=True)
class Reals:
    """The open interval low < x < high, which is the whole line by default."""

    low: Expr = -oo
    high: Expr = oo

    def __post_init__(self) -> None:
        for end in ("low", "high"):
            object.__setattr__(self, end, sp.sympify(getattr(self, end), strict=True))
        if not (self.low.is_extended_real and (self.high - self.low).is_extended_positive):
            raise BeltramiError(f"the domain {self} is empty")

    def __str__(self) -> str:
        return "real" if (self.low, self.high) == (-oo, oo) else f"real({self.low}, {self.high})"

    def includes(self, other: Domain) -> bool:
        return isinstance(other, Reals) and bool(self.low <= other.low and other.high <= self.high)

    def contains(self, x: Expr) -> bool:
        return bool(x.is_real and self.low < x < self.high)

    def _at(self, u: Expr) -> Expr:
        if self.high == oo:
            return u / (1 - u) + (self.low if self.low != -oo else 1 - 1 / u)
        return self.high + 1 - 1 / u if self.low == -oo else self.low + u * (self.high - self.low)

    def simple(self, _: Expr) -> list[Expr]:
        round_ = map(sp.S, [0, 1, Rational(1, 2), 2, -1, 4, -Rational(1, 2)])
        inside = [x for x in round_ if self.low < x < self.high]
        middle = (self._at(Rational(k, 4)) for k in (2, 3))
        return list(dict.fromkeys([*inside, *middle]))[:7]

    def draw(self, _: Expr, rng: Random, edge: int) -> Expr:
        x = self._at(_unit(rng, edge))
        return x if abs(x) < 10**FARTHEST else self._at(_unit(rng, min(edge, FARTHEST)))


@dataclass(frozen=True)
class Integers:
    """The integers from low to high, both included. An end may be infinite."""

    low: Any
    high: Any

    def __post_init__(self) -> None:
        if self.low > self.high or self.low == oo or self.high == -oo:
            raise BeltramiError(f"the domain {self} is empty")

    def __str__(self) -> str:
        return f"integer({self.low}, {self.high})"

    def simple(self, _: Expr) -> list[Expr]:
        """The smallest ones, and both ends."""
        ends = [n for n in (self.low, self.high) if abs(n) <= 10**4]
        return [sp.Integer(n) for n in sorted({*self._near(40), *ends}, key=abs)]

    def _near(self, reach: int) -> range:
        centre = min(max(0, self.low), self.high)
        return range(max(self.low, centre - reach), min(self.high, centre + reach) + 1)

    def contains(self, n: Expr) -> bool:
        return bool(n.is_Integer and self.low <= n <= self.high)

    def draw(self, _: Expr, rng: Random, edge: int) -> Expr:
        return sp.Integer(rng.choice(self._near(1000 if edge else 40)))


@dataclass(frozen=True)
class Definite:
    """The entries y[i, j] of a positive definite matrix. Points have a dominant diagonal."""

    def __str__(self) -> str:
        return "positive definite"

    def contains(self, entry: Expr) -> bool:
        return False  # one entry alone does not tell

    def simple(self, entry: Expr) -> list[Expr]:
        i, j = entry.indices
        return [sp.S(1), sp.S(2)] if i == j else [sp.S(0), Rational(1, 2 ** (abs(i - j) + 1))]

    def draw(self, entry: Expr, rng: Random, edge: int) -> Expr:
        i, j = entry.indices
        u = _unit(rng, 0)
        return 1 + 2 * u if i == j else (u - Rational(1, 2)) / 2 ** abs(i - j)


Domain = Disc | Reals | Integers | Definite
Where = Mapping[Expr, Domain]


def domain_of(variable: Expr, where: Where) -> Domain:
    """The declared domain of a variable or of its family, or else what its assumptions say."""
    family = variable.base if isinstance(variable, sp.Indexed) else variable
    if variable in where or family in where:
        return where[variable if variable in where else family]
    if variable.is_integer:
        low = 1 if variable.is_positive else 0 if variable.is_nonnegative else -oo
        return Integers(low, -1 if variable.is_negative else oo)
    if variable.is_real:
        return Reals(0 if variable.is_positive else -oo, 0 if variable.is_negative else oo)
    return Disc()


def variables(*expressions: Expr) -> list[Expr]:
    """The free symbols and indexed entries, in a fixed order."""
    free = set().union(*(e.free_symbols for e in expressions))
    labels = {x.base.label for x in free if isinstance(x, sp.Indexed)}
    return sorted(free - labels, key=sp.default_sort_key)


def points(names: Sequence[Expr], where: Where, *, simple: int, edges: int) -> Iterator[Point]:
    """Up to `simple` round points, the roundest first, and then random ones without end."""
    rng, domains = Random(0), [domain_of(x, where) for x in names]
    options = [domain.simple(x) for domain, x in zip(domains, names, strict=True)]
    ranges = [range(len(values)) for values in options]
    if math.prod(map(len, ranges)) <= 5000:
        ranks = sorted(product(*ranges), key=sum)
    else:
        ranks = [tuple(map(rng.choice, ranges)) for _ in range(simple)]
    for rank in ranks[:simple]:
        yield {x: values[k] for x, values, k in zip(names, options, rank, strict=True)}
    while names or not simple:
        share = rng.choice([0, 0.5, 1]) if edges else 0
        yield {
            x: d.draw(x, rng, edges * (rng.random() < share))
            for x, d in zip(names, domains, strict=True)
        }
