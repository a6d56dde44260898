"""A function of the table in the field: reduced by the rules in its record, or else an atom."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Field
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.wholeness import always_varies, at_each_order, is_whole, whole_part
from beltrami.symbolic.functions import record
from beltrami.symbolic.functions.record import Function
from beltrami.symbolic.language.parser import formula

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter

MAX_SHIFT = 200
# Higher orders stay, since their recurrence loses digits in a closed form.
LOWERED = (2, 3)


def at(interpret: Interpreter, name: str, text: str, arguments: list[Element]) -> Element:
    """A formula of a record, at these arguments."""
    function = formula(name, text)
    return interpret(function.body, dict(zip(function.variables, arguments, strict=True)))


def reduced(interpret: Interpreter, name: str, arguments: list[Element]) -> Element:
    field, function = interpret.field, record(name)
    basic = {"exp": field.exp, "log": field.log, "conjugate": field.conjugate}
    if name in basic:
        return basic[name](*arguments)
    arguments = [a.rooted() for a in arguments]
    numbers, (*others, z) = [a.rational for a in arguments], arguments

    def value(text: str, last: Element = z) -> Element:
        return at(interpret, name, text, [*others, last])

    if None not in numbers:
        if function.undefined(*numbers):
            raise ZeroDivisionError(f"{name} is taken where it is undefined")
        if (exact := function.rational(*numbers)) is not None:
            return field.constant(exact)
    if function.real_only and not all(map(field.is_real, arguments)):
        raise UnsupportedError(f"the arguments of {name} are not shown to be real")
    if simpler := function.special(*numbers):
        return value(simpler)
    if _may_define(interpret, function, arguments):
        return value(function.definition)
    if function.parities and (text := _at_a_whole_order(field, function, *arguments)):
        return value(text)
    if name == "floor":
        return _floor(field, z)
    if function.branches and (side := _side(field, value(function.kink))):
        return value(function.branches[side < 0])
    for place, known in function.values.items() if not field.variables(z) else ():
        if not (z - value(place)).collected().terms:
            return value(known)
    if function.reflection and min(z.terms.values(), default=0) < 0:
        return value(function.reflection, -z)
    if function.recurrence and at_each_order(field, function.recurs, arguments):
        return _shifted(interpret, function, arguments)
    return field.atom(name, *arguments)


def _at_a_whole_order(field: Field, f: Function, n: Element, z: Element) -> str | None:
    """A formula with the opposite order or argument, or with lower orders."""
    if not is_whole(field, n):
        return None
    by_order, by_argument = f.parities
    if by_order and min(n.terms.values(), default=0) < 0:
        return by_order
    is_covered = by_order or ((sign := field.signs.of(n)) and sign.direction > 0)
    if by_argument and is_covered and min(z.terms.values(), default=0) < 0:
        return by_argument
    is_divisor = z.terms and all(map(field.signs.never_zero, z.factors))
    return f.lowering if n.rational in LOWERED and is_divisor else None


def _may_define(interpret: Interpreter, f: Function, arguments: list[Element]) -> bool:
    field = interpret.field
    if not f.definition or (f.composite and f.derivatives):
        return False
    if f.continuous_in:
        others = dict(zip(f.arguments, arguments, strict=True))
        own = others.pop(f.continuous_in)
        are_fixed = all(field.is_integer(x) for a in others.values() for x in field.variables(a))
        if are_fixed and always_varies(field, own):
            return True
    margins = (at(interpret, f.name, text, arguments) for text in f.provided)
    return all(field.signs.of(u + field.conjugate(u)) == POSITIVE for u in margins)


def _side(field: Field, u: Element) -> int:
    """1 or −1 if it keeps that sign and is never 0, since a jump has a value of its own."""
    sign = field.signs.of(u)
    if sign and sign.strict and not field.has_wild_power:
        return sign.direction
    field.kinks |= u.collected().factors
    return 0


def _floor(field: Field, z: Element) -> Element:
    """Whole terms are taken out of it, and what is left may be shown to lie between 0 and 1."""
    whole = whole_part(field, z)
    rest, one = (z - whole).collected(), field.constant(1)
    if not rest.terms or (_side(field, rest), _side(field, one - rest)) == (1, 1):
        return whole
    return whole + field.atom("floor", rest)


def _shift(field: Field, z: Element) -> int:
    """By how much an argument is above its standard place, where its constant term is below 1.

    The place is one higher for integers or if only that keeps it positive, so k! stays Γ(k + 1).
    """
    constant = field.sum(t for t in field.summands(z) if t.rational is not None).rational
    shift = int(constant.floor()) if constant else 0
    low, high = (field.signs.of(z - field.constant(n)) for n in (shift, shift - 1))
    variables = field.variables(z)
    of_integers = z.is_polynomial and bool(variables) and all(map(field.is_integer, variables))
    if low != POSITIVE and (high == POSITIVE or of_integers):
        shift -= 1
    return shift if abs(shift) <= MAX_SHIFT else 0


def _shifted(interpret: Interpreter, f: Function, arguments: list[Element]) -> Element:
    field, z = interpret.field, arguments[f.stepped]
    shift = _shift(field, z)

    def place(k: int) -> list[Element]:
        moved = list(arguments)
        moved[f.stepped] = z + field.constant(k - shift)
        return moved

    steps = [
        [at(interpret, f.name, text, place(k)) for text in f.recurrence or ()]
        for k in (range(shift) if shift > 0 else range(-1, shift - 1, -1))
    ]
    # A factor that is 0 may stand beside a pole, as in rf(−k, k + 1) for k < 0.
    if not steps or not all(factor.collected().terms for factor, _ in steps):
        return field.atom(f.name, *arguments)
    if _shift(field, place(0)[f.stepped].collected()):  # a quotient has no one constant term
        return field.atom(f.name, *arguments)
    value = reduced(interpret, f.name, place(0))
    for factor, term in steps:
        value = factor * value + term if shift > 0 else (value - term) / factor
    return value
