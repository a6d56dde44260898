"""Taking removable singularities out of a formula, so that code is right at them and near them."""

import sympy as sp
from beltrami.symbolic.code.special import SERIES, remainder
from beltrami.symbolic.exact.setting import Setting
from sympy import Expr

MAX_ORDER = 8


def _series(f: Expr) -> tuple[str, int, Expr]:
    """(kind, sign, u) with f = sign times that power series at u."""
    if isinstance(f, sp.log):
        return "log", -1, sp.expand(1 - f.args[0])
    return ("exp", 1, f.args[0]) if isinstance(f, sp.exp) else ("dilog", 1, f.args[1])


def _order(e: Expr, factor: Expr) -> Expr:
    """The power to which a factor divides a product."""
    powers = e.as_powers_dict()
    return powers.get(factor, 0) + powers.get(-factor, 0)


def regular(e: Expr) -> Expr:
    """An equal formula in which log(1 − u)/u, (exp u − 1)/u and their like do not divide by u.

    Each such function is written as its first terms plus a power of u times an analytic
    remainder, and u is cancelled exactly.

    >>> a = sp.Symbol("a")
    >>> regular((sp.log(1 - a) + a) / a**2)
    -log_remainder_2(a)
    """
    if e.is_Piecewise:
        return sp.Piecewise(*((regular(part), condition) for part, condition in e.args))
    functions = {
        f for f in e.atoms(sp.log, sp.exp, sp.polylog) if len(f.args) == 1 or f.args[0] == 2
    }
    functions = {f for f in functions if f.free_symbols}
    if not functions:
        return e
    # Under a root, a modulus is the root of a square, which can then cancel as well.
    powers = [x for x in e.args if e.is_Mul and x.as_base_exp()[1].is_Rational]
    if root := next((x for x in powers if x.is_Pow and x.exp.q == 2 and x.has(*functions)), None):
        moduli = sp.Mul(*(x for x in powers if isinstance(x.as_base_exp()[0], sp.Abs)))
        square = (moduli ** (1 / root.exp)).replace(
            sp.Abs, lambda x: sp.sqrt(x * sp.conjugate(x), evaluate=False)
        )
        return e / (moduli * root) * regular(root.base * square.doit()) ** root.exp
    hidden = {x: sp.Dummy() for x in e.atoms(sp.conjugate) | functions}
    shown = {dummy: x for x, dummy in hidden.items()}
    bars = {x: dummy for x, dummy in hidden.items() if x not in functions}
    series, plain = {f: _series(f) for f in functions}, e.xreplace(hidden)
    arguments = {f: u.xreplace(bars) for f, (_, _, u) in series.items()}
    if not plain.is_rational_function(*plain.free_symbols):
        return e.func(*map(regular, e.args)) if e.is_Add or e.is_Mul else e

    def expanded(order: int) -> Expr:
        parts = {}
        for f, (kind, sign, u) in series.items():
            if zeros[f]:
                v, rest = arguments[f], sp.Dummy()
                head = sum(SERIES[kind][1](j) * v**j for j in range(order))
                parts[hidden[f]] = sign * (head + v**order * rest)
                shown[rest] = remainder(kind, order)(u)
        return quotient(plain.xreplace(parts))

    def quotient(x: Expr) -> Expr:
        setting = Setting()
        return setting.write(setting.value(x).collected())

    def vanishes_below(x: Expr, factor: Expr) -> bool:
        """Whether the denominator is 0 where the factor is, with each remainder at its value."""
        if not factor.is_Symbol:
            return bool(_order(x, factor) < 0)
        below = sp.fraction(x)[1].subs(factor, 0)
        starts = {d: _start(f, factor, bars) for d, f in shown.items() if d in below.free_symbols}
        return bool(
            sp.expand(below.xreplace({d: v for d, v in starts.items() if v is not None})) == 0
        )

    whole = quotient(plain)
    zeros = {
        f: [x for x in sp.factor(u).as_powers_dict() if x.free_symbols and vanishes_below(whole, x)]
        for f, u in arguments.items()
    }
    for order in range(1, MAX_ORDER + 1) if any(zeros.values()) else ():
        candidate = expanded(order)
        if not any(vanishes_below(candidate, x) for factors in zeros.values() for x in factors):
            return candidate.xreplace(shown)
    return e


def _start(f: Expr, variable: Expr, bars: dict[Expr, Expr]) -> Expr | None:
    """The value of a function or remainder when a variable is 0, if its argument then is 0."""
    kind, _, order = f.func.__name__.partition("_remainder_")
    if not order and not isinstance(f, sp.log | sp.exp | sp.polylog):
        return None
    kind, sign, u = (kind, 1, f.args[0]) if order else _series(f)
    return (
        sign * SERIES[kind][1](int(order or 0)) if u.xreplace(bars).subs(variable, 0) == 0 else None
    )
