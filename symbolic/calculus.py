"""Wirtinger derivatives and means over the circle, for ordinary SymPy expressions."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import exact
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.notation import Inert
from beltrami.symbolic.points.derivatives import Swapped, chained
from beltrami.symbolic.points.grid import axes
from beltrami.symbolic.points.landmarks import is_smooth
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.zero import closed_form
from sympy import Expr

from beltrami.errors import BeltramiError, UnsupportedError


def wirtinger(f: Any, z: Expr) -> Expr:
    """∂f/∂z = (∂f/∂x − i ∂f/∂y)/2, or ∂f/∂z̄ when given `conjugate(z)`.

    It is valid off branch cuts and the zeros of `Abs`. By a real symbol it is the usual derivative.

    >>> z = sp.Symbol("z")
    >>> wirtinger(sp.Abs(z), z), wirtinger(sp.im(z), sp.conjugate(z))
    (conjugate(z)/(2*Abs(z)), I/2)
    """
    if not isinstance(z.args[0] if isinstance(z, sp.conjugate) else z, sp.Symbol | sp.Indexed):
        raise BeltramiError(f"z = {z} must be a symbol or the conjugate of one")
    slope = chained(Unfolder()(tree.Derivative(from_sympy(exact("f", f)), from_sympy(z))))
    return to_sympy(_inside(slope))


def _inside(e: tree.Node) -> tree.Node:
    """With each derivative of an integral or series taken inside it, unless that has a kink."""
    if isinstance(e, Swapped):
        if not is_smooth(e.original, trusting=axes(e.original) == 1):
            raise UnsupportedError(
                "a derivative cannot be taken inside an integral with a kink or a moving pole"
            )
        e = e.inside
    return e.map(_inside)


def circle_mean(
    f: Any, angle: Expr, where: Mapping[Any, Any] | None = None, assume: Sequence[Expr] = ()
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
    integrand, x = from_sympy(exact("f", f)), from_sympy(angle)
    if x is not tree.OMEGA and tree.OMEGA in integrand.free:
        raise BeltramiError("omega is kept for the angle, so give that variable another name")
    return closed_form(
        Inert(tree.Mean(tree.substituted(integrand, {x: tree.OMEGA}))), where, assume
    )
