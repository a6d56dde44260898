"""Wirtinger derivatives and means over the circle, for ordinary SymPy expressions."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from beltrami.symbolic.algebra.field import UnsupportedError
from beltrami.symbolic.algebra.functions import rewritten
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.balls import FUNCTIONS
from beltrami.symbolic.domain import Where
from beltrami.symbolic.zero import closed_form
from sympy import Expr, conjugate

from beltrami.errors import BeltramiError


def wirtinger(f: Any, z: Expr) -> Expr:
    """∂f/∂z = (∂f/∂x − i ∂f/∂y)/2, or ∂f/∂z̄ when given `conjugate(z)`.

    It is valid off branch cuts and the zeros of `Abs`. By a real symbol it is the usual derivative.

    >>> z = sp.Symbol("z")
    >>> wirtinger(sp.Abs(z), z), wirtinger(sp.im(z), conjugate(z))
    (conjugate(z)/(2*Abs(z)), I/2)
    """
    variable = z.args[0] if isinstance(z, conjugate) else z
    if not isinstance(variable, sp.Symbol | sp.Indexed):
        raise BeltramiError(f"z = {z} must be a symbol or the conjugate of one")
    return _derivative(exact("f", f), z)


def _derivative(f: Expr, z: Expr) -> Expr:
    if f == z or f.free_symbols.isdisjoint(z.free_symbols) or f.is_symbol:
        return sp.Integer(int(f == z))
    if isinstance(f, conjugate):
        return conjugate(_derivative(f.args[0], conjugate(z)))
    if isinstance(f, sp.re | sp.im):
        return _derivative(rewritten(f), z)
    if isinstance(f, sp.Abs):
        return _derivative(rewritten(sp.Pow(f, 2, evaluate=False)), z) / (2 * f)
    if isinstance(f, sp.hyper) and all(
        a.free_symbols.isdisjoint(z.free_symbols) for a in f.args[:2]
    ):
        return f.fdiff(3) * _derivative(f.argument, z)
    if not (f.is_Add or f.is_Mul or f.is_Pow or f.func in FUNCTIONS) or isinstance(f, sp.hyper):
        raise UnsupportedError(f"no Wirtinger derivative of {type(f).__name__} is known")
    # What is left is holomorphic in each argument, so the chain rule has one term for each.
    total, slot = sp.S.Zero, sp.Dummy()
    for k, argument in enumerate(f.args):
        if (slope := _derivative(argument, z)) != 0:
            outer = f.func(*f.args[:k], slot, *f.args[k + 1 :]).diff(slot)
            total += outer.subs(slot, argument) * slope
    return total


def circle_mean(
    f: Any, angle: Expr, where: Where | None = None, assume: Sequence[Expr] = ()
) -> Expr:
    """(1/2π) ∫ f d(angle) over one period, exactly, for f rational in exp(i·angle).

    It is a sum of residues. The domains in `where` must show on which side of the circle each
    pole lies, and the mean is refused if they do not.

    >>> from beltrami.symbolic import Disc
    >>> a, w = sp.symbols("a w")
    >>> circle_mean(1 / sp.Abs(1 - a * sp.exp(-sp.I * w)) ** 2, w, {a: Disc(1)})
    1/(-a*conjugate(a) + 1)
    """
    if not isinstance(angle, sp.Symbol):
        raise BeltramiError(f"angle = {angle} must be a symbol")
    x = sp.Dummy("angle", real=True)
    integral = sp.Integral(exact("f", f).xreplace({angle: x}), (x, -sp.pi, sp.pi))
    return closed_form(integral / (2 * sp.pi), where, assume)
