"""A domain with its assumptions and sizes: the context in which exact results mean something."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, product
from typing import Any, cast

import sympy as sp
from beltrami.symbolic.exact.derivation import Derivation
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.field import Atom, Field
from beltrami.symbolic.exact.interpreter import Interpreter
from beltrami.symbolic.exact.thinness import Thinness
from beltrami.symbolic.exact.wholeness import is_whole
from beltrami.symbolic.exact.writing import Writer
from beltrami.symbolic.functions import grouped, record
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.tree import (
    ZERO,
    Derivative,
    N,
    Named,
    Node,
    Number,
    Relation,
    Symbol,
    call,
    has,
    nodes,
    number,
    substituted,
)
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.domains import Point, Reals, Where, domain_of
from beltrami.symbolic.points.space import Space
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import NoValueError
from sympy import Expr

from beltrami.errors import UnsupportedError
from beltrami.runtime.precision import working_precision

SAMPLES, MAX_SPLITS = 300, 5


class Setting:
    """`for_model` suits small dense models, and lets sample points place the poles of a mean."""

    def __init__(
        self,
        where: Where | None = None,
        assume: Sequence[Relation] = (),
        sizes: Mapping[Any, int] | None = None,
        *,
        for_model: bool = False,
    ) -> None:
        self.where, self.assume, self.sizes = dict(where or {}), assume, dict(sizes or {})
        self.interpret = Interpreter(self.where, self.sizes, assume)
        self.field = self.interpret.field
        self.write, self._thinness = Writer(self.field), Thinness(self.field)
        self.for_model = self.interpret.eager = for_model
        self._last: Node = ZERO
        if for_model:
            self.field.signs.sample = self._seems_positive

    def value(self, e: Any, indices: Mapping[Any, int] | None = None) -> Element:
        self._last = from_sympy(e)
        return self.interpret(self._last, {**self.sizes, **(indices or {})})

    def narrowed(self, where: Where, sizes: Mapping[Any, int] | None = None) -> Setting:
        """A new setting, on a part of the domain or at values of some variables."""
        domains, fixed = {**self.where, **where}, {**self.sizes, **(sizes or {})}
        return Setting(domains, self.assume, fixed, for_model=self.for_model)

    def space(self, *about: Node) -> Space:
        return Space(self.where, list(map(Unfolder(self.sizes), self.assume)), about)

    def _seems_positive(self, element: Element) -> bool:
        """What is taken on this evidence is listed in `field.signs.sampled`."""
        e = self.field.formula(element.collected())
        space = self.space(e)
        points = chain(
            self._at_own_numbers(space),
            space.simple(40),
            islice(space.random(), 100),
            space.random(30),
        )
        # A search for where it is negative finds regions that random points miss.
        negative = Space(self.where, [*space.assume, Relation("<", call("re", e), ZERO)], [e])
        if len(negative.feasible) > 0 and next(negative.random(), None) is not None:
            return False
        try:
            with working_precision(256):
                values = [Balls(point).ball(e) for point in islice(points, SAMPLES)]
        except NoValueError:
            return False
        return bool(values) and all(value.real > 0 for value in values)

    def _at_own_numbers(self, space: Space) -> Iterator[Point]:
        """Each variable at each number that the formula mentions, where a narrow peak would be."""
        numbers = [x for x in nodes(self._last, definitions=True) if isinstance(x, Number)]
        for base, x, n, sign in product(islice(space.random(), 1), space.domains, numbers, (1, -1)):
            if space.contains(point := base | {x: number(sign * n.value)}):
                yield point

    def conditions(self) -> list[Expr]:
        """What has been divided by so far, unless it is shown never to vanish."""
        field = self.field
        doubtful = (f for f in sorted(field.divisors) if not field.signs.never_zero(f))
        return [self.write.factor(f)[1] for f in doubtful if not self._has_bound_variable(f)]

    def _has_bound_variable(self, f: int) -> bool:
        heads = (self.field.atoms[g].head for g in self.field.variables(self.field.factor(f)))
        return any(isinstance(x, Symbol) and x.serial < 0 for x in heads)

    def require_sound(self) -> None:
        """All computed so far must hold off a thin set, and be defined somewhere."""
        field = self.field
        for f in sorted(field.divisors):
            if not self._thinness.of_factor(f):
                if not field.variables(field.factor(f)):
                    raise UnsupportedError("it divides by a number that may be 0")
                divisor = self.write.factor(f)[1]
                raise UnsupportedError(f"it divides by {divisor}, which may vanish on an open set")
        require_values(self.interpret, self._thinness)

    def kink(self) -> tuple[Symbol, Number] | None:
        """A real variable, and a rational inside its range at which a sign that matters changes."""
        field = self.field
        for f in sorted(field.kinks):
            (g, degree), *others = field.degrees[f].items()
            x = field.atoms[g].head
            if degree == 1 and not others and isinstance(x, Symbol) and x.serial >= 0:
                constant, _ = field.coefficients(f, g)
                place, domain = number(-sum(constant.coeffs())), domain_of(x, self.where)
                if isinstance(domain, Reals) and not domain.closed and domain.contains(place):
                    return x, place
        return None

    def sides(self, x: Symbol, place: Number) -> tuple[Setting, Setting]:
        domain: Any = domain_of(x, self.where)
        below, above = Reals(domain.low, place), Reals(place, domain.high)
        return self.narrowed({x: below}), self.narrowed({x: above})

    def closed_form(self, e: Any, splits: int = MAX_SPLITS) -> Expr:
        """The expression with all its operators carried out, as one quotient if that is short.

        If the result would not hold on both sides of a kink, it is given for each side.
        """
        try:
            value = self.value(e).shortest()
            self.require_sound()
        except UnsupportedError:
            if not splits or not (kink := self.kink()):
                raise
            below, above = (side.closed_form(e, splits - 1) for side in self.sides(*kink))
            x, place = map(to_sympy, kink)
            at_kink = None
            if there := self.at_kink(from_sympy(e), *kink):
                with suppress(ZeroDivisionError):
                    at_kink = there[0].closed_form(there[1], splits - 1)
            if at_kink is None or at_kink == above.xreplace({x: place}):
                return sp.Piecewise((below, x < place), (above, True))
            return sp.Piecewise((below, x < place), (above, x > place), (at_kink, True))
        return self.write.briefly(value)

    def at_kink(self, e: N, x: Node, place: Node) -> tuple[Setting, N] | None:
        """The setting and the tree there, unless it has a derivative, which need not exist."""
        if has(e, Derivative | Named):
            return None
        plain = Setting(self.where, [r for r in self.assume if x not in r.free], self.sizes)
        return plain, cast(N, substituted(e, {x: place}))


def require_values(interpret: Interpreter, thinness: Thinness | None = None) -> None:
    """Each function must be finite off a thin set, or its rules could multiply a pole by 0."""
    field, thinness = interpret.field, thinness or Thinness(interpret.field)
    for g, atom in list(enumerate(field.atoms)):
        if not isinstance(atom.head, str) or atom.head in ("exp", "log", "conjugate"):
            continue
        if _may_diverge(field, atom):
            raise UnsupportedError("a hypergeometric series that diverges is not shown to end")
        is_finite = record(atom.head).is_entire or field.signs.is_finite(field.generator(g))
        for u in () if is_finite else atom.arguments:
            if not _may_not_linger(interpret, thinness, u):
                raise UnsupportedError(f"{atom.head} may be at a pole on a whole region")
        if thinness.is_plain(field.generator(g)) and not thinness.has_value(field.generator(g)):
            raise UnsupportedError(f"no point was found at which {atom.head} is defined")


def _may_diverge(field: Field, atom: Atom) -> bool:
    """Whether it is ₚF_q with p > q + 1, and no upper parameter is always 0, −1, −2, …."""
    p = grouped(atom.head)
    if p is None or 2 * p <= len(atom.arguments):
        return False
    signs = (field.signs.of(-a) for a in atom.arguments[:p] if is_whole(field, a))
    return not any(sign and sign.direction > 0 for sign in signs)


def _may_not_linger(interpret: Interpreter, thinness: Thinness, u: Element) -> bool:
    """Whether it is constant on no open set unless it is so everywhere, as Max(x, 0) is not."""
    field = interpret.field
    if all(map(thinness.is_analytic, u.generators)):
        return True
    if not thinness.is_plain(u):
        return False
    noted = set(field.divisors), set(field.kinked_bases)
    try:
        moving = (x for x in sorted(field.variables(u)) if not field.is_integer(x))
        slopes = (Derivation(field, {x: field.constant(1)}, interpret.partial)(u) for x in moving)
        return any(map(thinness.of, slopes))
    finally:
        field.divisors, field.kinked_bases = noted
