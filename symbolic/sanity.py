"""Numerical checks of a model: that it is one, and that what was derived agrees with quadrature."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np
import sympy as sp
from beltrami.symbolic.balls import Balls, show
from beltrami.symbolic.definition import Definition
from beltrami.symbolic.domain import Point, Reals
from beltrami.symbolic.geometry import Riemannian
from beltrami.symbolic.notation import omega
from beltrami.symbolic.quadrature import Estimates
from beltrami.symbolic.setting import Setting
from beltrami.symbolic.unfold import unfold
from flint import acb
from sympy import Expr

from beltrami.errors import BeltramiError, UnsupportedError
from beltrami.runtime.precision import working_precision

TOLERANCE = 1e-6
# Nodes an axis, by the number of axes.
NODES = {0: 8, 1: 800, 2: 320, 3: 96}


def _place(point: Point) -> str:
    return ", ".join(f"{x} = {value}" for x, value in point.items())


@lru_cache(maxsize=1 << 14)
def axes(e: Expr) -> int:
    """How deeply integrals and infinite sums are nested."""
    limits = getattr(e, "limits", ())
    own = sum(
        isinstance(e, sp.Integral) or any(end.is_infinite for end in ends) for _, *ends in limits
    )
    return own + max(map(axes, e.args), default=0)


def estimates(expressions: Sequence[Expr], point: Point) -> list[acb]:
    count = max(map(axes, expressions))
    if count not in NODES:
        raise UnsupportedError(f"quadrature goes up to {max(NODES)} dimensions")
    for stretch in (1, 1.5, 2.5, 6):  # for ever heavier tails
        with working_precision(128):
            balls = list(map(Estimates.with_nodes(NODES[count], stretch).at(point), expressions))
        if _accurate(balls):
            break
    return balls


def _accurate(balls: Sequence[acb]) -> bool:
    """To the tolerance, relative to the largest; or absolutely, if all may be zero."""
    if not all(ball.is_finite() for ball in balls):
        return False
    size = 1 if all(0 in ball for ball in balls) else max(abs(ball).upper() for ball in balls)
    return all(ball.rad() <= TOLERANCE * size for ball in balls)


def _resolves(definition: Definition, point: Point) -> bool:
    """Whether the rule finds the whole mass of a density, which it can miss in a narrow peak."""
    if definition.kind != "density":
        return True
    (mass,) = estimates([definition.total(definition.formula)], point)
    return _accurate([mass]) and 1 in mass


def by_quadrature(expressions: Any, definition: Definition, point: Point) -> Any:
    """An expression or nested lists of them, as a number or an array."""
    table = np.array(expressions, object)
    balls = estimates(list(table.flat), point)
    if not (_accurate(balls) and _resolves(definition, point)):
        raise BeltramiError(f"quadrature does not reach 6 digits at {_place(point)}")
    values = np.array([complex(ball) for ball in balls]).reshape(table.shape)
    return (values.real if all(0 in ball.imag for ball in balls) else values)[()]


def _points(setting: Setting, count: int) -> list[Point]:
    """Generic points: a real or symmetric one could hide a transposed metric."""
    return list(islice(setting.points(*setting.parameters, simple=0, edges=0), count))


def clearly_not_zero(e: Expr, definition: Definition, setting: Setting) -> bool:
    """Whether quadrature puts a value far outside its error, where no closed form decides it."""
    plain = unfold(e, {})
    values = (
        estimates([plain], point)[0]
        for point in _points(setting, 3)
        if _resolves(definition, point)
    )
    return any(value.is_finite() and abs(value.mid()) > 1e4 * value.rad() for value in values)


def check_definition(definition: Definition, setting: Setting) -> None:
    if not _points(setting, 1):
        raise BeltramiError("the domain is empty: no point was found that meets the assumptions")
    if definition.kind in ("potential", "metric"):
        return
    name = definition.kind.removeprefix("complex_").removeprefix("real_")
    formula = definition.formula
    wide = Setting(
        {**definition.where, **definition.sample, omega: Reals(-sp.pi, sp.pi)}, definition.assume
    )
    plain, positive = unfold(formula, {}), False
    with working_precision(128):
        for point in islice(wide.points(plain), 200):
            value = Balls.at(point)(plain)
            if value.is_finite() and (value.real < 0 or 0 not in value.imag):
                raise BeltramiError(
                    f"the {name} is not positive: it is {show(value, 6)} at {_place(point)}"
                )
            positive |= bool(value.real > 0)
    if not positive:
        raise BeltramiError(f"the {name} is not positive at any point that was tried")
    if definition.kind == "density":
        _check_mass(definition.total(formula), setting)


def _check_mass(mass: Expr, setting: Setting) -> None:
    plain, confirmed = setting.explicit(mass, integrate=True), False
    for point in _points(setting, 6):
        (value,) = estimates([plain], point)
        if (
            _accurate([value])
            and 1 not in value
            and (value.real > 1e-3 or not plain.has(sp.Integral, sp.Sum))
        ):
            raise BeltramiError(
                f"the density does not integrate to 1, but to {show(value, 12)} at {_place(point)}"
            )
        confirmed |= _accurate([value]) and 1 in value
    if not confirmed:
        raise BeltramiError(
            "the density is not found to integrate to 1 at any point that was tried"
        )


def check_metric(
    definition: Definition, geometry: Riemannian, mirror: Sequence[int], setting: Setting
) -> None:
    """The metric must be positive definite, and its closed form must agree with its definition."""
    n = len(mirror)
    entries = [geometry.metric(a + 1, b) for a in range(n) for b in mirror]
    defined, closed = [unfold(e, {}) for e in entries], list(map(setting.explicit, entries))
    ranks = []
    for point in filter(partial(_resolves, definition), _points(setting, 40)):
        by_definition, derived = estimates(defined, point), estimates(closed, point)
        if not (_accurate(by_definition) and _accurate(derived)):
            continue
        g, expected = (
            np.array(list(map(complex, side))).reshape(n, n) for side in (derived, by_definition)
        )
        size = np.sqrt(np.outer(*[abs(g.diagonal()) + 1e-300] * 2))
        if np.any(abs(g - expected) > 10 * TOLERANCE * abs(g).max()):
            raise AssertionError(f"the derived metric disagrees with quadrature at {_place(point)}")
        if np.any(abs(g - g.conj().T) > 10 * TOLERANCE * abs(g).max()):
            raise BeltramiError(f"the metric is not symmetric, or Hermitian, at {_place(point)}")
        least = np.linalg.eigvalsh(g / size)[0]
        if least < -10 * TOLERANCE:
            raise BeltramiError(f"the metric is not positive definite at {_place(point)}")
        ranks.append(least > 1e-11)
        if len(ranks) >= 3 and any(ranks):
            break
    if not ranks:
        raise BeltramiError(
            "the metric cannot be confirmed by quadrature: its integral may diverge"
        )
    if not any(ranks):
        raise BeltramiError("the metric is singular: the parameters are not identifiable")
