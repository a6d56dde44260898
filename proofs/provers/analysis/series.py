"""Sums and series of rational terms, also with alternating signs, by partial fractions.

Over k ≥ 0, the sum of (k + a)^−s is ζ(s, a) for whole s ≥ 2. Simple poles c/(k + a) give −c·ψ(a),
if their coefficients add up to 0, without which the series diverges. An alternating series whose
terms go to 0 is summed in pairs. A finite sum is the difference of two such values.
SymPy proposes the fractions, and the field checks them.
"""

from __future__ import annotations

import sympy as sp
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.boxes import at, proposed
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import MINUS_ONE, ZERO, Node, Relation, Symbol, call, number
from beltrami.symbolic.points.domains import Integers, Where
from sympy import Expr

from beltrami.errors import UnsupportedError

K = Symbol("k", "integer", (), 7)
Fraction = tuple[Node, Node, int]
_RATIONAL = tree.Add | tree.Mul | tree.Pow


def summed(e: Node, where: Where) -> Node:
    """The formula with each such sum in closed form, unless it is under a derivative or so."""
    if isinstance(e, Relation | tree.Add | tree.Mul | tree.Pow | tree.Call):
        return e.map(lambda part: summed(part, where))
    if not (isinstance(e, tree.Sum) and isinstance(e.low, tree.Number) and e.low.denominator == 1):
        return e
    if any(getattr(x, "kind", "integer") == "integer" for x in e.function.free):
        return e
    term, wider = at(e.body, e.variable, K + e.low), {**where, K: Integers(0, tree.INFINITY)}
    if e.high is tree.INFINITY:
        return _total(term, wider) or e
    count = e.high - e.low + 1
    if _is_natural(count, where) and (fractions := _fractions(term, wider)):
        return _tail(fractions) - _tail([(c, a + count, s) for c, a, s in fractions])
    return e


def _is_natural(count: Node, where: Where) -> bool:
    tests = Relation(">=", count, ZERO), Relation("==", call("floor", count), count)
    return bool(count.free) and all(exact.holds(Setting(where), test, {}) for test in tests)


def _total(term: Node, where: Where) -> Node | None:
    if (fractions := _fractions(term, where)) is None:
        signed = _fractions(term * MINUS_ONE**K, where)
        if signed is None:
            return None
        # With k = 2j and k = 2j + 1, the fraction c/(k + a)ˢ is c·2⁻ˢ/(j + a/2)ˢ, and the next.
        fractions = [
            (c * number((-1) ** odd, 2**s), (a + odd) / 2, s)
            for c, a, s in signed
            for odd in (0, 1)
        ]
    residue = tree.Add((ZERO, *(c for c, _, s in fractions if s == 1)))
    return _tail(fractions) if _are_equal(residue, ZERO, where) else None


def _tail(fractions: list[Fraction]) -> Node:
    return tree.Add(
        tuple(
            -c * call("digamma", a) if s == 1 else c * call("zeta", number(s), a)
            for c, a, s in fractions
        )
    )


def _fractions(term: Node, where: Where) -> list[Fraction] | None:
    """(c, a, s) for each c/(k + a)ˢ."""
    # A function of k may cancel, and still leave a term undefined.
    if any(K in e.free and e.parts and not isinstance(e, _RATIONAL) for e in tree.nodes(term)):
        return None
    parts = proposed(_partial_fractions, term, K)
    found = []
    for c, a, s in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        is_whole = isinstance(s, tree.Number) and s.denominator == 1 and s.numerator > 0
        if not is_whole or K in (c.free | a.free):
            return None
        found.append((c, a, int(s.numerator)))  # type: ignore[attr-defined]
    total = tree.Add((ZERO, *(c * (K + a) ** -s for c, a, s in found)))
    is_equal = found and _are_equal(term, total, where, poles=found)
    return found if is_equal and all(_stays_finite(a, where) for _, a, _ in found) else None


def _stays_finite(a: Node, where: Where) -> bool:
    """Where a pole goes off to infinity, the sum may jump."""
    setting = Setting(where)
    setting.value(a)
    return not setting.conditions()


def _are_equal(f: Node, g: Node, where: Where, poles: list[Fraction] | None = None) -> bool:
    """A factor that cancels may leave one term undefined, so each divisor must be a pole."""
    setting = Setting(where)
    try:
        for _, a, _ in poles or ():
            setting.value((K + a) ** -1)
        known = setting.conditions()
        is_equal = exact.holds(setting, Relation("==", f, g), {})
    except (UnsupportedError, ArithmeticError):
        return False
    new = [u for u in setting.conditions() if u not in known]
    return is_equal and not any(x.is_integer for u in new for x in u.free_symbols)


def _partial_fractions(term: Expr, k: sp.Symbol) -> list[Expr]:
    found = []
    plain = sp.powsimp(sp.expand_power_exp(term)).xreplace({(-1) ** (2 * k): 1})
    for fraction in sp.Add.make_args(sp.apart(plain, k)):
        coefficient, power = sp.factor(fraction).as_independent(k, as_Add=False)
        base, exponent = power.as_base_exp()
        slope, constant = base.as_poly(k).all_coeffs()
        found += [coefficient * slope**exponent, constant / slope, -exponent]
    return found
