"""Roots, coefficients and reflection coefficients of one process. Each gives a SymPy array."""

from itertools import combinations
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import in_disc, require, tidy, vector
from sympy import Expr, conjugate

from beltrami import errors


def _array(values: list[Expr]) -> sp.Array:
    return sp.Array(values, len(values))


def coefficients_from_roots(roots: Any) -> sp.Array:
    """a₁ … a_p in ∏ (1 − ξᵢL) = 1 + Σ aₖLᵏ.

    >>> coefficients_from_roots(sp.symbols("a b"))
    [-a - b, a*b]
    """
    xi = in_disc("roots", roots)
    if not all(root.is_number for root in xi):
        sums = (sp.Add(*(sp.Mul(*c) for c in combinations(xi, k))) for k in range(1, len(xi) + 1))
        return _array([(-1) ** k * total for k, total in enumerate(sums, 1)])
    z = sp.Dummy()
    return _array(sp.prod((sp.Poly(z - root, z) for root in xi), sp.Poly(1, z)).all_coeffs()[1:])


def _stepped(a: list[Expr], alpha: Expr) -> list[Expr]:
    return [tidy(x + alpha * conjugate(y)) for x, y in zip(a, a[::-1], strict=True)]


def coefficients_from_reflections(reflections: Any) -> sp.Array:
    """a₁ … a_p by Levinson's steps aⱼ ← aⱼ + αₖ ā_{k−j}, aₖ = αₖ, for |αₖ| < 1.

    >>> coefficients_from_reflections(sp.symbols("a b"))
    [a + b*conjugate(a), b]
    """
    a: list[Expr] = []
    for alpha in in_disc("reflections", reflections):
        a = [*_stepped(a, alpha), alpha]
    return _array(a)


def reflections_from_coefficients(coefficients: Any) -> sp.Array:
    """α₁ … α_p of a stationary process, by undoing Levinson's steps.

    >>> reflections_from_coefficients(sp.symbols("a b"))
    [(a - b*conjugate(a))/(-b*conjugate(b) + 1), b]
    """
    a, reflections = vector("coefficients", coefficients), []
    errors.require_order("coefficients", len(a))
    while a:
        reflections.append(alpha := a.pop())
        gap = tidy(1 - alpha * conjugate(alpha))
        require(gap.is_positive, "coefficients", errors.STABLE)
        a = [tidy(z / gap) for z in _stepped(a, -alpha)]
    return _array(reflections[::-1])


def roots_from_coefficients(coefficients: Any) -> sp.Array:
    """The roots ξᵢ in radicals, where there are such, in no set order.

    >>> roots_from_coefficients([-1, sp.Rational(1, 4)])
    [1/2, 1/2]
    """
    p = len(reflections_from_coefficients(coefficients))
    polynomial = sp.Poly([1, *vector("coefficients", coefficients)], sp.Dummy())
    if len(roots := sp.roots(polynomial, multiple=True)) < p:
        raise errors.UnsupportedError("the roots have no form in radicals that SymPy can find")
    return _array(roots)


def roots_from_reflections(reflections: Any) -> sp.Array:
    """The roots ξᵢ in radicals, of the process with these reflection coefficients.

    >>> roots_from_reflections(sp.symbols("a,"))
    [-a]
    """
    return roots_from_coefficients(list(coefficients_from_reflections(reflections)))
