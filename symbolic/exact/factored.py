"""Rational functions over ℚ, kept as sums of products of polynomial factors.

Products such as φ = ∏ (1 − ξᵢξ̄ⱼ) are far too large to expand, so nothing is expanded until it
has to be. A product is a set of (factor, exponent) pairs, and each factor is stored once.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from beltrami.errors import UnsupportedError

Polynomial = Any
Monomial = frozenset[tuple[int, int]]

# Splitting a larger polynomial costs more than it saves. Nothing relies on irreducibility.
FACTOR_LIMIT, MAX_DEGREE = 3000, 300
# FLINT aborts the process when memory runs out. So these limit the terms of a polynomial, each of
# about 100 bytes, and those of a power times its exponent, with which the coefficients grow.
MAX_TERMS, MAX_POWER = 2 * 10**7, 10**8
TOO_LARGE = "a polynomial is too large to expand"


def _times(a: Monomial, b: Monomial) -> Monomial:
    if len(a) < len(b):
        a, b = b, a
    exponents = dict(a)
    for f, k in b:
        exponents[f] = exponents.get(f, 0) + k
        if not exponents[f]:
            del exponents[f]
    return frozenset(exponents.items())


def multiplied(a: Polynomial, b: Polynomial) -> Polynomial:
    """a·b, unless it may exhaust the memory."""
    if len(a) * len(b) > MAX_TERMS:
        degrees = zip(a.degrees(), b.degrees(), strict=True)
        if math.prod(int(j + k + 1) for j, k in degrees) > MAX_TERMS:
            raise UnsupportedError(TOO_LARGE)
    return a * b


@dataclass(frozen=True, eq=False)
class Element:
    """Σ coefficient · ∏ factor^exponent."""

    ring: Ring
    terms: Mapping[Monomial, fmpq]

    @property
    def key(self) -> frozenset[tuple[Monomial, fmpq]]:
        return frozenset(self.terms.items())

    @property
    def factors(self) -> set[int]:
        return {f for monomial in self.terms for f, _ in monomial}

    @property
    def generators(self) -> set[int]:
        return {g for f in self.factors for g in self.ring.degrees[f]}

    @property
    def rational(self) -> fmpq | None:
        """The value, if this is written as a constant."""
        return None if any(self.terms) else self.terms.get(frozenset(), fmpq(0))

    @property
    def is_polynomial(self) -> bool:
        return all(k > 0 for monomial in self.terms for _, k in monomial)

    def __add__(self, other: Element) -> Element:
        return self.ring.sum([self, other])

    def __neg__(self) -> Element:
        return Element(self.ring, {monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Element) -> Element:
        return self + -other

    def __mul__(self, other: Element) -> Element:
        pairs = ((a, b) for a in self.terms.items() for b in other.terms.items())
        return self.ring.gather((_times(a, b), c * d) for (a, c), (b, d) in pairs)

    def __truediv__(self, other: Element) -> Element:
        return self * other**-1

    def __pow__(self, n: int) -> Element:
        if n in (0, 1):
            return self if n else self.ring.constant(1)
        base = self.collected()
        if n < 0:
            if not base.terms:
                raise ZeroDivisionError("a denominator is identically zero")
            self.ring.divisors |= {f for monomial in base.terms for f, k in monomial if k > 0}
        powers = {frozenset((f, k * n) for f, k in m): c**n for m, c in base.terms.items()}
        return Element(self.ring, powers)

    def _common(self) -> dict[int, int]:
        """The least exponent of each factor over all terms."""
        least: dict[int, int] = {}
        seen: dict[int, int] = {}
        for monomial in self.terms:
            for f, k in monomial:
                least[f], seen[f] = min(least.get(f, k), k), seen.get(f, 0) + 1
        return {f: k for f, k in least.items() if k < 0 or seen[f] == len(self.terms)}

    def expansion_cost(self) -> float:
        """The logarithm of a rough count of the terms that `numerator` would make."""
        common, weight = self._common(), self.ring.weights
        largest = max((sum(k * weight[f] for f, k in term) for term in self.terms), default=0)
        return largest - sum(k * weight[f] for f, k in common.items()) + math.log1p(len(self.terms))

    def numerator(self) -> tuple[Polynomial, Monomial]:
        """The sum as one polynomial times the product that is common to its terms."""
        common = self._common()
        divide = frozenset((f, -k) for f, k in common.items())
        rest = Element(self.ring, {_times(m, divide): c for m, c in self.terms.items()})
        return rest.expanded(), frozenset(common.items())

    def expanded(self) -> Polynomial:
        """The polynomial that this is, when no exponent is negative."""
        ring, total = self.ring, self.ring.context.constant(0)
        for monomial, c in self.terms.items():
            powers = sorted((ring.expanded_power(f, k) for f, k in monomial), key=len)
            total += reduce(multiplied, powers, ring.context.constant(c))
            if len(total) > MAX_TERMS:
                raise UnsupportedError(TOO_LARGE)
        return ring.reduce(total)

    def collected(self) -> Element:
        """The same function as a single product, or as no term at all if it is zero."""
        if len(self.terms) < 2:
            return self
        polynomial, common = self.numerator()
        known = [f for f, k in common if k < 0]
        return self.ring.factorise(polynomial, known) * Element(self.ring, {common: fmpq(1)})

    def rooted(self) -> Element:
        """Collected, with each root's exponent brought between 0 and the root's degree."""
        ring, product = self.ring, self.collected()
        for g in sorted(ring.relations, reverse=True):
            (f,) = ring.generator(g).factors
            k = dict(next(iter(product.terms), ())).get(f, 0)
            degree = ring.relations[g].degrees()[-1 - g] if k else 1
            if times := k // int(degree):
                power = ring.factorise(ring.variable(g) ** degree)
                product *= power**times * ring.factor(f, -times * int(degree))
        return product

    def shortest(self) -> Element:
        """Collected, unless that is far longer to write down."""

        def length(element: Element) -> int:
            return sum(len(self.ring.factors[f]) for term in element.terms for f, _ in term)

        try:
            whole = self.collected()
        except UnsupportedError:
            return self
        return whole if length(whole) <= max(400, length(self)) else self

    def map_factors(self, image: Callable[[int], Element]) -> Element:
        """Apply the homomorphism that sends each factor to the single product `image(factor)`."""
        images = {f: next(iter(image(f).terms.items()), None) for f in self.factors}
        terms = []
        for monomial, c in self.terms.items():
            exponents: dict[int, int] = {}
            for f, k in monomial:
                if (value := images[f]) is None:
                    if k < 0:
                        raise ZeroDivisionError("a denominator is identically zero")
                    c = fmpq(0)
                    continue
                if value[1] != 1:
                    c = c * value[1] ** k
                for g, n in value[0]:
                    exponents[g] = exponents.get(g, 0) + n * k
            terms.append((frozenset(pair for pair in exponents.items() if pair[1]), c))
        return self.ring.gather(terms)

    def derived(self, log_derivative: Callable[[int], Element]) -> Element:
        """Apply the derivation d with d(factor)/factor = `log_derivative(factor)`."""
        slopes = {f: log_derivative(f).terms for f in self.factors}
        return self.ring.gather(
            (_times(monomial, slope), c * d * k)
            for monomial, c in self.terms.items()
            for f, k in monomial
            for slope, d in slopes[f].items()
        )


class Ring:
    """Numbered generators, their algebraic relations, and the table of factors."""

    def __init__(self) -> None:
        self.size = 0
        self.context = fmpq_mpoly_ctx.get(("v0",), "lex")
        self.factors: list[Polynomial] = []
        self.degrees: list[dict[int, int]] = []
        self.weights: list[float] = []
        self.relations: dict[int, Polynomial] = {}
        # Every factor ever divided by, also if it cancelled later: the side conditions.
        self.divisors: set[int] = set()
        self._generators: dict[int, Element] = {}
        self._table: dict[object, list[int]] = {}

    def new_generator(self) -> int:
        if self.size == self.context.nvars():
            # Later generators lead in the term order, so each relation reduces its own root.
            names = tuple(f"v{g}" for g in reversed(range(8 * (self.size // 5 + 1))))
            self.context = context = fmpq_mpoly_ctx.get(names, "lex")
            self.factors[:] = [
                f.project_to_context(context) if len(f) > 1 else self.variable(*degrees)
                for f, degrees in zip(self.factors, self.degrees, strict=True)
            ]
            self.relations = {g: r.project_to_context(context) for g, r in self.relations.items()}
        self.size += 1
        return self.size - 1

    def variable(self, g: int) -> Polynomial:
        return self.context.gen(self.context.nvars() - 1 - g)

    def generator(self, g: int) -> Element:
        if g not in self._generators:
            self._generators[g] = self.factor(self.intern(self.variable(g)))
        return self._generators[g]

    def factor(self, f: int, exponent: int = 1) -> Element:
        return Element(self, {frozenset([(f, exponent)]): fmpq(1)})

    def term(self, c: fmpq, powers: Mapping[int, int]) -> Element:
        """c times these powers of the generators."""
        monomial = frozenset((min(self.generator(g).factors), k) for g, k in powers.items())
        return Element(self, {monomial: c})

    def constant(self, c: int | fmpq) -> Element:
        return Element(self, {frozenset(): fmpq(c)} if c else {})

    def gather(self, terms: Iterable[tuple[Monomial, fmpq]]) -> Element:
        total: dict[Monomial, fmpq] = {}
        for monomial, c in terms:
            total[monomial] = total[monomial] + c if monomial in total else c
        return Element(self, {monomial: c for monomial, c in total.items() if c})

    def sum(self, elements: Iterable[Element]) -> Element:
        return self.gather(term for element in elements for term in element.terms.items())

    def product(self, elements: Iterable[Element]) -> Element:
        return math.prod(elements, start=self.constant(1))

    def expanded_power(self, f: int, k: int) -> Polynomial:
        """A power of a factor, unless it would exhaust the memory."""
        if k > MAX_POWER // 1000:  # as exp(1/q) may have, and reducing it makes that many terms
            raise UnsupportedError(TOO_LARGE)
        if k > 1 and k * len(self.factors[f]) > 20:
            dense = math.prod(k * degree + 1 for degree in self.degrees[f].values())
            terms = min(dense, math.comb(len(self.factors[f]) + k - 1, k))
            if terms > MAX_TERMS or k * terms > MAX_POWER:
                raise UnsupportedError(TOO_LARGE)
        return self.factors[f] ** k

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        for g in sorted(self.relations, reverse=True):
            polynomial %= self.relations[g]
        return polynomial

    def factorise(self, polynomial: Polynomial, known: Iterable[int] = ()) -> Element:
        """A polynomial as a product. A long one is only tried against the `known` factors."""
        polynomial, found = self.reduce(polynomial), []
        if polynomial.is_constant():
            return self.constant(sum(polynomial.coeffs()))
        if len(polynomial) == 1:
            ((powers, c),) = polynomial.terms()
            return self.term(c, _sparse(powers))
        for f in known if len(polynomial) > 40 else ():
            while not (division := divmod(polynomial, self.factors[f]))[1]:
                polynomial = division[0]
                found.append(self.factor(f))
        degree = polynomial.total_degree()
        may_split = len(polynomial) <= FACTOR_LIMIT and degree != 1 and degree <= MAX_DEGREE
        c, parts = polynomial.factor() if may_split else (fmpq(1), [(polynomial, 1)])
        for part, k in parts:
            lead = part.leading_coefficient()
            c *= lead**k
            found.append(self.factor(self.intern(part / lead), int(k)))
        return self.product([self.constant(c), *found])

    def monomials(self, f: int) -> list[tuple[dict[int, int], fmpq]]:
        """The terms of a factor, as the exponent of each generator and a coefficient."""
        return [(_sparse(powers), c) for powers, c in self.factors[f].terms()]

    def coefficients(self, f: int, g: int) -> list[Polynomial]:
        """A factor as a polynomial in one generator, from the constant term up."""
        rest, found = self.factors[f], []
        while rest:
            rest, coefficient = divmod(rest, self.variable(g))
            found.append(coefficient)
        return found

    def intern(self, polynomial: Polynomial) -> int:
        degrees = _sparse(polynomial.degrees())
        bucket = self._table.setdefault((len(polynomial), *degrees.items()), [])
        for f in bucket:
            if self.factors[f] == polynomial:
                return f
        bucket.append(len(self.factors))
        self.factors.append(polynomial)
        self.degrees.append(degrees)
        self.weights.append(math.log(len(polynomial)))
        return bucket[-1]


def _sparse(powers: tuple[Any, ...]) -> dict[int, int]:
    return {g: int(k) for g, k in enumerate(reversed(powers)) if k}
