"""Special functions of a complex argument, for the languages that lack them.

Each is written once, as a program, and is good to about 1e-14 in doubles.
"""

from collections.abc import Callable
from functools import cache

import sympy as sp
from beltrami.symbolic.code.program import Input, Loop, Program
from beltrami.symbolic.functions import NAMES
from beltrami.symbolic.language.door import to_sympy
from beltrami.symbolic.language.parser import formula
from flint import fmpq
from sympy import Abs, Expr, Function, Rational, bernoulli, exp, factorial, log, pi, re, sin, sqrt

from beltrami.errors import UnsupportedError

z, w, nu, k, n, total, term = sp.symbols("z w nu k n total term")
HALF, SHIFT = Rational(1, 2), 12
# below(a, b, x, y) is x if a < b, and y otherwise.
below = Function("below")


def _program(
    name: str,
    arguments: list[Expr],
    steps: list[tuple[Expr, Expr] | Loop],
    result: Expr,
    comment: str,
) -> Program:
    return Program(name, [Input(str(x), x) for x in arguments], steps, result, comment)


def _polygamma(order: int) -> Program:
    """The derivative of log Γ of this order, with 0 for log Γ itself."""
    series = sum(bernoulli(2 * j) / (2 * j * (2 * j - 1) * w ** (2 * j - 1)) for j in range(1, 9))
    stirling = (w - HALF) * log(w) - w + log(2 * pi) / 2 + series
    steps = [(total, total + log(w).diff(w, order)), (w, w + 1)]
    loop = Loop(Function("whole")(below(re(z), SHIFT, SHIFT + 1 - re(z), 0)), steps)
    what = f"Derivative {order} of log Gamma" if order else "The principal log Gamma"
    name = f"log_gamma_{order}" if order else "log_gamma"
    return _program(
        name,
        [z],
        [(w, z), (total, sp.S.Zero), loop],
        stirling.diff(w, order) - total,
        f"{what}, by Stirling's series.",
    )


def _legendre() -> Program:
    u, a, b = sp.symbols("u a b")

    def shc(x: Expr) -> Expr:
        return below(Abs(x), Rational(1, 10**9), 1, sp.sinh(x) / x)

    angle = pi * (k + HALF) / (2 * n)
    wave = sp.cosh((nu + HALF) * (b - a)) / sqrt(shc(a)) / sqrt(shc(b))
    nodes = 24 + Abs((nu + HALF) * u) + 8 * sqrt(Abs(u)) + 16 / sqrt(Abs(1 + z))
    steps: list[tuple[Expr, Expr] | Loop] = [
        (u, 2 * sp.asinh(sqrt((z - 1) / 2))),
        (n, Function("whole")(below(nodes, 10**7, nodes, 10**7))),
        (k, sp.S.Zero),
        (total, sp.S.Zero),
        Loop(n, [(a, u * sin(angle) ** 2), (b, u - a), (total, total + wave), (k, k + 1)]),
    ]
    comment = "The Legendre function of degree nu at z > -1 + 1e-11, by Mehler's integral."
    return _program("legendre_function", [nu, z], steps, total / n, comment)


def _dilogarithm() -> Program:
    """Bernoulli's series in −log(1 − w), after reflecting z into |w| ≤ 1, Re w ≤ 1/2."""
    v, u = sp.symbols("v u")
    series = sum(bernoulli(2 * j) * u ** (2 * j + 1) / factorial(2 * j + 1) for j in range(1, 12))
    steps: list[tuple[Expr, Expr] | Loop] = [
        (v, below(1, Abs(z), 1 / z, z)),
        (w, below(HALF, re(v), 1 - v, v)),
        (u, w * remainder("log", 1)(w)),
        (total, u - u**2 / 4 + series),
        (total, below(HALF, re(v), pi**2 / 6 + below(0, Abs(w), u * log(w), 0) - total, total)),
    ]
    result = below(1, Abs(z), -(pi**2) / 6 - log(-z) ** 2 / 2 - total, total)
    return _program("dilogarithm", [z], steps, result, "The dilogarithm.")


