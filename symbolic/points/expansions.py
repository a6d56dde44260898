"""Asymptotic expansions with a rigorous remainder: interval arithmetic at infinity.

A function of t ≥ T is a sum of terms c·m(t), with m a `Monomial`. In a steady term, c is one
number in a ball. In the last term it may instead move about in its ball, which is the remainder.
So an expansion shows whether an integral or series converges, and encloses its tail.

A ball cannot show that two numbers cancel. Where that matters and they agree to half the working
precision, they are taken to, and the result is noted as an estimate.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from beltrami.symbolic.functions.record import whole
from beltrami.symbolic.points import values
from beltrami.symbolic.points.monomials import (
    ONE,
    ZERO,
    Monomial,
    Rate,
    TooNearError,
    TooShortError,
    seems_zero,
)
from beltrami.symbolic.points.values import UnableError, Value, around, is_real, off_cut
from flint import acb, arb, fmpq


class Term(NamedTuple):
    c: Value
    m: Monomial
    steady: bool = True


@dataclass(frozen=True)
class Range:
    """t ≥ start, for real or `whole` t, with so many terms. `estimates` collects the doubts."""

    start: arb
    length: int
    whole: bool
    estimates: set[str]
    # Products of expansions meet the same few monomials again and again.
    _products: dict[tuple[Monomial, Monomial], Monomial] = field(default_factory=dict)
    _exact: dict[Any, Monomial] = field(default_factory=dict)
    _ratios: dict[tuple[Monomial, Monomial], arb | None] = field(default_factory=dict)

    def cancelled(self, x: Value) -> Value:
        """A number, with each part that seems to be 0 made so."""
        if isinstance(x, fmpq) or x.is_exact():
            return x
        parts = [x.real, x.imag]
        kept = [arb(0) if seems_zero(part) else part for part in parts]
        if any(seems_zero(part) and not part.is_zero() for part in parts):
            self.estimates.add("cancellation")
        return acb(*kept)

    def times(self, m: Monomial, n: Monomial) -> Monomial:
        if m is ONE or n is ONE:
            return n if m is ONE else m
        if (m, n) not in self._products:
            rates = self.rates([*m.rates, *n.rates]) if m.rates and n.rates else m.rates or n.rates
            product = Monomial(self._plus(m.alpha, n.alpha), self._plus(m.beta, n.beta), rates)
            if isinstance(product.alpha, fmpq) and isinstance(product.beta, fmpq):
                product = self._exact.setdefault((product.alpha, product.beta, id(rates)), product)
            self._products[m, n] = product
        return self._products[m, n]

    def _plus(self, x: Value, y: Value) -> Value:
        return x if y is ZERO else y if x is ZERO else self.cancelled(x + y)

    def ratio(self, m: Monomial, n: Monomial) -> Monomial:
        """m/n, in which an exponent that both got from one source cancels exactly."""
        alpha = ZERO if m.alpha is n.alpha else self._plus(m.alpha, -n.alpha)
        beta = ZERO if m.beta is n.beta else self._plus(m.beta, -n.beta)
        rates = () if m.rates is n.rates else self.rates([*m.rates, *n.inverse.rates])
        return Monomial(alpha, beta, rates)

    def rates(self, parts: Iterable[Rate]) -> tuple[Rate, ...]:
        sums: dict[tuple[fmpq, fmpq], Value] = {}
        for a, b, gamma in parts:
            sums[a, b] = sums[a, b] + gamma if (a, b) in sums else gamma
        rates = []
        for (a, b), gamma in sorted(sums.items(), key=lambda item: item[0], reverse=True):
            if self.whole and (a, b) == (1, 0) and not is_real(gamma):
                gamma = _modulo_turns(gamma)
            if not (gamma := self.cancelled(gamma)) == 0:  # noqa: SIM201
                if any(
                    0 in part and not part.is_zero() for part in (acb(gamma).real, acb(gamma).imag)
                ):
                    raise UnableError("the sign of a rate is not known")
                rates.append(Rate(a, b, gamma))
        return tuple(rates)

    def constant(self, c: Value) -> Expansion:
        return self.sum([Term(c, ONE)])

    def sum(self, terms: Iterable[Term]) -> Expansion:
        """Like terms added, the largest first, and all after `length` of them in the remainder."""
        merged: dict[Any, Term] = {}
        for term in terms:
            if (like := merged.get(key := (term.m.key, term.steady))) is not None:
                if term.m is not like.m:
                    self._require_same(term.m, like.m)
                term = Term(term.c + like.c, like.m, term.steady)
            merged[key] = term
        ranked = [term for term in merged.values() if not term.c == 0]  # noqa: SIM201
        ranked.sort(key=lambda term: (term.m.order, not term.steady), reverse=True)
        count = next((k for k, term in enumerate(ranked) if not term.steady), len(ranked))
        kept, rest = ranked[: min(count, self.length)], ranked[min(count, self.length) :]
        return Expansion(self, (*kept, self.enclosed(rest)) if rest else tuple(kept))

    def _require_same(self, m: Monomial, n: Monomial) -> None:
        for x, y in zip(m.exponents, n.exponents, strict=True):
            if x is not y and not self.cancelled(x - y) == 0:
                raise UnableError("two exponents are too close to tell apart")

    def enclosed(self, terms: Sequence[Term]) -> Term:
        """All of them as one unsteady term, of the order of the first."""
        size, total = terms[0].m.modulus, acb(0)
        for c, m, _ in terms:
            if (m, size) not in self._ratios:
                ratio = ONE if m is size else self.ratio(m, size)
                self._ratios[m, size] = None if ratio.key == ONE.key else ratio.supremum(self.start)
            if (most := self._ratios[m, size]) is None:
                total += c
            else:
                total = around(total, acb(c).abs_upper() * most, real=is_real(c) and m.is_real)
        if not total.is_finite():
            raise TooNearError("a remainder is not finite")
        return Term(total, size, False)


@dataclass(frozen=True)
class Expansion:
    range: Range
    terms: tuple[Term, ...]

    def __add__(self, other: Expansion) -> Expansion:
        return self.range.sum([*self.terms, *other.terms])

    def __mul__(self, other: Expansion) -> Expansion:
        times = self.range.times
        pairs = ((s, t) for s in self.terms for t in other.terms)
        return self.range.sum(
            Term(s.c * t.c, times(s.m, t.m), s.steady and t.steady) for s, t in pairs
        )

    def scaled(self, c: Value, m: Monomial = ONE, steady: bool = True) -> Expansion:
        return self * Expansion(self.range, (Term(c, m, steady),))

    @property
    def is_real(self) -> bool:
        return all(is_real(c) and m.is_real for c, m, _ in self.terms)

    def conjugate(self) -> Expansion:
        def mirrored(m: Monomial) -> Monomial:
            if m.is_real:
                return m
            bar = m.conjugate()
            return Monomial(bar.alpha, bar.beta, self.range.rates(bar.rates))

        return self.range.sum(Term(values.conjugate(c), mirrored(m), s) for c, m, s in self.terms)

    def significant(self) -> tuple[Term, ...]:
        """The terms from the first that has not cancelled."""
        terms = self.terms
        while terms and terms[0].steady and seems_zero(terms[0].c):
            self.range.estimates.add("cancellation")
            terms = terms[1:]
        return terms

    def enclosure(self) -> acb:
        """A ball that holds all its values."""
        zero = Term(acb(0), ONE)
        return acb(self.range.enclosed([zero, *self.significant()]).c)

    def bound(self) -> Expansion:
        """Any function whose modulus is at most that of this one."""
        if not self.terms:
            return self
        c, m, _ = self.range.enclosed(self.terms)
        return Expansion(self.range, (Term(around(acb(0), c.abs_upper()), m, False),))

    def factored(self) -> tuple[Term, Expansion]:
        """The function as lead·(1 + ε), where ε tends to 0."""
        if not (terms := self.significant()):
            raise UnableError("it vanishes all the way out")
        lead, rest = terms[0], terms[1:]
        if not lead.steady or 0 in acb(lead.c) or (rest and rest[0].m.order == lead.m.order):
            return self.range.enclosed(terms), self.range.sum([])
        small = (Term(c / lead.c, self.range.ratio(m, lead.m), steady) for c, m, steady in rest)
        return lead, self.range.sum(small)

    def composed(self, coefficients: Sequence[Value], most: arb, radius: arb) -> Expansion:
        """Σ aⱼεʲ for this ε, given the first aⱼ of a function at most `most` on a disc."""
        if not self.terms:
            return self.range.constant(coefficients[0])
        if not self.enclosure().abs_upper() < radius / 2:
            raise TooNearError("an argument is not yet near its limit")
        # By Cauchy's estimate, the rest of the series is εⁿ times at most this.
        real = self.is_real and all(map(is_real, coefficients))
        rest = around(acb(0), 2 * most / radius ** len(coefficients), real=real)
        total = Expansion(self.range, (Term(rest, ONE, False),))
        for a in reversed(coefficients):
            total = self.range.sum([Term(a, ONE), *(total * self).terms])
        return total

    def _on_one_sheet(self, lead: Term, small: Expansion) -> None:
        """Require that log(c·m·(1 + ε)) is the sum of the three logarithms."""
        if not lead.m.is_real:
            raise UnableError("the argument of a logarithm or power winds round 0")
        if not lead.steady or (is_real(lead.c) and small.is_real):
            return
        if not off_cut(acb(lead.c)):
            raise UnableError("the argument of a logarithm or power tends to its cut")
        if not off_cut(lead.c * (1 + small.enclosure())):
            raise TooNearError("an argument is not yet clear of a cut")

    def power(self, s: Value) -> Expansion:
        n = whole(s)
        if n is not None and 0 <= n <= 4:
            return math.prod([self] * n, start=self.range.constant(fmpq(1)))
        if not self.terms and acb(s).real > 0:
            return self
        lead, small = self.factored()
        if n is None:
            self._on_one_sheet(lead, small)
        if 0 in acb(lead.c) and not acb(s).real > 0:
            raise TooShortError("a denominator is not shown to keep away from 0")
        binomials = [fmpq(1)]
        for j in range(1, self.range.length):
            binomials.append(binomials[-1] * (s - j + 1) / j)
        # On |ε| ≤ r, |log(1 + ε)| ≤ 2r.
        radius = 1 / (2 + acb(s).abs_upper())
        series = small.composed(binomials, arb(2).exp(), radius)
        m = lead.m.map(lambda x: x if x is ZERO else x * s)
        m = Monomial(m.alpha, m.beta, self.range.rates(m.rates))
        return series.scaled(values.power(lead.c, s), m, lead.steady)

    def modulus(self) -> Expansion:
        if not self.significant():
            return self.range.sum([])
        lead, small = self.factored()
        one = self.range.constant(fmpq(1))
        if not small.is_real:
            size = ((one + small) * (one + small.conjugate())).power(fmpq(1, 2))
        elif small.enclosure().real > -1:
            size = one + small
        else:
            raise TooNearError("a sign has not settled")
        c = abs(lead.c) if isinstance(lead.c, fmpq) else acb(abs(lead.c))
        return size.scaled(c, lead.m.modulus, lead.steady)

    def log(self) -> Expansion:
        lead, small = self.factored()
        self._on_one_sheet(lead, small)
        if 0 in acb(lead.c):
            raise TooShortError("the argument of a logarithm is not shown to keep away from 0")
        if not lead.m.beta == 0:
            raise UnableError("log log t is not among the orders of growth")
        terms = [Term(gamma, Monomial(a, b)) for a, b, gamma in lead.m.rates]
        terms += [Term(lead.m.alpha, Monomial(ZERO, fmpq(1)))]
        terms += [Term(acb(lead.c).log(), ONE, lead.steady)]
        coefficients = [ZERO, *(fmpq((-1) ** (j + 1), j) for j in range(1, self.range.length + 1))]
        return self.range.sum(terms) + small.composed(coefficients, arb(1), arb(0.5))

    def split(self) -> tuple[list[Term], Term, Expansion]:
        """The terms that grow, those that stay bounded as one term, and those that tend to 0."""
        terms = (
            self.significant()
            if self.terms[:1] and self.terms[0].m.order > ONE.order
            else self.terms
        )
        growing = [term for term in terms if term.m.order > ONE.order]
        level = [term for term in terms if term.m.order == ONE.order]
        small = Expansion(self.range, tuple(term for term in terms if term.m.order < ONE.order))
        if len(level) > 1 or (level and level[0].m.key != ONE.key):
            return growing, self.range.enclosed(level), small
        return growing, level[0] if level else Term(ZERO, ONE), small

    def exp(self) -> Expansion:
        growing, level, small = self.split()
        alpha, rates = ZERO, []
        for c, m, steady in growing:
            a, b = _rational(m.alpha), _rational(m.beta)
            if m.rates or not steady or a is None or b is None or (a == 0 and b < 1):
                return self._exp_of_steep()
            if (a, b) == (0, 1):
                alpha = c
            else:
                rates.append(Rate(a, b, c))
        coefficients = [fmpq(1, math.factorial(j)) for j in range(self.range.length)]
        series = small.composed(coefficients, arb(4).exp(), arb(4))
        c = fmpq(1) if level.c == 0 else acb(level.c).exp()
        return series.scaled(c, Monomial(alpha, ZERO, self.range.rates(rates)), level.steady)

    def _exp_of_steep(self) -> Expansion:
        """A bound exp(−κtᵃ), for an exponent such as −eᵗ whose real part falls that fast."""
        t, terms = self.range.start, self.significant()
        c, m, _ = self.range.enclosed(terms)
        if not c.real < 0:
            is_coming = terms[0].m.is_real and acb(terms[0].c).real < 0
            raise (TooNearError if is_coming else TooShortError)("an exponent has no expansion")
        steepness = -m.inverse.slope(t)
        for a in (fmpq(1), fmpq(1, 4), fmpq(1, 64)):
            if steepness >= a:
                rate = Rate(a, ZERO, acb((c.real * m.at(t).real / t ** arb(a)).upper()))
                return Expansion(
                    self.range, (Term(around(acb(0), 1), Monomial(rates=(rate,)), False),)
                )
        raise UnableError("an exponent has no expansion")


def _modulo_turns(gamma: acb) -> acb:
    """At whole t, a frequency counts only modulo 2π."""
    turns = (gamma.imag / (2 * arb.pi()) + 0.4999999).mid().floor()
    return gamma - acb(0, 2 * turns * arb.pi()) if not turns.is_zero() else gamma


def _rational(x: Value) -> fmpq | None:
    if isinstance(x, fmpq):
        return x
    if not (x.is_exact() and x.imag.is_zero()):
        return None
    mantissa, exponent = x.real.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)
