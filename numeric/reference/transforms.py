"""The transforms that are single integrals, by mpmath's quadrature.

A user's function cannot be bounded, so these values rest on an error estimate, and not on balls.
The function gets a number of a context of its own: `x.context.exp(x)` has the working precision.
"""

from collections.abc import Callable
from typing import Any

import mpmath
from beltrami.numeric.reference.certify import DIGITS
from beltrami.numeric.reference.spd import conical_p

from beltrami.errors import BeltramiError, refusal


def _integral(integrand: Callable[[Any], Any], digits: int) -> Any:
    """Over the positive numbers, and refused unless the estimated error is small enough."""
    if digits not in range(1, 101):
        raise refusal("digits", "must be an integer from 1 to 100", (), digits)
    context = mpmath.MPContext()
    context.dps = digits + 5
    # The estimate is absolute, so the integrand is first brought to a size near 1.
    pieces = [0, 1, 4, 16, context.inf]
    size = abs(context.quad(integrand, pieces, maxdegree=2)) or 1
    value, error = context.quad(lambda x: integrand(x) / size, pieces, error=True)
    if not error <= abs(value) / 10**digits:
        raise BeltramiError(f"the quadrature does not reach {digits} digits")
    return value * size


def _kernel(t: Any, x: Any, like: Any) -> Any:
    return like.context.convert(conical_p(t, x, digits=like.context.dps))


def mehler_fock_transform(f: Callable[[Any], Any], t: Any, *, digits: int = DIGITS) -> Any:
    """F(t) = ∫ f(x) P_{−½+it}(x) dx over x > 1.

    >>> mpmath.nstr(mehler_fock_transform(lambda x: (1 + x) ** -2, 0, digits=8), 8)  # π/8
    '0.39269908'
    """
    return _integral(lambda x: f(1 + x) * _kernel(t, 1 + x, x), digits)


def inverse_mehler_fock_transform(
    transform: Callable[[Any], Any], x: Any, *, digits: int = DIGITS
) -> Any:
    """f(x) = ∫ F(t) P_{−½+it}(x) t tanh πt dt over t > 0, for x ≥ 1.

    >>> sech = lambda t: t.context.pi * t.context.sech(t.context.pi * t)
    >>> mpmath.nstr(inverse_mehler_fock_transform(sech, 3, digits=8), 8)
    '0.25'
    """

    def integrand(t: Any) -> Any:
        weight = transform(t) * t * t.context.tanh(t.context.pi * t)
        # |P| ≤ 1, and it is slow to compute at a large t.
        negligible = t > 100 and abs(weight) * t < abs(transform(t**0)) * t.context.eps**2
        return 0 if negligible else weight * _kernel(t, x, t)

    return _integral(integrand, digits)