# Power series Σ c(j) z^j, by name: the sum, its coefficients, and c(k + 1)/c(k).
SERIES: dict[str, tuple[Expr, Callable[[int], Expr], Expr]] = {
    "log": (-log(1 - z), lambda j: Rational(1, j) if j else 0, k / (k + 1)),
    "dilog": (sp.polylog(2, z), lambda j: Rational(1, j**2) if j else 0, (k / (k + 1)) ** 2),
    "exp": (exp(z), lambda j: 1 / factorial(j), 1 / (k + 1)),
}


def remainder(kind: str, order: int) -> Function:
    """What is left of a power series after its terms below z^order, divided by z^order."""
    return Function(f"{kind}_remainder_{order}")


def _remainder(kind: str, order: int, any_precision: bool) -> Program:
    whole, coefficient, ratio = SERIES[kind]
    head = sum(coefficient(j) * z**j for j in range(order))
    loop = Loop(
        Function("precision")() if any_precision else sp.S(60),
        [(total, total + term), (term, term * w * ratio), (k, k + 1)],
    )
    near = below(Abs(z), HALF, z, 0)
    steps: list[tuple[Expr, Expr] | Loop] = [
        (w, near),
        (k, sp.S(order)),
        (term, coefficient(order)),
        (total, sp.S.Zero),
        loop,
    ]
    result = below(Abs(z), HALF, total, (whole - head) / z**order)
    comment = f"({whole - head})/z^{order}, which is analytic at 0."
    return _program(f"{kind}_remainder_{order}", [z], steps, result, comment)


def lowered(e: Expr) -> Expr | None:
    """A special function in terms of the ones that `helper` writes, if it is one of them."""
    if isinstance(e, sp.Piecewise):
        (first, test), *others = e.args
        if isinstance(test, sp.Lt | sp.Gt):
            return below(test.lts, test.gts, first, sp.Piecewise(*others))
    if isinstance(e, sp.gamma):
        return Function("gamma_function")(*e.args)
    if isinstance(e, sp.loggamma):
        return Function("log_gamma")(*e.args)
    if isinstance(e, sp.polygamma) and e.args[0].is_Integer and e.args[0] >= 0:
        return Function(f"log_gamma_{e.args[0] + 1}")(e.args[1])
    if isinstance(e, sp.polylog) and e.args[0] == 2:
        return Function("dilogarithm")(e.args[1])
    if (
        isinstance(e, sp.hyper)
        and tuple(e.bq) == (1,)
        and len(e.ap) == 2
        and sp.expand(sum(e.ap)) == 1
    ):
        return Function("legendre_function")(-e.ap[0], sp.expand(1 - 2 * e.argument))
    if isinstance(e, sp.Max | sp.Min):
        first, rest = e.args[0], e.func(*e.args[1:])
        return below(first, rest, *((rest, first) if isinstance(e, sp.Max) else (first, rest)))
    if function := NAMES.get(type(e).__name__):
        numbers = [fmpq(int(a.p), int(a.q)) if a.is_Rational else None for a in e.args]
        arguments = list(e.args)
        if len(arguments) < len(function.arguments):  # SymPy leaves out only a last argument of 1
            arguments, numbers = [*arguments, sp.S.One], [*numbers, fmpq(1)]
        is_complete = len(arguments) == len(function.arguments)
        if text := is_complete and (function.special(*numbers) or function.definition):
            simpler = formula(function.name, text)
            slots = map(to_sympy, simpler.variables)
            return to_sympy(simpler.body).xreplace(dict(zip(slots, arguments, strict=True)))
    return None


@cache
def helper(name: str, *, any_precision: bool) -> Program:
    """The program for a name. With `any_precision`, a series has a term for each bit."""
    kind, _, order = name.partition("_remainder_")
    if order:
        return _remainder(kind, int(order), any_precision)
    if name == "gamma_function":
        # Rounding must leave no imaginary part, which would pick the side of a later cut.
        result = below(0, Abs(sp.im(z)), w, re(w))
        return _program(name, [z], [(w, exp(Function("log_gamma")(z)))], result, "Gamma.")
    if name.startswith("log_gamma"):
        return _polygamma(int(name.removeprefix("log_gamma").removeprefix("_") or 0))
    if name in ("legendre_function", "dilogarithm"):
        return _legendre() if name == "legendre_function" else _dilogarithm()
    raise UnsupportedError(f"{name} cannot be written in this language")
