"""Points worth trying that the statement suggests, found in doubles. They prove nothing.

Along lines, it looks for kinks, cuts and poles, the pieces between them, and the places where the
sides of an inequality meet. In a large cloud of points, it looks for where the statement seems to
fail, and for an inequality it descends from where that comes closest.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, product
from typing import Any

import numpy as np
from beltrami.proofs.witnesses.candidates import Candidate, Kind, significant
from beltrami.symbolic import functions
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Number, Relation, number
from beltrami.symbolic.points import landmarks
from beltrami.symbolic.points.domains import Disc, Integers, Point, Reals, gaussian, parts_of
from beltrami.symbolic.points.grid import axes, screening
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.values import NoValueError
from flint import fmpq

CLOUD, LATTICE, SUSPECTS = 2000, 30_000, 6
ELEMENTARY = {f.name for f in (*functions.elementary.RECORDS, *functions.parts.RECORDS)}
Doubles = dict[Node, Any]


@dataclass(frozen=True)
class Line:
    """Through a point, along the real or the imaginary part of one variable."""

    base: Point
    x: Node
    imaginary: bool

    @cached_property
    def _base(self) -> Doubles:
        return _doubles(self.base)

    def doubles(self, t: Any) -> Doubles:
        values = self._base
        z = values[self.x]
        return values | {
            self.x: z.real + 1j * t if self.imaginary else t + (z - z.real if z.imag else 0)
        }

    def at(self, t: Node) -> Point:
        a, b = parts_of(self.base[self.x])
        if isinstance(t, Number):
            return self.base | {
                self.x: gaussian(a, t.value) if self.imaginary else gaussian(t.value, b)
            }
        fixed, moving = (
            (gaussian(a, fmpq(0)), t * tree.I) if self.imaginary else (gaussian(fmpq(0), b), t)
        )
        return self.base | {self.x: moving if fixed is tree.ZERO else fixed + moving}


def _doubles(point: Point) -> Doubles:
    pairs = {x: [float(part) for part in parts_of(z)] for x, z in point.items()}
    return {x: np.complex128(complex(a, b)) if b else np.float64(a) for x, (a, b) in pairs.items()}


def _exact(t: float, digits: int = 17) -> fmpq:
    return significant(fmpq(*float(t).as_integer_ratio()), digits)


def _quietly(found: Iterator[Candidate], space: Space) -> Iterator[Candidate]:
    """What lies in the domain, for as long as doubles can follow the statement."""
    while True:
        try:
            with np.errstate(all="ignore"):
                candidate = next(found)
        except (StopIteration, NoValueError, OverflowError):
            return
        if space.contains(candidate.point):
            yield candidate


class Search:
    def __init__(self, relation: Relation, space: Space) -> None:
        self.relation, self.space = relation, space
        self._grids: Doubles = {}
        self.is_inequality = relation.sign not in ("==", "!=")
        sizes = {
            abs(float(n.value))
            for n in tree.nodes(relation)
            if isinstance(n, Number) and n.value.height_bits() < 900
        }
        self.numbers = np.array(
            [sign * size for size in sorted(sizes)[-40:] for sign in (1, -1)] or [0.0]
        )

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def at_whole_arguments(self) -> Iterator[Candidate]:
        """Where an argument of a special function is a small integer, and so may be exceptional."""
        calls = (e for e in tree.nodes(self.relation) if isinstance(e, tree.Call))
        arguments = [a for e in calls if e.name not in ELEMENTARY for a in e.arguments]
        bases = list(islice(self.space.random(), 1))
        for u, x, n, base in product(
            dict.fromkeys(arguments), self.space.domains, (-1, 0, -2, 1), bases
        ):
            root = landmarks.linear_root(u - n, x) if u.free <= base.keys() else None
            with suppress(NoValueError, ZeroDivisionError):
                point = root and base | {x: gaussian(*parts_of(tree.substituted(root, base)))}
                if point and self.space.contains(point):
                    yield Candidate(point, Kind.FAR)

    def along_lines(self, bases: int, offsets: Sequence[int]) -> Iterator[Candidate]:
        """`offsets` are the powers of 10 by which to step to either side of what is found."""
        return _quietly(self._along_lines(bases, offsets), self.space)

    def in_a_cloud(self) -> Iterator[Candidate]:
        is_possible = self.space.domains and axes(self.relation) < 2
        is_plain = all(isinstance(d, Reals | Disc | Integers) for d in self.space.domains.values())
        return _quietly(self._in_a_cloud() if is_possible and is_plain else iter(()), self.space)

    def _along_lines(self, bases: int, offsets: Sequence[int]) -> Iterator[Candidate]:
        space = self.space
        parts = [u for u in landmarks.watched(self.relation) if u.free <= space.domains.keys()]
        parts += [r.excess for r in space.assume if r.sign != "!="] if bases > 1 else []
        if self.is_inequality and bases > 1:
            parts.append(self.relation.excess)
        if not parts and bases == 1:
            return
        starts = [*islice(space.random(), (bases + 1) // 2), *space.simple(bases // 2)]
        for base, (x, domain) in product(starts, space.domains.items()):
            if isinstance(domain, Reals | Disc):
                for imaginary in (False, True)[: 1 + isinstance(domain, Disc)]:
                    yield from self._along(Line(base, x, imaginary), parts, offsets)

    def _range(self, x: Node) -> tuple[float, float]:
        domain: Any = self.space.domains[x]
        if isinstance(domain, Disc):
            return -domain.moduli.floats[1], domain.moduli.floats[1]
        return domain.floats  # type: ignore[no-any-return]

    def _grid(self, x: Node) -> Any:
        if x not in self._grids:
            self._grids[x] = self._new_grid(x)
        return self._grids[x]

    def _new_grid(self, x: Node) -> Any:
        low, high = self._range(x)
        beside = self.numbers[:, None] + np.array([-1, -0.1, -1e-3, 0, 1e-3, 0.1, 1])
        points = np.unique(np.concatenate([landmarks.spread(low, high), beside.ravel()]))
        return points[(low < points) & (points < high)]

    def _along(self, line: Line, parts: list[Node], offsets: Sequence[int]) -> Iterator[Candidate]:
        grid, found = self._grid(line.x), []
        for u in (u for u in parts if line.x in u.free and axes(u) < 2):
            with suppress(NoValueError):
                f = lambda t: screening(line.doubles(t))(u)  # noqa: B023, E731
                zeros = landmarks.zeros(f, grid, 4 * len(offsets))
                found += zeros
                if u is self.relation.excess:
                    lowest = landmarks.minima(lambda t: np.real(f(t)), grid, 6)  # noqa: B023
                    yield from (Candidate(line.at(number(_exact(t))), Kind.FAR) for t in lowest)
                    yield from self._meetings(line, zeros)
        found = sorted({float(f"{t:.12g}") if abs(t) > 1e-14 else 0.0 for t in found})
        for a, b in pairwise(found):
            if b - a > 1e-6 * abs(a):
                kind = Kind.CORE if max(abs(a), abs(b)) < 30 else Kind.FAR
                yield Candidate(line.at(number(_exact(0.45 * a + 0.55 * b, 9))), kind)
        for t in sorted(found, key=abs)[: 4 * len(offsets)]:
            yield from (Candidate(line.at(e), Kind.FAR) for e in islice(landmarks.recognised(t), 1))
            for k, way in product(offsets, (1, -1)):
                step = way * fmpq(10) ** -k * _exact(abs(t) or 1, 0)
                yield Candidate(line.at(number(_exact(t, k + 2) + step)), Kind.FAR)

    def _meetings(self, line: Line, zeros: list[float]) -> Iterator[Candidate]:
        for t in zeros[:8] if self.relation.is_strict else ():
            for exact in (*landmarks.recognised(t), *islice(landmarks.recognised(t, 1e-3), 2)):
                yield Candidate(line.at(exact), Kind.FAR)
            yield Candidate(line.at(number(_exact(t))), Kind.TOUCH)

    def _drawn(self, x: Node, count: int) -> Any:
        domain, rng = self.space.domains[x], self.rng
        low, high = self._range(x)
        far = np.exp(rng.uniform(-1, 1, count) * rng.choice([4, 12, 40, 600], count))
        options = [
            rng.choice(self._grid(x) if len(self._grid(x)) else [low], count),
            far * rng.choice([1, -1], count),
            rng.normal(0, 3, count),
        ]
        t = np.choose(rng.choice(3, count, p=[0.6, 0.2, 0.2]), options)
        if isinstance(domain, Integers):
            return np.clip(np.round(t), low, high)
        t = np.where((low < t) & (t < high), t, options[0])
        if isinstance(domain, Reals):
            return t
        return t * np.where(
            rng.random(count) < 0.3, rng.choice([1, 1j], count), np.exp(7j * rng.random(count))
        )

    def _lattice(self) -> Doubles:
        """All small integers, with the other variables at one point."""
        spans = {n: d for n, d in self.space.domains.items() if isinstance(d, Integers)}
        side = int(LATTICE ** (1 / len(spans)))
        ranges = [sorted(span.near(side), key=abs)[:side] for span in spans.values()]
        grids = np.meshgrid(*(np.array(r, float) for r in ranges))
        base = _doubles(next(self.space.random()))
        others = {x: np.full(grids[0].size, z) for x, z in base.items()}
        return others | {n: grid.ravel() for n, grid in zip(spans, grids, strict=True)}

    def _misfit(self, values: Doubles, *, relative: bool = True) -> Any:
        """Positive where the statement seems to fail, and −∞ where it says nothing."""
        arrays = screening(values)
        left, right = map(arrays, self.relation.parts)
        gap, size = left - right, np.abs(left) + np.abs(right) + 1e-300
        misfit = np.abs(gap) - (1e-5 if axes(self.relation) else 1e-9) * size - 1e-13
        if self.is_inequality:
            excess = np.real(gap) if ">" in self.relation.sign else -np.real(gap)
            misfit = np.where(np.abs(np.imag(gap)) > 1e-9 * size, np.abs(gap), -excess)
        inside = np.isfinite(misfit)
        for assumption in self.space.assume:
            inside = inside & arrays(assumption)
        for x, z in values.items():
            (low, high), t = self._range(x), np.abs(z) if np.iscomplexobj(z) else z
            is_closed = isinstance(self.space.domains[x], Integers)
            inside = inside & ((low <= t) & (t <= high) if is_closed else (low < t) & (t < high))
        return np.where(inside, misfit / size if relative else misfit, -np.inf)

    def _in_a_cloud(self) -> Iterator[Candidate]:
        is_costly = axes(self.relation)
        cloud = {x: self._drawn(x, CLOUD // 10 if is_costly else CLOUD) for x in self.space.domains}
        yield from self._suspects(cloud)
        if is_costly:
            return
        if self.space.has_integers and next(self.space.random(), None):
            yield from self._suspects(self._lattice())
        if self.is_inequality and self.space.is_continuous and len(self._coordinates) > 1:
            for relative in (False, True):
                yield from self._descents(cloud, relative)

    @property
    def _coordinates(self) -> list[Node]:
        return [x for x, d in self.space.domains.items() for _ in range(1 + isinstance(d, Disc))]

    def _suspects(self, cloud: Doubles) -> Iterator[Candidate]:
        """The plainest, the worst and some others, since rounding alone accuses many."""
        misfit = self._misfit(cloud)
        failing = np.flatnonzero(misfit >= 0 if self.relation.is_strict else misfit > 0)
        oddness = sum(np.abs(np.log(np.abs(z) + (z == 0))) for z in cloud.values())
        plainest = failing[np.argsort(oddness[failing])[:SUSPECTS]]
        worst = failing[
            np.argsort(np.minimum(misfit[failing], 0.01) * -1e6 + oddness[failing])[:SUSPECTS]
        ]
        others = self.rng.permutation(failing)[:SUSPECTS]
        for k in dict.fromkeys([*plainest, *worst, *others]):
            yield Candidate(self._point({x: z[k] for x, z in cloud.items()}), Kind.FAR)

    def _point(self, values: Doubles) -> Point:
        return {x: gaussian(_exact(z.real), _exact(z.imag)) for x, z in values.items()}

    def _descents(
        self, cloud: Doubles, relative: bool, walkers: int = 4, tries: int = 40
    ) -> Iterator[Candidate]:
        """Each walker tries random steps, which shrink when none of them helps."""
        rng, rows = self.rng, np.arange(walkers)
        oddness = sum(np.abs(np.log(np.abs(z) + (z == 0))) for z in cloud.values())
        plain = np.argsort(oddness)[: CLOUD // 3]
        starts = plain[
            np.argsort(-self._misfit(cloud, relative=relative)[plain])[: 3 * walkers : 3]
        ]
        at, reach = {x: z[starts] for x, z in cloud.items()}, np.full(walkers, 0.5)
        for _ in range(60):
            moved = {}
            for x, z in at.items():
                step = rng.normal(size=(2, walkers, tries)) * (np.arange(tries) > 0)
                step = step[0] + 1j * step[1] if np.iscomplexobj(z) else step[0]
                step *= (reach * (np.abs(z) + 0.1))[:, None] * 2.0 ** rng.integers(-3, 3, tries)
                moved[x] = z[:, None] + (
                    np.round(step) if isinstance(self.space.domains[x], Integers) else step
                )
            best = np.argmax(
                np.broadcast_to(self._misfit(moved, relative=relative), (walkers, tries)), axis=1
            )
            at, reach = (
                {x: z[rows, best] for x, z in moved.items()},
                reach * np.where(best, 0.75, 0.3),
            )
        for k in rows:
            values = {x: z[k] for x, z in at.items()}
            if all(math.isfinite(abs(z)) for z in values.values()):
                yield Candidate(self._point(values), Kind.FAR)
                yield from self._recognised(values) if self.relation.is_strict else ()

    def _recognised(self, values: Doubles) -> Iterator[Candidate]:
        def exact(t: float, within: float) -> Node:
            return (
                next(landmarks.recognised(t, within), number(_exact(t)))
                if abs(t) > within
                else tree.ZERO
            )

        for within in (1e-6, 1e-3):
            parts = {x: (exact(z.real, within), exact(z.imag, within)) for x, z in values.items()}
            yield Candidate(
                {x: a if b is tree.ZERO else a + b * tree.I for x, (a, b) in parts.items()},
                Kind.FAR,
            )
        yield Candidate(self._point(values), Kind.TOUCH)
