"""Where a formula may have a kink, a jump or a pole: the zeros of some of its parts."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import Add, Call, Mul, Node, Number, Pow, call, number
from beltrami.symbolic.points.arrays import Arrays
from beltrami.symbolic.points.derivatives import Slope, barred, chained, derivative, squared_modulus
from beltrami.symbolic.points.values import NoValueError, Value, is_real
from flint import acb, arb, fmpq

if TYPE_CHECKING:
    from beltrami.symbolic.points.balls import Balls

MOST_ZEROS = 24
_STEPS = np.linspace(0, 1, 101)


def double(value: Value) -> Any:
    return np.float64(acb(value).real) if is_real(value) else np.complex128(complex(value))


def _factors(e: Node) -> Iterator[Node]:
    """Simpler formulas, one of which is 0 wherever this one is."""
    if isinstance(e, Mul):
        for factor in e.factors:
            yield from _factors(factor)
    elif isinstance(e, Pow):
        yield from _factors(e.base)
    elif isinstance(e, Call) and e.name in ("Abs", "sqrt", "conjugate"):
        yield from _factors(e.arguments[0])
    elif e.free and not (isinstance(e, Call) and e.name == "exp"):
        yield e


@lru_cache(maxsize=1024)
def watched(e: Node) -> tuple[Node, ...]:
    """The parts at whose zeros it may not be analytic, and those that may then cross a cut."""
    found: list[Node] = []
    for node in tree.nodes(e):
        if isinstance(node, Pow):
            n = node.exponent
            is_whole = isinstance(n, Number) and n.denominator == 1
            if not (is_whole and not tree.is_negated(n)):
                found += _factors(node.exponent if node.base is tree.ZERO else node.base)
            if not is_whole:
                found.append(call("im", node.base))
        elif isinstance(node, Call):
            function = record(node.name)
            ends = [instance(node, cut.formula(function.arguments[-1])) for cut in function.cuts]
            found += [call("im", end) for end in ends[:1]]
            ends += [instance(node, function.kink)] if function.kink else []
            if function.composite or (function.holomorphic and "/" in function.definition):
                found += watched(instance(node, function.definition))
            found += [factor for end in ends for factor in _factors(end)]
        elif isinstance(node, tree.Relation):
            found.append(node.excess)
    return tuple(part for part in dict.fromkeys(found) if part.free)


@lru_cache(maxsize=1024)
def kinks(e: Node, x: Node) -> tuple[Node, ...]:
    """The parts that depend on x, and at whose zeros it has a kink or a jump."""
    smooth = {n.base for n in tree.nodes(e) if isinstance(n, Pow) and squared_modulus(*n.parts)}
    rough = {
        part
        for n in tree.nodes(e)
        if not (isinstance(n, Pow) and squared_modulus(*n.parts))
        for part in n.parts
    }
    calls = [n for n in tree.nodes(e) if isinstance(n, Call) and (n in rough or n not in smooth)]
    found = [instance(n, record(n.name).kink) for n in calls if record(n.name).kink]
    found += [n.excess for n in tree.nodes(e) if isinstance(n, tree.Relation)]
    return tuple(part for part in found if x in part.free)


@lru_cache(maxsize=1 << 14)
def cut_distances(e: Node) -> frozenset[tuple[Node, Node]]:
    """The functions outside of any range, each with what is ≤ 0 where it is on a cut."""
    own = []
    if isinstance(e, Pow) and not (isinstance(e.exponent, Number) and e.exponent.denominator == 1):
        own = [e.base]
    elif isinstance(e, Call):
        function = record(e.name)
        if function.composite:
            return cut_distances(instance(e, function.definition))
        own = [instance(e, cut.formula(function.arguments[-1])) for cut in function.cuts]
    inside = () if isinstance(e, tree.Over) else [e.body] if isinstance(e, Slope) else e.parts
    return frozenset((e, u) for u in own).union(*map(cut_distances, inside))


@lru_cache(maxsize=1 << 14)
def switches(e: Node) -> frozenset[Node]:
    """The parts at whose zeros a case changes, or an integrand may jump at a limit."""
    if isinstance(e, tree.Integral):
        rough = [u for u in watched(e.body) if not _is_cut(u) and not tree.has(u, Slope)]
        ends = (end for end in (e.low, e.high) if end.free)
        found = (tree.substituted(u, {e.variable: end}) for end in ends for u in rough)
        return frozenset(u for u in found if u.free <= e.free)
    own = [test.excess for test in e.conditions] if isinstance(e, tree.When) else []
    inside = () if isinstance(e, tree.Lambda) else [e.body] if isinstance(e, Slope) else e.parts
    return frozenset(own).union(*map(switches, inside))


def _is_cut(u: Node) -> bool:
    return isinstance(u, Call) and u.name == "im"


def is_smooth(e: tree.Over, *, trusting: bool) -> bool:
    """Whether its integrand has no kink; nor a pole or cut that can move onto its range."""
    if kinks(e.body, e.variable):
        return False
    moving = [u for u in watched(e.body) if u.free & e.free and u.free - e.free]
    if trusting:  # a real zero that moves is a kink by another name
        return not any(linear_root(u, e.variable) and tree.I not in tree.nodes(u) for u in moving)
    return not moving


@lru_cache(maxsize=1024)
def linear_root(u: Node, x: Node) -> Node | None:
    """The zero of u as a formula, if u is plainly linear in x."""
    with suppress(NoValueError):
        rate = derivative(u, x)
        is_holomorphic = barred(x) is x or derivative(u, barred(x)) is tree.ZERO
        if x in u.free and x not in rate.free and is_holomorphic:
            return -tree.substituted(chained(u), {x: tree.ZERO}) / rate
    return None


def linear_roots(balls: Balls, e: Node, x: Node) -> list[Value]:
    found = []
    for root in filter(None, (linear_root(u, x) for u in watched(e))):
        with suppress(NoValueError):
            value = balls(root)
            if isinstance(value, fmpq) or (value.is_finite() and 0 in value.imag):
                found.append(value if isinstance(value, fmpq) else acb(value.real))
    return found


@lru_cache(maxsize=64)
def spread(low: float, high: float, count: int = 400) -> Any:
    """Points inside a range, in order: evenly, and geometrically towards its ends and 0."""
    scales = np.geomspace(1e-12, 1e12, count // 2)
    first, last = max(low, min(-12, high - 24)), min(high, max(12, low + 24))
    even = (
        np.linspace(first, last, count + 3)
        if math.isinf(high - low)
        else np.linspace(low, high, count + 3)
    )
    points = np.concatenate([even, scales, -scales, low + scales, high - scales])
    return np.unique(points[(low < points) & (points < high)])


def minima(f: Callable[[Any], Any], x: Any, most: int = MOST_ZEROS) -> Any:
    """The local minima of f among sorted points, each closed in on. Those near 0 come first."""
    y = np.broadcast_to(f(x), x.shape)
    dips = np.flatnonzero((y[1:-1] < y[:-2]) & (y[1:-1] <= y[2:])) + 1
    # Rounding alone makes shallow dips.
    dips = dips[np.maximum(y[dips - 1], y[dips + 1]) - y[dips] > 1e-11 * np.abs(y[dips])]
    dips = dips[np.argsort(np.abs(x[dips]))[:most]]
    low, high, rows = x[dips - 1], x[dips + 1], np.arange(len(dips))
    for _ in range(7 if len(dips) else 0):
        grid = low[:, None] + (high - low)[:, None] * _STEPS
        best = np.argmin(np.fmin(f(grid), np.inf), axis=1)
        low, high = (
            grid[rows, np.maximum(best - 1, 0)],
            grid[rows, np.minimum(best + 1, len(_STEPS) - 1)],
        )
    return (low + high) / 2


def zeros(f: Callable[[Any], Any], x: Any, most: int = MOST_ZEROS) -> list[float]:
    """Where f seems to vanish, also without a change of sign."""
    y = np.broadcast_to(f(x), x.shape)
    if len(x) < 3 or np.ptp(np.abs(y)) == 0:
        return []
    k = min(max(int(np.argmin(np.fmin(np.abs(y), np.inf))), 1), len(x) - 2)
    rate = (y[-1] - y[0]) / (x[-1] - x[0])
    if np.all(np.abs(y - y[k] - rate * (x - x[k])) <= 1e-12 * (np.abs(y) + np.abs(rate))):  # a line
        root = x[k] - y[k] / rate
        return [root.real] if abs(root.imag) < 1e-12 and x[0] < root.real < x[-1] else []
    found = minima(lambda t: np.abs(y if t is x else f(t)), x, most)
    if not len(found):
        return []
    step = 1e-3 * np.maximum(np.abs(found), 1e-9)
    beside = np.maximum(np.abs(f(found - step)), np.abs(f(found + step)))
    return list(found[np.abs(f(found)) <= 1e-2 * beside])


def recognised(x: float, within: float = 1e-7) -> Iterator[Node]:
    """Simple exact numbers that are close to x, such as 3/2, 2π/3, √2 or log 3."""

    def fraction(y: float, largest: int) -> Number | None:
        near = Fraction(y).limit_denominator(largest)
        is_close = abs(near - y) <= within * max(abs(y), 1e-3)
        return number(near.numerator, near.denominator) if is_close else None

    if not abs(x) < 1e15:
        return
    short = fraction(x, 1000)
    # Many a fraction with a long denominator is close by chance, as 355/113 is to π.
    if is_plain := short and (short.denominator <= 60 or abs(float(short.value) - x) < 1e-11):
        yield short
    size, sign = abs(x), number(1 if x > 0 else -1)
    guesses: list[tuple[float, Callable[[Node], Node]]] = [
        (x / math.pi, lambda q: q * tree.PI),
        (x * x, lambda q: sign * call("sqrt", q)),
        (math.log(size or 1), lambda q: sign * call("exp", q)),
        (math.exp(min(x, 20)), lambda q: call("log", q)),
        (x**3, lambda q: sign * Pow(sign * q, number(1, 3))),
        ((2 * x - 1) ** 2, lambda q: (number(1 if x > 0.5 else -1) * call("sqrt", q) + 1) / 2),
    ]
    for y, exact in guesses:
        if 1e-3 < abs(y) < 1e4 and (q := fraction(y, 60)):
            yield _plain(exact(q))
    if not is_plain and (long := short or fraction(x, 10**6)):
        yield long


def _plain(e: Node) -> Node:
    if isinstance(e, Mul) and e.factors[0] is tree.ONE:
        return _plain(e.factors[1])
    return e.map(_plain) if isinstance(e, Add | Mul | Pow) else e


def scanned_roots(balls: Balls, e: Node, x: Node, low: arb, high: arb) -> list[Value]:
    """The zeros of the watched parts in a range, exactly where they can be recognised."""
    found, points = [], spread(float(low), float(high))
    for u in watched(e):
        with suppress(NoValueError), np.errstate(all="ignore"):
            known = {y: double(balls(y)) for y in u.free - {x}}
            for zero in zeros(lambda t: Arrays(known | {x: t})(u), points) if x in u.free else ():  # noqa: B023
                found.append(_refined(balls, u, x, zero))
    return found


def _refined(balls: Balls, u: Node, x: Node, zero: float) -> Value:
    for guess in map(balls, recognised(zero)):
        if 0 in balls.within(x, guess).ball(u):
            return guess
    root = acb(zero)
    for _ in range(6):  # Newton's steps, the last of which gives the radius
        at = balls.within(x, acb(root.real.mid()))
        root = acb((at(x) - at.ball(u) / at.ball(derivative(u, x))).real)
    return root if root.is_finite() else acb(zero)
