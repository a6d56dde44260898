"""Derivatives by differences, where the chain rule does not serve. Their errors are estimated."""

from __future__ import annotations

from typing import TYPE_CHECKING

import flint
from beltrami.symbolic.language.tree import Number, nodes
from beltrami.symbolic.points.derivatives import EVERYTHING, Slope, barred, variable_of
from beltrami.symbolic.points.values import (
    DivergesError,
    UnableError,
    UndefinedError,
    Value,
    around,
)
from flint import acb, arb, fmpq

from beltrami.runtime.precision import working_precision

if TYPE_CHECKING:
    from beltrami.symbolic.points.balls import Balls

# Bits of the step, at most. Each derivative costs as many bits of precision again.
FINEST, MOST_SCALE = 100, 400


def derivative(balls: Balls, e: Slope) -> acb:
    if EVERYTHING in e.free or balls.rule.rough:
        raise UnableError("a derivative has no formula here")
    x = variable_of(e.by)
    # The rounding of a variable would be magnified, so each is taken at its midpoint.
    point = {y: _midpoint(balls(y)) for y in e.free}
    bits = min(flint.ctx.prec // 3, FINEST) + (7 if balls.rule.second else 0)
    size = float(acb(point[x]).abs_upper())
    step = fmpq(1, 2**bits) * (fmpq(*size.as_integer_ratio()) if 0 < size < 1 else 1)
    # A large number may be a frequency, and the step must be short beside its period.
    numbers = (n.value for n in nodes(e.body) if isinstance(n, Number))
    largest = max(acb(z).abs_upper() for z in (1, *point.values(), *numbers))
    if not largest < 2**MOST_SCALE:
        raise UnableError("a number is too large for differences")
    scale = int(largest.ceil().unique_fmpz()).bit_length() - 1
    step, bits = step / 2**scale, bits + 2 * scale
    balls.notes.estimates.add("differences")

    def along(direction: Value) -> acb:
        def at(k: int) -> acb:
            moved = type(balls)(point | {x: point[x] + k * direction * step}, balls.rule)
            moved.notes = balls.notes
            try:
                return moved.ball(e.body)
            except DivergesError as error:
                raise (UnableError("a step leaves the domain") if k else error) from None

        with working_precision(flint.ctx.prec + bits):
            values = [at(k) for k in (0, 1, -1, 2, -2)]
            if "quadrature" in balls.notes.estimates:
                raise UnableError("an estimate in doubles is too rough for differences")
            return _central(values, step)

    if barred(x) is x:
        return along(1)
    return (along(1) - along(acb(0, 1)) * (1j if e.by is x else -1j)) / 2


def _midpoint(value: Value) -> Value:
    return value if isinstance(value, fmpq) else value.mid()


def _central(f: list[acb], h: fmpq) -> acb:
    """From the values at 0, ±h and ±2h. The second differences show a kink."""
    near, far = (f[1] - f[2]) / (2 * h), (f[3] - f[4]) / (4 * h)
    bend, wide_bend = (f[1] + f[2] - 2 * f[0]) / h, (f[3] + f[4] - 2 * f[0]) / (2 * h)
    error = abs(near - far) + abs(2 * bend - wide_bend)
    if error > (abs(near) + arb(h).root(4)) / 1000:
        raise UndefinedError("a derivative does not exist")
    return around((4 * near - far) / 3, 4 * error, real=near.imag.is_zero())
