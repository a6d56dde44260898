"""The expansion of a tree as one variable goes to infinity, or to an end of its range."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import flint
from beltrami.symbolic.functions import record
from beltrami.symbolic.functions.record import Asymptotic, whole
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import Call, Node
from beltrami.symbolic.points import linear
from beltrami.symbolic.points.derivatives import Slope, formula_of, squared_modulus
from beltrami.symbolic.points.expansions import Expansion, Term
from beltrami.symbolic.points.monomials import ONE, TooNearError, TooShortError
from beltrami.symbolic.points.values import (
    NoValueError,
    UnableError,
    around,
    function_value,
    off_cut,
    truth,
)
from flint import acb, arb, fmpq

if TYPE_CHECKING:
    from beltrami.symbolic.points.balls import Balls

MOST_TERMS = 200
_BASIC: dict[str, Callable[[Expansion], Expansion]] = {
    "exp": Expansion.exp,
    "log": Expansion.log,
    "conjugate": Expansion.conjugate,
    "Abs": Expansion.modulus,
}
MOST_REWRITINGS = 5


class Far:
    """Expands in t, where the variable x is `place`, and `balls` has the other variables."""

    def __init__(self, balls: Balls, x: Node, place: Expansion) -> None:
        self.balls, self.x, self.range = balls, x, place.range
        self._done = {x: place}
        # The functions that are being rewritten, each inside the one before.
        self._open: list[str] = []

    def __call__(self, e: Node) -> Expansion:
        if e not in self._done:
            self.balls.notes.work += self.range.length**2
            is_moving = self.x in e.free
            self._done[e] = self._expand(e) if is_moving else self.range.constant(self.balls(e))
        return self._done[e]

    def _expand(self, e: Node) -> Expansion:
        match e:
            case tree.Add(terms):
                return self.range.sum(term for part in terms for term in self(part).terms)
            case tree.Mul(factors):
                return math.prod(map(self, factors[1:]), start=self(factors[0]))
            case tree.Pow(base, exponent):
                return self._power(base, exponent)
            case Call(name, (argument,)) if name in _BASIC:
                return _BASIC[name](self(argument))
            case Call():
                return self._function(e)
            case Slope(body):
                if not self.balls.rule.is_trusting:
                    self(body)  # it must have a value too
                return self(formula_of(e))
            case forms.Subs():
                return self(formula_of(e))
            case linear.Determinant() | linear.InverseEntry():
                return self(e.by_minors)
            case tree.When(conditions, then, otherwise):
                return self(then if all(map(self._holds, conditions)) else otherwise)
            case tree.Sum() | tree.Product() if self.x not in e.low.free | e.high.free:
                return self._unrolled(e)
        raise UnableError(f"a {type(e).__name__.lower()} inside it has no expansion")

    def _holds(self, test: tree.Relation) -> bool:
        """Whether a condition holds all the way out. It must not change there."""
        if not (gap := self(test.left - test.right)).significant():
            return test.sign in ("==", "<=", ">=")
        lead, small = gap.factored()
        answer = truth(test.sign, lead.c * (1 + small.enclosure()), 0)
        if answer is None or not gap.is_real:
            raise TooNearError("a condition has not settled")
        return answer

    def _power(self, base: Node, exponent: Node) -> Expansion:
        if smooth := squared_modulus(base, exponent):
            return self(smooth)
        if self.x not in exponent.free:
            return self(base).power(self.balls(exponent))
        if self(base).terms:
            return (self(exponent) * self(base).log()).exp()
        lead, small = self(exponent).factored()
        if not (lead.m.is_real and (lead.c * (1 + small.enclosure())).real > 0):
            raise TooNearError("a power of 0 may have an exponent that is not positive")
        return self(base)

    def _unrolled(self, e: tree.Over) -> Expansion:
        first, last = whole(self.balls(e.low)), whole(self.balls(e.high))
        if first is None or last is None or not -1 <= last - first <= MOST_TERMS:
            raise UnableError("a long sum inside it has no expansion")
        parts = tuple(tree.applied(e.function, tree.number(k)) for k in range(first, last + 1))
        return self(
            tree.Add((tree.ZERO, *parts))
            if isinstance(e, tree.Sum)
            else tree.Mul((tree.ONE, *parts))
        )

    def _function(self, e: Call) -> Expansion:
        for argument in e.arguments:
            self(argument)
        reason: UnableError = UnableError(f"no expansion of {e.name} is known there")
        # Two formulas may lead to each other, as those of erf and erfc do.
        for route in self._routes(e) if self._open.count(e.name) < MOST_REWRITINGS else ():
            self._open.append(e.name)
            try:
                if (found := route()) is not None:
                    return found
            except TooNearError:
                raise
            except TooShortError as error:
                reason = error
            except NoValueError:
                continue
            finally:
                self._open.pop()
        raise reason

    def _routes(self, e: Call) -> Iterator[Callable[[], Expansion | None]]:
        function = record(e.name)
        yield from (partial(self._asymptotic, e, a) for a in function.asymptotics if a.large)
        if function.definition:
            yield lambda: self(instance(e, function.definition))
        if function.holomorphic:
            yield partial(self._taylor, e)
        if function.simple_pole is not None:
            yield partial(self._laurent, e)
        yield from (partial(self._asymptotic, e, a) for a in function.asymptotics if not a.large)
        yield partial(self._enclosed, e)

    def _asymptotic(self, e: Call, rule: Asymptotic) -> Expansion | None:
        fixed = [None if self.x in a.free else self.balls(a) for a in e.arguments]
        known = [x if isinstance(x, fmpq) else None for x in fixed]
        formulas = rule.terms(self.range.length // 2 + 1, *known)
        if not formulas or (
            rule.large and not self._is_large(instance(e, rule.large), rule.sector)
        ):
            return None
        main, *errors = (self(instance(e, formula)) for formula in formulas)
        return sum((error.bound() for error in errors), main)

    def _is_large(self, e: Node, sector: float) -> bool:
        try:
            lead, small = self(e).factored()
        except NoValueError:
            return False
        if lead.m.order <= ONE.order or 0 in acb(lead.c):
            return False

        def in_sector(z: acb) -> bool:
            return sector == 1 or (lead.m.is_real and abs(z.arg()) <= arb.pi() * sector)

        if not in_sector(acb(lead.c)) or (sector == 0 and not small.is_real):
            return False
        scale = lead.c * (1 + small.enclosure())
        if not (
            in_sector(scale) and scale.abs_lower() > 4 * lead.m.inverse.supremum(self.range.start)
        ):
            raise TooNearError("an argument is not large yet")
        return True

    def _taylor(self, e: Call) -> Expansion | None:
        """About the limit of the one argument that moves, with coefficients by Cauchy's formula."""
        function, moving = record(e.name), [a for a in e.arguments if self.x in a.free]
        growing, level, small = self(moving[0]).split()
        if len(moving) > 1 or growing or not level.steady:
            return None

        def arguments(z: acb) -> list[acb]:
            return [z if a is moving[0] else self.balls(a) for a in e.arguments]

        def value(z: acb) -> acb:
            return function_value(function, arguments(z))

        for radius in (arb(1) / 4, arb(1) / 32, arb(1) / 2**10):
            disc = around(acb(level.c), radius)
            has_cut = moving[0] is e.arguments[-1] and not function.cutless(*arguments(disc))
            if has_cut and not all(off_cut(cut.distance(disc)) for cut in function.cuts):
                continue
            try:
                most = value(disc).abs_upper()
            except NoValueError:
                continue
            slopes = self._by_cauchy(value, acb(level.c), radius, most)[1:]
            return small.composed([value(level.c), *slopes], most, radius)
        return None

    def _laurent(self, e: Call) -> Expansion | None:
        """At a simple pole c of f, that of (z − c)·f(z), whose modulus is largest on a circle."""
        function, (first, *others) = record(e.name), e.arguments
        growing, level, small = self(first).split()
        is_there = not growing and level.steady and level.c == function.simple_pole
        if not is_there or any(self.x in a.free for a in others):
            return None

        def value(z: acb) -> acb:
            return (z - level.c) * function_value(function, [z, *map(self.balls, others)])

        radius, turns = arb(1) / 4, (acb(fmpq(k, 32)).exp_pi_i() for k in range(64))
        arcs = (around(level.c + turn * radius, radius / 16) for turn in turns)
        most = max(value(arc).abs_upper() for arc in arcs)
        coefficients = self._by_cauchy(value, acb(level.c), radius, most)
        return small.composed(coefficients, most, radius) * small.power(fmpq(-1))

    def _by_cauchy(self, f: Callable[[acb], acb], centre: acb, radius: arb, most: arb) -> list[acb]:
        """Taylor's coefficients of a function whose modulus is at `most` that on a disc."""
        count = flint.ctx.prec // 2 + self.range.length
        turns = (acb(fmpq(2 * k, count)).exp_pi_i() for k in range(count))
        sums = acb.dft([f(centre + turn * radius / 4) for turn in turns])
        aliasing = 2 * most / arb(4) ** count
        orders = range(self.range.length)
        return [around(sums[j] / count * 4**j, aliasing) / radius**j for j in orders]

    def _enclosed(self, e: Call) -> Expansion:
        balls = [self(argument).enclosure() for argument in e.arguments]
        value = function_value(record(e.name), balls)
        return self.range.sum([Term(value, ONE, value.is_exact())])
