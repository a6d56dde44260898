"""Wirtinger derivatives and means over the circle, for ordinary SymPy expressions."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.domain import Where
from beltrami.symbolic.notation import Mean, is_variable, omega, replaced
from beltrami.symbolic.unfold import derivative
from beltrami.symbolic.zero import closed_form
from sympy import Expr

from beltrami.errors import BeltramiError


def wirtinger(f: Any, z: Expr) -> Expr:
    """∂f/∂z = (∂f/∂x − i ∂f/∂y)/2, or ∂f/∂z̄ when given `conjugate(z)`.

    It is valid off branch cuts and the zeros of `Abs`. By a real symbol it is the usual derivative.

    >>> z = sp.Symbol("z")
    >>> wirtinger(sp.Abs(z), z), wirtinger(sp.im(z), sp.conjugate(z))
    (conjugate(z)/(2*Abs(z)), I/2)
    """
    if not is_variable(z):
        raise BeltramiError(f"z = {z} must be a symbol or the conjugate of one")
    return derivative(exact("f", f), z)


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
    integrand = exact("f", f)
    if angle != omega and integrand.has(omega):
        raise BeltramiError("omega is kept for the angle, so give that variable another name")
    return closed_form(Mean(replaced(integrand, {angle: omega})), where, assume)
