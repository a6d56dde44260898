"""Nested integrals and series, by a product rule in doubles. Their errors are estimates.

The estimate is the change from a coarser rule that also stops short of the ends. As evidence that
it converges, the integral of the modulus must be the same by both, and its slices must converge.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import flint
import numpy as np
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.points import landmarks
from beltrami.symbolic.points.arrays import Arrays
from beltrami.symbolic.points.derivatives import Swapped, is_limit
from beltrami.symbolic.points.landmarks import double
from beltrami.symbolic.points.slices import has_an_inner_pole, slices
from beltrami.symbolic.points.values import DivergesError, UnableError, UndefinedError, around
from flint import acb, arb
from scipy import special

if TYPE_CHECKING:
    from beltrami.symbolic.points.balls import Balls

ROUNDING, SCALE = 1e-13, 1e5
# By the number of axes: nodes for each piece of an axis, and how many pieces it may have.
NODES = {1: (800, 8), 2: (160, 4), 3: (60, 2)}
# How far the rule goes towards infinity, to about 45^stretch, for ever heavier tails.
STRETCHES = (1, 1.5, 2.5, 6)


@dataclass(frozen=True)
class Rule:
    """How to evaluate what cannot simply be enclosed.

    With `nodes`, each axis has just so many, and so has a mean over ω. The `second` rule is
    Gauss's, for a second opinion. `rough` sends all single integrals here too. `trusting` is for a
    model's quantities, which are known to exist.
    """

    nodes: int | None = None
    second: bool = False
    rough: bool = False
    trusting: bool = False
    # Whether integrals and series must converge absolutely, as expectations must.
    absolute: bool = False
    # Bits of the working precision that are not asked of an integral or a series.
    spare: int = 40

    @property
    def is_trusting(self) -> bool:
        return self.trusting or self.nodes is not None

    @property
    def tolerance(self) -> arb:
        return arb(2) ** (self.spare - flint.ctx.prec)

    def takes(self, e: tree.Over) -> bool:
        """Whether even a single integral goes on the grid."""
        return self.rough or bool(self.nodes and _is_mean(e))


def _is_mean(e: tree.Over) -> bool:
    return e.parts[1:] == (-tree.PI, tree.PI) and e.variable is tree.OMEGA


@lru_cache(maxsize=1 << 14)
def axes(e: Node) -> int:
    """How deeply integrals and endless sums are nested."""
    deepest = max(map(axes, e.parts), default=0)
    if not (isinstance(e, tree.Over) and is_limit(e)):
        return deepest
    moving = [axes(x) for x in tree.nodes(e.body) if is_limit(x) and e.variable in x.free]
    return max(deepest, 1 + max(moving, default=0))


@lru_cache(maxsize=1024)
def is_needed(e: tree.Over) -> bool:
    """Whether the integrand or term has an integral, a series or code in it that moves with it."""
    parts = (node for node in tree.nodes(e.body) if e.variable in node.free)
    return any(is_limit(node) or isinstance(node, tree.Named) for node in parts)


def estimate(balls: Balls, e: tree.Over) -> acb:
    if axes(e) not in NODES:
        raise UnableError(f"quadrature goes up to {max(NODES)} dimensions")
    if not balls.rule.is_trusting:
        _require_fit(balls, e)
    nodes, pieces = (balls.rule.nodes, 1) if balls.rule.nodes else NODES[axes(e)]
    is_mean = balls.rule.is_trusting and _is_mean(e) and axes(e) == 1
    point, best = {x: double(balls(x)) for x in e.free}, None
    balls.notes.estimates.add("quadrature")

    def on_grid(axis: _Axis) -> tuple[Any, Any]:
        trusting = balls.rule.is_trusting
        if axes(e) > 1:
            return _nested(e, tuple(point.items()), axis, trusting)
        grid = _Grid(point, axis, trusting=trusting)
        return balls.notes.grids.setdefault((axis, *point.items()), grid).total(e)  # type: ignore[no-any-return]

    for stretch in STRETCHES[: 1 if balls.rule.nodes or is_mean else None]:
        balls.notes.work += nodes ** axes(e) // 10
        with np.errstate(all="ignore"):
            value, mass = on_grid(_Axis(nodes, pieces, 1, stretch, balls.rule.second))
            coarse = _Axis(nodes // 10 * 8, pieces, 0.95, stretch, balls.rule.second)
            other, other_mass = on_grid(coarse)
            error = float(10 * np.abs(value - other) + ROUNDING * mass)
            # The integrand of a mean may be 0 but for rounding, and then so is its mass.
            converges = np.abs(mass - other_mass) < 0.05 * mass or is_mean
        if converges and math.isfinite(error) and (not best or error < best[1]):
            best = value, error
        if best and best[1] < 1e-8 * mass:
            break
    if not best:
        raise UnableError("a nested integral or series is not seen to converge")
    return around(acb(best[0]), best[1], real=not best[0].imag)


@lru_cache(maxsize=64)
def _nested(e: Node, point: tuple[Any, ...], axis: _Axis, trusting: bool) -> tuple[Any, Any]:
    """A large grid is not worth keeping, but a claim and its twin share its result."""
    return _Grid(dict(point), axis, trusting=trusting).total(e)


def _require_fit(balls: Balls, e: tree.Over) -> None:
    """Its numbers must be of the rule's scale, and its slices be what doubles give."""
    point = {x: balls(x) for x in e.free}
    numbers = [*point.values(), *(x.value for x in tree.nodes(e) if isinstance(x, tree.Number))]
    if any(abs(acb(n)) > SCALE or 0 < abs(acb(n)) < 1 / SCALE for n in numbers):
        raise UnableError(
            f"a nested integral or series has a number beyond {SCALE:g} or its inverse"
        )
    given = {x: double(z) for x, z in point.items()}
    if has_an_inner_pole(e, lambda u, at: screening(given | at)(u)):
        raise UnableError("a nested integral has a pole inside its range")
    enclosed = type(balls)(point, Rule(spare=flint.ctx.prec - 16))
    estimated = type(balls)(point, Rule(rough=True, trusting=True))
    for part in slices(e):
        try:
            value = enclosed.ball(part)
        except UndefinedError as error:
            kind = UndefinedError if isinstance(error, DivergesError) else UnableError
            raise kind(f"in a slice of a nested integral or series, {error}") from None
        if value.abs_upper() > ROUNDING:
            gap = abs(value - estimated.ball(part).mid())
            if not gap < (1e-4 if 0 in value else abs(value) / 1000):
                raise UnableError(
                    "doubles do not give the value of a slice of a nested integral or series"
                )


