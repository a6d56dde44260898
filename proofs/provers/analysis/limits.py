"""Exact limits of smooth functions at the ends of a range.

A function that is smooth at the end has its value there, and ∞ is brought to 0 by x ↦ 1/x. Sums,
products and functions of limits follow. A function of x alone may also have an expansion with a
bounded remainder whose constant term is exactly rational. Stirling's formula stands for log Γ.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import sympy as sp
from beltrami.proofs.provers.analysis.boxes import Box, at, replaced
from beltrami.proofs.provers.analysis.smooth import Calculus, whole_exponent
from beltrami.symbolic.functions import record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import INFINITY, ZERO, Node, number
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.points.values import NoValueError
from flint import acb, arb


@dataclass(frozen=True)
class Approach:
    """Of x to the lower end of its range if `side` is 1, and to the upper end if it is −1."""

    calculus: Calculus
    box: Box
    x: Node
    side: int

    @property
    def end(self) -> Node:
        span = self.box.where[self.x]
        return span.low if self.side > 0 else span.high  # type: ignore[no-any-return]

    def limit(self, f: Node) -> Node | None:
        """None unless it is finite and known."""
        if self.x not in f.free:
            return f
        found = self._by_continuity(f) or self._by_parts(f)
        if found is None and (ball := self.enclosure(f)) is not None and ball.is_exact():
            return number(ball.fmpq())
        return found or self._after_cancelling(f) or self._by_stirling(f)

    def enclosure(self, f: Node) -> arb | None:
        if f.free != {self.x} or not isinstance(self.x, tree.Symbol):
            return None
        with suppress(NoValueError):
            balls, function = Balls(), tree.Lambda((self.x,), f)
            value = acb(balls(Unfolder()(tree.Limit(function, self.end, self.side))))
            return None if balls.notes.estimates else value.real
        return None

    def _smooth(self, f: Node) -> Node | None:
        return f if self.calculus.is_smooth(f, self.box) else None

    def _by_continuity(self, f: Node) -> Node | None:
        if tree.infinite(self.end):
            return None
        there = partial(at, x=self.x, place=self.end)
        value = self._smooth(there(f))
        return value if value and self._has_positive_bases(tree.nodes(f), there) else None

    def _has_positive_bases(self, parts: Iterable[Node], there: Callable[[Node], Node]) -> bool:
        """An exponent may become whole, and the power still not be continuous, as with 0⁰."""
        roots = (e for e in parts if isinstance(e, tree.Pow) and whole_exponent(e) is None)
        return all(self.calculus.sign(there(e.base), self.box) > 0 for e in roots)

    def _by_parts(self, f: Node) -> Node | None:
        if isinstance(f, tree.Call) and (known := record(f.name).limits):
            way = self._infinite(f.arguments[-1])
            if way and (text := known[way > 0]):
                return instance(f, text)
        limits = {part: found for part in f.parts if (found := self.limit(part))}
        if not limits or limits.keys() != {*f.parts}:
            return None
        there = limits.__getitem__
        return self._smooth(f.map(there)) if self._has_positive_bases([f], there) else None

    def _after_cancelling(self, f: Node) -> Node | None:
        """In the variable of the distance from the end, or of 1/x far out."""
        way, near = tree.infinite(self.end), self.box.narrowed(self.x, ZERO, INFINITY)
        place = number(way) / self.x if way else self.end + self.x * self.side
        g = self.calculus.checked(_cancelled, at(f, self.x, place), near)
        return g and Approach(self.calculus, near, self.x, 1)._by_continuity(g)

    def _by_stirling(self, f: Node) -> Node | None:
        """log Γ(u) differs from Stirling's formula by what goes to 0 as u goes to ∞."""
        e = next(
            (e for e in tree.nodes(f) if isinstance(e, tree.Call) and e.name == "loggamma"), None
        )
        if e is None or self._infinite(*e.arguments) != 1:
            return None
        main = instance(e, record(e.name).asymptotics[0].terms(1, None)[0])
        g, rest = replaced(f, {e: main}), replaced(f, {e: ZERO})
        if not any(
            self.box.same(f, rest + e * way) and self.box.same(g, rest + main * way)
            for way in (1, -1)
        ):
            return None
        plain = self.calculus.checked(logs_expanded, g, self.box)
        return None if plain is None or e in tree.nodes(plain) else self.limit(plain)

    def _infinite(self, u: Node) -> int:
        """±1 if u is shown to go to ±∞, as a multiple of a power of x or of 1/(x − end)."""
        far = self.x * -self.side if tree.infinite(self.end) else self.x - self.end
        for n in (1, 2):
            scale = far**n if tree.infinite(self.end) else (far * self.side) ** -n
            if (ratio := self._after_cancelling(u / scale)) and (
                sign := self.calculus.sign(ratio, self.box)
            ):
                return sign
        return 0


def logs_expanded(e: sp.Expr) -> sp.Expr:
    plain = sp.expand(sp.expand_log(e.rewrite(sp.factorial, sp.gamma), force=True), force=True)
    logs = (u for u in plain.atoms(sp.log) if isinstance(u.args[0], sp.gamma))
    return plain.xreplace({u: sp.loggamma(*u.args[0].args) for u in logs})


def _cancelled(e: sp.Expr) -> sp.Expr:
    return sp.factor(sp.together(e, deep=True), deep=True)
