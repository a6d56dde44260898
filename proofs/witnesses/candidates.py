"""Points worth trying that the domain alone suggests: round ones, random ones, and its edges."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import chain, islice, product, zip_longest
from random import Random
from typing import Any, NamedTuple

from beltrami.symbolic.language.tree import ZERO, Node, Number, number
from beltrami.symbolic.points import examples
from beltrami.symbolic.points.domains import Disc, Integers, Point, Reals, gaussian, parts_of
from beltrami.symbolic.points.space import Space
from flint import fmpq


class Kind(Enum):
    # An ordinary point, around which the statement must be evaluated for it to pass.
    CORE = auto()
    # One at an edge or far out, which may be beyond reach.
    FAR = auto()
    # One on an edge that belongs to the domain.
    EDGE = auto()
    # One at which the sides of an inequality seem to meet.
    TOUCH = auto()


class Candidate(NamedTuple):
    point: Point
    kind: Kind = Kind.CORE
    # The least precision at which to try it.
    bits: int = 0


def ordinary(space: Space, simple: int, random: int) -> Iterator[Candidate]:
    yield from map(Candidate, space.simple(simple))
    yield from map(Candidate, islice(space.random(), random))


def integers(space: Space, reach: int) -> Iterator[Candidate]:
    """Each integer variable at each small value; and again, with the others as small as can be."""
    spans = {n: d for n, d in space.domains.items() if isinstance(d, Integers)}
    small = [(n, k) for n, span in spans.items() for k in span.near(reach)]
    small.sort(key=lambda pair: abs(pair[1]))
    least = {n: number(span.near(0)[0]) for n, span in spans.items()}
    hints = [least | {n: number(k)} for n, k in small] if len(spans) > 1 else []
    pairs = zip_longest(_with(space, small), hinted(space, hints))
    return filter(None, chain.from_iterable(pairs))


def far_integers(space: Space) -> Iterator[Candidate]:
    """Each at the ends of its range, and at a few large values, odd and even."""
    values = []
    for n, span in space.domains.items():
        if isinstance(span, Integers):
            large = [
                k
                for reach in (101, 1000, 20_001)
                for k in (span.near(reach)[0], span.near(reach)[-1])
            ]
            ends = [k for k in (span.low, span.high) if isinstance(k, int)]
            values += [(n, k) for k in dict.fromkeys([*ends, *large])]
    return _with(space, values)


def ends(space: Space) -> Iterator[Candidate]:
    """Each closed interval at each of its ends, and then all of them at once."""
    closed = {x: d.ends for x, d in space.domains.items() if isinstance(d, Reals) and d.ends}
    alone = [{x: end} for x, row in closed.items() for end in row]
    corners = (dict(zip(closed, at, strict=True)) for at in islice(product(*closed.values()), 16))
    return hinted(space, [*alone, *corners] if closed else [])


def outlying(space: Space, kind: Kind) -> Iterator[Candidate]:
    """Each real variable a few periods from 0, and near the ends of its range.

    Some of these are still ordinary, so that a claim cannot pass on a part of its range.
    """
    share, reaches = (23, (73, 237)) if kind is Kind.CORE else (700, (1131,))
    hints = []
    for x, domain in space.domains.items():
        if isinstance(domain, Reals):
            low, high = domain.inner
            step = (1 if low is None or high is None else high - low) / fmpq(share)
            near = [end + way * step for end, way in ((high, -1), (low, 1)) if end is not None]
            far = [(low or high or 0) + way * fmpq(n, 10) for n in reaches for way in (1, -1)]
            inside = filter(domain.contains, (number(significant(t, 9)) for t in (*far, *near)))
            hints += [(rank, {x: value}) for rank, value in enumerate(inside)]
    ranked = [hint for _, hint in sorted(hints, key=lambda pair: pair[0])]
    return (Candidate(found.point, kind) for found in hinted(space, ranked))


def single_terms(space: Space) -> Iterator[Candidate]:
    """Arbitrary functions that are one term alone, which may be steep or oscillate fast."""
    own: Any = [x for x in space.domains if examples.is_coefficient(x)]
    places = sorted({x.indices[1].numerator for x in own} - {0}, reverse=True)
    hints = [
        {x: number(rate if x.indices[1] is ZERO else int(x.indices[1].numerator == k)) for x in own}
        for k, rate in product(places[:2], (1, 40, -100))
    ]
    return hinted(space, hints)


def hinted(space: Space, hints: Sequence[Mapping[Node, Node]]) -> Iterator[Candidate]:
    for hint, other in zip(hints, space.random(seed=3), strict=False):
        if space.contains(point := {x: hint.get(x, z) for x, z in other.items()}):
            yield Candidate(point, Kind.FAR)


def _with(space: Space, values: list[tuple[Node, int]]) -> Iterator[Candidate]:
    for (n, value), other in zip(values, space.random(seed=1), strict=False):
        if space.admits(point := other | {n: number(value)}):
            yield Candidate(point, Kind.FAR)


def edges(space: Space, closeness: int, count: int) -> Iterator[Candidate]:
    """Random points near the edges and far out, some with their variables alike or on an axis."""
    rng = Random(0)
    for k, point in enumerate(islice(space.random(closeness), count) if space.domains else ()):
        varied = _varied(point, space, rng) if k % 3 == 2 else point
        yield Candidate(varied if space.admits(varied) else point, Kind.FAR)


def _varied(point: Point, space: Space, rng: Random) -> Point:
    a, b = parts_of(rng.choice(list(point.values())))
    shrink, move = 1 - fmpq(rng.randrange(1, 10), 1000), rng.randrange(4)

    def moved(z: Node) -> Node:
        x, y = parts_of(z)
        alike = [(a, b)], [(a * shrink, b * shrink)], [(a, b), (-a, -b), (a, -b)]
        return gaussian(
            *rng.choice([*alike, [(x, fmpq(0)), (-abs(x), fmpq(0)), (fmpq(0), y)]][move])
        )

    changed = {x: moved(z) for x, z in point.items()}
    return {x: z if space.domains[x].contains(z) else point[x] for x, z in changed.items()}


def nearby(point: Point, space: Space, rng: Random, size: int, whole: bool) -> Iterator[Point]:
    """Two generic points on opposite sides, about 10^−size away. If `whole`, integers move too."""
    if not (space.is_continuous or (whole and space.has_integers)):
        return
    steps = {
        x: [fmpq(rng.choice([1, -1]) * rng.randrange(101, 256, 2), 256) for _ in "xy"]
        for x in point
    }
    for way in (1, -1):
        for shrink in (1, 2**10, 2**40, 2**110):  # until it is inside the domain
            moved = dict(point)
            for x, domain in space.domains.items():
                a, b = parts_of(point[x])
                scale = fmpq(way, 2 ** (10 * size // 3) * shrink) * min(abs(a) + abs(b) or 1, 1)
                if isinstance(domain, Integers):
                    step = number(a + way * rng.choice([1, 2]))
                    moved[x] = step if whole and domain.contains(step) else point[x]
                else:
                    b += scale * steps[x][1] if isinstance(domain, Disc) else 0
                    moved[x] = gaussian(a + scale * steps[x][0], b)
            inside = all(
                space.domains[x].contains(z)
                for x, z in moved.items()
                if isinstance(space.domains[x], Disc | Reals)
            )
            if moved != point and inside and space.admits(moved):
                yield moved
                break


def significant(x: fmpq, digits: int) -> fmpq:
    """Rounded to so many decimal digits."""
    if not x:
        return x
    scale = fmpq(10) ** (digits - len(str(abs(x.p))) + len(str(x.q)))
    return (x * scale + fmpq(1, 2)).floor() / scale


def rounded(point: Point) -> Iterator[Point]:
    """The point to ever more digits, as long as that is shorter."""
    values = {x: parts_of(z) for x, z in point.items()}
    height = max((part.height_bits() for parts in values.values() for part in parts), default=0)
    is_exact = all(gaussian(*values[x]) is z or isinstance(z, Number) for x, z in point.items())
    for digits in (n for n in (0, 1, 2, 4, 8) if is_exact and height > 4 + 4 * n):
        yield {x: gaussian(*(significant(v, digits) for v in parts)) for x, parts in values.items()}
