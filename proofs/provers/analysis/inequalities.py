"""That a smooth function is positive, or not negative, throughout a box.

It is so by a certificate of the field, by its factors or terms, or by the provers for polynomials
and enclosures. Failing these, one variable moves while the others stay:

- a bounded function or a positive argument becomes a new variable, or a variable a power of itself;
- f rises from an end of the range, at which its limit is not negative;
- f is concave between two such ends, or its slope is convex or concave and turns only downwards;
- f is convex, and is not negative where its slope is 0;
- f(x) ≥ f(x + 1) on a range that goes to ∞, where the limit is not negative;
- the range is cut at a number, or the logarithms of two positive terms are compared.

Each of these asks the same question of simpler functions. SymPy proposes the slopes, factors and
turning points, and the field checks them. Sample points only rule attempts out.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from math import prod

import sympy as sp
from beltrami.proofs.provers.analysis import enclosures, polynomials
from beltrami.proofs.provers.analysis.boxes import Box, at, replaced
from beltrami.proofs.provers.analysis.limits import Approach, logs_expanded
from beltrami.proofs.provers.analysis.smooth import Calculus, whole_exponent
from beltrami.symbolic.functions import ELEMENTARY, record
from beltrami.symbolic.language import tree
from beltrami.symbolic.language.parser import instance
from beltrami.symbolic.language.tree import ONE, ZERO, Node, Relation, call
from beltrami.symbolic.points.domains import Reals
from sympy import Expr

from beltrami.runtime.timer import at_most

MOST_STEPS, SOLVING_SECONDS = 6, 0.4
PHASES = {"sin": "z", "cos": "z + pi/2"}


@dataclass(frozen=True)
class Goal:
    """f > 0 if it is `strict`, and otherwise f ≥ 0, in at most so many `steps` of calculus."""

    f: Node
    box: Box
    strict: bool
    steps: int

    def of(self, f: Node, *, strict: bool | None = None) -> Goal:
        return replace(self, f=f, strict=self.strict if strict is None else strict)


class Prover:
    def __init__(self) -> None:
        self.calculus = Calculus(lambda f, box: self.shows(Goal(f, box, True, 1)))
        self._slope = cache(self.calculus.slope)
        self._turning_points = cache(_turning_points)
        self._limit = cache(_lower_limit)
        self._directions = cache(Box.directions)
        self._known: dict[Goal, bool] = {}
        self._plain: dict[Goal, bool] = {}

    def argument(self, relation: Relation, box: Box) -> str | None:
        """How an inequality with smooth sides is shown, if it is."""
        large, small = relation.parts if ">" in relation.sign else reversed(relation.parts)
        for steps in range(MOST_STEPS + 1):
            if self.shows(Goal(large - small, box, relation.is_strict, steps)):
                return (
                    "monotonicity and convexity"
                    if steps
                    else "factors, roots, squares and enclosures"
                )
        return None

    def shows(self, goal: Goal) -> bool:
        """Its function must be smooth. A goal that comes up within its own proof is not shown."""
        goal = replace(goal, box=goal.box.around(goal.f))
        if goal not in self._known:
            self._known[goal] = False
            self._known[goal] = self._decide(goal)
        return self._known[goal]

    def _decide(self, goal: Goal) -> bool:
        f, box = goal.f, goal.box
        if not box.sides:
            return enclosures.is_positive(f, box) or (not goal.strict and box.same(f, ZERO))
        if (seen := self._directions(box, f)) != {1}:
            return not (seen or goal.strict) and box.same(f, ZERO)
        if self._plainly(replace(goal, steps=0)) or self._by_parts(goal):
            return True
        if goal.steps and (cleared := self._without_roots(f, box)):
            return self.shows(goal.of(cleared))
        g = self.calculus.checked(_factored, f, box)
        if g and g is not f and self._by_parts(goal.of(g)):
            return True
        simpler = replace(goal, steps=goal.steps - 1)
        return goal.steps > 0 and any(self._by_calculus(simpler))

    def _plainly(self, goal: Goal) -> bool:
        """The function has been seen to be positive at some point."""
        if goal not in self._plain:
            f, box = goal.f, goal.box
            self._plain[goal] = (
                box.certifies(Relation(">" if goal.strict else ">=", f, ZERO))
                or polynomials.has_no_root(f, box)
                or (not goal.strict and polynomials.is_not_negative_in_each_order(f, box))
                or enclosures.is_positive(f, box)
                or polynomials.is_a_sum_of_squares(f, box, strict=goal.strict)
            )
        return self._plain[goal]

    def _by_parts(self, goal: Goal) -> bool:
        match goal.f:
            case tree.Add(terms):
                is_weak = all(self.shows(goal.of(term, strict=False)) for term in terms)
                return is_weak and any(self.shows(goal.of(term)) for term in terms)
            case tree.Mul(factors):
                return prod(self._sign(goal.of(factor)) for factor in factors) == 1
            case tree.Pow() | tree.Call():
                return self._sign_of_power(goal) == 1
        return False

    def _sign(self, goal: Goal) -> int:
        """±1 if that times the function is shown to meet the goal, and otherwise 0."""
        if sign := self._sign_of_power(goal):
            return sign
        return 1 if self.shows(goal) else -1 if self.shows(goal.of(-goal.f)) else 0

    def _sign_of_power(self, goal: Goal) -> int:
        f = goal.f
        if isinstance(f, tree.Call) and (phase := PHASES.get(f.name)):
            return self._sign_of_wave(instance(f, phase), goal.box)
        if not isinstance(f, tree.Pow):
            return int(isinstance(f, tree.Call) and f.name in ("exp", "sqrt"))
        n = whole_exponent(f)
        # Smoothness has settled that the base of a root is positive, and a divisor is not 0.
        if n is None or (n % 2 == 0 and (n <= 0 or not goal.strict)):
            return 1
        return int(self._sign(goal.of(f.base)) ** (2 - n % 2))

    def _sign_of_wave(self, phase: Node, box: Box) -> int:
        """The sine keeps its sign between two multiples of π."""
        for k in (0, 1, -1, 2):
            gaps = phase - tree.PI * k, tree.PI * (k + 1) - phase
            if all(self.calculus.sign(gap, box) > 0 for gap in gaps):
                return -1 if k % 2 else 1
        return 0

    def _by_calculus(self, goal: Goal) -> Iterator[bool]:
        yield self._by_a_bound(goal)
        yield self._by_its_argument(goal)
        yield self._by_logarithms(goal)
        exponents = [e.exponent.free for e in tree.nodes(goal.f) if isinstance(e, tree.Pow)]
        # Slopes by an exponent bring logarithms, so they come last.
        for x in sorted(goal.box.where, key=lambda x: sum(x in free for free in exponents)):
            if (slope := self._slope(goal.f, x, goal.box)) is not None:
                yield self._rises_from_an_end(goal, x, slope)
                yield self._is_concave(goal, x, slope)
                points = self._turning_points(slope, x, goal.box)
                yield from (self._about(goal, x, slope, point) for point in points)
            yield self._falls_by_steps(goal, x)

    def _by_a_bound(self, goal: Goal) -> bool:
        """With a new variable for a bounded function, which also takes the ends of its range."""
        for e in tree.nodes(goal.f):
            if isinstance(e, tree.Call) and e.free and (function := record(e.name)).bounds:
                u = tree.fresh(tree.Symbol("u", "real", (), 0), goal.box.where)
                low, high = (instance(e, text) for text in function.bounds)
                box = goal.box.narrowed(u, low, high)
                wide = replace(goal, f=replaced(goal.f, {e: u}), box=box)
                ends = [] if function.limits else [at(wide.f, u, end) for end in (low, high)]
                cases = [wide, *map(wide.of, ends)]
                if self._directions(wide.box, wide.f) == {1} and all(
                    self.calculus.is_smooth(case.f, case.box) and self.shows(case) for case in cases
                ):
                    return True
        return False

    def _by_its_argument(self, goal: Goal) -> bool:
        """For a function that has its variables in one positive argument alone."""
        for e in tree.nodes(goal.f):
            if isinstance(e, tree.Call) and len((inner := e.arguments[-1]).free) > 1:
                u = tree.fresh(tree.Symbol("u", "real", (), 0), goal.box.where)
                f, box = replaced(goal.f, {inner: u}), goal.box.narrowed(u, ZERO, tree.INFINITY)
                if f.free == {u} and self.calculus.sign(inner, goal.box) > 0:
                    return self.calculus.is_smooth(f, box) and self.shows(
                        replace(goal, f=f, box=box)
                    )
        return False

    def _without_roots(self, f: Node, box: Box) -> Node | None:
        """For d ≠ 0, xᵈ runs over the positive numbers as x does. It clears d from an exponent."""
        powers = [e for e in tree.nodes(f) if isinstance(e, tree.Pow)]
        for e in (e for e in powers if box.where.get(e.base) == Reals(0)):
            x, own = e.base, [u for u in powers if u.base is e.base]
            for d in box.proposed(lambda u: [sp.denom(sp.together(u))], e.exponent):
                is_fit = d.free and all(x not in u.exponent.free for u in own) and x not in d.free
                if is_fit and self.calculus.is_smooth(ONE / d, box):
                    images: dict[Node, Node] = {u: x ** (d * u.exponent) for u in own}
                    return replaced(f, images | {x: x**d})
        return None

    def _holds_at_end(self, goal: Goal, x: Node, side: int) -> bool:
        """For its limit at the lower end if `side` is 1, and at the upper end if it is −1."""
        value = self._limit(Approach(self.calculus, goal.box, x, side), goal.f)
        return value is not None and self.shows(goal.of(value))

    def _rises_from_an_end(self, goal: Goal, x: Node, slope: Node) -> bool:
        weak = goal.of(goal.f, strict=False)
        for side, inward in ((1, slope), (-1, -slope)):
            if self._directions(goal.box, inward) != {1} or not self._holds_at_end(weak, x, side):
                continue
            # An analytic function of one variable that is 0 on a stretch is 0 throughout.
            is_settled = len(goal.box.sides) == 1 or self._holds_at_end(goal, x, side)
            if self.shows(weak.of(inward) if is_settled else goal.of(inward)):
                return True
        return False

    def _is_concave(self, goal: Goal, x: Node, slope: Node) -> bool:
        """Then it is least at an end, and is positive inside if it is so at one point."""
        at_ends = goal if len(goal.box.sides) > 1 else goal.of(goal.f, strict=False)
        if (bend := self._slope(slope, x, goal.box)) is None:
            return False
        seen = self._directions(goal.box, bend)
        if seen == {1} or not all(self._holds_at_end(at_ends, x, side) for side in (1, -1)):
            return False
        if 1 not in seen:
            return self.shows(goal.of(-bend, strict=False))
        # So it is if a concave slope starts at 0 or above, or a convex one ends at 0 or below.
        twist = self._slope(bend, x, goal.box)
        return twist is not None and any(
            self._directions(goal.box, twist) == {-side}
            and self._holds_at_end(goal.of(slope * side, strict=False), x, side)
            and self.shows(goal.of(twist * -side, strict=False))
            for side in (1, -1)
        )

    def _about(self, goal: Goal, x: Node, slope: Node, point: Node) -> bool:
        box, span = goal.box, goal.box.where[x]
        if x in point.free or not self.calculus.is_smooth(point, box):
            return False
        gaps = [(point - span.low, span.low), (span.high - point, span.high)]
        if not all(
            tree.infinite(end) or self.shows(goal.of(gap, strict=True)) for gap, end in gaps
        ):
            return False
        if not self.shows(goal.of(at(goal.f, x, point))):
            return False
        bend = self._slope(slope, x, box)
        is_convex = bend is not None and self.shows(goal.of(bend, strict=False))
        if is_convex and box.same(at(slope, x, point), ZERO):
            return True
        if point.free:
            return False
        pieces = box.narrowed(x, span.low, point), box.narrowed(x, point, span.high)
        return all(self.shows(replace(goal, box=piece)) for piece in pieces)

    def _falls_by_steps(self, goal: Goal, x: Node) -> bool:
        if not tree.infinite(goal.box.where[x].high):
            return False
        drop = goal.f - at(goal.f, x, x + ONE)
        simpler = self.calculus.checked(_recurred, drop, goal.box)
        if simpler is None or _functions(goal.f) <= _functions(simpler):
            return False
        return self._holds_at_end(goal.of(goal.f, strict=False), x, -1) and self.shows(
            goal.of(simpler)
        )

    def _by_logarithms(self, goal: Goal) -> bool:
        if not isinstance(goal.f, tree.Add) or len(goal.f.terms) != 2:
            return False
        for large, negated in (goal.f.terms, goal.f.terms[::-1]):
            gap = call("log", large) - call("log", -negated)
            if _has_growth(goal.f) and self.calculus.is_smooth(gap, goal.box):
                return self.shows(
                    goal.of(self.calculus.checked(logs_expanded, gap, goal.box) or gap)
                )
        return False


def _lower_limit(approach: Approach, f: Node) -> Node | None:
    """The limit, or a positive number that it exceeds."""
    if (ball := approach.enclosure(f)) is not None and ball > 0:
        return tree.number(ball.lower().fmpq())
    return approach.limit(f)


def _functions(f: Node) -> set[str]:
    return {e.name for e in tree.nodes(f) if isinstance(e, tree.Call)}


def _has_growth(f: Node) -> bool:
    """Whether logarithms make something in it simpler."""
    has_power = any(isinstance(e, tree.Pow) and e.exponent.free for e in tree.nodes(f))
    return has_power or not _functions(f).isdisjoint(("exp", "gamma"))


def _recurred(e: Expr) -> Expr:
    return sp.expand(sp.expand_func(e), log=False, power_exp=False)


def _factored(e: Expr) -> Expr:
    return sp.factor(sp.together(e))


def _turning_points(slope: Node, x: Node, box: Box) -> list[Node]:
    span = box.where[x]
    middle = [] if None in span.outer else [(span.low + span.high) / 2]
    plain = [*middle, ZERO, ONE, *(y for y in box.where if y is not x)]
    found = [point for point in plain if box.same(at(slope, x, point), ZERO)]
    inside = [point for point in found if point.free or span.contains(point)]
    if not inside and _functions(slope) <= ELEMENTARY:
        with at_most(SOLVING_SECONDS):
            return box.proposed(lambda e, y: sp.solve(sp.powsimp(e), y, check=False)[:4], slope, x)
    return inside
