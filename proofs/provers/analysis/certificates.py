"""Sums over 0 ≤ k ≤ n whose term depends on n, by a certificate of Wilf and Zeilberger.

Let F(n, k) be the term over the claimed value. If F(n + 1, k) − F(n, k) = G(n, k + 1) − G(n, k) for
k < n, then the sum for n + 1 less that for n telescopes to a few terms at the ends. These must add
up to 0, and the first sum to 1. SymPy proposes G. It may have poles outside 0 ≤ k ≤ n, so each of
these equations is checked to be smooth on all of its range, with the integers widened to reals.
"""

from __future__ import annotations

import sympy as sp
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.boxes import at, faces, proposed
from beltrami.proofs.provers.analysis.smooth import Calculus
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import ZERO, Node, Relation, Symbol, number
from beltrami.symbolic.points.domains import Integers, Where
from sympy import Expr

# The index, and its distance from the upper end.
K, M = (Symbol(name, "integer", (), 7) for name in "km")
NATURAL = Integers(0, tree.INFINITY)


def proves(setting: Setting, relation: Relation, calculus: Calculus) -> bool:
    return any(
        _proves(setting.where, e, other, calculus)
        for e, other in (relation.parts, relation.parts[::-1])
        if isinstance(e, tree.Sum) and e.low is ZERO and e.high in e.function.free
    )


def _proves(where: Where, e: tree.Sum, closed: Node, calculus: Calculus) -> bool:
    n, span = e.high, where.get(e.high)
    if not (isinstance(span, Integers) and span.low >= 0):
        return False
    term = tree.applied(e.function, K) / closed
    if not (ratios := proposed(_certificate, term, n, K)):
        return False

    def f(top: Node, k: Node) -> Node:
        return tree.substituted(term, {n: top, K: k})

    def g(top: Node, k: Node) -> Node:
        return tree.substituted(ratios[0] * term, {n: top, K: k})

    top, least = K + M + 1, number(span.low)
    inside = f(top + 1, K) - f(top, K) - g(top, K + 1) + g(top, K)
    at_the_ends = g(n, n) - g(n, ZERO) + f(n + 1, n) + f(n + 1, n + 1) - f(n, n)
    wider = {**where, K: NATURAL, M: NATURAL}
    first = Relation("==", at(e, n, least), at(closed, n, least))
    return all(_is_zero(u, wider, calculus) for u in (inside, at_the_ends)) and bool(
        exact.prove(Setting(where), first, {})
    )


def _is_zero(e: Node, where: Where, calculus: Calculus) -> bool:
    cases = ((tree.substituted(e, values), box) for values, box in faces(e, where))
    return all(calculus.is_smooth(u, box) and box.same(u, ZERO) for u, box in cases)


def _certificate(term: Expr, n: Expr, k: Expr) -> list[Expr]:
    """G/F, sought as a polynomial in k over the denominator of F(n + 1, k)/F(n, k)."""
    # With plain symbols, SymPy makes no case distinctions.
    plain = {x: sp.Dummy() for x in term.free_symbols}
    f, n, k = term.xreplace(plain).rewrite(sp.gamma), plain[n], plain[k]

    def ratio(x: Expr) -> Expr:
        return sp.factor(sp.powsimp(sp.expand_func(f.subs(x, x + 1)) / sp.expand_func(f)))

    below = sp.denom(growth := ratio(n))
    unknowns = sp.symbols(f"c:{sp.degree(below, k) + 3}", cls=sp.Dummy)
    guess = sum(c * k**j for j, c in enumerate(unknowns)) / below
    rest = sp.numer(sp.together(guess.subs(k, k + 1) * ratio(k) - guess - growth + 1))
    (solution,) = sp.linsolve(sp.Poly(rest, k).coeffs(), unknowns)
    found = guess.subs(zip(unknowns, solution, strict=True)).subs(dict.fromkeys(unknowns, 0))
    return [sp.factor(found).xreplace({dummy: x for x, dummy in plain.items()})]
