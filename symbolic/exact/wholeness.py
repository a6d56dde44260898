"""How an element depends on the integer variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from beltrami.symbolic.exact.coefficients import by_powers
from beltrami.symbolic.exact.factored import Element
from flint import fmpq

if TYPE_CHECKING:
    from beltrami.symbolic.exact.field import Field


def has_integers(field: Field, z: Element) -> bool:
    return any(map(field.is_integer, field.variables(z)))


def whole_part(field: Field, z: Element) -> Element:
    """Its terms in the integer variables and its constant, with their coefficients rounded down."""
    parts = []
    for term in field.summands(z):
        ((monomial, c),) = term.terms.items()
        if term.is_polynomial and all(map(field.is_integer, term.generators)):
            parts.append(Element(field, {monomial: fmpq(1)}) * field.constant(c.floor()))
    return field.sum(parts)


def is_whole(field: Field, z: Element) -> bool:
    return (
        all(map(field.is_integer, z.generators))
        and not (z - whole_part(field, z)).collected().terms
    )


def always_varies(field: Field, z: Element) -> bool:
    """Whether it is a polynomial that is not constant, whatever values the integers take."""
    below = (field.factor(f) for monomial in z.terms for f, k in monomial if k < 0)
    if any(map(field.variables, below)) or not all(_is_plain(field, g) for g in z.generators):
        return False
    terms = by_powers(
        z, lambda g: bool(field.variables(field.generator(g))) and not field.is_integer(g)
    )
    slopes = (c.collected() for powers, c in terms.items() if powers)
    return any(c.terms and all(map(field.signs.never_zero, c.factors)) for c in slopes)


def _is_plain(field: Field, g: int) -> bool:
    """Whether it is a constant, a variable or the conjugate of one."""
    atom = field.atoms[g]
    if atom.head == "conjugate":
        return all(_is_plain(field, h) for h in atom.arguments[0].generators)
    return not atom.arguments and not atom.is_unknown


def at_each_order(field: Field, test: Callable[..., Any], arguments: Sequence[Element]) -> bool:
    """A record's test of rational arguments, where the first may also be a whole variable.

    Such a test asks only whether an order is whole, and how it compares with 0.
    """
    first, *numbers = (a.rational for a in arguments)
    if first is not None or not is_whole(field, arguments[0]):
        return bool(test(first, *numbers))
    sign = field.signs.of(arguments[0])
    least = -1 if sign is None or sign.direction < 0 else int(sign.strict)
    return all(test(fmpq(n), *numbers) for n in range(least, 3))