def screening(values: dict[Node, Any]) -> Arrays:
    """Evaluates at arrays of points, with a few digits of each single integral or series."""
    grid = _Grid(values, _Axis(64, 3, 1, 1, gauss=False), trusting=True)
    grid.depth = max(map(np.ndim, values.values()), default=0)
    return grid


@dataclass(frozen=True)
class _Axis:
    nodes: int
    pieces: int
    reach: float
    stretch: float
    gauss: bool

    def rule(self, low: Any, high: Any, count: int) -> tuple[Any, Any]:
        """Points and weights. By default, the trapezoidal rule after a change of variable."""
        u, w = _gauss(count) if self.gauss else _midpoints(count)
        u, w = (x.reshape(-1, *[1] * np.ndim(low)) for x in (u, w))
        if np.isinf(low).all() and np.isinf(high).all():
            x, dx = self._line(u)
            return x, dx * w
        if np.isinf(low).all() or np.isinf(high).all():
            start, way = (high, np.sign(low)) if np.isinf(low).all() else (low, np.sign(high))
            x, dx = self._ray(u)
            return start + way * x, np.sign(high - low) * dx * w
        # From the nearer end, so that a point does not round onto it.
        x, dx = self._segment(np.minimum(u, 1 - u))
        return np.where(u < 0.5, low + (high - low) * x, high - (high - low) * x), (
            high - low
        ) * dx * w

    @property
    def _span(self) -> float:
        return 4.4 * self.reach * self.stretch

    def _segment(self, u: Any) -> tuple[Any, Any]:
        if self.gauss:
            return np.sin(np.pi * u / 2) ** 2, np.pi * np.sin(np.pi * u) / 2
        t = 6.2 * self.reach * (u - 0.5)
        x, rest = special.expit(np.pi * np.sinh(t)), special.expit(-np.pi * np.sinh(t))
        return x, np.pi * np.cosh(t) * x * rest * 6.2 * self.reach

    def _ray(self, u: Any) -> tuple[Any, Any]:
        if self.gauss:
            return np.expm1(self._span * u * u), 2 * self._span * u * np.exp(self._span * u * u)
        span = 3.6 + 5.6 * self.stretch
        t = self.reach * (span * u - 3.6)
        x = np.exp(t - np.exp(-t))
        return x, x * (1 + np.exp(-t)) * span * self.reach

    def _line(self, u: Any) -> tuple[Any, Any]:
        if self.gauss:
            return np.sinh(self._span * (2 * u - 1)), 2 * self._span * np.cosh(
                self._span * (2 * u - 1)
            )
        span = 7.6 * self.reach * self.stretch
        return 2 * np.sinh(span * (u - 0.5)), 2 * np.cosh(span * (u - 0.5)) * span


@lru_cache(maxsize=32)
def _gauss(count: int) -> tuple[Any, Any]:
    return special.roots_sh_legendre(count)


def _midpoints(count: int) -> tuple[Any, Any]:
    return (np.arange(count) + 0.5) / count, np.full(count, 1 / count)


