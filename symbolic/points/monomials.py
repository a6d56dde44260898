"""The orders of growth t^α·(log t)^β·exp(Σ γ·tᵃ·(log t)ᵇ), with bounds on them for t ≥ T."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import flint
from beltrami.symbolic.points.values import UnableError, Value, conjugate, is_real
from flint import acb, arb, fmpq

ZERO = fmpq(0)


class TooNearError(UnableError):
    """It may work farther out."""


class TooShortError(UnableError):
    """It may work with more terms."""


def seems_zero(x: Value) -> bool:
    """Whether a ball is what is left when equal numbers cancel."""
    return not isinstance(x, fmpq) and 0 in x and x.rad() < arb(2) ** (-flint.ctx.prec // 2)


def real_part(x: Value) -> Value:
    return x if isinstance(x, fmpq) else acb(x.real)


def _rounded(x: Value) -> tuple[Any, Any]:
    """Its real and imaginary part to 40 bits, as numbers that Python can sort and hash."""

    def part(y: arb) -> float | Fraction:
        mantissa, exponent = map(int, y.mid().man_exp())
        dropped = max(mantissa.bit_length() - 40, 0)
        mantissa, exponent = round(Fraction(mantissa, 1 << dropped)), exponent + dropped
        if abs(exponent) > 10**5:
            raise UnableError("an exponent is out of reach")
        return (
            math.ldexp(mantissa, exponent)
            if abs(exponent) < 900
            else mantissa * Fraction(2) ** exponent
        )

    return part(acb(x).real), part(acb(x).imag)


class Rate(NamedTuple):
    """γ·tᵃ·(log t)ᵇ, which outgrows log t."""

    a: fmpq
    b: fmpq
    gamma: Value

    def scale(self, t: arb) -> arb:
        return t ** arb(self.a) * t.log() ** arb(self.b)


@dataclass(frozen=True, eq=False)
class Monomial:
    """`rates` has the fastest first."""

    alpha: Value = ZERO
    beta: Value = ZERO
    rates: tuple[Rate, ...] = ()

    @cached_property
    def key(self) -> tuple[Any, ...]:
        """The same for monomials that may be equal."""
        rates = tuple((float(a), float(b), _rounded(gamma)) for a, b, gamma in self.rates)
        return _rounded(self.alpha), _rounded(self.beta), rates

    @cached_property
    def order(self) -> tuple[Any, ...]:
        """What sorts monomials by their modulus far out."""
        alpha, beta, rates = self.key
        signed = [(1 if c > 0 else -1, a, b, c) for a, b, (c, _) in rates if c]
        growth = [(sign, sign * a, sign * b, c) for sign, a, b, c in signed]
        return *growth, (0, alpha[0], beta[0], 0)

    @property
    def exponents(self) -> list[Value]:
        return [self.alpha, self.beta, *(rate.gamma for rate in self.rates)]

    @cached_property
    def is_real(self) -> bool:
        return all(map(is_real, self.exponents))

    def map(self, change: Any) -> Monomial:
        rates = (Rate(a, b, change(gamma)) for a, b, gamma in self.rates)
        kept = tuple(rate for rate in rates if not rate.gamma == 0)  # noqa: SIM201
        return Monomial(change(self.alpha), change(self.beta), kept)

    @cached_property
    def modulus(self) -> Monomial:
        return self if self.is_real else self.map(real_part)

    @cached_property
    def inverse(self) -> Monomial:
        return self.map(lambda x: -x)

    def conjugate(self) -> Monomial:
        return self.map(conjugate)

    def at(self, t: arb) -> acb:
        log = t.log()
        exponent = self.alpha * acb(log) + self.beta * acb(log.log())
        return (exponent + sum(rate.gamma * acb(rate.scale(t)) for rate in self.rates)).exp()

    def slope(self, t: arb) -> arb:
        """An upper bound on the derivative of log|m| by log t, from t on. Its rates must decay."""
        m, log = self.modulus, t.log()
        slope = acb(m.alpha).real + acb(m.beta).real.max(0) / log
        if not m.rates:
            return slope
        # The derivative of tᵃLᵇ by L = log t is (a + b/L)·tᵃLᵇ, or b·Lᵇ⁻¹ if a = 0.
        leads = [Rate(a, b, gamma) if a else Rate(a, b - 1, gamma * b) for a, b, gamma in m.rates]
        first, bracket = leads[0], arb(0)
        for lead in leads:
            # Each scale, over the first, falls from its value at t towards 0.
            if not lead.a - first.a + arb(max(lead.b - first.b, 0)) / log <= 0:
                raise TooNearError("a slower rate still leads")
            speed = lead.a + (arb(lead.b) / log).union(arb(0)) if lead.a else arb(1)
            share = arb(1) if lead is first else (lead.scale(t) / first.scale(t)).union(arb(0))
            bracket += acb(lead.gamma).real * speed * share
        if not (bracket < 0 and first.a + arb(min(first.b, 0)) / log >= 0):
            raise TooNearError("it does not fall yet")
        return slope + bracket.upper() * first.scale(t)

    def supremum(self, t: arb) -> arb:
        """Of the modulus from t on, if that does not grow."""
        m = self.modulus
        if m.order > ONE.order:
            raise UnableError("a remainder is not bounded")
        if m.slope(t) <= 0:
            return m.at(t).abs_upper()
        alpha, beta = acb(m.alpha).real, acb(m.beta).real
        if not m.rates and alpha < 0 and beta > 0:
            return ((beta / (-alpha * arb.const_e())) ** beta).upper()
        raise TooNearError("it does not fall yet")


ONE, T = Monomial(), Monomial(fmpq(1))
