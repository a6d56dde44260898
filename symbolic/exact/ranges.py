"""Integrals and sums in the field: their variables, and which method takes them."""

from __future__ import annotations

import math
from collections.abc import Hashable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any

from beltrami.symbolic.exact.changes import Changer
from beltrami.symbolic.exact.circle import Circle
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.gaussian import Gaussian
from beltrami.symbolic.exact.signs import POSITIVE
from beltrami.symbolic.exact.sums import Summer
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.tree import Node, Symbol
from beltrami.symbolic.points.domains import Domain, Integers, Reals

from beltrami.errors import BeltramiError, UnsupportedError

if TYPE_CHECKING:
    from beltrami.symbolic.exact.interpreter import Interpreter, Scope

_LINE = (-tree.INFINITY, tree.INFINITY)
_INFINITE = {math.inf: tree.INFINITY, -math.inf: -tree.INFINITY}


class Ranges:
    def __init__(self, interpret: Interpreter) -> None:
        self.interpret, self.field = interpret, interpret.field
        self._serials = count(-2, -1)
        self._dummies: dict[Hashable, Element] = {}
        self._gaussians: dict[Hashable, Gaussian] = {}

    def dummy(self, x: Symbol, domain: Domain) -> Element:
        """A variable of its own, so that a domain or an assumption on x outside cannot leak in."""
        dummy = Symbol(x.name, "real", (), next(self._serials))
        self.field.where[dummy] = domain
        return self.field.atom(dummy)

    def shared_dummy(self, x: Symbol, domain: Reals, scope: Scope) -> Element:
        """The same for all integrals over x, which then share their parts, unless it is in use."""
        values = (value for value in scope.values() if isinstance(value, Element))
        dummy = self._dummies.get((x, domain))
        if dummy is None or any(dummy.generators <= self.field.variables(v) for v in values):
            dummy = self._dummies[x, domain] = self.dummy(x, domain)
        return dummy

    def series(self, e: tree.Sum, scope: Scope) -> Element:
        variable = self.dummy(e.variable, Integers(0, math.inf))
        term = self.interpret(e.body, {**scope, e.variable: variable})
        return Summer(self.interpret, variable).series(term, self.interpret.integer(e.low, scope))

    def finite_sum(self, e: tree.Sum, scope: Scope) -> Element:
        """From 0 to a limit that has variables."""
        field, last = self.field, self.interpret(e.high, scope)
        variable = self.dummy(e.variable, Integers(0, math.inf))
        field.signs.assume_positive(last - variable + field.constant(1), strict=True)
        term = self.interpret(e.body, {**scope, e.variable: variable})
        return Summer(self.interpret, variable).binomial_sum(term, last)

    def integral(self, e: tree.Integral, scope: Scope) -> Element:
        field, interpret = self.field, self.interpret
        with suppress(UnsupportedError):
            return self._over_space(e, scope)
        low, high = (
            tree.infinite(end) * math.inf
            if tree.infinite(end)
            else interpret(end, scope).collected()
            for end in (e.low, e.high)
        )
        if not all(field.is_real(end) for end in (low, high) if isinstance(end, Element)):
            raise UnsupportedError("the limits of an integral must be real")
        slopes = (x for x in tree.nodes(e.body) if isinstance(x, tree.Derivative))
        if e.variable.kind == "complex" and any(e.variable in x.by.free for x in slopes):
            raise UnsupportedError("no exact method for a derivative across a path")
        variable = self.shared_dummy(e.variable, self._holding(low, high), scope)
        integrand = interpret(e.body, {**scope, e.variable: variable})
        if isinstance(low, Element) and isinstance(high, Element):
            pi = field.atom(tree.PI)
            start, halves = ((x / pi).collected().rational for x in (low, high - low))
            if halves and halves.q == 1 and variable.generators.isdisjoint(integrand.generators):
                circle, from_axis = Circle(field, variable), start is not None and start.q == 1
                if halves.p % 2 == 0 or (from_axis and circle.is_even(integrand)):
                    return interpret.mean(circle, integrand) * (high - low)
        return Changer(interpret, variable).integral(integrand, low, high)

    def _over_space(self, e: Node, scope: Scope) -> Element:
        variables = []
        while isinstance(e, tree.Integral) and (e.low, e.high) == _LINE:
            variables.append(e.variable)
            e = e.body
        if len({x for x in variables if x.kind == "real"}) < max(len(variables), 2):
            raise UnsupportedError("it is no integral over several real variables")
        dummies = {x: self.shared_dummy(x, Reals(), scope) for x in variables}
        key = tuple(dummy.key for dummy in dummies.values())
        gaussian = self._gaussians.setdefault(key, Gaussian(self.field, list(dummies.values())))
        return gaussian.integral(self.interpret(e, {**scope, **dummies}))

    def _holding(self, low: Any, high: Any) -> Reals:
        """An interval that holds the range of an integral."""
        field = self.field
        finite = [end for end in (low, high) if isinstance(end, Element)]
        if not any(map(field.variables, finite)):
            with suppress(BeltramiError):  # it is reversed
                return Reals(
                    *(field.formula(x) if x in finite else _INFINITE[x] for x in (low, high))
                )
        is_positive = all(field.signs.of(end) == POSITIVE for end in finite)
        return Reals(0) if is_positive and -math.inf not in (low, high) else Reals()
