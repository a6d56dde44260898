"""A domain with its assumptions and sizes: the context in which expressions mean something."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import sympy as sp
from beltrami.symbolic import domain
from beltrami.symbolic.algebra.factored import Element
from beltrami.symbolic.algebra.functions import HOLOMORPHIC
from beltrami.symbolic.algebra.interpreter import Interpreter
from beltrami.symbolic.algebra.vanishing import vanishes
from beltrami.symbolic.balls import Balls
from beltrami.symbolic.domain import Disc, Integers, Point, Where
from beltrami.symbolic.notation import D, Named, Notation, replaced
from beltrami.symbolic.unfold import unfold
from flint import acb
from sympy import Expr

from beltrami.errors import BeltramiError, UnsupportedError
from beltrami.runtime.precision import working_precision

Indices = Mapping[Expr, int]
# Give up on a domain after this many points in a row break its assumptions.
MAX_MISSES = 3000


def truth(relation: Expr, left: acb, right: acb) -> bool | None:
    """Whether two enclosures show that a relation holds, or that it fails. None if neither."""
    gap = left - right
    if not gap.is_finite():
        return None
    if isinstance(relation, sp.Eq | sp.Ne):
        equal = True if gap.is_zero() else None if 0 in gap else False
        return equal if equal is None or isinstance(relation, sp.Eq) else not equal
    if 0 not in gap.imag:
        return False
    excess = gap.real if isinstance(relation, sp.Gt | sp.Ge) else -gap.real
    if excess.is_zero():
        return isinstance(relation, sp.Ge | sp.Le)
    return True if excess > 0 else False if excess < 0 else None


def _without_jets(e: Expr) -> Expr:
    """At one point, an arbitrary function and its derivatives may take any values."""
    jets = e.atoms(D) | {f for f in e.atoms(Named) if f.is_arbitrary}
    return replaced(e, {f: sp.Symbol(str(f), positive=True) for f in jets}) if jets else e


def _may_be(x: Expr, value: Expr) -> bool:
    """Whether a value is all that a symbol was declared to be, such as even or not negative."""
    return all(getattr(value, f"is_{kind}") == holds for kind, holds in x.assumptions0.items())


def _is_limit(e: Expr) -> bool:
    return isinstance(e, sp.Integral) or any(end.is_infinite for ends in e.limits for end in ends)


class Setting:
    def __init__(
        self, where: Where | None = None, assume: Sequence[Expr] = (), sizes: Indices | None = None
    ) -> None:
        self.sizes = dict(sizes or {})
        for x, span in (where or {}).items():
            if isinstance(span, Disc) and x.is_real:
                raise BeltramiError(f"{x} is a real symbol, but its domain is {span}")
        assume = [r for r in assume if r is not sp.true]  # SymPy decides x**2 >= 0 at once
        if not all(isinstance(r, sp.Rel) for r in assume):
            raise BeltramiError("an assumption must be an inequality that can hold")
        self.interpret = Interpreter(where or {}, self.sizes, assume)
        self.field = self.interpret.field
        self.where, self.parameters = self.field.where, list(where or {})
        self.assume = [r.func(*map(self.explicit, r.args), evaluate=False) for r in assume]

    def value(self, e: Expr, indices: Indices | None = None) -> Element:
        return self.interpret(e, {**self.sizes, **(indices or {})})

    def closed_form(self, e: Expr, indices: Indices | None = None) -> Expr:
        """The expression with all its operators carried out, as one quotient if that is short."""
        return self.field.meaning(self.value(e, indices).shortest())

    def explicit(self, e: Expr, indices: Indices | None = None, *, integrate: bool = False) -> Expr:
        """The expression with no notation left. Only operators go through the field.

        With `integrate`, so do the integrals and infinite sums that it can do.
        """

        def exactly(node: Expr) -> Expr | None:
            if isinstance(node, sp.Integral | sp.Sum) and not (integrate and _is_limit(node)):
                return None
            try:
                value = self.value(node)
            except UnsupportedError:
                return None
            small = self.interpret.eager or not isinstance(node, Notation)
            return self.field.meaning(value.shortest() if small else value)

        return _without_jets(unfold(e, {**self.sizes, **(indices or {})}, exactly))

    def points(
        self, *expressions: Expr, simple: int = 40, edges: int = domain.CLOSENESS[-1]
    ) -> Iterator[Point]:
        """Points of the domain that are shown to meet the assumptions."""
        names, misses = domain.variables(*expressions, *self.assume), 0
        for point in domain.points(names, self.where, simple=simple, edges=edges):
            if self.admits(point):
                misses = 0
                yield point
            elif (misses := misses + 1) > MAX_MISSES:
                return

    def sample_signs(self) -> None:
        """Let poles be placed by sample points where no certificate is found.

        What was taken on that evidence is listed in `field.signs.sampled`.
        """

        def seems_positive(element: Element) -> bool:
            e = self.field.meaning(element.collected())
            with working_precision(256):
                values = [Balls.at(point)(e) for point in islice(self.points(e), 300)]
                return bool(values) and all(value.real > 0 for value in values)

        self.field.signs.sample = seems_positive

    def admits(self, point: Point) -> bool:
        if not all(_may_be(x, value) for x, value in point.items()):
            return False
        if not self.assume:
            return True
        with working_precision(128):
            balls = Balls.at(point)
            return all(truth(r, balls(r.lhs), balls(r.rhs)) for r in self.assume)

    def vanishes(self, e: Expr, indices: Indices | None = None) -> bool:
        """True only if the expression is zero wherever it is defined."""
        return vanishes(self.value(e, indices))

    def conditions(self) -> list[Expr]:
        """What has been divided by so far, unless it is shown never to vanish."""
        field = self.field
        doubtful = (f for f in sorted(field.divisors) if not field.signs.never_zero(f))
        return [field.written(f)[1] for f in doubtful]

    def require_defined(self) -> None:
        """Find a point where all computed so far is defined, so that no zero is vacuous.

        A polynomial in continuous variables that is not zero needs no such point. But
        |x| − x is not zero in the field, and vanishes for all x > 0.
        """
        field = self.field
        doubtful = [f for f in field.divisors if not all(map(self._is_free, field.degrees[f]))]
        # Nor does an exponential, which has no zeros.
        doubtful = [f for f in doubtful if field.weights[f] or not self._is_exponential(f)]
        needed = [1 / field.written(f)[1] for f in doubtful]
        needed += [
            field.atom_meaning(g) for g, a in enumerate(field.atoms) if a.head in HOLOMORPHIC
        ]
        needed = list(map(_without_jets, needed))
        with working_precision(256):
            for point in islice(self.points(*needed), 200):
                if all(ball.is_finite() for ball in map(Balls.at(point), needed)):
                    return
        raise UnsupportedError("no point of the domain was found at which it is defined")

    def _is_exponential(self, f: int) -> bool:
        (g,) = self.field.degrees[f]
        return self.field.atoms[g].head is sp.exp and g not in self.field.relations

    def _is_free(self, g: int) -> bool:
        """Whether a generator is algebraically independent of all others that are."""
        atom = self.field.atoms[g]
        if atom.head is sp.conjugate:
            (inner,) = atom.arguments[0].generators
            return self._is_free(inner)
        if isinstance(atom.head, sp.Symbol | sp.Indexed):
            return not isinstance(domain.domain_of(atom.head, self.where), Integers)
        return atom.head in (sp.I, sp.pi) or hasattr(atom.head, "template")
