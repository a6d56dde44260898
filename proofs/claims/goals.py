"""A user's statement at given sizes, as relations between plain numbers for the decider."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.printers import text
from beltrami.symbolic.language.tree import (
    ONE,
    ZERO,
    Add,
    Lambda,
    Mul,
    Node,
    Relation,
    Symbol,
    call,
)
from beltrami.symbolic.models import members
from beltrami.symbolic.models.model import Model
from beltrami.symbolic.points.derivatives import total
from beltrami.symbolic.points.domains import Domain
from beltrami.symbolic.sized.declared import mentioned
from beltrami.symbolic.sized.explicit import Explicit
from beltrami.symbolic.sized.matrices import Matrix
from beltrami.symbolic.sized.plain import decided
from beltrami.symbolic.sized.statement import Statement

from beltrami.errors import BeltramiError, UnsupportedError

Sizes = Mapping[Node, int]
# Beyond so many values, an index is tried at the ends of its range and in the middle.
ALL_INDICES = 4


class Label(NamedTuple):
    """Which link a relation comes from, at which indices, and which `part` of that link it is."""

    link: int
    indices: Sizes
    part: Any


@dataclass
class Goal:
    where: dict[Node, Domain]
    assume: list[Relation]
    arrays: Mapping[Node, Matrix]
    relations: dict[Relation, Label] = field(default_factory=dict)
    # The functions that must be superharmonic at their kinks and poles.
    singular: list[Node] = field(default_factory=list)
    # Whether every value of each index is among the relations.
    is_whole: bool = True


def goals(statement: Statement, sizes: Sizes, model: Model | None, most_work: float) -> list[Goal]:
    """One for each set of assumptions that the indices give. The model is at these sizes."""
    _require_free_approach(statement)
    found: dict[Any, Goal] = {}
    names = partial(members.value, model) if model else None
    choices = list(_choices(statement, sizes))
    for indices, is_whole in choices:
        explicit = Explicit(
            statement.where, {**sizes, **indices}, statement.random, names, most_work / len(choices)
        )
        tests = [
            *explicit.assume,
            *(r for test in statement.assume for r in explicit.conditions(test)),
        ]
        if any(decided([test]) is False for test in tests):
            continue
        assume = [test for test in dict.fromkeys(tests) if decided([test]) is None]
        arrays: dict[Node, Matrix] = {
            x: m for x, m in explicit.scope.items() if isinstance(x, forms.Array)
        }
        key = (*explicit.where.items(), *assume)
        goal = found.setdefault(key, Goal(dict(explicit.where), assume, arrays))
        goal.is_whole &= is_whole
        for n, link in enumerate(statement.links):
            for part, relation in _relations(link, explicit, goal, model):
                goal.relations.setdefault(relation, Label(n, indices, part))
    return list(found.values())


def _require_free_approach(statement: Statement) -> None:
    """The variable of an O-term moves while all others stay, so none may be tied to it."""
    assumed = (x for test in statement.assume for x in test.free)
    ends = (x for domain in statement.where.values() for x in mentioned(domain))
    orders = (link for link in statement.links if isinstance(link, forms.Asymptotic))
    running = {text(*link.equation.variables) for link in orders}
    if tied := running & {*map(text, assumed), *map(text, ends)}:
        raise UnsupportedError(f"an assumption or a range depends on {tied.pop()}, which O moves")


def _choices(statement: Statement, sizes: Sizes) -> Iterator[tuple[Sizes, bool]]:
    """Values of the indices, each with whether no value has been left out."""
    domains: Any = statement.where
    waiting = (k for k in statement.indices if k not in sizes)
    ready = next((k for k in waiting if mentioned(domains[k]) <= sizes.keys()), None)
    if ready is None:
        yield {k: sizes[k] for k in statement.indices}, True
        return
    explicit = Explicit({}, sizes)
    low, high = (explicit.integer(end, explicit.scope) for end in domains[ready].ends)
    values = range(low, high + 1)
    is_whole = len(values) <= ALL_INDICES
    for k in values if is_whole else (low, (low + high) // 2, high):
        for indices, is_rest_whole in _choices(statement, {**sizes, ready: k}):
            yield indices, is_whole and is_rest_whole


def _relations(
    link: Node, explicit: Explicit, goal: Goal, model: Model | None
) -> Iterator[tuple[Any, Relation]]:
    match link:
        case Relation("==", tree.Limit(function, end, side), infinity) if tree.infinite(infinity):
            # f/(1 + |f|) tends to ±1 just when f tends to ±∞.
            f = function.body
            tamed = tree.Limit(Lambda(function.variables, f / (call("Abs", f) + 1)), end, side)
            yield (
                "tamed",
                Relation("==", explicit.number(tamed), tree.number(tree.infinite(infinity))),
            )
        case Relation():
            yield from explicit.links(link)
        case forms.Asymptotic():
            yield from (("order", Relation("==", x, ONE)) for x in _bounded(link, explicit))
        case forms.Predicate("converges", (body,)):
            for entry in explicit(body).flat:
                yield "converges", Relation("==", forms.Converges(entry), ONE)
        case forms.Predicate("proportional", (f, g, *variables)):
            if not all(any(entry.free for entry in explicit(x).flat) for x in variables):
                raise UnsupportedError("proportional cannot vary a size or an index")
            ratio = explicit.number(f / g)
            entries = {y for x in variables for entry in explicit(x).flat for y in entry.free}
            yield "ratio", Relation("==", ratio, members.renamed(ratio, _copies(entries, goal)))
        case forms.Predicate("superharmonic", (f,)):
            goal.singular.append(explicit.number(f))
            laplacian = forms.Quantity("laplacian", (f,), True, ONE, ONE)
            yield "laplacian", Relation("<=", explicit.number(laplacian), ZERO)
        case forms.Predicate(name):
            assert model
            yield from ((name, Relation("==", zero, ZERO)) for zero in model.vanishing(name))


def _bounded(e: forms.Asymptotic, explicit: Explicit) -> Iterator[Node]:
    """For each entry and way of approach. A complex variable comes along eight rays."""
    (x,), (left, right), end = e.equation.variables, e.equation.body.parts, explicit.number(e.end)
    rest, size = _without_orders(left - right)
    for ratio in explicit.function(Lambda((x,), rest / size), explicit.scope).flat:
        if x.kind != "complex" or tree.infinite(end):
            yield from (forms.Bounded(ratio, end, side) for side in e.sides)
            continue
        s = tree.fresh(Symbol("s", "real", (), 0), ratio.free | end.free)
        for way, side in product((ONE, tree.I, tree.I + 1, tree.I - 1), (1, -1)):
            yield forms.Bounded(Lambda((s,), forms.Subs(ratio, (end + way * s,))), ZERO, side)


def _copies(variables: set[Node], goal: Goal) -> dict[Node, Node]:
    """Second values of the variables, on the same domain."""
    names: dict[Node, Node] = {
        x: Symbol(f"{x.name}′", x.kind, (), 0) for x in variables if isinstance(x, Symbol)
    }
    goal.where |= {copy: goal.where[x] for x, copy in names.items()}
    copied: Any = [tree.substituted(test, names) for test in goal.assume]
    goal.assume += [test for test in copied if test not in goal.assume]
    return names


def _without_orders(e: Node) -> tuple[Node, Node]:
    """It as a + O(b), where b adds up the moduli of its O-terms."""
    if not tree.has(e, forms.Order):
        return e, ZERO
    if isinstance(e, forms.Order) and not tree.has(e.size, forms.Order):
        return ZERO, call("Abs", e.size)
    if isinstance(e, forms.Short):
        return _without_orders(e.body)
    if isinstance(e, Add):
        rests, sizes = zip(*map(_without_orders, e.terms), strict=True)
        return total(rests), total(sizes)
    with_order = [part for part in e.parts if tree.has(part, forms.Order)]
    if not isinstance(e, Mul) or len(with_order) > 1:
        raise BeltramiError("an O-term can only be added, or multiplied by something with none")
    factor = Mul((ONE, *(part for part in e.parts if part not in with_order)))
    rest, size = _without_orders(*with_order)
    return rest if rest is ZERO else factor * rest, call("Abs", factor) * size
