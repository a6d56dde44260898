"""Elements of the field as SymPy expressions, written as people write them."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING, Any

import sympy as sp
from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.factored import Element, Monomial
from beltrami.symbolic.functions import ELEMENTARY
from beltrami.symbolic.language import door, notation, tree
from flint import fmpq
from sympy import Expr

if TYPE_CHECKING:
    from beltrami.symbolic.exact.field import Field

MOST_GROUPED = 200


class Writer:
    def __init__(self, field: Field) -> None:
        self.field = field
        self._factors: dict[int, tuple[Expr, Expr]] = {}
        self._atoms: dict[int, Expr] = {}

    def __call__(self, element: Element) -> Expr:
        """The element, factored as it is in the field."""
        return sp.Add(*(self._term(monomial, c) for monomial, c in element.terms.items()))

    def briefly(self, element: Element) -> Expr:
        """As a sum over its special functions, if that is much shorter than one quotient."""
        field, whole = self.field, self(element)

        def is_special(g: int) -> bool:
            return field.atoms[g].is_function and field.atoms[g].head not in ELEMENTARY

        size = sum(len(field.factors[f]) for f in element.factors)
        if size > MOST_GROUPED or not any(map(is_special, element.generators)):
            return whole
        terms = by_powers(element, is_special).items()
        grouped = sp.Add(*(self(c.collected()) * self._term(m, fmpq(1)) for m, c in terms))
        return grouped if sp.count_ops(grouped) < sp.count_ops(whole) * 3 / 4 else whole

    def _term(self, monomial: Monomial, c: fmpq) -> Expr:
        powers = [(*self.factor(f), k) for f, k in monomial]
        coefficient = _rational(c) * sp.Mul(*(content**k for content, _, k in powers))
        product = sp.Mul(*(factor**k for _, factor, k in powers))
        keep = product.is_Add and abs(coefficient) != 1
        return sp.Mul(coefficient, product, evaluate=False) if keep else coefficient * product

    def factor(self, f: int) -> tuple[Expr, Expr]:
        """A factor as a number times a sum such as 1 − z, or a − b."""
        if f not in self._factors:
            terms = (
                sp.Mul(_rational(c), *(self._atom(g) ** k for g, k in powers.items()))
                for powers, c in self.field.monomials(f)
            )
            content, factor = sp.Add(*terms).primitive()
            first = factor.as_coeff_Add()[0] or factor.as_ordered_terms()[0]
            sign = -1 if first.could_extract_minus_sign() else 1
            self._factors[f] = sign * content, sign * factor
        return self._factors[f]

    def _power(self, exponent: Element) -> Expr | None:
        """exp(a·log u) is how the field has the principal power uᵃ."""
        field = self.field
        logs = [g for g in exponent.generators if field.atoms[g].head == "log"]
        if len(logs) != 1:
            return None
        a = exponent * field.term(fmpq(1), {logs[0]: -1})
        base = self(*field.atoms[logs[0]].arguments)
        return None if logs[0] in a.generators else sp.Pow(base, self(a))

    def _atom(self, g: int) -> Expr:
        if g not in self._atoms:
            atom = self.field.atoms[g]
            if atom.is_unknown:
                named: tree.Node = tree.Named(
                    atom.head, tuple(door.from_sympy(self(a)) for a in atom.arguments)
                )
                variables = (door.from_sympy(self._atom(x)) for x in atom.derivatives)
                self._atoms[g] = notation.Inert(reduce(tree.Derivative, variables, named))
            elif atom.head == "exp" and (power := self._power(*atom.arguments)) is not None:
                self._atoms[g] = power
            elif isinstance(atom.head, str):
                self._atoms[g] = door.function(atom.head, *map(self, atom.arguments))
            elif not atom.arguments:
                self._atoms[g] = door.to_sympy(atom.head)
            else:
                self._atoms[g] = notation.Inert(self.field.atom_formula(g))
        return self._atoms[g]


def written(element: Element) -> Expr:
    field: Any = element.ring
    return Writer(field)(element)


def _rational(c: fmpq) -> Expr:
    return sp.Rational(int(c.numerator), int(c.denominator))