class _Grid(Arrays):
    """Each integral or series puts its nodes on a new first axis."""

    def __init__(self, point: dict[Node, Any], axis: _Axis, *, trusting: bool) -> None:
        super().__init__(point)
        self.axis, self.depth, self.trusting = axis, 0, trusting
        self.masses: dict[Node, Any] = {}
        self.inside: dict[Any, _Grid] = {}

    def total(self, e: Node) -> tuple[Any, Any]:
        return np.complex128(self(e)).item(), self.mass(e)

    def mass(self, e: Node) -> Any:
        """The value, if nothing cancelled inside its integrals."""
        if self.own and self.own[0] not in e.free:
            return np.abs(self(e))
        if e in self.masses:
            return self.masses[e]
        if isinstance(e, tree.Add | tree.Mul) and axes(e):
            return (sum if isinstance(e, tree.Add) else math.prod)(map(self.mass, e.parts))
        return np.abs(self(e))

    def other(self, e: Node) -> Any:
        if isinstance(e, Swapped) and landmarks.is_smooth(e.original, trusting=self.trusting):
            return self(e.inside)
        if not isinstance(e, tree.Integral | tree.Sum):
            return super().other(e)
        ends = [self(end) + np.zeros((1,) * self.depth) for end in (e.low, e.high)]
        if any(np.any(np.imag(end)) for end in ends):
            raise UnableError("the limits of a nested integral must be real")
        low, high = np.broadcast_arrays(*map(np.real, ends))
        choose = self._terms if isinstance(e, tree.Sum) else self._nodes
        points, weights = choose(e, low, high)
        key = (e.variable, points.tobytes()) if not self.depth else e
        if key not in self.inside:
            inner: Any = self.within(e.variable, points)
            inner.depth, inner.inside, inner.masses = self.depth + 1, {}, {}
            self.inside[key] = inner
        inner = self.inside[key] if not self.depth else self.inside.pop(key)
        value = np.sum(np.where(weights == 0, 0, weights * inner(e.body)), axis=0)
        self.masses[e] = np.sum(
            np.where(weights == 0, 0, abs(weights) * inner.mass(e.body)), axis=0
        )
        return value

    def _terms(self, e: tree.Over, low: Any, high: Any) -> tuple[Any, Any]:
        """It is cut off while k! is a double, and earlier by the coarse rule."""
        count = int((140 if self.axis.gauss else 160) * self.axis.reach**8)
        steps = np.arange(count, dtype=float).reshape(-1, *[1] * self.depth)
        start = np.where(np.isinf(low), np.where(np.isinf(high), 0, high), low)
        if np.isinf(low).all():
            points = steps - count // 2 if np.isinf(high).all() else high - steps
        else:
            points = low + steps
        for mark in self._marks(e, low, high):
            if np.any(np.abs(mark - start) > count / 3):
                raise UnableError("a nested series has a kink or a peak among its late terms")
        return points, np.ones_like(points)

    def _nodes(self, e: tree.Over, low: Any, high: Any) -> tuple[Any, Any]:
        # Each axis has nodes of its own, which keeps removable singularities off the grid.
        count = self.axis.nodes + 2 * self.depth
        if self.axis.pieces == 1 and not self.axis.gauss and np.allclose(high - low, 2 * np.pi):
            u, w = (x.reshape(-1, *[1] * self.depth) for x in _midpoints(count))
            return low + (high - low) * u, (high - low) * w
        least, most = np.minimum(low, high), np.maximum(low, high)
        marks = [np.clip(mark, least, most) for mark in self._marks(e, least, most)]
        cuts = np.sort(np.broadcast_arrays(least, *marks, most), axis=0)
        points, weights = zip(
            *(self.axis.rule(a, b, count) for a, b in pairwise(cuts)), strict=True
        )
        way = np.where(high < low, -1, 1)
        return _joined(points), way * _joined(weights)

    def _marks(self, e: tree.Over, low: Any, high: Any) -> list[Any]:
        """Where the integrand has a kink, or a peak as exp(−(x − m)²) has."""
        if self.axis.pieces == 1:
            return []
        x = e.variable
        marks: list[Any] = []
        peaks = [node.base for node in tree.nodes(e.body) if isinstance(node, tree.Pow)]
        peaks += [node.arguments[0] for node in tree.nodes(e.body) if isinstance(node, tree.Call)]
        roots = (landmarks.linear_root(u, x) for u in (*landmarks.kinks(e.body, x), *peaks))
        for root in dict.fromkeys(root for root in roots if root and root.free <= e.free):
            mark = np.real(self(root))
            is_new = not any(np.allclose(mark, other) for other in marks)
            if is_new and np.all(np.isfinite(mark)) and np.any((low < mark) & (mark < high)):
                marks.append(mark)
        if len(marks) >= self.axis.pieces + 2:
            raise UnableError("a nested integral has too many kinks or peaks")
        return marks


def _joined(pieces: Any) -> Any:
    return np.concatenate(np.broadcast_arrays(*pieces))
