"""Raising the working precision until a ball has the digits asked for."""

import math
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

import mpmath
from flint import acb, arb
from mpmath.libmp import from_man_exp

from beltrami.errors import BeltramiError, refusal
from beltrami.runtime.precision import working_precision

DIGITS = 30
MAX_DIGITS = 1000
MAX_PRECISION = 1 << 17
GUARD_BITS = 24


def certify(formula: Callable[[], Any], digits: int) -> Any:
    """The value of a formula in balls, as an mpmath number that is right to `digits`.

    Two precisions can agree on a wrong value, but a ball cannot miss the right one:

    >>> tiny = arb(2) ** -133
    >>> mpmath.nstr(certify(lambda: (1 - tiny.cos()) / tiny**2, 30), 30)
    '0.5'
    """
    return certify_all(lambda: [formula()], digits)[0]


def certify_all(formula: Callable[[], Sequence[Any]], digits: int) -> list[Any]:
    if not isinstance(digits, Integral) or not 1 <= digits <= MAX_DIGITS:
        raise refusal("digits", f"must be an integer from 1 to {MAX_DIGITS}", (), digits)
    bits = math.ceil(digits * math.log2(10)) + GUARD_BITS
    precision = bits + 32
    while precision <= MAX_PRECISION:
        with working_precision(precision):
            values = [_settled(ball, bits) for ball in formula()]
        if all(value is not None for value in values):
            return values
        precision *= 2
    raise BeltramiError(
        f"{digits} digits cannot be certified with {MAX_PRECISION} bits of working precision: "
        "the value may be exactly zero, or too ill-conditioned"
    )


def _settled(ball: Any, bits: int) -> Any:
    if not isinstance(ball, acb):
        return mpmath.mp.make_mpf(_midpoint(ball)) if _narrow(ball, bits) else None
    # No precision shows that a part is zero by symmetry. Far below the other, it counts as zero.
    negligible = ball.abs_lower() * arb(2) ** (-2 * bits)
    parts = [arb(0) if 0 in x and x.rad() < negligible else x for x in (ball.real, ball.imag)]
    if all(_narrow(part, bits) for part in parts):
        return mpmath.mp.make_mpc((_midpoint(parts[0]), _midpoint(parts[1])))
    return None


def _narrow(ball: arb, bits: int) -> bool:
    return bool(ball.is_finite() and ball.rel_accuracy_bits() >= bits)


def _midpoint(ball: arb) -> Any:
    mantissa, exponent = ball.mid().man_exp()
    return from_man_exp(int(mantissa), int(exponent))
