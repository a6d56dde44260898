"""Reading arguments as exact SymPy objects, and refusing those that are known to be bad."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp
from sympy import Expr

from beltrami import errors


def exact(name: str, value: Any, index: Sequence[int] = ()) -> Expr:
    """A SymPy expression. A float is its exact binary value, and text is never evaluated."""
    try:
        e = sp.sympify(value, strict=True)
    except sp.SympifyError:
        e = None
    if not isinstance(e, Expr) or e.is_Matrix:
        raise errors.refusal(name, "must be a number or a SymPy expression", index, repr(value))
    if e.has(sp.nan, sp.zoo) or (e.is_number and e.is_finite is False):
        raise errors.refusal(name, errors.FINITE, index, value)
    if e.has(sp.Limit):  # SymPy's limits hold only for most values of their parameters
        raise errors.refusal(name, "must have no limit in it", index, value)
    return _with_rationals(e) if e.has(sp.Float) else e


def _with_rationals(e: Expr) -> Expr:
    if e.is_Float:
        return sp.Rational(e)
    if not e.has(sp.Float):
        return e
    parts = list(map(_with_rationals, e.args))
    # SymPy must not get a second chance to rewrite a function.
    return e.func(*parts, evaluate=False) if e.is_Function else e.func(*parts)


def tidy(z: Expr) -> Expr:
    """A complex number as x + iy, so that products of them stay short."""
    return sp.expand_complex(z) if z.is_number else z


def real(name: str, value: Any, index: Sequence[int] = ()) -> Expr:
    e = exact(name, value, index)
    require(e.is_real, name, errors.REAL, index, value)
    return e


def require(holds: Any, name: str, rule: str, index: Sequence[int] = (), value: Any = None) -> None:
    """Refuse what SymPy knows to be false. A symbol is trusted to stay in the domain."""
    if holds is False:
        raise errors.refusal(name, rule, index, value)


def _entries(value: Any) -> list[Any]:
    is_sequence = isinstance(value, Iterable | sp.MatrixBase) and not isinstance(value, str)
    return list(value) if is_sequence and getattr(value, "ndim", 1) != 0 else [value]


def vector(name: str, value: Any) -> list[Expr]:
    return [exact(name, entry, [k]) for k, entry in enumerate(_entries(value))]


def in_disc(name: str, value: Any) -> list[Expr]:
    roots = vector(name, value)
    errors.require_order(name, len(roots))
    for k, root in enumerate(roots):
        inside = sp.expand(1 - root * sp.conjugate(root)).is_positive
        require(inside, name, errors.IN_DISC, [k], root.evalf(17))
    return roots


def spectral(name: str, value: Any) -> list[Expr]:
    s = vector(name, value)
    errors.require_order(name, len(s), least=1)
    return s


def symmetric(name: str, value: Any) -> sp.Matrix:
    """The symmetric part of a matrix that is symmetric but for rounding."""
    table = value.tolist() if isinstance(value, sp.MatrixBase) else value
    rows = [_entries(row) for row in _entries(table)]
    m = len(rows)
    errors.require_order(name, m, least=1)
    require(all(len(row) == m for row in rows), name, "must be one square matrix")
    y = sp.Matrix(m, m, lambda i, j: real(name, rows[i][j], [i, j]))
    tolerance = sp.Rational(errors.ASYMMETRY) ** 2
    for i in range(m):
        for j in range(i + 1, m):
            gap = sp.expand(y[i, j] - y[j, i])
            excess = gap**2 - tolerance * abs(y[i, i] * y[j, j])
            close = gap == 0 or (excess.is_number and bool(excess <= 0))
            require(close, name, errors.SYMMETRIC, [i, j], y[i, j])
    return (y + y.T) / 2


def definite(name: str, value: Any) -> sp.Matrix:
    """The symmetric part of a matrix that is, or may be, positive definite."""
    y = symmetric(name, value)
    for j in range(1, y.rows + 1):
        if not y[:j, :j].free_symbols:
            require(y[:j, :j].det().is_positive, name, errors.DEFINITE)
    return y
