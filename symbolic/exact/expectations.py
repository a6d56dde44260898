"""Showing that a multiple integral converges absolutely, as an expectation must.

One variable at a time, E(x/y) would come out as 0, since the inner integral over x is 0. So each
term of the integrand is bounded by positive ones, which cannot cancel, and these are integrated.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Field
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.forms import Expected
from beltrami.symbolic.points.derivatives import is_limit
from beltrami.symbolic.points.domains import Integers, Reals
from flint import fmpq

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter, Scope

REFUSAL = "an expectation is not shown to converge absolutely"


def expectation(interpret: Interpreter, e: Expected, scope: Scope) -> Element:
    _require_absolute(interpret, e, scope)
    value = interpret(e.body, scope)
    if interpret.field.has_slow_wave:
        raise UnsupportedError(REFUSAL)
    return value


def _require_absolute(interpret: Interpreter, e: Expected, scope: Scope) -> None:
    """Finite sums stand outermost. Each of their terms is then shown to converge by itself."""
    field, ranges, inner = interpret.field, [], dict(scope)
    body: Any = e.body
    for _ in range(e.count):
        if is_limit(body):
            domain = (
                Reals(body.low, body.high)
                if isinstance(body, tree.Integral)
                else Integers(0, body.high)
            )
            ranges.append((dummy := interpret.ranges.dummy(body.variable, domain), body))
        else:
            dummy = interpret.ranges.dummy(body.variable, Integers(0, tree.INFINITY))
        inner[body.variable], body = dummy, body.body
    if len(ranges) < 2:
        return
    variables = [min(dummy.generators) for dummy, _ in ranges]
    terms = by_powers(
        interpret(body, inner), lambda g: any(field.depends_on(g, x) for x in variables)
    )
    bounds = (field.product(_above(field, f, k) for f, k in monomial) for monomial in terms)
    total: tree.Node = field.formula(field.sum(bounds))
    for dummy, over in reversed(ranges):
        x = field.atoms[min(dummy.generators)].head
        total = type(over)(tree.Lambda((x,), total), over.low, over.high)
    interpret(total, {})


def _above(field: Field, f: int, k: int) -> Element:
    """Something positive that is at least the modulus of a power of a factor."""
    factor, half = field.factor(f), field.constant(fmpq(1, 2))
    if sign := field.signs.of(factor):
        return field.factor(f, k) * field.constant(sign.direction ** abs(k))
    atom = field.atoms[min(field.degrees[f])]
    if not field.weights[f] and atom.head == "exp":
        (u,) = atom.arguments
        return field.exp((u + field.conjugate(u)) * half * field.constant(k))
    if k < 0 or not field.is_real(factor):
        raise UnsupportedError(REFUSAL)
    return field.factor(f, k) if k % 2 == 0 else field.factor(f, k + 1) + field.constant(1)
