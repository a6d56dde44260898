"""Roots, coefficients and reflection coefficients, in exact arithmetic. Each gives a list."""

from typing import Any

from beltrami.numeric.reference import exact
from beltrami.numeric.reference.certify import DIGITS, certify_all
from beltrami.numeric.reference.exact import ONE, ZERO, Gaussian
from flint import acb, acb_poly, arb, ctx, fmpq

from beltrami import errors


def expanded(xi: list[Gaussian]) -> list[Gaussian]:
    """a₀ = 1, a₁, …, a_p in ∏ (1 − ξᵢL) = Σ aₖLᵏ."""
    a = [ONE]
    for root in xi:
        a = [this - root * last for this, last in zip([*a, ZERO], [ZERO, *a], strict=True)]
    return a


def _rounded(values: list[Gaussian], digits: int) -> list[Any]:
    return certify_all(lambda: [z.ball() for z in values], digits)


def coefficients_from_roots(roots: Any, *, digits: int = DIGITS) -> list[Any]:
    """a₁ … a_p in ∏ (1 − ξᵢL) = 1 + Σ aₖLᵏ.

    >>> print(*coefficients_from_roots([0.5, -0.25]))
    (-0.25 + 0.0j) (-0.125 + 0.0j)
    """
    return _rounded(expanded(exact.in_disc("roots", roots))[1:], digits)


def _stepped(a: list[Gaussian], alpha: Gaussian) -> list[Gaussian]:
    return [x + alpha * y.conjugate() for x, y in zip(a, a[::-1], strict=True)]


def _raised(reflections: Any) -> list[Gaussian]:
    a = [ONE]
    for alpha in exact.in_disc("reflections", reflections):
        a = _stepped([*a, ZERO], alpha)
    return a[1:]


def coefficients_from_reflections(reflections: Any, *, digits: int = DIGITS) -> list[Any]:
    """a₁ … a_p by Levinson's steps aⱼ ← aⱼ + αₖ ā_{k−j}, aₖ = αₖ, for |αₖ| < 1.

    >>> print(*coefficients_from_reflections([0.5, 0.25]))
    (0.625 + 0.0j) (0.25 + 0.0j)
    """
    return _rounded(_raised(reflections), digits)


def _lowered(coefficients: Any) -> list[Gaussian]:
    a, reflections = [ONE, *exact.vector("coefficients", coefficients)], []
    errors.require_order("coefficients", len(a) - 1)
    while len(a) > 1:
        reflections.append(alpha := a[-1])
        if alpha.abs2() >= 1:
            raise errors.refusal("coefficients", errors.STABLE)
        a = [z * Gaussian(1 / (1 - alpha.abs2())) for z in _stepped(a, ZERO - alpha)[:-1]]
    return reflections[::-1]


def reflections_from_coefficients(coefficients: Any, *, digits: int = DIGITS) -> list[Any]:
    """α₁ … α_p of a stationary process, by undoing Levinson's steps.

    >>> print(*reflections_from_coefficients([0.625, 0.25]))
    (0.5 + 0.0j) (0.25 + 0.0j)
    """
    return _rounded(_lowered(coefficients), digits)


def _divided(a: list[Gaussian], b: list[Gaussian]) -> tuple[list[Gaussian], list[Gaussian]]:
    """The quotient and the monic remainder of monic polynomials, leading coefficient first."""
    quotient = []
    while len(a) >= len(b):
        quotient.append(a[0])
        a = [x - a[0] * y for x, y in zip(a, b + [ZERO] * len(a), strict=False)][1:]
    while a and not a[0].abs2():
        a = a[1:]
    return quotient, [z * a[0].conjugate() * Gaussian(1 / a[0].abs2()) for z in a]


def roots_from_coefficients(coefficients: Any, *, digits: int = DIGITS) -> list[Any]:
    """The roots ξᵢ of a stationary process, largest first, repeated ones included.

    >>> print(*roots_from_coefficients([-1, 0.25]))
    (0.5 + 0.0j) (0.5 + 0.0j)
    """
    _lowered(coefficients)
    a = [ONE, *exact.vector("coefficients", coefficients)]
    simple: list[list[Gaussian]] = []
    while not a[-1].abs2():
        a, simple = a[:-1], [*simple, [ONE, ZERO]]
    # Dividing by the common factor with the derivative leaves each root once.
    while p := len(a) - 1:
        common, rest = a, [z * Gaussian(fmpq(p - k, p)) for k, z in enumerate(a[:-1])]
        while rest:
            common, rest = rest, _divided(common, rest)[1]
        a, simple = common, [*simple, _divided(a, common)[0]]

    def roots(part: list[Gaussian]) -> list[acb]:
        if len(part) == 2:
            return [-part[1].ball()]
        try:
            return list(
                acb_poly([z.ball() for z in part[::-1]]).roots(
                    arb(2) ** (-ctx.prec // 2), 4 * ctx.prec
                )
            )
        except ValueError:  # not yet apart at this precision
            return [acb("nan")]

    found = certify_all(lambda: [z for part in simple for z in roots(part)], digits)
    return sorted(found, key=lambda z: -abs(complex(z)))


def roots_from_reflections(reflections: Any, *, digits: int = DIGITS) -> list[Any]:
    """The roots ξᵢ, largest first, of the process with these reflection coefficients.

    >>> print(*roots_from_reflections([0.5j]))
    (0.0 - 0.5j)
    """
    return roots_from_coefficients(_raised(reflections), digits=digits)
