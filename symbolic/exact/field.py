"""The field of functions: rational functions of variables, their conjugates and further atoms.

An atom, such as log(1 − z), is one more generator. Treating it as independent can miss a zero but
cannot invent one. Exponentials and logarithms are first split as far as is valid on the whole
domain, so that most identities among them become rational.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, cast

from beltrami.symbolic.exact.factored import Element, Ring
from beltrami.symbolic.exact.signs import Signs
from beltrami.symbolic.exact.wholeness import at_each_order, has_integers, whole_part
from beltrami.symbolic.functions import record
from beltrami.symbolic.functions.record import Cut
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import PI, I, Node
from beltrami.symbolic.points.derivatives import Jet
from beltrami.symbolic.points.domains import Disc, Integers, Where, domain_of
from flint import fmpq, fmpz

from beltrami.errors import UnsupportedError

# A root is tied to its power through a chain of these prime roots, or else is left independent.
PRIMES, MAX_ROOT = tuple(n for n in range(1000) if fmpz(n).is_prime()), 2**64
# exp(iπ/q) is (√a + i√b)/2 for these q, a and b.
ROOTS_OF_UNITY = {3: (1, 3), 4: (2, 2), 6: (3, 1)}


@dataclass(frozen=True, eq=False)
class Atom:
    """What a generator stands for: a variable or constant, or a function of elements.

    The head of a function is its name in the table, a user's `Unknown` one, or the `Meaning` of
    one that depends on all variables.
    """

    head: Any
    arguments: tuple[Element, ...] = ()
    # For an unknown function, the variables or the arguments by which it is differentiated.
    derivatives: tuple[int, ...] = ()

    @property
    def is_variable(self) -> bool:
        return isinstance(self.head, tree.Symbol | tree.Entry)

    @property
    def is_function(self) -> bool:
        return isinstance(self.head, str) and self.head != "conjugate"

    @property
    def is_unknown(self) -> bool:
        return isinstance(self.head, tree.Meaning)


class Field(Ring):
    def __init__(self, where: Where) -> None:
        super().__init__()
        self.where = dict(where)
        self.atoms: list[Atom] = []
        self.signs = Signs(self)
        self.depends_on = cache(self._depends_on)
        self._numbers: dict[Hashable, Element] = {}
        self._conjugates: dict[int, Element] = {}
        # Whether some power uᵃ may have u = 0, and so may be 0 or ∞ as a varies.
        self.has_wild_power = False
        # Whether some integral has converged only because it oscillates.
        self.has_slow_wave = False
        # The logarithms of those bases of differentiated roots and powers that may be 0.
        self.kinked_bases: set[int] = set()
        # The factors whose sign would have mattered, under a logarithm or in a condition.
        self.kinks: set[int] = set()

    def atom(self, head: Any, *arguments: Element, derivatives: tuple[int, ...] = ()) -> Element:
        arguments = tuple(a.collected() for a in arguments)
        key = (head, derivatives, *(a.key for a in arguments))
        if key not in self._numbers:
            g = self.new_generator()
            self.atoms.append(Atom(head, arguments, derivatives))
            self._numbers[key] = self.generator(g)
            if head is I:
                self.relations[g] = self.variable(g) ** 2 + 1
        return self._numbers[key]

    def as_generator(self, element: Element) -> int | None:
        generators = element.generators
        g = next(iter(generators), None)
        return g if g is not None and element.terms == self.generator(g).terms else None

    def _depends_on(self, g: int, x: int) -> bool:
        atom = self.atoms[g]
        inner = (h for a in atom.arguments for h in a.generators)
        return g == x or atom.is_unknown or any(self.depends_on(h, x) for h in inner)

    def variables(self, element: Element) -> set[int]:
        """The generators of the variables and unknown functions in it, also inside functions."""
        found = set()
        for g in element.generators:
            atom = self.atoms[g]
            found |= {g} if atom.is_variable or atom.is_unknown else set()
            found.update(*map(self.variables, atom.arguments))
        return found

    def is_integer(self, g: int) -> bool:
        atom = self.atoms[g]
        return atom.is_variable and isinstance(domain_of(atom.head, self.where), Integers)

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
        products = (Element(self, {m: c}).rooted() for m, c in element.terms.items())
        for term in self.summands(self.sum(products)):
            ((monomial, c),) = term.terms.items()
            unit = Element(self, {monomial: fmpq(1)})
            factors.append(self._exp(unit, int(c.denominator)) ** int(c.numerator))
        return self.product(factors)

    def _exp(self, unit: Element, q: int) -> Element:
        """exp(unit/q), which is a q-th root of exp(unit)."""
        g = self.as_generator(unit)
        if q == 1 and g is not None and self.atoms[g].head == "log":
            return self.atoms[g].arguments[0]
        if q == 1 and g is not None and self.atoms[g].head == "loggamma":
            return self.atom("gamma", *self.atoms[g].arguments)
        if q == 1 and g is not None and self.atoms[g].head == "conjugate":
            inner = self.atoms[min(self.atoms[g].arguments[0].generators)]
            if inner.head == "log":
                return self.conjugate(inner.arguments[0])
        if q <= 2 and self._is_half_turn(unit):
            return self.atom(I) ** (2 // q)
        if q in ROOTS_OF_UNITY and self._is_half_turn(unit):
            half = self.constant(fmpq(1, 2))
            x, y = (self.power(self.constant(n), half) for n in ROOTS_OF_UNITY[q])
            return ((x + self.atom(I) * y) * half).collected()
        prime = next((p for p in PRIMES if q % p == 0), None) if q < MAX_ROOT else None
        power = self._exp(unit, q // prime) if prime else None
        root = self.atom("exp", unit * self.constant(fmpq(1, q)))
        (g,) = root.generators
        if power is not None and power.is_polynomial and g not in self.relations:
            self.relations[g] = self.variable(g) ** prime - power.expanded()
        if q == 1 and self._is_half_turn(unit, whole_times=True):  # as (−1)ⁿ is
            self.relations[g] = self.variable(g) ** 2 - 1
        return root

    def _is_half_turn(self, angle: Element, *, whole_times: bool = False) -> bool:
        """Whether a product is iπ, or iπ times integer variables."""
        ((monomial, _),) = angle.terms.items()
        if any(self.weights[f] or k < 0 for f, k in monomial):
            return False
        powers = {min(self.degrees[f]): k for f, k in monomial}
        rest = {g: k for g, k in powers.items() if not (whole_times and self.is_integer(g))}
        return {self.atoms[g].head: k for g, k in rest.items()} == {I: 1, PI: 1} and len(rest) == 2

    def log(self, element: Element, *, principal: bool = True) -> Element:
        """Only factors that are never negative may be split off the principal logarithm.

        Any other branch is split by all factors, which is right for a whole power.
        """
        element = element.rooted()
        if not element.terms:
            raise ZeroDivisionError("a logarithm is taken of zero")
        self.divisors |= element.factors
        self.kinks |= element.factors
        parts, rest = self.signs.split(element)
        ((monomial, c),) = rest.terms.items()
        logs = [self.constant(k) * self._log(part) for part, k in parts]
        for n, direction in ((abs(c.numerator), 1), (c.denominator, -1)):
            for prime, k in n.factor_smooth(20):
                logs.append(self.constant(direction * k) * self._log(self.constant(prime)))
        if monomial and principal:
            return self.sum([*logs, self.atom("log", rest * self.constant(1 / abs(c)))])
        logs += [self._log_of_factor(f) * self.constant(k) for f, k in monomial]
        if c < 0:
            logs.append(self.atom(I) * self.atom(PI))
        return self.sum(logs)

    def _log(self, positive: Element) -> Element:
        ((monomial, c),) = positive.terms.items()
        waves = [(self.atoms[min(self.degrees[f])], k) for f, k in monomial if not self.weights[f]]
        if monomial and c == 1 and sum(atom.head == "exp" for atom, _ in waves) == len(monomial):
            exponent = self.sum(atom.arguments[0] * self.constant(k) for atom, k in waves)
            if self.is_real(exponent):
                return exponent
        g = self.as_generator(positive)
        if g is not None and self.atoms[g].head == "gamma" and self.signs.is_positive_function(g):
            return self.atom("loggamma", *self.atoms[g].arguments)
        return self.atom("log", positive)

    def power(self, base: Element, exponent: Element) -> Element:
        """The principal power exp(exponent · log base)."""
        n = exponent.collected().rational
        if n is not None and n.denominator == 1:
            return base ** int(n.numerator)
        if n is not None and n > 0 and not base.collected().terms:
            return self.constant(0)
        logarithm = self.log(base)
        if n is None and not all(map(self.signs.never_zero, base.collected().factors)):
            self.has_wild_power = True
        if not has_integers(self, exponent):
            return self.exp(exponent * logarithm)
        count = whole_part(self, exponent)
        return self.exp((exponent - count) * logarithm + count * self.log(base, principal=False))

    def _log_of_factor(self, f: int) -> Element:
        g = self.as_generator(self.factor(f))
        if g is not None and self.atoms[g].head == "exp":
            return self.atoms[g].arguments[0]
        if g is not None and self.atoms[g].head is I:
            return self.atom(I) * self.atom(PI) * self.constant(fmpq(1, 2))
        return self.atom("log", self.factor(f))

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
        if head is I:
            return -itself
        if head == "conjugate":
            return arguments[0]
        if head == "exp":
            return self.exp(self.conjugate(arguments[0]))
        if head == "log" and self.signs.avoids_cut(arguments[0]):
            return self.log(self.conjugate(arguments[0]))
        if head != "log" and isinstance(head, str) and self.is_off_cuts(atom):
            return self.atom(head, *map(self.conjugate, arguments))
        if atom.is_variable:
            is_real = not isinstance(domain_of(head, self.where), Disc)
        else:
            is_real = isinstance(head, tree.Constant | forms.Unknown)
        return itself if is_real else self.atom("conjugate", itself)

    def cut_distances(self, atom: Atom) -> list[Element]:
        """For each cut of a function, what is a real number ≤ 0 on that cut."""

        def distance(cut: Cut) -> Element:
            slope = complex(cut.slope)
            turn = self.constant(int(slope.real)) + self.constant(int(slope.imag)) * self.atom(I)
            return (self.constant(cut.offset) + turn * atom.arguments[-1]).collected()

        function = record(atom.head)
        if function.composite or function.has_other_cut:  # any point may be on a cut
            return [self.constant(-1)]
        if at_each_order(self, function.cutless, atom.arguments):
            return []
        return list(map(distance, function.cuts))

    def is_off_cuts(self, atom: Atom) -> bool:
        """Whether conj f(z) = f(conj z) on the whole domain, as it is off the cuts."""
        distances = self.cut_distances(atom)
        return all(not u.terms or self.signs.avoids_cut(u) for u in distances)

    def formula(self, element: Element) -> Node:
        """The element as a tree."""
        terms = (
            tree.Mul((tree.number(c), *(self._polynomial(f) ** k for f, k in monomial)))
            for monomial, c in element.terms.items()
        )
        return tree.Add((tree.ZERO, *terms))

    def _polynomial(self, f: int) -> Node:
        atoms = {g: self.atom_formula(g) for g in self.degrees[f]}
        terms = (
            tree.Mul((tree.number(c), *(atoms[g] ** k for g, k in powers.items())))
            for powers, c in self.monomials(f)
        )
        return tree.Add(tuple(terms))

    def atom_formula(self, g: int) -> Node:
        atom = self.atoms[g]
        arguments = tuple(map(self.formula, atom.arguments))
        if atom.is_unknown:
            return Jet(text(tree.Named(atom.head, arguments)), tuple(map(str, atom.derivatives)))
        if isinstance(atom.head, forms.Unknown):
            slots = tuple(tree.Symbol(f"u{k + 1}", "real", (), -1) for k in range(len(arguments)))
            by = (slots[k] for k in atom.derivatives)
            slope = reduce(tree.Derivative, by, cast(Node, forms.Applied(atom.head, slots)))
            if atom.derivatives:
                return forms.Subs(tree.Lambda(slots, slope), arguments)
            return forms.Applied(atom.head, arguments)
        return tree.Call(atom.head, arguments) if arguments else atom.head
