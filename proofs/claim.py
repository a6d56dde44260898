"""Claims as data, and what checking one can show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import product
from typing import Any, Protocol

import sympy as sp
from beltrami.symbolic.domain import Where
from beltrami.symbolic.notation import Notation, replaced
from sympy import Expr

from beltrami.errors import BeltramiError


class BadClaimError(BeltramiError):
    """A claim or its model is bad input, which only showed when it was checked."""


class Verdict(StrEnum):
    """From the strongest to the weakest, and then the two that stand apart."""

    PROVED = "proved"
    EXACT = "exact"
    PROBABLE = "probable"
    NUMERIC = "numeric"
    SIMULATED = "simulated"
    CITED = "cited"
    UNDECIDED = "undecided"
    REFUTED = "refuted"
    DEFINITION = "definition"


@dataclass(frozen=True)
class Outcome:
    """What a method showed. `details` holds its witness, steps, sizes or lemmas, as plain data."""

    verdict: Verdict
    evidence: str
    details: Mapping[str, Any] = field(default_factory=dict)


class Method(Protocol):
    def check(self, claim: Claim, deep: bool) -> Outcome: ...


class Twin(Notation):
    """Twin(right, wrong): a part of a statement, and what one of its twins has in its place."""


@dataclass(frozen=True)
class Claim:
    """A statement, for all values of the variables in `where` that meet `assume`.

    Each symbol in `indices` runs from 1 to the size given for it. A claim with a `correction` is
    an error in a paper, and is expected to be refuted. One with a `gap` has an incomplete proof.
    """

    id: str
    title: str
    statement: tuple[Expr, ...]
    method: Method
    where: Where = field(default_factory=dict)
    assume: Sequence[Expr] = ()
    indices: Mapping[Expr, Any] = field(default_factory=dict)
    twins: Sequence[tuple[Expr, ...]] = ()
    depends: Sequence[str] = ()
    paper: str | None = None
    at: Sequence[str] = ()
    correction: str | None = None
    ours: bool = False
    gap: bool = False
    note: str = ""

    def twin_claims(self) -> list[Claim]:
        return [replace(self, statement=twin, twins=()) for twin in self.twins]

    def instances(self, sizes: Mapping[Expr, int]) -> Iterator[tuple[Expr, dict[Expr, int]]]:
        """Each relation, with each value of the indices that it has."""
        for relation in self.statement:
            free = [k for k in self.indices if k in relation.free_symbols]
            ranges = [range(1, int(sp.S(self.indices[k]).subs(sizes)) + 1) for k in free]
            for values in product(*ranges):
                yield relation, dict(zip(free, values, strict=True))


def relation(kind: Any, left: Any, right: Any) -> Expr:
    """A relation that SymPy does not try to decide."""
    return kind(sp.sympify(left, strict=True), sp.sympify(right, strict=True), evaluate=False)


def with_twins(relations: Sequence[Expr]) -> tuple[tuple[Expr, ...], list[tuple[Expr, ...]]]:
    """The statement and one twin for each `Twin` in it. With none, the last sign is changed."""
    marks = sorted({t for r in relations for t in r.atoms(Twin)}, key=sp.default_sort_key)

    def version(wrong: Expr | None) -> tuple[Expr, ...]:
        choice = {mark: mark.args[mark == wrong] for mark in marks}
        return tuple(relation(r.func, *(replaced(a, choice) for a in r.args)) for r in relations)

    statement = version(None)
    if not marks and relations:
        last = statement[-1]
        return statement, [(relation(last.func, last.lhs, -last.rhs),)]
    # Only what differs has to be checked again.
    return statement, [tuple(r for r in version(t) if r not in statement) for t in marks]
