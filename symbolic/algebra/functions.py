"""The functions that the field knows, and how the elementary ones reduce to exp, log and conj."""

from collections.abc import Callable
from functools import cache
from typing import Any

import sympy as sp
from sympy import Expr, I, conjugate, exp

# Analytic wherever they are differentiable, so that SymPy's chain rule holds for them.
HOLOMORPHIC = (
    sp.gamma,
    sp.loggamma,
    sp.polygamma,
    sp.polylog,
    sp.zeta,
    sp.erf,
    sp.erfc,
    sp.factorial,
    sp.binomial,
    sp.legendre,
    sp.besselj,
    sp.besseli,
    sp.besselk,
    sp.asin,
    sp.acos,
    sp.atan,
    sp.asinh,
    sp.acosh,
    sp.atanh,
)

_RULES: dict[type, Callable[..., Expr]] = {
    sp.re: lambda z: (z + conjugate(z, evaluate=False)) / 2,
    sp.im: lambda z: (z - conjugate(z, evaluate=False)) / (2 * I),
    sp.arg: lambda z: _RULES[sp.im](sp.log(z)),
    sp.Abs: lambda z: sp.Pow(_abs2(z), sp.S.Half, evaluate=False),
    sp.cos: lambda z: (exp(I * z) + exp(-I * z)) / 2,
    sp.sin: lambda z: (exp(I * z) - exp(-I * z)) / (2 * I),
    sp.tan: lambda z: sp.sin(z) / sp.cos(z),
    sp.cot: lambda z: sp.cos(z) / sp.sin(z),
    sp.cosh: lambda z: (exp(z) + exp(-z)) / 2,
    sp.sinh: lambda z: (exp(z) - exp(-z)) / 2,
    sp.tanh: lambda z: sp.sinh(z) / sp.cosh(z),
    sp.coth: lambda z: sp.cosh(z) / sp.sinh(z),
    sp.beta: lambda a, b: sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b),
}


def applied(head: Any, *arguments: Expr) -> Expr:
    """head(*arguments), without those of SymPy's simplifications that can be wrong."""
    first, last = arguments[0], arguments[-1]
    if head in (sp.Abs, sp.re, sp.im) or (head is sp.Pow and isinstance(first, sp.Abs)):
        unsafe = True  # it may judge a complex number real from its first digits
    elif issubclass(head, sp.Function) and any(a.has(*HOLOMORPHIC) for a in arguments):
        unsafe = True  # it moves a bar inside a special function also on its branch cut
    else:  # it gives Pₙ the parity of n for any n
        unsafe = head is sp.legendre and not first.is_Integer and last.could_extract_minus_sign()
    return head(*arguments, evaluate=False) if unsafe else head(*arguments)


def legendre(degree: Expr, x: Expr) -> Expr:
    """The Legendre function of any degree, ₂F₁(−ν, ν + 1; 1; (1 − x)/2)."""
    if degree.is_Integer and abs(degree) < 100:
        return sp.legendre(degree, x)
    return sp.hyper((-degree, degree + 1), (1,), (1 - x) / 2)


def _abs2(z: Expr) -> Expr:
    return sp.Mul(z, conjugate(z, evaluate=False), evaluate=False)


@cache
def rewritten(e: Expr) -> Expr | None:
    """An equal expression in more basic functions, if there is one."""
    if e.is_Pow and isinstance(e.base, sp.Abs) and e.exp.is_Integer and e.exp.is_even:
        return sp.Pow(_abs2(e.base.args[0]), e.exp // 2, evaluate=False)
    return _RULES[e.func](*e.args) if e.func in _RULES else None
