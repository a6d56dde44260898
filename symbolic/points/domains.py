"""Where variables live, and points there."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import INFINITY, Node, Number, number
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.derivatives import Jet
from beltrami.symbolic.points.values import NoValueError, Value, is_real
from flint import acb, arb, fmpq

from beltrami.errors import BeltramiError
from beltrami.runtime.precision import working_precision

Point = dict[Node, Node]
# How close a point comes to a finite end, and how far it goes to an infinite one, as powers of 10.
CLOSENESS = (1, 2, 3, 4, 6, 9, 15, 30)
BITS = 400


def gaussian(x: fmpq, y: fmpq) -> Node:
    """x + iy, with no more parts than it needs."""
    if not y:
        return number(x)
    wave = {1: tree.I, -1: -tree.I}.get(int(y.p)) or number(y.p) * tree.I
    imaginary = wave if y.q == 1 else wave / int(y.q)
    return number(x) + imaginary if x else imaginary


@lru_cache(maxsize=4096)
def parts_of(z: Node) -> tuple[fmpq, fmpq]:
    """The real and the imaginary part of a number, exactly if they are short fractions."""
    if isinstance(z, Number):
        return z.value, fmpq(0)
    ball = acb(_value(z))
    x, y = (
        fmpq(m) * fmpq(2) ** int(e)
        for m, e in (part.mid().man_exp() for part in (ball.real, ball.imag))
    )
    return (x, y) if ball.is_exact() else (_nearest(x), _nearest(y))


def _nearest(x: fmpq) -> fmpq:
    near = Fraction(int(x.p), int(x.q)).limit_denominator(10**50)
    return fmpq(near.numerator, near.denominator)


def _value(e: Node) -> Value:
    with working_precision(BITS):
        return Balls()(e)


def _within(end: Node, direction: int) -> fmpq | None:
    """A rational at an end, or just beside it in this direction. None for an infinite one."""
    if tree.infinite(end):
        return None
    with suppress(NoValueError), working_precision(BITS):
        if isinstance(value := _value(end), fmpq):
            return value
        if is_real(value) and value.abs_upper() < 1e300:
            edge = (
                (value.real * 2**200).upper().ceil()
                if direction > 0
                else (value.real * 2**200).lower().floor()
            )
            return fmpq(edge.unique_fmpz(), 2**200)
    raise BeltramiError(f"{text(end)[:60]} cannot be an end of a domain")


def is_below(a: Node, b: Node) -> bool:
    """Whether a < b is shown."""
    if tree.infinite(a) or tree.infinite(b):
        return tree.infinite(a) < tree.infinite(b)
    with working_precision(BITS):
        return bool(acb(_value(b) - _value(a)).real > 0)


def _at_most(a: Node, b: Node) -> bool:
    return a is b or not is_below(b, a)


def _unit(rng: Random, edge: int) -> fmpq:
    """A rational well inside (0, 1), or as near an end as 10^−edge if `edge` is not 0."""
    if not edge:
        return fmpq(rng.randrange(8, 90), 97)
    near = fmpq(rng.randrange(1, 10), 10 ** rng.choice([k for k in CLOSENESS if k <= edge]))
    return rng.choice([near, 1 - near])


def _short(x: fmpq, inward: int) -> fmpq:
    """A rational near x on its inner side, with few digits unless x has few already."""
    if x.q < 10**9:
        return x
    return fmpq((x * 10**6).ceil() if inward > 0 else (x * 10**6).floor(), 10**6)


@dataclass(frozen=True)
class Reals:
    """The interval low < x < high, or with its finite ends if it is `closed`."""

    low: Any = -INFINITY
    high: Any = INFINITY
    closed: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        for end in ("low", "high"):
            object.__setattr__(self, end, from_sympy(getattr(self, end)))
        if self.outer and not is_below(self.low, self.high):
            raise BeltramiError(f"the domain {self} is empty")

    def __str__(self) -> str:
        is_line = tree.infinite(self.low) < 0 < tree.infinite(self.high)
        word = "interval" if self.closed else "real"
        return "real" if is_line else f"{word}({text(self.low)}, {text(self.high)})"

    @property
    def ends(self) -> list[Node]:
        """Those that belong to it."""
        return [end for end in (self.low, self.high) if self.closed and not tree.infinite(end)]

    @cached_property
    def outer(self) -> tuple[fmpq | None, fmpq | None]:
        """Rational ends that leave nothing out."""
        return _within(self.low, -1), _within(self.high, 1)

    @cached_property
    def inner(self) -> tuple[fmpq | None, fmpq | None]:
        return _within(self.low, 1), _within(self.high, -1)

    @property
    def floats(self) -> tuple[float, float]:
        low, high = self.inner
        return -math.inf if low is None else float(arb(low)), math.inf if high is None else float(
            arb(high)
        )

    def includes(self, other: Domain) -> bool:
        if not (isinstance(other, Reals) and all(map(self.contains, other.ends))):
            return False
        return _at_most(self.low, other.low) and _at_most(other.high, self.high)

    def contains(self, x: Node) -> bool:
        if x in self.ends:
            return True
        value, (low, high) = x.value if isinstance(x, Number) else _value(x), self.inner
        if not is_real(value):
            return False
        value = value if isinstance(value, fmpq) else value.real
        return (low is None or low < value) and (high is None or value < high)

    def _at(self, u: fmpq, *, closely: bool = False) -> Node:
        low, high = self.inner
        if not closely:
            a, b = low and _short(low, 1), high and _short(high, -1)
            low, high = (a, b) if a is None or b is None or a < b else (low, high)
        if high is None:
            return number(u / (1 - u) + (1 - 1 / u if low is None else low))
        return number(high + 1 - 1 / u if low is None else low + u * (high - low))

    def simple(self, _: Node) -> list[Node]:
        round_ = (number(n, 2) for n in (0, 2, 1, 4, -2, 8, -1))
        inside: list[Node] = [x for x in round_ if self.contains(x)]
        return list(
            dict.fromkeys(
                [*inside[:5], *self.ends, *inside, self._at(fmpq(1, 2)), self._at(fmpq(3, 4))]
            )
        )[:7]

    def draw(self, _: Node, rng: Random, edge: int) -> Node:
        if edge and rng.random() < 0.3:  # any scale at all
            size = fmpq(rng.randrange(1, 100), 10) * fmpq(10) ** rng.randint(-edge, edge)
            if self.contains(x := number(rng.choice([size, -size]))):
                return x
        return self._at(_unit(rng, edge), closely=edge > 6)


@dataclass(frozen=True)
class Disc:
    """The open disc |z| < radius, which is the whole plane by default."""

    radius: Any = INFINITY

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", from_sympy(self.radius))
        _within(self.radius, 1)
        if not is_below(tree.ZERO, self.radius):
            raise BeltramiError(f"the domain {self} is empty")

    def __str__(self) -> str:
        return "complex" if self.radius is INFINITY else f"disc({text(self.radius)})"

    @cached_property
    def moduli(self) -> Reals:
        return Reals(tree.ZERO, self.radius)

    def includes(self, other: Domain) -> bool:
        return isinstance(other, Disc) and _at_most(other.radius, self.radius)

    def contains(self, z: Node) -> bool:
        with working_precision(BITS):
            radius = self.moduli.inner[1]
            return radius is None or bool(abs(acb(_value(z))) < radius)

    def simple(self, _: Node) -> list[Node]:
        radius = self.moduli.inner[1]
        r = fmpq(2) if radius is None else _short(radius, -1) or radius
        parts = [(3, 0), (0, 3), (-2, 0), (0, 0), (2, 2), (-3, 0), (0, -3)]
        return [gaussian(r * x / 6, r * y / 6) for x, y in parts]

    def draw(self, x: Node, rng: Random, edge: int) -> Node:
        modulus = self.moduli.draw(x, rng, edge)
        assert isinstance(modulus, Number)
        # A rational point of the circle; sometimes on an axis, where branch cuts lie.
        t = fmpq(rng.choice([0, 1])) if edge and rng.random() < 0.3 else _unit(rng, 0)
        size = modulus.value / (1 + t * t)
        # Binary fractions are exact in a ball, so that z·z̄ is exactly real.
        gap = fmpq(1) if self.radius is INFINITY else self.moduli.inner[1] - modulus.value
        grain = 2 ** int((100 / min(gap, modulus.value)).ceil()).bit_length()
        a, b = (fmpq((size * part * grain).floor(), grain) for part in (1 - t * t, 2 * t))
        return gaussian(*rng.choice([(a, b), (-a, -b), (-b, a), (b, -a)]))


@dataclass(frozen=True)
class Integers:
    """The integers from low to high, both included. An end may be infinite."""

    low: Any
    high: Any

    def __post_init__(self) -> None:
        for name in ("low", "high"):
            end = getattr(self, name)
            object.__setattr__(
                self,
                name,
                end
                if end in (math.inf, -math.inf) and isinstance(end, float)
                else _whole(from_sympy(end)),
            )
        if self.low > self.high or self.low == math.inf or self.high == -math.inf:
            raise BeltramiError(f"the domain {self} is empty")

    def __str__(self) -> str:
        return f"integer({self.low}, {self.high})".replace("inf", "oo")

    @property
    def count(self) -> float:
        is_endless = isinstance(self.low, float) or isinstance(self.high, float)
        return math.inf if is_endless else self.high - self.low + 1

    @property
    def floats(self) -> tuple[float, float]:
        return float(arb(self.low)), float(arb(self.high))

    def includes(self, other: Domain) -> bool:
        return isinstance(other, Integers) and self.low <= other.low <= other.high <= self.high

    def near(self, reach: int) -> range:
        """Those closest to 0."""
        centre = min(max(0, self.low), self.high)
        return range(max(self.low, centre - reach), min(self.high, centre + reach) + 1)

    def contains(self, n: Node) -> bool:
        return isinstance(n, Number) and n.denominator == 1 and self.low <= n.numerator <= self.high

    def simple(self, _: Node) -> list[Node]:
        return [number(n) for n in sorted(self.near(6), key=abs)]

    def draw(self, _: Node, rng: Random, edge: int) -> Node:
        span = self.near(10 ** rng.randint(1, edge) if edge else 24)
        return number(rng.randrange(span.start, span.stop))


def _whole(end: Node) -> int | float:
    if tree.infinite(end):
        return tree.infinite(end) * math.inf
    if (value := _within(end, 1)) is None or value.q != 1:
        raise BeltramiError(f"{text(end)[:60]} cannot be an end of a range of integers")
    return int(value.p)


@dataclass(frozen=True)
class Definite:
    """The entries y[i, j] of a positive definite matrix. Points have a dominant diagonal."""

    def __str__(self) -> str:
        return "positive definite"

    def contains(self, entry: Node) -> bool:
        return False  # one entry alone does not tell

    def simple(self, entry: Any) -> list[Node]:
        i, j = (k.numerator for k in entry.indices)
        return [number(1), number(2)] if i == j else [number(0), number(1, 2 ** (abs(i - j) + 1))]

    def draw(self, entry: Any, rng: Random, edge: int) -> Node:
        i, j = (k.numerator for k in entry.indices)
        u = _unit(rng, 0)
        return number(1 + 2 * u if i == j else (u - fmpq(1, 2)) / 2 ** abs(i - j))


Domain = Disc | Reals | Integers | Definite
Where = Mapping[Node, Domain]
_PLANE, _LINE, _POSITIVE = Disc(), Reals(), Reals(0)


def domain_of(variable: Node, where: Where) -> Domain:
    """The declared domain of a variable or of its family, or else what SymPy was told of it."""
    family = variable.family if isinstance(variable, tree.Entry) else variable
    if variable in where or family in where:
        return where[variable if variable in where else family]
    if isinstance(family, Jet):
        return _POSITIVE
    assert isinstance(family, tree.Symbol)
    facts = {fact for fact, holds in family.facts if holds}
    if family.kind == "integer":
        low = 1 if "positive" in facts else 0 if "nonnegative" in facts else -math.inf
        return Integers(
            low, -1 if "negative" in facts else 0 if "nonpositive" in facts else math.inf
        )
    if family.kind == "real":
        return _POSITIVE if "positive" in facts else Reals(high=0) if "negative" in facts else _LINE
    return _PLANE
