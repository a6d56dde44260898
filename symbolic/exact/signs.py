"""Certificates of sign on a domain. Where none is found, the sign is simply not known."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.functions import ELEMENTARY, record
from beltrami.symbolic.language.tree import Constant, I
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Disc, Integers, Reals, domain_of
from flint import fmpq, fmpq_mpoly_ctx

if TYPE_CHECKING:
    from beltrami.symbolic.exact.field import Field

LONGEST, MOST_TERMS = 400, 10**5
# The most terms of what is compared with the assumptions, and how many of those one sign may take.
SHORT, MOST_ASSUMED = 12, 2


class Sign(NamedTuple):
    """+1 for ≥ 0 or −1 for ≤ 0 on the whole domain; `strict` if also never 0."""

    direction: int
    strict: bool


POSITIVE = Sign(1, strict=True)


class Range(NamedTuple):
    """An interval, with None for an infinite end. It is open unless `closed`."""

    low: fmpq | None
    high: fmpq | None
    closed: bool = False


def _about(constant: Constant) -> Range:
    below = int(float(Balls()(constant).real) * 10**12)
    return Range(fmpq(below - 1, 10**12), fmpq(below + 2, 10**12))


class Signs:
    def __init__(self, field: Field) -> None:
        self.field = field
        self._known: dict[int, Sign | None] = {}
        # If set, what it finds positive at sample points is taken to be so, and is listed.
        self.sample: Callable[[Element], bool] | None = None
        self.sampled: list[Element] = []
        # Generators that are known to be so, each with whether it is also never 0.
        self.not_negative: dict[int, bool] = {}
        # What is assumed: factors that are not 0, and products that are never negative numbers.
        self.nonzero: set[int] = set()
        self.off_the_cut: list[Element] = []
        self._assumed: list[int] = []
        self._depth = 0

    def positive(self, element: Element) -> bool:
        if self.of(element) == POSITIVE:
            return True
        if seems := self.sample is not None and self.sample(element):
            self.sampled.append(element)
            self.assume_positive(element, strict=True)
        return seems

    def assume_positive(self, element: Element, *, strict: bool) -> None:
        """Take element > 0, or ≥ 0, as given. It is usable if one factor's sign is left open."""
        parts, rest = self.split(self._turned(element.collected()))
        for monomial, c in rest.terms.items():
            if len(monomial) == 1 and (strict or all(self._strict(part) for part, _ in parts)):
                ((f, k),) = monomial
                if k % 2 and self.field.is_real(self.field.factor(f)):
                    self._known[f] = Sign(1 if c > 0 else -1, strict)
                    self._assumed.append(f)

    def of(self, element: Element) -> Sign | None:
        """The sign of an element wherever it is defined."""
        parts, rest = self.split(self._turned(element.collected()))
        c = rest.rational
        if c is None:
            return None
        strict = c != 0 and all(
            self._strict(part) if k > 0 else self.is_finite(part) for part, k in parts
        )
        return Sign(-1 if c < 0 else 1, strict)

    def _turned(self, product: Element) -> Element:
        """With i times an imaginary factor as one real factor, as in Im z."""
        field = self.field
        odd = [f for monomial in product.terms for f, k in sorted(monomial) if k % 2]
        if not any(
            not field.weights[f] and field.atoms[min(field.degrees[f])].head is I for f in odd
        ):
            return product
        for f in (f for f in odd if field.weights[f] and len(field.factors[f]) <= SHORT):
            factor, i = field.factor(f), field.atom(I)
            if not (factor + field.conjugate(factor)).collected().terms:
                real = (factor * i).expanded()
                lead = real.leading_coefficient()
                turned = field.factor(field.intern(real / lead)) * field.constant(-lead) * i
                images = {h: field.factor(h) for h in product.factors} | {f: turned}
                return product.map_factors(images.__getitem__).rooted()
        return product

    def never_zero(self, f: int) -> bool:
        sign, g = self._factor(f), self.field.as_generator(self.field.factor(f))
        if g is not None and self.field.atoms[g].head in ("exp", I):
            return all(self._finite_log(a) for a in self.field.atoms[g].arguments)
        if g is not None and self.is_positive_function(g):
            return True
        return bool(sign and sign.strict) or f in self.nonzero or self.dominant(f) is not None

    def is_positive_function(self, g: int) -> bool:
        atom = self.field.atoms[g]
        is_positive = isinstance(atom.head, str) and record(atom.head).positive
        return is_positive and all(self.of(a) == POSITIVE for a in atom.arguments)

    def _finite_log(self, exponent: Element) -> bool:
        """Whether exp(exponent) is no root of something that may be 0 or ∞."""
        atoms = [self.field.atoms[g] for g in exponent.generators]
        inside = (a.arguments[0] for a in atoms if a.head == "log")
        sums = (u for a in atoms if not isinstance(a.head, str) for u in a.arguments)
        return all(self._strict(u) and self.is_finite(u) for u in inside) and all(
            map(self._finite_log, sums)
        )

    def is_finite(self, part: Element) -> bool:
        """Whether nothing in it is ∞ at a point where its reciprocal is defined, and is 0.

        That happens to xʸ at x = 0, and to the gamma function under a binomial coefficient.
        """
        for g in part.generators:
            atom = self.field.atoms[g]
            is_power = atom.head == "exp" and len(atom.arguments[0].generators) > 1
            if is_power and not self._finite_log(atom.arguments[0]):
                return False
            is_special = isinstance(atom.head, str) and atom.head not in ELEMENTARY
            if is_special and not self.is_positive_function(g):
                return False
            if not all(map(self.is_finite, atom.arguments)):
                return False
        return True

    def _strict(self, part: Element) -> bool:
        return all(self.never_zero(f) for f in part.factors)

    def split(self, product: Element) -> tuple[list[tuple[Element, int]], Element]:
        """A single product as powers of parts that are never negative, and what is left."""
        field, parts = self.field, []
        for f in sorted(product.factors, key=lambda f: -field.weights[f]):
            exponents = dict(next(iter(product.terms)))
            k, factor = exponents.get(f, 0), field.factor(f)
            if not k:
                continue
            if sign := self._factor(f):
                part = factor * field.constant(sign.direction)
            else:
                # |f|², if the conjugate of f is there as well.
                part = factor * field.conjugate(factor)
                needed = [
                    (g, n) for g, n in next(iter(part.terms), ()) if field.weights[g] or n > 0
                ]
                way = 1 if k > 0 else -1
                k = way * min((way * exponents.get(g, 0) // n for g, n in needed), default=0)
                if k * way <= 0:
                    continue
            if all(field.atoms[g].head is I for g in part.generators):
                product *= field.factorise(part.expanded()) ** k  # a number, as |1 + i|² = 2
            else:
                parts.append((part, k))
            ((monomial, c),) = part.terms.items()
            product *= Element(field, {frozenset((g, -n * k) for g, n in monomial): c**-k})
        return parts, product

    def avoids_cut(self, product: Element) -> bool:
        """Whether a single product is never a negative number."""
        field, (_, rest) = self.field, self.split(product)
        if rest.rational is not None:
            return bool(rest.rational > 0)
        # A factor with a dominant term, over that term, has a real part ≥ 0. So has its inverse.
        f = max(rest.factors, key=lambda f: field.weights[f])
        for lead in self._leads(f, ties=True):
            right = field.factor(f) / lead
            if any(((rest * part).rational or 0) > 0 for part in (right, right**-1)):
                return True
        if any(((rest / u).collected().rational or 0) > 0 for u in self.off_the_cut):
            return True
        return bool(self._assumed) and self._is_off_the_axis(rest)

    def _is_off_the_axis(self, z: Element) -> bool:
        """Whether Re z ≥ 0 throughout, or Im z is never 0."""
        field = self.field
        if sum(len(field.factors[f]) for f in z.factors) > SHORT:
            return False
        bar = field.conjugate(z)
        x, y = self.of(z + bar), self.of((z - bar) * field.atom(I))
        return bool((x and x.direction > 0) or (y and y.strict))

    def _by_assumptions(self, f: int) -> Sign | None:
        """As a multiple of an assumed factor, plus a rest that has the same sign.

        It must have that factor's latest variable, so the range of an index says nothing outside.
        """
        field, found = self.field, None
        if self._depth == MOST_ASSUMED or len(field.factors[f]) > SHORT:
            return None
        self._depth += 1
        for h in self._assumed:
            given, sign = field.factors[h], self._known[h]
            c = field.factors[f].to_dict().get(given.monoms()[0], 0)
            if c and sign and h != f:
                way = sign.direction if c > 0 else -sign.direction
                rest = self.of(field.factorise(field.factors[f] - c * given) * field.constant(way))
                if rest and rest.direction > 0:
                    found = Sign(way, sign.strict or rest.strict)
                    break
        self._depth -= 1
        return found

    def _factor(self, f: int) -> Sign | None:
        if f not in self._known:
            field, self._known[f] = self.field, None
            if len(field.factors[f]) <= LONGEST and field.is_real(field.factor(f)):
                lead = self.dominant(f)
                value = None if lead is None else lead.rational
                self._known[f] = Sign(1 if value > 0 else -1, True) if value else self._polya(f)
                self._known[f] = self._known[f] or self._by_assumptions(f)
        return self._known[f]

    def dominant(self, f: int) -> Element | None:
        """A term of constant modulus that outweighs all the others, by the triangle inequality."""
        return next(self._leads(f, ties=False), None)

    def _leads(self, f: int, *, ties: bool) -> Iterator[Element]:
        field, terms = self.field, []
        for powers, c in field.monomials(f) if len(field.factors[f]) <= LONGEST else ():
            bounds = [(bound, k) for g, k in powers.items() if (bound := self._modulus(g))]
            if len(bounds) < len(powers):
                return
            size = math.prod((bound[0] ** k for bound, k in bounds), start=abs(c))
            terms.append((size, all(bound[1] for bound, _ in bounds), powers, c))
        total = sum(term[0] for term in terms)
        # A bound that is not constant belongs to an open domain, and is never reached.
        ties = ties or not all(term[1] for term in terms)
        for size, constant, powers, c in terms:
            if constant and (2 * size > total or (2 * size == total and ties)):
                yield field.term(c, powers)

    def _modulus(self, g: int) -> tuple[fmpq, bool] | None:
        """(r, True) if |g| = r throughout, or (r, False) if |g| < r."""
        field, atom = self.field, self.field.atoms[g]
        if atom.head is I:
            return fmpq(1), True
        if atom.head == "exp":
            (exponent,) = atom.arguments
            if not (exponent + field.conjugate(exponent)).collected().terms:
                return fmpq(1), True
        if (disc := self._disc(g)) is not None:
            radius = disc.moduli.outer[1]
            return None if radius is None else (radius, False)
        span = self._range(g)
        if span is None or span.low is None or span.high is None or span.closed:
            return None
        return max(abs(span.low), abs(span.high)), False

    def _disc(self, g: int) -> Disc | None:
        atom = self.field.atoms[g]
        if atom.head == "conjugate":
            inner = self.field.as_generator(atom.arguments[0])
            return None if inner is None else self._disc(inner)
        if atom.is_variable:
            domain = domain_of(atom.head, self.field.where)
            return domain if isinstance(domain, Disc) else None
        return None

    def _range(self, g: int) -> Range | None:
        """Where a real generator lies."""
        atom = self.field.atoms[g]
        if atom.head == "exp" and self.field.is_real(atom.arguments[0]):
            return Range(fmpq(0), None, closed=not self._finite_log(atom.arguments[0]))
        if g in self.not_negative:
            return Range(fmpq(0), None, closed=not self.not_negative[g])
        if self.is_positive_function(g):
            return Range(fmpq(0), None)
        if isinstance(atom.head, Constant) and atom.head is not I:
            return _about(atom.head)
        if not atom.is_variable:
            return None
        domain = domain_of(atom.head, self.field.where)
        if isinstance(domain, Reals):
            return Range(*domain.outer, closed=domain.closed)
        if isinstance(domain, Integers):
            low, high = (fmpq(n) if isinstance(n, int) else None for n in (domain.low, domain.high))
            return Range(low, high, closed=True)
        return None

    def _polya(self, f: int) -> Sign | None:
        """Map each variable's range onto t > 0, and see whether all coefficients have one sign.

        The variables are the real generators, and |z|² or x² where only those occur.
        """
        field, terms = self.field, self.field.monomials(f)
        spans: dict[int, tuple[Range, int]] = {}
        for g in field.degrees[f]:
            if (disc := self._disc(g)) is not None:
                (partner,) = field.conjugate(field.generator(g)).generators
                if any(powers.get(g) != powers.get(partner) for powers, _ in terms):
                    return None
                if g < partner:
                    radius = disc.moduli.outer[1]
                    spans[g] = Range(fmpq(0), radius and radius**2, closed=True), 1
            elif (span := self._range(g)) is None:
                return None
            elif span.low is None and span.high is None:
                if any(powers.get(g, 0) % 2 for powers, _ in terms):
                    return None
                spans[g] = Range(fmpq(0), None, closed=True), 2
            else:
                spans[g] = span, 1
        shifted = (g for g, (span, _) in spans.items() if span.low != 0 or span.high is not None)
        if math.prod(field.degrees[f][g] + 1 for g in shifted) > MOST_TERMS:
            return None
        context = fmpq_mpoly_ctx.get(("t", len(spans)), "lex")
        total = context.constant(0)
        for powers, c in terms:
            term = context.constant(c)
            for t, (g, ((low, high, _), step)) in zip(context.gens(), spans.items(), strict=True):
                k, degree = powers.get(g, 0) // step, field.degrees[f][g] // step
                if low is None or high is None:
                    term *= (high - t if low is None else low + t) ** k
                else:
                    term *= (low + high * t) ** k * (1 + t) ** (degree - k)
            total += term
        directions = {1 if c > 0 else -1 for c in total.coeffs()}
        if len(directions) != 1:
            return None
        closed = [k for k, (span, _) in enumerate(spans.values()) if span.closed]
        # An integer may also sit at its upper end, which is t = ∞.
        capped = any(
            self._disc(g) is None and r.closed and r.high is not None for g, (r, _) in spans.items()
        )
        strict = not capped and any(not any(powers[k] for k in closed) for powers in total.monoms())
        return Sign(directions.pop(), strict)
