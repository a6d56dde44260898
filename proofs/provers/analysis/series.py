"""Sums and series of powers c/(k + a)ˢ, also with alternating signs, as Hurwitz's zeta function.

Over k ≥ 0, the sum of (k + a)^−s is ζ(s, a) for Re s > 1. Simple poles c/(k + a) give −c·ψ(a), if
their coefficients add up to 0, without which the series diverges. An alternating series whose terms
go to 0 is summed in pairs. A finite sum is the difference of two such values.
SymPy proposes the partial fractions of a rational term, and the field checks them.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp
from beltrami.proofs.provers import exact
from beltrami.proofs.provers.analysis.boxes import at, proposed
from beltrami.proofs.provers.analysis.integers import require_regular
from beltrami.proofs.provers.analysis.smooth import whole_exponent
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.terms import REFUSAL, Terms, require
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import MINUS_ONE, ONE, ZERO, Node, Relation, call, number
from sympy import Expr

from beltrami.errors import UnsupportedError

# (c, a, s) for c/(k + a)ˢ.
Power = tuple[Node, Node, Node]
_RATIONAL = tree.Add | tree.Mul | tree.Pow


class Powers:
    """For terms in an index k that runs over the integers from 0."""

    def __init__(self, setting: Setting, k: Node) -> None:
        self.setting, self.k = setting, k

    def finite(self, term: Node, count: Node) -> Node:
        powers = self._powers(term)
        return _tail(powers) - _tail([(c, a + count, s) for c, a, s in powers])

    def infinite(self, term: Node) -> Node:
        powers = self._powers(term)
        residue = tree.Add((ZERO, *(c for c, _, s in powers if s is ONE)))
        require(self._holds(Relation("==", residue, ZERO)))
        require(all(s is ONE or self._holds(Relation(">", call("re", s), ONE)) for *_, s in powers))
        return _tail(powers)

    def alternating(self, term: Node) -> Node:
        """With k = 2j and k = 2j + 1, the term c/(k + a)ˢ is c·2⁻ˢ/(j + a/2)ˢ, and the next."""
        powers = self._powers(term * MINUS_ONE**self.k)
        require(all(self._holds(Relation(">", call("re", s), ZERO)) for *_, s in powers))
        even = [(c / number(2) ** s, a / 2, s) for c, a, s in powers]
        return _tail(even) - _tail([(c, a + number(1, 2), s) for c, a, s in even])

    def _holds(self, relation: Relation) -> bool:
        return exact.holds(self.setting.narrowed({}), relation, {})

    def _powers(self, term: Node) -> list[Power]:
        # A function of k may cancel, and still leave a term undefined.
        moving = (e for e in tree.nodes(term) if self.k in e.free and e.parts)
        require(all(isinstance(e, _RATIONAL) for e in moving))
        for powers in self._proposals(term):
            with suppress(UnsupportedError):
                self._check(term, powers)
                return powers
        raise UnsupportedError(REFUSAL)

    def _check(self, term: Node, powers: list[Power]) -> None:
        require(powers and not any(self.k in u.free for power in powers for u in power))
        setting = self.setting.narrowed({})
        for _, a, _ in powers:
            setting.value(a)
        # Where a pole goes off to infinity, the sum may jump.
        require(set(setting.conditions()) <= set(self.setting.narrowed({}).conditions()))
        total = tree.Add(tuple(c * (self.k + a) ** -s for c, a, s in powers))
        require(exact.holds(setting, Relation("==", term, total), {}))
        require_regular(setting)

    def _proposals(self, term: Node) -> Iterator[list[Power]]:
        powers = (e for e in tree.nodes(term) if isinstance(e, tree.Pow) and self.k in e.base.free)
        if not (roots := [e for e in powers if whole_exponent(e) is None]):
            parts = proposed(_partial_fractions, term, self.k)
            yield list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
            return
        base, exponent = roots[0].parts
        setting, start = self.setting.narrowed({}), at(base, self.k, ZERO)
        terms = Terms(setting.interpret, setting.value(self.k))
        with suppress(UnsupportedError, ArithmeticError):
            a = setting.field.formula(
                setting.value(start / (at(base, self.k, ONE) - start)).collected()
            )
            for s in (exponent, -exponent):
                if terms.is_fixed(c := setting.value(term * (self.k + a) ** s).rooted()):
                    yield [(setting.field.formula(c), a, s)]


def _tail(powers: list[Power]) -> Node:
    terms = (-c * call("digamma", a) if s is ONE else c * call("zeta", s, a) for c, a, s in powers)
    return tree.Add(tuple(terms))


def _partial_fractions(term: Expr, k: sp.Symbol) -> list[Expr]:
    found = []
    plain = sp.powsimp(sp.expand_power_exp(term)).xreplace({(-1) ** (2 * k): 1})
    fractions = sp.Add.make_args(sp.apart(plain, k))
    if any(sp.degree(sp.denom(sp.factor(f)).as_base_exp()[0], k) > 1 for f in fractions):
        fractions = sp.Add.make_args(sp.apart(plain, k, full=True).doit())
    for fraction in fractions:
        coefficient, power = sp.factor(fraction).as_independent(k, as_Add=False)
        base, exponent = power.as_base_exp()
        slope, constant = base.as_poly(k).all_coeffs()
        found += [coefficient * slope**exponent, constant / slope, -exponent]
    return found
