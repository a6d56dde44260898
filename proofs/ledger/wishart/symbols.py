"""The notation of the Wishart paper. Integrals are written out for a given size m."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp
from beltrami.proofs.ledger.writing import Chapter
from beltrami.symbolic.language.notation import define
from beltrami.symbolic.points.domains import Disc, Domain, Reals
from beltrami.symbolic.spd.definitions import CONE, a, b, c, j, k, m, minor, power, s, y
from sympy import Abs, Expr, I, Integral, Matrix, Rational, Sum, beta, conjugate, exp, gamma, oo, pi

__all__ = ["a", "b", "c", "j", "k", "m", "minor", "power", "s", "y"]

N = sp.Symbol("N", positive=True)
HALF = Rational(1, 2)
# On Re s = −ρ, rⱼ = i·tⱼ. The map from Im s to t has determinant 1.
t = sp.symbols("t_1:4", real=True)
theta, u2 = sp.symbols("theta u_2", real=True)
u1 = sp.Symbol("u_1", positive=True)


def new_chapter(where: dict[Expr, Domain] | None = None) -> Chapter:
    domains: dict[Expr, Domain] = {**CONE, s: Disc(), N: Reals(2, oo)}
    return Chapter("wishart", domains | (where or {}), dict.fromkeys((a, b, c, j), m))


tail = define("tail", r"(s_{#1}+\dots+s_m)", lambda j: Sum(s[k], (k, j, m)))
r = define("r", "r_{#1}", lambda j: tail(j) + (m - 2 * j + 1) / 4)


def abs2(z: Expr) -> Expr:
    return sp.Pow(Abs(z, evaluate=False), 2, evaluate=False)


def det(matrix: Matrix) -> Expr:
    """Multiplied out, so that what cancels in x′x does so before any rounding."""
    return matrix.det(method="laplace").expand()


def rho(size: int) -> list[Expr]:
    return [HALF] * (size - 1) + [Rational(1 - size, 4)]


def critical(size: int) -> list[Expr]:
    """The point of Re s = −ρ with r = it."""
    heights = [*t[:size], 0]
    return [I * (heights[n] - heights[n + 1]) - x for n, x in enumerate(rho(size))]


def multigamma(exponents: Sequence[Any]) -> Expr:
    """(1)."""
    size = len(exponents)
    gammas = (gamma(sum(exponents[n:]) - HALF * n) for n in range(size))
    return pi ** Rational(size * (size - 1), 4) * sp.Mul(*gammas)


def mass(size: int, df: Expr = N) -> Expr:
    return 2 ** (df * size / 2) * multigamma([0] * (size - 1) + [df / 2])


def p_s(exponents: Sequence[Any], matrix: Matrix) -> Expr:
    """(5)."""
    return sp.Mul(*(det(matrix[:n, :n]) ** x for n, x in enumerate(exponents, 1)))


def w(matrix: Matrix, df: Expr = N) -> Expr:
    """(3)."""
    return det(matrix) ** (df / 2) * exp(-matrix.trace() / 2) / mass(matrix.rows, df)


def w_hat(exponents: Sequence[Any], df: Expr = N) -> Expr:
    """The transform of (3), corrected."""
    *first, last = bar = [conjugate(x) for x in exponents]
    scale = 2 ** (sum(n * x for n, x in enumerate(bar, 1)) + df * len(bar) / 2)
    return scale * multigamma([*first, last + df / 2]) / mass(len(bar), df)


def rotation(angle: Any) -> Matrix:
    return Matrix([[sp.cos(angle), -sp.sin(angle)], [sp.sin(angle), sp.cos(angle)]])


def triangle(size: int) -> Matrix:
    def entry(i: int, j: int) -> Expr:
        kind = {"positive": True} if i == j else {"real": True}
        return sp.Symbol(f"x_{i + 1}{j + 1}", **kind) if i <= j else sp.S.Zero

    return Matrix(size, size, entry)


def over_cone(size: int, f: Callable[[Matrix], Expr]) -> Expr:
    """∫ f d*y, in the coordinates y = x′x with x upper triangular."""
    x = triangle(size)
    measure = sp.Mul(*(2 / x[n, n] ** (n + 1) for n in range(size)))
    limits = [(x[i, j], -oo, oo) for j in range(size) for i in range(j)]
    return Integral(f(x.T * x) * measure, *limits, *((x[n, n], 0, oo) for n in range(size)))


def over_rotations(f: Callable[[Matrix], Expr]) -> Expr:
    """The mean over K for m = 2. A reflection gives the same k′yk as some rotation."""
    return Integral(f(rotation(theta)), (theta, -pi, pi)) / (2 * pi)


def rotated_power(exponents: Sequence[Any], matrix: Matrix, k: Matrix) -> Expr:
    """p_s(k′yk) for m = 2, whose determinant is that of y."""
    return (k.T * matrix * k)[0, 0] ** exponents[0] * det(matrix) ** exponents[1]


def h_s(exponents: Sequence[Any], matrix: Matrix) -> Expr:
    """(6), for m = 2."""
    return over_rotations(lambda k: rotated_power(exponents, matrix, k))


def over_polar(f: Expr, low: Any = 0, span: tuple[Any, Any] = (-oo, oo)) -> Expr:
    """∫ f d*u, by (28)."""
    return Integral(4 * pi * sp.sinh(u1) * f, (u1, low, oo), (u2, *span))


W_POLAR = exp(N * u2 - exp(u2) * sp.cosh(u1)) / mass(2)


def plancherel_density(size: int, *, printed: bool = False) -> Expr:
    """d*s/dt by (9) and (10), with ds = i db. As printed, the product leaves out i = j."""
    pairs = [(i, n) for n in range(size - 1) for i in range(n + 1 - printed)]
    ratios = (beta(HALF, I * (t[i] - t[n + 1])) / beta(HALF, HALF * (n - i + 1)) for i, n in pairs)
    gammas = sp.Mul(*(gamma(HALF * n) for n in range(1, size + 1)))
    omega_m = gammas / (
        (2 * pi) ** size * pi ** Rational(size * (size + 1), 4) * sp.factorial(size)
    )
    return omega_m / abs2(sp.Mul(*ratios))


def over_spectrum(size: int, f: Expr, *, printed: bool = False) -> Expr:
    """∫ f d*s."""
    return Integral(
        f * plancherel_density(size, printed=printed), *((x, -oo, oo) for x in t[:size])
    )
