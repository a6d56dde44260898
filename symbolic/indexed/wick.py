"""Expectations of polynomials in the entries of a random vector or matrix, for every size.

Each law has a rule that takes one factor off a product. For the normal laws it is Stein's
integration by parts, which gives Wick's formula. For Wishart's it is the same for W = Σ xxᵀ; the
moments are polynomials in the degrees of freedom, so it holds for those that are not whole too.
For Dirichlet's it is Pólya's urn, and for the multinomial law it is one trial fewer.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.indexed.field import EQUAL, Total
from beltrami.symbolic.indexed.sums import raised
from beltrami.symbolic.language.forms import Law
from beltrami.symbolic.language.tree import Node

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.indexed.calculus import Calculus

MAX_DEGREE = 8
LAWS = ("normal", "complex_normal", "wishart", "complex_wishart", "dirichlet", "multinomial")


class Factor(NamedTuple):
    indices: tuple[Element, ...]
    is_barred: bool = False


class Moments:
    def __init__(self, calculus: Calculus, x: Node, law: Law) -> None:
        self.calculus, self.field, self.x, self.law = calculus, calculus.field, x, law

    def of(self, element: Element) -> Element:
        field, sums, parts = self.field, self.calculus.sums, []
        for term in field.each_term(element):
            for product in sums.multiplied_out(term):
                kernel, bound = sums.opened(product, self._is_random)
                parts += [sums.over(self._of_product(x), bound) for x in field.each_term(kernel)]
        return field.sum(parts)

    def require_polynomial(self, element: Element) -> None:
        """A term with no mean could otherwise drop out, as that of another variable is 0."""
        field = self.field
        for f, k in (pair for monomial in element.terms for pair in monomial):
            for g in filter(self._is_random, field.degrees[f]):
                atom = field.atoms[g]
                is_made_up = isinstance(atom.head, Total) or atom.head == "conjugate"
                if k < 0 or not (is_made_up or self._is_entry(g)):
                    raise UnsupportedError("an expectation is not that of a polynomial")
                if is_made_up:
                    self.require_polynomial(atom.arguments[0])

    def _is_entry(self, g: int) -> bool:
        atom = self.field.atoms[g]
        return self.x is (self.field.array_of(atom) or atom.head)

    def _is_random(self, g: int) -> bool:
        return any(map(self._is_entry, self.field.below(g)))

    def _of_product(self, product: Element) -> Element:
        field = self.field
        fixed, factors = [field.coefficient(product)], list[Factor]()
        for factor, n, atom in field.powers(product):
            if not any(map(self._is_random, factor.generators)):
                fixed.append(raised(factor, n))
                continue
            is_barred = bool(atom and atom.head == "conjugate")
            g = min((atom.arguments[0] if atom and is_barred else factor).generators)
            if not (atom and self._is_entry(g)) or not 0 < n <= MAX_DEGREE - len(factors):
                raise UnsupportedError("an expectation is not that of a polynomial of low degree")
            factors += [Factor(field.atoms[g].arguments, is_barred)] * n
        rule: Callable[[Sequence[Factor]], Element] = getattr(
            self, "_" + self.law.name.removeprefix("complex_")
        )
        return field.product([*fixed, rule(factors)])

    def _parameter(self, k: int, *indices: Element) -> Element:
        return self.calculus.entry(self.law.parameters[k], indices)

    def _normal(self, factors: Sequence[Factor]) -> Element:
        """E[x·F] = μ·E[F] + Σ Cov(x, y)·E[∂F/∂y]."""
        field, is_complex = self.field, self.law.name.startswith("complex")
        if not factors:
            return field.constant(1)
        first, *rest = factors
        mean = self._parameter(0, *first.indices)
        terms = (
            [(field.conjugate(mean) if first.is_barred else mean) * self._normal(rest)]
            if mean.terms
            else []
        )
        for k, other in enumerate(rest):
            if not is_complex or first.is_barred != other.is_barred:
                plain, barred = (other, first) if first.is_barred else (first, other)
                covariance = self._parameter(1, *plain.indices, *barred.indices)
                terms.append(covariance * self._normal(rest[:k] + rest[k + 1 :]))
        return field.sum(terms)

    def _wishart(self, factors: Sequence[Factor]) -> Element:
        """E[W_ab·F] = n·S_ab·E[F] + Σ E[S_ad·W_cb·∂F/∂W_cd], and with c and d swapped if real."""
        if not factors:
            return self.field.constant(1)
        (first, _), *rest = factors
        a, b = first[:1], first[1:]
        terms = [self._parameter(0) * self._parameter(1, *first) * self._wishart(rest)]
        for k, (other, _) in enumerate(rest):
            ways = [other, other[::-1]] if self.law.name == "wishart" else [other]
            for c, d in ((way[:1], way[1:]) for way in ways):
                merged = [*rest[:k], Factor(c + b), *rest[k + 1 :]]
                terms.append(self._parameter(1, *a, *d) * self._wishart(merged))
        return self.field.sum(terms)

    def _mass(self, k: int) -> Element:
        return self.calculus.added_up(self.law.parameters[k])

    def _same(self, a: Factor, b: Factor) -> Element:
        pairs = zip(a.indices, b.indices, strict=True)
        return self.field.product(self.field.indicator(EQUAL, i, j) for i, j in pairs)

    def _dirichlet(self, factors: Sequence[Factor]) -> Element:
        field, draws = self.field, []
        for k, factor in enumerate(factors):
            alike = field.sum(self._same(factor, earlier) for earlier in factors[:k])
            balls = self._parameter(0, *factor.indices) + alike
            draws.append(balls / (self._mass(0) + field.constant(k)))
        return field.product(draws)

    def _multinomial(self, factors: Sequence[Factor], used: int = 0) -> Element:
        """Eₙ[xₐ·F(x)] = n·pₐ·Eₙ₋₁[F(x + eₐ)]."""
        field = self.field
        if not factors:
            return field.constant(1)
        first, *rest = factors
        terms = []
        for count in range(len(rest) + 1):
            for chosen in combinations(range(len(rest)), count):
                others = [factor for k, factor in enumerate(rest) if k not in chosen]
                alike = field.product(self._same(first, rest[k]) for k in chosen)
                terms.append(alike * self._multinomial(others, used + 1))
        share = self._parameter(1, *first.indices) / self._mass(1)
        return (self._parameter(0) - field.constant(used)) * share * field.sum(terms)
