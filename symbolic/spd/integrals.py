"""Means over rotations and the transforms, as integrals for SymPy to evaluate or to print."""

from collections.abc import Callable
from typing import Any

import sympy as sp
from beltrami.symbolic.arguments import exact, real, require, spectral
from beltrami.symbolic.spd.formulas import conical_p, plancherel_density, power_function
from sympy import Expr, I, Integral, Rational, oo, pi

SMALL = "must have size 1 or 2 for the transforms"


def helgason_transform(f: Callable[[sp.Matrix], Any], s: Any, k: Any = None) -> Expr:
    """Hf(s, k) = ∫ f(y) conj p_s(k′yk) d*y for m ≤ 2. Without k, f is taken to be K-invariant.

    The variables are the pivots a and b and the slope x of k′yk = (a, ax; ax, ax² + b).

    >>> helgason_transform(lambda y: y[0] * sp.exp(-y[0]), [3]).doit()
    6
    """
    z = [sp.conjugate(x) for x in spectral("s", s)]
    require(len(z) <= 2, "s", SMALL)
    a, b, x = sp.Dummy("a", positive=True), sp.Dummy("b", positive=True), sp.Dummy("x", real=True)
    if len(z) == 1:
        return Integral(exact("f", f(sp.Matrix([a]))) * a ** (z[0] - 1), (a, 0, oo))
    turn = sp.eye(2) if k is None else sp.Matrix(k)
    y = turn * sp.Matrix([[a, a * x], [a * x, a * x**2 + b]]) * turn.T
    weight = a ** (z[0] + z[1] - Rational(1, 2)) * b ** (z[1] - Rational(3, 2))
    return Integral(exact("f", f(y)) * weight, (x, -oo, oo), (b, 0, oo), (a, 0, oo))


def inverse_helgason_transform(transform: Callable[[list[Expr], sp.Matrix], Any], y: Any) -> Expr:
    """f(y) = ∫∫ Hf(s, k) p_s(k′yk) dk d*s over Re s = −ρ, for m ≤ 2.

    >>> inverse_helgason_transform(lambda s, k: sp.exp(s[0] ** 2 / 2), [[1]]).doit()
    sqrt(2)/(2*sqrt(pi))
    """
    matrix, angle = sp.Matrix(y), sp.Dummy("theta", real=True)
    require(matrix.rows <= 2, "y", SMALL)
    b = [sp.Dummy(f"b_{j + 1}", real=True) for j in range(matrix.rows)]
    limits = [(x, -oo, oo) for x in b]
    if len(b) == 1:
        s, k = [I * b[0]], sp.eye(1)
        power = power_function(s, matrix)
    else:
        s = [I * b[0] - Rational(1, 2), I * b[1] + Rational(1, 4)]
        k = sp.rot_ccw_axis3(angle)[:2, :2]
        power = (k.T * matrix * k)[0] ** s[0] * power_function([0, s[1]], matrix)
        limits.insert(0, (angle, 0, pi))
    integrand = exact("transform", transform(s, k)) * power * plancherel_density(b)
    return Integral(integrand, *limits) / pi ** (len(b) - 1)


def mehler_fock_transform(f: Callable[[Expr], Any], t: Any) -> Expr:
    """F(t) = ∫ f(x) P_{−½+it}(x) dx over x > 1.

    >>> mehler_fock_transform(lambda x: sp.exp(-x), 0).evalf(8)  # √(2/π) K₀(1)
    0.33592890
    """
    x = sp.Dummy("x", positive=True)
    return Integral(exact("f", f(x)) * conical_p(t, x), (x, 1, oo))


def inverse_mehler_fock_transform(transform: Callable[[Expr], Any], x: Any) -> Expr:
    """f(x) = ∫ F(t) P_{−½+it}(x) t tanh πt dt over t > 0.

    >>> inverse_mehler_fock_transform(lambda t: pi / sp.cosh(pi * t), 1).evalf(8)
    0.50000000
    """
    t = sp.Dummy("t", positive=True)
    kernel = conical_p(t, real("x", x)) * t * sp.tanh(pi * t)
    return Integral(exact("transform", transform(t)) * kernel, (t, 0, oo))
