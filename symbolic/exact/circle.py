"""Exact means over the unit circle, by residues. Each pole is first shown to be off the circle."""

from collections.abc import Iterator

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Field
from beltrami.symbolic.exact.matrices import solve
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.writing import written
from beltrami.symbolic.language.tree import I
from flint import fmpq

from beltrami.errors import UnsupportedError

Coefficients = list[Element]


class Circle:
    """Means over one real angle, of functions that are rational in z = exp(i·angle)."""

    def __init__(self, field: Field, angle: Element) -> None:
        self.field = field
        (self.angle,) = angle.generators
        self.point = field.exp(field.atom(I) * angle)
        (self.z,) = self.point.generators
        self._inside: dict[int, bool] = {}

    def mean(self, element: Element) -> Element:
        field = self.field
        if any(field.depends_on(g, self.angle) for g in element.generators - {self.z}):
            raise UnsupportedError("the integrand is not a rational function on the circle")
        residues = []
        for fixed, moving in self.terms(element):
            residues += [fixed * self._residues(f, moving) for f in self.poles(moving)]
        return field.sum(residues)

    def is_even(self, element: Element) -> bool:
        """Whether it is shown to be even in the angle, so that a half circle has its mean."""
        field = self.field
        if any(field.depends_on(g, self.angle) for g in element.generators - {self.z}):
            return False
        return not (field.replaced(element, {self.z: self.point**-1}) - element).collected().terms

    def terms(self, element: Element) -> Iterator[tuple[Element, dict[int, int]]]:
        """Each term of element/z, as its part without z and the exponents of its other factors."""
        field = self.field
        below = {f for monomial in element.terms for f, k in monomial if k < 0}
        split = element.map_factors(
            lambda f: self._straddling(f) if f in below else field.factor(f)
        )
        for monomial, c in (split / self.point).terms.items():
            moving = {f: k for f, k in monomial if self.z in field.degrees[f]}
            yield Element(field, {frozenset(p for p in monomial if p[0] not in moving): c}), moving

    def power_in(self, product: Element) -> int:
        """The exponent of z itself in a single product."""
        return dict(next(iter(product.terms))).get(min(self.point.factors), 0)

    def poles(self, factors: dict[int, int]) -> list[int]:
        return [f for f, k in factors.items() if k < 0 and self._is_inside(f)]

    def _straddling(self, f: int) -> Element:
        """Split a factor like c + cos ω, which has one root on each side of the circle."""
        field = self.field
        if field.degrees[f].get(self.z) == 2 and (middle := self.coefficients(f)[1]).terms:
            c, b, a = (x * field.conjugate(middle) for x in self.coefficients(f))
            square = (b * b - field.constant(4) * a * c).collected()
            mirrored = not (c - field.conjugate(a)).collected().terms
            if mirrored and field.signs.of(square) == POSITIVE:
                root = field.power(square, field.constant(fmpq(1, 2)))
                near, far = (
                    (field.constant(2) * a * self.point + b + x).collected() for x in (-root, root)
                )
                for side, inside in ((near, True), (far, False)):
                    self._inside |= {g: inside for g in side.factors if self.z in field.degrees[g]}
                return near * far / (field.constant(4) * a * field.conjugate(middle))
        return field.factor(f)

    def coefficients(self, f: int, power: int = 1) -> Coefficients:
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
            a, lead = self.coefficients(f), self.field.signs.dominant(f)
            # By Rouché, a factor has as many roots inside as its dominant term has.
            count = None if lead is None else self.power_in(lead)
            if count in (0, len(a) - 1):
                inside = bool(count)
            elif not (inside := self._stable(a)) and not self._stable(a[::-1]):
                factor = written(self.field.factor(f))
                raise UnsupportedError(f"the zeros of {factor} are not shown to avoid the circle")
            self._inside[f] = inside
        return self._inside[f]

    def _stable(self, a: Coefficients) -> bool:
        """Schur and Cohn's test that all roots are inside the circle, on the whole domain."""
        field = self.field
        while len(a) > 1:
            bar = [field.conjugate(c) for c in a]
            if not field.signs.positive(a[-1] * bar[-1] - a[0] * bar[0]):
                return False
            a = [(bar[-1] * a[k] - a[0] * bar[-1 - k]).collected() for k in range(1, len(a))]
        return True

    def _residues(self, pole: int, factors: dict[int, int]) -> Element:
        """The sum of the residues of N/F at the roots of F = pole^order.

        By Euler and Jacobi, it is the top coefficient of N mod F, over that of F.
        """
        field, modulus = self.field, self.coefficients(pole, -factors[pole])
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
            a = self.coefficients(f)
            if k < 0:
                columns = [times(a, one)]
                while len(columns) < n:
                    columns.append(times_z(columns[-1]))
                matrix = [list(row) for row in zip(*columns, strict=True)]
                a = [row[0] for row in solve(field, matrix, [[c] for c in one])]
            for _ in range(abs(k)):
                value = times(a, value)
        return value[-1] / modulus[-1]
