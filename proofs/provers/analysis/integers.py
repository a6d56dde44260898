"""That an argument leaves no value of an integer out.

An identity that holds off a thin set extends to that set by continuity. One value of an integer has
no neighbours, so there each divisor and each function must still be regular for almost all values
of the other variables.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from beltrami.symbolic.exact import reduction
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Atom, Field
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.wholeness import always_varies, has_integers, whole_part
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Integers, domain_of

from beltrami.errors import UnsupportedError

MOST_INTEGERS = 3


def require_regular(setting: Setting) -> None:
    """For all that the setting has evaluated."""
    field = setting.field
    setting.require_sound()
    if not all(_is_seldom_zero(setting, f) for f in sorted(field.divisors)):
        raise UnsupportedError("a divisor may be 0 at an integer")
    for atom in list(field.atoms):
        if atom.is_function and atom.head != "log" and not _is_seldom_undefined(setting, atom):
            raise UnsupportedError(f"{atom.head} may be undefined at an integer")


def _is_seldom_undefined(setting: Setting, atom: Atom) -> bool:
    field, function, z = setting.field, record(atom.head), atom.arguments[-1]

    def value(text: str) -> Element:
        return reduction.at(setting.interpret, atom.head, text, list(atom.arguments)).collected()

    if function.poles:
        return all(
            _varies(field, u) or is_never_a_pole(setting, u) for u in map(value, function.poles)
        )
    if function.is_entire or _varies(field, z):
        return True
    if not any(has_integers(field, u) for u in atom.arguments):
        return True
    margins = function.smooth_where
    return margins is not None and all(field.signs.of(value(u)) == POSITIVE for u in margins)


def _varies(field: Field, u: Element) -> bool:
    """With the other variables, whatever values the integers take."""
    return always_varies(field, u) if has_integers(field, u) else bool(field.variables(u))


def _is_seldom_zero(setting: Setting, f: int) -> bool:
    field, factor = setting.field, setting.field.factor(f)
    if not has_integers(field, factor) or field.signs.never_zero(f):
        return True
    if (g := field.as_generator(factor)) is not None and field.atoms[g].is_function:
        # The base of a power is a divisor in its own right.
        return field.atoms[g].head == "exp" or record(field.atoms[g].head).positive
    return always_varies(field, factor)


def is_never_a_pole(setting: Setting, u: Element) -> bool:
    """Whether it is none of 0, −1, −2, …."""
    field = setting.field
    if field.signs.of(u + field.conjugate(u)) == POSITIVE:
        return True
    rest = (u - whole_part(field, u)).collected()
    return not field.variables(rest) and not Balls().ball(field.formula(rest)).contains_integer()


def cases(setting: Setting, relation: Relation) -> Iterator[tuple[Setting, Relation]]:
    """With each integer above its least value or at it. The first case is the general one."""
    spans = {
        n: domain_of(n, setting.where)
        for n in sorted(relation.free, key=repr)
        if n in setting.where
    }
    above = {
        n: Integers(span.low + 1, span.high)
        for n, span in spans.items()
        if isinstance(span, Integers) and isinstance(span.low, int) and span.count > 1
    }
    if not 0 < len(above) <= MOST_INTEGERS:
        return
    for choice in product((False, True), repeat=len(above)):
        least = (n for n, is_least in zip(above, choice, strict=True) if is_least)
        values: dict[Node, Node] = {n: tree.number(above[n].low - 1) for n in least}
        *assume, case = (tree.substituted(r, values) for r in (*setting.assume, relation))
        yield Setting({**setting.where, **above}, assume), case  # type: ignore[arg-type,misc]
