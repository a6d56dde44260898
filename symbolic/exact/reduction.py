"""A function of the table in the field: reduced by the rules in its record, or else an atom."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Field
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.functions import record
from beltrami.symbolic.functions.record import Function
from beltrami.symbolic.language.parser import formula

from beltrami.errors import UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter

MAX_SHIFT = 200


def at(interpret: Interpreter, name: str, text: str, arguments: list[Element]) -> Element:
    """A formula of a record, at these arguments."""
    function = formula(name, text)
    return interpret(function.body, dict(zip(function.variables, arguments, strict=True)))


def reduced(interpret: Interpreter, name: str, arguments: list[Element]) -> Element:
    field, function = interpret.field, record(name)
    basic = {"exp": field.exp, "log": field.log, "conjugate": field.conjugate}
    if name in basic:
        return basic[name](*arguments)
    arguments = [a.collected() for a in arguments]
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
    margins = (value(text) for text in function.provided)
    if function.definition and all(
        field.signs.of(u + field.conjugate(u)) == POSITIVE for u in margins
    ):
        return value(function.definition)
    for place, known in function.values.items() if not field.variables(z) else ():
        if not (z - value(place)).collected().terms:
            return value(known)
    if function.reflection and min(z.terms.values(), default=0) < 0:
        return value(function.reflection, -z)
    if function.recurrence and function.recurs(*numbers) and (shift := _shift(field, z)):
        return _shifted(interpret, function, arguments, shift)
    return field.atom(name, *arguments)


def _shift(field: Field, z: Element) -> int:
    """By how much an argument is above its standard place, where its constant term is below 1.

    The place is one higher for integers or if only that keeps it positive, so k! stays Γ(k + 1).
    """
    constant = field.sum(t for t in field.summands(z) if t.rational is not None).rational
    shift = int(constant.floor()) if constant else 0
    low, high = (field.signs.of(z - field.constant(n)) for n in (shift, shift - 1))
    variables = field.variables(z)
    is_whole = bool(variables) and all(map(field.is_integer, variables))
    if low != POSITIVE and (high == POSITIVE or is_whole):
        shift -= 1
    return shift if abs(shift) <= MAX_SHIFT else 0


def _shifted(interpret: Interpreter, f: Function, arguments: list[Element], shift: int) -> Element:
    assert f.recurrence
    field, (*others, z) = interpret.field, arguments
    base = z - field.constant(shift)
    value = reduced(interpret, f.name, [*others, base])
    for k in range(shift) if shift > 0 else range(-1, shift - 1, -1):
        place = [*others, base + field.constant(k)]
        factor, term = (at(interpret, f.name, text, place) for text in f.recurrence)
        value = factor * value + term if shift > 0 else (value - term) / factor
    return value
