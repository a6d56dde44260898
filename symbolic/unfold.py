"""Carrying notation out on expression trees, for what is then evaluated at points."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache

import sympy as sp
from beltrami.symbolic.algebra.functions import rewritten
from beltrami.symbolic.balls import FUNCTIONS
from beltrami.symbolic.notation import (
    D,
    Det,
    Held,
    InverseAt,
    Mean,
    Named,
    Notation,
    Pick,
    When,
    omega,
    rebuilt,
    replaced,
    substitute,
)
from sympy import Expr, conjugate

from beltrami.errors import UnsupportedError

MAX_UNROLLED = 1000


@lru_cache(maxsize=1 << 14)
def _symbols(e: Expr) -> frozenset[Expr]:
    """The free symbols. SymPy would go through a shared part again wherever it stands."""
    if e.is_Add or e.is_Mul or e.is_Pow:
        return frozenset().union(*map(_symbols, e.args))
    return frozenset(e.free_symbols)


def _without(z: Expr, *parts: Expr) -> bool:
    return all(_symbols(part).isdisjoint(z.free_symbols) for part in parts)


@lru_cache(maxsize=1 << 14)
def derivative(f: Expr, z: Expr) -> Expr:
    """Wirtinger's derivative of an expression tree, by the chain rule."""
    if f == z or _without(z, f) or f.is_symbol:
        return sp.Integer(int(f == z))
    if isinstance(f, Held):
        return derivative(f.args[0], z)
    if isinstance(f, conjugate):
        slope = derivative(f.args[0], conjugate(z))
        return conjugate(slope, evaluate=slope.is_Atom)
    if isinstance(f, sp.Integral | sp.Sum) and _without(z, *f.limits):
        inner = derivative(f.function, z)
        return inner if inner == 0 else f.func(inner, *f.limits)
    if isinstance(f, sp.log) and (split := _split_log(f.args[0])) is not None:
        return derivative(split, z)
    if f.is_Add:
        return sp.Add(*(derivative(term, z) for term in f.args))
    if f.is_Mul:
        parts = f.args
        return sp.Add(
            *(sp.Mul(*parts[:k], derivative(x, z), *parts[k + 1 :]) for k, x in enumerate(parts))
        )
    if f.is_Pow and isinstance(f.base, sp.Abs) and rewritten(f) is not None:
        return derivative(rewritten(f), z)
    if isinstance(f, sp.re | sp.im):
        return derivative(rewritten(f), z)
    if isinstance(f, sp.Abs):
        return derivative(rewritten(sp.Pow(f, 2, evaluate=False)), z) / (2 * f)
    if isinstance(f, sp.hyper) and _without(z, *f.args[:2]):
        return f.fdiff(3) * derivative(f.argument, z)
    if not (f.is_Pow or f.func in FUNCTIONS) or isinstance(f, sp.hyper):
        raise UnsupportedError(f"no Wirtinger derivative of {type(f).__name__} is known")
    # What is left is holomorphic in each argument, so the chain rule has one term for each.
    total, slot = sp.S.Zero, sp.Dummy()
    for k, argument in enumerate(f.args):
        if (slope := derivative(argument, z)) != 0:
            outer = f.func(*f.args[:k], slot, *f.args[k + 1 :]).diff(slot)
            if outer.has(sp.Derivative):
                raise UnsupportedError(f"no derivative of {f.func} by argument {k + 1} is known")
            total += replaced(outer, {slot: argument}) * slope
    return total


def _split_log(f: Expr) -> Expr | None:
    """log f up to a constant, in parts, so that a score is not 0/0 where f underflows."""
    if f.is_Mul:
        return sp.Add(*(sp.log(factor, evaluate=False) for factor in f.args))
    if isinstance(f, sp.exp):
        return f.args[0]
    return f.exp * sp.log(f.base, evaluate=False) if f.is_Pow and rewritten(f) is None else None


def unfold(
    e: Expr, values: Mapping[Expr, int], exactly: Callable[[Expr], Expr | None] = lambda _: None
) -> Expr:
    """Plain SymPy, in which a mean is an integral. `exactly` may give the value of an operator."""
    known = {x: sp.Integer(n) for x, n in values.items()}

    @cache
    def walk(e: Expr) -> Expr:
        if isinstance(e, Held) or not e.has(Notation, sp.Sum, sp.Product, sp.Integral, sp.Limit):
            return e
        is_operator = isinstance(e, Notation | sp.Limit | sp.Integral | sp.Sum)
        if isinstance(e, Named) and e.body is None:
            is_operator = False
        if is_operator and (value := exactly(e)) is not None:
            return value
        if isinstance(e, Named) and e.body is not None:
            return walk(substitute(e.unfolded, known))
        if isinstance(e, sp.Sum | sp.Product) and all(k.is_Integer for k in e.limits[-1][1:]):
            *inner, (k, low, high) = e.limits
            if -1 <= high - low <= MAX_UNROLLED:
                body = e.func(e.function, *inner) if inner else e.function
                terms = (walk(substitute(body, {k: sp.Integer(n)})) for n in range(low, high + 1))
                return sp.Add(*terms) if isinstance(e, sp.Sum) else sp.Mul(*terms)
        if isinstance(e, Pick) and e.args[0].is_Integer:
            return walk(e.args[int(e.args[0])])
        if isinstance(e, When) and e.args[0] in (sp.true, sp.false):
            return walk(e.args[1 if e.args[0] else 2])
        if isinstance(e, D):
            return derivative(*map(walk, e.args))
        if isinstance(e, Det | InverseAt):
            n, *place = map(int, e.args[1:])
            entries = [[walk(e.args[0](i + 1, j + 1)) for j in range(n)] for i in range(n)]
            return (
                _cofactor(entries, place[1] - 1, place[0] - 1) / _det(entries)
                if place
                else _det(entries)
            )
        if isinstance(e, Mean):
            # In two halves, since a spectrum is most often singular at 0 or at π.
            f = walk(e.args[0])
            return sp.Integral(f + replaced(f, {omega: -omega}), (omega, 0, sp.pi)) / (2 * sp.pi)
        return rebuilt(e, [walk(a) for a in e.args])

    return walk(substitute(e, known))


def _cofactor(rows: list[list[Expr]], i: int, j: int) -> Expr:
    return (-1) ** (i + j) * _det([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])


def _det(rows: list[list[Expr]]) -> Expr:
    """By Laplace's expansion, which does not ask SymPy whether an entry is zero."""
    if not rows:
        return sp.S.One
    return sp.Add(*(x * _cofactor(rows, 0, j) for j, x in enumerate(rows[0]) if x != 0))
