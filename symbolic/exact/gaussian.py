"""The integral of a polynomial times exp(−xᵀPx/2 + bᵀx) over all of space, in one step.

It is (2π)^(n/2)·exp(bᵀm/2)/√det P times a moment of the normal law with mean m = P⁻¹b and
covariance P⁻¹. One variable at a time, the formulas on the way are far longer than the result.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from beltrami.symbolic.exact import matrices
from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.exponentials import merged
from beltrami.symbolic.exact.factored import Element, Monomial
from beltrami.symbolic.exact.field import Field
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.language.tree import PI
from flint import fmpq

from beltrami.errors import UnsupportedError

Powers = tuple[int, ...]
REFUSAL = "it is no polynomial times the exponential of a negative quadratic"


class Gaussian:
    def __init__(self, field: Field, variables: Sequence[Element]) -> None:
        self.field, self.x = field, [min(x.generators) for x in variables]
        self._moves, self._law = cache(self._depends), cache(self._of_waves)

    def integral(self, integrand: Element) -> Element:
        field, groups = self.field, dict[Monomial, list[Element]]()
        for monomial, c in integrand.terms.items():
            waves = frozenset(pair for pair in monomial if self._is_wave(pair[0]))
            groups.setdefault(waves, []).append(Element(field, {monomial - waves: c}))
        parts = []
        for waves, terms in groups.items():
            mass, moment = self._law(waves)
            coefficients = self._coefficients(field.sum(terms))
            parts.append(
                mass * field.sum(c * moment(n) for n, c in coefficients.items()).collected()
            )
        return merged(field, field.sum(parts)).collected()

    def _depends(self, g: int) -> bool:
        return any(self.field.depends_on(g, x) for x in self.x)

    def _is_wave(self, f: int) -> bool:
        g = min(self.field.degrees[f])
        return not self.field.weights[f] and self.field.atoms[g].head == "exp" and self._moves(g)

    def _coefficients(self, element: Element) -> dict[Powers, Element]:
        """Those of a polynomial in the variables."""
        factors, found = [min(self.field.generator(x).factors) for x in self.x], {}
        for monomial, c in by_powers(element, self._moves).items():
            if any(f not in factors or k < 0 for f, k in monomial):
                raise UnsupportedError(REFUSAL)
            found[tuple(dict(monomial).get(f, 0) for f in factors)] = c
        return found

    def _of_waves(self, waves: Monomial) -> tuple[Element, Callable[[Powers], Element]]:
        field, size = self.field, range(len(self.x))
        arguments = ((field.atoms[min(field.degrees[f])].arguments[0], k) for f, k in waves)
        q = self._coefficients(field.sum(u * field.constant(k) for u, k in arguments))

        def coefficient(*variables: int) -> Element:
            return q.pop(tuple(map(variables.count, size)), field.constant(0)).collected()

        upper = {
            (i, j): -coefficient(i, j) * field.constant(1 + (i == j))
            for i in size
            for j in size[i:]
        }
        precision = [[upper[min(i, j), max(i, j)] for j in size] for i in size]
        slope, level = [coefficient(i) for i in size], coefficient()
        minors = [
            matrices.determinant(field, [row[: k + 1] for row in precision[: k + 1]]) for k in size
        ]
        is_real = all(map(field.is_real, upper.values()))
        if q or not is_real or any(field.signs.of(minor) != POSITIVE for minor in minors):
            raise UnsupportedError(REFUSAL)
        covariance = matrices.inverse(field, precision)
        mean = [
            field.sum(c * b for c, b in zip(row, slope, strict=True)).collected()
            for row in covariance
        ]

        @cache
        def moment(n: Powers) -> Element:
            """By parts, E[xᵢ·F] = mᵢ·E[F] + Σ Cᵢⱼ·E[∂F/∂xⱼ]."""
            if (i := next((i for i in size if n[i]), None)) is None:
                return field.constant(1)
            rest = _lowered(n, i)
            pairs = (
                covariance[i][j] * field.constant(rest[j]) * moment(_lowered(rest, j))
                for j in size
                if rest[j]
            )
            return mean[i] * moment(rest) + field.sum(pairs)

        half = field.constant(fmpq(1, 2))
        peak = level + half * field.sum(b * m for b, m in zip(slope, mean, strict=True))
        volume = (field.constant(2) * field.atom(PI)) ** len(size) / minors[-1]
        return field.power(volume, half) * field.exp(peak.collected()), moment


def _lowered(n: Powers, i: int) -> Powers:
    return (*n[:i], n[i] - 1, *n[i + 1 :])
