"""The zero test, and the search for witnesses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import sympy as sp
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.balls import Balls, show
from beltrami.symbolic.domain import Point, Where
from beltrami.symbolic.setting import Setting, truth
from flint import acb
from sympy import Expr

from beltrami.errors import UnsupportedError
from beltrami.runtime.precision import working_precision


@dataclass(frozen=True)
class Witness:
    """An exact point at which a relation fails, and enclosures of its two sides there."""

    point: Point
    left: acb
    right: acb
    sign: str = "=="

    @property
    def shown(self) -> dict[str, Any]:
        """As text, with enough digits to tell the sides apart."""
        with working_precision(2000):
            sizes = (12, 24, 48, 96, 192, 384)
            digits = next((n for n in sizes if show(self.left, n) != show(self.right, n)), 12)
            sides = {"left": show(self.left, digits), "right": show(self.right, digits)}
        return {"at": {str(x): str(value) for x, value in self.point.items()}, **sides}


def find_witness(relation: Expr, points: Iterable[Point], bits: int = 256) -> Witness | None:
    """The first point at which ball arithmetic shows that the relation is defined and fails."""
    with working_precision(bits):
        for point in points:
            left, right = map(Balls.at(point), relation.args)
            if truth(relation, left, right) is False:
                return Witness(point, left, right, relation.rel_op)
    return None


@dataclass(frozen=True)
class Decision:
    """ "zero" wherever the `conditions` are not; "nonzero" at the `witness`; or "unknown"."""

    answer: Literal["zero", "nonzero", "unknown"]
    witness: Witness | None = None
    conditions: tuple[Expr, ...] = ()
    reason: str = ""

    def __bool__(self) -> bool:
        raise TypeError("a decision has three answers: compare its .answer")


def zero_test(expression: Any, where: Where | None = None, assume: Sequence[Expr] = ()) -> Decision:
    """Decide whether an expression is zero on a domain, wherever it is defined.

    "zero" is an exact result in a polynomial ring, "nonzero" comes with a point at which ball
    arithmetic excludes 0, and anything else is "unknown". Symbols are complex unless `where` or
    their own assumptions say otherwise.

    >>> a, b = sp.symbols("a b")
    >>> decision = zero_test((a**2 - b**2) / (a - b) - a - b)
    >>> decision.answer, decision.conditions
    ('zero', (a - b,))
    >>> zero_test(sp.Abs(a) ** 2 - a**2).witness.shown
    {'at': {'a': 'I'}, 'left': '2', 'right': '0'}
    """
    return decide(exact("expression", expression), Setting(where, assume))


def _witness(e: Expr, setting: Setting, count: int) -> Witness | None:
    explicit = setting.explicit(e, integrate=True)
    relation = sp.Eq(explicit, 0, evaluate=False)
    return find_witness(relation, islice(setting.points(explicit), count))


def decide(e: Expr, setting: Setting) -> Decision:
    reason = "it is not zero in the field of functions, but no point shows that it is not zero"
    try:
        if setting.vanishes(e):
            setting.require_defined()
            # Even an exact zero is put to a few points, by a route that shares little with it.
            with suppress(UnsupportedError):
                if witness := _witness(e, setting, 12):
                    raise AssertionError(f"it was found to be zero, and yet: {witness.shown}")
            return Decision("zero", conditions=tuple(setting.conditions()))
    except (UnsupportedError, ZeroDivisionError) as error:
        reason = str(error)
    try:
        witness = _witness(e, setting, 200)
    except (UnsupportedError, ZeroDivisionError) as error:
        return Decision("unknown", reason=str(error))
    return Decision("nonzero", witness) if witness else Decision("unknown", reason=reason)


def closed_form(expression: Any, where: Where | None = None, assume: Sequence[Expr] = ()) -> Expr:
    """An equal expression, with all notation carried out, as one factored quotient if short.

    >>> z = sp.Symbol("z")
    >>> closed_form(1 / (1 - z) - 1)
    z/(1 - z)
    """
    return Setting(where, assume).closed_form(exact("expression", expression))
