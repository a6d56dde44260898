"""Identities and inequalities in the field of functions.

An identity holds if the difference of its sides is 0 in the field, and an inequality if the
difference has a certificate of sign. Either way, all that was divided by must vanish on a thin
set only. Failing that, a real range is cut at a kink, or a short range of integers is gone through.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from beltrami.symbolic.code.printing import text
from beltrami.symbolic.exact.setting import MAX_SPLITS, Setting
from beltrami.symbolic.exact.vanishing import vanishes
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.forms import Unknown
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.derivatives import chained
from beltrami.symbolic.points.domains import Integers, Reals, domain_of
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import truth
from sympy import Expr

from beltrami.errors import UnsupportedError

MAX_CASES = 400
# Multiplying out more roots of numbers can take minutes, in a call that no time limit stops.
MAX_ROOTS = 10
Indices = Mapping[Any, int]


@dataclass
class Argument:
    """The settings in which a statement was shown, which cover its domain between them."""

    settings: list[Setting] = field(default_factory=list)
    cases: int = 0
    # The arguments of other provers that it took.
    names: list[str] = field(default_factory=list)

    def join(self, other: Argument) -> None:
        self.settings += [setting for setting in other.settings if setting not in self.settings]
        self.cases = max(self.cases, other.cases)

    @property
    def is_sampled(self) -> bool:
        return any(setting.field.signs.sampled for setting in self.settings)

    def conditions(self) -> list[Expr]:
        return list(dict.fromkeys(e for setting in self.settings for e in setting.conditions()))

    def describe(self, relations: Sequence[Relation]) -> tuple[str, dict[str, Any]]:
        is_identity = all(relation.sign == "==" for relation in relations)
        way = "an exact identity" if is_identity else "by a certificate of sign"
        if self.names:
            way = "by " + "; ".join(dict.fromkeys(self.names))
        elif self.cases > 1:
            way += f", in each of {self.cases} integer cases"
        elif len(self.settings) > 1:
            way += ", on each side of its kinks"
        return way, {"nonzero": [text(e)[:200] for e in self.conditions()]}


def holds(setting: Setting, relation: Relation, indices: Indices) -> bool:
    """The sides are evaluated apart, so that what is undefined in both cannot cancel unseen."""
    left, right = (setting.value(side, indices) for side in relation.parts)
    if relation.sign in ("==", "!="):
        shown = relation.sign == "==" and vanishes(left - right)
    else:
        sign = setting.field.signs.of(right - left if "<" in relation.sign else left - right)
        is_strict = sign is not None and sign.strict and not setting.field.has_wild_power
        shown = sign is not None and sign.direction == 1 and (is_strict or not relation.is_strict)
    if not shown or (setting.field.kinked_bases and _may_differ_at_a_corner(relation)):
        return False
    setting.require_sound()
    return True


def _may_differ_at_a_corner(relation: Relation) -> bool:
    """Where two kinks meet, derivatives can exist and not be the limits of their formulas.

    So it is with √|xy| at 0, and with mixed derivatives. One derivative alone is its limit.
    """
    slopes = [e for e in tree.nodes(relation) if isinstance(e, tree.Derivative)]
    dimension = sum(2 if getattr(x, "kind", "") == "complex" else 1 for x in relation.free)
    return len(slopes) > 1 and dimension > 1


def prove(setting: Setting, relation: Relation, indices: Indices) -> Argument | None:
    if pieces := _in_pieces(setting, relation, indices, MAX_SPLITS):
        return Argument(pieces)
    argument = Argument()
    for case in _integer_cases(setting, relation, indices):
        if not (pieces := _in_pieces(setting.narrowed({}, case), relation, indices, MAX_SPLITS)):
            return None
        argument.settings += pieces
        argument.cases += 1
    return argument if argument.cases else None


def _in_pieces(
    setting: Setting, relation: Relation, indices: Indices, splits: int
) -> list[Setting]:
    with suppress(UnsupportedError, ArithmeticError):
        if holds(setting, relation, indices):
            return [setting]
    for x in sorted(relation.free, key=repr):
        if isinstance(span := setting.where.get(x), Reals) and span.closed:
            return _inside_and_at_ends(setting, relation, indices, x, splits)
    if not splits or not (kink := setting.kink()):
        return []
    x, place = kink
    pieces = []
    for side in setting.sides(x, place):
        if not (found := _in_pieces(side, relation, indices, splits - 1)):
            return []
        pieces += found
    there = setting.at_kink(relation, x, place)
    return pieces if there and _in_pieces(*there, indices, splits - 1) else []


def _inside_and_at_ends(
    setting: Setting, relation: Relation, indices: Indices, x: Node, splits: int
) -> list[Setting]:
    span: Any = setting.where[x]
    inside = setting.narrowed({x: Reals(span.low, span.high)})
    pieces = _in_pieces(inside, relation, indices, splits)
    for end in span.ends if pieces else ():
        there = setting.at_kink(relation, x, end)
        if not (there and splits and (found := _in_pieces(*there, indices, splits - 1))):
            return []
        pieces += found
    return pieces


def _integer_cases(setting: Setting, relation: Relation, indices: Indices) -> Iterator[Indices]:
    free = relation.free.union(*(r.free for r in setting.assume)) - {*setting.sizes, *indices}
    domains = {
        n: domain_of(n, setting.where) for n in sorted(free, key=repr) if not isinstance(n, Unknown)
    }
    spans = {n: domain for n, domain in domains.items() if isinstance(domain, Integers)}
    if not spans or math.prod(span.count for span in spans.values()) > MAX_CASES:
        return
    for values in product(*(range(span.low, span.high + 1) for span in spans.values())):
        case = dict(zip(spans, values, strict=True))
        if not any(_is_broken(Unfolder({**setting.sizes, **case})(r)) for r in setting.assume):
            yield case


def _is_broken(assumption: Relation) -> bool:
    """A case is left out only where ball arithmetic shows that it breaks an assumption."""
    with suppress(UnsupportedError):
        return truth(assumption.sign, *map(Balls(), assumption.parts)) is False
    return False


def exactly_at(relation: Relation, point: Mapping[Node, Node]) -> tuple[Node, ...] | None:
    """The sides of an unfolded relation at a point, and their difference, as the field has them."""
    with suppress(UnsupportedError, ArithmeticError):
        setting = Setting()
        left, right = (setting.value(tree.substituted(chained(x), point)) for x in relation.parts)
        if len(setting.field.relations) > MAX_ROOTS:
            return None
        setting.require_sound()
        return tuple(setting.field.formula(x.collected()) for x in (left, right, left - right))
    return None
