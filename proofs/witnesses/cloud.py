"""Points worth trying among thousands in doubles: where a statement seems to fail, and where a
descent ends that starts where an inequality comes closest to failing. They prove nothing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np
from beltrami.proofs.witnesses.candidates import Candidate, Kind
from beltrami.proofs.witnesses.doubles import bounds, doubles, exact, grid, quietly
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Relation, number
from beltrami.symbolic.points import landmarks
from beltrami.symbolic.points.domains import Definite, Disc, Integers, Point, Reals, gaussian
from beltrami.symbolic.points.grid import axes, screening
from beltrami.symbolic.points.space import Space

CLOUD, LATTICE, SUSPECTS, ISLANDS = 2000, 30_000, 6, 3
WALKERS, TRIES, STEPS = 4, 40, 60
# An array of values for each variable.
Cloud = dict[Node, Any]


@quietly
def in_a_cloud(relation: Relation, space: Space) -> Iterator[Candidate]:
    domains, depth = space.domains.values(), axes(relation)
    if not domains or depth > 1 or any(isinstance(domain, Definite) for domain in domains):
        return
    screen = _Screen(relation, space)
    cloud = {x: screen.drawn(x, CLOUD // 10 if depth else CLOUD) for x in space.domains}
    screen.make_some_alike(cloud)
    drawn = map(doubles, islice(space.random(), 40 if space.definite or space.simplices else 0))
    if inside := [*drawn, *space.feasible[: CLOUD // 10 if depth else CLOUD]]:
        values = {x: np.array([point[x] for point in inside]) for x in cloud}
        cloud = {
            x: np.append(z, values[x] if np.iscomplexobj(z) else values[x].real)
            for x, z in cloud.items()
        }
    yield from screen.suspects(cloud)
    if depth:
        return
    for base in islice(space.random(), 1) if space.has_integers else ():
        yield from screen.suspects(_lattice(space, base))
    # One real variable is covered by its line.
    is_wide = len(domains) > 1 or any(isinstance(domain, Disc) for domain in domains)
    if relation.sign != "==" and space.is_continuous and is_wide:
        yield from screen.descents(cloud, relative=False)
        yield from screen.descents(cloud, relative=True)
    if relation.sign == "==" and space.is_continuous:
        yield from _beyond_kinks(relation, space, cloud)


def _beyond_kinks(relation: Relation, space: Space, cloud: Cloud) -> Iterator[Candidate]:
    """The far side of a kink or cut may be an island that no line and no random point meets."""
    parts = [u for side in relation.parts for u in landmarks.watched(side)]
    wide = [u for u in parts if len(u.free) > 1 and u.free <= cloud.keys()]
    for u, sign in product(wide[:ISLANDS], (">=", "<=")):
        one_side = _Screen(Relation(sign, u, tree.ZERO), space)
        misfit = one_side.misfit(cloud)
        if np.any(np.isfinite(misfit)) and np.all(misfit < 0):
            ends = one_side.descents(cloud, relative=False)
            yield from (end for end in ends if one_side.misfit(_alone(end.point)) > 0)


def _alone(point: Point) -> Cloud:
    return {x: np.array([z]) for x, z in doubles(point).items()}


def _lattice(space: Space, base: Point) -> Cloud:
    """All small integers, with the other variables at one point."""
    spans = {n: domain for n, domain in space.domains.items() if isinstance(domain, Integers)}
    side = int(LATTICE ** (1 / len(spans)))
    ranges = (
        np.array(span.near(side // 2 if span.low < 0 else side), float) for span in spans.values()
    )
    grids = [values.ravel() for values in np.meshgrid(*ranges)]
    others = {x: np.full(len(grids[0]), z) for x, z in doubles(base).items()}
    return others | dict(zip(spans, grids, strict=True))


def _oddness(cloud: Cloud) -> Any:
    """How far each point is from the size 1."""
    return sum(np.abs(np.log(np.abs(z) + (z == 0))) for z in cloud.values())


def _point(values: Cloud) -> Point:
    return {x: gaussian(exact(z.real), exact(z.imag)) for x, z in values.items()}


class _Screen:
    def __init__(self, relation: Relation, space: Space) -> None:
        self.relation, self.space, self.rng = relation, space, np.random.default_rng(0)

    def drawn(self, x: Node, count: int) -> Any:
        domain, rng, (low, high) = self.space.domains[x], self.rng, bounds(self.space, x)
        spread = grid(self.relation, self.space, x)
        usual = rng.choice(spread if len(spread) else [low], count)
        scales = np.exp(rng.uniform(-1, 1, count) * rng.choice([4, 12, 40, 600], count))
        options = [usual, scales * rng.choice([1, -1], count), rng.normal(0, 3, count)]
        t = np.choose(rng.choice(3, count, p=[0.6, 0.2, 0.2]), options)
        if isinstance(domain, Integers):
            return np.clip(np.round(t), low, high)
        t = np.where((low < t) & (t < high), t, usual)
        if isinstance(domain, Reals):
            return t
        on_axis, turned = rng.choice([1, 1j], count), np.exp(2j * np.pi * rng.random(count))
        polar = t * np.where(rng.random(count) < 0.3, on_axis, turned)
        return np.where(rng.random(count) < 0.6, polar, usual + 1j * rng.permutation(t))

    def make_some_alike(self, cloud: Cloud) -> None:
        """In every fourth point, variables of one domain lie close together."""
        leaders: dict[Any, Any] = {}
        for x, domain in self.space.domains.items():
            leader = leaders.setdefault(domain, cloud[x])[::4]
            shrink = 1 if isinstance(domain, Integers) else 1 - 1e-3 * self.rng.random(len(leader))
            cloud[x][::4] = leader * shrink

    def misfit(self, cloud: Cloud, *, relative: bool = True) -> Any:
        """Positive where the statement seems to fail, and −∞ where it says nothing."""
        arrays, sign = screening(cloud), self.relation.sign
        left, right = map(arrays, self.relation.parts)
        gap, size = left - right, np.abs(left) + np.abs(right) + 1e-300
        noise = (1e-5 if axes(self.relation) else 1e-9) * size
        if sign in ("==", "!="):
            misfit = np.abs(gap) - noise - 1e-13
        else:
            shortfall = -np.real(gap) if ">" in sign else np.real(gap)
            misfit = np.where(np.abs(np.imag(gap)) > noise, np.abs(gap), shortfall)
        inside = np.isfinite(misfit)
        for assumption in self.space.assume:
            inside = inside & arrays(assumption)
        for x, z in cloud.items():
            (low, high), t = bounds(self.space, x), np.abs(z) if np.iscomplexobj(z) else z
            is_closed = isinstance(self.space.domains[x], Integers)
            inside = inside & ((low <= t) & (t <= high) if is_closed else (low < t) & (t < high))
        return np.where(inside, misfit / size if relative else misfit, -np.inf)

    def suspects(self, cloud: Cloud) -> Iterator[Candidate]:
        """The plainest, the plainest of the gross ones, and some others: rounding accuses many."""
        misfit = self.misfit(cloud)
        failing = np.flatnonzero(misfit >= 0 if self.relation.is_strict else misfit > 0)
        failing = failing[np.argsort(_oddness(cloud)[failing])]
        groups = failing, failing[misfit[failing] > 0.01], self.rng.permutation(failing)
        for k in dict.fromkeys(k for group in groups for k in group[:SUSPECTS]):
            yield Candidate(_point({x: z[k] for x, z in cloud.items()}), Kind.FAR)

    def descents(self, cloud: Cloud, *, relative: bool) -> Iterator[Candidate]:
        """Each walker tries random steps, which shrink faster when none of them helps."""
        plain, rows = (
            np.flatnonzero(
                _oddness(cloud) < max(np.quantile(_oddness(cloud), 0.3), 4 * len(cloud))
            ),
            np.arange(WALKERS),
        )
        closest = plain[np.argsort(-self.misfit(cloud, relative=relative)[plain])]
        at, reach = {x: z[closest[3 * rows]] for x, z in cloud.items()}, np.full(WALKERS, 0.5)
        for _ in range(STEPS):
            moved = {x: self._steps(x, z, reach) for x, z in at.items()}
            best = np.argmax(self.misfit(moved, relative=relative), axis=1)
            at = {x: z[rows, best] for x, z in moved.items()}
            reach *= np.where(best, 0.75, 0.3)
        for k in rows:
            values = {x: z[k] for x, z in at.items()}
            if np.isfinite(list(values.values())).all():
                yield Candidate(_point(values), Kind.FAR)
                if self.relation.is_strict:
                    yield from (
                        Candidate(_recognised(values, gap), Kind.FAR) for gap in (1e-6, 1e-3)
                    )
                    yield Candidate(_point(values), Kind.TOUCH)

    def _steps(self, x: Node, z: Any, reach: Any) -> Any:
        """The first of them stays where it is."""
        across, up = self.rng.normal(size=(2, WALKERS, TRIES)) * (np.arange(TRIES) > 0)
        length = (reach * (np.abs(z) + 0.1))[:, None] * 2.0 ** self.rng.integers(-3, 3, TRIES)
        step = length * (across + 1j * up if np.iscomplexobj(z) else across)
        return z[:, None] + (
            np.round(step) if isinstance(self.space.domains[x], Integers) else step
        )


def _recognised(values: Cloud, within: float) -> Point:
    def simple(t: float) -> Node:
        guesses = landmarks.recognised(t, within)
        return next(guesses, number(exact(t))) if abs(t) > within else tree.ZERO

    parts = {x: (simple(z.real), simple(z.imag)) for x, z in values.items()}
    return {x: a if b is tree.ZERO else a + b * tree.I for x, (a, b) in parts.items()}
