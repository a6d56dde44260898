"""The field of functions: rational functions of variables, their conjugates and further atoms.

An atom, such as log(1 − z), is one more generator. Treating it as independent can miss a zero but
cannot invent one. Exponentials and logarithms are first split as far as is valid on the whole
domain, so that most identities among them become rational.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import sympy as sp
from beltrami.symbolic.algebra.factored import Element, Monomial, Ring
from beltrami.symbolic.algebra.functions import HOLOMORPHIC, applied, legendre
from beltrami.symbolic.algebra.signs import Signs
from beltrami.symbolic.domain import Disc, Where, domain_of
from beltrami.symbolic.notation import D, Held
from flint import fmpq
from sympy import Expr

from beltrami.errors import UnsupportedError

# Each of these has conj f(z) = f(conj z): everywhere, or unless its last argument is negative.
MEROMORPHIC = (sp.gamma, sp.erf, sp.erfc, sp.factorial, sp.binomial)
CUT_BELOW_ZERO = (sp.loggamma, sp.polygamma, sp.zeta, sp.besselj, sp.besseli, sp.besselk)
REAL_CONSTANTS = (sp.pi, sp.EulerGamma, sp.Catalan)
# A root is tied to its power through a chain of these prime roots, or else is left independent.
PRIMES, MAX_ROOT = tuple(sp.primerange(1000)), 2**64


@dataclass(frozen=True, eq=False)
class Atom:
    """What a generator stands for: a variable or constant, or a function of elements."""

    head: Any
    arguments: tuple[Element, ...] = ()
    # For an arbitrary function, the variables by which it has been differentiated.
    derivatives: tuple[int, ...] = ()


class Field(Ring):
    def __init__(self, where: Where) -> None:
        super().__init__()
        self.where = dict(where)
        self.atoms: list[Atom] = []
        self.signs = Signs(self)
        self._numbers: dict[Hashable, Element] = {}
        self._conjugates: dict[int, Element] = {}
        self._written: dict[int, tuple[Expr, Expr]] = {}

    def atom(self, head: Any, *arguments: Element, derivatives: tuple[int, ...] = ()) -> Element:
        arguments = tuple(a.collected() for a in arguments)
        key = (head, derivatives, *(a.key for a in arguments))
        if key not in self._numbers:
            g = self.new_generator()
            self.atoms.append(Atom(head, arguments, derivatives))
            self._numbers[key] = self.generator(g)
            if head is sp.I:
                self.relations[g] = self.variable(g) ** 2 + 1
        return self._numbers[key]

    def as_generator(self, element: Element) -> int | None:
        generators = element.generators
        g = next(iter(generators), None)
        return g if g is not None and element.terms == self.generator(g).terms else None

    def depends_on(self, g: int, x: int) -> bool:
        atom = self.atoms[g]
        inner = (h for a in atom.arguments for h in a.generators)
        return g == x or hasattr(atom.head, "template") or any(self.depends_on(h, x) for h in inner)

    def is_special(self, element: Element) -> bool:
        """Whether it has a special function in it."""
        atoms = (self.atoms[g] for g in element.generators)
        return any(a.head in HOLOMORPHIC or any(map(self.is_special, a.arguments)) for a in atoms)

    def summands(self, element: Element) -> list[Element]:
        """The terms of the numerator, multiplied out, each over its denominator."""
        parts = []
        for monomial, c in element.terms.items():
            above = Element(self, {frozenset(p for p in monomial if p[1] > 0): c}).expanded()
            below = Element(self, {frozenset(p for p in monomial if p[1] < 0): fmpq(1)})
            for powers, d in above.terms():
                parts.append(self.factorise(self.context.term(d, powers)) * below)
        return [Element(self, {m: c}) for m, c in self.sum(parts).terms.items()]

    def exp(self, element: Element) -> Element:
        factors = []
        for term in self.summands(element):
            ((monomial, c),) = term.terms.items()
            unit = Element(self, {monomial: fmpq(1)})
            factors.append(self._exp(unit, int(c.denominator)) ** int(c.numerator))
        return self.product(factors)

    def _exp(self, unit: Element, q: int) -> Element:
        """exp(unit/q), which is a q-th root of exp(unit)."""
        g = self.as_generator(unit)
        if q == 1 and g is not None and self.atoms[g].head is sp.log:
            return self.atoms[g].arguments[0]
        if q <= 2 and self._is_half_turn(unit):
            return self.atom(sp.I) ** (2 // q)
        prime = next((p for p in PRIMES if q % p == 0), None) if q < MAX_ROOT else None
        power = self._exp(unit, q // prime) if prime else None
        root = self.atom(sp.exp, unit * self.constant(fmpq(1, q)))
        (g,) = root.generators
        if power is not None and power.is_polynomial and g not in self.relations:
            self.relations[g] = self.variable(g) ** prime - power.expanded()
        return root

    def _is_half_turn(self, angle: Element) -> bool:
        heads = {self.atoms[g].head for g in angle.generators}
        return heads == {sp.I, sp.pi} and self.meaning(angle) == sp.I * sp.pi

    def log(self, element: Element) -> Element:
        """The principal logarithm. Only factors that are never negative may be split off."""
        element = element.collected()
        if not element.terms:
            raise ZeroDivisionError("a logarithm is taken of zero")
        self.divisors |= element.factors
        parts, rest = self.signs.split(element)
        ((monomial, c),) = rest.terms.items()
        logs = [self.constant(k) * self._log(part) for part, k in parts]
        for n, direction in ((abs(c.numerator), 1), (c.denominator, -1)):
            for prime, k in n.factor_smooth(20):
                logs.append(self.constant(direction * k) * self._log(self.constant(prime)))
        if monomial:
            logs.append(self.atom(sp.log, rest * self.constant(1 / abs(c))))
        elif c < 0:
            logs.append(self.atom(sp.I) * self.atom(sp.pi))
        return self.sum(logs)

    def _log(self, positive: Element) -> Element:
        ((monomial, c),) = positive.terms.items()
        waves = [(self.atoms[min(self.degrees[f])], k) for f, k in monomial if not self.weights[f]]
        if monomial and c == 1 and sum(atom.head is sp.exp for atom, _ in waves) == len(monomial):
            exponent = self.sum(atom.arguments[0] * self.constant(k) for atom, k in waves)
            if self.is_real(exponent):
                return exponent
        return self.atom(sp.log, positive)

    def power(self, base: Element, exponent: Element) -> Element:
        """The principal power exp(exponent · log base)."""
        n = exponent.collected().rational
        if n is not None and n.denominator == 1:
            return base ** int(n.numerator)
        if n is not None and n > 0 and not base.collected().terms:
            return self.constant(0)
        return self.exp(exponent * self.log(base))

    def is_real(self, element: Element) -> bool:
        return not (element - self.conjugate(element)).collected().terms

    def conjugate(self, element: Element) -> Element:
        return element.map_factors(self._conjugate_factor)

    def _conjugate_factor(self, f: int) -> Element:
        if f not in self._conjugates:
            images = {g: self._conjugate_atom(g) for g in self.degrees[f]}
            if all(self.as_generator(image) == g for g, image in images.items()):
                self._conjugates[f] = self.factor(f)
            else:
                self._conjugates[f] = self.evaluate(f, images)
        return self._conjugates[f]

    def evaluate(self, f: int, images: dict[int, Element]) -> Element:
        """A factor with each generator replaced by its image."""
        return self.sum(
            self.product([self.constant(c), *(images[g] ** k for g, k in powers.items())])
            for powers, c in self.monomials(f)
        ).collected()

    def substitute(self, element: Element, values: dict[int, Element]) -> Element:
        """Put values for complex or real variables that no other atom depends on."""
        for x, value in list(values.items()):
            (partner,) = self.conjugate(self.generator(x)).generators
            values = {partner: self.conjugate(value)} | values
        element = element.collected()
        if any(self.depends_on(g, x) for g in element.generators - set(values) for x in values):
            raise UnsupportedError("no exact method for a substitution inside a function")
        return self.replaced(element, values)

    def replaced(self, element: Element, values: dict[int, Element]) -> Element:
        images = {g: values.get(g, self.generator(g)) for g in element.generators}
        return element.map_factors(lambda f: self.evaluate(f, images))

    def _conjugate_atom(self, g: int) -> Element:
        atom, itself = self.atoms[g], self.generator(g)
        head, arguments = atom.head, atom.arguments
        if head is sp.I:
            return -itself
        if head is sp.conjugate:
            return arguments[0]
        if head is sp.exp:
            return self.exp(self.conjugate(arguments[0]))
        if head is sp.log and self.signs.avoids_cut(arguments[0]):
            return self.log(self.conjugate(arguments[0]))
        if self._reflects(head, arguments):
            return self.atom(head, *map(self.conjugate, arguments))
        if isinstance(head, sp.Symbol | sp.Indexed):
            is_real = not isinstance(domain_of(head, self.where), Disc)
        else:
            is_real = head in REAL_CONSTANTS
        return itself if is_real else self.atom(sp.conjugate, itself)

    def _reflects(self, head: Any, arguments: tuple[Element, ...]) -> bool:
        """Whether conj f(z) = f(conj z) on the whole domain."""
        if head is sp.polylog:
            return self.signs.avoids_cut((self.constant(1) - arguments[1]).collected())
        if head in (sp.zeta, sp.polygamma):
            order = arguments[0].rational
            if len(arguments) == 1 or (order is not None and order >= 0 and order.denominator == 1):
                return True
        return head in MEROMORPHIC or (
            head in CUT_BELOW_ZERO and self.signs.avoids_cut(arguments[-1])
        )

    def meaning(self, element: Element) -> Expr:
        """The element as a SymPy expression, factored as it is here."""
        return sp.Add(*(self._term(monomial, c) for monomial, c in element.terms.items()))

    def _term(self, monomial: Monomial, c: fmpq) -> Expr:
        powers = [(*self.written(f), k) for f, k in monomial]
        coefficient = _rational(c) * sp.Mul(*(content**k for content, _, k in powers))
        product = sp.Mul(*(factor**k for _, factor, k in powers))
        keep = product.is_Add and abs(coefficient) != 1
        return sp.Mul(coefficient, product, evaluate=False) if keep else coefficient * product

    def written(self, f: int) -> tuple[Expr, Expr]:
        """A factor as a number times a sum as people write it: 1 − z, and a − b."""
        if f not in self._written:
            terms = (
                sp.Mul(_rational(c), *(self.atom_meaning(g) ** k for g, k in powers.items()))
                for powers, c in self.monomials(f)
            )
            content, factor = sp.Add(*terms).primitive()
            first = factor.as_coeff_Add()[0] or factor.as_ordered_terms()[0]
            sign = -1 if first.could_extract_minus_sign() else 1
            self._written[f] = sign * content, sign * factor
        return self._written[f]

    def atom_meaning(self, g: int) -> Expr:
        atom = self.atoms[g]
        head, arguments = atom.head, list(map(self.meaning, atom.arguments))
        if hasattr(head, "template"):
            return reduce(D, map(self.atom_meaning, atom.derivatives), head(*arguments))
        # These two are put in forms that SymPy cannot simplify wrongly later: see `applied`.
        if head is sp.legendre:
            return legendre(*arguments)
        if head is sp.conjugate and isinstance(arguments[0], sp.loggamma):
            return head(Held(*arguments))
        return applied(head, *arguments) if arguments else head


def _rational(c: fmpq) -> Expr:
    return sp.Rational(int(c.numerator), int(c.denominator))
