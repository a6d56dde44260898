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
from beltrami.symbolic.exact.setting import Setting
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.wholeness import always_varies, has_integers, whole_part
from beltrami.symbolic.exact.writing import written
from beltrami.symbolic.functions import ELEMENTARY, record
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
        if atom.is_function and atom.head not in ELEMENTARY and not record(atom.head).is_entire:
            function = record(atom.head)
            for text in function.poles or function.arguments[-1:]:
                u = reduction.at(setting.interpret, atom.head, text, list(atom.arguments))
                is_telling = function.poles or has_integers(field, u)
                if is_telling and not is_seldom_a_pole(setting, u.collected()):
                    raise UnsupportedError(f"{atom.head} may have a pole at {written(u)}")


def _is_seldom_zero(setting: Setting, f: int) -> bool:
    field, factor = setting.field, setting.field.factor(f)
    if not has_integers(field, factor) or field.signs.never_zero(f):
        return True
    if (g := field.as_generator(factor)) is not None and field.atoms[g].is_function:
        # The base of a power is a divisor in its own right.
        return field.atoms[g].head == "exp" or record(field.atoms[g].head).positive
    return always_varies(field, factor)


def is_seldom_a_pole(setting: Setting, u: Element) -> bool:
    """Whether it is 0, −1, −2, … on a thin set at most, whatever values the integers take."""
    field = setting.field
    is_free = field.variables(u) and not has_integers(field, u)
    return bool(is_free) or always_varies(field, u) or is_never_a_pole(setting, u)


def is_never_a_pole(setting: Setting, u: Element) -> bool:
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
