"""Many digits, with estimated errors, of integrals and sums that cannot be enclosed."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import flint
import mpmath
import sympy as sp
from beltrami.symbolic.balls import NAN, Balls
from flint import acb, arb
from sympy import Expr

from beltrami.errors import UnsupportedError
from beltrami.runtime.precision import working_precision

LEVELS, MAX_TERMS = 8, 1500


class Precise(Balls):
    """Encloses what it can. `estimated` lists the integrands and terms for which it could not."""

    effort = 12

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.estimated: set[Expr] = set()

    def _with(self, *args: Any, **options: Any) -> Balls:
        inner: Any = super()._with(*args, **options)
        inner.estimated = self.estimated
        return inner  # type: ignore[no-any-return]

    def _term(self, body: Expr, x: Expr) -> Callable[[Any], acb]:
        return lambda value: self._with(x, acb(value), moving=False)(body)

    def integral(self, body: Expr, x: Expr, low: Expr, high: Expr) -> acb:
        bits, enclosure = flint.ctx.prec, NAN
        if not (low.is_infinite or high.is_infinite):
            enclosure = super().integral(body, x, low, high)
            enough = max(abs(enclosure), 1) * arb(2) ** (-bits // 2)
            if enclosure.is_finite() and enclosure.rad() < enough:
                return enclosure
        # Nodes come far closer to the ends than the digits that are sought.
        with working_precision(4 * bits):
            ends = [
                end if end.is_infinite else self._with(x, NAN, moving=False)(end).real
                for end in (low, high)
            ]
            pieces = pairwise(_breaks(ends[0], ends[1]))
            estimate = sum(
                (_double_exponential(self._term(body, x), *piece, bits) for piece in pieces), acb(0)
            )
        if enclosure.is_finite() and not estimate.rad() < enclosure.rad():
            return enclosure
        self.estimated.add(body)
        return estimate

    def series(self, kind: Any, body: Expr, k: Expr, low: Expr, high: Expr) -> acb:
        if not (low.is_infinite or high.is_infinite):
            return super().series(kind, body, k, low, high)
        if low == sp.oo or high == -sp.oo:
            raise UnsupportedError("the limits of a sum are reversed")
        self.estimated.add(body)
        plain = self._term(body, k)
        term = plain if kind is sp.Sum else lambda n: plain(n).log()
        start = sum(int(self(end).real.unique_fmpz()) for end in (low, high) if not end.is_infinite)
        total = _series(lambda n: term(start + n)) if high.is_infinite else term(start)
        if low.is_infinite:
            total += _series(lambda n: term(start - 1 - n))
        return total if kind is sp.Sum else total.exp()


def _breaks(low: Any, high: Any) -> list[Any]:
    """The ends, and between them 0 and ±π, where kinks and singularities most often lie."""
    finite = isinstance(low, arb) and isinstance(high, arb)
    a, b = (end if isinstance(end, arb) else arb(float(end)) for end in (low, high))
    marks = [k * arb.pi() for k in ((-1, 0, 1) if finite else (0,))]
    return [low, *(mark for mark in marks if a < mark < b), high]


def _node(t: arb, low: Any, high: Any) -> tuple[arb, arb]:
    """A point and its weight, which falls double-exponentially in t."""
    s, speed = arb.pi() / 2 * t.sinh(), arb.pi() / 2 * t.cosh()
    finite = [end for end in (low, high) if isinstance(end, arb)]
    if len(finite) == 2:
        half = (high - low) / 2
        return (low + high) / 2 + half * s.tanh(), half * speed / s.cosh() ** 2
    way = 1 if (high is sp.oo or low is -sp.oo) else -1
    if not finite:
        return s.sinh(), way * speed * s.cosh()
    outward = 1 if (high is sp.oo or low is sp.oo) else -1
    return finite[0] + outward * s.exp(), way * speed * s.exp()


def _double_exponential(f: Callable[[Any], acb], low: Any, high: Any, bits: int) -> acb:
    """Takahasi and Mori's rule. The error is the last change, and the terms at the cut-offs."""
    terms: dict[int, acb] = {}
    unit, goal = 2**LEVELS, arb(2) ** -bits

    def term(n: int) -> acb:
        if n not in terms:
            # Shifted off t = 0, where a removable singularity most often lies.
            x, weight = _node(arb(3 * n + 1) / (3 * unit), low, high)
            terms[n] = f(x) * weight
        return terms[n]

    ends = []
    for step in (-unit // 4, unit // 4):
        n = 4 * step
        while abs(n) < 6 * unit and term(n + step).is_finite():
            n += step
            largest = max(abs(x.mid()) for x in terms.values())
            if abs(term(n)) + abs(term(n - step)) < goal * largest:
                break
        ends.append(n)
    previous = value = NAN
    for level in range(2, LEVELS + 1):
        step = unit >> level
        nodes = [term(n) for n in range(ends[0], ends[1] + 1, step)]
        previous, value = value, sum(nodes, acb(0)) * step / unit
        if abs(value - previous) < arb(2) ** (-bits * 3 // 4) * sum(map(abs, nodes)) * step / unit:
            break
    return _widened(value, 10 * (abs(value - previous) + abs(term(ends[0])) + abs(term(ends[1]))))


def _widened(value: acb, error: arb) -> acb:
    return value + acb(arb(0, error.upper()), arb(0, error.upper())) if error.is_finite() else NAN


def _series(term: Callable[[int], acb]) -> acb:
    """Σ term(n) over n ≥ 0: directly if the terms soon vanish, and otherwise by extrapolation."""
    bits, total, sizes = flint.ctx.prec, acb(0), []
    for n in range(MAX_TERMS):
        value = term(n)
        total += value
        sizes.append(abs(value).upper())
        if not total.is_finite():
            return NAN
        if n >= 100 and max(sizes[-24:]) * n <= max(sizes[:100]) * arb(2) ** -bits:
            return _widened(total, 10 * n * max(sizes[-24:]))
    if not max(sizes[-100:]) < max(sizes[MAX_TERMS // 2 - 100 : MAX_TERMS // 2]):
        return NAN
    first, second = (_extrapolated(term, skip, bits) for skip in (2, 5))
    return _widened(first, 100 * abs(first - second) + abs(first) * arb(2) ** (-bits * 3 // 4))


def _extrapolated(term: Callable[[int], acb], skip: int, bits: int) -> acb:
    """By Levin's transformation, after summing the first terms directly."""
    mp = mpmath.MPContext()
    mp.prec = 6 * bits
    with working_precision(mp.prec):
        values = [term(n).mid() for n in range(3 * skip + bits // 2)]
        if any(value.is_zero() for value in values[skip:]):
            return NAN
        tail, _ = mp.levin(method="levin", variant="u").update(
            [mp.mpc(x.real, x.imag) for x in values[skip:]]
        )
        return sum(values[:skip], acb(tail.real, tail.imag))
