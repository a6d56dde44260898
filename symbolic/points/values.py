"""Numbers at a point: exact rationals for as long as possible, and otherwise balls."""

from __future__ import annotations

import math
from typing import Any

from beltrami.symbolic.functions.record import Function, whole
from flint import acb, arb, fmpq

from beltrami.errors import UnsupportedError

Value = Any  # fmpq | acb, which come with no types
# Its radius is infinite, which is what makes Arb subdivide an integral.
NAN = acb(0) / 0
# A rational with more bits than this goes on as a ball.
EXACT_BITS = 300_000


class NoValueError(UnsupportedError):
    """There is no value to compare, for one of the three reasons below."""


class UnableError(NoValueError):
    """It could not be evaluated, which says nothing of whether it has a value."""


class UndefinedError(NoValueError):
    """It is shown to have no value here."""


class DivergesError(UndefinedError):
    """An integral or a series is shown to diverge."""


def finite(value: Value, what: str) -> Value:
    if isinstance(value, acb) and not value.is_finite():
        raise UnableError(f"{what} has no finite enclosure")
    return value


def around(value: Value, radius: arb | float, *, real: bool = False) -> acb:
    """The value, widened by a radius."""
    width = arb(0, arb(radius).abs_upper())
    return value + (acb(width) if real else acb(width, width))


def is_real(value: Value) -> bool:
    return isinstance(value, fmpq) or bool(value.imag.is_zero())


def conjugate(value: Value) -> Value:
    return value if isinstance(value, fmpq) else value.conjugate()


def off_cut(distance: acb) -> bool:
    """Whether a ball is clear of the real numbers ≤ 0."""
    return bool(distance.real > 0 or 0 not in distance.imag)


def power(base: Value, exponent: Value) -> Value:
    """The principal power, with 0⁰ = 1."""
    n = whole(exponent)
    if type(base) is acb and n in (2, -1) and 0 not in base:  # which most powers are
        return base * base if n == 2 else 1 / base
    if base == 0 and n != 0:
        if acb(exponent).real > 0:
            return fmpq(0)
        if acb(exponent).real <= 0:
            raise UndefinedError("it divides by zero")
    if isinstance(base, fmpq) and isinstance(exponent, fmpq):
        root = base if n is not None else _root(base, int(exponent.q))
        if root is not None and (root.height_bits() - 1) * abs(exponent.p) <= EXACT_BITS:
            return root ** int(exponent.p % 2 if abs(root) == 1 else exponent.p)
    z = acb(base)
    if n is not None and 0 <= n < 9:  # a power of a ball around 0 is only finite as a product
        return math.prod([z] * n, start=acb(1))
    if exponent == fmpq(1, 2):
        return z.sqrt()
    if 0 in z and (s := acb(exponent)).real > 0:
        size = max((z.abs_upper() ** s.real).upper(), arb(0))
        return around(acb(0), size * (arb.pi() * s.imag.abs_upper()).exp())
    return finite(z ** acb(exponent), "a power")


def _root(x: fmpq, degree: int) -> fmpq | None:
    if x <= 0 or degree > 64:
        return None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None


def function_value(function: Function, arguments: list[Value]) -> Value:
    if function.undefined(*arguments):
        shown = ", ".join(show(acb(x), 6) for x in arguments)
        raise UndefinedError(f"{function.name}({shown}) is undefined")
    is_exact = all(isinstance(x, fmpq) for x in arguments)
    if is_exact and (value := function.rational(*arguments)) is not None:
        return value
    # Arb may abort the process on an argument that is not finite.
    balls = [finite(acb(x), "an argument") for x in arguments]
    for name, most in function.reach.items():
        if balls[function.arguments.index(name)].abs_upper() > most:
            raise UnableError(f"{function.name} is not evaluated for {name} beyond {most:g}")
    if function.real_only and any(0 not in x.imag for x in balls):
        raise UndefinedError(f"{function.name} needs real numbers")
    return finite(function.ball(*balls), function.name)


def truth(sign: str, left: Value, right: Value) -> bool | None:
    """Whether two values show that a relation holds, or that it fails. None if neither."""
    gap = acb(left - right)
    if not gap.is_finite():
        return None
    if sign in ("==", "!="):
        equal = True if gap.is_zero() else None if 0 in gap else False
        return equal if equal is None or sign == "==" else not equal
    if 0 not in gap.imag:
        return False
    excess = gap.real if ">" in sign else -gap.real
    if excess.is_zero():
        return "=" in sign
    return True if excess > 0 else False if excess < 0 else None


def show(ball: acb, digits: int = 12) -> str:
    """A ball's midpoint, to as many of `digits` as are certain.

    >>> show(acb(fmpq(1, 3), 2), 5), show(acb(0, -0.5))
    ('0.33333 + 2i', '-0.5i')
    """

    def part(x: arb) -> str:
        if 0 in x:
            return "0"
        mantissa, _, exponent = x.str(digits, radius=False, more=False).partition("e")
        if mantissa.lstrip("-") == "0":  # not even its first digit is certain
            return f"about {x.mid().str(2, radius=False)}"
        trimmed = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
        return str(trimmed + (f"e{exponent}" if exponent else ""))

    x, y = part(ball.real), part(ball.imag)
    if "0" in (x, y):
        return x if y == "0" else f"{y}i"
    return f"{x} + {y}i".replace("+ -", "- ")
