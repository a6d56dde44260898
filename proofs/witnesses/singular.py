"""Whether a function with Δf ≤ 0 elsewhere is superharmonic at its kinks and poles too.

Across a hypersurface it must not jump, and its slope must not rise. Near a smaller set, it only
has to stay bounded below, since such a set can then be removed. Neither depends on the metric.
The places are found in doubles, and looked at closely in balls. That is evidence, and no proof.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from typing import Any

import numpy as np
from beltrami.proofs.witnesses.doubles import doubles, exact, grid
from beltrami.proofs.witnesses.lines import Line, lines
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Relation, number
from beltrami.symbolic.points import landmarks
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.derivatives import barred
from beltrami.symbolic.points.domains import Point, gaussian, parts_of
from beltrami.symbolic.points.grid import screening
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.values import NoValueError
from flint import acb, arb, fmpq
from scipy import optimize

from beltrami.runtime.precision import working_precision

LINES, STARTS, BITS = 12, 6, 600
Profile = Callable[[Any], acb]


@dataclass
class Survey:
    """How many places were looked at, and the first `fault` with its point."""

    places: int = 0
    fault: str = ""
    point: Point | None = None
    doubt: str = ""


def survey(f: Node, space: Space, coordinates: list[Node]) -> Survey:
    found = Survey()
    parts = [
        u
        for u in landmarks.watched(f)
        if u.free <= space.domains.keys() and not u.free.isdisjoint(coordinates)
    ]
    with np.errstate(all="ignore"), working_precision(BITS):
        places = [
            *_on_lines(f, parts, space, coordinates),
            *_at_minima(f, parts, space, coordinates),
        ]
        for point, judge in places:
            try:
                found.fault, found.point = judge(), point
                found.places += 1
            except NoValueError as error:
                found.doubt = f"it cannot be evaluated beside a kink or pole: {error}"
            if found.fault:
                break
    return found


def _along(f: Node, line: Line) -> Profile:
    a, b = parts_of(line.base[line.x])
    return lambda t: Balls(line.base | {line.x: acb(a, t) if line.imaginary else acb(t, b)}).ball(f)


def _on_lines(
    f: Node, parts: list[Node], space: Space, coordinates: list[Node]
) -> Iterator[tuple[Point, Callable[[], str]]]:
    """A zero that a random line meets lies on a hypersurface."""
    bases = [*islice(space.random(), LINES), *islice(space.random(2), LINES // 2)]
    for line in lines(space, bases if len(space.domains) > 1 else bases[:1]):
        for u in (u for u in parts if line.x in u.free and line.x in coordinates):
            points = grid(Relation("==", f, tree.ZERO), space, line.x)
            with suppress(NoValueError):
                for t in landmarks.zeros(partial(line.values, u), points, 8):
                    point = line.at(number(exact(t, 6) if abs(t) > 1e-12 else 0))
                    if space.contains(point) and (root := _root(_along(u, line), t)) is not None:
                        yield point, partial(_across, _along(f, line), root)


def _root(u: Profile, t: float) -> arb | None:
    """By golden sections of |u|, which also find a zero that u only touches."""
    width = arb(1e-5 * max(abs(t), 1e-6))
    low, high = arb(t) - width, arb(t) + width
    first = abs(u(low.mid())).max(abs(u(high.mid())))
    for _ in range(260):
        a, b = (((3 - k) * low + (2 + k) * high) / 5 for k in (0, 1))
        low, high = (
            (low, b.mid()) if abs(u(a.mid())).mid() < abs(u(b.mid())).mid() else (a.mid(), high)
        )
    return low.mid() if abs(u(low.mid())) < first / 10**6 else None


def _across(f: Profile, t: arb) -> str:
    scale = abs(t).max(arb(1e-6)).mid()
    jumps, bends = [], []
    for bits in (50, 100):
        h = scale / 2**bits
        below, left, right, above = (f(t + k * h) for k in (-2, -1, 1, 2))
        jumps.append(abs(right - left))
        bends.append((above - right + below - left).real / h)
    if fault := _falls(lambda h: f(t + h * scale)) or _falls(lambda h: f(t - h * scale)):
        return fault
    if jumps[1] > jumps[0] * 0.99 and jumps[1] > arb(2) ** -300:
        return "it jumps"
    # Where it is smooth, the bend shrinks with the step.
    return "its slope rises across a kink" if bends[1] > 0 and bends[1] > bends[0] * 0.99 else ""


def _falls(f: Profile) -> str:
    values = [f(arb(2) ** -bits).real for bits in (20, 45, 70, 95)]
    drops = [a - b for a, b in pairwise(values)]
    is_unbounded = all(drop > 0 for drop in drops) and drops[2] > drops[1] * 0.7
    return "it falls without bound at a pole" if is_unbounded else ""


def _at_minima(
    f: Node, parts: list[Node], space: Space, coordinates: list[Node]
) -> Iterator[tuple[Point, Callable[[], str]]]:
    """Zeros that lines miss, such as the centre of a norm."""
    for u in parts:
        moving = [x for x in coordinates if x in u.free]
        for start in islice(space.random(), STARTS):
            with suppress(NoValueError, ValueError):
                point = start | _least(u, start, moving)
                if space.contains(point) and abs(Balls(point).ball(u)) < arb(2) ** -250:
                    yield point, partial(_falls, partial(_towards, f, point, start))
                    break


def _towards(f: Node, point: Point, start: Point, h: arb) -> acb:
    end, beginning = Balls(point), Balls(start)
    return Balls(
        {
            x: end(x) if z is start[x] else end(x) + h * (beginning(x) - end(x))
            for x, z in point.items()
        }
    ).ball(f)


def _least(u: Node, start: Point, moving: list[Node]) -> Point:
    """A zero of u: roughly in doubles, and then by steps of Newton's that suit its order."""
    axes = [(x, way) for x in moving for way in ([1] if barred(x) is x else [1, 1j])]
    base = doubles(start)

    def size(steps: Any) -> float:
        moved = dict(base)
        for (x, way), step in zip(axes, steps, strict=True):
            moved[x] = moved[x] + way * step
        return float(np.abs(screening(moved)(u)))

    steps = optimize.minimize(size, np.zeros(len(axes)), method="Powell", tol=1e-24).x
    point = {x: acb(complex(base[x])) for x in moving}
    for (x, way), step in zip(axes, steps, strict=True):
        point[x] += complex(way * step)
    for _ in range(BITS):
        if not (value := Balls(start | point).ball(u)).abs_upper() > arb(2) ** -500:
            break
        h = abs(value).mid() / 2**40
        slopes = [
            (Balls(start | point | {x: point[x] + way * h}).ball(u) - value) / h for x, way in axes
        ]
        if not (norm := sum(abs(s) ** 2 for s in slopes)) > 0:
            break
        for (x, way), s in zip(axes, slopes, strict=True):
            point[x] = (point[x] - way * (s.conjugate() * value).real / norm).mid()
    return {x: gaussian(*(_rational(part) for part in (z.real, z.imag))) for x, z in point.items()}


def _rational(x: arb) -> fmpq:
    mantissa, exponent = x.mid().man_exp()
    if abs(exponent) > 10 * BITS:
        raise ValueError("it is out of reach")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)
