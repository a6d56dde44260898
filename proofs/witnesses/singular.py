"""Whether a function with Δf ≤ 0 elsewhere is superharmonic at its kinks and poles too.

Across a hypersurface it must not jump, and its slope must not rise. Near a smaller set, it only
has to stay bounded below, since such a set can then be removed. Neither depends on the metric.
The places are found in doubles, and looked at closely in balls. That is evidence, and no proof.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise, product
from typing import Any

import numpy as np
from beltrami.proofs.witnesses.doubles import doubles, exact, grid
from beltrami.proofs.witnesses.lines import Line, lines
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Relation, number
from beltrami.symbolic.points import landmarks
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.derivatives import barred
from beltrami.symbolic.points.domains import Integers, Point, gaussian, parts_of
from beltrami.symbolic.points.grid import screening
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.values import NoValueError
from flint import acb, arb, fmpq
from scipy import optimize

from beltrami.runtime.precision import working_precision

LINES, STARTS, BITS = 12, 4, 600
Profile = Callable[[Any], acb]
# A point, and what says which fault is there, if any.
Place = tuple[Point, Callable[[], str]]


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
        for point, judge in _places(f, parts, space, coordinates):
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
    f: Node, parts: list[Node], space: Space, through: Iterable[Line], *, generic: bool
) -> Iterator[Place]:
    """A zero lies on a hypersurface if a random line meets it, or if a sign changes there."""
    for line, u in product(through, parts):
        points = grid(Relation("==", f, tree.ZERO), space, line.x)
        with suppress(NoValueError):
            for t in (
                landmarks.zeros(partial(line.values, u), points, 8) if line.x in u.free else ()
            ):
                point, along = (
                    line.at(number(exact(t, 6) if abs(t) > 1e-12 else 0)),
                    _along(u, line),
                )
                if not space.contains(point) or (root := _root(along, t)) is None:
                    continue
                step = abs(root).max(arb(1e-6)).mid() / 2**50
                if generic or (along(root - step) * along(root + step)).real < 0:
                    yield point, partial(_across, _along(f, line), root)


def _root(u: Profile, t: float) -> arb | None:
    """By golden sections of |u|, which also find a zero that u only touches."""
    width = arb(1e-5 * max(abs(t), 1e-2))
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
    if jumps[1] > jumps[0] * 0.99 and jumps[1] > (abs(right) + 1) / 2**60:
        return "it jumps"
    # Where it is smooth, the bend shrinks with the step.
    return "its slope rises across a kink" if bends[1] > 0 and bends[1] > bends[0] * 0.99 else ""


def _falls(f: Profile) -> str:
    values = [f(arb(2) ** -bits).real for bits in (20, 45, 70, 95)]
    drops = [a - b for a, b in pairwise(values)]
    is_unbounded = all(drop > 1e-9 for drop in drops) and drops[2] > drops[1] * 0.7
    return "it falls without bound at a pole" if is_unbounded else ""


def _centres(parts: list[Node], space: Space, coordinates: list[Node]) -> Iterator[Point]:
    """Zeros that lines miss, such as the centre of a norm."""
    for u, start in product(parts, islice(space.random(), STARTS)):
        with suppress(NoValueError, ValueError):
            point = start | _least(u, start, [x for x in coordinates if x in u.free])
            if _is_inside(point, space) and abs(Balls(point).ball(u)) < arb(2) ** -250:
                yield point


def _is_inside(point: Point, space: Space) -> bool:
    """A zero on the edge of the domain may have been found a little way inside it."""
    steps = (number(way, 10**15) for way in (1, -1))
    moving = [x for x in point if not isinstance(space.domains[x], Integers)]
    return all(space.contains(point | {x: point[x] + step}) for step, x in product(steps, moving))


def _places(f: Node, parts: list[Node], space: Space, coordinates: list[Node]) -> Iterator[Place]:
    def through(bases: Sequence[Point]) -> list[Line]:
        return [line for line in lines(space, bases) if line.x in coordinates]

    bases = [*islice(space.random(), LINES), *islice(space.random(2), LINES // 2)]
    yield from _on_lines(
        f,
        parts,
        space,
        through(bases[: None if space.domains.keys() - {coordinates[0]} else 1]),
        generic=True,
    )
    centres = {
        tuple(map(_roughly, point.values())): point for point in _centres(parts, space, coordinates)
    }
    for point in centres.values():
        for other, way in product(bases[:STARTS], (1, -1)):
            towards = point | {x: other[x] for x in coordinates}
            yield point, partial(_falls, partial(_towards, f, point, towards, way))
        yield from _on_lines(f, parts, space, through([point]), generic=False)


def _roughly(z: Node) -> tuple[float, ...]:
    return tuple(round(float(part), 6) for part in parts_of(z))


def _towards(f: Node, point: Point, other: Point, way: int, h: arb) -> acb:
    here, there = Balls(point), Balls(other)
    moved = {x: here(x) + way * h * (there(x) - here(x)) for x in point if other[x] is not point[x]}
    return Balls(point | moved).ball(f)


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
            (Balls(start | point | {x: point[x] + way * acb(h)}).ball(u) - value) / h
            for x, way in axes
        ]
        if not (norm := sum(abs(s) ** 2 for s in slopes)) > 0:
            break
        for (x, way), s in zip(axes, slopes, strict=True):
            point[x] = (point[x] - way * acb((s.conjugate() * value).real / norm)).mid()
    return {x: gaussian(*(_rational(part) for part in (z.real, z.imag))) for x, z in point.items()}


def _rational(x: arb) -> fmpq:
    mantissa, exponent = x.mid().man_exp()
    if abs(exponent) > 10 * BITS:
        raise ValueError("it is out of reach")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)
