"""Means over the circle of rational functions times logarithms, as in Szegő's formula and ARFIMA.

Each logarithm is written with log(1 − cz) and log(1 − c/z), for |c| ≤ 1. The first kind is
analytic inside the circle, so residues give the mean, and the second is its mirror image. One of
each kind has the mean Li₂(cc′).
"""

import math
from collections.abc import Callable
from itertools import product

from beltrami.symbolic.exact.circle import Circle
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.signs import POSITIVE
from flint import fmpq

from beltrami.errors import UnsupportedError

# (c, +1) stands for log(1 − cz), and (c, −1) for log(1 − c/z).
Wave = tuple[Element, int]
Operator = Callable[[Element], Element]
REFUSAL = "no exact method is known for this mean over the circle"


def mean_with_logs(
    circle: Circle, integrand: Element, by_z: Operator, dilogarithm: Operator
) -> Element:
    field = circle.field
    moving = {g for g in integrand.generators - {circle.z} if field.depends_on(g, circle.angle)}
    if not moving:
        return circle.mean(integrand)
    if any(field.atoms[g].head != "log" for g in moving):
        raise UnsupportedError("the integrand is not a rational function on the circle")
    expansions = {min(field.generator(g).factors): _expansion(circle, g) for g in moving}
    means = []
    for term in field.summands(integrand):
        ((monomial, c),) = term.terms.items()
        rest = Element(field, {frozenset(p for p in monomial if p[0] not in expansions): c})
        logs = [(f, k) for f, k in monomial if f in expansions]
        if not moving.isdisjoint(rest.generators) or any(k < 0 for _, k in logs):
            raise UnsupportedError(REFUSAL)
        for choice in product(*(expansions[f] for f, k in logs for _ in range(k))):
            waves = [wave for _, wave in choice if wave is not None]
            rational = field.product([rest, *(weight for weight, _ in choice)])
            means.append(_mean(circle, rational, waves, by_z, dilogarithm))
    return field.sum(means)


def _expansion(circle: Circle, g: int) -> list[tuple[Element, Wave | None]]:
    """A logarithm as a weighted sum of waves and a constant."""
    field, one = circle.field, circle.field.constant(1)
    (argument,) = field.atoms[g].arguments
    if any(field.depends_on(h, circle.angle) for h in argument.generators - {circle.z}):
        raise UnsupportedError(REFUSAL)
    scale, waves = argument, []
    for f, k in next(iter(argument.terms)):
        if circle.z in field.degrees[f] and field.weights[f]:
            if field.degrees[f][circle.z] > 1:
                raise UnsupportedError(REFUSAL)
            b, a = circle.coefficients(f)
            excess = (b * field.conjugate(b) - a * field.conjugate(a)).collected()
            if (sign := field.signs.of(excess)) is None:
                raise UnsupportedError("a zero under a logarithm is not shown to keep to one side")
            side = sign.direction
            # With the zero on the circle, the power of z that is left says which side is meant.
            if not excess.terms and circle.power_in(argument) == -k:
                side = -1
            c = -a / b if side > 0 else -b / a
            waves.append((k, c, side))
            scale *= (one - c * circle.point**side).collected() ** -k
    half = field.constant(fmpq(1, 2))
    if (sign := field.signs.of(argument)) and sign.direction > 0:
        # It is the logarithm of a modulus, so each wave counts half, beside its mirror image.
        size = scale * field.conjugate(scale)
        parts: list[tuple[Element, Wave | None]] = [(half * field.log(size), None)]
        for k, c, side in waves:
            weight = half * field.constant(k)
            parts += [(weight, (c, side)), (weight, (field.conjugate(c), -side))]
        return parts
    if len(waves) == 1 and abs(waves[0][0]) == 1 and field.signs.of(scale) == POSITIVE:
        ((k, c, side),) = waves
        if circle.z not in scale.generators:
            return [(field.log(scale), None), (field.constant(k), (c, side))]
    raise UnsupportedError(REFUSAL)


def _mean(
    circle: Circle, rational: Element, waves: list[Wave], by_z: Operator, dilogarithm: Operator
) -> Element:
    field, one, sides = circle.field, circle.field.constant(1), {side for _, side in waves}
    if not waves:
        return circle.mean(rational)
    if sides == {-1}:
        mirrored = [(field.conjugate(c), 1) for c, _ in waves]
        return field.conjugate(
            _mean(circle, field.conjugate(rational), mirrored, by_z, dilogarithm)
        )
    if sides == {1, -1}:
        if len(waves) > 2 or circle.z in rational.generators:
            raise UnsupportedError(REFUSAL)
        return rational * dilogarithm(waves[0][0] * waves[1][0])
    logs = [field.atom("log", one - c * circle.point) for c, _ in waves]
    residues = []
    for fixed, moving in circle.terms(rational):
        for pole in circle.poles(moving):
            if field.degrees[pole][circle.z] > 1:
                raise UnsupportedError(REFUSAL)
            (b, a), order = circle.coefficients(pole), -moving[pole]
            rest = field.product(
                [*logs, *(field.factor(f, k) for f, k in moving.items() if f != pole)]
            )
            for _ in range(order - 1):
                rest = by_z(rest)
            images = {circle.z: -b / a}
            images |= {
                min(x.generators): field.log(one + c * b / a)
                for x, (c, _) in zip(logs, waves, strict=True)
            }
            value = field.replaced(rest, images) / field.constant(math.factorial(order - 1))
            residues.append(fixed * value / a**order)
    return field.sum(residues)
