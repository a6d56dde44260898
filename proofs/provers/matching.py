"""Where a known equation applies: the parts of a formula that are its left side, renamed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache

from beltrami.symbolic.functions import record
from beltrami.symbolic.language import forms, tree
from beltrami.symbolic.language.tree import ONE, Lambda, Node, Relation, Symbol
from beltrami.symbolic.points.derivatives import is_limit
from beltrami.symbolic.sized.declared import Declared, Dependent, Entries, mentioned
from beltrami.symbolic.sized.statement import Statement

Match = dict[Node, Node]


@cache
def written_out(e: Node) -> Node:
    """Without abbreviations."""
    if isinstance(e, forms.Short):
        return written_out(e.body)
    return e if isinstance(e, forms.Array) else e.map(written_out)


def can_jump(e: Node) -> bool:
    """Whether its value at a point may differ from its limit, as a continuous variable moves."""
    if all(getattr(x, "kind", "") == "integer" for x in e.free):
        return False
    if not isinstance(e, tree.Call):
        return isinstance(e, tree.When | tree.Integral | tree.Limit) or is_limit(e)
    function = record(e.name)
    return function.real_only or (bool(function.provided) and "regularized" not in e.name)


def includes(wide: Declared | None, narrow: Declared | None) -> bool:
    if wide == narrow:
        return wide is not None
    if isinstance(wide, Entries) and isinstance(narrow, Entries):
        is_alike = (wide.structure, wide.rows, wide.columns) == (
            narrow.structure,
            narrow.rows,
            narrow.columns,
        )
        return is_alike and includes(wide.each, narrow.each)
    return hasattr(wide, "includes") and wide.includes(narrow)  # type: ignore[union-attr, arg-type]


def is_index(x: Node, where: Mapping[Node, Declared]) -> bool:
    domain = where.get(x)
    return isinstance(domain, Dependent) and domain.word == "integer" and domain.ends[0] is ONE


def tied(fact: Statement) -> frozenset[Node]:
    """The variables on which a domain, an assumption or a law depends. They cannot be renamed."""
    ends = frozenset(y for domain in fact.where.values() for y in mentioned(domain))
    return ends.union(*(x.free for x in (*fact.assume, *fact.random.values())))


class Rewriter:
    """Puts a fact's right side for its left side.

    Its indices may become any indices of the same range. Its other variables may only be renamed,
    one to one, since a fact need not hold on a thin set. What it is assumed for stays as it is.
    """

    def __init__(
        self, fact: Statement, link: Relation, goal: Statement, fixed: frozenset[Node]
    ) -> None:
        self.fact, self.goal = fact, goal
        self.left, self.right = map(written_out, link.parts)
        hidden = fixed | tied(fact)
        self.variables = {x for x in self.left.free if x in fact.where and x not in hidden}

    def __call__(self, e: Node, bound: Mapping[Node, Declared] | None = None) -> Node:
        bound = bound or {}
        for found in self._matches(self.left, e, {}):
            if self._is_allowed(found, {**self.goal.where, **bound}):
                return tree.substituted(self.right, found)
        if isinstance(e, tree.Sum | tree.Product) and e.low is ONE and not tree.infinite(e.high):
            inner = {**bound, e.variable: Dependent("integer", (ONE, e.high))}
            return type(e)(Lambda((e.variable,), self(e.body, inner)), e.low, e.high)
        if isinstance(e, forms.Array) or (
            isinstance(e, Lambda) and any(getattr(x, "of_model", False) for x in tree.nodes(e))
        ):
            return e
        return e.map(lambda part: self(part, bound))

    def _matches(self, pattern: Node, e: Node, found: Match) -> Iterator[Match]:
        if pattern in found or pattern in self.variables:
            if found.get(pattern, e) is e:
                yield found | {pattern: e}
        elif isinstance(pattern, Lambda) and isinstance(e, Lambda):
            if [x.kind for x in pattern.variables] == [x.kind for x in e.variables] and all(
                isinstance(x, Symbol) for x in e.variables
            ):
                names: Match = dict(zip(pattern.variables, e.variables, strict=True))
                for inner in self._matches(pattern.body, e.body, found | names):
                    kept = {x: y for x, y in inner.items() if x not in names}
                    if all(
                        y.free.isdisjoint(e.variables) for x, y in kept.items() if x not in found
                    ):
                        yield found | kept
        elif isinstance(pattern, forms.Array) or not pattern.parts:
            if pattern is e:
                yield found
        elif _outline(pattern) is _outline(e):
            matches = [found]
            for a, b in zip(pattern.parts, e.parts, strict=True):
                matches = [later for earlier in matches for later in self._matches(a, b, earlier)]
            yield from matches

    def _is_allowed(self, found: Match, where: Mapping[Node, Declared]) -> bool:
        images = {x: found.get(x, x) for x in self.fact.where}
        targets = [y for x, y in images.items() if not is_index(x, self.fact.where)]
        return len(set(targets)) == len(targets) and all(
            includes(self.fact.where[x], where.get(y)) for x, y in images.items()
        )


def _outline(e: Node) -> Node:
    """All of a node but its parts."""
    return e.map(lambda _: tree.ZERO)
