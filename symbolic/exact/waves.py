"""Means over the circle of zⁿ·exp(az + b/z), which are Bessel's functions.

The constant term of the Laurent series is bⁿ·Iₙ(2r)/rⁿ for n ≥ 0, where r² = ab.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from beltrami.symbolic.exact.circle import Circle
from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.terms import Terms, require

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter

MOST_HARMONICS = 40


def has_exponentials(circle: Circle, integrand: Element) -> bool:
    field = circle.field
    others = (g for g in integrand.generators - {circle.z} if field.atoms[g].head == "exp")
    return any(field.depends_on(g, circle.z) for g in others)


def mean_with_exponentials(interpret: Interpreter, circle: Circle, integrand: Element) -> Element:
    field, terms, parts = circle.field, Terms(interpret, circle.point), []
    for powers, c in by_powers(integrand, lambda g: field.depends_on(g, circle.angle)).items():
        n, rates = 0, dict.fromkeys((1, -1), field.constant(0))
        for f, k in powers:
            g = min(field.degrees[f])
            require(not field.weights[f] and field.atoms[g].head == "exp")
            if g == circle.z:
                n = k
                continue
            (exponent,) = field.atoms[g].arguments
            degree = circle.power_in(exponent)
            rate = exponent * circle.point**-degree
            require(degree in rates)
            require(not any(field.depends_on(h, circle.angle) for h in rate.generators))
            rates[degree] += rate * field.constant(k)
        a, b = (rate.collected() for rate in rates.values())
        require(abs(n) <= MOST_HARMONICS)
        parts.append(c * _constant_term(terms, abs(n), b if n >= 0 else a, a * b))
    return field.sum(parts).collected()


def _constant_term(terms: Terms, n: int, b: Element, square: Element) -> Element:
    if not square.terms:
        return b**n * terms.value(f"1/factorial({n})")
    return b**n * terms.value(f"besseli({n}, 2*sqrt(A))/sqrt(A)^{n}", square)
