"""Showing that what was divided by vanishes on no open set.

The field's generators are formal. As functions, two of its elements can have the product 0 while
neither is 0, as |y| − y and |y| + y do. An identity that was reached by dividing by such an element
says nothing where it vanishes. Each divisor must therefore be one of these:

- a polynomial in the variables, or shown never to vanish;
- analytic on the whole domain, which is connected, and not 0 at one point;
- a polynomial in a root, whose product with its other branches is of these kinds;
- a polynomial in the variables and one transcendental function of them.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from itertools import islice

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Field
from beltrami.symbolic.exact.signs import Signs
from beltrami.symbolic.functions import record
from beltrami.symbolic.language.forms import Unknown
from beltrami.symbolic.language.tree import PI, I, has
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import NoValueError

from beltrami.runtime.precision import working_precision


class Thinness:
    def __init__(self, field: Field) -> None:
        # Assumptions may cut the domain into parts, so these signs know nothing of them.
        self.field, self.signs = field, Signs(field)
        self.of_factor = cache(self._of_factor)
        self.is_analytic = cache(self._analytic)

    def of(self, element: Element) -> bool:
        """Whether the zeros of an element are thin."""
        product = element.collected()
        return bool(product.terms) and all(map(self.of_factor, product.factors))

    def _of_factor(self, f: int) -> bool:
        field, generators = self.field, set(self.field.degrees[f])
        if all(map(self._is_free, generators)) or field.signs.never_zero(f):
            return True
        if not (hard := sorted(g for g in generators if not self.is_analytic(g))):
            return self.has_value(field.factor(f), other_than_zero=True)
        if (g := field.as_generator(field.factor(f))) is not None:
            return self._of_generator(g)
        if (root := hard[-1]) in field.relations:
            norm = field.factors[f].resultant(field.relations[root], f"v{root}")
            return self.of(field.factorise(norm))
        is_alone = all(map(self._is_free, generators - {hard[0]}))
        return is_alone and self._is_transcendental(hard[0])

    def _of_generator(self, g: int) -> bool:
        field, atom = self.field, self.field.atoms[g]
        if atom.head == "exp":  # it vanishes only where a logarithm's argument does
            return True
        if atom.head == "log":
            return self.of(atom.arguments[0] - field.constant(1))
        if atom.head == "conjugate":
            return self.of(atom.arguments[0])
        return self._is_transcendental(g)

    def _is_free(self, g: int) -> bool:
        """Whether a generator is algebraically independent of all others that are."""
        atom = self.field.atoms[g]
        if atom.head == "conjugate":
            return all(map(self._is_free, atom.arguments[0].generators))
        if isinstance(atom.head, Unknown):
            return all(self._is_free(h) for a in atom.arguments for h in a.generators)
        return atom.is_variable or atom.is_unknown or atom.head in (I, PI)

    def _is_transcendental(self, g: int) -> bool:
        """Whether it is a logarithm or an inverse function, at a rational function that varies."""
        field, atom = self.field, self.field.atoms[g]
        if (
            not isinstance(atom.head, str)
            or len(atom.arguments) != 1
            or atom.head in ("exp", "conjugate")
            or self._may_be_flat(g)
        ):
            return False
        (z,) = atom.arguments
        variables = field.variables(z)
        return (
            bool(variables)
            and all(map(self._is_free, z.generators))
            and not any(map(field.is_integer, variables))
        )

    def _may_be_flat(self, g: int) -> bool:
        """Whether it is a function such as floor, which is constant on open sets."""
        head = self.field.atoms[g].head
        return isinstance(head, str) and record(head).real_only

    def _analytic(self, g: int) -> bool:
        """Whether it is one analytic function on the whole domain, but for poles."""
        field, atom = self.field, self.field.atoms[g]
        if self._is_free(g) or not (variables := field.variables(field.generator(g))):
            return True
        if g in field.relations and all(map(field.is_integer, variables)):
            return False  # such as (−1)ⁿ, which is 1 for half of its values
        if self._may_be_flat(g):
            return False
        if not all(self.is_analytic(h) for a in atom.arguments for h in a.generators):
            return False
        if not isinstance(atom.head, str):  # an indicator, which has a sign, is 0 or 1
            return not hasattr(atom.head, "sign")
        distances = field.cut_distances(atom)
        is_clear = (self._is_regular(u) and u.terms and self.signs.avoids_cut(u) for u in distances)
        return all(is_clear) and all(self.signs.never_zero(f) for u in distances for f in u.factors)

    def _is_regular(self, element: Element) -> bool:
        """Whether it has no pole on the domain, also inside its functions."""
        below = (f for monomial in element.terms for f, k in monomial if k < 0)
        inner = (a for g in element.generators for a in self.field.atoms[g].arguments)
        return all(map(self.signs.never_zero, below)) and all(map(self._is_regular, inner))

    def is_plain(self, element: Element) -> bool:
        """Whether it has no index in it, so that it can be evaluated at a point."""
        for atom in (self.field.atoms[g] for g in element.generators):
            is_function = isinstance(atom.head, str | Unknown) or atom.is_unknown
            if atom.arguments and not (is_function and all(map(self.is_plain, atom.arguments))):
                return False
        return True

    def has_value(self, element: Element, *, other_than_zero: bool = False) -> bool:
        formula = self.field.formula(element)
        formula = Unfolder()(formula) if has(formula, Unknown) else formula
        with working_precision(256):
            for point in islice(Space(self.field.where, (), [formula]).random(), 12):
                with suppress(NoValueError):
                    value = Balls(point).ball(formula)
                    if not (other_than_zero and 0 in value):
                        return True
        return False
