"""Numerical checks of a model: that it is one, and that what was derived agrees with quadrature."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np
from beltrami.proofs.claims.claim import Claim, Verdict
from beltrami.proofs.claims.plans import Plan
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy
from beltrami.symbolic.language.forms import Lowest
from beltrami.symbolic.language.notation import Det, Pick
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.models.definition import Definition
from beltrami.symbolic.models.geometry import Riemannian
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Point, Reals
from beltrami.symbolic.points.grid import Rule
from beltrami.symbolic.points.space import Space, place
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import NoValueError, UnableError, show
from flint import acb
from sympy import Dummy, Lambda

from beltrami.errors import BeltramiError, UnsupportedError
from beltrami.runtime.precision import working_precision

TOLERANCE = 1e-6


def _values(expressions: Sequence[Node], point: Point, *, quick: bool = False) -> list[acb]:
    """To the tolerance, or else an error. If `quick`, quadrature in doubles is tried first."""
    reason: NoValueError = UnableError("its error is too large")
    for bits, rough in ((64, True), (72, False), (128, False))[not quick :]:
        try:
            with working_precision(bits):
                balls = list(map(Balls(point, Rule(rough=rough, trusting=True)).ball, expressions))
        except UnableError as error:
            reason = error
        else:
            # Relative to the largest; or absolutely, if all may be zero.
            size = 1 if all(0 in x for x in balls) else max(x.abs_lower() for x in balls)
            if all(ball.rad() <= TOLERANCE * size for ball in balls):
                return balls
    raise reason


def _doubles_suffice(diagonal: Sequence[Node], point: Point) -> bool:
    """Whether they find what enclosures find for the metric, and so miss no narrow peak."""
    pairs = zip(_values(diagonal, point, quick=True), _values(diagonal, point), strict=True)
    return all(abs(a - b) <= TOLERANCE * abs(b) for a, b in pairs)


def by_quadrature(
    expressions: Any, diagonal: Sequence[Any], definition: Definition, point: Point
) -> Any:
    """An expression or nested lists of them, as a number or an array."""
    table, unfold = np.array(expressions, object), Unfolder()
    try:
        quick = _doubles_suffice([unfold(from_sympy(e)) for e in diagonal], point)
        balls = _values([unfold(from_sympy(e)) for e in table.flat], point, quick=quick)
        if definition.sample and 1 not in _values([_mass(definition)], point)[0]:
            raise UnableError("the density is not found to integrate to 1 there")
    except NoValueError as error:
        raise BeltramiError(
            f"quadrature does not reach 6 digits at {place(point)}: {error}"
        ) from None
    values = np.array([complex(ball) for ball in balls]).reshape(table.shape)
    return (values.real if all(0 in ball.imag for ball in balls) else values)[()]


def _points(space: Space, count: int) -> Iterator[Point]:
    """Generic points: a real or symmetric one could hide a transposed metric."""
    return islice(space.random(), count)


def check_definition(definition: Definition) -> None:
    if not list(_points(definition.space, 1)):
        raise BeltramiError("the domain is empty: no point was found that meets the assumptions")
    if definition.kind in ("potential", "metric"):
        return
    name = definition.kind.removeprefix("complex_").removeprefix("real_")
    entries, (sample, bounds) = tuple(definition.matrix.flat), definition.outcomes()
    formula, positive = Unfolder()(Lowest(entries) if len(entries) > 1 else entries[0]), False
    where = {**definition.where, **sample, tree.OMEGA: Reals(-tree.PI, tree.PI)}
    wide = Space(where, list(map(Unfolder(), [*definition.assume, *bounds])), [formula])
    with working_precision(128):
        for point in chain(wide.simple(40), _points(wide, 80), islice(wide.random(6), 80)):
            with suppress(NoValueError):
                value = Balls(point).ball(formula)
                positive |= bool(value.real > 0)
                if value.real < 0 or 0 not in value.imag:
                    shown = f"it is {show(value, 6)} at {place(point)}"
                    raise BeltramiError(f"the {name} is not positive: {shown}")
    if not positive:
        raise BeltramiError(f"the {name} is not positive at any point that was tried")
    if definition.kind == "density":
        _check_mass(definition)


def _mass(definition: Definition) -> Node:
    return Unfolder()(definition.mean(lambda _: tree.ONE))  # type: ignore[no-any-return]


def _check_mass(definition: Definition) -> None:
    mass, reasons = _mass(definition), []
    points = list(_points(definition.space, 6))
    for point in points:
        try:
            (value,) = _values([mass], point)
        except NoValueError as error:
            reasons.append(str(error))
            continue
        if 1 not in value:
            shown = f"{show(value, 12)} at {place(point)}"
            raise BeltramiError(f"the density does not integrate to 1, but to {shown}")
    if len(reasons) == len(points):
        raise BeltramiError(f"the density is not found to integrate to 1: {reasons[0]}")


def check_metric(
    definition: Definition, geometry: Riemannian, mirror: Sequence[int], setting: Setting
) -> None:
    """The metric must be positive definite, and its closed form must agree with its definition."""
    n, unfold = len(mirror), Unfolder()
    entries = [from_sympy(geometry.metric(a + 1, b)) for a in range(n) for b in mirror]
    defined, closed = list(map(unfold, entries)), {}
    for k, entry in enumerate(entries):
        with suppress(UnsupportedError, ZeroDivisionError):
            closed[k] = from_sympy(setting.closed_form(entry))
    ranks = []
    for point in _points(definition.space, 12):
        with suppress(NoValueError):
            g = _agreed(defined, closed, point).reshape(n, n)
            ranks.append(_is_definite(g, point))
        if len(ranks) >= 3 and any(ranks):
            break
    if not ranks:
        raise BeltramiError(
            "the metric cannot be confirmed by quadrature: its integral may diverge"
        )
    if not any(ranks):
        raise BeltramiError("the metric is singular: the parameters are not identifiable")
    if definition.kind in ("potential", "metric"):  # the others are sums of squares
        _check_minors(definition, geometry, mirror)


def _agreed(defined: list[Node], closed: dict[int, Node], point: Point) -> Any:
    """The metric by its definition. Doubles can miss a narrow peak, so they accuse nothing."""
    for quick in (True, False):
        g = np.array(list(map(complex, _values(defined, point, quick=quick))))
        derived = _values(list(closed.values()), point) if closed else []
        errors = (abs(complex(x) - g[k]) for k, x in zip(closed, derived, strict=True))
        if max(errors, default=0) <= 10 * TOLERANCE * abs(g).max():
            return g
    raise UnsupportedError(f"the derived metric disagrees with quadrature at {place(point)}")


def _is_definite(g: Any, point: Point) -> bool:
    """False if it is singular."""
    if np.any(abs(g - g.conj().T) > 10 * TOLERANCE * abs(g).max()):
        raise BeltramiError(f"the metric is not symmetric, or Hermitian, at {place(point)}")
    size = np.sqrt(abs(g.diagonal()) + 1e-300)
    least = np.linalg.eigvalsh(g / size / size[:, None])[0]
    if least < -10 * TOLERANCE:
        raise BeltramiError(f"the metric is not positive definite at {place(point)}")
    return bool(least > 1e-11)


def _check_minors(definition: Definition, geometry: Riemannian, mirror: Sequence[int]) -> None:
    """A metric that is given must have no negative leading minor, anywhere that a hunt finds."""
    i, j = Dummy("i"), Dummy("j")
    entry = Lambda((i, j), geometry.metric(i, Pick(j, *mirror)))
    minors = (from_sympy(Det(entry, k + 1)) for k in range(len(mirror)))
    statement, plan = tuple(Relation(">=", minor, tree.ZERO) for minor in minors), Plan(seconds=10)
    outcome = plan.check(Claim("", "", statement, plan, definition.where, definition.assume), False)
    if outcome.verdict == Verdict.REFUTED:
        at = ", ".join(f"{x} = {z}" for x, z in outcome.details["witness"]["at"].items())
        raise BeltramiError(f"the metric is not positive definite at {at}")
