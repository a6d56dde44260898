"""Identities for every size, also from known equations.

Both sides are formed in the field with indices, where sums over indices, determinants and entries
of inverses are atoms. Known equations, and those that matrix algebra gives, are solved for atoms.
What is left must be 0, if need be by the locality lemma. This shows the identity wherever its sides
are defined, off a thin set.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product

from beltrami.proofs.provers.matching import (
    Rewriter,
    can_jump,
    includes,
    is_index,
    tied,
    written_out,
)
from beltrami.symbolic.exact.factored import Element
from beltrami.symbolic.exact.setting import require_values
from beltrami.symbolic.exact.writing import written
from beltrami.symbolic.functions import record
from beltrami.symbolic.indexed.algebra import Algebra
from beltrami.symbolic.indexed.blocks import Blockwise
from beltrami.symbolic.indexed.calculus import Calculus
from beltrami.symbolic.indexed.equations import Equations
from beltrami.symbolic.indexed.generic import Genericity
from beltrami.symbolic.indexed.locality import is_zero
from beltrami.symbolic.indexed.lowering import Lowering, layout
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import Node, Relation
from beltrami.symbolic.models.family import Family
from beltrami.symbolic.models.general import General
from beltrami.symbolic.sized.declared import Dependent
from beltrami.symbolic.sized.plain import is_plain
from beltrami.symbolic.sized.statement import Statement, is_member, rebound

from beltrami.errors import BeltramiError, UnsupportedError

MAX_INSTANCES = 27
Facts = Mapping[str, Statement]


@dataclass
class Finding:
    """Either `is_proved`, or a `reason` that gives what is left over, or why it was not formed."""

    is_proved: bool = False
    reason: str = ""
    nonzero: list[str] = field(default_factory=list)


def prove(goal: Statement, facts: Facts, family: Family | None) -> Finding:
    usable = [fact for fact in facts.values() if _applies(fact, goal)]
    nonzero: list[str] = []
    for link in goal.links:
        if not (isinstance(link, Relation) and link.sign == "=="):
            return Finding(reason="only equations are proved for every size")
        reasons = []
        for form in _rewritten(link, goal, usable, family):
            try:
                found = _Attempt(goal, usable, family).finding(written_out(link), form)
            except (BeltramiError, ArithmeticError) as error:
                found = Finding(reason=str(error))
            if found.is_proved:
                break
            reasons.append(found.reason)
        else:
            return Finding(reason=min(reasons, key=lambda reason: "remainder" not in reason))
        nonzero += [x for x in found.nonzero if x not in nonzero]
    return Finding(is_proved=True, nonzero=nonzero)


def _applies(fact: Statement, goal: Statement) -> bool:
    """Whether the goal assumes all that the fact does, and draws from the same laws."""
    is_drawn_alike = all(goal.random.get(x, law) is law for x, law in fact.random.items())
    constrained = {x for test in fact.assume for x in test.free}
    is_within = all(includes(fact.where[x], goal.where.get(x)) for x in constrained & {*fact.where})
    is_assumed = all(test in goal.assume and _says_enough(test, goal) for test in fact.assume)
    return is_drawn_alike and is_within and is_assumed


def _says_enough(test: Node, goal: Statement) -> bool:
    """A weak assumption may hold on a thin set, where it says nothing about derivatives."""
    slopes = tree.Derivative | forms.Repeated | forms.Quantity
    is_open = isinstance(test, Relation) and test.is_open
    is_discrete = all(getattr(x, "kind", "") == "integer" for x in test.free)
    return is_open or is_discrete or not any(tree.has(r, slopes) for r in goal.links)


def _equations(fact: Statement) -> list[Relation]:
    return [r for r in fact.links if isinstance(r, Relation) and r.sign == "=="]


def _rewritten(
    link: Relation, goal: Statement, facts: Sequence[Statement], family: Family | None
) -> Iterator[Node]:
    """The link as it is; rewritten by each fact; and rewritten by all of them, both ways round."""
    fixed = frozenset(dict(family.where)) if family else frozenset()
    rules = [
        Rewriter(fact, r, goal, fixed)
        for fact in facts
        for r in _equations(fact)
        if _is_specific(r.left)
    ]
    plain = written_out(link)
    forms_ = [plain, *(rule(plain) for rule in rules)]
    for order in (rules, rules[::-1]):
        forms_.append(plain)
        for rule in order:
            forms_[-1] = rule(forms_[-1])
    yield from dict.fromkeys(forms_)


def _is_specific(pattern: Node) -> bool:
    """A plain number or variable would match where it is not meant."""
    return bool(written_out(pattern).parts) and not isinstance(pattern, forms.Array)


class _Attempt:
    def __init__(self, goal: Statement, facts: Sequence[Statement], family: Family | None) -> None:
        self.goal, self.facts = goal, facts
        self.model = General(family) if family else None
        random = {x: law for statement in (*facts, goal) for x, law in statement.random.items()}
        self.lower = Lowering(random, self.model)
        extra = {
            x: d
            for fact in facts
            for x, d in fact.where.items()
            # A range that depends on other variables may be empty, and its fact then says nothing.
            if text(x) not in map(text, goal.where)
            and not isinstance(getattr(d, "each", d), Dependent)
        }
        self.where = {**extra, **goal.where}
        self.calculus = Calculus(self.where, self.lower)
        self.field = self.calculus.field
        for test in map(written_out, goal.assume):
            if isinstance(test, Relation) and is_plain(test) and _says_enough(test, goal):
                self.calculus.assume(test)
        self.field.divisors.clear()

    def _differences(
        self, link: Node, scope: Mapping[Node, Element] | None = None
    ) -> Iterator[Element]:
        """For each block, at a free row and column."""
        assert isinstance(link, Relation)
        hidden = dict(self.model.family.where) if self.model else {}
        if rebound(link, lambda e: hidden if is_member(e) else ()):
            raise UnsupportedError("a quantity of the model is taken at other values")
        for r in Blockwise(link).relations(link):
            form = max(map(layout, r.parts), key=lambda x: len(x.rows + x.columns))
            row, column = (
                tuple(self.field.index(n, f"{name}{k}") for k, n in enumerate(sizes))
                for name, sizes in zip("ij", form, strict=True)
            )
            left, right = (
                self.calculus(self.lower.fitted(x, form, row, column), scope or {}) for x in r.parts
            )
            yield left - right

    def finding(self, link: Node, form: Node) -> Finding:
        """`form` is the link with some parts rewritten. Only the link's divisors are granted."""
        calculus, generic = self.calculus, self.calculus.generic
        if form is not link:
            with suppress(UnsupportedError):
                list(self._differences(link))
            generic.grant()
            calculus.forget()
        given = self.field.size
        goals = list(self._differences(form))
        if form is link:
            generic.grant()
        self._require_smooth_roots()
        self._require_sound()
        # A fact says nothing on the thin set that it leaves out, and there a function may jump.
        may_jump = self.field.has_wild_power or any(map(can_jump, tree.nodes(link)))
        if may_jump and form is not link:
            self._require_defined_as_widely(given)
        facts = () if may_jump else self.facts
        known = [zero for fact in facts for zero in self._instances(fact)]
        if self.model:
            self._require_kahler(self.model)
        require_values(calculus)
        rest = next((rest for goal in goals if (rest := self._rest(goal, known))), None)
        if rest is not None:
            return Finding(reason=f"the remainder is {self._shown(rest)}")
        doubtful = (f for f in sorted(generic.divisors) if not self.field.signs.never_zero(f))
        return Finding(True, nonzero=[self._shown(self.field.factor(f)) for f in doubtful])

    def _require_defined_as_widely(self, given: int) -> None:
        """The new divisors, and the generators from this one on, must leave no point out."""
        field = self.field
        divisors = field.divisors - self.calculus.generic.divisors
        functions = (g for g in range(given, field.size) if field.atoms[g].is_function)
        singular = (g for g in functions if not record(field.atoms[g].head).is_entire)
        are_finite = all(field.signs.is_finite(field.generator(g)) for g in singular)
        if not (are_finite and all(map(field.signs.never_zero, divisors))):
            raise UnsupportedError("what it uses leaves out points at which it may jump")

    def _require_kahler(self, model: General) -> None:
        for indices, zero in model.zeros:
            names = self.field.fresh([model.vector.rows] * len(indices), ())
            value = self.calculus(
                zero, dict(zip(indices, map(self.field.atom, names), strict=True))
            )
            if not is_zero(self.calculus, value):
                raise UnsupportedError("the metric is not shown to be Kähler at every size")

    def _shown(self, element: Element) -> str:
        return str(written(element))[:300]

    def _require_smooth_roots(self) -> None:
        """Where the base of a root is 0 throughout, as at some size, its slope has no formula."""
        field = self.field
        bases = [field.atoms[g].arguments[0] for g in field.kinked_bases]
        if bases:
            generic = Genericity(self.calculus)  # which takes nothing for granted
            if not all(generic.plainly_thin(f) for u in bases for f in u.factors):
                raise UnsupportedError("it differentiates a root of what may be 0 at some size")

    def _require_sound(self) -> None:
        """What has been divided by or inverted, beyond what the statement does itself."""
        calculus, squares = self.calculus, self.calculus.squares
        calculus.require_for_each_integer(self.field.divisors)
        for entry, size in (*squares.inverted, *squares.needed):
            if not calculus.generic.is_invertible_entry(entry, size):
                raise UnsupportedError("it needs a matrix that is not shown to be invertible")

    def _instances(self, fact: Statement) -> Iterator[Element]:
        """Its equations, with its indices at those of the goal. One that is not sound is left."""
        field, squares = self.field, self.calculus.squares
        indices = [x for x in fact.where if is_index(x, fact.where) and x not in tied(fact)]
        if not all(
            includes(d, self.where.get(x)) for x, d in fact.where.items() if x not in indices
        ):
            return
        options = [[y for y in self.goal.where if self.where[y] == fact.where[x]] for x in indices]
        for r, chosen in product(_equations(fact), islice(product(*options), MAX_INSTANCES)):
            scope = dict(zip(indices, map(field.atom, chosen), strict=True))
            counts = len(squares.inverted), len(squares.needed)
            self.calculus.forget()
            with suppress(UnsupportedError, ArithmeticError), self.calculus.aside():
                zeros = list(self._differences(written_out(r), scope))
                self._require_smooth_roots()
                self._require_sound()
                yield from zeros
            del squares.inverted[counts[0] :], squares.needed[counts[1] :]

    def _simplex_equations(self) -> Iterator[Element]:
        for x in self.goal.where:
            if getattr(x, "structure", "") == "simplex":
                yield self.calculus.added_up(x) - self.field.constant(1)

    def _rest(self, goal: Element, known: Sequence[Element]) -> Element | None:
        """What is left of it, or None if that is 0."""
        calculus, field = self.calculus, self.field
        tests = (r for r in self.goal.assume if isinstance(r, Relation) and r.is_open)
        distinct = [frozenset(r.parts) for r in tests]
        if not goal.terms:
            return None
        for boldly in (False, True):
            algebra = Algebra(calculus, equations := Equations(calculus))
            zeros = [goal, *known, *self._simplex_equations()]
            for _ in range(3):  # one update may uncover another
                zeros = list(map(algebra.updated, zeros))
            everything = field.sum(field.generator(g) for zero in zeros for g in zero.generators)
            algebra.learn(everything, boldly=boldly)
            algebra.relate(everything)
            for zero in zeros[1:]:
                equations.add(zero)
            rest = equations.reduced(zeros[0])
            if is_zero(calculus, rest, distinct):
                return None
            if not algebra.can_be_bolder:
                break
        return rest.shortest()
