"""Exact means over the unit circle, by residues. Each pole is first shown to be off the circle."""

import sympy as sp
from beltrami.symbolic.algebra.factored import Element
from beltrami.symbolic.algebra.field import Field, UnsupportedError
from beltrami.symbolic.algebra.matrices import solve

Coefficients = list[Element]


class Circle:
    """Means over one real angle, of functions that are rational in z = exp(i·angle)."""

    def __init__(self, field: Field, angle: Element) -> None:
        self.field = field
        (self.angle,) = angle.generators
        self.point = field.exp(field.atom(sp.I) * angle)
        (self.z,) = self.point.generators
        self._inside: dict[int, bool] = {}

    def mean(self, element: Element) -> Element:
        field = self.field
        if any(field.depends_on(g, self.angle) for g in element.generators - {self.z}):
            raise UnsupportedError("the integrand is not a rational function on the circle")
        residues = []
        for monomial, c in (element / self.point).terms.items():
            moving = {f: k for f, k in monomial if self.z in field.degrees[f]}
            fixed = Element(field, {frozenset(p for p in monomial if p[0] not in moving): c})
            poles = [f for f, k in moving.items() if k < 0 and self._is_inside(f)]
            residues += [fixed * self._residues(f, moving) for f in poles]
        return field.sum(residues)

    def _coefficients(self, f: int, power: int = 1) -> Coefficients:
        field = self.field
        base = [field.factorise(c) for c in field.coefficients(f, self.z)]
        result = base
        for _ in range(power - 1):
            pairs = [(j + k, a * b) for j, a in enumerate(result) for k, b in enumerate(base)]
            degrees = range(len(result) + len(base) - 1)
            result = [field.sum(c for j, c in pairs if j == n).collected() for n in degrees]
        return result

    def _is_inside(self, f: int) -> bool:
        if f not in self._inside:
            a = self._coefficients(f)
            if not (inside := self._stable(a)) and not self._stable(a[::-1]):
                factor = self.field.meaning(self.field.factor(f))
                raise UnsupportedError(f"the zeros of {factor} are not shown to avoid the circle")
            self._inside[f] = inside
        return self._inside[f]

    def _stable(self, a: Coefficients) -> bool:
        """Schur and Cohn's test that all roots are inside the circle, on the whole domain."""
        field = self.field
        while len(a) > 1:
            bar = [field.conjugate(c) for c in a]
            if field.signs.of(a[-1] * bar[-1] - a[0] * bar[0]) != (1, True):
                return False
            a = [(bar[-1] * a[k] - a[0] * bar[-1 - k]).collected() for k in range(1, len(a))]
        return True

    def _residues(self, pole: int, factors: dict[int, int]) -> Element:
        """The sum of the residues of N/F at the roots of F = pole^order.

        By Euler and Jacobi, it is the top coefficient of N mod F, over that of F.
        """
        field, modulus = self.field, self._coefficients(pole, -factors[pole])
        n, zero = len(modulus) - 1, field.constant(0)

        def times_z(v: Coefficients) -> Coefficients:
            lead = v[-1] / modulus[-1]
            return [
                (c - lead * d).collected() for c, d in zip([zero, *v], modulus[:n], strict=False)
            ]

        def times(a: Coefficients, v: Coefficients) -> Coefficients:
            total = [zero] * n
            for c in reversed(a):
                total = [(t + c * x).collected() for t, x in zip(times_z(total), v, strict=True)]
            return total

        one = value = [field.constant(1)] + [zero] * (n - 1)
        for f, k in factors.items():
            if f == pole:
                continue
            a = self._coefficients(f)
            if k < 0:
                columns = [times(a, one)]
                while len(columns) < n:
                    columns.append(times_z(columns[-1]))
                matrix = [list(row) for row in zip(*columns, strict=True)]
                a = [row[0] for row in solve(field, matrix, [[c] for c in one])]
            for _ in range(abs(k)):
                value = times(a, value)
        return value[-1] / modulus[-1]
