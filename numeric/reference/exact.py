"""Reading arguments as exact rational numbers, so that domains are decided without rounding."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Number, Rational
from typing import Any

from flint import acb, arb, fmpq, fmpq_mat
from mpmath.libmp import finf, fnan, fninf

from beltrami import errors

MAX_BITS = 10**5


@dataclass(frozen=True)
class Gaussian:
    """A complex number whose parts are exact, such as `Gaussian(Fraction(1, 10), 2)`."""

    real: Any
    imag: Any = 0

    def __add__(self, other: Gaussian) -> Gaussian:
        return Gaussian(self.real + other.real, self.imag + other.imag)

    def __sub__(self, other: Gaussian) -> Gaussian:
        return Gaussian(self.real - other.real, self.imag - other.imag)

    def __mul__(self, other: Gaussian) -> Gaussian:
        a, b, c, d = self.real, self.imag, other.real, other.imag
        return Gaussian(a * c - b * d, a * d + b * c)

    def __str__(self) -> str:
        x, y = (format(Decimal(int(q.numerator)) / int(q.denominator), ".17g") for q in self.parts)
        return f"{x}{'' if y.startswith('-') else '+'}{y}j" if self.imag else x

    @property
    def parts(self) -> tuple[Any, Any]:
        return self.real, self.imag

    def conjugate(self) -> Gaussian:
        return Gaussian(self.real, -self.imag)

    def abs2(self) -> fmpq:
        return fmpq(self.real**2 + self.imag**2)

    def ball(self) -> acb:
        return acb(arb(self.real), arb(self.imag))


ZERO, ONE = Gaussian(0), Gaussian(1)


def _rational(x: Any) -> fmpq:
    if isinstance(x, Rational | fmpq):
        return fmpq(int(x.numerator), int(x.denominator))
    if hasattr(x, "_mpf_"):
        sign, mantissa, exponent, _ = x._mpf_
        if x._mpf_ in (finf, fninf, fnan) or abs(exponent) > MAX_BITS:
            raise OverflowError
        return fmpq((-1) ** sign * int(mantissa)) * fmpq(2) ** int(exponent)
    if isinstance(x, Decimal) and abs(x.adjusted()) > MAX_BITS // 4:
        raise OverflowError
    return fmpq(*x.as_integer_ratio())


def number(name: str, value: Any, index: Sequence[int] = ()) -> Gaussian:
    value = _plain(value)
    if isinstance(value, bool) or not isinstance(value, Number | Gaussian):
        raise errors.refusal(name, "must be one number", index, repr(value))
    try:
        parts: Any = value
        if isinstance(value, Rational | Decimal) or not hasattr(value, "imag"):
            return Gaussian(_rational(value), fmpq(0))
        return Gaussian(_rational(parts.real), _rational(parts.imag))
    except (ValueError, OverflowError):
        raise errors.refusal(name, errors.FINITE, index, value) from None


def real(name: str, value: Any, index: Sequence[int] = ()) -> fmpq:
    z = number(name, value, index)
    if z.imag:
        raise errors.refusal(name, errors.REAL, index, z)
    return z.real


def _plain(value: Any) -> Any:
    """Arrays and matrices as nested lists."""
    return value.tolist() if hasattr(value, "tolist") else value


def _entries(value: Any) -> Sequence[Any]:
    value = _plain(value)
    return value if isinstance(value, list | tuple | range) else [value]


def vector(name: str, value: Any) -> list[Gaussian]:
    return [number(name, entry, [k]) for k, entry in enumerate(_entries(value))]


def in_disc(name: str, value: Any) -> list[Gaussian]:
    errors.require_order(name, len(_entries(value)))
    roots = vector(name, value)
    for k, root in enumerate(roots):
        if root.abs2() >= 1:
            raise errors.refusal(name, errors.IN_DISC, [k], root)
    return roots


def spectral(name: str, value: Any) -> list[Gaussian]:
    errors.require_order(name, len(_entries(value)), least=1)
    return vector(name, value)


def symmetric(name: str, value: Any) -> fmpq_mat:
    """The symmetric part of a matrix that is symmetric but for rounding."""
    rows = [_entries(row) for row in _entries(value)]
    m = len(rows)
    errors.require_order(name, m, least=1)
    if any(len(row) != m for row in rows):
        raise errors.refusal(name, "must be one square matrix")
    y = fmpq_mat([[real(name, x, [i, j]) for j, x in enumerate(r)] for i, r in enumerate(rows)])
    tolerance = _rational(errors.ASYMMETRY) ** 2
    for i in range(m):
        for j in range(i + 1, m):
            if (y[i, j] - y[j, i]) ** 2 > tolerance * abs(y[i, i] * y[j, j]):
                raise errors.refusal(name, errors.SYMMETRIC, [i, j], Gaussian(y[i, j]))
    return (y + y.transpose()) / 2


def definite(name: str, value: Any) -> tuple[fmpq_mat, list[fmpq]]:
    """The symmetric part of a positive definite matrix, and its leading minors."""
    y = symmetric(name, value)
    table, m = y.tolist(), y.nrows()
    minors = [fmpq_mat([row[:j] for row in table[:j]]).det() for j in range(1, m + 1)]
    if min(minors) <= 0:
        raise errors.refusal(name, errors.DEFINITE)
    return y, minors
