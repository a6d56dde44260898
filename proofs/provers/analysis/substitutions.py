"""Integrals that are changed into Euler's gamma and beta integrals, or into Bessel's.

For s, p > 0, both x = s·u^(1/p) for u > 0 and x = s·(u/(1 − u))^(1/p) for 0 < u < 1 run smoothly
from 0 to ∞. SymPy reads s and p off the integrand, and the field does the new integral or refuses
it. The whole line is cut in two, and each half must converge.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp
from beltrami.proofs.provers.analysis.boxes import Box, at
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import INFINITY, ONE, ZERO, Node, Symbol
from sympy import Expr

from beltrami.errors import UnsupportedError

MOST_HARMONICS = 4


def value(e: tree.Integral, box: Box, calculus: Calculus) -> Node | None:
    x = Symbol(f"t{len(box.sides)}", "real", (), 0)
    f, half = at(e.body, e.variable, x), box.narrowed(x, ZERO, INFINITY)
    ways = tree.infinite(e.low), tree.infinite(e.high)
    if ways == (0, 0):
        return _bessels(f, x, e, box, calculus)
    if ways == (-1, 1):
        line = box.narrowed(x, e.low, e.high)
        centre = next(iter(line.proposed(_centres, f, x)), ZERO)
        paths = [centre + x, centre - x]
    else:
        paths = {(0, 1): [e.low + x], (-1, 0): [e.high - x]}.get(ways, [])
    if not paths or not all(calculus.is_smooth(at(path, x, ZERO), box) for path in paths):
        return None
    halves = [_from_zero(at(f, x, path), x, half, calculus) for path in paths]
    return None if None in halves else tree.Add(tuple(filter(None, halves)))


def _bessels(f: Node, x: Symbol, e: tree.Integral, box: Box, calculus: Calculus) -> Node | None:
    """Over a period, c·exp(k·cos(x − m))·cos(n(x − m)) has the mean c·Iₙ(k)."""
    line, length = box.narrowed(x, -INFINITY, INFINITY), e.high - e.low
    if not all(calculus.is_smooth(u, line) for u in (f, e.low, e.high)):
        return None
    if not box.same(length, tree.PI * 2) or not (found := line.proposed(_concentration, f, x)):
        return None
    k, m = found
    if x in k.free | m.free or not all(calculus.is_smooth(u, box) for u in found):
        return None
    c = at(f, x, m) / tree.call("exp", k)
    for n in range(MOST_HARMONICS):
        kind = tree.call("exp", k * tree.call("cos", x - m)) * tree.call("cos", (x - m) * n)
        if line.same(f, c * kind):
            return length * c * tree.call("besseli", tree.number(n), k)
    return None


def _concentration(f: Expr, x: sp.Symbol) -> list[Expr]:
    (exponent,) = (u.args[0] for u in f.atoms(sp.exp) if u.has(x))
    (wave,) = (u for u in exponent.atoms(sp.cos) if u.has(x))
    return [exponent.expand(deep=False).coeff(wave), *sp.solve(wave.args[0], x)]


def _from_zero(f: Node, x: Symbol, box: Box, calculus: Calculus) -> Node | None:
    if not calculus.is_smooth(f, box):
        return None
    for path, end in _paths(f, x, box, calculus):
        unit = box.narrowed(x, ZERO, end)
        if (speed := calculus.slope(path, x, unit)) is None:
            continue
        changed = tree.Integral(tree.Lambda((x,), at(f, x, path) * speed), ZERO, end)
        with suppress(UnsupportedError, ArithmeticError):
            setting = Setting(box.without(x).where)
            found = setting.field.formula(setting.value(changed).collected())
            setting.require_sound()
            if not setting.conditions() and x not in found.free:
                return found
    return None


def _paths(f: Node, x: Symbol, box: Box, calculus: Calculus) -> Iterator[tuple[Node, Node]]:
    numbers = box.proposed(_scales, f, x)
    for s, p in zip(numbers[::2], numbers[1::2], strict=True):
        is_fit = (x not in u.free and calculus.is_smooth(u, box) for u in (s, p))
        if all(is_fit) and calculus.sign(s, box) == calculus.sign(p, box) == 1:
            yield s * (x / (ONE - x)) ** (ONE / p), ONE
            yield s * x ** (ONE / p), INFINITY


def _centres(f: Expr, x: sp.Symbol) -> list[Expr]:
    """The vertices of the quadratics in it."""
    sums = (u.as_poly(x) for u in sorted(f.atoms(sp.Add), key=sp.default_sort_key))
    return [-p.nth(1) / (2 * p.nth(2)) for p in sums if p and p.degree() == 2]


def _scales(f: Expr, x: sp.Symbol) -> list[Expr]:
    """s and p in turn, for each part that is a multiple of 1 + (x/s)ᵖ, or is exp(−(x/s)ᵖ)."""
    pairs = [u.expand().as_independent(x, as_Add=True) for u in f.atoms(sp.Add) if u.has(x)]
    pairs += [(-1, u.args[0].expand().as_independent(x, as_Add=True)[1]) for u in f.atoms(sp.exp)]
    found = []
    for constant, moving in sorted(pairs, key=str):
        coefficient, power = moving.as_independent(x, as_Add=False)
        base, p = power.as_base_exp()
        if constant != 0 and base == x:
            found += [sp.powdenest((constant / coefficient) ** (1 / p)), p]
    return found
