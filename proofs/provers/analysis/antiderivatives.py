"""Integrals by the fundamental theorem of calculus.

SymPy proposes F. The integral of f is the difference of the limits of F at the ends, if f and F are
smooth between them, the field finds F′ = f, and both limits are known exactly. So an F that jumps,
as those with tan(x/2) do, is of no use.
"""

from __future__ import annotations

from contextlib import suppress

import sympy as sp
from beltrami.proofs.provers.analysis.boxes import Box, at
from beltrami.proofs.provers.analysis.limits import Approach
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import INFINITY, ONE, ZERO, Node, Symbol

from beltrami.errors import UnsupportedError


def integrated(e: Node, box: Box, calculus: Calculus) -> Node:
    """The formula with each integral carried out, but for those under a derivative or the like."""
    if isinstance(e, tree.Integral):
        return _by_the_field(e, box) or _value(e, box, calculus)
    if isinstance(e, tree.Relation | tree.Add | tree.Mul | tree.Pow | tree.Call):
        return e.map(lambda part: integrated(part, box, calculus))
    return e


def _by_the_field(e: tree.Integral, box: Box) -> Node | None:
    """On a box no thin set is excepted, so it must not divide by what may be 0."""
    with suppress(UnsupportedError, ArithmeticError):
        setting = Setting(box.where)
        found = setting.field.formula(setting.value(e).collected())
        setting.require_sound()
        return None if setting.conditions() else found
    return None


def _path(e: tree.Integral, t: Node) -> tuple[Node, Node, Node]:
    """The variable of integration in terms of t, and the ends between which t runs upwards."""
    match tree.infinite(e.low), tree.infinite(e.high):
        case 0, 0:
            return e.low + (e.high - e.low) * t, ZERO, ONE
        case 0, 1:
            return e.low + t, ZERO, INFINITY
        case -1, 0:
            return e.high + t, e.low, ZERO
        case -1, 1:
            return t, e.low, e.high
    raise UnsupportedError("the limits are in the wrong order")


def _value(e: tree.Integral, box: Box, calculus: Calculus) -> Node:
    t, x = (Symbol(f"{name}{len(box.sides)}", "real", (), 0) for name in "ts")
    path, low, high = _path(e, t)
    inner = box.narrowed(t, low, high)
    if not calculus.is_smooth(path, inner):
        raise UnsupportedError("the path is not shown to be real")
    f = integrated(at(e.body, e.variable, path), inner, calculus)
    if not calculus.is_smooth(f, inner):
        raise UnsupportedError("the integrand is not shown to be smooth")
    if tree.has(e.body, tree.Integral):
        guesses = inner.proposed(_antiderivative, f * _speed(e), t)
    else:
        line = box.narrowed(x, ZERO if e.low is ZERO else -INFINITY, INFINITY)
        guesses = [
            at(g, x, path) for g in line.proposed(_antiderivative, at(e.body, e.variable, x), x)
        ]
    for guess in guesses:
        if calculus.is_smooth(guess, inner) and inner.same(
            tree.Derivative(guess, t), f * _speed(e)
        ):
            first, last = (Approach(calculus, inner, t, side).limit(guess) for side in (1, -1))
            if first and last:
                return last - first
    raise UnsupportedError("no smooth antiderivative was found")


def _speed(e: tree.Integral) -> Node:
    return ONE if tree.infinite(e.low) or tree.infinite(e.high) else e.high - e.low


def _antiderivative(f: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """Its logarithms may be of negative numbers, so each sign of their arguments is offered."""
    guess = sp.integrate(f, x, conds="none")
    logs = sorted(guess.atoms(sp.log), key=sp.default_sort_key)[:3]
    turned = ({u: sp.log(-u.args[0]) for u in chosen} for chosen in sp.subsets(logs))
    return [guess.xreplace(change) for change in turned]
