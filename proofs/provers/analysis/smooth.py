"""Where a formula is real and analytic at every point, and its slopes there.

A formula is smooth if its parts are, no divisor is ever 0, the base of each power that is not whole
is positive, and each function keeps to the range that its record gives. No thin set is excepted.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import sympy as sp
from beltrami.proofs.provers.analysis.boxes import Box
from beltrami.symbolic.functions import record
from beltrami.symbolic.functions.record import whole
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import Node
from beltrami.symbolic.points.balls import rational
from beltrami.symbolic.points.values import NoValueError
from sympy import Expr

REAL_CONSTANTS = ("pi", "E", "EulerGamma", "Catalan")


def whole_exponent(power: tree.Pow) -> int | None:
    with suppress(NoValueError):
        return None if power.exponent.free else whole(rational(power.exponent))
    return None


class Calculus:
    """`is_positive` must show that a smooth formula is positive throughout a box."""

    def __init__(self, is_positive: Callable[[Node, Box], bool]) -> None:
        self._is_positive = is_positive

    def is_smooth(self, f: Node, box: Box) -> bool:
        if not all(self.is_smooth(part, box) for part in f.parts):
            return False
        match f:
            case tree.Number() | tree.Add() | tree.Mul():
                return True
            case tree.Constant(name):
                return name in REAL_CONSTANTS
            case tree.Pow(base, _) if (n := whole_exponent(f)) is not None:
                return n >= 0 or self.sign(base, box) != 0
            case tree.Pow(base, _):
                return self._is_positive(base, box)
            case tree.Call(name, _) if (needs := record(name).smooth_where) is not None:
                conditions = (instance(f, need) for need in needs)
                return all(self._is_positive(u, box) for u in conditions)
        return f in box.where

    def checked(self, change: Callable[..., Expr], f: Node, box: Box, *more: Node) -> Node | None:
        """A smooth formula that SymPy proposes for f, and that the field finds equal to it."""
        found = box.proposed(lambda *given: [change(*given)], f, *more)
        return next((g for g in found if self.is_smooth(g, box) and box.same(f, g)), None)

    def slope(self, f: Node, x: Node, box: Box) -> Node | None:
        proposals = box.proposed(lambda e, y: [sp.diff(e, y)], f, x)
        wanted = tree.Derivative(f, x)
        return next((g for g in proposals if self.is_smooth(g, box) and box.same(wanted, g)), None)

    def sign(self, f: Node, box: Box) -> int:
        """±1 if a smooth formula is shown to keep that sign, and otherwise 0."""
        return 1 if self._is_positive(f, box) else -1 if self._is_positive(-f, box) else 0
