"""One small change that makes a refuted statement hold. It is suggested only if it is checked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from typing import Any, NamedTuple

from beltrami.proofs.claims.claim import Outcome, Verdict
from beltrami.proofs.claims.goals import Sizes, goals
from beltrami.proofs.claims.refutations import Refutation
from beltrami.proofs.claims.sizes import Examination
from beltrami.proofs.witnesses.trial import Seen, tried
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.forms import Array, operation
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.shapes import NUMBER, shape
from beltrami.symbolic.language.tree import (
    ONE,
    PI,
    Add,
    I,
    Mul,
    Node,
    Number,
    Pow,
    Relation,
    call,
    number,
)
from beltrami.symbolic.points.balls import Balls
from beltrami.symbolic.points.derivatives import product
from beltrami.symbolic.points.domains import Disc, Integers, Reals
from beltrami.symbolic.points.grid import Rule
from beltrami.symbolic.points.unfold import Unfolder
from beltrami.symbolic.sized.declared import Entries, variable
from beltrami.symbolic.sized.explicit import MAX_WORK
from beltrami.symbolic.sized.sizes import SMALL
from beltrami.symbolic.sized.statement import Statement
from flint import acb

from beltrami.errors import BeltramiError
from beltrami.runtime.precision import working_precision

MOST_CHANGES = 400
CONDITION = "a missing condition"
_REVERSED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


class Repair(NamedTuple):
    kind: str
    statement: Statement
    text: str


def repair(examination: Examination, seconds: Callable[[], float]) -> dict[str, str] | None:
    """`seconds` gives the time that is left."""
    refutation = examination.refutation
    assert refutation
    changes, conditions = _changes(refutation, examination), _conditions(refutation, examination)
    for kind, statement, shown in chain(changes, conditions):
        with suppress(BeltramiError):
            outcome = Examination(statement, examination.model, seconds()).decide()
            if _is_convincing(outcome, statement, kind, refutation.sizes):
                return {
                    "kind": kind,
                    "statement": shown,
                    "verdict": outcome.verdict,
                    "evidence": outcome.evidence,
                }
    return None


def _is_convincing(outcome: Outcome, statement: Statement, kind: str, failed: Sizes) -> bool:
    """A change may only put a failure off to larger sizes, above all a condition or a bound."""
    if outcome.verdict not in (Verdict.EXACT, Verdict.NUMERIC):
        return outcome.verdict == Verdict.PROVED
    if not statement.sizes:
        return "ran out" not in outcome.evidence
    count = len(outcome.details["exact_at"]) + len(outcome.details["numeric_at"])
    reached = outcome.details["sizes"]
    if any(failed[n] > SMALL or failed[n] >= max(reached[text(n)]) for n in statement.sizes):
        return False
    is_equation = getattr(statement.links[0], "sign", "==") == "=="
    return is_equation and kind != CONDITION and count >= 3 ** len(statement.sizes)


def _changes(refutation: Refutation, examination: Examination) -> Iterator[Repair]:
    statement, n = refutation.statement, refutation.label.link
    link = statement.links[n]
    for kind, changed in islice(_of_link(link, refutation), MOST_CHANGES):
        with suppress(BeltramiError, OverflowError):
            sides = changed.equation.body if isinstance(changed, forms.Asymptotic) else changed
            shape(sides)
            mended = replace(statement, links=(changed,))
            if len({*sides.parts}) == len(sides.parts) and _holds_there(
                mended, refutation, examination
            ):
                yield Repair(kind, mended, text(changed))


def _holds_there(statement: Statement, refutation: Refutation, examination: Examination) -> bool:
    """At the witness, and at one ordinary point. This spares the decider most changes."""
    if not refutation.sizes.keys() >= {*statement.sizes}:
        return False
    sizes = {n: refutation.sizes[n] for n in statement.sizes}
    rule = Rule(rough=refutation.inquiry.depth == 1, trusting=refutation.inquiry.plan.trusting)
    points = [refutation.trial.point, *islice(refutation.inquiry.space.random(), 1)]
    seen = set()
    for goal in goals(
        statement, sizes, examination.model and examination.model.at_sizes(sizes), MAX_WORK
    ):
        unfold = Unfolder()
        for point in points:
            with working_precision(100):
                balls = Balls(point, rule)
                for relation in map(unfold, goal.relations):
                    if relation.free <= point.keys():
                        seen.add(tried(relation, point, balls, 5).seen)
                    if seen & {Seen.FAILS, Seen.DIVERGES}:
                        return False
    return Seen.HOLDS in seen


def _of_link(link: Node, refutation: Refutation) -> Iterator[tuple[str, Node]]:
    indices = refutation.statement.indices
    match link:
        case Relation("==", left, right):
            for c in _factors(refutation):
                yield (
                    "a sign" if c is tree.MINUS_ONE else "a constant factor",
                    Relation("==", left, _scaled(c, right)),
                )
            yield from ((kind, Relation("==", left, x)) for kind, x in variants(right, indices))
            yield from ((kind, Relation("==", x, right)) for kind, x in variants(left, indices))
        case Relation(sign, left, right):
            yield "the direction", Relation(_REVERSED[sign], left, right)
            if link.is_strict:
                yield "a case of equality", Relation(f"{sign}=", left, right)
        case forms.Asymptotic(tree.Lambda(variables, Relation(sign, left, right)), end, sides):
            for kind, x in variants(right, indices):
                yield (
                    kind,
                    forms.Asymptotic(tree.Lambda(variables, Relation(sign, left, x)), end, sides),
                )
        case forms.Predicate("proportional", (f, g, *variables)):
            yield from (
                (kind, forms.Predicate(link.name, (f, x, *variables)))
                for kind, x in variants(g, indices)
            )
            yield from (
                ("an exponent", forms.Predicate(link.name, (f, x, *variables)))
                for x in (call("sqrt", g), g**2, g**-1)
            )


def _factors(refutation: Refutation) -> Iterator[Node]:
    """Simple numbers that the ratio of the sides is at the witness."""
    trial = refutation.trial
    if trial.seen is not Seen.FAILS or 0 in acb(trial.right) or 0 in acb(trial.left):
        return
    ratio = complex(acb(trial.left) / acb(trial.right))
    units = [ONE, PI, PI**-1, I, call("sqrt", number(2)), call("sqrt", PI), call("sqrt", PI * 2)]
    units += [call("sqrt", PI) ** -1, call("sqrt", PI * 2) ** -1, PI * I, (PI * I) ** -1, PI**2]
    for unit in units:
        rest = ratio / complex(Balls().ball(unit))
        near = Fraction(rest.real).limit_denominator(64) if abs(rest) < 1000 else 0
        if near and abs(rest - near) < 1e-7 * abs(rest):
            yield product(number(near.numerator, near.denominator), unit)
            return


def _scaled(c: Node, e: Node) -> Node:
    first, *rest = e.factors if isinstance(e, Mul) else (e,)
    if isinstance(c, Number) and isinstance(first, Number):
        return product(number(c.value * first.value), *rest)
    return Mul((c, first, *rest))


def variants(e: Node, indices: list[Node]) -> Iterator[tuple[str, Node]]:
    """The formula with one small change, the outermost first."""
    yield from _at_the_top(e, indices)
    if isinstance(e, Array | forms.Short | forms.Order) or (
        isinstance(e, forms.Operation) and e.name in ("eye", "ones", "zeros")
    ):
        return
    # An index is out of sight where its name is bound anew.
    bound = e.variables if isinstance(e, tree.Lambda) else ()
    inner = [*(j for j in indices if text(j) not in map(text, bound)), *bound]
    parts = (
        e.parts[-1:]
        if isinstance(e, tree.Lambda)
        else e.parts[:1]
        if isinstance(e, tree.Derivative)
        else e.parts
    )
    if isinstance(e, forms.Quantity | forms.Cell | forms.Table):
        parts = e.arguments if isinstance(e, forms.Quantity) else ()
    offset = len(e.parts) - 1 if isinstance(e, tree.Lambda) else 0
    for k, part in enumerate(parts, offset):
        for kind, changed in variants(part, inner):
            is_exponent = isinstance(e, Pow) and k == 1
            is_limit = isinstance(e, tree.Sum | tree.Product) and k > 0
            yield (
                "an exponent" if is_exponent else "an index" if is_limit else kind,
                _with_part(e, k, changed),
            )


def _with_part(e: Node, place: int, part: Node) -> Node:
    parts = iter([*e.parts[:place], part, *e.parts[place + 1 :]])
    return e.map(lambda _: next(parts))


def _at_the_top(e: Node, indices: list[Node]) -> Iterator[tuple[str, Node]]:
    match e:
        case Add(terms):
            for k, term in enumerate(terms):
                yield "a sign", _with_part(e, k, _scaled(tree.MINUS_ONE, term))
            for k, term in enumerate(terms):
                for c in (number(2), number(1, 2)):
                    yield "a constant factor", _with_part(e, k, _scaled(c, term))
        case Number():
            values = (-e.value, e.value + 1, e.value - 1, 2 * e.value, e.value / 2)
            yield from (("a constant", number(v)) for v in values if v != e.value)
        case forms.Operation("T", (a,)):
            yield "a transpose", a
            yield "a conjugate", forms.Short(".H", (a,), call("conjugate", e))
        case forms.Short(".H", (a,)):
            yield "a conjugate", operation("T", a)
        case tree.Call("conjugate", (a,)):
            yield "a conjugate", a
        case tree.Call("exp", (a,)):
            yield "a sign", call("exp", _scaled(tree.MINUS_ONE, a))
        case forms.Cell(matrix, place):
            if len(place) == 2:
                yield "an index", forms.Cell(matrix, place[::-1])
            for k, index in enumerate(place):
                others = [
                    j for j in indices if j is not index and getattr(j, "kind", "") == "integer"
                ]
                yield from (
                    ("an index", _with_part(e, k + 1, j)) for j in (*others, index + 1, index + -1)
                )
    if shape(e) != NUMBER and not isinstance(e, Mul | Add):
        yield "a transpose", operation("T", e)
    variable_ = e.matrix if isinstance(e, forms.Cell) else e
    if isinstance(variable_, tree.Symbol | Array) and variable_.kind == "complex":
        yield "a conjugate", call("conjugate", e)
    if isinstance(e, tree.Symbol) and e.kind == "integer":
        yield from (("an index", e + step) for step in (1, -1))
    if isinstance(e, tree.Symbol | forms.Cell | forms.Short) and shape(e) == NUMBER:
        yield "an exponent", e**2


def _conditions(refutation: Refutation, examination: Examination) -> Iterator[Repair]:
    """Narrower domains, which leave the witness out."""
    statement = refutation.statement
    link = statement.links[refutation.label.link]
    # Laws and models keep their own variables, so these cannot change their kind.
    tied = {x for law in statement.random.values() for x in law.free}
    tied.update(dict(examination.model.family.where) if examination.model else ())
    for x, domain in statement.where.items():
        for narrow in _narrower(domain) if x in link.free else ():
            y = variable(text(x), narrow)
            is_kept = x in refutation.trial.point and narrow.contains(refutation.trial.point[x])
            if x in refutation.sizes:
                is_kept = narrow.contains(number(refutation.sizes[x]))
            if not is_kept and (y is x or x not in tied):
                where = {
                    y if z is x else z: narrow if z is x else d for z, d in statement.where.items()
                }
                links, assume = (
                    [tree.substituted(e, {x: y}) for e in row] for row in ([link], statement.assume)
                )
                mended = replace(statement, links=tuple(links), where=where, assume=assume)
                yield Repair(CONDITION, mended, f"{text(x)} in {narrow}")


def _narrower(domain: Any) -> Iterator[Any]:
    if isinstance(domain, Entries):
        if (
            domain.structure == "matrix"
            and domain.rows is domain.columns
            and domain.each in (Reals(), Disc())
        ):
            words = ("symmetric", "spd") if domain.each == Reals() else ("hermitian", "hpd")
            yield from (replace(domain, structure=word) for word in words)
        elif domain.structure in ("symmetric", "hermitian"):
            yield replace(domain, structure="spd" if domain.structure == "symmetric" else "hpd")
        if domain.structure in ("vector", "matrix"):
            yield from (replace(domain, each=each) for each in islice(_narrower(domain.each), 1))
    elif isinstance(domain, Integers) and isinstance(domain.low, int) and domain.count > 10:
        yield from (Integers(domain.low + step, domain.high) for step in (1, 2))
    elif isinstance(domain, Integers) and domain.low < 0 < domain.high:
        yield Integers(0, domain.high)
    elif isinstance(domain, Reals | Disc):
        options = [Reals(0), Reals(-1, 1), Reals(1), Reals(0, 1)]
        if domain == Disc():
            yield from (Reals(), Disc(1), Reals(0))
        elif isinstance(domain, Disc):
            yield Reals(-domain.radius, domain.radius)
        else:
            yield from (
                narrow for narrow in options if domain.includes(narrow) and narrow != domain
            )
